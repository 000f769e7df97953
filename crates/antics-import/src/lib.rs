//! The files of other tools, as Antics models.

use antics_compile::{Diagnostic, Source, Span};

/// The text of the model that an SCXML chart stands for, or why it has none, with places in the XML.
pub fn scxml(_: &Source) -> Result<String, Vec<Diagnostic>> {
    let hint = "write the chart as an .antics model";
    Err(vec![Diagnostic::error(Span::default(), "SCXML is not in this version of Antics", hint)])
}
