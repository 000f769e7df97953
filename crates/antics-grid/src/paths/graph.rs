//! The grid as a search reads it: cells by their index, each with the moves that leave it.

use super::moves::{Cost, ENDLESS, Goal, MOVES, Move, STUCK, length, moved};
use crate::{Cell, Grid, PATCH};

const PATCH_CELLS: usize = (PATCH * PATCH) as usize;
/// Marks a cell from which a move may cross the edge of a grid that wraps.
const SEAM: u16 = 1 << 8;

/// The moves of each cell, for one version of a grid.
#[derive(Default)]
pub struct Exits {
    pub version: u64,
    /// A bit for each move that may be made, and [`SEAM`]. A solid cell has moves too, but none leads to it.
    masks: Vec<u16>,
    /// What each move adds to an index, by its place in its patch.
    jumps: Vec<[i32; 8]>,
    /// The lowest weight on the grid, which keeps estimates from being too high.
    least: Cost,
}

impl Exits {
    pub fn catch_up(&mut self, grid: &Grid) {
        if self.version == grid.changes.version {
            return;
        }
        if let Some(changed) = grid.changes.since(std::mem::take(&mut self.version)) {
            changed.flat_map(|cell| around(grid, cell)).for_each(|cell| self.survey(grid, cell));
        } else {
            self.masks = vec![0; grid.stride as usize * (grid.height as u32).div_ceil(PATCH) as usize];
            (0..grid.height).for_each(|y| (0..grid.width).for_each(|x| self.survey(grid, [x, y])));
            self.jumps = (0..PATCH * PATCH).map(|place| jumps(grid, place)).collect();
        }
        let present =
            grid.ground.weights.iter().zip(&grid.totals).filter(|&(&weight, &n)| weight > 0 && n > 0);
        self.least = present.map(|(&weight, _)| weight.into()).min().unwrap_or(1);
        self.version = grid.changes.version;
    }

    fn survey(&mut self, grid: &Grid, cell: Cell) {
        let open = |way| grid.confine(moved(cell, way)).is_some_and(|to| !grid.is_wall(grid.index(to)));
        let mut mask = (0..4).fold(0, |mask, way| mask | u16::from(open(way)) << way);
        if grid.ground.diagonal {
            for (way, sides) in [(4, 0b0101), (5, 0b1010), (6, 0b0110), (7, 0b1001)] {
                mask |= u16::from((mask & sides == sides) & open(way)) << way;
            }
        }
        self.masks[grid.index(cell)] = if grid.wraps && !grid.is_inner(cell) { mask | SEAM } else { mask };
    }
}

fn jumps(grid: &Grid, place: u32) -> [i32; 8] {
    let side = PATCH as i32;
    MOVES.map(|[dx, dy]| {
        let (x, y) = (place as i32 % side + dx, place as i32 / side + dy);
        let patch = y.div_euclid(side) * grid.stride as i32 + x.div_euclid(side) * side * side;
        patch + y.rem_euclid(side) * side + x.rem_euclid(side) - place as i32
    })
}

/// A cell and its neighbours: all whose moves depend on its tile.
pub fn around(grid: &Grid, cell: Cell) -> impl Iterator<Item = Cell> {
    (0..8).filter_map(move |way| grid.confine(moved(cell, way))).chain([cell])
}

/// A grid, and exits that have caught up with it.
#[derive(Clone, Copy)]
pub struct Graph<'a> {
    pub grid: &'a Grid,
    pub least: Cost,
    masks: &'a [u16],
    jumps: &'a [[i32; 8]],
}

impl<'a> Graph<'a> {
    pub fn new(grid: &'a Grid, exits: &'a Exits) -> Graph<'a> {
        Graph { grid, least: exits.least, masks: &exits.masks, jumps: &exits.jumps[..PATCH_CELLS] }
    }

    /// Every cell's index is below this.
    pub fn size(self) -> usize {
        self.masks.len()
    }

    #[inline(always)]
    pub fn cell(self, index: usize) -> Cell {
        let (band, rest) = (index as u32 / self.grid.stride, index as u32 % self.grid.stride);
        [rest / (PATCH * PATCH) * PATCH + rest % PATCH, band * PATCH + rest / PATCH % PATCH]
            .map(|at| at as i32)
    }

    /// Entering a cell costs this times the move's length.
    #[inline(always)]
    pub fn weight(self, index: usize) -> Cost {
        self.grid.ground.weights[usize::from(self.grid.tiles[index])].into()
    }

    /// No path from the cell to the goal costs less.
    #[inline(always)]
    pub fn estimate(self, cell: Cell, goal: Goal) -> Cost {
        goal.gap(self.grid, cell) * self.least
    }

    /// Each move from a cell, in order, and where it ends. Between cells that are not solid, moves go both ways.
    #[inline(always)]
    pub fn exits(self, index: usize) -> impl Iterator<Item = (Move, usize)> {
        let (mask, jumps) = (self.masks[index], &self.jumps[index % PATCH_CELLS]);
        let mut left = mask as u8;
        std::iter::from_fn(move || {
            let way = (left != 0).then(|| left.trailing_zeros() as Move)?;
            left &= left - 1;
            Some(match mask & SEAM {
                0 => (way, index.wrapping_add_signed(jumps[usize::from(way)] as isize)),
                _ => (way, across_seam(self.grid, self.cell(index), way)),
            })
        })
    }

    /// The cheapest cost from a cell and the first move that has it, given the cost from each neighbour.
    #[inline]
    pub fn best_exit(self, index: usize, mut onward: impl FnMut(usize) -> Cost) -> (Cost, Move) {
        let mut best = (ENDLESS, STUCK);
        for (way, to) in self.exits(index) {
            let rest = onward(to);
            if rest != ENDLESS {
                best = best.min((rest + self.weight(to) * length(way), way));
            }
        }
        best
    }
}

#[cold]
fn across_seam(grid: &Grid, cell: Cell, way: Move) -> usize {
    grid.index(grid.confine(moved(cell, way)).unwrap_or(cell))
}
