//! What each contender in Rust shares. A contender in any language is run as
//!
//! ```text
//! CONTENDER MODEL TICKS RUNS [PARAM=VALUE]...
//! ```
//!
//! It makes so many runs, with the seeds 1, 2, 3 and so on, and times only their ticks. It prints one line:
//! the nanoseconds for one agent's tick, then `NAME=VALUE` for the mean of each statistic. Agents are counted
//! after each tick.

pub mod host;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

/// wyrand, as the `fastrand` crate has it.
pub struct Rng(pub u64);

impl Rng {
    #[inline]
    fn bits(&mut self) -> u32 {
        self.0 = self.0.wrapping_add(0xa076_1d64_78bd_642f);
        let wide = u128::from(self.0) * u128::from(self.0 ^ 0xe703_7ed1_a0b4_28db);
        ((wide >> 64) ^ wide) as u32
    }

    #[inline]
    pub fn below(&mut self, n: usize) -> usize {
        ((u64::from(self.bits()) * n as u64) >> 32) as usize
    }

    /// From 0 up to, but not including, 1.
    #[inline]
    pub fn fraction(&mut self) -> f64 {
        f64::from(self.bits()) / 4_294_967_296.0
    }

    #[inline]
    pub fn chance(&mut self, share: f64) -> bool {
        f64::from(self.bits()) < share * 4_294_967_296.0
    }

    #[inline]
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).rev().for_each(|last| items.swap(last, self.below(last + 1)));
    }
}

pub type Statistics = Vec<(&'static str, f64)>;

/// One run: what it is given, and what it has measured.
pub struct Run {
    pub model: String,
    pub seed: u64,
    pub ticks: u32,
    pub params: BTreeMap<String, usize>,
    time: Duration,
    work: usize,
}

impl Run {
    pub fn param(&self, name: &str) -> usize {
        self.params[name]
    }

    /// Times all the ticks. Each is given its number, from 1, and gives how many agents there are after it.
    #[inline]
    pub fn time(&mut self, mut tick: impl FnMut(u32) -> usize) {
        let (began, mut work) = (Instant::now(), 0);
        for now in 1..=self.ticks {
            work += tick(now);
        }
        self.time += began.elapsed();
        self.work += work;
    }
}

/// The whole of a contender's `main`.
pub fn contend(mut make_run: impl FnMut(&mut Run) -> Statistics) {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [model, ticks, runs, params @ ..] = &arguments[..] else {
        eprintln!("usage: MODEL TICKS RUNS [PARAM=VALUE]...");
        std::process::exit(2);
    };
    let number = |text: &str| text.parse::<usize>().expect("a whole number");
    let params = params.iter().map(|param| param.split_once('=').expect("PARAM=VALUE"));
    let mut run = Run {
        model: model.clone(),
        seed: 0,
        ticks: number(ticks) as u32,
        params: params.map(|(name, value)| (name.into(), number(value))).collect(),
        time: Duration::ZERO,
        work: 0,
    };
    let (runs, mut sums) = (number(runs), BTreeMap::<_, f64>::new());
    for seed in 1..=runs {
        run.seed = seed as u64;
        make_run(&mut run).into_iter().for_each(|(name, value)| *sums.entry(name).or_default() += value);
    }
    let means: Vec<_> = sums.iter().map(|(name, sum)| format!("{name}={:.6}", sum / runs as f64)).collect();
    println!("{:.3} {}", run.time.as_nanos() as f64 / run.work as f64, means.join(" "));
}
