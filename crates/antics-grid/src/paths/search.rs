//! A* for a single trip. It finds the very path that a field would give.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::graph::Graph;
use super::moves::{Cost, Goal, Move, length, moved};

/// A cost for each cell, which is cleared in the time that it took to fill.
#[derive(Default)]
pub struct Scratch {
    /// Inverted, so that fresh zeroed memory reads as `ENDLESS` and a short trip touches few pages.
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

/// A search backward from a goal toward a start. It goes only as far as it is asked to, and can be asked again.
///
/// The costs to the goal that it leaves in the scratch are never too low. They are exact for each cell whose cost
/// and estimate come to no more than `total`.
pub struct Search<'a> {
    graph: Graph<'a>,
    scratch: &'a mut Scratch,
    start: Goal,
    /// The lowest sum of cost and estimate that an open cell may have.
    total: Cost,
    /// The open cells that have it. Taking the newest first runs straight across open ground.
    tied: Vec<usize>,
    /// Others wait here until `tied` is empty, since a search that never leaves its tie needs no heap at all.
    later: Vec<u128>,
    /// A sum above an index: one integer compares without a branch.
    open: BinaryHeap<Reverse<u128>>,
}

fn entry(total: Cost, index: usize) -> u128 {
    u128::from(total) << 64 | index as u128
}

impl<'a> Search<'a> {
    pub fn new(graph: Graph<'a>, scratch: &'a mut Scratch, from: usize, goal: Goal) -> Search<'a> {
        scratch.reset(graph.size());
        let start = Goal { cell: graph.cell(from), within: 0 };
        let seed = |index| {
            scratch.set(index, 0);
            entry(graph.estimate(graph.cell(index), start), index)
        };
        let later = goal.ends(graph.grid).map(seed).collect();
        Search { graph, scratch, start, total: 0, tied: Vec::new(), later, open: BinaryHeap::new() }
    }

    /// The cost of a cheapest path from a cell that is not solid, or `ENDLESS`.
    pub fn cost(&mut self, from: usize) -> Cost {
        let (graph, start, scratch) = (self.graph, self.start, &mut *self.scratch);
        let estimate = graph.estimate(graph.cell(from), start);
        while scratch.get(from).saturating_add(estimate) > self.total {
            let index = match self.tied.pop() {
                Some(index) => index,
                None => {
                    self.later.drain(..).for_each(|entry| self.open.push(Reverse(entry)));
                    let Some(Reverse(best)) = self.open.pop() else { break };
                    self.total = (best >> 64) as Cost;
                    best as usize
                }
            };
            let (cell, cost, weight) = (graph.cell(index), scratch.get(index), graph.weight(index));
            if cost + graph.estimate(cell, start) != self.total {
                continue;
            }
            for (way, before) in graph.exits(index) {
                let cost = cost + weight * length(way);
                if cost < scratch.get(before) {
                    scratch.set(before, cost);
                    match cost + graph.estimate(moved(cell, way), start) {
                        same if same == self.total => self.tied.push(before),
                        more => self.later.push(entry(more, before)),
                    }
                }
            }
        }
        scratch.get(from)
    }
}

/// Each cell of the path but the last, with its move, after [`Search::cost`] has found `total`.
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
                let cell = graph.cell(to);
                graph.estimate(cell, start) == total - rest && graph.estimate(cell, goal) <= rest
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
