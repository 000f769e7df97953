//! Finds what a host means by a name.

use antics_compile::program::{Machine, MachineId, Param, StateId};
use antics_compile::{Program, normalize};
use antics_engine::Refusal;

use crate::{Error, ErrorKind, Result};

pub fn unknown<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str> + Clone) -> Error {
    Error::refused(Refusal::unknown(what, name, known))
}

/// A machine, or the world.
pub fn machine(program: &Program, name: &str) -> Result<MachineId> {
    let found = program.kind_named(name).or((name == "world").then_some(MachineId::WORLD));
    found.ok_or_else(|| unknown("machine", name, program.machines.iter().map(|machine| &*machine.name)))
}

pub fn param<'a>(program: &'a Program, name: &str) -> Result<&'a Param> {
    let (name, params) = (normalize(name), program.params.iter());
    let found = params.clone().find(|param| param.name == name);
    found.ok_or_else(|| unknown("param", &name, params.map(|param| &*param.name)))
}

/// Whether `path` is `last`, with any number of the states round it before it. A name may have dots of its own.
fn is_path(path: &str, last: &str, machine: &Machine, within: Option<StateId>) -> bool {
    let Some(rest) = path.strip_suffix(last) else { return false };
    let outer = rest.strip_suffix('.').zip(within.map(|id| machine.state(id)));
    rest.is_empty()
        || outer.is_some_and(|(rest, state)| {
            is_path(
                rest,
                if state.parent.is_some() { &state.name } else { &machine.name },
                machine,
                state.parent,
            )
        })
}

fn ambiguous(name: &str, paths: impl Iterator<Item = String>) -> Error {
    let paths = paths.take(12).collect::<Vec<_>>().join(", ");
    Error::new(ErrorKind::Unknown, format!("`{name}` is ambiguous; write one of {paths}"))
}

pub fn state(machine: &Machine, name: &str) -> Result<StateId> {
    let (name, states) = (normalize(name), || machine.state_ids().skip(1));
    let is_meant = |&id: &StateId| is_path(&name, &machine.state(id).name, machine, machine.state(id).parent);
    let mut found = states().filter(is_meant);
    match (found.next(), found.next()) {
        (Some(only), None) => Ok(only),
        (Some(_), Some(_)) => Err(ambiguous(&name, states().filter(is_meant).map(|id| machine.path(id)))),
        (None, _) => Err(unknown("state", &name, machine.states[1..].iter().map(|state| &*state.name))),
    }
}

/// The indices of the variables that a host may read. The world's include the params.
pub fn readable(program: &Program, id: MachineId) -> impl Iterator<Item = usize> + Clone {
    let variables = program.machine(id).variables.iter().enumerate();
    let params = program.params.iter().filter(move |_| id == MachineId::WORLD).map(|param| param.variable);
    variables.filter(|(_, variable)| variable.role.is_named()).map(|(index, _)| index).chain(params)
}

/// Of the variables with this name or path, the first in the outermost state for which `is_active` holds.
/// With `None`, there must be one alone, or one at the root.
pub fn variable(
    program: &Program,
    id: MachineId,
    name: &str,
    is_active: Option<&dyn Fn(StateId) -> bool>,
) -> Result<usize> {
    let (name, machine) = (normalize(name), program.machine(id));
    let (all, state) = (&machine.variables, |index: usize| machine.variables[index].state);
    let named =
        readable(program, id).filter(|&index| is_path(&name, &all[index].name, machine, Some(state(index))));
    let rank = |&index: &usize| (is_active.is_some_and(|is_active| !is_active(state(index))), state(index));
    let Some(first) = named.clone().min_by_key(rank) else {
        return Err(unknown("variable", &name, readable(program, id).map(|index| &*all[index].name)));
    };
    if is_active.is_none() && state(first) != StateId::ROOT && named.clone().count() > 1 {
        let path = |index: usize| format!("{}.{}", machine.path(state(index)), all[index].name);
        return Err(ambiguous(&name, named.map(path)));
    }
    Ok(first)
}

pub fn tile(program: &Program, name: &str) -> Result<u8> {
    let (name, tiles) = (normalize(name), program.tiles.iter().map(|tile| &*tile.name));
    let found = tiles.clone().position(|known| known == name);
    found.map(|index| index as u8).ok_or_else(|| unknown("tile", &name, tiles))
}
