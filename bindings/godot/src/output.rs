//! Messages, in Godot's output.

use std::fmt::Display;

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
    let hint = if message.hint().is_empty() { String::new() } else { format!("; {}", message.hint()) };
    format!("{}:{}:{}: {}{hint}", message.file(), message.line(), message.column(), message.text())
}

pub fn lost(losses: &[Loss]) -> Vec<String> {
    losses.iter().map(Loss::to_string).inspect(|loss| warn(format!("not kept: {loss}"))).collect()
}
