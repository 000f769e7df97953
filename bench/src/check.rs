//! Whether two contenders follow the same rules. Their random numbers differ, so they can agree only as
//! closely as plain Rust agrees with itself from one seed to the next.

use crate::cases::Case;
use crate::contender::{Program, Report, Statistics, Trouble};

/// How many standard errors apart two means may be. A whole table makes hundreds of comparisons.
const ERRORS: f64 = 5.0;
/// A share of the mean that is always allowed. It covers events too rare to show in the sampled runs, and the
/// order of two events that fall on one tick.
const SLACK: f64 = 0.002;
/// Above this many agents the spread is scaled, because sampling it would take too long.
const LARGEST_SAMPLED: usize = 1000;

/// Each statistic's standard deviation over single runs, as a share of its mean.
pub struct Spread(Statistics);

impl Spread {
    pub fn measure(plain: &Program, case: &Case, agents: usize) -> Result<Spread, Trouble> {
        let sampled = agents.min(LARGEST_SAMPLED);
        let seeds = if sampled < 100 { 100 } else { 30 };
        let means = (1..=seeds).map(|runs| Ok(plain.run(case, sampled, runs)?.means));
        Ok(Spread::of(&means.collect::<Result<Vec<_>, _>>()?, sampled as f64 / agents as f64))
    }

    /// A contender gives only means. Those of the first 1, 2, 3... seeds give away each seed's own value.
    fn of(running_means: &[Statistics], share_of_agents: f64) -> Spread {
        let seeds = running_means.len();
        let spread = |(name, &mean): (&String, &f64)| {
            let sum = |runs: usize| if runs == 0 { 0.0 } else { running_means[runs - 1][name] * runs as f64 };
            let squares: f64 = (1..=seeds).map(|seed| (sum(seed) - sum(seed - 1) - mean).powi(2)).sum();
            let deviation = (squares / (seeds - 1) as f64 * share_of_agents).sqrt();
            (name.clone(), if mean == 0.0 { 0.0 } else { deviation / mean.abs() })
        };
        Spread(running_means[seeds - 1].iter().map(spread).collect())
    }

    /// A statistic that only one of them has is not a number, and so never agrees.
    pub fn compare(&self, plain: &Report, other: &Report) -> Vec<Gap> {
        let error = (1.0 / plain.runs as f64 + 1.0 / other.runs as f64).sqrt();
        let extras = other.means.keys().filter(|name| !self.0.contains_key(*name));
        let gap = |name: &String| {
            let [expected, found, spread] = [&plain.means, &other.means, &self.0]
                .map(|statistics| statistics.get(name).copied().unwrap_or(f64::NAN));
            Gap { name: name.clone(), expected, found, allowed: SLACK + ERRORS * spread * error }
        };
        self.0.keys().chain(extras).map(gap).collect()
    }
}

pub struct Gap {
    pub name: String,
    pub expected: f64,
    pub found: f64,
    /// As a share of `expected`.
    pub allowed: f64,
}

impl Gap {
    pub fn share(&self) -> f64 {
        if self.found == self.expected { 0.0 } else { ((self.found - self.expected) / self.expected).abs() }
    }

    pub fn agrees(&self) -> bool {
        self.share() <= self.allowed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn report(runs: usize, means: &[(&str, f64)]) -> Report {
        let means = means.iter().map(|&(name, mean)| (name.into(), mean)).collect();
        Report { nanoseconds: 1.0, means, runs, seconds: 1.0 }
    }

    /// The seeds give 90, 110 and 100, whose deviation is a tenth of their mean.
    fn spread(share_of_agents: f64) -> Spread {
        Spread::of(&[90.0, 100.0, 100.0].map(|mean| report(1, &[("sheep", mean)]).means), share_of_agents)
    }

    fn agrees(spread: &Spread, runs: [usize; 2], means: &[(&str, f64)]) -> bool {
        spread.compare(&report(runs[0], &[("sheep", 100.0)]), &report(runs[1], means)).iter().all(Gap::agrees)
    }

    #[test]
    fn running_means_give_the_spread_of_single_runs() {
        assert!((spread(1.0).0["sheep"] - 0.1).abs() < 1e-9);
    }

    #[test]
    fn more_runs_allow_less() {
        for sheep in [90.0, 110.0] {
            assert!(agrees(&spread(1.0), [1000, 10], &[("sheep", sheep)]));
            assert!(!agrees(&spread(1.0), [1000, 1000], &[("sheep", sheep)]));
        }
    }

    #[test]
    fn more_agents_allow_less() {
        assert!(agrees(&spread(0.01), [1, 1], &[("sheep", 103.0)]));
        assert!(!agrees(&spread(0.001), [1, 1], &[("sheep", 103.0)]));
    }

    #[test]
    fn a_statistic_that_never_varies_has_only_the_slack() {
        let spread = Spread::of(&[100.0; 3].map(|mean| report(1, &[("sheep", mean)]).means), 1.0);
        assert!(agrees(&spread, [1, 1], &[("sheep", 100.1)]));
        assert!(!agrees(&spread, [1, 1], &[("sheep", 100.3)]));
    }

    #[test]
    fn a_missing_extra_or_undefined_statistic_disagrees() {
        for means in [&[][..], &[("sheep", 100.0), ("goats", 1.0)], &[("sheep", f64::NAN)]] {
            assert!(!agrees(&spread(1.0), [1, 1], means));
        }
    }
}
