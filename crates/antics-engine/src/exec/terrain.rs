//! The kernels that read the grid. Each finds indices by vector code, and then loads in a tight loop
//! of its own, so that many cache misses are under way at once.

use antics_grid::{Cell, Grid, PATCH};
use fearless_simd::prelude::*;
use fearless_simd::{i32x8, mask32x8};

use super::kernels::{Chosen, octet_of};
use super::simd::{Masked, OCTET, prefetch};
use super::vectors::Operand;
use crate::data::selection::{Selection, lanes};

/// From this many lanes of a block on, a loop over all of them beats one that picks them out.
const DENSE: u32 = 28;
/// Up to this many tiles stay in the cache.
const NEAR_TILES: usize = 1 << 18;

/// As [`Grid::index`].
#[inline(always)]
fn indices<S: Simd>(grid: &Grid, x: i32x8<S>, y: i32x8<S>) -> i32x8<S> {
    let (shift, within) = (PATCH.ilog2(), PATCH as i32 - 1);
    ((y >> shift) * grid.stride() as i32 + ((x & !within) << shift)) | ((y & within) << shift) | (x & within)
}

/// For a rectangle's first cell and size.
#[inline(always)]
pub fn are_within<S: Simd>([first, size]: [Cell; 2], x: i32x8<S>, y: i32x8<S>) -> mask32x8<S> {
    // As in `Chosen::within`, signed comparisons are the ones that AVX2 has.
    (x + i32::MIN.wrapping_sub(first[0])).simd_lt(i32::MIN + size[0])
        & (y + i32::MIN.wrapping_sub(first[1])).simd_lt(i32::MIN + size[1])
}

/// Where cells land on a grid that wraps, if they are less than its size off it.
#[inline(always)]
fn wrapped<S: Simd>(grid: &Grid, at: i32x8<S>, side: i32) -> i32x8<S> {
    let side = if grid.wraps() { side } else { 0 };
    at + ((at >> 31) & side) - (at.simd_gt(side - 1).to_vector() & side)
}

/// Of some cells, a bit for each that is on the grid and not `blocked`; and one for each that is off it.
#[inline(always)]
fn sort_cells<S: Simd>(grid: &Grid, x: i32x8<S>, y: i32x8<S>, blocked: impl Fn(usize) -> bool) -> (u64, u64) {
    let inside = are_within([[0, 0], [grid.width(), grid.height()]], x, y);
    let (indices, mut closed) = ((indices(grid, x, y) & inside.to_vector()).to_array(), 0);
    for (lane, index) in indices.into_iter().enumerate() {
        closed |= u64::from(blocked(index as u32 as usize)) << lane;
    }
    (inside.to_bitmask() & !closed, (!inside).to_bitmask())
}

impl<S: Simd, const WORDS: usize, const N: usize> Chosen<S, WORDS, N> {
    /// Looks up the tiles under those that are not `known`, so that it is done once however many rules ask.
    #[inline(always)]
    pub fn look_underfoot(&self, grid: &Grid, [out, x, y]: [Operand<i32>; 3], known: &mut Selection<WORDS>) {
        let (tiles, mut wanted) = (grid.stored(), Self::new(self.simd, self.lanes & !*known));
        let Some(masked) = Masked::new(tiles).filter(|_| wanted.busy != 0) else { return };
        let (simd, whole) = (self.simd, u64::MAX >> (u64::BITS as usize - N * OCTET));
        for word in lanes(wanted.busy.into()).map(|word| word % WORDS) {
            if N < OCTET || wanted.lanes.0[word].count_ones() >= DENSE {
                wanted.lanes.0[word] = whole;
            }
        }
        for (word, bits) in wanted.words() {
            let (out, x, y) = (out.block::<N>(word), x.block::<N>(word), y.block::<N>(word));
            if bits != whole {
                lanes(bits).for_each(|lane| {
                    out.lane(lane).set(grid.index([x.lane(lane).get(), y.lane(lane).get()]) as i32)
                });
                continue;
            }
            for octet in 0..N {
                out.store::<S>(octet, indices(grid, x.load(simd, octet), y.load(simd, octet)));
            }
            if tiles.len() > NEAR_TILES {
                (0..N * OCTET).for_each(|lane| {
                    prefetch(tiles.as_ptr().wrapping_add(out.lane(lane).get() as u32 as usize))
                });
            }
        }
        for (word, bits) in wanted.words() {
            let out = out.block::<N>(word);
            if bits != whole {
                lanes(bits).for_each(|lane| out.lane(lane).update(|index| tiles[index as usize].into()));
                continue;
            }
            for octet in 0..N {
                out.each_of(
                    octet,
                    #[inline(always)]
                    |index| masked.get(index as u32 as usize).into(),
                );
            }
        }
        *known = *known | wanted.lanes;
    }

