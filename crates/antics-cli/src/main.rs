//! The `antics` command: a thin front on the compiler and the engine.

mod arguments;
mod check;
mod claims;
mod compiling;
mod console;
mod diagram;
mod drive;
mod gallery;
mod import;
mod input;
mod map;
mod model;
mod output;
mod play;
mod progress;
mod recorder;
mod records;
mod replay;
mod reports;
mod run;
mod start;
mod test;
mod why;

use std::io::{IsTerminal, stdin, stdout};
use std::process::ExitCode;

use clap::Parser;

use crate::arguments::{Arguments, Command};
use crate::console::Failure;

fn main() -> ExitCode {
    let command = Arguments::parse().command.or_else(|| {
        let verb = if stdin().is_terminal() && stdout().is_terminal() { "play" } else { "run" };
        Arguments::parse_from(["antics", verb, "colony"]).command
    });
    let outcome = match command {
        Some(Command::Run(arguments)) => run::run(&arguments),
        Some(Command::Play(arguments)) => play::play(&arguments),
        Some(Command::Check { paths }) => check::check(&paths),
        Some(Command::Test(arguments)) => test::test(&arguments),
        Some(Command::Drive(arguments)) => drive::drive(&arguments),
        Some(Command::Why(arguments)) => why::why(&arguments),
        Some(Command::Diagram(arguments)) => diagram::diagram(&arguments),
        Some(Command::Import(arguments)) => import::import(&arguments),
        Some(Command::Map(arguments)) => map::map(&arguments),
        Some(Command::New { name, from }) => gallery::new(&name, from.as_deref()),
        Some(Command::Examples) | None => gallery::list(),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
