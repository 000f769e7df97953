//! What is played: a model, or a recording.

use antics_engine::{LAST_TICK, Sim};

use crate::live::Live;
use crate::rerun::Rerun;

pub enum Show<'a> {
    Live(Box<Live<'a>>),
    Rerun(Box<Rerun<'a>>),
}

impl Show<'_> {
    pub fn sim(&self) -> &Sim {
        match self {
            Show::Live(live) => &live.sim,
            Show::Rerun(rerun) => &rerun.replay.sim,
        }
    }

    pub fn sim_mut(&mut self) -> &mut Sim {
        match self {
            Show::Live(live) => &mut live.sim,
            Show::Rerun(rerun) => &mut rerun.replay.sim,
        }
    }

    pub(crate) fn is_live(&self) -> bool {
        matches!(self, Show::Live(_))
    }

    pub(crate) fn is_over(&self) -> bool {
        match self {
            Show::Live(live) => live.sim.now() == LAST_TICK,
            Show::Rerun(rerun) => rerun.is_over(),
        }
    }

    pub(crate) fn is_catching_up(&self) -> bool {
        matches!(self, Show::Rerun(rerun) if rerun.is_catching_up())
    }

    /// What to say as it starts.
    pub(crate) fn warnings(&self) -> Vec<String> {
        match self {
            Show::Live(live) => live.warnings().to_vec(),
            Show::Rerun(rerun) => {
                let flaw = rerun.replay.recording.flaw.iter();
                flaw.map(|flaw| format!("this recording opens only in part: {flaw}")).collect()
            }
        }
    }

    /// What is wrong, for as long as it is.
    pub(crate) fn alarm(&self) -> Option<String> {
        match self {
            Show::Live(live) => live.alarm(),
            Show::Rerun(rerun) => rerun.alarm(),
        }
    }

    /// With the seed that is so many further on.
    pub(crate) fn restart(&mut self, seeds: u64) -> Result<(), String> {
        match self {
            Show::Live(live) => live.restart(live.sim.seed().wrapping_add(seeds)),
            Show::Rerun(rerun) if seeds == 0 => rerun.rewind(u32::MAX),
            Show::Rerun(_) => Err("a recording has its own seed".into()),
        }
    }

    /// By one second of the model's time.
    pub(crate) fn rewind(&mut self) -> Result<(), String> {
        let ticks = self.sim().program().rate;
        match self {
            Show::Live(live) => live.rewind(ticks),
            Show::Rerun(rerun) => rerun.rewind(ticks),
        }
    }
}
