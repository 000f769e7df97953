//! What a save keeps of each agent: its variables, and its timers in the same guise.

use antics_compile::program::{
    About, Machine, MachineId, NEVER, Program, Role, StateId, Timer, Type, Variable,
};

const TIMER: &str = "timer";

pub struct Kept<'p> {
    pub machine: &'p Machine,
    /// The machine's variables, then for each timer one that holds its deadline and length.
    pub variables: Vec<Variable>,
    /// The indices of those that a save holds. It has the params apart.
    pub saved: Vec<usize>,
}

impl<'p> Kept<'p> {
    /// One for each machine.
    pub fn all(program: &'p Program) -> Vec<Kept<'p>> {
        (0..program.machines.len()).map(|index| Kept::new(program, MachineId::new(index))).collect()
    }

    fn new(program: &'p Program, id: MachineId) -> Kept<'p> {
        let machine = program.machine(id);
        let timer = |timer: &Timer| Variable {
            is_var: false,
            name: TIMER.into(),
            ty: Type::Cell,
            state: timer.state,
            role: Role::Hidden,
            about: About::Rule(timer.rule),
            key: TIMER.into(),
            first: timer.start,
            columns: vec![timer.deadline, timer.length],
        };
        let mut variables: Vec<_> =
            machine.variables.iter().cloned().chain(machine.timers.iter().map(timer)).collect();
        for param in program.params.iter().filter(|_| id == MachineId::WORLD) {
            variables[param.variable].role = Role::Derived;
        }
        let saved = (0..variables.len()).filter(|&index| variables[index].role != Role::Derived).collect();
        Kept { machine, variables, saved }
    }

    /// Those of some states, which are in rising order.
    pub fn of(&self, states: &[StateId]) -> Vec<usize> {
        self.saved
            .iter()
            .copied()
            .filter(|&index| states.binary_search(&self.variables[index].state).is_ok())
            .collect()
    }

    /// The index of the machine's timer that a variable stands for.
    pub fn timer(&self, variable: usize) -> Option<usize> {
        variable.checked_sub(self.machine.variables.len())
    }
}

/// Moves the first word of a variable on by some ticks, if it holds the number of a tick.
pub fn postpone(variable: &Variable, word: &mut i32, ticks: i32) {
    let moved = word.saturating_add(ticks);
    match &*variable.key {
        _ if *word == NEVER || matches!(variable.about, About::Name(_)) => {}
        TIMER | "elapsed" | "timeout" => *word = moved,
        // In these, 0 stands for none.
        "since" | "wait" | "next move" | "pass" | "held" if *word != 0 => {
            *word = if moved == 0 { -1 } else { moved }
        }
        _ => {}
    }
}

pub fn is_timer(key: &str) -> bool {
    key == TIMER
}
