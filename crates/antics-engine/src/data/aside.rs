//! What few agents have at any one time, and so has no column: events that wait, and what a `push` keeps.

use std::collections::VecDeque;
use std::sync::Arc;

use antics_compile::program::{
    AgentId, EventId, Machine, MachineId, Parcel, Role, RuleId, StateId, Variable,
};

/// How many events may wait for one agent. A large one counts as several.
pub const MAILBOX: usize = 100_000;
/// The world hears from everyone.
pub const WORLD_MAILBOX: usize = 5_000_000;

/// One event.
#[derive(Clone)]
pub struct Letter {
    /// `None` if neither its name nor any beginning of that is declared.
    pub event: Option<EventId>,
    /// What the host called it, if that is not a declared name.
    pub name: Option<Arc<str>>,
    /// `None` for the host.
    pub sender: Option<AgentId>,
    pub payload: Parcel,
}

impl Letter {
    /// How many plain events it counts as.
    pub fn weight(&self) -> usize {
        1 + self.payload.size() / 32
    }

    /// Whether it fits into a queue of the machine's that has so many.
    pub fn fits(&self, machine: MachineId, waiting: usize) -> bool {
        waiting * self.weight() < if machine == MachineId::WORLD { WORLD_MAILBOX } else { MAILBOX }
    }
}

/// What one `push` keeps.
#[derive(Clone)]
pub struct Frame {
    pub pushed: StateId,
    pub domain: StateId,
    pub tick: i32,
    /// Those that it left, in written order.
    pub states: Vec<StateId>,
    /// The values of [`Frame::variables`].
    pub values: Parcel,
    /// Each timer's index, deadline and length.
    pub timers: Vec<(usize, [i32; 2])>,
    /// The machine, variable and agent's number of each slot.
    pub slots: Vec<(MachineId, usize, i32)>,
    /// The frames of those of `states` that were pushed themselves.
    pub inner: Vec<Frame>,
}

impl Frame {
    pub fn variables<'a>(&self, machine: &'a Machine) -> impl Iterator<Item = &'a Variable> + Clone {
        let is_kept = |variable: &&Variable| {
            variable.role != Role::Derived && self.states.binary_search(&variable.state).is_ok()
        };
        machine.variables.iter().filter(is_kept)
    }

    fn bytes(&self) -> usize {
        let own = size_of_val(&self.states[..]) + size_of_val(&self.timers[..]) + 4 * self.values.size();
        size_of::<Frame>() + own + self.inner.iter().map(Frame::bytes).sum::<usize>()
    }

    pub fn depth(&self) -> usize {
        1 + self.inner.iter().map(Frame::depth).max().unwrap_or(0)
    }
}

#[derive(Clone, Default)]
pub struct Aside {
    pub raised: VecDeque<Letter>,
    pub mail: VecDeque<Letter>,
    /// Events that wait for the rules that a `committed` block has held back; and those of them that are
    /// yet to be tried again in this Decide.
    pub held: VecDeque<(Vec<RuleId>, Letter)>,
    pub retries: VecDeque<(Vec<RuleId>, Letter)>,
    /// For the active states that were pushed, the latest last.
    pub frames: Vec<Frame>,
}

impl Aside {
    /// About how much memory a copy takes.
    pub fn bytes(&self) -> usize {
        let letters = self.raised.iter().chain(&self.mail).chain(self.held.iter().map(|(_, letter)| letter));
        let letters = letters.map(|letter| size_of::<Letter>() + 4 * letter.payload.size());
        2 * size_of::<Aside>() + letters.chain(self.frames.iter().map(Frame::bytes)).sum::<usize>()
    }

    pub fn is_empty(&self) -> bool {
        self.raised.is_empty()
            && self.mail.is_empty()
            && self.held.is_empty()
            && self.retries.is_empty()
            && self.frames.is_empty()
    }
}
