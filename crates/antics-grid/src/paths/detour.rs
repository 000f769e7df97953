//! A short search round occupied cells. They change at every tick, so nothing of it is kept.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::graph::Graph;
use super::moves::{ARRIVED, Goal, Move, STUCK, length, moved};
use super::search::Scratch;

/// How many cells a search may reach before it gives up.
const EFFORT: usize = 1024;

/// The first move of a cheapest path through free cells, or `None` if finding it takes too long.
pub fn first_move(graph: Graph, scratch: &mut Scratch, from: usize, goal: Goal) -> Option<Move> {
    let grid = graph.grid;
    // A crowd round a goal that is full would otherwise search in vain, each of them at each tick.
    if goal.within <= 2 && goal.ends(grid).all(|end| end != from && grid.is_closed(end)) {
        return Some(STUCK);
    }
    scratch.reset(graph.size());
    scratch.set(from, 0);
    // Ties go to the cell nearest the goal, then to the earliest first move.
    let mut open = BinaryHeap::from([Reverse((0, Reverse(0), ARRIVED, from as u32))]);
    while let Some(Reverse((_, Reverse(cost), first, index))) = open.pop() {
        let (index, cell) = (index as usize, graph.cell(index as usize));
        if cost != scratch.get(index) {
            continue;
        }
        if goal.covers(grid, cell) && !grid.is_wall(index) {
            return Some(first);
        }
        if scratch.effort() > EFFORT {
            return None;
        }
        for (way, to) in graph.exits(index) {
            let cost = cost + graph.weight(to) * length(way);
            if cost < scratch.get(to) && !grid.is_closed(to) {
                scratch.set(to, cost);
                let total = cost + goal.gap(grid, moved(cell, way)) * graph.least;
                open.push(Reverse((
                    total,
                    Reverse(cost),
                    if index == from { way } else { first },
                    to as u32,
                )));
            }
        }
    }
    Some(STUCK)
}
