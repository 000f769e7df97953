//! Measures what idle agents and a host's calls cost: `cargo run --release -p antics --example cost`.

use std::hint::black_box;
use std::time::Instant;

use antics::{Agent, Model, Result, Sim};

const AGENTS: usize = 100_000;
const ROUNDS: usize = 101;

/// Prints the time of a round that covers every agent once.
fn measure(what: &str, mut round: impl FnMut() -> Result<()>) -> Result<()> {
    let mut times = Vec::new();
    for _ in 0..ROUNDS {
        let began = Instant::now();
        round()?;
        times.push(began.elapsed().as_secs_f64() * 1e9 / AGENTS as f64);
    }
    times.sort_by(f64::total_cmp);
    println!("{what:44} {:7.2} ns an agent (at best {:.2})", times[ROUNDS / 2], times[0]);
    Ok(())
}

fn crowd(model: &Model) -> Result<(Sim, Vec<Agent>)> {
    let mut sim = model.start(1)?;
    let agents = (0..AGENTS).map(|_| sim.spawn(model.machines()[0])).collect::<Result<_>>()?;
    Ok((sim, agents))
}

fn measure_ticks(what: &str, sim: &mut Sim) -> Result<()> {
    sim.tick();
    sim.drain();
    measure(what, || {
        sim.tick();
        assert!(sim.drain().is_empty(), "they are not idle");
        Ok(())
    })
}

fn main() -> Result<()> {
    let sleeper =
        "event poke; machine Cat { state Asleep { on poke -> Awake; after 600s -> Awake }; state Awake {} }";
    measure_ticks("tick: no rule due", &mut crowd(&Model::compile(sleeper)?)?.0)?;

    let model = Model::compile(include_str!("guard.antics"))?;
    let (mut sim, guards) = crowd(&model)?;
    guards.iter().try_for_each(|&guard| sim.set(guard, "route", vec![[0.0, 0.0], [50.0, 0.0]]))?;
    measure_ticks("tick: a calm guard that waits on a task", &mut sim)?;

    let (sees, at) = (model.key("Guard", "sees_player")?, model.key("Guard", "player_at")?);
    let hp = model.key::<i32>("Guard", "hp")?;
    let mut each = |what, call: &dyn Fn(&mut Sim, Agent) -> Result<()>| {
        measure(what, || guards.iter().try_for_each(|&guard| call(&mut sim, guard)))
    };
    each("set a bool by key", &|sim, guard| sim.set(guard, sees, black_box(false)))?;
    each("set a vec2 by key", &|sim, guard| sim.set(guard, at, black_box([1.0, 2.0])))?;
    each("set a bool by name", &|sim, guard| sim.set(guard, "sees_player", black_box(false)))?;
    each("get an int by key", &|sim, guard| sim.get(guard, hp).map(|hp| _ = black_box(hp)))?;
    each("get an int by name", &|sim, guard| sim.get::<i32>(guard, "hp").map(|hp| _ = black_box(hp)))
}
