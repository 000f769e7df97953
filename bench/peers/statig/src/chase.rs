use bench_rules::{Run, Statistics};
use common::Cell;
use common::chase::{self, Board, CHASE, FIRST_CHASE, FLEE, SCATTER};
use statig::prelude::*;

struct Dot {
    cell: Cell,
}

/// The tick of a transition takes its step as the new state would.
#[state_machine(initial = "State::chase(FIRST_CHASE)")]
impl Dot {
    #[state]
    fn chase(&mut self, left: &mut u32, context: &mut Board) -> Outcome<State> {
        *left -= 1;
        if *left == 0 {
            context.scatter(&mut self.cell);
            return Transition(State::scatter(SCATTER));
        }
        context.chase(&mut self.cell);
        Handled
    }

    #[state]
    fn scatter(&mut self, left: &mut u32, context: &mut Board) -> Outcome<State> {
        *left -= 1;
        if *left == 0 {
            context.flee(&mut self.cell);
            return Transition(State::flee(FLEE));
        }
        context.scatter(&mut self.cell);
        Handled
    }

    #[state]
    fn flee(&mut self, left: &mut u32, context: &mut Board) -> Outcome<State> {
        *left -= 1;
        if *left == 0 {
            context.chase(&mut self.cell);
            return Transition(State::chase(CHASE));
        }
        context.flee(&mut self.cell);
        Handled
    }
}

pub fn run(run: &mut Run) -> Statistics {
    let mut board = Board::new(run);
    let dot = |_| Dot { cell: board.middle() }.uninitialized_state_machine().init_with_context(&mut board);
    let mut dots: Vec<_> = (0..run.param("dots")).map(dot).collect();
    run.time(|_| {
        board.move_target();
        dots.iter_mut().for_each(|dot| dot.step_with_context(&mut board));
        dots.len()
    });
    chase::statistics(dots.iter().map(|dot| dot.cell))
}
