//! A place in a model's files, which can be found again after some edits.

use antics_compile::{Source, Span};

#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub file: String,
    /// From 1.
    pub line: usize,
    /// All of that line.
    text: String,
}

impl Place {
    pub fn new(source: &Source, span: Span) -> Place {
        let (before, after) = source.text().split_at_checked(span.start as usize).unwrap_or_default();
        let text = [before.rsplit('\n').next(), after.split('\n').next()].into_iter().flatten().collect();
        Place { file: source.name_at(span).into(), line: source.line(span), text }
    }

    /// The nearest line that reads as this one did. It counts from 0.
    pub fn line_in(&self, text: &str) -> Option<usize> {
        let alike = text.split('\n').enumerate().filter(|(_, line)| *line == self.text);
        alike.map(|(index, _)| index).min_by_key(|index| index.abs_diff(self.line - 1))
    }
}
