//! Hands the compiler a model's files, from wherever the host keeps them.

use std::io;

use antics_compile::Sources;
use antics_files::cause;

pub struct Files<'a>(pub &'a dyn Fn(&str) -> io::Result<Vec<u8>>);

impl Sources for Files<'_> {
    fn read(&self, name: &str) -> Result<Vec<u8>, String> {
        self.0(name).map_err(|error| cause(&error))
    }

    #[cfg(feature = "maps")]
    fn map(&self, name: &str) -> Result<antics_grid::map::Map, String> {
        antics_import::map(name, &|path| self.read(path))
    }
}
