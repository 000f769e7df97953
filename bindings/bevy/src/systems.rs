//! What happens in each `FixedUpdate`.

use std::fmt::Display;

use antics::Out;
use bevy_asset::Assets;
use bevy_ecs::lifecycle::Discard;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_time::Time;

use crate::agent::Request;
use crate::sims::Running;
use crate::{
    AnticsAgent, AnticsCommand, AnticsError, AnticsModel, Sims, StateChanged, TaskAborted, TaskStarted,
};

#[derive(SystemParam)]
pub struct Post<'w> {
    changes: MessageWriter<'w, StateChanged>,
    commands: MessageWriter<'w, AnticsCommand>,
    starts: MessageWriter<'w, TaskStarted>,
    aborts: MessageWriter<'w, TaskAborted>,
    errors: MessageWriter<'w, AnticsError>,
}

impl Post<'_> {
    fn error(&mut self, entity: Option<Entity>, error: impl Display) {
        log::error!("{error}");
        self.errors.write(AnticsError { entity, text: error.to_string() });
    }

    fn tell(&mut self, out: Out, running: &Running, agents: &mut Query<&mut AnticsAgent>) {
        let entity = |agent| running.entities.get(&agent).copied();
        match out {
            Out::Transition { agent, from, to, .. } => {
                let Some((entity, mut own)) =
                    entity(agent).and_then(|entity| Some((entity, agents.get_mut(entity).ok()?)))
                else {
                    return;
                };
                if let Ok(states) = running.sim.states(agent) {
                    own.states = states.into_iter().map(String::from).collect();
                }
                self.changes.write(StateChanged { entity, from, to });
            }
            Out::Command { agent, name, args, .. } => {
                _ = self.commands.write(AnticsCommand { entity: entity(agent), agent, name, args })
            }
            Out::Start { agent, task, name, args, .. } => {
                _ = self.starts.write(TaskStarted { entity: entity(agent), agent, task, name, args })
            }
            Out::Abort { agent, task, .. } => {
                _ = self.aborts.write(TaskAborted { entity: entity(agent), task })
            }
            Out::Print { text, .. } => log::info!("{text}"),
            Out::Fault { agent, message, .. } => self.error(entity(agent), message),
            Out::Broken { message, .. } => self.error(None, message),
            Out::RecordingFailed { text, .. } => self.error(None, text),
            _ => {}
        }
    }
}

pub fn leave(event: On<Discard<AnticsAgent>>, agents: Query<&AnticsAgent>, mut sims: ResMut<Sims>) {
    let Ok(own) = agents.get(event.entity) else { return };
    let Some(running) = sims.index(&own.model).map(|index| &mut sims.all[index]) else { return };
    let unclaimed = running.names.remove(&event.entity).and_then(|name| running.sim.agent(&name).ok());
    if let Some(agent) = unclaimed.or(own.id) {
        running.entities.remove(&agent);
        // The model may have despawned it already.
        _ = running.sim.despawn(agent);
    }
}

pub fn reload(mut sims: ResMut<Sims>, assets: Res<Assets<AnticsModel>>, mut post: Post) {
    for running in &mut sims.all {
        let Some(asset) = assets.get(&running.model) else { continue };
        if running.edition.replace(asset.edition).is_some_and(|known| known != asset.edition) {
            match running.sim.reload(asset.model()) {
                Ok(losses) => losses.iter().for_each(|loss| log::warn!("not kept: {loss}")),
                Err(error) => post.error(None, error),
            }
        }
    }
}

/// Starts what is new, and passes on what the components have been given.
pub fn give(
    mut sims: ResMut<Sims>,
    assets: Res<Assets<AnticsModel>>,
    mut agents: Query<(Entity, &mut AnticsAgent)>,
    mut failed: Local<Vec<u64>>,
    mut post: Post,
) {
    for (entity, mut own) in &mut agents {
        let own = own.bypass_change_detection();
        if sims.index(&own.model).is_none()
            && let Some(asset) = assets.get(&own.model).filter(|asset| !failed.contains(&asset.edition))
        {
            match asset.model().start(sims.seed) {
                Ok(sim) => {
                    sims.insert(own.model.clone(), sim);
                    sims.all.last_mut().into_iter().for_each(|running| running.edition = Some(asset.edition));
                }
                Err(error) => {
                    failed.push(asset.edition);
                    post.error(Some(entity), error);
                }
            }
        }
        let Some(running) = sims.index(&own.model).map(|index| &mut sims.all[index]) else { continue };
        if own.tried.replace(running.serial) != own.tried {
            let joined = own.join(&mut running.sim, running.names.remove(&entity).as_deref());
            own.id = joined.map_err(|error| post.error(Some(entity), error)).ok();
            running.entities.extend(own.id.map(|agent| (agent, entity)));
        }
        for request in own.requests.drain(..) {
            let outcome = own.id.map_or(Ok(()), |agent| match request {
                Request::Set(input, value) => running.sim.set(agent, &input, value),
                Request::Send(event, args) => running.sim.send(agent, &event, &args),
            });
            outcome.unwrap_or_else(|error| post.error(Some(entity), error));
        }
    }
}

/// Tells of each change that no arrow has made: a start, an end, a load or a reload.
fn catch_up(running: &mut Running, agents: &mut Query<&mut AnticsAgent>, post: &mut Post) {
    running.entities.retain(|&agent, &mut entity| {
        let (Ok(mut own), states) = (agents.get_mut(entity), running.sim.states(agent)) else { return false };
        let now = states.as_deref().unwrap_or_default();
        if own.states != now {
            let to: Vec<_> = now.iter().map(|&state| state.to_owned()).collect();
            post.changes.write(StateChanged {
                entity,
                from: std::mem::replace(&mut own.states, to.clone()),
                to,
            });
        }
        if states.is_err() {
            own.id = None;
        }
        states.is_ok()
    });
}

pub fn tick(mut sims: ResMut<Sims>, time: Res<Time>, mut agents: Query<&mut AnticsAgent>, mut post: Post) {
    for running in &mut sims.all {
        post.aborts.write_batch(running.aborts.drain(..).map(|(entity, task)| TaskAborted { entity, task }));
        let earlier = [std::mem::take(&mut running.starts), running.sim.drain()].concat();
        // A newborn's first arrows lead to the states that it is about to be told of.
        let earlier = earlier.into_iter().filter(|out| !matches!(out, Out::Transition { .. }));
        earlier.for_each(|out| post.tell(out, running, &mut agents));
        catch_up(running, &mut agents, &mut post);
        running.sim.report_transitions(!running.entities.is_empty());
        running.sim.advance(time.delta_secs_f64());
        running.sim.drain().into_iter().for_each(|out| post.tell(out, running, &mut agents));
    }
}
