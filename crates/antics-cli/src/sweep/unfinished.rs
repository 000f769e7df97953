//! The note that lies beside a table until its sweep is finished. It says which sweep that is, and keeps a second
//! process away.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

pub struct Note {
    file: File,
    path: PathBuf,
    /// Empty if the table was not unfinished.
    found: String,
}

fn text(fingerprint: u64) -> String {
    format!("The table beside this file is of an unfinished Antics sweep, {fingerprint:016x}.\n")
}

impl Note {
    pub fn lock(table: &Path) -> io::Result<Note> {
        let mut path = table.as_os_str().to_owned();
        path.push(".unfinished");
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path)?;
        // Not every file system has locks.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(io::Error::other("another sweep is writing it"));
        }
        let mut found = Vec::new();
        (&file).take(1024).read_to_end(&mut found)?;
        Ok(Note { file, path: path.into(), found: String::from_utf8_lossy(&found).into() })
    }

    /// Whether the table is of this sweep; `None` if it was not unfinished.
    pub fn is_of(&self, fingerprint: u64) -> Option<bool> {
        (!self.found.is_empty()).then(|| self.found == text(fingerprint))
    }

    pub fn write(&mut self, fingerprint: u64) -> io::Result<()> {
        self.found = text(fingerprint);
        self.file.rewind()?;
        self.file.write_all(self.found.as_bytes())?;
        self.file.set_len(self.found.len() as u64)?;
        self.file.sync_all()
    }

    pub fn remove(mut self) {
        self.found.clear();
    }
}

impl Drop for Note {
    fn drop(&mut self) {
        if self.found.is_empty() {
            _ = fs::remove_file(&self.path);
        }
    }
}
