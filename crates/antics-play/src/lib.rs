//! Watches a sim in the terminal.
//!
//! `terminal` owns the screen and the clock, and feeds keys and time to a `player`, which `screen` draws.

mod bands;
mod colors;
mod controls;
mod keys;
mod lens;
mod line;
mod log;
mod pace;
mod panel;
mod player;
mod screen;
mod terminal;
#[cfg(test)]
mod tests;
mod world;

use std::io;

use antics_engine::{Report, Sim};

use crate::colors::Colors;
use crate::player::Player;

/// The faults and broken `always` lines of all the runs that were watched.
#[derive(Debug, Default)]
pub struct Summary {
    /// The first few, each with its run's seed. One that a restart repeats is listed once.
    pub troubles: Vec<(u64, Report)>,
    /// How many more there were.
    pub unlisted: u64,
}

impl Summary {
    const LISTED: usize = 10;

    fn add(&mut self, seed: u64, report: Report) {
        let trouble = (seed, report);
        if self.troubles.contains(&trouble) {
            return;
        }
        if self.troubles.len() < Self::LISTED {
            self.troubles.push(trouble);
        } else {
            self.unlisted += 1;
        }
    }
}

/// Plays `sim` on standard output, which must be a terminal, until the user quits.
/// `restart` starts the same model with a seed, or says in a line why it cannot.
pub fn play(title: &str, sim: Sim, restart: impl FnMut(u64) -> Result<Sim, String>) -> io::Result<Summary> {
    let colors =
        Colors::detect(|name| std::env::var_os(name).map(|value| value.to_string_lossy().into_owned()));
    let mut player = Player::new(title, sim, Box::new(restart), colors);
    terminal::run(&mut player)?;
    Ok(player.summary)
}
