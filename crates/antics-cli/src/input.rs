//! Reads saves and recordings, which may be large, without reading much of a file that is neither.

use std::path::Path;
use std::{fs, io};

use antics_engine::Sort;
use antics_files::{HEAD, read_if, read_stream_if};

fn is_among(sorts: &[Sort]) -> impl Fn(&[u8]) -> bool {
    |start| Sort::of(start).is_some_and(|sort| sorts.contains(&sort))
}

/// The first bytes of a file, and the rest only if it is of one of these sorts.
pub fn read(path: &Path, first: usize, sorts: &[Sort]) -> io::Result<Vec<u8>> {
    read_if(path, first, is_among(sorts))
}

/// As much as it takes to load a file of one of these sorts, or to refuse any other. `-` is standard input.
pub fn read_save(path: &Path, sorts: &[Sort]) -> io::Result<Vec<u8>> {
    match is_standard_input(path) {
        true => read_stream_if(io::stdin(), 0, HEAD, is_among(sorts)),
        false => read(path, HEAD, sorts),
    }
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
