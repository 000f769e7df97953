//! Messages, in Godot's output.

use std::fmt::{self, Display};

use antics::{Loss, Message};
use godot::global::{push_error, push_warning};
use godot::prelude::*;

/// What a script has done wrong.
pub struct Mistake(pub String);

pub type Outcome<T> = Result<T, Mistake>;

impl From<antics::Error> for Mistake {
    fn from(error: antics::Error) -> Mistake {
        Mistake(error.messages().first().map_or_else(|| error.to_string(), placed))
    }
}

impl From<&str> for Mistake {
    fn from(text: &str) -> Mistake {
        Mistake(text.into())
    }
}

/// A message about a file. One that is about no place in it has the line 0.
#[derive(Clone, Default, PartialEq)]
pub struct Note {
    pub text: String,
    pub hint: String,
    pub file: String,
    pub line: usize,
    pub column: usize,
}

impl From<&Message> for Note {
    fn from(message: &Message) -> Note {
        let [text, hint, file] = [message.text(), message.hint(), message.file()].map(String::from);
        Note { text, hint, file, line: message.line(), column: message.column() }
    }
}

impl Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Note { text, hint, file, line, column } = self;
        let place = if *line == 0 { String::new() } else { format!(":{line}:{column}") };
        write!(f, "{file}{place}: {text}{}{hint}", if hint.is_empty() { "" } else { "; " })
    }
}

pub fn error(text: impl Display) {
    push_error(&[format!("Antics: {text}").to_variant()]);
}

pub fn warn(text: impl Display) {
    push_warning(&[format!("Antics: {text}").to_variant()]);
}

/// Reports a mistake.
pub fn checked<T>(outcome: Result<T, impl Into<Mistake>>) -> Option<T> {
    outcome.map_err(|mistake| error(mistake.into().0)).ok()
}

/// With its file and line.
pub fn placed(message: &Message) -> String {
    Note::from(message).to_string()
}

pub fn lost(losses: &[Loss]) -> Vec<String> {
    losses.iter().map(Loss::to_string).inspect(|loss| warn(format!("not kept: {loss}"))).collect()
}
