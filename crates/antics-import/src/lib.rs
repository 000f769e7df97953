//! The files of other tools, as Antics models. Nothing here reads or writes a file.

mod scxml;

use antics_compile::{Diagnostic, Program, Source};

/// The text of the model that an SCXML chart stands for, or why it has none, with places in the XML.
/// The text compiles.
pub fn scxml(source: &Source) -> Result<String, Vec<Diagnostic>> {
    scxml_program(source).map(|program| program.source.text().into())
}

/// That model, compiled. Its faults and line numbers speak of the chart.
pub fn scxml_program(source: &Source) -> Result<Program, Vec<Diagnostic>> {
    scxml::import(source)
}
