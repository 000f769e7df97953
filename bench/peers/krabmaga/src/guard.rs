use bench_rules::host::{self, Guards, Point, Request};
use bench_rules::{Run, Statistics};
use common::guard::{Game, Legs, Mind, Senses, Task};
use krabmaga::engine::agent::Agent;
use krabmaga::engine::schedule::Schedule;
use krabmaga::engine::state::State;

use crate::sim::{Model, Sim, model, spawn};

#[derive(Clone)]
struct Guard {
    index: usize,
    mind: Mind,
}

impl Agent for Guard {
    fn step(&mut self, state: &mut dyn State) {
        let Squad { bodies, game } = model(state);
        let (senses, legs) = &mut bodies[self.index];
        self.mind.tick(senses, legs, game);
    }
}

struct Squad {
    /// The schedule owns the agents, so what the host writes to is kept here.
    bodies: Vec<(Senses, Legs)>,
    game: Game,
}

impl Model for Squad {
    fn init(&mut self, schedule: &mut Schedule) {
        for (index, (_, legs)) in self.bodies.iter_mut().enumerate() {
            spawn(schedule, Guard { index, mind: Mind::calm(legs, &mut self.game) });
        }
    }
}

impl Guards for Sim<Squad> {
    type Task = Task;

    fn set_sees_player(&mut self, guard: usize, sees: bool) {
        self.model().bodies[guard].0.sees_player = sees;
    }

    fn set_player_at(&mut self, guard: usize, at: Point) {
        self.model().bodies[guard].0.player_at = at;
    }

    fn noise(&mut self, guard: usize, at: Point) {
        self.model().bodies[guard].0.noise = Some(at);
    }

    fn hit(&mut self, guard: usize, damage: i32) {
        self.model().bodies[guard].0.hp -= damage;
    }

    fn finish(&mut self, task: Task) {
        self.model().bodies[task.guard as usize].1.finish(task);
    }

    fn tick(&mut self, ask: impl FnMut(Request<Task>)) {
        self.step();
        self.model().game.end_tick(ask);
    }

    fn count_calm(&mut self) -> usize {
        self.agents::<Guard>().filter(|guard| guard.mind.is_calm()).count()
    }
}

pub fn run(run: &mut Run) -> Statistics {
    let bodies = (0..run.param("guards")).map(|index| (Senses::default(), Legs::new(index))).collect();
    let mut sim = Sim::new(Squad { bodies, game: Game::new(run) });
    host::play(run, &mut sim)
}
