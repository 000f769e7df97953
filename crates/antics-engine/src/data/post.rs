//! The events that have been sent, and have yet to arrive.

use std::collections::{BTreeMap, BTreeSet};

use antics_compile::program::{AgentId, EventId};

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
