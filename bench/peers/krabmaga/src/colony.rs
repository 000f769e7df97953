use bench_rules::{Run, Statistics};
use common::Cell;
use common::colony::{Land, Tile};
use krabmaga::engine::agent::Agent;
use krabmaga::engine::schedule::Schedule;
use krabmaga::engine::state::State;

use crate::sim::{Model, Sim, model, spawn};

#[derive(Clone, Copy, PartialEq)]
enum Job {
    Forage,
    GoHome,
    Thirsty,
    Dead,
}

#[derive(Clone)]
struct Ant {
    cell: Cell,
    home: Cell,
    job: Job,
}

impl Agent for Ant {
    fn step(&mut self, state: &mut dyn State) {
        let land: &mut Land = model(state);
        match (self.job, land.tile(self.cell)) {
            (_, Tile::Poison) => {
                land.die(self.cell);
                self.job = Job::Dead;
            }
            (Job::Forage, Tile::Food) => {
                land.consume(self.cell);
                self.job = Job::GoHome;
            }
            (Job::GoHome, Tile::Nest) => {
                land.deliver(self.home);
                self.job = Job::Thirsty;
            }
            (Job::Thirsty, Tile::Water) => {
                land.consume(self.cell);
                self.job = Job::Forage;
            }
            _ => {}
        }
        match self.job {
            Job::Dead => {}
            Job::GoHome => land.head(&mut self.cell, self.home),
            Job::Forage | Job::Thirsty => land.wander(&mut self.cell),
        }
    }

    fn is_stopped(&mut self, _: &mut dyn State) -> bool {
        self.job == Job::Dead
    }
}

fn hatch(land: &mut Land, schedule: &mut Schedule) {
    land.born.drain(..).for_each(|home| spawn(schedule, Ant { cell: home, home, job: Job::Forage }));
}

impl Model for Land {
    fn init(&mut self, schedule: &mut Schedule) {
        hatch(self, schedule);
    }

    fn after_step(&mut self, schedule: &mut Schedule) {
        hatch(self, schedule);
    }
}

pub fn run(run: &mut Run) -> Statistics {
    let mut sim = Sim::new(Land::new(run));
    run.time(|_| {
        sim.step();
        sim.model().ants
    });
    sim.model().statistics()
}
