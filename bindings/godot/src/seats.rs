//! Which node has which agent.
//!
//! A load changes every handle, and after a rewind the same handles are given out again. So this is put right within
//! that very call, by the agents' names.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use antics::{Agent, Sim};
use godot::obj::InstanceId;

/// An agent has a new name each time that it wakes, and a save may be of any of them.
const MOST_NAMES: usize = 64;

#[derive(Default)]
pub enum Place {
    In(Agent),
    /// Its save, while the sim runs on without it.
    Dormant(Vec<u8>),
    #[default]
    Gone,
}

#[derive(Default)]
struct Seat {
    place: Place,
    /// The latest comes last.
    names: Vec<String>,
    /// Whether it has its agent only for the name that it had before a load.
    is_guess: bool,
}

#[derive(Default)]
pub struct Seats {
    seats: BTreeMap<InstanceId, Seat>,
    nodes: BTreeMap<Agent, InstanceId>,
    owners: HashMap<String, InstanceId>,
    /// Those that have yet to hear that their agent is gone.
    bereft: BTreeSet<InstanceId>,
}

impl Seats {
    pub fn place(&self, node: InstanceId) -> &Place {
        self.seats.get(&node).map_or(&Place::Gone, |seat| &seat.place)
    }

    pub fn agent(&self, node: InstanceId) -> Option<Agent> {
        match self.place(node) {
            Place::In(agent) => Some(*agent),
            _ => None,
        }
    }

    pub fn node(&self, agent: Agent) -> Option<InstanceId> {
        self.nodes.get(&agent).copied()
    }

    pub fn name(&self, node: InstanceId) -> Option<&str> {
        self.seats.get(&node)?.names.last().map(String::as_str)
    }

    pub fn is_empty(&self) -> bool {
        self.seats.is_empty()
    }

    pub fn is_guess(&self, node: InstanceId) -> bool {
        self.seats.get(&node).is_some_and(|seat| seat.is_guess)
    }

    /// A node that had this agent loses it.
    pub fn put(&mut self, node: InstanceId, place: Place) {
        self.agent(node).iter().for_each(|old| _ = self.nodes.remove(old));
        match place {
            Place::Gone => self.bereft.insert(node),
            _ => self.bereft.remove(&node),
        };
        if let Place::In(agent) = place {
            self.node(agent).into_iter().for_each(|other| self.put(other, Place::Gone));
            self.nodes.insert(agent, node);
        }
        let seat = self.seats.entry(node).or_default();
        (seat.place, seat.is_guess) = (place, false);
    }

    /// A node that had this name loses it.
    pub fn call(&mut self, node: InstanceId, name: String) {
        if let Some(seat) = self.owners.insert(name.clone(), node).and_then(|old| self.seats.get_mut(&old)) {
            seat.names.retain(|old| *old != name);
        }
        let names = &mut self.seats.entry(node).or_default().names;
        names.push(name);
        if names.len() > MOST_NAMES {
            self.owners.remove(&names.remove(0));
        }
    }

    pub fn give(&mut self, node: InstanceId, agent: Agent, sim: &Sim) {
        self.put(node, Place::In(agent));
        sim.name(agent).into_iter().for_each(|name| self.call(node, name));
    }

    pub fn remove(&mut self, node: InstanceId) {
        self.agent(node).iter().for_each(|agent| _ = self.nodes.remove(agent));
        self.bereft.remove(&node);
        for name in self.seats.remove(&node).into_iter().flat_map(|seat| seat.names) {
            self.owners.remove(&name);
        }
    }

    /// After a load or a rewind. One that is dormant stays so, unless the sim has it again.
    pub fn rejoin(&mut self, sim: &Sim) {
        self.nodes
            .values()
            .copied()
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|node| self.put(node, Place::Gone));
        let found = self.seats.iter().filter_map(|(&node, seat)| {
            Some((node, seat.names.iter().rev().find_map(|name| sim.agent(name).ok())?))
        });
        for (node, agent) in found.collect::<Vec<_>>() {
            self.give(node, agent, sim);
            self.seats.entry(node).or_default().is_guess = true;
        }
    }

    /// After a reload, which keeps the handles and may change the names.
    pub fn rename(&mut self, sim: &Sim) {
        for (agent, node) in self.nodes.clone() {
            sim.name(agent).into_iter().for_each(|name| self.call(node, name));
        }
    }

    pub fn bury(&mut self, sim: &Sim) {
        let dead = self.nodes.iter().filter(|(agent, _)| !sim.is_alive(**agent)).map(|(_, &node)| node);
        dead.collect::<Vec<_>>().into_iter().for_each(|node| self.put(node, Place::Gone));
    }

    pub fn next_bereft(&mut self) -> Option<InstanceId> {
        self.bereft.pop_first()
    }
}
