//! Walks and senses through the engine, as a model uses them.

use std::sync::Arc;
use std::time::Instant;

use antics_compile::{NoSources, Source, compile};
use antics_engine::{Options, Sim};

use crate::maps::{self, SIDE, WALL};
use crate::{TICKS, median, report};

fn start(text: &str, settings: &[(&str, &str)], threads: usize) -> Sim {
    let compiled = compile(&Source::new("bench", text), &NoSources);
    let program = compiled.program.unwrap_or_else(|| panic!("{:?}", compiled.diagnostics));
    let settings: Vec<_> =
        settings.iter().map(|(name, value)| program.setting(name, value).expect("a param")).collect();
    Sim::start(Arc::new(program), 1, &settings, Options { threads, ..Options::default() }).expect("it starts")
}

/// The milliseconds of each tick.
fn time(sim: &mut Sim, ticks: usize) -> Vec<f64> {
    let tick = |_| {
        let began = Instant::now();
        sim.tick();
        began.elapsed().as_secs_f64() * 1000.0
    };
    (0..ticks).map(tick).collect()
}

pub fn walkers(threads: usize) {
    let maze = maps::maze();
    let row = |y| "  ".chars().chain(maze.row(y).map(|tile| if tile == WALL { '#' } else { '.' })).collect();
    let rows: Vec<String> = (0..SIDE).map(row).collect();
    let text = include_str!("walkers.antics").replace("\nMAZE", &format!("\n{}", rows.join("\n")));
    let mut sim = start(&text, &[], threads);
    report(&format!("`walk_to`, threads: {threads}"), &time(&mut sim, TICKS + 1));
}

/// The sizes take turns, so that a busy machine slows them alike.
pub fn neighbours(rounds: usize) {
    let mut sims =
        ["317", "548", "1000"].map(|side| start(include_str!("neighbours.antics"), &[("side", side)], 1));
    let each = |sim: &mut Sim| median(time(sim, 21).into_iter()) * 1e6 / sim.population() as f64;
    let rounds: Vec<[f64; 3]> = (0..rounds).map(|_| sims.each_mut().map(each)).collect();
    println!("\n| Agents | ns an agent-tick | Ratio to the fewest |\n|---|---|---|");
    for (nth, sim) in sims.iter().enumerate() {
        let each = median(rounds.iter().map(|round| round[nth]));
        let ratio = median(rounds.iter().map(|round| round[nth] / round[0]));
        println!("| {} | {each:.0} | {ratio:.2} |", sim.population());
    }
}
