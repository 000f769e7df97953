use bench_rules::{Run, Statistics};
use common::Cell;
use common::colony::{Land, Tile};
use statig::blocking::InitializedStateMachine;
use statig::prelude::*;

struct Ant {
    cell: Cell,
    home: Cell,
}

#[state_machine(initial = "State::forage()")]
impl Ant {
    #[superstate]
    fn alive(&mut self, context: &mut Land) -> Outcome<State> {
        context.die(self.cell);
        Transition(State::dead())
    }

    #[state(superstate = "alive")]
    fn forage(&mut self, context: &mut Land) -> Outcome<State> {
        match context.tile(self.cell) {
            Tile::Poison => Super,
            Tile::Food => {
                context.consume(self.cell);
                context.head(&mut self.cell, self.home);
                Transition(State::go_home())
            }
            _ => {
                context.wander(&mut self.cell);
                Handled
            }
        }
    }

    #[state(superstate = "alive")]
    fn go_home(&mut self, context: &mut Land) -> Outcome<State> {
        match context.tile(self.cell) {
            Tile::Poison => Super,
            Tile::Nest => {
                context.deliver(self.home);
                context.wander(&mut self.cell);
                Transition(State::thirsty())
            }
            _ => {
                context.head(&mut self.cell, self.home);
                Handled
            }
        }
    }

    #[state(superstate = "alive")]
    fn thirsty(&mut self, context: &mut Land) -> Outcome<State> {
        match context.tile(self.cell) {
            Tile::Poison => Super,
            Tile::Water => {
                context.consume(self.cell);
                context.wander(&mut self.cell);
                Transition(State::forage())
            }
            _ => {
                context.wander(&mut self.cell);
                Handled
            }
        }
    }

    #[state]
    fn dead() -> Outcome<State> {
        Handled
    }
}

fn hatch(ants: &mut Vec<InitializedStateMachine<Ant>>, land: &mut Land) {
    while let Some(home) = land.born.pop() {
        ants.push(Ant { cell: home, home }.uninitialized_state_machine().init_with_context(land));
    }
}

pub fn run(run: &mut Run) -> Statistics {
    let (mut land, mut ants) = (Land::new(run), Vec::new());
    hatch(&mut ants, &mut land);
    run.time(|_| {
        ants.retain_mut(|ant| {
            ant.step_with_context(&mut land);
            !matches!(ant.state(), State::Dead {})
        });
        hatch(&mut ants, &mut land);
        ants.len()
    });
    land.statistics()
}
