//! What pauses a run by itself.

use std::collections::BTreeSet;

use antics_compile::program::Machine;
use antics_engine::{AgentId, Event, MachineId, Report, Sim, StateId};

use super::Who;

pub struct Breaks {
    /// The paths of the states that are not to be entered unseen.
    pub states: BTreeSet<String>,
    /// Whether only the followed agent counts for those.
    pub is_for_followed: bool,
    pub on_fault: bool,
    pub on_always: bool,
}

impl Default for Breaks {
    fn default() -> Breaks {
        Breaks { states: BTreeSet::new(), is_for_followed: false, on_fault: true, on_always: true }
    }
}

pub struct Halt {
    pub text: String,
    /// The one to look at.
    pub who: Option<Who>,
}

impl Breaks {
    pub fn has(&self, machine: &Machine, state: StateId) -> bool {
        !self.states.is_empty() && self.states.contains(&machine.path(state))
    }

    pub fn toggle(&mut self, machine: &Machine, state: StateId) {
        if !self.states.remove(&machine.path(state)) {
            self.states.insert(machine.path(state));
        }
    }

    fn watched<'a>(&'a self, sim: &'a Sim) -> impl Iterator<Item = (MachineId, StateId)> + 'a {
        self.states.iter().filter_map(|path| {
            let machines = sim.program().machines.iter().enumerate();
            machines.filter(|(_, machine)| path.starts_with(&machine.name)).find_map(|(index, machine)| {
                let is_it =
                    |&id: &StateId| path.ends_with(&machine.state(id).name) && machine.path(id) == *path;
                Some((MachineId::new(index), machine.state_ids().find(is_it)?))
            })
        })
    }

    /// How often each watched state has been entered, and how many of its machine have been born.
    pub(super) fn entries(&self, sim: &Sim) -> Vec<[u64; 2]> {
        self.watched(sim)
            .map(|(machine, state)| [state, StateId::ROOT].map(|it| sim.entries(machine, it)))
            .collect()
    }

    /// `before` is what [`Breaks::entries`] gave before the tick that these are the reports of.
    pub(super) fn check(
        &self,
        sim: &Sim,
        reports: &[Report],
        before: &[[u64; 2]],
        followed: Option<AgentId>,
    ) -> Option<Halt> {
        let program = sim.program();
        let trouble = reports.iter().find(|report| match report.event {
            Event::Fault(_) => self.on_fault,
            Event::Broken { .. } => self.on_always,
            _ => false,
        });
        if let Some(report) = trouble {
            let who = matches!(report.event, Event::Fault(_)).then(|| Who::new(program, report.agent));
            return Some(Halt { text: report.diagnostic(program)?.message, who });
        }
        let entered =
            self.watched(sim).zip(before).filter(|&((id, state), was)| sim.entries(id, state) > was[0]);
        entered.into_iter().find_map(|((id, state), &[_, born])| {
            let machine = program.machine(id);
            let has = |leaves: &[StateId]| leaves.iter().any(|&leaf| machine.contains(state, leaf));
            let arrivals = reports.iter().filter(|report| report.agent.machine == id).filter(|report| {
                let Event::Transition { rule, from, to } = &report.event else { return false };
                let ways = machine.rule(*rule).ways();
                has(to) && (!has(from) || ways.iter().any(|way| machine.leaves(way.domain, state)))
            });
            let newborns = (born..sim.entries(id, StateId::ROOT))
                .map(|number| AgentId { machine: id, number: number as u32 })
                .filter(|&newborn| sim.agent(newborn).is_some_and(|agent| agent.is_in(state)));
            let all: Vec<_> = arrivals.map(|report| report.agent).chain(newborns).collect();
            let other = all.first().copied().filter(|_| !self.is_for_followed);
            let agent = followed.filter(|followed| all.contains(followed)).or(other)?;
            let text = format!("{} entered {}", program.agent_name(agent), machine.short_name(state));
            Some(Halt { text, who: Some(Who::new(program, agent)) })
        })
    }
}
