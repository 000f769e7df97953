//! The grass, and which sheep stand on each cell.

use bench_rules::{Rng, Run, Statistics};

use crate::Cell;

const AROUND: [(i32, i32); 8] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
const REGROWTH: u32 = 15;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Sheep,
    Wolf,
}

impl Kind {
    #[inline]
    pub fn meal(self) -> f64 {
        if self == Kind::Wolf { 15.0 } else { 6.0 }
    }

    #[inline]
    pub fn births(self) -> f64 {
        if self == Kind::Wolf { 0.08 } else { 0.1 }
    }
}

pub struct Meadow {
    side: usize,
    /// A cell has grass from this tick on.
    grown_at: Vec<u32>,
    pub now: u32,
    pub rng: Rng,
}

impl Meadow {
    pub fn new(run: &Run) -> Meadow {
        let (side, mut rng) = (run.param("side"), Rng(run.seed));
        let grown_at = |_| if rng.chance(0.5) { 1 + rng.below(REGROWTH as usize) as u32 } else { 0 };
        Meadow { side, grown_at: (0..side * side).map(grown_at).collect(), now: 0, rng }
    }

    /// Each with its energy.
    pub fn first_animals(&mut self, run: &Run) -> Vec<(Kind, Cell, f64)> {
        let sheep = std::iter::repeat_n(Kind::Sheep, run.param("first_sheep"));
        let kinds = sheep.chain(std::iter::repeat_n(Kind::Wolf, run.param("first_wolves")));
        let animal = |kind: Kind| {
            let cell = Cell::at(self.rng.below(self.grown_at.len()), self.side);
            (kind, cell, (1 + self.rng.below(2 * kind.meal() as usize)) as f64)
        };
        kinds.map(animal).collect()
    }

    /// Whether there was grass to eat.
    #[inline]
    pub fn graze(&mut self, cell: Cell) -> bool {
        let grown_at = &mut self.grown_at[cell.index(self.side)];
        let is_grown = *grown_at <= self.now;
        if is_grown {
            *grown_at = self.now + REGROWTH;
        }
        is_grown
    }

    #[inline]
    pub fn wander(&mut self, cell: &mut Cell) {
        let (side, (dx, dy)) = (self.side as i32, AROUND[self.rng.below(8)]);
        let wrap = |at: i32| match at {
            -1 => side - 1,
            _ if at == side => 0,
            _ => at,
        };
        *cell = Cell { x: wrap(cell.x + dx), y: wrap(cell.y + dy) };
    }
}

const NOBODY: u32 = u32::MAX;

/// A linked list of sheep for each cell.
pub struct Flock<Id> {
    side: usize,
    firsts: Vec<u32>,
    links: Vec<(Id, u32)>,
}

impl<Id: Copy> Flock<Id> {
    pub fn new(meadow: &Meadow) -> Self {
        Flock { side: meadow.side, firsts: vec![NOBODY; meadow.grown_at.len()], links: Vec::new() }
    }

    pub fn clear(&mut self) {
        self.firsts.fill(NOBODY);
        self.links.clear();
    }

    pub fn add(&mut self, cell: Cell, sheep: Id) {
        let next = std::mem::replace(&mut self.firsts[cell.index(self.side)], self.links.len() as u32);
        self.links.push((sheep, next));
    }

    pub fn any(&self, cell: Cell, rng: &mut Rng, is_alive: impl Fn(Id) -> bool) -> Option<Id> {
        let (mut link, mut seen, mut chosen) = (self.firsts[cell.index(self.side)], 0, None);
        while let Some(&(sheep, next)) = self.links.get(link as usize) {
            if is_alive(sheep) {
                seen += 1;
                if seen == 1 || rng.below(seen) == 0 {
                    chosen = Some(sheep);
                }
            }
            link = next;
        }
        chosen
    }
}

/// The animals alive after each tick, summed.
#[derive(Default)]
pub struct Census {
    sheep: usize,
    wolves: usize,
}

impl Census {
    /// Gives the two together.
    pub fn add(&mut self, sheep: usize, wolves: usize) -> usize {
        (self.sheep, self.wolves) = (self.sheep + sheep, self.wolves + wolves);
        sheep + wolves
    }

    pub fn statistics(&self, run: &Run) -> Statistics {
        let mean = |total: usize| total as f64 / f64::from(run.ticks);
        vec![("sheep", mean(self.sheep)), ("wolves", mean(self.wolves))]
    }
}
