//! The commands and their flags.

use std::path::PathBuf;

use antics_engine::{LAST_TICK, Options, Path};
use clap::{Args, Parser, Subcommand, ValueEnum};

/// State machines for game characters, written as plain text. With no command, it shows the ant colony.
#[derive(Parser)]
#[command(name = "antics", version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Watch a model in the terminal
    Play(Start),
    /// Run a model without a window, then print its metrics and the time spent in each state
    Run(Run),
    /// Report every mistake in some models
    Check {
        /// Models, or folders to search for them
        #[arg(default_value = ".")]
        paths: Vec<PathBuf>,
    },
    /// Run the `test` blocks of some models
    Test(Test),
    /// Be a model's host, over JSON lines on standard input and output
    Drive(Start),
    /// Turn an SCXML chart into a model
    Import(crate::import::Import),
    /// Show what a map file holds, or a cheapest path on it
    Map(crate::map::Inspect),
    /// Start a model of your own
    New {
        /// The file to make; `.antics` is added if it is missing
        name: PathBuf,
        /// Copy a built-in example, with its art
        #[arg(long, value_name = "EXAMPLE")]
        from: Option<String>,
    },
    /// List the built-in models
    Examples,
}

/// What it takes to start a sim.
#[derive(Args)]
pub struct Start {
    /// An .antics file, or the name of a built-in example
    pub model: PathBuf,
    /// The same seed always gives the same run
    #[arg(long, default_value_t = 1, value_name = "N")]
    pub seed: u64,
    /// Give a param a value; repeat it for several
    #[arg(long, value_name = "NAME=VALUE")]
    pub set: Vec<String>,
    /// How many threads to use [default: all]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024), help_heading = ENGINE)]
    threads: Option<u16>,
    /// Run agents one at a time, in batches, or whichever is faster
    #[arg(long, value_enum, default_value_t = Engine::Auto, help_heading = ENGINE)]
    engine: Engine,
    /// Do without AVX2, even if the processor has it
    #[arg(long, help_heading = ENGINE)]
    no_avx2: bool,
}

const ENGINE: &str = "Engine (no effect on results)";
const FILES: &str = "Files (`-` is standard output)";

#[derive(Clone, Copy, ValueEnum)]
enum Engine {
    Auto,
    Scalar,
    Batch,
}

impl Start {
    pub fn options(&self) -> Options {
        let all = || std::thread::available_parallelism().map_or(1, usize::from);
        let path = match self.engine {
            Engine::Auto => Path::Auto,
            Engine::Scalar => Path::Scalar,
            Engine::Batch => Path::Batch,
        };
        Options {
            threads: self.threads.map_or_else(all, usize::from),
            path,
            avx2: !self.no_avx2,
            ..Options::default()
        }
    }
}

#[derive(Args)]
pub struct Test {
    /// Models, or folders to search for them
    #[arg(default_value = ".")]
    pub paths: Vec<PathBuf>,
    /// Run only the tests with this in their names
    #[arg(long, value_name = "TEXT")]
    pub only: Option<String>,
    /// Run each test with this seed alone
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

#[derive(Args)]
pub struct Run {
    /// How many ticks to run
    #[arg(long, default_value_t = 1000, value_name = "N", value_parser = ticks)]
    pub ticks: u32,
    /// Print the result as one line of JSON
    #[arg(long)]
    pub json: bool,
    /// Write the metrics as CSV, a row a tick
    #[arg(long, value_name = "FILE", help_heading = FILES)]
    pub metrics: Option<PathBuf>,
    /// Write a line of JSON for each transition
    #[arg(long, value_name = "FILE", help_heading = FILES)]
    pub trace: Option<PathBuf>,
    /// Write the world and every agent as a line of JSON, at the start and after each tick
    #[arg(long, value_name = "FILE", help_heading = FILES)]
    pub dump: Option<PathBuf>,
    /// Draw the last tick
    #[arg(long, value_name = "FILE", help_heading = FILES)]
    pub png: Option<PathBuf>,
    /// Draw the whole run
    #[arg(long, value_name = "FILE", help_heading = FILES)]
    pub gif: Option<PathBuf>,
    #[command(flatten)]
    pub start: Start,
}

fn ticks(text: &str) -> Result<u32, String> {
    let ticks = text.replace('_', "").parse().ok().filter(|&ticks| ticks <= LAST_TICK);
    ticks.ok_or_else(|| format!("give a whole number of ticks, at most {LAST_TICK}"))
}

impl Run {
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> + Clone {
        [&self.metrics, &self.trace, &self.dump, &self.png, &self.gif].into_iter().flatten()
    }
}
