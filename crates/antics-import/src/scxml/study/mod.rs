//! What a model declares and a chart does not: its events, and the types of its variables.

pub mod events;
pub mod flows;
pub mod types;
mod unset;
