//! Eight values at once. The kernels are compiled for what every processor of the target has, and on x86-64 also for
//! AVX2, which is chosen at run time. No version fuses or reorders float operations, so all give the same bits.

use fearless_simd::prelude::*;
use fearless_simd::{f64x4, f64x8, i32x8, mask32x8, mask64x4};

/// What one vector holds.
pub const OCTET: usize = 8;

/// The token of what every processor of the target has.
#[inline(always)]
pub fn baseline() -> impl Simd {
    let level = fearless_simd::Level::baseline();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let token = level.as_sse2();
    #[cfg(target_arch = "aarch64")]
    let token = level.as_neon();
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    let token = level.as_wasm_simd128();
    #[cfg(not(any(
        target_arch = "x86",
        target_arch = "x86_64",
        target_arch = "aarch64",
        target_feature = "simd128"
    )))]
    let token = level.is_fallback().then(fearless_simd::Fallback::new);
    token.expect("the target has its own baseline")
}

/// Which version runs.
#[derive(Clone, Copy, Default)]
pub struct Level {
    #[cfg(target_arch = "x86_64")]
    pub avx2: Option<fearless_simd::Avx2>,
}

impl Level {
    #[cfg(target_arch = "x86_64")]
    pub fn detect(allows_avx2: bool) -> Level {
        Level { avx2: fearless_simd::Level::new().as_avx2().filter(|_| allows_avx2) }
    }

    #[cfg(not(target_arch = "x86_64"))]
    pub fn detect(_: bool) -> Level {
        Level {}
    }

    pub fn is_avx2(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        return self.avx2.is_some();
        #[cfg(not(target_arch = "x86_64"))]
        false
    }
}

/// Runs `$work` with the token of a level. All that it calls must be `#[inline(always)]` to be compiled for that.
macro_rules! at_level {
    ($level:expr, |$simd:ident| $work:expr) => {
        match $level {
            #[cfg(target_arch = "x86_64")]
            $crate::exec::simd::Level { avx2: Some($simd) } => fearless_simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $work,
            ),
            _ => {
                let $simd = $crate::exec::simd::baseline();
                $crate::exec::simd::apart(
                    #[inline(always)]
                    || $work,
                )
            }
        }
    };
}
pub(crate) use at_level;

/// Keeps the baseline's version out of the way of the other.
#[inline(never)]
pub fn apart<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// An int or a float.
pub trait Element: Copy + Default + PartialOrd {
    type Vector<S: Simd>: SimdBase<S, Element = Self, Array = [Self; OCTET]>;

    fn blend<S: Simd>(
        mask: mask32x8<S>,
        then: Self::Vector<S>,
        otherwise: Self::Vector<S>,
    ) -> Self::Vector<S>;
}

impl Element for i32 {
    type Vector<S: Simd> = i32x8<S>;

    #[inline(always)]
    fn blend<S: Simd>(mask: mask32x8<S>, then: i32x8<S>, otherwise: i32x8<S>) -> i32x8<S> {
        mask.select(then, otherwise)
    }
}

impl Element for f64 {
    type Vector<S: Simd> = f64x8<S>;

    #[inline(always)]
    fn blend<S: Simd>(mask: mask32x8<S>, then: f64x8<S>, otherwise: f64x8<S>) -> f64x8<S> {
        let ((low, high), then, otherwise) = (mask.widen(), then.split(), otherwise.split());
        blend_bits(low, then.0, otherwise.0).combine(blend_bits(high, then.1, otherwise.1))
    }
}

/// Of a blend of floats, the optimiser would make a masked store, which is slow on AMD's processors.
#[inline(always)]
fn blend_bits<S: Simd>(mask: mask64x4<S>, then: f64x4<S>, otherwise: f64x4<S>) -> f64x4<S> {
    mask32x8::from_vector(mask.to_vector().bitcast())
        .select(then.bitcast::<i32x8<S>>(), otherwise.bitcast())
        .bitcast()
}

/// Reads from a slice that is not empty, with a mask in place of a test.
#[derive(Clone, Copy)]
pub struct Masked<'a, T> {
    values: &'a [T],
    last: usize,
}

impl<'a, T: Copy> Masked<'a, T> {
    #[inline(always)]
    pub fn new(values: &'a [T]) -> Option<Self> {
        Some(Masked { values, last: values.len().checked_sub(1)? })
    }

    /// If the length is a power of two, each index below it is its own.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn get(self, index: usize) -> T {
        // SAFETY: `index & last` is at most `last`, which only `new` sets, to the last index of `values`.
        // The gain is in docs/performance.md.
        unsafe { *self.values.get_unchecked(index & self.last) }
    }
}

/// Asks for a value to be brought into the cache, without waiting for it.
#[inline(always)]
#[allow(unsafe_code)]
pub fn prefetch<T>(value: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: it needs SSE, which every x86-64 processor has. It is only a hint, and never faults,
    // whatever the address. The gain is in docs/performance.md.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(value.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}
