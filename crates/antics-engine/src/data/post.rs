//! What is under way between agents and with the host: events that have been sent, and running tasks.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use antics_compile::program::{AgentId, EventId, Parcel};

use super::aside::Letter;
use crate::Cause;

/// How many events may be on their way at once. A large one counts as several.
pub const MAX_POST: usize = 10_000_000;

/// The tick on which an event arrives, and then its place in the order of sending.
type Stamp = (i32, u64);

#[derive(Clone)]
pub struct Posted {
    pub to: AgentId,
    pub letter: Letter,
    /// Whether it was sent with `after`, and so can be cancelled.
    pub is_delayed: bool,
}

#[derive(Clone, Default)]
pub struct Post {
    letters: BTreeMap<Stamp, Posted>,
    delayed: BTreeSet<(Option<AgentId>, Option<EventId>, Stamp)>,
    sent: u64,
    weight: usize,
}

impl Post {
    pub fn send(&mut self, due: i32, posted: Posted) -> Result<(), Cause> {
        let (stamp, letter) = ((due, self.sent), &posted.letter);
        if letter.weight() > self.room() {
            return Err(Cause::PostFull);
        }
        (self.sent, self.weight) = (self.sent + 1, self.weight + letter.weight());
        self.delayed.extend(posted.is_delayed.then_some((letter.sender, letter.event, stamp)));
        self.letters.insert(stamp, posted);
        Ok(())
    }

    pub fn cancel(&mut self, sender: Option<AgentId>, event: EventId) {
        let [first, last] = [(0, 0), (i32::MAX, u64::MAX)].map(|stamp| (sender, Some(event), stamp));
        for (.., stamp) in self.delayed.extract_if(first..=last, |_| true) {
            self.weight -= self.letters.remove(&stamp).map_or(0, |posted| posted.letter.weight());
        }
    }

    /// How much more weight it can take.
    pub fn room(&self) -> usize {
        MAX_POST - self.weight
    }

    pub fn is_empty(&self) -> bool {
        self.letters.is_empty()
    }

    /// The next event that arrives by `now`.
    pub fn take_due(&mut self, now: i32) -> Option<Posted> {
        let (stamp, posted) = self.letters.first_entry().filter(|first| first.key().0 <= now)?.remove_entry();
        self.weight -= posted.letter.weight();
        if posted.is_delayed {
            self.delayed.remove(&(posted.letter.sender, posted.letter.event, stamp));
        }
        Some(posted)
    }

    /// In order of arrival, each with its tick.
    pub fn iter(&self) -> impl Iterator<Item = (i32, &Posted)> {
        self.letters.iter().map(|((due, _), posted)| (*due, posted))
    }
}

/// A task, as its host knows it. They count from 1, and no number is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TaskId(pub u64);

/// An agent, and an index into its machine's task sites.
pub type Site = (AgentId, u32);

/// The tasks that have had neither an answer nor an abort.
#[derive(Clone, Default)]
pub struct Tasks {
    /// Each with its arguments, for a host that has loaded the run.
    sites: BTreeMap<TaskId, (Site, Arc<Parcel>)>,
    ids: BTreeMap<Site, TaskId>,
    pub started: u64,
}

impl Tasks {
    pub fn start(&mut self, site: Site, arguments: Arc<Parcel>) -> TaskId {
        self.started += 1;
        self.insert(TaskId(self.started), site, arguments);
        TaskId(self.started)
    }

    pub fn insert(&mut self, id: TaskId, site: Site, arguments: Arc<Parcel>) {
        self.sites.insert(id, (site, arguments));
        self.ids.insert(site, id);
    }

    /// In the order in which they started.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (TaskId, Site, &Parcel)> {
        self.sites.iter().map(|(id, (site, arguments))| (*id, *site, &**arguments))
    }

    pub fn end(&mut self, site: Site) -> Option<TaskId> {
        self.ids.remove(&site).inspect(|id| _ = self.sites.remove(id))
    }

    pub fn site(&self, id: TaskId) -> Option<Site> {
        self.sites.get(&id).map(|(site, _)| *site)
    }

    pub fn has_started(&self, id: TaskId) -> bool {
        (1..=self.started).contains(&id.0)
    }

    pub fn of(&self, agent: AgentId) -> impl Iterator<Item = (Site, TaskId)> {
        self.ids.range((agent, 0)..=(agent, u32::MAX)).map(|(site, id)| (*site, *id))
    }
}
