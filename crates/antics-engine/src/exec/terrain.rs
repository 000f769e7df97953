//! The kernels that read the grid. Each finds indices by vector code, and then loads in a tight loop
//! of its own, so that many cache misses are under way at once.

use std::hint::select_unpredictable;

use antics_grid::{Cell, Grid};

use super::kernels::{Chosen, Operand, bits, blend, block_mut, each, under};
use super::simd::prefetch;
use crate::data::selection::{Lanes, Selection, lanes};

/// From this many lanes of a block on, a loop over all of them beats one that picks them out.
const DENSE: u32 = 24;

#[inline(always)]
fn each_lane<const W: usize>(bits: u64, mut visit: impl FnMut(usize)) {
    if bits == u64::MAX { (0..W).for_each(visit) } else { lanes(bits).for_each(|lane| visit(lane % W)) }
}

#[inline(always)]
fn is_within([first, size]: [Cell; 2], x: i32, y: i32) -> bool {
    // As in `Chosen::within`, signed comparisons are the ones that AVX2 has.
    let is_in =
        |at: i32, axis: usize| at.wrapping_add(i32::MIN.wrapping_sub(first[axis])) < i32::MIN + size[axis];
    is_in(x, 0) & is_in(y, 1)
}

/// Of the selected cells, those on the grid that are not `blocked`, and those that are off it.
#[inline(always)]
fn sort_cells<const W: usize>(
    selected: u64,
    grid: &Grid,
    [x, y]: [&[i32; W]; 2],
    blocked: impl Fn(usize) -> bool,
) -> (u64, u64) {
    let whole = [[0, 0], [grid.width(), grid.height()]];
    let inside = selected & bits::<W>(|lane| is_within(whole, x[lane], y[lane]));
    let (mut free, indices) = (inside, each::<_, W>(|lane| grid.index([x[lane], y[lane]]) as u32));
    lanes(inside).for_each(|lane| free ^= u64::from(blocked(indices[lane % W] as usize)) << lane);
    (free, selected & !inside)
}

impl<const WORDS: usize, const W: usize> Chosen<WORDS, W> {
    /// Looks up the tiles under those that are not `known`, so that it is done once however many rules ask.
    #[inline(always)]
    pub fn look_underfoot(
        &self,
        out: &mut [i32],
        known: &mut Selection<WORDS>,
        grid: &Grid,
        [x, y]: [Operand<i32, W>; 2],
    ) {
        let (tiles, mut wanted) = (grid.stored(), self.lanes & !*known);
        let Some(last) = tiles.len().checked_sub(1).filter(|_| wanted.any()) else { return };
        wanted
            .0
            .iter_mut()
            .filter(|bits| W > DENSE as usize && bits.count_ones() >= DENSE)
            .for_each(|bits| *bits = u64::MAX);
        let wanted = Self::new(wanted);
        for (word, bits) in wanted.words() {
            let (out, x, y) = (block_mut::<_, W>(out, word), x.block(word), y.block(word));
            let indices = each::<_, W>(|lane| grid.index([x[lane], y[lane]]) as i32);
            if bits == u64::MAX {
                *out = indices
            } else {
                blend(out, bits, |lane, _| indices[lane])
            }
            if WORDS > 1 {
                each_lane::<W>(bits, |lane| prefetch(tiles.as_ptr().wrapping_add(out[lane] as u32 as usize)));
            }
        }
        // The mask keeps the rows past the last agent on the grid too.
        for (word, bits) in wanted.words() {
            let out = block_mut::<_, W>(out, word);
            each_lane::<W>(bits, |lane| out[lane] = tiles[out[lane] as u32 as usize & last].into());
        }
        *known = *known | wanted.lanes;
    }

    /// Those whose cell is open.
    #[inline(always)]
    pub fn open(&self, grid: &Grid, [x, y]: [Operand<i32, W>; 2]) -> Selection<WORDS> {
        if let Some(clearing) = grid.clearing().filter(|_| !grid.has_occupants() && !grid.wraps()) {
            return self.filter([x, y], |x, y| is_within(clearing, x, y));
        }
        let mut open = Selection::default();
        for (word, selected) in self.words() {
            let (x, y) = (x.block(word), y.block(word));
            let (free, outside) = sort_cells(selected, grid, [x, y], |index| grid.is_closed(index));
            open.0[word] = lanes(outside)
                .fold(free, |free, lane| free | u64::from(grid.is_open([x[lane], y[lane]])) << lane);
        }
        open
    }

    #[inline(always)]
    pub fn step(&self, grid: &Grid, [x, y]: [&mut [i32]; 2], [dx, dy]: [Operand<i32, W>; 2]) {
        let clearing = grid.clearing();
        for (word, selected) in self.words() {
            let (x, y, dx, dy) =
                (block_mut::<_, W>(x, word), block_mut::<_, W>(y, word), dx.block(word), dy.block(word));
            if let Some(clearing) = clearing.filter(|_| !grid.wraps()) {
                step_within(clearing, selected, x, y, dx, dy);
                continue;
            }
            let to_x = each::<_, W>(|lane| x[lane].wrapping_add(dx[lane]));
            let to_y = each::<_, W>(|lane| y[lane].wrapping_add(dy[lane]));
            let (free, rest) = match clearing {
                Some(clearing) => {
                    let inside = bits::<W>(|lane| is_within(clearing, to_x[lane], to_y[lane]));
                    (selected & inside, selected & !inside)
                }
                None => sort_cells(selected, grid, [&to_x, &to_y], |index| grid.is_wall(index)),
            };
            blend(x, free, |lane, _| to_x[lane]);
            blend(y, free, |lane, _| to_y[lane]);
            lanes(rest)
                .for_each(|lane| [x[lane], y[lane]] = grid.step([x[lane], y[lane]], [dx[lane], dy[lane]]));
        }
    }
}

#[inline(always)]
fn step_within<const W: usize>(
    clearing: [Cell; 2],
    selected: u64,
    x: &mut [i32; W],
    y: &mut [i32; W],
    dx: &[i32; W],
    dy: &[i32; W],
) {
    let (mut new_x, mut new_y) = (*x, *y);
    under::<W>(
        selected,
        #[inline(always)]
        |lane, is_selected| {
            let (to_x, to_y) = (new_x[lane].wrapping_add(dx[lane]), new_y[lane].wrapping_add(dy[lane]));
            let moves = is_selected & is_within(clearing, to_x, to_y);
            (new_x[lane], new_y[lane]) = (
                select_unpredictable(moves, to_x, new_x[lane]),
                select_unpredictable(moves, to_y, new_y[lane]),
            );
        },
    );
    (*x, *y) = (new_x, new_y);
}
