//! The followed agent's story: its changes of state, and its moves.

use std::sync::{Arc, Weak};
use std::time::Duration;

use antics_compile::Program;
use antics_compile::program::RuleId;
use antics_engine::{AgentId, Event, MachineId, Report, Sim, StateId, Visit};
use web_time::Instant;

/// Of changes, and of moves. The older half goes when there are more.
const MOST_KEPT: usize = 200_000;
/// How long a frame may spend on the time before the agent was followed.
const DIGGING: Duration = Duration::from_millis(4);

/// An agent, by what stays the same when a model is edited.
#[derive(Clone, Debug, PartialEq)]
pub struct Who {
    pub machine: String,
    pub number: u32,
}

impl Who {
    pub fn new(program: &Program, agent: AgentId) -> Who {
        Who { machine: program.machine(agent.machine).name.clone(), number: agent.number }
    }

    pub fn id(&self, program: &Program) -> Option<AgentId> {
        let machine = program.machines.iter().position(|machine| machine.name == self.machine)?;
        Some(AgentId { machine: MachineId::new(machine), number: self.number })
    }
}

pub struct Change {
    pub tick: u32,
    /// The short names of its leaves. There are none before its birth and after its end.
    pub states: Vec<String>,
    /// Those whose arrows it took.
    pub rules: Vec<RuleId>,
    /// That of `rules` and `leaves`.
    pub program: Weak<Program>,
    leaves: Vec<StateId>,
}

#[derive(Default)]
struct Story {
    changes: Vec<Change>,
    moves: Vec<(u32, [i32; 2])>,
}

impl Story {
    fn observe(&mut self, who: &Who, sim: &Sim, reports: &[Report]) {
        let (id, tick) = (who.id(sim.program()), sim.now());
        let agent = id.and_then(|id| sim.agent(id));
        let leaves: Vec<_> = agent.iter().flat_map(|agent| agent.leaves()).collect();
        let taken = |report: &Report| match report.event {
            Event::Transition { rule, .. } if Some(report.agent) == id => Some(rule),
            _ => None,
        };
        let (rules, program): (Vec<_>, _) =
            (reports.iter().filter_map(taken).collect(), Arc::downgrade(sim.program()));
        let last = self.changes.last().filter(|_| rules.is_empty());
        if !last.is_some_and(|last| last.leaves == leaves && last.program.ptr_eq(&program)) {
            let name = |&leaf: &StateId| Some(agent?.machine().short_name(leaf));
            let states: Vec<_> = leaves.iter().filter_map(name).collect();
            if last.is_none_or(|last| last.states != states) {
                self.changes.push(Change { tick, states, rules, program, leaves });
            }
        }
        let last = self.moves.last().map(|(_, cell)| *cell);
        self.moves
            .extend(agent.and_then(|agent| agent.pos()).filter(|&to| Some(to) != last).map(|to| (tick, to)));
        halve(&mut self.changes);
        halve(&mut self.moves);
    }
}

fn halve<T>(items: &mut Vec<T>) {
    if items.len() > MOST_KEPT {
        items.drain(..MOST_KEPT / 2);
    }
}

/// The ticks before the agent was followed, which are run again.
struct Dig {
    visit: Visit,
    story: Story,
    until: u32,
}

pub struct Life {
    pub who: Who,
    story: Story,
    dig: Option<Dig>,
}

impl Life {
    pub fn new(who: Who, head: &Sim) -> Life {
        let mut story = Story::default();
        story.observe(&who, head, &[]);
        let dig = head.visit(0).map(|mut visit| {
            let mut story = Story::default();
            story.observe(&who, &visit.sim, &[]);
            visit.sim.set_tracing(true);
            Dig { visit, story, until: head.now() }
        });
        Life { who, story, dig }
    }

    pub fn observe(&mut self, head: &Sim, reports: &[Report]) {
        self.story.observe(&self.who, head, reports);
    }

    /// Works at the earlier ticks for a moment. Gives whether there are more.
    pub fn dig(&mut self, head: &Sim) -> bool {
        let (Some(mut dig), deadline) = (self.dig.take(), Instant::now() + DIGGING) else { return false };
        while dig.visit.sim.now() < dig.until && head.lead(&mut dig.visit) {
            dig.visit.sim.tick();
            let reports: Vec<_> = dig.visit.sim.drain().collect();
            dig.story.observe(&self.who, &dig.visit.sim, &reports);
            if Instant::now() >= deadline {
                self.dig = Some(dig);
                return true;
            }
        }
        let later = std::mem::replace(&mut self.story, dig.story);
        let known = self.story.changes.last().map(|last| &last.states);
        let is_repeated =
            later.changes.first().is_some_and(|it| it.rules.is_empty() && Some(&it.states) == known);
        self.story.changes.extend(later.changes.into_iter().skip(is_repeated.into()));
        self.story.moves.extend(later.moves);
        // The next frame shows it.
        true
    }

    pub fn forget_after(&mut self, tick: u32, head: &Sim) {
        if self.dig.is_some() {
            *self = Life::new(self.who.clone(), head);
        }
        self.story.changes.retain(|change| change.tick <= tick);
        self.story.moves.retain(|(then, _)| *then <= tick);
    }

    /// Those up to the end of a tick, and those after it.
    pub fn changes_around(&self, tick: u32) -> (&[Change], &[Change]) {
        self.story.changes.split_at(self.story.changes.partition_point(|change| change.tick <= tick))
    }

    /// The cells that it has stood on up to a tick, the latest first.
    pub fn footprints(&self, tick: u32) -> impl Iterator<Item = [i32; 2]> {
        let moves = &self.story.moves;
        moves[..moves.partition_point(|(then, _)| *then <= tick)].iter().rev().map(|(_, cell)| *cell)
    }
}
