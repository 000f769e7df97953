//! What a tick has to tell. An agent that the model itself has spawned has no entity.

use antics::{Agent, Task, Value};
use bevy_ecs::prelude::*;

/// An entity's agent has taken an arrow. `from` is empty when it starts, and `to` when the model despawns it or a
/// load leaves it with none.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StateChanged {
    /// Whose agent it is.
    pub entity: Entity,
    /// The names of the leaves that it left.
    pub from: Vec<String>,
    /// Those of the leaves that it entered.
    pub to: Vec<String>,
}

/// An agent has called a `command`.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AnticsCommand {
    /// The agent's, if it has one.
    pub entity: Option<Entity>,
    /// Who called it.
    pub agent: Agent,
    /// The command's name.
    pub name: String,
    /// In declared order.
    pub args: Vec<Value>,
}

/// An agent has started a `task`. Answer with [`Sims::finish`](crate::Sims::finish) or [`Sims::fail`](crate::Sims::fail).
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TaskStarted {
    /// The agent's, if it has one.
    pub entity: Option<Entity>,
    /// Who waits for it.
    pub agent: Agent,
    /// What to answer.
    pub task: Task,
    /// The task's name.
    pub name: String,
    /// In declared order.
    pub args: Vec<Value>,
}

/// A task is no longer wanted.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TaskAborted {
    /// The agent's, if it still has one.
    pub entity: Option<Entity>,
    /// Who waited for it.
    pub agent: Agent,
    /// That of its [`TaskStarted`].
    pub task: Task,
}

/// A wrong call, a fault, a broken `always`, or a failed reload or recording. It is also logged.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AnticsError {
    /// Whom it befell, if anyone.
    pub entity: Option<Entity>,
    /// For people to read.
    pub text: String,
    /// For a fault or a broken `always`, the same with its file, line and column apart.
    pub message: Option<antics::Message>,
}
