//! A* for a single trip. It finds the very path that a field would give.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::graph::Graph;
use super::moves::{Cost, ENDLESS, Goal, Move, length, moved};

/// A cost for each cell, which is cleared in the time that it took to fill.
#[derive(Default)]
pub struct Scratch {
    /// Inverted, so that fresh zeroed memory reads as [`ENDLESS`] and a short trip touches few pages.
    costs: Vec<Cost>,
    touched: Vec<u32>,
}

impl Scratch {
    pub fn reset(&mut self, size: usize) {
        self.touched.drain(..).for_each(|index| self.costs[index as usize] = 0);
        if self.costs.len() != size {
            self.costs = vec![0; size];
        }
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Cost {
        !self.costs[index]
    }

    #[inline(always)]
    pub fn set(&mut self, index: usize, cost: Cost) {
        if std::mem::replace(&mut self.costs[index], !cost) == 0 {
            self.touched.push(index as u32);
        }
    }

    /// How many cells were reached since the reset.
    pub fn effort(&self) -> usize {
        self.touched.len()
    }
}

/// The cost of a cheapest path from a cell that is not solid, or [`ENDLESS`].
///
/// It searches backward, and leaves in `scratch` costs to the goal that are never too low. They are exact for each
/// cell whose cost and estimate come to less than the result.
pub fn cost(graph: Graph, scratch: &mut Scratch, from: usize, goal: Goal) -> Cost {
    scratch.reset(graph.size());
    let start = Goal { cell: graph.cell(from), within: 0 };
    let estimate = |cell| start.gap(graph.grid, cell) * graph.least;
    // One integer compares without a branch.
    let entry = |total: Cost, index: usize| Reverse(u128::from(total) << 64 | index as u128);
    let mut open = BinaryHeap::new();
    for index in goal.ends(graph.grid) {
        scratch.set(index, 0);
        open.push(entry(estimate(graph.cell(index)), index));
    }
    // Cells that tie with the best skip the heap. Taking the newest first runs straight across open ground.
    let mut tied = Vec::new();
    while let Some(Reverse(best)) = open.pop() {
        let total = (best >> 64) as Cost;
        tied.push(best as usize);
        while let Some(index) = tied.pop() {
            let (cell, cost) = (graph.cell(index), scratch.get(index));
            if cost + estimate(cell) != total {
                continue;
            }
            if index == from {
                return cost;
            }
            let weight = graph.weight(index);
            for (way, before) in graph.exits(index) {
                let cost = cost + weight * length(way);
                if cost < scratch.get(before) {
                    scratch.set(before, cost);
                    match cost + estimate(moved(cell, way)) {
                        same if same == total => tied.push(before),
                        more => open.push(entry(more, before)),
                    }
                }
            }
        }
    }
    ENDLESS
}

/// Each cell of the path but the last, with its move, after [`cost`] has found `total`.
///
/// A cell that the search left unsettled can lie on a cheapest path only if it is reached for exactly its estimate.
/// Such cells are tried depth first, which is far cheaper than settling every tie.
pub fn trace(
    graph: Graph,
    scratch: &mut Scratch,
    from: usize,
    goal: Goal,
    total: Cost,
) -> Vec<(usize, Move)> {
    /// No path costs so little, so it can mark a cell that has been tried in vain.
    const DEAD_END: Cost = 1;
    let start = Goal { cell: graph.cell(from), within: 0 };
    let (mut path, mut lefts) = (Vec::new(), Vec::new());
    let (mut index, mut left) = (from, total);
    while left > 0 {
        let onward = graph.exits(index).find_map(|(way, to)| {
            let rest = left.checked_sub(graph.weight(to) * length(way))?;
            let may_tie = || {
                let [behind, ahead] =
                    [start, goal].map(|end| end.gap(graph.grid, graph.cell(to)) * graph.least);
                behind == total - rest && ahead <= rest
            };
            let known = scratch.get(to);
            (known != DEAD_END && (known == rest || rest > 0 && may_tie())).then_some((way, to, rest))
        });
        if let Some((way, to, rest)) = onward {
            path.push((index, way));
            lefts.push(left);
            (index, left) = (to, rest);
        } else {
            scratch.set(index, DEAD_END);
            ((index, _), left) = path.pop().zip(lefts.pop()).expect("a path of this cost was found");
        }
    }
    path
}
