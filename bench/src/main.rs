//! Times Antics beside plain Rust, in one run. Usage: antics-bench [ROUNDS] [PART OF A CASE'S NAME]

use std::process::Command;
use std::sync::Arc;
use std::time::Instant;

use antics_compile::{NoSources, Source, compile};
use antics_engine::{Options, Path, Sim};
use antics_examples::Example;

const TICKS: u32 = 100;
const MILLION_ANTS: &str =
    "width=2048 height=2048 nests=20000 first_ants=50 foods=43000 waters=28700 poisons=460 max_ants=1000000";
const MILLION_DOTS: &str = "dots=1000000";

fn start(example: &str, settings: &str, options: Options) -> Sim {
    let text = Example::named(example).expect("a built-in example").text;
    let program = compile(&Source::new(example, text), &NoSources).program.expect("an example compiles");
    let pairs = settings.split_whitespace().filter_map(|setting| setting.split_once('='));
    let settings: Vec<_> =
        pairs.map(|(name, value)| program.setting(name, value).expect("a param")).collect();
    Sim::start(Arc::new(program), 1, &settings, options).expect("an example starts")
}

/// Nanoseconds an agent-tick, the start aside.
fn antics(example: &str, settings: &str, options: Options) -> f64 {
    let mut sim = start(example, settings, options);
    let (began, mut agent_ticks) = (Instant::now(), 0);
    for _ in 0..TICKS {
        sim.tick();
        agent_ticks += sim.population();
    }
    began.elapsed().as_nanos() as f64 / agent_ticks as f64
}

fn plain(example: &str) -> f64 {
    let output =
        Command::new(env!("PLAIN")).args([example, &TICKS.to_string()]).output().expect("the yardstick runs");
    let printed = String::from_utf8_lossy(&output.stdout);
    printed.split(' ').next().and_then(|each| each.parse().ok()).expect("the yardstick prints its time")
}

/// Milliseconds to compile the default colony, start it and run 1,000 ticks.
fn small_colony() -> f64 {
    let began = Instant::now();
    let mut sim = start("colony", "", Options::default());
    (0..1000).for_each(|_| sim.tick());
    std::hint::black_box(sim.state_hash());
    began.elapsed().as_secs_f64() * 1000.0
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Times the two in turn, round after round, so that a busy machine slows both.
fn compare(name: &str, rounds: usize, example: &str, settings: &str, options: Options) {
    let pairs: Vec<(f64, f64)> =
        (0..rounds).map(|_| (antics(example, settings, options), plain(example))).collect();
    let ratios: Vec<f64> = pairs.iter().map(|(ours, plain)| ours / plain).collect();
    let (lowest, highest) =
        ratios.iter().fold((f64::MAX, 0.0_f64), |(low, high), &ratio| (low.min(ratio), high.max(ratio)));
    let (ours, plain) = pairs.into_iter().unzip();
    println!(
        "| {name} | {:.1} | {:.1} | {:.2} ({lowest:.2} to {highest:.2}) |",
        median(ours),
        median(plain),
        median(ratios)
    );
}

fn main() {
    let mut arguments = std::env::args().skip(1);
    let rounds = arguments.next().map_or(5, |rounds| rounds.parse().expect("ROUNDS is a number")).max(1);
    let wanted = arguments.next().unwrap_or_default();
    let one = Options::default();
    let colonies = [
        ("colony, one thread", one),
        ("colony, two threads", Options { threads: 2, ..one }),
        ("colony, without AVX2", Options { avx2: false, ..one }),
        ("colony, scalar path", Options { path: Path::Scalar, ..one }),
    ];
    println!(
        "| A million agents, {TICKS} ticks | Antics, ns an agent-tick | Plain Rust | Ratio (range) |\n|---|---|---|---|"
    );
    for (name, options) in colonies.into_iter().filter(|(name, _)| name.contains(&wanted)) {
        compare(name, rounds, "colony", MILLION_ANTS, options);
    }
    if "chase, one thread".contains(&wanted) {
        compare("chase, one thread", rounds, "chase", MILLION_DOTS, one);
    }
    println!(
        "\nThe default colony, from text to tick 1,000: {:.2} ms",
        median((0..21).map(|_| small_colony()).collect())
    );
    println!("AVX2 was {}.", if start("cycle", "", one).uses_avx2() { "used" } else { "not found" });
}
