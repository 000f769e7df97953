//! A look at one agent, between ticks.

use antics_compile::program::{AgentId, Machine, MachineId, NEVER, StateId, Value, Variable};

use crate::Sim;
use crate::data::chunk::Chunk;

#[derive(Clone, Copy)]
pub struct Agent<'a> {
    pub(crate) sim: &'a Sim,
    pub(crate) machine: MachineId,
    pub(crate) chunk: &'a Chunk,
    pub(crate) row: usize,
}

/// A timer that is running or due. Both figures are in ticks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimerView {
    pub state: StateId,
    pub left: u32,
    pub length: u32,
}

impl<'a> Agent<'a> {
    pub fn id(self) -> AgentId {
        AgentId { machine: self.machine, number: self.chunk.number(self.row) as u32 }
    }

    pub fn machine(self) -> &'a Machine {
        self.sim.program().machine(self.machine)
    }

    /// `None` without a grid, and for the world.
    #[inline]
    pub fn pos(self) -> Option<[i32; 2]> {
        self.machine().on_grid.then(|| self.chunk.pos(self.row))
    }

    pub fn is_in(self, state: StateId) -> bool {
        self.chunk.is_in(self.row, self.machine(), state)
    }

    /// The active states that have none within them, in written order. In a machine with no states, that is the root.
    pub fn leaves(self) -> impl Iterator<Item = StateId> + 'a {
        self.chunk.leaves(self.row, self.machine())
    }

    /// Whether it has faulted.
    pub fn is_stopped(self) -> bool {
        self.chunk.stopped.contains(self.row)
    }

    /// In written order.
    pub fn timers(self) -> impl Iterator<Item = TimerView> + 'a {
        self.machine().timers.iter().filter(move |timer| self.is_in(timer.state)).filter_map(move |timer| {
            let [deadline, length] =
                [timer.deadline, timer.length].map(|column| self.chunk.column(column)[self.row]);
            let left = (deadline as u32).saturating_sub(self.sim.now());
            (deadline != NEVER).then_some(TimerView { state: timer.state, left, length: length as u32 })
        })
    }

    /// Its arguments, its inputs, and the `let`s and `var`s of its active states.
    pub fn variables(self) -> impl Iterator<Item = (&'a Variable, Value)> {
        let declared = self.machine().variables.iter().filter(|variable| variable.role.is_named());
        declared
            .filter(move |variable| self.is_in(variable.state))
            .map(move |variable| (variable, self.value(variable)))
    }

    /// The value of one of its machine's variables. It means something only while the variable's state is active.
    pub fn value(self, variable: &Variable) -> Value {
        let mut words = Vec::new();
        self.chunk.read(self.row, variable, &mut words);
        self.sim.program().read(&variable.ty, &words, &self.sim.data)
    }
}
