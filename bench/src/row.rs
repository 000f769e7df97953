//! Measures one model at one size, for every contender.

use crate::cases::Case;
use crate::contender::{Program, Report, Trouble};
use crate::machine;
use crate::options::Options;
use crate::peers::Peer;

/// A peer makes fewer runs and rounds where they would take more than this share of the budget.
const REPEATS: f64 = 0.1;
/// A first guess at a peer's cost comes from one run of at most this size.
const PILOT: usize = 1000;

/// The first two columns. They run in every round, whatever it costs.
pub const ANTICS: usize = 0;
pub const PLAIN: usize = 1;

/// One contender at one model.
pub struct Column<'a> {
    pub peer: &'a Peer,
    program: &'a Result<Program, Trouble>,
    cost: Option<Cost>,
}

/// In seconds.
struct Cost {
    start: f64,
    an_agent: f64,
}

impl Cost {
    fn new(start: f64, case: &Case, agents: usize, report: &Report) -> Cost {
        let whole = (report.seconds - start) / (agents * report.runs) as f64;
        Cost { start, an_agent: whole.max(report.nanoseconds * 1e-9 * f64::from(case.ticks)) }
    }
}

pub enum Cell {
    /// A report for each round.
    Timed(Vec<Report>),
    TooBig,
    Trouble(Trouble),
}

impl Cell {
    pub fn reports(&self) -> &[Report] {
        if let Cell::Timed(reports) = self { reports } else { &[] }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Plan {
    runs: usize,
    rounds: usize,
}

impl Plan {
    fn within(self, budget: f64, cost: &Cost, agents: usize) -> Option<Plan> {
        let (run, time) = (cost.an_agent * agents as f64, budget * REPEATS);
        let runs = ((time / run) as usize).clamp(1, self.runs);
        let rounds = ((time / (cost.start + run * runs as f64)) as usize).clamp(1, self.rounds);
        (run <= budget).then_some(Plan { runs, rounds })
    }
}

impl<'a> Column<'a> {
    pub fn new(peer: &'a Peer, program: &'a Result<Program, Trouble>) -> Self {
        Column { peer, program, cost: None }
    }

    fn run(&self, case: &Case, agents: usize, runs: usize) -> Result<Report, Trouble> {
        self.program.as_ref().map_err(Trouble::clone)?.run(case, agents, runs)
    }

    fn plan(&mut self, case: &Case, agents: usize, full: Plan, budget: f64) -> Result<Option<Plan>, Trouble> {
        let cost = match self.cost.take() {
            Some(cost) => cost,
            None => {
                let (start, pilot) = (self.run(case, 10, 1)?.seconds, agents.min(PILOT));
                Cost::new(start, case, pilot, &self.run(case, pilot, 1)?)
            }
        };
        let fits = self.peer.bytes_an_agent.saturating_mul(agents) <= machine::free_bytes();
        Ok(full.within(budget, self.cost.insert(cost), agents).filter(|_| fits))
    }
}

/// The contenders take turns, so that a busy machine slows them alike.
pub fn measure(columns: &mut [Column], case: &Case, agents: usize, options: &Options) -> Vec<Cell> {
    let full = Plan { runs: case.runs(agents), rounds: options.rounds };
    let plan = |(index, column): (usize, &mut Column)| match index {
        ANTICS | PLAIN => (full, Cell::Timed(Vec::new())),
        _ => match column.plan(case, agents, full, options.budget) {
            Ok(Some(plan)) => (plan, Cell::Timed(Vec::new())),
            Ok(None) => (full, Cell::TooBig),
            Err(trouble) => (full, Cell::Trouble(trouble)),
        },
    };
    let (plans, mut cells): (Vec<_>, Vec<_>) = columns.iter_mut().enumerate().map(plan).unzip();
    for round in 0..options.rounds {
        for ((column, plan), cell) in columns.iter_mut().zip(&plans).zip(&mut cells) {
            if let Cell::Timed(reports) = cell
                && round < plan.rounds
            {
                match column.run(case, agents, plan.runs) {
                    Ok(report) => {
                        column.cost =
                            column.cost.take().map(|cost| Cost::new(cost.start, case, agents, &report));
                        reports.push(report);
                    }
                    Err(trouble) => *cell = Cell::Trouble(trouble),
                }
            }
        }
    }
    cells
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_peer_gives_up_rounds_then_runs_and_then_its_place() {
        let full = Plan { runs: 10, rounds: 5 };
        let plan = |an_agent| full.within(60.0, &Cost { start: 0.1, an_agent }, 1000);
        assert_eq!(plan(1e-6), Some(full));
        assert_eq!(plan(2e-4), Some(Plan { runs: 10, rounds: 2 }));
        assert_eq!(plan(13e-4), Some(Plan { runs: 4, rounds: 1 }));
        assert_eq!(plan(0.05), Some(Plan { runs: 1, rounds: 1 }));
        assert_eq!(plan(0.07), None);
    }
}
