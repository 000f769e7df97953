//! Seeded maps of 512 by 512 cells.

use antics_grid::{Cell, Grid};

pub const SIDE: i32 = 512;
pub const FLOOR: u8 = 0;
pub const WALL: u8 = 1;

pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, limit: i32) -> i32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as i32 % limit
    }

    pub fn pick(&mut self, grid: &Grid, tile: u8) -> Cell {
        grid.pick(tile, |limit| self.below(limit)).expect("the map has such a tile")
    }
}

pub fn filled(mut is_wall: impl FnMut(Cell) -> bool) -> Grid {
    let mut grid = Grid::new([SIDE; 2], false, &[false, true]).expect("a size that is allowed");
    (0..SIDE).for_each(|y| (0..SIDE).for_each(|x| grid.set([x, y], is_wall([x, y]).into())));
    grid
}

pub fn scattered(percent: i32) -> Grid {
    let mut dice = Dice(1);
    filled(|_| dice.below(100) < percent)
}

/// Rooms of 15 by 15, with a door in each wall.
pub fn rooms() -> Grid {
    let (mut grid, mut dice) = (filled(|[x, y]| x % 16 == 0 || y % 16 == 0), Dice(2));
    for [x, y] in (0..SIDE / 16).flat_map(|y| (0..SIDE / 16).map(move |x| [x * 16, y * 16])) {
        grid.set([x, y + 1 + dice.below(15)], FLOOR);
        grid.set([x + 1 + dice.below(15), y], FLOOR);
    }
    grid
}

/// Dug depth first, so it has long winding corridors and no loops. They are two cells wide.
pub fn maze() -> Grid {
    let (mut grid, mut dice) = (filled(|_| true), Dice(3));
    let mut trail = vec![[1, 1]];
    while let Some(&[x, y]) = trail.last() {
        let is_new = |cell: &Cell| grid.is_inner(*cell) && grid.tile(*cell) == WALL;
        let onward: Vec<Cell> =
            [[x + 3, y], [x - 3, y], [x, y + 3], [x, y - 3]].into_iter().filter(is_new).collect();
        if onward.is_empty() {
            trail.pop();
            continue;
        }
        let to = onward[dice.below(onward.len() as i32) as usize];
        for dug_y in y.min(to[1])..y.max(to[1]) + 2 {
            (x.min(to[0])..x.max(to[0]) + 2).for_each(|dug_x| grid.set([dug_x, dug_y], FLOOR));
        }
        trail.push(to);
    }
    grid
}
