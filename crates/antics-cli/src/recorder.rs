//! `--record`: a file that grows by whole records.

use std::path::Path;

use antics_engine::{Bundle, Sim};

use crate::console::Failure;
use crate::output::Output;

pub struct Recorder(Output);

impl Recorder {
    /// It replaces an earlier file only once it holds the model and the first state.
    pub fn start(path: &Path, sim: &mut Sim, bundle: &Bundle) -> Result<Recorder, Failure> {
        let mut recorder = Recorder(Output::create(path)?);
        sim.record(bundle);
        recorder.catch_up(sim)?;
        recorder.0.publish().map(Recorder)
    }

    /// Writes, unbuffered, all that the sim has recorded since the last time.
    pub fn catch_up(&mut self, sim: &mut Sim) -> Result<(), Failure> {
        self.write(&sim.take_recorded())
    }

    pub fn write(&mut self, records: &[u8]) -> Result<(), Failure> {
        self.0.write(|out| out.write_all(records).and_then(|()| out.flush()))
    }

    pub fn finish(mut self, sim: &mut Sim) -> Result<(), Failure> {
        self.write(&sim.stop_recording())?;
        self.0.finish()
    }
}
