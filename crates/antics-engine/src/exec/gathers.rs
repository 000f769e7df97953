//! The kernels that read a value from a different place for each agent.

use antics_grid::Grid;
use fearless_simd::prelude::*;
use fearless_simd::{i32x8, mask32x8};

use super::kernels::{Chosen, octet_of};
use super::simd::{Element, OCTET};
use super::terrain::are_within;
use super::vectors::Operand;
use crate::data::selection::Selection;

/// The indices that have no bit are not looked at.
#[inline(always)]
fn gather<S: Simd, T: Element>(simd: S, values: &[T], indices: i32x8<S>, bits: u64) -> T::Vector<S> {
    let indices = (indices & mask32x8::from_bitmask(simd, bits).to_vector()).to_array();
    T::Vector::<S>::from_fn(
        simd,
        #[inline(always)]
        |lane| values[indices[lane] as u32 as usize],
    )
}

impl<S: Simd, const WORDS: usize, const N: usize> Chosen<S, WORDS, N> {
    /// As `map`, for the octets that have an agent in them. `apply` is also given their bits.
    #[inline(always)]
    fn map_octets<O: Element>(
        &self,
        out: Operand<O>,
        [a, b]: [Operand<i32>; 2],
        mut apply: impl FnMut(i32x8<S>, i32x8<S>, u64) -> O::Vector<S>,
    ) {
        for (word, mut selected) in self.words() {
            let (out, a, b) = (out.block::<N>(word), a.block::<N>(word), b.block::<N>(word));
            while selected != 0 {
                let octet = selected.trailing_zeros() as usize / OCTET % N;
                out.store::<S>(
                    octet,
                    apply(
                        a.load(self.simd, octet),
                        b.load(self.simd, octet),
                        octet_of(selected, octet) & 0xff,
                    ),
                );
                selected &= !(0xff << (octet * OCTET));
            }
        }
    }

    #[inline(always)]
    pub fn gather(&self, out: Operand<i32>, indices: Operand<i32>, values: &[i32]) {
        self.map_octets(
            out,
            [indices; 2],
            #[inline(always)]
            |indices, _, bits| gather(self.simd, values, indices, bits),
        );
    }

    /// The word at the place that `past` works out, in the old arena and the young one that follows it.
    #[inline(always)]
    pub fn gather_from_lists(
        &self,
        out: Operand<i32>,
        operands: [Operand<i32>; 2],
        past: impl Fn(i32x8<S>, i32x8<S>) -> i32x8<S>,
        [old, young]: [&[i32]; 2],
    ) {
        let simd = self.simd;
        self.map_octets(
            out,
            operands,
            #[inline(always)]
            |a, b, bits| {
                let at = past(a, b);
                let (are_old, mut words) = (bits & at.simd_lt(old.len() as i32).to_bitmask(), at);
                if are_old != bits {
                    words = gather(simd, young, at - old.len() as i32, bits & !are_old);
                }
                if are_old != 0 {
                    words =
                        mask32x8::from_bitmask(simd, are_old).select(gather(simd, old, at, are_old), words);
                }
                words
            },
        );
    }

    /// Those whose cell is not on the grid.
    #[inline(always)]
    pub fn off_grid(&self, grid: &Grid, cells: [Operand<i32>; 2]) -> Selection<WORDS> {
        let whole = [[0, 0], [grid.width(), grid.height()]];
        self.lanes
            & !self.filter(
                cells,
                #[inline(always)]
                |x, y| are_within(whole, x, y).to_bitmask(),
            )
    }

    /// For cells on the grid.
    #[inline(always)]
    pub fn read_field<O: Element>(
        &self,
        out: Operand<O>,
        cells: [Operand<i32>; 2],
        (width, values): (i32, &[f64]),
        convert: impl Fn(f64) -> O,
    ) {
        self.map_octets(
            out,
            cells,
            #[inline(always)]
            |x, y, bits| {
                let floats = gather(self.simd, values, y * width + x, bits);
                O::Vector::<S>::from_fn(
                    self.simd,
                    #[inline(always)]
                    |lane| convert(floats[lane]),
                )
            },
        );
    }
}
