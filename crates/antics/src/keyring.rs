//! What a sim makes of the keys of its model, and of each model that it had before a reload.

use std::collections::BTreeMap;

use antics_compile::Program;
use antics_engine::{AgentId, Carried, MachineId, StateId};

use crate::handles::{Stamp, foreign};
use crate::key::Place;
use crate::{Error, ErrorKind, Model, Result, names};

pub struct Keyring {
    model: Stamp,
    /// For each machine of an earlier model, for each of its variables that can have a key.
    earlier: BTreeMap<Stamp, Vec<Vec<Option<Fate>>>>,
}

enum Fate {
    /// A machine of the present model, and an index into its variables.
    At(MachineId, usize),
    /// Its last names, by which it is found again if an edit is undone.
    Lost { machine: String, path: String },
}

impl Fate {
    fn lost(program: &Program, id: MachineId, index: usize) -> Fate {
        let machine = program.machine(id);
        let variable = &machine.variables[index];
        let path = match variable.state {
            StateId::ROOT => variable.name.clone(),
            state => format!("{}.{}", machine.path(state), variable.name),
        };
        Fate::Lost { machine: machine.name.clone(), path }
    }

    fn reload(&mut self, old: &Program, new: &Program, carried: &Carried) {
        if let Fate::At(id, index) = *self {
            *self = match carried.machines[id.index()].zip(carried.variables[id.index()][index]) {
                Some((id, index)) => Fate::At(id, index),
                None => Fate::lost(old, id, index),
            };
        }
        if let Fate::Lost { machine, path } = self
            && let Ok(id) = names::machine(new, machine)
            && let Ok(index) = names::variable(new, id, path, None)
        {
            *self = Fate::At(id, index);
        }
    }
}

impl Keyring {
    pub fn new(model: &Model) -> Keyring {
        Keyring { model: model.stamp, earlier: BTreeMap::new() }
    }

    /// An index into the variables of the agent's machine.
    #[inline]
    pub fn variable(&self, key: Place, agent: AgentId) -> Result<usize> {
        let (machine, variable) =
            if key.model == self.model { (key.machine, key.variable) } else { self.follow(key)? };
        if machine == agent.machine {
            Ok(variable)
        } else {
            Err(foreign("this key is of another machine than this agent's"))
        }
    }

    #[inline(never)]
    fn follow(&self, key: Place) -> Result<(MachineId, usize)> {
        match self.earlier.get(&key.model).and_then(|all| all[key.machine.index()][key.variable].as_ref()) {
            Some(&Fate::At(machine, variable)) => Ok((machine, variable)),
            Some(Fate::Lost { machine, path }) => {
                Err(Error::new(ErrorKind::Unknown, format!("a reload took `{machine}.{path}` away")))
            }
            None => Err(foreign("this key is of another model")),
        }
    }

    pub fn reload(&mut self, old: &Model, new: &Model, carried: &Carried) {
        let keyed = |(machine, id): (&antics_compile::program::Machine, _)| {
            let mut fates: Vec<_> = machine.variables.iter().map(|_| None).collect();
            names::readable(&old.program, id).for_each(|index| fates[index] = Some(Fate::At(id, index)));
            fates
        };
        self.earlier
            .insert(old.stamp, old.program.machines.iter().zip((0..).map(MachineId)).map(keyed).collect());
        self.earlier.remove(&new.stamp);
        self.model = new.stamp;
        let fates = self.earlier.values_mut().flatten().flatten().flatten();
        fates.for_each(|fate| fate.reload(&old.program, &new.program, carried));
    }
}
