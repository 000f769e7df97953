//! Where a run's ticks come from: a model, or a recording.

use antics_engine::{Bundle, LAST_TICK, Loss, Replay, Sim};

use super::files;
use crate::arguments::Run;
use crate::claims::Claims;
use crate::console::Failure;
use crate::model::{self, Given};
use crate::replay::Recorded;
use crate::start::{Cast, Started, start};

const USUAL_TICKS: u32 = 1000;

pub struct Course<'a> {
    /// How many it is to run.
    pub ticks: u32,
    /// `None` unless it was loaded.
    pub losses: Option<Vec<Loss>>,
    track: Track<'a>,
}

enum Track<'a> {
    Live(Box<Sim>, Bundle),
    Replay(Box<Replay>, Recorded<'a>),
}

impl<'a> Course<'a> {
    pub fn open(arguments: &'a Run) -> Result<Course<'a>, Failure> {
        let flags = &arguments.start;
        match model::open(&flags.model)? {
            Given::Model(model) => {
                files::check(arguments, Claims::of(&model))?;
                let Started { sim, losses } = start(&model, flags, Cast::OneOfEach)?;
                let ticks = arguments.ticks.unwrap_or(USUAL_TICKS).min(LAST_TICK - sim.now());
                Ok(Course { ticks, losses, track: Track::Live(sim.into(), model.bundle) })
            }
            Given::Recording(bytes) => {
                let recorded = Recorded::open(bytes, flags, arguments.record.is_some())?;
                let mut claims = Claims::default();
                claims.add(&flags.model, "is the recording that is replayed");
                files::check(arguments, claims)?;
                let replay = recorded.replay().map_err(|cause| recorded.failure(&cause))?;
                let length = recorded.recording.length().try_into().unwrap_or(u32::MAX);
                let ticks = arguments.ticks.map_or(length, |ticks| ticks.min(length));
                Ok(Course { ticks, losses: None, track: Track::Replay(replay.into(), recorded) })
            }
        }
    }

    pub fn sim(&mut self) -> &mut Sim {
        self.parts().0
    }

    /// The sim, and the files of its program.
    pub fn parts(&mut self) -> (&mut Sim, &Bundle) {
        match &mut self.track {
            Track::Live(sim, bundle) => (sim, bundle),
            Track::Replay(replay, _) => (&mut replay.sim, &replay.bundle),
        }
    }

    pub fn is_replay(&self) -> bool {
        matches!(self.track, Track::Replay(..))
    }

    /// Runs a tick. Gives whether the run first jumped to another state, and perhaps another program.
    #[inline]
    pub fn tick(&mut self) -> Result<bool, Failure> {
        match &mut self.track {
            Track::Live(sim, _) => {
                sim.tick();
                Ok(false)
            }
            Track::Replay(replay, recorded) => {
                let stepped = replay.step();
                recorded.verdict(replay)?;
                stepped.map(|_| replay.has_jumped()).map_err(|cause| recorded.failure(&cause))
            }
        }
    }

    /// If `ticks` were all of a recording's, takes what its host did after them. Gives whether that was a jump.
    pub fn end(&mut self, ticks: u32) -> Result<bool, Failure> {
        match &self.track {
            Track::Replay(_, recorded) if recorded.recording.length() == ticks as usize => self.tick(),
            _ => Ok(false),
        }
    }
}
