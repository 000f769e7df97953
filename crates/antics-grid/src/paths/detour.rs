//! Short searches round occupied cells. Those change at every tick, so nothing that is found is kept.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::graph::Graph;
use super::moves::{ARRIVED, Cost, ENDLESS, Goal, Move, STRAIGHT, STUCK, length};
use super::search::{Scratch, Search};
use super::{Paths, Stride, stride};
use crate::{Cell, Grid};

/// How many cells a search may reach before it gives up.
const EFFORT: usize = 1024;
/// A goal so many steps away as the crow flies is aimed at directly.
const NEAR: Cost = 16;
/// How many steps' worth of progress a detour plans, when it does not aim at the goal itself.
const HORIZON: usize = 16;

impl Paths {
    /// As [`Paths::next`], with every occupied cell but `from` blocked.
    ///
    /// Its effort is bounded. On a grid of up to 4,096 cells, or within 16 steps of the goal as the crow flies, it
    /// looks at about a thousand cells for a cheapest path. Otherwise, or if that does not settle it, it minds only
    /// the occupants of the next 16 steps' worth of the way. So `NoPath` may also mean that the way round is long,
    /// and a deep pocket of occupants that never move can keep a walker pacing.
    pub fn detour(&self, grid: &Grid, from: Cell, goal: Cell, within: i32) -> Stride {
        let (Some(from), Some(goal)) = (grid.confine(from), Goal::new(grid, goal, within)) else {
            return Stride::NoPath;
        };
        if (grid.width * grid.height) as usize <= 4 * EFFORT || goal.gap(grid, from) <= NEAR * STRAIGHT {
            let index = grid.index(from);
            // A crowd round a goal that is full would otherwise search in vain, each of them at each tick.
            if goal.within <= 2 && goal.ends(grid).all(|end| end != index && grid.is_closed(end)) {
                return Stride::NoPath;
            }
            let found = self.with_graph(grid, |graph| {
                let estimate = |index| graph.estimate(graph.cell(index), goal);
                self.with_scratch(|scratch| first_move(graph, scratch, index, estimate, 0))
            });
            if let Some(way) = found {
                return stride(grid, from, way);
            }
        }
        self.look_ahead(grid, from, goal)
    }

    /// Steers by the exact cost to the goal, so that any cell as good as the horizon will do. Aiming at one cell of
    /// the usual path would be cheaper, but two cells may then each send a walker to the other for ever.
    fn look_ahead(&self, grid: &Grid, from: Cell, goal: Goal) -> Stride {
        let next = |cell| self.next(grid, cell, goal.cell, goal.within);
        let (mut horizon, mut is_blocked) = (from, false);
        for _ in 0..HORIZON {
            let Stride::Step(to) = next(horizon) else { break };
            horizon = to;
            is_blocked |= grid.is_occupied(to);
        }
        if !is_blocked {
            return next(from);
        }
        let (index, horizon) = (grid.index(from), grid.index(horizon));
        let way = self.with_graph(grid, |graph| {
            let steer = |cost: &mut dyn FnMut(usize) -> Cost| {
                let enough = cost(horizon);
                self.with_scratch(|scratch| first_move(graph, scratch, index, cost, enough))
            };
            self.with_field(graph, goal, |field| steer(&mut |index| field.costs[index])).unwrap_or_else(
                || {
                    self.with_scratch(|scratch| {
                        let mut search = Search::new(graph, scratch, index, goal);
                        let way = steer(&mut |index| search.cost(index));
                        self.0.trips.charge(goal.key(), scratch.effort());
                        way
                    })
                },
            )
        });
        stride(grid, from, way.unwrap_or(STUCK))
    }
}

/// The first move of a cheapest path through free cells to one whose estimate is at most `enough`,
/// or `None` if finding it takes too long.
fn first_move(
    graph: Graph,
    scratch: &mut Scratch,
    from: usize,
    mut estimate: impl FnMut(usize) -> Cost,
    enough: Cost,
) -> Option<Move> {
    scratch.reset(graph.size());
    scratch.set(from, 0);
    // Ties go to the cell nearest the goal, then to the earliest first move.
    let mut open = BinaryHeap::from([Reverse((0, Reverse(0), ARRIVED, from as u32))]);
    while let Some(Reverse((_, Reverse(cost), first, index))) = open.pop() {
        let index = index as usize;
        if cost != scratch.get(index) {
            continue;
        }
        if !graph.grid.is_wall(index) && estimate(index) <= enough {
            return Some(first);
        }
        if scratch.effort() > EFFORT {
            return None;
        }
        for (way, to) in graph.exits(index) {
            let cost = cost + graph.weight(to) * length(way);
            if cost < scratch.get(to) && !graph.grid.is_closed(to) {
                scratch.set(to, cost);
                let (rest, first) = (estimate(to), if index == from { way } else { first });
                open.extend(
                    (rest != ENDLESS).then(|| Reverse((cost + rest, Reverse(cost), first, to as u32))),
                );
            }
        }
    }
    Some(STUCK)
}
