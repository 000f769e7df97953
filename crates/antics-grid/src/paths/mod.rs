//! Cheapest paths. Every answer is a function of the grid and the question alone.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use crate::{Cell, Grid};

/// Their ratio is √2 to nine digits.
const STRAIGHT: u64 = 13_860;
const DIAGONAL: u64 = 19_601;
const MOVES: [Cell; 8] = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, 1], [1, -1], [-1, -1]];
/// How many cells a detour may look at.
const EFFORT: usize = 4096;

/// A cheapest path.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    pub cost: f64,
    /// Both ends are included.
    pub cells: Vec<Cell>,
}

/// What a walker does next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stride {
    Arrived,
    Step(Cell),
    NoPath,
}

/// Finds paths on a grid.
#[derive(Debug, Default)]
pub struct Paths {
    _private: (),
}

impl Paths {
    pub fn route(&self, grid: &Grid, from: Cell, to: Cell) -> Option<Route> {
        search(grid, from, to, 0, false)
    }

    pub fn cost(&self, grid: &Grid, from: Cell, to: Cell) -> Option<f64> {
        self.route(grid, from, to).map(|route| route.cost)
    }

    /// The next cell of a cheapest path to any cell that is not solid and is `within` steps of `goal`.
    pub fn next(&self, grid: &Grid, from: Cell, goal: Cell, within: i32) -> Stride {
        stride(search(grid, from, goal, within, false))
    }

    /// As [`Paths::next`], but round occupied cells.
    pub fn detour(&self, grid: &Grid, from: Cell, goal: Cell, within: i32) -> Stride {
        stride(search(grid, from, goal, within, true))
    }
}

fn stride(route: Option<Route>) -> Stride {
    route.map_or(Stride::NoPath, |route| route.cells.get(1).map_or(Stride::Arrived, |&to| Stride::Step(to)))
}

fn search(grid: &Grid, from: Cell, goal: Cell, within: i32, avoid: bool) -> Option<Route> {
    let (from, goal) = (grid.confine(from)?, grid.confine(goal)?);
    let weight =
        |cell| grid.tile_at(cell).map_or(0, |tile| u64::from(grid.ground.weights[usize::from(tile)]));
    let least = u64::from(*grid.ground.weights.iter().filter(|&&weight| weight > 0).min()?);
    let gap = |cell| {
        let [x, y] = grid.offset(cell, goal).map(i32::abs);
        (if grid.ground.diagonal { x.max(y) } else { x + y } - within.max(0)).max(0) as u64
    };
    let mut parents = BTreeMap::new();
    let mut open = BinaryHeap::from([Reverse((0, 0, from, from))]);
    while let Some(Reverse((_, cost, cell, parent))) = open.pop() {
        if parents.contains_key(&cell) || avoid && parents.len() > EFFORT {
            continue;
        }
        parents.insert(cell, parent);
        if gap(cell) == 0 && weight(cell) > 0 {
            let back = std::iter::successors(Some(cell), |cell| (*cell != from).then(|| parents[cell]));
            let mut cells: Vec<Cell> = back.collect();
            cells.reverse();
            return Some(Route { cost: cost as f64 / (1000 * STRAIGHT) as f64, cells });
        }
        for &[x, y] in &MOVES[..if grid.ground.diagonal { 8 } else { 4 }] {
            let Some(to) = grid.confine([cell[0] + x, cell[1] + y]) else { continue };
            let diagonal = x != 0 && y != 0;
            let cuts = diagonal && (weight([to[0], cell[1]]) == 0 || weight([cell[0], to[1]]) == 0);
            if weight(to) > 0 && !cuts && !(avoid && grid.is_occupied(to)) && !parents.contains_key(&to) {
                let cost = cost + weight(to) * if diagonal { DIAGONAL } else { STRAIGHT };
                open.push(Reverse((cost + gap(to) * least * STRAIGHT, cost, to, cell)));
            }
        }
    }
    None
}
