//! Hands the compiler a model's files, from wherever the host keeps them, and keeps a copy of each.

use std::cell::RefCell;
use std::io;

use antics_compile::Sources;
use antics_engine::Bundle;
use antics_files::cause;

pub type Read<'a> = &'a dyn Fn(&str) -> io::Result<Vec<u8>>;

pub struct Files<'a> {
    read: Read<'a>,
    bundle: RefCell<Bundle>,
    /// Those that were asked for, whether or not they could be read.
    named: RefCell<Vec<String>>,
}

impl<'a> Files<'a> {
    pub fn new(bundle: Bundle, read: Read<'a>) -> Files<'a> {
        Files { read, bundle: bundle.into(), named: RefCell::default() }
    }

    pub fn finish(self) -> (Bundle, Vec<String>) {
        (self.bundle.into_inner(), self.named.into_inner())
    }
}

impl Sources for Files<'_> {
    /// A file is read once, so that the bundle holds what was compiled even if it changes meanwhile.
    fn read(&self, name: &str) -> Result<Vec<u8>, String> {
        let (mut bundle, mut named) = (self.bundle.borrow_mut(), self.named.borrow_mut());
        if let Some(bytes) = bundle.file(name) {
            return Ok(bytes.into());
        }
        if !named.iter().any(|known| known == name) {
            named.push(name.into());
        }
        (self.read)(name).inspect(|bytes| bundle.add(name, bytes)).map_err(|error| cause(&error))
    }

    #[cfg(feature = "maps")]
    fn map(&self, name: &str) -> Result<antics_grid::map::Map, String> {
        antics_import::map(name, &|path| self.read(path))
    }
}
