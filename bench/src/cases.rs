//! The models, and their params for a number of agents.

const MOST_RUNS: usize = 1000;

type Params = Vec<(&'static str, f64)>;

pub struct Case {
    pub model: &'static str,
    pub ticks: u32,
    /// Without it, only Antics and plain Rust have the model.
    pub has_peers: bool,
    /// A smaller size is run many times, to make up this many agents.
    sample: usize,
    /// Each is rounded down.
    params: fn(agents: f64) -> Params,
}

pub const CASES: &[Case] = &[
    // The ants of a nest share their luck, so deliveries vary far more than the other statistics.
    Case { model: "colony", ticks: 100, has_peers: true, sample: 1_000_000, params: colony },
    Case { model: "chase", ticks: 290, has_peers: true, sample: 10_000, params: |n| vec![("dots", n)] },
    Case { model: "guard", ticks: 1200, has_peers: true, sample: 10_000, params: |n| vec![("guards", n)] },
    Case { model: "wolves", ticks: 100, has_peers: true, sample: 10_000, params: wolves },
    Case { model: "schelling", ticks: 40, has_peers: true, sample: 10_000, params: schelling },
    // These two show whether the gains are general.
    Case { model: "epidemic", ticks: 100, has_peers: false, sample: 10_000, params: epidemic },
    Case { model: "rockets", ticks: 200, has_peers: false, sample: 10_000, params: |n| vec![("rockets", n)] },
];

fn colony(agents: f64) -> Params {
    let side = (2048.0 * (agents / 1e6).sqrt()).round().max(40.0);
    vec![
        ("width", side),
        ("height", side),
        ("nests", (agents / 50.0).max(1.0)),
        ("first_ants", agents.min(50.0)),
        ("foods", (agents * 43.0 / 1e3).max(15.0)),
        ("waters", (agents * 287.0 / 1e4).max(10.0)),
        ("poisons", agents * 46.0 / 1e5),
        ("max_ants", agents),
    ]
}

fn wolves(agents: f64) -> Params {
    let (side, sheep) = ((agents * 2500.0 / 380.0).sqrt().round(), (agents * 300.0 / 380.0).round());
    vec![("side", side), ("first_sheep", sheep), ("first_wolves", agents - sheep)]
}

fn schelling(agents: f64) -> Params {
    vec![("side", (agents / 0.8).sqrt().round())]
}

fn epidemic(agents: f64) -> Params {
    vec![("side", (agents * 10.0).sqrt().round()), ("people", agents)]
}

impl Case {
    pub fn runs(&self, agents: usize) -> usize {
        self.sample.div_ceil(agents).min(MOST_RUNS)
    }

    pub fn arguments(&self, agents: usize, runs: usize) -> Vec<String> {
        let params = (self.params)(agents as f64);
        let params = params.iter().map(|(name, value)| format!("{name}={}", *value as usize));
        [self.model.into(), self.ticks.to_string(), runs.to_string()].into_iter().chain(params).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_colony_has_a_least_size() {
        let arguments = |agents| CASES[0].arguments(agents, 1)[3..].join(" ");
        let least = "width=40 height=40 nests=1 first_ants=10 foods=15 waters=10 poisons=0 max_ants=10";
        assert_eq!(arguments(10), least);
        assert!(
            arguments(1_000_000)
                .contains("2048 nests=20000 first_ants=50 foods=43000 waters=28700 poisons=460")
        );
    }
}
