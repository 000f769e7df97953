//! A guard's dealings with the game.

mod mind;

use bench_rules::host::{self, Point, Request};
use bench_rules::{Rng, Run};

pub use mind::{Mind, Senses};

pub const HP: i32 = 30;
/// In ticks.
pub const STEADY_LOOK: u32 = 18;
pub const SEARCH_WALK: u32 = 480;
pub const LOOK_AROUND: u32 = 120;
pub const HUNT_WALK: u32 = 30;
pub const LOST: u32 = 180;

#[derive(Clone, Copy)]
pub struct Task {
    pub guard: u32,
    walk: u32,
}

/// What all the guards share.
pub struct Game {
    /// The tick that is running, or between ticks the next.
    pub now: u32,
    rng: Rng,
    requests: Vec<Request<Task>>,
}

impl Game {
    pub fn new(run: &Run) -> Game {
        Game { now: 1, rng: Rng(run.seed), requests: Vec::new() }
    }

    #[inline]
    pub fn play(&mut self) {
        self.requests.push(Request::Play);
    }

    #[inline]
    pub fn end_of_rest(&mut self) -> u32 {
        self.now + 60 + self.rng.below(121) as u32
    }

    pub fn end_tick(&mut self, ask: impl FnMut(Request<Task>)) {
        self.requests.drain(..).for_each(ask);
        self.now += 1;
    }
}

/// A guard's route, and its latest walk.
#[derive(Clone)]
pub struct Legs {
    pub route: Vec<Point>,
    task: Task,
    is_walking: bool,
}

impl Legs {
    pub fn new(guard: usize) -> Legs {
        Legs { route: host::route(guard), task: Task { guard: guard as u32, walk: 0 }, is_walking: false }
    }

    #[inline]
    pub fn stop(&mut self, game: &mut Game) {
        if std::mem::take(&mut self.is_walking) {
            game.requests.push(Request::Abort);
        }
    }

    #[inline]
    pub fn move_to(&mut self, goal: Point, game: &mut Game) {
        self.stop(game);
        std::hint::black_box(goal);
        (self.task.walk, self.is_walking) = (self.task.walk + 1, true);
        game.requests.push(Request::MoveTo { guard: self.task.guard as usize, task: self.task });
    }

    /// Whether the task was still running.
    #[inline]
    pub fn finish(&mut self, task: Task) -> bool {
        task.walk == self.task.walk && std::mem::take(&mut self.is_walking)
    }
}
