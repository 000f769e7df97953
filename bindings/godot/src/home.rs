//! Finds the batch that a node belongs in.

use std::rc::Rc;

use antics::Value;
use godot::classes::node::ProcessMode;
use godot::prelude::*;

use crate::batch::Batch;
use crate::inspector::{BOUND_PARAMS, PARAMS, Settings};
use crate::member::Property;
use crate::model::AnticsModel;
use crate::output::Outcome;
use crate::world::AnticsWorld;

/// What nodes of one model must have in common to share a sim.
#[derive(PartialEq)]
pub struct Likeness {
    seed: i64,
    params: Vec<(String, Value)>,
    /// A sim has one time, so it cannot pause for some of them only.
    mode: ProcessMode,
}

/// Those that it and the nodes above it have chosen, the nearest first.
pub fn process_modes(node: &Gd<Node>) -> impl Iterator<Item = ProcessMode> {
    let modes = std::iter::successors(Some(node.clone()), |node| node.get_parent());
    modes.map(|node| node.get_process_mode()).filter(|&mode| mode != ProcessMode::INHERIT)
}

/// The nearest one above it with that model.
pub fn world_of(node: &Gd<Node>, model: &Gd<AnticsModel>) -> Option<Gd<AnticsWorld>> {
    std::iter::successors(node.get_parent(), |node| node.get_parent())
        .filter_map(|node| node.try_cast::<AnticsWorld>().ok())
        .find(|world| world.bind().runs(model))
}

/// That of the nodes that are like it, or a new one. This calls its parent's getters.
pub fn among_its_like(
    node: &Gd<Node>,
    mut model: Gd<AnticsModel>,
    seed: i64,
    settings: &Settings,
) -> Outcome<Rc<Batch>> {
    let (mut recipe, tree) = (model.bind().recipe.clone(), node.get_tree());
    let mode = process_modes(node).find(|&mode| mode != ProcessMode::DISABLED);
    recipe.params.extend(settings.values(PARAMS)?);
    for (param, property) in settings.bindings(BOUND_PARAMS) {
        let parent = node.get_parent().ok_or("it has no parent")?;
        recipe.params.push((param, Property::new(&property).read(&parent)?));
    }
    let likeness =
        Likeness { seed, params: recipe.params.clone(), mode: mode.unwrap_or(ProcessMode::PAUSABLE) };
    let batches = &mut model.bind_mut().batches;
    batches.retain(|(_, batch)| batch.strong_count() > 0);
    if let Some(batch) = batches.iter().find(|(it, _)| *it == likeness).and_then(|(_, batch)| batch.upgrade())
    {
        return Ok(batch);
    }
    let batch = Batch::new(recipe.model()?.start(seed as u64)?, recipe, None, tree);
    batches.push((likeness, Rc::downgrade(&batch)));
    Ok(batch)
}
