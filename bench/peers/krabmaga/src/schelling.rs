use bench_rules::{Run, Statistics};
use common::Cell;
use common::schelling::Town;
use krabmaga::engine::agent::Agent;
use krabmaga::engine::schedule::Schedule;
use krabmaga::engine::state::State;

use crate::sim::{Model, Sim, model, spawn};

#[derive(Clone)]
struct Person {
    home: Cell,
    is_leaving: bool,
}

impl Agent for Person {
    fn step(&mut self, state: &mut dyn State) {
        let town: &mut Town = model(state);
        if self.is_leaving {
            town.rehouse(&mut self.home);
            self.is_leaving = false;
        } else if !town.is_happy(self.home) {
            town.moves += 1;
            self.is_leaving = true;
        }
    }
}

impl Model for Town {
    fn init(&mut self, schedule: &mut Schedule) {
        self.homes().for_each(|home| spawn(schedule, Person { home, is_leaving: false }));
    }

    /// All judge the town first, and then the movers go in a random order.
    fn before_step(&mut self, schedule: &mut Schedule) {
        for (entry, priority) in schedule.events.iter_mut() {
            let is_leaving = entry.agent.downcast_ref::<Person>().expect("a person").is_leaving;
            priority.ordering = if is_leaving { 1 + self.rng.below(1 << 30) as i32 } else { 0 };
        }
    }
}

pub fn run(run: &mut Run) -> Statistics {
    let mut sim = Sim::new(Town::new(run));
    run.time(|_| {
        sim.step();
        sim.model().people
    });
    sim.model().statistics()
}
