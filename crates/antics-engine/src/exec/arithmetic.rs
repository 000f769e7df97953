//! The arithmetic of `program/maths.rs`, for eight agents at once. That file is the definition: where a result here is
//! in doubt, the kernel falls back on it.

use antics_compile::program::{Comparison, FloatOp, IntOp};
use fearless_simd::prelude::*;
use fearless_simd::{f64x8, i32x8, u32x8};

/// A product of two ints that are nearer to 0 than this fits.
const SAFE_FACTOR: i32 = 1 << 15;

#[inline(always)]
pub fn compare<S: Simd, V: SimdBase<S>>(comparison: Comparison, a: V, b: V) -> V::Mask {
    match comparison {
        Comparison::Equal => a.simd_eq(b),
        Comparison::NotEqual => !a.simd_eq(b),
        Comparison::Less => a.simd_lt(b),
        Comparison::LessOrEqual => a.simd_le(b),
    }
}

/// Negative in each lane unless `all`, which is values moved up by `reach` and joined by `|`, shows each within reach.
#[inline(always)]
pub fn beyond<S: Simd>(all: i32x8<S>, reach: i32) -> i32x8<S> {
    all | ((all ^ -1) + 2 * reach)
}

/// The results, and a value that is negative where one is in doubt.
#[inline(always)]
pub fn int<S: Simd>(simd: S, op: IntOp, a: i32x8<S>, b: i32x8<S>) -> (i32x8<S>, i32x8<S>) {
    let zero = i32x8::splat(simd, 0);
    let value = match op {
        IntOp::Add => return (a + b, (a ^ (a + b)) & (b ^ (a + b))),
        IntOp::Subtract => return (a - b, (a ^ b) & (a ^ (a - b))),
        IntOp::Multiply => return (a * b, beyond((a + SAFE_FACTOR) | (b + SAFE_FACTOR), SAFE_FACTOR)),
        IntOp::Abs => return (a.abs(), a.abs()),
        IntOp::FloorDivide | IntOp::Remainder => return (zero, !zero),
        IntOp::SaturatingAdd => a.saturating_add(b),
        IntOp::Min => a.min(b),
        IntOp::Max => a.max(b),
        IntOp::And => a & b,
        IntOp::Sign => a.max(-1).min(1),
        IntOp::Nibble => {
            let by: u32x8<S> = (b << 2).bitcast();
            by.simd_lt(32).select(a << (by & 31).bitcast::<i32x8<S>>(), zero) >> 28
        }
        IntOp::Compare(comparison) => compare(comparison, a, b).to_vector() & 1,
    };
    (value, zero)
}

/// For those that have a kernel. None but a division faults.
#[inline(always)]
pub fn float<S: Simd>(op: FloatOp, a: f64x8<S>, b: f64x8<S>) -> f64x8<S> {
    match op {
        FloatOp::Add => a + b,
        FloatOp::Subtract => a - b,
        FloatOp::Multiply => a * b,
        FloatOp::Divide => a / b,
        FloatOp::Min => b.simd_lt(a).select(b, a),
        FloatOp::Max => b.simd_gt(a).select(b, a),
        FloatOp::Abs => a.abs(),
        _ => a.sqrt(),
    }
}

#[inline(always)]
pub fn to_floats<S: Simd>(simd: S, ints: i32x8<S>) -> f64x8<S> {
    f64x8::from_fn(
        simd,
        #[inline(always)]
        |lane| ints[lane].into(),
    )
}

/// For counts above 0. The product is taken in halves, so that it needs no wider lanes.
#[inline(always)]
pub fn roll<S: Simd>(bits: u32x8<S>, count: i32x8<S>, lowest: i32x8<S>) -> i32x8<S> {
    let count: u32x8<S> = count.bitcast();
    (((bits >> 16) * count + (((bits & 0xffff) * count) >> 16)) >> 16).bitcast::<i32x8<S>>() + lowest
}

/// The greatest count that [`roll`] takes.
pub const MOST_ROLLED: i32 = 0xffff;
