//! The dots' board, and its moving target.

use bench_rules::{Rng, Run, Statistics};

use crate::Cell;

/// How many ticks each state lasts.
pub const FIRST_CHASE: u32 = 90;
pub const CHASE: u32 = 120;
pub const SCATTER: u32 = 80;
pub const FLEE: u32 = 120;

pub struct Board {
    width: i32,
    height: i32,
    phase: f64,
    target: Cell,
    rng: Rng,
}

impl Board {
    pub fn new(run: &Run) -> Board {
        Board { width: 40, height: 22, phase: 0.0, target: Cell { x: 2, y: 2 }, rng: Rng(run.seed) }
    }

    pub fn middle(&self) -> Cell {
        Cell { x: self.width / 2, y: self.height / 2 }
    }

    pub fn move_target(&mut self) {
        let swing = |wave: f64, span: i32| ((wave * 0.5 + 0.5) * f64::from(span - 1)) as i32;
        self.phase += 0.03;
        self.target.x = swing(self.phase.sin(), self.width);
        self.target.y = swing((self.phase * 0.7).cos(), self.height);
    }

    /// Of sides that score alike, the first wins.
    #[inline]
    fn step(&mut self, cell: &mut Cell, score: impl Fn(&mut Board, Cell) -> f64) {
        let mut best = (f64::MIN, *cell);
        for (dx, dy) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
            let next = Cell { x: cell.x + dx, y: cell.y + dy };
            if (0..self.width).contains(&next.x) && (0..self.height).contains(&next.y) {
                let score = score(self, next);
                if score > best.0 {
                    best = (score, next);
                }
            }
        }
        *cell = best.1;
    }

    #[inline]
    fn distance(&self, cell: Cell) -> f64 {
        f64::from((cell.x - self.target.x).pow(2) + (cell.y - self.target.y).pow(2)).sqrt()
    }

    #[inline]
    pub fn chase(&mut self, cell: &mut Cell) {
        self.step(cell, |board, next| -board.distance(next));
    }

    #[inline]
    pub fn scatter(&mut self, cell: &mut Cell) {
        self.step(cell, |board, _| board.rng.below(1 << 20) as f64);
    }

    #[inline]
    pub fn flee(&mut self, cell: &mut Cell) {
        self.step(cell, |board, next| board.distance(next));
    }
}

pub fn statistics(dots: impl ExactSizeIterator<Item = Cell>) -> Statistics {
    let count = dots.len() as f64;
    let (x, y) = dots.fold((0.0, 0.0), |(x, y), dot| (x + f64::from(dot.x), y + f64::from(dot.y)));
    vec![("x", x / count), ("y", y / count)]
}
