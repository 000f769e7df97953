//! The ants' tile map, and their births.

use bench_rules::{Rng, Run, Statistics};

use crate::Cell;

#[derive(Clone, Copy, PartialEq)]
pub enum Tile {
    Ground,
    Wall,
    Nest,
    Food,
    Water,
    Poison,
}

pub struct Land {
    tiles: Vec<Tile>,
    side: usize,
    rng: Rng,
    max_ants: usize,
    deliveries: u32,
    /// The living, with those in `born`.
    pub ants: usize,
    /// The homes of the ants that the peer has yet to spawn.
    pub born: Vec<Cell>,
}

impl Land {
    pub fn new(run: &Run) -> Land {
        let (side, max_ants, rng) = (run.param("width"), run.param("max_ants"), Rng(run.seed));
        let mut tiles = vec![Tile::Wall; side * side];
        (1..side - 1).for_each(|y| tiles[y * side + 1..][..side - 2].fill(Tile::Ground));
        let mut land = Land { tiles, side, rng, max_ants, deliveries: 0, ants: 0, born: Vec::new() };
        for _ in 0..run.param("nests") {
            let home = Cell::at(land.place(Tile::Nest), side);
            land.born.extend(std::iter::repeat_n(home, run.param("first_ants")));
        }
        land.ants = land.born.len();
        for (tile, param) in [(Tile::Food, "foods"), (Tile::Water, "waters"), (Tile::Poison, "poisons")] {
            for _ in 0..run.param(param) {
                land.place(tile);
            }
        }
        land
    }

    fn place(&mut self, tile: Tile) -> usize {
        loop {
            let at = self.rng.below(self.tiles.len());
            if self.tiles[at] == Tile::Ground {
                self.tiles[at] = tile;
                return at;
            }
        }
    }

    #[inline]
    pub fn tile(&self, cell: Cell) -> Tile {
        self.tiles[cell.index(self.side)]
    }

    /// Whatever is used up grows back somewhere else.
    pub fn consume(&mut self, cell: Cell) {
        let used = std::mem::replace(&mut self.tiles[cell.index(self.side)], Tile::Ground);
        self.place(used);
    }

    pub fn die(&mut self, cell: Cell) {
        self.consume(cell);
        self.ants -= 1;
    }

    pub fn deliver(&mut self, home: Cell) {
        self.deliveries += 1;
        if self.ants < self.max_ants {
            self.ants += 1;
            self.born.push(home);
        }
    }

    #[inline]
    fn step(&self, cell: &mut Cell, dx: i32, dy: i32) {
        let next = Cell { x: cell.x + dx, y: cell.y + dy };
        if self.tile(next) != Tile::Wall {
            *cell = next;
        }
    }

    #[inline]
    pub fn wander(&mut self, cell: &mut Cell) {
        let (dx, dy) = (self.rng.below(3) as i32 - 1, self.rng.below(3) as i32 - 1);
        self.step(cell, dx, dy);
    }

    #[inline]
    pub fn head(&self, cell: &mut Cell, goal: Cell) {
        self.step(cell, (goal.x - cell.x).signum(), (goal.y - cell.y).signum());
    }

    pub fn statistics(&self) -> Statistics {
        vec![("ants", self.ants as f64), ("deliveries", self.deliveries.into())]
    }
}
