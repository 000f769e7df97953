//! Reads saves and recordings, which may be large, without reading much of a file that is neither.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use antics_engine::Sort;

/// Enough for the engine to say what is wrong with a file of another sort.
const HEAD: usize = 64;
const MOST_BYTES: u64 = 4 << 30;

/// The first bytes of a file, and the rest only if it is of one of these sorts.
pub fn read(path: &Path, first: usize, sorts: &[Sort]) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    read_from(&file, file.metadata()?.len(), first, sorts)
}

/// As much as it takes to load a file of one of these sorts, or to refuse any other. `-` is standard input.
pub fn read_save(path: &Path, sorts: &[Sort]) -> io::Result<Vec<u8>> {
    if is_standard_input(path) { read_from(io::stdin(), 0, HEAD, sorts) } else { read(path, HEAD, sorts) }
}

/// `length` is 0 where it is not known.
fn read_from(mut from: impl Read, length: u64, first: usize, sorts: &[Sort]) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    from.by_ref().take(first as u64).read_to_end(&mut bytes)?;
    if Sort::of(&bytes).is_some_and(|sort| sorts.contains(&sort))
        && (length > MOST_BYTES || from.take(MOST_BYTES).read_to_end(&mut bytes)? as u64 == MOST_BYTES)
    {
        return Err(io::Error::other(format!("it is over {} GiB", MOST_BYTES >> 30)));
    }
    Ok(bytes)
}

pub fn is_standard_input(path: &Path) -> bool {
    ["-", "/dev/stdin", "/dev/fd/0"].iter().any(|name| path == Path::new(name))
}

/// Refuses a pipe or a device, which could keep a reader waiting for ever.
pub fn expect_file(path: &Path) -> io::Result<()> {
    match !is_standard_input(path) && fs::metadata(path)?.is_file() {
        true => Ok(()),
        false => Err(io::Error::other("it is not a file")),
    }
}
