//! What is no framework's business: maps, geometry and bookkeeping. Each costs about what it does in `plain`,
//! so that the peers' times differ by their frameworks.

pub mod chase;
pub mod colony;
pub mod guard;
pub mod schelling;
pub mod wolves;

use bench_rules::{Run, Statistics};

#[derive(Clone, Copy)]
pub struct Cell {
    pub x: i32,
    pub y: i32,
}

impl Cell {
    #[inline]
    fn index(self, side: usize) -> usize {
        self.y as usize * side + self.x as usize
    }

    #[inline]
    fn at(index: usize, side: usize) -> Cell {
        Cell { x: (index % side) as i32, y: (index / side) as i32 }
    }
}

type Model = fn(&mut Run) -> Statistics;

/// One peer's models.
pub struct Peer {
    pub colony: Model,
    pub chase: Model,
    pub guard: Model,
    pub wolves: Model,
    pub schelling: Model,
}

impl Peer {
    pub fn contend(self) {
        bench_rules::contend(|run| match &*run.model {
            "colony" => (self.colony)(run),
            "chase" => (self.chase)(run),
            "guard" => (self.guard)(run),
            "wolves" => (self.wolves)(run),
            "schelling" => (self.schelling)(run),
            other => panic!("no model is called {other}"),
        });
    }
}
