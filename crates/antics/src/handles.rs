//! The handles by which a host names agents and tasks.

use std::sync::atomic::{AtomicU32, Ordering};

use antics_engine::{AgentId, TaskId};

use crate::{Error, ErrorKind, Result};

/// Which model or sim a key or handle came from. It has no part in a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stamp(u32);

impl Stamp {
    pub fn new() -> Stamp {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        Stamp(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// One agent of one sim, or its world. It never comes to mean another agent, even once its own is despawned.
///
/// ```
#[doc = crate::model::with_a_guard!()]
/// sim.despawn(guard)?;
/// assert_ne!(sim.spawn("Guard")?, guard);
/// assert!(!sim.is_alive(guard));
/// # antics::Result::Ok(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Agent {
    sim: Stamp,
    id: AgentId,
}

impl Agent {
    pub(crate) fn new(sim: Stamp, id: AgentId) -> Agent {
        Agent { sim, id }
    }

    #[inline]
    pub(crate) fn id_in(self, sim: Stamp) -> Result<AgentId> {
        if self.sim == sim { Ok(self.id) } else { Err(foreign("this agent is of another sim")) }
    }
}

/// One start of a task. The host answers it with [`Sim::finish`](crate::Sim::finish) or
/// [`Sim::fail`](crate::Sim::fail), unless its [abort](crate::Out::Abort) comes first.
///
/// ```
#[doc = crate::model::with_a_task!()]
/// sim.despawn(guard)?;
/// assert!(matches!(sim.drain()[..], [antics::Out::Abort { task: aborted, .. }] if aborted == task));
/// # antics::Result::Ok(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Task {
    sim: Stamp,
    id: TaskId,
}

impl Task {
    pub(crate) fn new(sim: Stamp, id: TaskId) -> Task {
        Task { sim, id }
    }

    pub(crate) fn id_in(self, sim: Stamp) -> Result<TaskId> {
        if self.sim == sim { Ok(self.id) } else { Err(foreign("this task is of another sim")) }
    }
}

#[cold]
pub fn foreign(text: &str) -> Error {
    Error::new(ErrorKind::Foreign, text)
}
