//! Opens a recording that was given as MODEL, and says what is wrong with one.

use std::sync::Arc;

use antics_engine::{Bundle, Recording, Replay};

use crate::arguments::Start;
use crate::compiling::{Built, Told};
use crate::console::{self, Failure};

pub struct Recorded<'a> {
    pub recording: Arc<Recording>,
    flags: &'a Start,
}

impl<'a> Recorded<'a> {
    /// `records` is whether `--record` was given.
    pub fn open(bytes: Vec<u8>, flags: &'a Start, records: bool) -> Result<Recorded<'a>, Failure> {
        let name = flags.model.display();
        let senseless = [
            ("--seed", flags.seed.is_some(), "has its own seed"),
            ("--set", !flags.set.is_empty(), "has its own params"),
            ("--load", flags.load.is_some(), "has its own start"),
            ("--record", records, "can simply be copied"),
        ];
        if let Some((flag, _, why)) = senseless.iter().find(|(_, is_given, _)| *is_given) {
            return Err(Failure::Usage(format!("`{flag}` cannot go with `{name}`: a recording {why}")));
        }
        let recording = Recording::open(bytes).map_err(|cause| failure(flags, &cause))?;
        if let Some(flaw) = &recording.flaw {
            console::warn(format!("`{name}` opens only in part: {flaw}"));
        }
        Ok(Recorded { recording: Arc::new(recording), flags })
    }

    /// At its start. The error is a cause.
    pub fn replay(&self) -> Result<Replay, String> {
        let compile = |bundle: &Bundle| {
            Built::from_bundle(bundle)
                .program()
                .map_err(|error| format!("its model does not compile: {error}"))
        };
        Replay::new(self.recording.clone(), Box::new(compile), self.flags.options())
    }

    pub fn failure(&self, cause: &str) -> Failure {
        failure(self.flags, cause)
    }

    /// Fails if the replay is known to differ from the run.
    pub fn verdict(&self, replay: &Replay) -> Result<(), Failure> {
        replay.difference().map_or(Ok(()), |cause| Err(self.failure(&cause)))
    }
}

fn failure(flags: &Start, cause: &str) -> Failure {
    Failure::File(format!("cannot replay `{}`: {cause}", flags.model.display()))
}
