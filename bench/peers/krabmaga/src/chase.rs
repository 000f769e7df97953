use bench_rules::{Run, Statistics};
use common::Cell;
use common::chase::{self, Board, CHASE, FIRST_CHASE, FLEE, SCATTER};
use krabmaga::engine::agent::Agent;
use krabmaga::engine::schedule::Schedule;
use krabmaga::engine::state::State;

use crate::sim::{Model, Sim, model, spawn};

#[derive(Clone, Copy)]
enum Mood {
    Chase,
    Scatter,
    Flee,
}

#[derive(Clone)]
struct Dot {
    cell: Cell,
    mood: Mood,
    ticks_left: u32,
}

impl Agent for Dot {
    fn step(&mut self, state: &mut dyn State) {
        let board = &mut model::<Arena>(state).board;
        self.ticks_left -= 1;
        if self.ticks_left == 0 {
            (self.mood, self.ticks_left) = match self.mood {
                Mood::Chase => (Mood::Scatter, SCATTER),
                Mood::Scatter => (Mood::Flee, FLEE),
                Mood::Flee => (Mood::Chase, CHASE),
            };
        }
        match self.mood {
            Mood::Chase => board.chase(&mut self.cell),
            Mood::Scatter => board.scatter(&mut self.cell),
            Mood::Flee => board.flee(&mut self.cell),
        }
    }
}

struct Arena {
    board: Board,
    dots: usize,
}

impl Model for Arena {
    fn init(&mut self, schedule: &mut Schedule) {
        let dot = Dot { cell: self.board.middle(), mood: Mood::Chase, ticks_left: FIRST_CHASE };
        (0..self.dots).for_each(|_| spawn(schedule, dot.clone()));
    }

    fn before_step(&mut self, _: &mut Schedule) {
        self.board.move_target();
    }
}

pub fn run(run: &mut Run) -> Statistics {
    let dots = run.param("dots");
    let mut sim = Sim::new(Arena { board: Board::new(run), dots });
    run.time(|_| {
        sim.step();
        dots
    });
    chase::statistics(sim.agents::<Dot>().map(|dot| dot.cell))
}
