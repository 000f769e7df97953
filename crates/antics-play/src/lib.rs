//! Watches a sim in the terminal.
//!
//! `terminal` owns the screen and the clock, and feeds keys and time to a `player`, which `screen` draws. What it
//! plays is a `show`: a `live` model, whose files a `watch` looks at, or a `rerun` of a recording.

mod bands;
mod colors;
mod controls;
mod keys;
mod lens;
mod line;
mod live;
mod log;
mod pace;
mod panel;
mod player;
mod rerun;
mod screen;
mod show;
mod terminal;
#[cfg(test)]
mod tests;
mod watch;
mod world;

use std::io;
use std::sync::Arc;

use antics_compile::Program;
use antics_engine::Report;

use crate::colors::Colors;
pub use crate::live::{Edition, Live, Reading};
use crate::player::Player;
pub use crate::rerun::Rerun;
pub use crate::show::Show;
pub use crate::watch::Watch;

/// A fault or a broken `always`.
#[derive(Debug)]
pub struct Trouble {
    pub seed: u64,
    /// The one that `report` speaks of.
    pub program: Arc<Program>,
    pub report: Report,
}

/// The troubles of all the runs that were watched.
#[derive(Debug, Default)]
pub struct Summary {
    /// The first few. One that a restart or a rewind repeats is listed once.
    pub troubles: Vec<Trouble>,
    /// How many more there were.
    pub unlisted: u64,
}

impl Summary {
    const LISTED: usize = 10;

    fn add(&mut self, seed: u64, program: &Arc<Program>, report: Report) {
        let is_it = |known: &Trouble| {
            (known.seed, &known.report) == (seed, &report)
                && known.program.source.text() == program.source.text()
        };
        if self.troubles.iter().any(is_it) {
            return;
        }
        if self.troubles.len() < Self::LISTED {
            self.troubles.push(Trouble { seed, program: program.clone(), report });
        } else {
            self.unlisted += 1;
        }
    }
}

/// Plays on standard output, which must be a terminal, until the user quits. Gives the show back as it ended.
pub fn play<'a>(title: &str, show: Show<'a>) -> io::Result<(Show<'a>, Summary)> {
    let colors =
        Colors::detect(|name| std::env::var_os(name).map(|value| value.to_string_lossy().into_owned()));
    let mut player = Player::new(title, show, colors);
    terminal::run(&mut player)?;
    Ok((player.show, player.summary))
}
