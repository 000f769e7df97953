//! The slots that are taken and those that are free add up to all there are.

use std::collections::BTreeMap;

use antics_compile::program::Manner;
use antics_engine::{Agent, AgentId, Sim, Value};

use super::Seen;
use super::watch::Life;
use crate::generate::charts::{SEATS, TOKENS};

/// Nothing is kept unless some pushed state is active.
fn may_keep(agent: Agent) -> bool {
    let mut ways = agent.machine().rules.iter().flat_map(|rule| rule.ways());
    ways.any(|way| way.manner == Manner::Push && agent.is_in(way.pushed(agent.machine())))
}

/// What a `push` or a stopped agent holds cannot be seen from outside, so while there are such, this has bounds.
pub fn assert_counted(sim: &Sim, lives: &mut BTreeMap<AgentId, Life>, seen: &mut Seen) {
    let (mut held, mut is_hidden) = (BTreeMap::<AgentId, [i32; 2]>::new(), false);
    for (&id, life) in lives {
        let (agent, machine) = (sim.agent(id).unwrap(), sim.program().machine(id.machine));
        if life.has_faulted {
            is_hidden |= machine.states.iter().any(|state| !state.holds.is_empty());
            continue;
        }
        let may_keep = may_keep(agent);
        life.activations.retain(|_, found| found.entered.is_some() || (found.may_be_kept && may_keep));
        for activation in life.activations.values() {
            if let Some(owner) = activation.owner {
                held.entry(owner).or_default()[usize::from(activation.may_be_kept)] += 1;
            }
        }
    }
    for owner in sim.program().kinds().flat_map(|kind| sim.agents(kind)).chain([sim.world()]) {
        let (name, all, what) = match owner.id() {
            AgentId::WORLD => ("tokens", TOKENS, "slot of the world"),
            _ => ("seats", SEATS, "slot of an agent"),
        };
        let variable = owner.machine().variables.iter().find(|variable| variable.name == name).unwrap();
        let Value::Int(free) = owner.value(variable) else { panic!("slots are counted in an int") };
        let [active, kept] = held.get(&owner.id()).copied().unwrap_or_default();
        let most = if is_hidden { all } else { all.min(active + kept) };
        assert!(
            (active..=most).contains(&(all - free)),
            "{:?} has {free} of {all} free on tick {}, with {active} held and up to {kept} kept",
            owner.id(),
            sim.now()
        );
        let traits = [
            (what, active > 0),
            ("no slot free", free == 0),
            ("slot kept", !is_hidden && all - free > active),
        ];
        traits.into_iter().filter(|(_, has)| *has).for_each(|(what, _)| seen.note(what));
    }
}
