//! Who lives where.

use bench_rules::{Rng, Run, Statistics};

use crate::Cell;

const VACANT: u8 = 0;
const DENSITY: f64 = 0.8;
const WISH: f64 = 0.4;

pub struct Town {
    groups: Vec<u8>,
    side: usize,
    pub people: usize,
    pub moves: u32,
    pub rng: Rng,
}

impl Town {
    pub fn new(run: &Run) -> Town {
        let (side, mut rng) = (run.param("side"), Rng(run.seed));
        let group = |_| if rng.chance(DENSITY) { 1 + rng.below(2) as u8 } else { VACANT };
        let groups: Vec<u8> = (0..side * side).map(group).collect();
        let people = groups.iter().filter(|&&group| group != VACANT).count();
        Town { groups, side, people, moves: 0, rng }
    }

    pub fn homes(&self) -> impl Iterator<Item = Cell> {
        (0..self.groups.len()).filter(|&at| self.groups[at] != VACANT).map(|at| Cell::at(at, self.side))
    }

    /// The share of the eight neighbours who are of the same group; 0 with no neighbours.
    #[inline]
    fn likeness(&self, home: Cell) -> f64 {
        let near = |at: i32| (at as usize).saturating_sub(1)..(at as usize + 2).min(self.side);
        let (own, mut like, mut all) = (self.groups[home.index(self.side)], 0, 0);
        for y in near(home.y) {
            for x in near(home.x) {
                let group = self.groups[y * self.side + x];
                all += u32::from(group != VACANT);
                like += u32::from(group == own);
            }
        }
        // It has counted itself.
        if all > 1 { f64::from(like - 1) / f64::from(all - 1) } else { 0.0 }
    }

    #[inline]
    pub fn is_happy(&self, home: Cell) -> bool {
        self.likeness(home) >= WISH
    }

    #[inline]
    pub fn rehouse(&mut self, home: &mut Cell) {
        if self.people == self.groups.len() {
            return;
        }
        loop {
            let at = self.rng.below(self.groups.len());
            if self.groups[at] == VACANT {
                self.groups.swap(at, home.index(self.side));
                *home = Cell::at(at, self.side);
                return;
            }
        }
    }

    pub fn statistics(&self) -> Statistics {
        let total: f64 = self.homes().map(|home| self.likeness(home)).sum();
        vec![("moves", self.moves.into()), ("likeness", total / self.people.max(1) as f64)]
    }
}
