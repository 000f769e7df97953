use bench_rules::{Run, Statistics};
use common::Cell;
use common::wolves::{Census, Flock, Kind, Meadow};
use statig::blocking::InitializedStateMachine;
use statig::prelude::*;

enum Event {
    Turn { has_prey: bool },
    Eaten,
    Wander,
}

struct World {
    meadow: Meadow,
    newborn: Option<Animal>,
}

#[derive(Clone)]
struct Animal {
    kind: Kind,
    cell: Cell,
    energy: f64,
}

#[state_machine(initial = "State::alive()")]
impl Animal {
    #[state]
    fn alive(&mut self, context: &mut World, event: &Event) -> Outcome<State> {
        match *event {
            Event::Turn { has_prey } => {
                if has_prey || self.kind == Kind::Sheep && context.meadow.graze(self.cell) {
                    self.energy += self.kind.meal();
                }
                if self.energy < 0.0 {
                    return Transition(State::dead());
                }
                if context.meadow.rng.chance(self.kind.births()) {
                    self.energy /= 2.0;
                    context.newborn = Some(self.clone());
                }
            }
            Event::Eaten => return Transition(State::dead()),
            Event::Wander => {
                context.meadow.wander(&mut self.cell);
                self.energy -= 1.0;
            }
        }
        Handled
    }

    #[state]
    fn dead() -> Outcome<State> {
        Handled
    }
}

type Machine = InitializedStateMachine<Animal>;

fn start(animal: Animal, world: &mut World) -> Machine {
    animal.uninitialized_state_machine().init_with_context(world)
}

fn is_alive(animal: &Machine) -> bool {
    matches!(animal.state(), State::Alive {})
}

fn take_turn(index: usize, animals: &mut Vec<Machine>, flock: &mut Flock<u32>, world: &mut World) {
    let Animal { kind, cell, .. } = *animals[index];
    let mut prey = None;
    if kind == Kind::Wolf {
        prey = flock.any(cell, &mut world.meadow.rng, |sheep| is_alive(&animals[sheep as usize]));
    }
    if let Some(prey) = prey {
        animals[prey as usize].handle_with_context(&Event::Eaten, world);
    }
    animals[index].handle_with_context(&Event::Turn { has_prey: prey.is_some() }, world);
    if let Some(young) = world.newborn.take() {
        if kind == Kind::Sheep {
            flock.add(cell, animals.len() as u32);
        }
        animals.push(start(young, world));
    }
}

pub fn run(run: &mut Run) -> Statistics {
    let mut world = World { meadow: Meadow::new(run), newborn: None };
    let (mut flock, mut census) = (Flock::new(&world.meadow), Census::default());
    let firsts = world.meadow.first_animals(run).into_iter();
    let mut animals: Vec<_> =
        firsts.map(|(kind, cell, energy)| start(Animal { kind, cell, energy }, &mut world)).collect();
    run.time(|now| {
        world.meadow.now = now;
        world.meadow.rng.shuffle(&mut animals);
        flock.clear();
        for (index, sheep) in animals.iter().enumerate().filter(|(_, animal)| animal.kind == Kind::Sheep) {
            flock.add(sheep.cell, index as u32);
        }
        (0..animals.len()).for_each(|index| take_turn(index, &mut animals, &mut flock, &mut world));
        animals.retain(is_alive);
        let mut wolves = 0;
        for animal in &mut animals {
            animal.handle_with_context(&Event::Wander, &mut world);
            wolves += usize::from(animal.kind == Kind::Wolf);
        }
        census.add(animals.len() - wolves, wolves)
    });
    census.statistics(run)
}
