//! Diagrams of the gallery, of the public SCXML suites and of generated machines.

mod content;
mod formats;
mod generate;
mod layout;
mod models;
mod promises;
