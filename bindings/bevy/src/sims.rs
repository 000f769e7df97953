//! The running sims.

use std::collections::BTreeMap;

use antics::{Agent, ErrorKind, Out, Sim, Task, Value};
use bevy_asset::{AssetId, Handle};
use bevy_ecs::prelude::*;

use crate::{AnticsModel, TaskAborted};

pub(crate) struct Running {
    pub sim: Sim,
    /// It keeps the asset loaded.
    pub model: Handle<AnticsModel>,
    /// That of the asset which was last tried.
    pub edition: Option<u64>,
    /// Tells it from the sims before it.
    pub serial: u64,
    pub entities: BTreeMap<Agent, Entity>,
    /// The entities that have no agent in it, by the name of their last. A load or a rewind may bring that back.
    pub names: BTreeMap<String, Entity>,
    /// Whether that may have happened.
    pub may_have_jumped: bool,
    /// Whether it was put in at tick 0, and its entities have yet to join.
    pub is_fresh: bool,
    /// Those that were running when it was put in, and those of the sim before it.
    pub starts: Vec<Out>,
    pub aborts: Vec<TaskAborted>,
}

/// One sim for each model that is in use. The first [`AnticsAgent`](crate::AnticsAgent) of a model starts it.
#[derive(Resource)]
pub struct Sims {
    pub(crate) seed: u64,
    /// In the order in which they started, so that messages have an order too.
    pub(crate) all: Vec<Running>,
    serials: u64,
}

impl Sims {
    pub(crate) fn new(seed: u64) -> Sims {
        Sims { seed, all: Vec::new(), serials: 0 }
    }

    pub(crate) fn index(&self, model: impl Into<AssetId<AnticsModel>>) -> Option<usize> {
        let model = model.into();
        self.all.iter().position(|running| running.model.id() == model)
    }

    /// A model's sim, with all the reads of the library.
    pub fn get(&self, model: impl Into<AssetId<AnticsModel>>) -> Option<&Sim> {
        Some(&self.all[self.index(model)?].sim)
    }

    /// The same, for all its other calls. After a restore or a rewind, take up [`Sim::tasks`] again.
    pub fn get_mut(&mut self, model: impl Into<AssetId<AnticsModel>>) -> Option<&mut Sim> {
        let running = self.index(model).map(|index| &mut self.all[index])?;
        running.may_have_jumped = true;
        Some(&mut running.sim)
    }

    /// Runs a sim that you have started or resumed, in place of any that the model had.
    ///
    /// Entities keep their agents by name. One whose name the sim lacks starts afresh if the sim is at tick 0, and
    /// otherwise has no agent. The old sim's tasks are aborted, and the new one's are started.
    pub fn insert(&mut self, model: Handle<AnticsModel>, mut sim: Sim) {
        let (mut names, mut aborts, mut edition) = (BTreeMap::new(), Vec::new(), None);
        if let Some(old) = self.index(&model).map(|index| self.all.remove(index)) {
            (names, aborts, edition) = (old.names, old.aborts, old.edition);
            names.extend(
                old.entities.iter().filter_map(|(&agent, &entity)| Some((old.sim.name(agent).ok()?, entity))),
            );
            aborts.extend(old.sim.tasks().into_iter().filter_map(|start| match start {
                Out::Start { agent, task, .. } => {
                    Some(TaskAborted { entity: old.entities.get(&agent).copied(), agent, task })
                }
                _ => None,
            }));
        }
        let untold =
            sim.drain().into_iter().filter(|out| !matches!(out, Out::Start { .. } | Out::Abort { .. }));
        let starts = untold.chain(sim.tasks()).collect();
        self.serials += 1;
        self.all.push(Running {
            may_have_jumped: true,
            is_fresh: sim.now() == 0,
            sim,
            model,
            edition,
            serial: self.serials,
            entities: BTreeMap::new(),
            names,
            starts,
            aborts,
        });
    }

    /// Ends a model's sim. Despawn its entities too, or they start another.
    pub fn remove(&mut self, model: impl Into<AssetId<AnticsModel>>) -> Option<Sim> {
        self.index(model).map(|index| self.all.remove(index).sim)
    }

    /// Answers a task of any sim. Gives whether it was still running.
    pub fn finish(&mut self, task: Task, value: impl Into<Value>) -> antics::Result<bool> {
        let value = value.into();
        self.answer(|sim| sim.finish(task, value.clone()))
    }

    /// As [`Sims::finish`], for one that has failed.
    pub fn fail(&mut self, task: Task) -> antics::Result<bool> {
        self.answer(|sim| sim.fail(task))
    }

    fn answer(&mut self, call: impl Fn(&mut Sim) -> antics::Result<bool>) -> antics::Result<bool> {
        let mut answers = self.all.iter_mut().map(|running| call(&mut running.sim));
        answers
            .find(|answer| !answer.as_ref().is_err_and(|error| error.kind() == ErrorKind::Foreign))
            .unwrap_or(Ok(false))
    }
}
