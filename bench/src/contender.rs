//! Runs a contender, and reads its report. `bench_rules` describes both.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt;
use std::io::ErrorKind;
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::cases::Case;

/// A shell's status for a command that it cannot find.
const NOT_FOUND: i32 = 127;

#[derive(Clone)]
pub enum Trouble {
    /// This machine lacks a tool, which is no fault of the contender's.
    Missing(String),
    Failed(String),
}

impl fmt::Display for Trouble {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (Trouble::Missing(why) | Trouble::Failed(why)) = self;
        out.write_str(why)
    }
}

/// The last line that it prints, since Godot begins with a banner.
pub fn output(command: &mut Command) -> Result<String, Trouble> {
    let name = command.get_program().display().to_string();
    match command.stdin(Stdio::null()).stderr(Stdio::inherit()).output() {
        Ok(output) if output.status.success() => {
            Ok(String::from_utf8_lossy(&output.stdout).trim_end().lines().last().unwrap_or_default().into())
        }
        Ok(output) if output.status.code() == Some(NOT_FOUND) => {
            Err(Trouble::Missing(format!("{name} lacks a tool that it needs")))
        }
        Ok(output) => Err(Trouble::Failed(format!("{name} ended with {}", output.status))),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            Err(Trouble::Missing(format!("{name} was not found")))
        }
        Err(error) => Err(Trouble::Failed(format!("{name}: {error}"))),
    }
}

pub type Statistics = BTreeMap<String, f64>;

pub struct Report {
    pub nanoseconds: f64,
    pub means: Statistics,
    pub runs: usize,
    /// For the whole process.
    pub seconds: f64,
}

fn parse(line: &str) -> Option<(f64, Statistics)> {
    let mut words = line.split_whitespace();
    let nanoseconds = words.next()?.parse().ok().filter(|time: &f64| time.is_finite())?;
    let mean =
        |word: &str| word.split_once('=').and_then(|(name, mean)| Some((name.into(), mean.parse().ok()?)));
    Some((nanoseconds, words.map(mean).collect::<Option<_>>()?))
}

pub struct Program {
    pub command: Vec<OsString>,
    /// Its own, beside the model's.
    pub params: Vec<String>,
    pub version: Option<String>,
}

impl Program {
    pub fn new(command: Vec<OsString>, version: String) -> Program {
        Program { command, params: Vec::new(), version: Some(version) }
    }

    pub fn run(&self, case: &Case, agents: usize, runs: usize) -> Result<Report, Trouble> {
        let (mut command, began) = (Command::new(&self.command[0]), Instant::now());
        let line =
            output(command.args(&self.command[1..]).args(case.arguments(agents, runs)).args(&self.params))?;
        let (nanoseconds, means) =
            parse(&line).ok_or_else(|| Trouble::Failed(format!("it printed `{line}`")))?;
        Ok(Report { nanoseconds, means, runs, seconds: began.elapsed().as_secs_f64() })
    }
}
