use bench_rules::{Run, Statistics};
use common::Cell;
use common::wolves::{Census, Flock, Kind, Meadow};
use krabmaga::engine::agent::Agent;
use krabmaga::engine::schedule::Schedule;
use krabmaga::engine::state::State;

use crate::sim::{Model, Sim, model, spawn};

#[derive(Clone)]
struct Animal {
    id: u32,
    kind: Kind,
    cell: Cell,
    energy: f64,
}

impl Animal {
    fn eat(&self, world: &mut World) -> bool {
        if self.kind == Kind::Sheep {
            return world.meadow.graze(self.cell);
        }
        let prey = world.flock.any(self.cell, &mut world.meadow.rng, |sheep| world.is_alive[sheep as usize]);
        prey.inspect(|&prey| world.kill(prey, Kind::Sheep)).is_some()
    }

    fn wander(&mut self, world: &mut World) {
        world.meadow.wander(&mut self.cell);
        self.energy -= 1.0;
        if self.kind == Kind::Sheep {
            world.next_flock.add(self.cell, self.id);
        }
    }
}

impl Agent for Animal {
    fn step(&mut self, state: &mut dyn State) {
        let world: &mut World = model(state);
        if !world.is_alive[self.id as usize] {
            return;
        }
        if self.eat(world) {
            self.energy += self.kind.meal();
        }
        if self.energy < 0.0 {
            return world.kill(self.id, self.kind);
        }
        if world.meadow.rng.chance(self.kind.births()) {
            self.energy /= 2.0;
            let mut young = world.bear(self.kind, self.cell, self.energy);
            young.wander(world);
            world.born.push(young);
        }
        self.wander(world);
    }

    fn is_stopped(&mut self, state: &mut dyn State) -> bool {
        !model::<World>(state).is_alive[self.id as usize]
    }
}

struct World {
    meadow: Meadow,
    /// Wolves hunt the sheep where this step found them, though some have since wandered.
    flock: Flock<u32>,
    next_flock: Flock<u32>,
    is_alive: Vec<bool>,
    born: Vec<Animal>,
    /// Sheep, then wolves.
    counts: [usize; 2],
}

impl World {
    fn bear(&mut self, kind: Kind, cell: Cell, energy: f64) -> Animal {
        let id = self.is_alive.len() as u32;
        self.is_alive.push(true);
        self.counts[kind as usize] += 1;
        if kind == Kind::Sheep {
            self.flock.add(cell, id);
        }
        Animal { id, kind, cell, energy }
    }

    fn kill(&mut self, id: u32, kind: Kind) {
        self.is_alive[id as usize] = false;
        self.counts[kind as usize] -= 1;
    }
}

impl Model for World {
    fn init(&mut self, schedule: &mut Schedule) {
        self.born.drain(..).for_each(|animal| spawn(schedule, animal));
    }

    /// The schedule has no shuffle of its own.
    fn before_step(&mut self, schedule: &mut Schedule) {
        self.meadow.now += 1;
        for (_, priority) in schedule.events.iter_mut() {
            priority.ordering = self.meadow.rng.below(1 << 30) as i32;
        }
    }

    fn after_step(&mut self, schedule: &mut Schedule) {
        self.born.drain(..).for_each(|animal| spawn(schedule, animal));
        std::mem::swap(&mut self.flock, &mut self.next_flock);
        self.next_flock.clear();
    }
}

pub fn run(run: &mut Run) -> Statistics {
    let (meadow, mut census) = (Meadow::new(run), Census::default());
    let (flock, next_flock) = (Flock::new(&meadow), Flock::new(&meadow));
    let mut world =
        World { meadow, flock, next_flock, is_alive: Vec::new(), born: Vec::new(), counts: [0; 2] };
    let firsts = world.meadow.first_animals(run).into_iter();
    world.born = firsts.map(|(kind, cell, energy)| world.bear(kind, cell, energy)).collect();
    let mut sim = Sim::new(world);
    run.time(|_| {
        sim.step();
        let [sheep, wolves] = sim.model().counts;
        census.add(sheep, wolves)
    });
    census.statistics(run)
}
