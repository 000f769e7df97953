//! Goes through a sim's past again in another sim, a tick at a time, and leaves the first as it is.

use super::history::Stretch;
use crate::Sim;

/// It is good for as long as the sim that it came from has not jumped back to before its tick.
pub struct Visit {
    /// Its program changes where the run was reloaded.
    pub sim: Sim,
    /// Of the next call, as [`Stretch::place`] counts.
    place: u64,
}

impl Sim {
    /// From now on the history goes on through reloads and restores, for visits. Rewinding still stops at those.
    pub fn span_jumps(&mut self) {
        self.past.history.iter_mut().for_each(|history| history.spans_jumps = true);
    }

    /// The first tick that can be visited.
    pub fn first_kept(&self) -> Option<u32> {
        self.past.history.as_ref()?.first()
    }

    /// The ticks after which the run jumped.
    pub fn jumps(&self) -> impl Iterator<Item = u32> {
        let stretches = self.past.history.iter().flat_map(|history| history.stretches.iter().skip(1));
        stretches.filter(|stretch| stretch.is_jump).map(|jump| jump.start.tick())
    }

    fn stretch_for(&self, tick: u32) -> Option<&Stretch> {
        let stretches = &self.past.history.as_ref()?.stretches;
        // A tick ends before the jump that follows it.
        let reached = stretches.partition_point(|it| it.start.tick() + u32::from(it.is_jump) <= tick);
        stretches.get(reached.saturating_sub(1))
    }

    /// The tick that a [`Sim::visit`] for `tick` starts at.
    pub fn landmark(&self, tick: u32) -> Option<u32> {
        self.stretch_for(tick).map(|stretch| stretch.start.tick())
    }

    /// It starts as near before the end of `tick` as there is a snapshot, or else at the first.
    pub fn visit(&self, tick: u32) -> Option<Visit> {
        let stretch = self.stretch_for(tick)?;
        Some(Visit { sim: Sim::from_snapshot(&stretch.start, self.engine.options), place: stretch.place })
    }

    /// Does to the visit's sim all that was done to this one before its next tick, which the caller must then run.
    /// Gives false if there is no such tick, or it is forgotten.
    pub fn lead(&self, visit: &mut Visit) -> bool {
        let now = visit.sim.now();
        let stretches = self.past.history.iter().flat_map(|history| &history.stretches);
        let Some(stretch) = stretches.rev().find(|it| it.start.tick() <= now).filter(|_| now < self.now())
        else {
            return false;
        };
        if visit.place < stretch.place {
            let tracing = visit.sim.engine.ledger.tracing;
            *visit =
                Visit { sim: Sim::from_snapshot(&stretch.start, self.engine.options), place: stretch.place };
            visit.sim.set_tracing(tracing);
        }
        let mut calls = stretch.calls.get((visit.place - stretch.place) as usize..).unwrap_or_default();
        let has_tick = visit.sim.repeat(&mut calls) == Ok(true);
        visit.place = stretch.place + (stretch.calls.len() - calls.len()) as u64;
        has_tick
    }
}
