//! Keeps two sims from recording to one file, where the second would silently take the place of the first.

use std::fs;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use antics::Sim;

use crate::output::{Mistake, Outcome};
use crate::source;

/// A file, for as long as it is being recorded to.
pub struct Tape(PathBuf);

fn in_use() -> MutexGuard<'static, Vec<PathBuf>> {
    static IN_USE: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    IN_USE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Tape {
    pub fn start(sim: &mut Sim, path: &str) -> Outcome<Tape> {
        let (file, mut in_use) = (source::on_disk(path), in_use());
        let real = || fs::canonicalize(&file).unwrap_or_else(|_| file.clone().into());
        if in_use.contains(&real()) {
            return Err(Mistake(format!(
                "`{path}` is being recorded to already; each sim needs a file of its own"
            )));
        }
        sim.record_to(&file)?;
        let tape = Tape(real());
        in_use.push(tape.0.clone());
        Ok(tape)
    }
}

impl Drop for Tape {
    fn drop(&mut self) {
        in_use().retain(|path| *path != self.0);
    }
}
