//! How the large colony scales: with threads, in memory, from tick to tick, and with its size.
//! Usage: limits [ROUNDS]

use std::sync::Arc;
use std::time::Instant;

use antics_compile::{NoSources, Program, Source, compile};
use antics_engine::{Options, Sim};
use antics_examples::Example;

const MILLION: usize = 1_000_000;
const TICKS: usize = 100;

/// At the density of the benchmark's colony.
fn colony(program: &Arc<Program>, ants: usize, options: Options) -> Sim {
    let side = (2048.0 * (ants as f64 / 1e6).sqrt()).round() as usize;
    let params = [
        ("width", side),
        ("height", side),
        ("nests", ants / 50),
        ("first_ants", 50),
        ("foods", ants * 43 / 1000),
        ("waters", ants * 287 / 10_000),
        ("poisons", ants * 46 / 100_000),
        ("max_ants", ants),
    ];
    let settings = params.map(|(name, value)| program.setting(name, &value.to_string()).expect("a param"));
    Sim::start(program.clone(), 1, &settings, options).expect("the colony starts")
}

/// Nanoseconds an ant, for each tick.
fn ticks(mut sim: Sim, count: usize) -> Vec<f64> {
    let tick = |_| {
        let began = Instant::now();
        sim.tick();
        began.elapsed().as_nanos() as f64 / sim.population() as f64
    };
    (0..count).map(tick).collect()
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Prints the median of a figure's rounds, and their range.
fn report(name: &str, rounds: usize, round: impl FnMut(usize) -> f64) {
    let values: Vec<f64> = (0..rounds).map(round).collect();
    let (low, high) =
        values.iter().fold((f64::MAX, 0.0_f64), |(low, high), &value| (low.min(value), high.max(value)));
    println!("| {name} | {:.2} ({low:.2} to {high:.2}) |", median(values));
}

fn main() {
    let rounds =
        std::env::args().nth(1).map_or(7, |rounds| rounds.parse().expect("ROUNDS is a number")).max(1);
    let text = Example::named("colony").expect("a built-in example").text;
    let program =
        Arc::new(compile(&Source::new("colony", text), &NoSources).program.expect("the colony compiles"));
    let (one, two) = (Options::default(), Options { threads: 2, ..Options::default() });
    let cost = |ants: usize, options| {
        // A small colony runs for longer, so that its time can be measured.
        let times = ticks(colony(&program, ants, options), TICKS * (100_000 / ants).max(1));
        times.iter().sum::<f64>() / times.len() as f64
    };

    println!("| The colony | Median (range) |\n|---|---|");
    for ants in [MILLION, 100_000, 60_000, 1000] {
        report(&format!("{ants} ants: two threads, times as fast as one"), rounds, |_| {
            cost(ants, one) / cost(ants, two)
        });
    }
    report("1000000 ants: the slowest tick, times the median", rounds, |_| {
        let times = ticks(colony(&program, MILLION, one), TICKS);
        times.iter().copied().fold(0.0, f64::max) / median(times)
    });
    report("1000000 ants: bytes an ant at the peak, grid included", 1, |_| {
        let used = allocation_counter::measure(|| drop(ticks(colony(&program, MILLION, one), TICKS)));
        used.bytes_max as f64 / MILLION as f64
    });
    report("1000000 ants: without AVX2, times as slow", rounds, |_| {
        cost(MILLION, Options { avx2: false, ..one }) / cost(MILLION, one)
    });
    report("10000000 ants: an ant's tick, times that among 1000000", rounds.div_ceil(3), |_| {
        cost(10 * MILLION, one) / cost(MILLION, one)
    });
}
