//! Keeps a command from writing over what it reads, or from writing one file twice.

use std::path::{Path, PathBuf};

use crate::arguments::Start;
use crate::console::Failure;
use crate::input::is_standard_input;
use crate::model::{Model, has_extension};
use crate::output::{is_standard_output, is_stream, resolved};

/// The files that are spoken for, each with the reason.
#[derive(Default)]
pub struct Claims(Vec<(PathBuf, &'static str)>);

impl Claims {
    pub fn of(model: &Model) -> Claims {
        Claims(model.files().iter().map(|(path, _)| (resolved(path), "is part of the model")).collect())
    }

    pub fn add(&mut self, path: &Path, why: &'static str) {
        self.0.push((resolved(path), why));
    }

    pub fn add_loaded(&mut self, flags: &Start) {
        if let Some(path) = flags.load.as_ref().filter(|path| !is_standard_input(path)) {
            self.add(path, "is the save that is loaded");
        }
    }

    /// Takes a file for writing, or says why it must not be written.
    pub fn take(&mut self, path: &Path) -> Result<(), String> {
        if is_stream(path) {
            return Ok(());
        }
        let file = resolved(path);
        if let Some((_, why)) = self.0.iter().find(|(other, _)| *other == file) {
            return Err(format!("`{}` {why}; choose another name", path.display()));
        }
        if has_extension(path, "antics") {
            return Err(format!("`{}` is a model's name; choose another", path.display()));
        }
        self.0.push((file, "is given twice"));
        Ok(())
    }
}

/// Checks the `--record` of a command that has its own use for standard output.
pub fn check_recording(path: &Path, model: &Model, flags: &Start) -> Result<(), Failure> {
    if is_standard_output(path) {
        return Err(Failure::Usage("standard output is in use; give `--record` a file".into()));
    }
    let mut claims = Claims::of(model);
    claims.add_loaded(flags);
    claims.take(path).map_err(Failure::Usage)
}