    /// Those whose cell is open.
    #[inline(always)]
    pub fn open(&self, grid: &Grid, [x, y]: [Operand<i32>; 2]) -> Selection<WORDS> {
        if let Some(clearing) = grid.clearing().filter(|_| !grid.has_occupants() && !grid.wraps()) {
            return self.filter(
                [x, y],
                #[inline(always)]
                |x, y| are_within(clearing, x, y).to_bitmask(),
            );
        }
        let mut open = Selection::default();
        for (word, selected) in self.words() {
            let (x, y) = (x.block::<N>(word), y.block::<N>(word));
            for octet in (0..N).filter(|&octet| octet_of(selected, octet) as u8 != 0) {
                let (x, y) = (x.load(self.simd, octet), y.load(self.simd, octet));
                let (mut free, outside) = sort_cells(grid, x, y, |index| grid.is_closed(index));
                for lane in lanes(outside & octet_of(selected, octet)).filter(|_| grid.wraps()) {
                    free |= u64::from(grid.is_open([x[lane % OCTET], y[lane % OCTET]])) << lane;
                }
                open.0[word] |= (free << (octet * OCTET)) & selected;
            }
        }
        open
    }

    #[inline(always)]
    pub fn step(&self, grid: &Grid, [x, y, dx, dy]: [Operand<i32>; 4]) {
        let (simd, clearing) = (self.simd, grid.clearing());
        for (word, selected) in self.words() {
            let (x, y, dx, dy) =
                (x.block::<N>(word), y.block::<N>(word), dx.block::<N>(word), dy.block::<N>(word));
            if let Some(clearing) = clearing.filter(|_| !grid.wraps()) {
                self.each_octet(
                    selected,
                    #[inline(always)]
                    |octet, mask| {
                        let (from_x, from_y) = (x.load(simd, octet), y.load(simd, octet));
                        let (to_x, to_y) = (from_x + dx.load(simd, octet), from_y + dy.load(simd, octet));
                        let moves = are_within(clearing, to_x, to_y) & mask;
                        x.store::<S>(octet, moves.select(to_x, from_x));
                        y.store::<S>(octet, moves.select(to_y, from_y));
                    },
                );
                continue;
            }
            let mut far = 0;
            for octet in (0..N).filter(|&octet| octet_of(selected, octet) as u8 != 0) {
                let (from_x, from_y) = (x.load(simd, octet), y.load(simd, octet));
                let to_x = wrapped(grid, from_x + dx.load(simd, octet), grid.width());
                let to_y = wrapped(grid, from_y + dy.load(simd, octet), grid.height());
                let (free, outside) = match clearing {
                    Some(clearing) => (
                        are_within(clearing, to_x, to_y).to_bitmask(),
                        (!are_within(clearing, to_x, to_y)).to_bitmask(),
                    ),
                    None => sort_cells(grid, to_x, to_y, |index| grid.is_wall(index)),
                };
                let moves = mask32x8::from_bitmask(simd, free & octet_of(selected, octet));
                x.store::<S>(octet, moves.select(to_x, from_x));
                y.store::<S>(octet, moves.select(to_y, from_y));
                far |= outside << (octet * OCTET);
            }
            for lane in lanes(far & selected).filter(|_| grid.wraps()) {
                let [to_x, to_y] = grid.step(
                    [x.lane(lane).get(), y.lane(lane).get()],
                    [dx.lane(lane).get(), dy.lane(lane).get()],
                );
                x.lane(lane).set(to_x);
                y.lane(lane).set(to_y);
            }
        }
    }
}
