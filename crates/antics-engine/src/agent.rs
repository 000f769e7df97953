//! A look at one agent, between ticks.

use antics_compile::Span;
use antics_compile::program::{
    AgentId, ENDED, Machine, MachineId, NEVER, Place, StateId, Strand, Value, Variable,
};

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

/// Where a `do`, or a branch of one, stands.
#[derive(Clone, Copy)]
pub struct Wait<'a> {
    pub state: StateId,
    /// The step that it waits in, or the last if it has ended.
    pub step: Span,
    /// `None` if it has ended.
    pub place: Option<(&'a Strand, &'a Place)>,
    /// Where it is walking to.
    pub goal: Option<[i32; 2]>,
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

    /// For each `do` of its active states.
    pub fn waits(self) -> Vec<Wait<'a>> {
        let (machine, mut waits) = (self.machine(), Vec::new());
        for state in machine.state_ids().filter(|&state| self.is_in(state) && !self.is_stopped()) {
            let script = &machine.state(state).script;
            let mut strands: Vec<usize> = script.strands.first().map(|_| 0).into_iter().collect();
            while let Some(index) = strands.pop() {
                let strand = &script.strands[index];
                let at = self.int(strand.place);
                if let Some(last) = script.steps.last().filter(|_| index == 0 && at == ENDED) {
                    waits.push(Wait { state, step: last.span, place: None, goal: None });
                } else if let Some(place) = strand.places.get((at as usize).wrapping_sub(1)) {
                    strands.extend(place.branches.iter().rev());
                    let own =
                        |key: &str| script.needs(place).find(|&need| machine.variables[need].key == key);
                    let goal = own("goal x").zip(own("goal y")).filter(|_| place.key == "walk");
                    let goal = goal.map(|(x, y)| [self.int(x), self.int(y)]);
                    if let Some(step) = script.steps.get(place.step).filter(|_| place.branches.is_empty()) {
                        waits.push(Wait { state, step: step.span, place: Some((strand, place)), goal });
                    }
                }
            }
        }
        waits
    }

    /// The cells that it would walk along to a goal, were it alone.
    pub fn way_to(self, goal: [i32; 2]) -> Option<Vec<[i32; 2]>> {
        Some(self.sim.engine.ledger.paths.route(self.sim.grid()?, self.pos()?, goal)?.cells)
    }

    /// The first word of one of its machine's variables.
    pub(crate) fn int(self, variable: usize) -> i32 {
        self.chunk.column(self.machine().variables[variable].columns[0])[self.row]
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
