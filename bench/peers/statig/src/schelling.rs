use bench_rules::{Run, Statistics};
use common::Cell;
use common::schelling::Town;
use statig::prelude::*;

struct Person {
    home: Cell,
}

#[state_machine(initial = "State::settled()")]
impl Person {
    #[state]
    fn settled(&mut self, context: &mut Town) -> Outcome<State> {
        if context.is_happy(self.home) {
            return Handled;
        }
        context.moves += 1;
        Transition(State::leaving())
    }

    #[state]
    fn leaving(&mut self, context: &mut Town) -> Outcome<State> {
        context.rehouse(&mut self.home);
        Transition(State::settled())
    }
}

pub fn run(run: &mut Run) -> Statistics {
    let (mut town, mut movers) = (Town::new(run), Vec::new());
    let homes: Vec<Cell> = town.homes().collect();
    let person = |home| Person { home }.uninitialized_state_machine().init_with_context(&mut town);
    let mut people: Vec<_> = homes.into_iter().map(person).collect();
    run.time(|_| {
        // All judge the town before anyone moves.
        for (index, person) in people.iter_mut().enumerate() {
            match person.state() {
                State::Settled {} => person.step_with_context(&mut town),
                State::Leaving {} => movers.push(index),
            }
        }
        town.rng.shuffle(&mut movers);
        movers.drain(..).for_each(|index| people[index].step_with_context(&mut town));
        people.len()
    });
    town.statistics()
}
