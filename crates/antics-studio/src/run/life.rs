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
/// After so much of that, it goes back only as far as the shown tick.
const PATIENCE: Duration = Duration::from_millis(400);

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

/// A stretch of the ticks before the story, which are run again.
struct Dig {
    visit: Visit,
    story: Story,
    start: u32,
    /// Whether the agent was born before it.
    goes_further: bool,
}

pub struct Life {
    pub who: Who,
    story: Story,
    /// The tick that the story starts at, if there is more before it.
    known_from: Option<u32>,
    dig: Option<Dig>,
    spent: Duration,
}

impl Life {
    pub fn new(who: Who, head: &Sim) -> Life {
        let mut story = Story::default();
        story.observe(&who, head, &[]);
        Life { who, story, known_from: Some(head.now()), dig: None, spent: Duration::ZERO }
    }

    pub fn observe(&mut self, head: &Sim, reports: &[Report]) {
        self.story.observe(&self.who, head, reports);
    }

    /// From the last snapshot before `end`.
    fn start_dig(&self, head: &Sim, end: u32) -> Option<Dig> {
        let mut visit = head.visit(end.checked_sub(1)?).filter(|visit| visit.sim.now() < end)?;
        let (sim, mut story) = (&mut visit.sim, Story::default());
        story.observe(&self.who, sim, &[]);
        sim.set_tracing(true);
        let is_born = |id: AgentId| u64::from(id.number) < sim.entries(id.machine, StateId::ROOT);
        let (start, goes_further) = (sim.now(), self.who.id(sim.program()).is_some_and(is_born));
        Some(Dig { visit, story, start, goes_further })
    }

    /// Works at the earlier ticks for a moment, the latest first. Gives whether there is news, or more to do.
    pub fn dig(&mut self, head: &Sim, shown: u32) -> bool {
        let began = Instant::now();
        while let Some(end) = self.known_from.filter(|&end| self.spent < PATIENCE || shown <= end) {
            let Some(mut dig) = self.dig.take().or_else(|| self.start_dig(head, end)) else {
                self.known_from = None;
                return true;
            };
            while dig.visit.sim.now() < end && head.lead(&mut dig.visit) {
                dig.visit.sim.tick();
                let reports: Vec<_> = dig.visit.sim.drain().collect();
                dig.story.observe(&self.who, &dig.visit.sim, &reports);
                if began.elapsed() >= DIGGING {
                    (self.dig, self.spent) = (Some(dig), self.spent + began.elapsed());
                    return true;
                }
            }
            let later = std::mem::replace(&mut self.story, dig.story);
            let known = self.story.changes.last().map(|last| &last.states);
            let is_repeated =
                later.changes.first().is_some_and(|it| it.rules.is_empty() && Some(&it.states) == known);
            self.story.changes.extend(later.changes.into_iter().skip(is_repeated.into()));
            let is_repeated = later.moves.first().map(|it| it.1) == self.story.moves.last().map(|it| it.1);
            self.story.moves.extend(later.moves.into_iter().skip(is_repeated.into()));
            self.known_from = Some(dig.start).filter(|_| dig.goes_further);
        }
        false
    }

    pub fn forget_after(&mut self, tick: u32, head: &Sim) {
        if self.known_from.is_some_and(|start| start > tick) {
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
