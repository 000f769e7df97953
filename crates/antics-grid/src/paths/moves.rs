//! The eight moves, what they cost, and what a walk is aimed at.

use crate::{Cell, Grid, MAX_SIDE};

/// A cost. Even the dearest path through every cell of the largest grid fits three times over.
pub type Cost = u64;
pub const ENDLESS: Cost = Cost::MAX;

/// What a thousandth of a tile's cost comes to, straight and diagonally. Their ratio is √2 to eight places.
pub const STRAIGHT: Cost = 13_860;
pub const DIAGONAL: Cost = 19_601;

/// An index into [`MOVES`], or one of the two values below.
pub type Move = u8;
pub const ARRIVED: Move = 8;
pub const STUCK: Move = 9;

/// Of the moves that lie on a cheapest path, a walker takes the first. Flipping a move's lowest bit reverses it.
pub const MOVES: [Cell; 8] = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, -1], [-1, 1], [1, -1]];

#[inline(always)]
pub fn length(way: Move) -> Cost {
    if way < 4 { STRAIGHT } else { DIAGONAL }
}

/// Where a move ends, which may be off the grid.
#[inline(always)]
pub fn moved([x, y]: Cell, way: Move) -> Cell {
    let [dx, dy] = MOVES[usize::from(way & 7)];
    [x + dx, y + dy]
}

/// The cells within so many steps of a cell of the grid. Those that are not solid end a walk.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Goal {
    pub cell: Cell,
    pub within: i32,
}

impl Goal {
    #[inline]
    pub fn new(grid: &Grid, cell: Cell, within: i32) -> Option<Goal> {
        Some(Goal { cell: grid.confine(cell)?, within: within.clamp(0, 2 * MAX_SIDE) })
    }

    /// A number that no other goal has, and that is not 0.
    #[inline]
    pub fn key(self) -> u64 {
        (self.within as u64 + 1) << 32 | (self.cell[1] as u64) << 16 | self.cell[0] as u64
    }

    pub fn covers(self, grid: &Grid, cell: Cell) -> bool {
        self.gap(grid, cell) == 0
    }

    /// The length of the shortest way into it, were there no walls.
    #[inline(always)]
    pub fn gap(self, grid: &Grid, cell: Cell) -> Cost {
        let [x, y] = grid.offset(cell, self.cell).map(i32::abs);
        let beyond = |steps: i32| (steps - self.within).max(0) as Cost;
        if grid.ground.diagonal {
            beyond(x.max(y)) * STRAIGHT + beyond(x.min(y)) * (DIAGONAL - STRAIGHT)
        } else {
            beyond(x + y) * STRAIGHT
        }
    }

    /// The indices of the cells that end a walk.
    pub fn ends(self, grid: &Grid) -> impl Iterator<Item = usize> {
        let span = move |at: i32, side: i32| match grid.wraps {
            true => at - self.within.min(side / 2)..=at + self.within.min((side - 1) / 2),
            false => (at - self.within).max(0)..=(at + self.within).min(side - 1),
        };
        span(self.cell[1], grid.height)
            .flat_map(move |y| span(self.cell[0], grid.width).filter_map(move |x| grid.confine([x, y])))
            .filter(move |&cell| self.covers(grid, cell))
            .map(|cell| grid.index(cell))
            .filter(|&index| !grid.is_wall(index))
    }
}

/// Spreads a goal's key over the numbers below `1 << bits`.
#[inline]
pub fn spread(key: u64, bits: u32) -> usize {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mixed = key.wrapping_mul(ODD);
    ((mixed ^ mixed >> 32).wrapping_mul(ODD) >> (64 - bits)) as usize
}
