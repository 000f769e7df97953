//! The kernel that finds agents round a cell. It tests eight of a crowd's members at once, with no branch on any.

use antics_compile::program::LIST_HEADER;
use antics_grid::Grid;
use fearless_simd::i32x8;
use fearless_simd::prelude::*;

use super::kernels::Chosen;
use super::simd::{OCTET, prefetch};
use super::vectors::Operand;
use crate::crowd::Crowd;
use crate::data::selection::{LANES, Selection, lanes};
use crate::disc::Reach;

/// The young arena is lengthened by at least so many words at a time.
const GROWTH: usize = 1024;

pub struct Search<'a> {
    /// It has no latecomers.
    pub crowd: &'a Crowd,
    pub grid: &'a Grid,
    pub cell: [Operand<'a, i32>; 2],
    pub radius: Operand<'a, f64>,
    pub left_out: Operand<'a, i32>,
    pub is_sorted: bool,
}

impl Search<'_> {
    /// Makes each a list in the young arena, whose handles start at `base`. Gives those that it leaves to the general
    /// definition: near the seam of a grid that wraps, off the grid, or short of memory.
    #[inline(always)]
    pub fn run<S: Simd, const WORDS: usize, const N: usize>(
        &self,
        chosen: &Chosen<S, WORDS, N>,
        out: Operand<i32>,
        (base, young, limit): (usize, &mut Vec<i32>, usize),
    ) -> Selection<WORDS> {
        let (mut rest, mut end, mut last) = (Selection::default(), young.len(), (0.0, Reach::new(0.0)));
        let (simd, crowd, sorted) = (chosen.simd, self.crowd, self.crowd.sorted());
        let places = i32x8::from_fn(simd, |lane| lane as i32);
        for (word, selected) in chosen.words() {
            let (x, y) = (self.cell[0].block::<N>(word), self.cell[1].block::<N>(word));
            let (out, radius, left_out) =
                (out.block::<N>(word), self.radius.block::<N>(word), self.left_out.block::<N>(word));
            if WORDS > 1 && crowd.is_large() {
                lanes(selected)
                    .for_each(|lane| prefetch(crowd.start_near([x.lane(lane).get(), y.lane(lane).get()])));
                lanes(selected).for_each(|lane| crowd.fetch_near([x.lane(lane).get(), y.lane(lane).get()]));
            }
            'agents: for lane in lanes(selected) {
                let (cell, radius) = ([x.lane(lane).get(), y.lane(lane).get()], radius.lane(lane).get());
                if radius != last.0 {
                    last = (radius, Reach::new(radius));
                }
                let Some((reach, [left, top, right, bottom])) =
                    last.1.and_then(|reach| Some((reach, reach.square(self.grid, cell)?)))
                else {
                    rest.insert(word * LANES + lane);
                    continue;
                };
                let (first, limit_squared) = (end + LIST_HEADER, reach.limit.min(i32::MAX as u64 - 1) as i32);
                let mut past = first;
                for row in crowd.square_of(top)..crowd.square_of(bottom) + 1 {
                    let run = crowd.run(row, crowd.square_of(left), crowd.square_of(right));
                    let needed = past + run.len() + OCTET;
                    if needed > young.len() {
                        if needed + GROWTH > limit {
                            rest.insert(word * LANES + lane);
                            continue 'agents;
                        }
                        young.resize(needed + GROWTH, 0);
                    }
                    let mut at = run.start;
                    loop {
                        let [cells, numbers, seats] = sorted.map(
                            #[inline(always)]
                            |column| i32x8::from_slice(simd, &column[at..at + OCTET]),
                        );
                        let (dx, dy) = ((cells & 0xffff) - cell[0], (cells >> 16) - cell[1]);
                        let is_found = (dx * dx + dy * dy).simd_lt(limit_squared + 1)
                            & places.simd_lt((run.end - at) as i32)
                            & !numbers.simd_eq(left_out.lane(lane).get());
                        seats.compress(is_found).store_slice(&mut young[past..past + OCTET]);
                        (past, at) = (past + is_found.to_bitmask().count_ones() as usize, at + OCTET);
                        if at >= run.end {
                            break;
                        }
                    }
                }
                if self.is_sorted && past > first + 1 {
                    young[first..past].sort_unstable();
                }
                young[end..first].copy_from_slice(&[(past - first) as i32, 0]);
                out.lane(lane).set((base + end) as i32);
                end = past;
            }
        }
        young.truncate(end);
        rest
    }
}
