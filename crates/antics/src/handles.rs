//! The handles by which a host names agents and tasks.

use std::sync::atomic::{AtomicU32, Ordering};

use antics_engine::TaskId;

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

/// One agent of one sim, or its world. It outlasts a [reload](crate::Sim::reload). It never comes to mean another
/// agent, even once its own is despawned, unless the sim [goes back](crate::Sim::restore) to before its birth.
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
    pub(crate) sim: Stamp,
    /// Its machine, as the sim's roster numbers them.
    pub(crate) kind: u32,
    pub(crate) number: u32,
}

impl Agent {
    /// Which of its machine's agents it is, counting births from 0: the 3 of `Guard#3`. No number is used twice.
    ///
    /// ```
    #[doc = crate::model::with_a_guard!()]
    /// assert_eq!([guard.number(), sim.spawn("Guard")?.number()], [0, 1]);
    /// # antics::Result::Ok(())
    /// ```
    pub fn number(self) -> u32 {
        self.number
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
    /// Its place in the order of starts, from 1. Unlike the handle, that means the same in a sim that has been
    /// [resumed](crate::Model::resume), so a game can put it in its own save.
    ///
    /// ```
    #[doc = crate::model::with_a_task!()]
    /// assert_eq!(task.number(), 1);
    /// # antics::Result::Ok(())
    /// ```
    pub fn number(self) -> u64 {
        self.id.0
    }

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
