//! Tells when files have been edited. It knows no clock: it is asked a few times a second.

use std::fs;
use std::hash::{DefaultHasher, Hasher};
use std::path::PathBuf;
use std::time::SystemTime;

/// A file up to this size is read on every look, since an edit need not change its length or its time.
const SMALL: u64 = 256 << 10;
/// No model can read a larger one.
const LARGEST: u64 = 64 << 20;
/// An editor may take a file away, or empty it, before it writes. That is believed only after so many looks.
const PATIENCE: u32 = 8;

#[derive(Clone, Copy, PartialEq)]
enum Contents {
    Unreadable,
    Empty,
    Digest(u64),
}

impl Contents {
    fn of(bytes: Option<&[u8]>) -> Contents {
        match bytes {
            None => Contents::Unreadable,
            Some([]) => Contents::Empty,
            Some(bytes) => {
                let mut hasher = DefaultHasher::new();
                hasher.write(bytes);
                Contents::Digest(hasher.finish())
            }
        }
    }
}

struct File {
    path: PathBuf,
    compiled: Contents,
    seen: Contents,
    /// Its length, and when it was modified and created, as of `seen`.
    stamp: Option<(u64, [Option<SystemTime>; 2])>,
}

impl File {
    /// Gives whether it differs from the last look.
    fn look(&mut self) -> bool {
        let found = fs::metadata(&self.path).ok().filter(|found| found.is_file() && found.len() <= LARGEST);
        let stamp = found.map(|found| (found.len(), [found.modified().ok(), found.created().ok()]));
        let is_same = std::mem::replace(&mut self.stamp, stamp) == stamp;
        if is_same && stamp.is_some_and(|(length, _)| length > SMALL) && self.seen != Contents::Unreadable {
            return false;
        }
        let contents = Contents::of(stamp.and_then(|_| fs::read(&self.path).ok()).as_deref());
        std::mem::replace(&mut self.seen, contents) != contents
    }
}

#[derive(Default)]
pub struct Watch {
    files: Vec<File>,
    /// For how many looks none has changed.
    steady: u32,
}

impl Watch {
    /// Each file comes with what was compiled from it, or with nothing if it could not be read.
    pub fn new<'a>(files: impl IntoIterator<Item = (PathBuf, Option<&'a [u8]>)>) -> Watch {
        let file = |(path, bytes)| {
            let compiled = Contents::of(bytes);
            File { path, compiled, seen: compiled, stamp: None }
        };
        Watch { files: files.into_iter().map(file).collect(), steady: 0 }
    }

    /// Whether there is an edit that two looks in a row agree on, and so is unlikely to be half written.
    /// It tells of each once.
    pub(crate) fn has_edit(&mut self) -> bool {
        let changes = self.files.iter_mut().map(File::look).filter(|&has_changed| has_changed).count();
        self.steady = if changes > 0 { 0 } else { self.steady.saturating_add(1) };
        let edited = self.files.iter().filter(|file| file.seen != file.compiled);
        let needed = edited.map(|file| if let Contents::Digest(_) = file.seen { 1 } else { PATIENCE }).max();
        let is_settled = needed.is_some_and(|needed| self.steady >= needed);
        if is_settled {
            self.files.iter_mut().for_each(|file| file.compiled = file.seen);
        }
        is_settled
    }
}
