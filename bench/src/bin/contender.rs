//! Antics as one of the contenders. The param `threads` says how many it may use.

use std::sync::Arc;

use antics::{Agent, Key, Model, Out, Task};
use antics_compile::{NoSources, Program, Source, compile};
use antics_engine::{MachineId, Options, Sim, StateId, Value};
use antics_examples::Example;
use bench_rules::host::{self, Guards, Point, Request};
use bench_rules::{Run, Statistics};

fn text(model: &str) -> &'static str {
    match model {
        "epidemic" => include_str!("../../models/epidemic.antics"),
        "rockets" => include_str!("../../models/rockets.antics"),
        _ => Example::named(model).expect("a built-in example").text,
    }
}

/// The guards go through the public library, as a game's would.
struct Squad {
    sim: antics::Sim,
    guards: Vec<Agent>,
    sees_player: Key<bool>,
    player_at: Key<Point>,
}

impl Guards for Squad {
    type Task = Task;

    fn set_sees_player(&mut self, guard: usize, sees: bool) {
        self.sim.set(self.guards[guard], self.sees_player, sees).expect("an input");
    }

    fn set_player_at(&mut self, guard: usize, at: Point) {
        self.sim.set(self.guards[guard], self.player_at, at).expect("an input");
    }

    fn noise(&mut self, guard: usize, at: Point) {
        self.sim.send(self.guards[guard], "noise", &[at.into()]).expect("an event");
    }

    fn hit(&mut self, guard: usize, damage: i32) {
        self.sim.send(self.guards[guard], "hit", &[damage.into()]).expect("an event");
    }

    fn finish(&mut self, task: Task) {
        self.sim.finish(task, ()).expect("a task");
    }

    fn tick(&mut self, mut ask: impl FnMut(Request<Task>)) {
        self.sim.tick();
        for out in self.sim.drain() {
            ask(match out {
                Out::Command { .. } => Request::Play,
                Out::Start { agent, task, .. } => Request::MoveTo { guard: agent.number() as usize, task },
                Out::Abort { .. } => Request::Abort,
                other => panic!("{other:?}"),
            });
        }
    }

    fn count_calm(&mut self) -> usize {
        self.guards.iter().filter(|&&guard| self.sim.is_in(guard, "Calm").expect("a state")).count()
    }
}

fn guards(run: &mut Run, threads: usize) -> antics::Result<Statistics> {
    let model = Model::compile(text("guard"))?.with_threads(threads);
    let mut sim = model.start(run.seed)?;
    let guards = (0..run.param("guards")).map(|_| sim.spawn("Guard")).collect::<Result<Vec<_>, _>>()?;
    for (index, &guard) in guards.iter().enumerate() {
        sim.set(guard, "route", host::route(index))?;
    }
    let (sees_player, player_at) = (model.key("Guard", "sees_player")?, model.key("Guard", "player_at")?);
    Ok(host::play(run, &mut Squad { sim, guards, sees_player, player_at }))
}

fn metric(sim: &Sim, name: &'static str) -> (&'static str, f64) {
    let index = sim.program().metrics.iter().position(|metric| metric.name == name).expect("a metric");
    match sim.metrics().swap_remove(index) {
        Ok(Value::Int(int)) => (name, int.into()),
        Ok(Value::Float(float)) => (name, float),
        other => panic!("{name} is {other:?}"),
    }
}

fn world(run: &mut Run, program: &Arc<Program>, threads: usize) -> Statistics {
    let params = run.params.iter().filter(|(name, _)| *name != "threads");
    let settings: Vec<_> =
        params.map(|(name, value)| program.setting(name, &value.to_string()).expect("a param")).collect();
    let options = Options { threads, ..Options::default() };
    let mut sim = Sim::start(program.clone(), run.seed, &settings, options).expect("an example starts");
    let (first_kind, mut firsts, mut all) = (MachineId::new(1), 0, 0);
    run.time(|_| {
        sim.tick();
        let population = sim.population();
        (firsts, all) = (firsts + u64::from(sim.count(first_kind, StateId::ROOT)), all + population);
        population as usize
    });
    let mean_at = |axis: usize| {
        let places = sim.agents(first_kind).filter_map(|agent| agent.pos()).map(|cell| f64::from(cell[axis]));
        places.sum::<f64>() / sim.population() as f64
    };
    let each_tick = |total: u64| total as f64 / f64::from(run.ticks);
    match &*run.model {
        "colony" => vec![metric(&sim, "ants"), metric(&sim, "deliveries")],
        "chase" => vec![("x", mean_at(0)), ("y", mean_at(1))],
        "wolves" => vec![("sheep", each_tick(firsts)), ("wolves", each_tick(all - firsts))],
        "schelling" => vec![metric(&sim, "moves"), metric(&sim, "likeness")],
        "epidemic" => vec![metric(&sim, "cases"), metric(&sim, "immune")],
        "rockets" => vec![metric(&sim, "launches"), metric(&sim, "height")],
        other => panic!("{other} has no statistics"),
    }
}

fn main() {
    let mut program = None;
    bench_rules::contend(|run| {
        let threads = run.params.get("threads").copied().unwrap_or(1);
        if run.model == "guard" {
            return guards(run, threads).expect("the guards start");
        }
        let program = program.get_or_insert_with(|| {
            let source = Source::new(&run.model, text(&run.model));
            Arc::new(compile(&source, &NoSources).program.expect("an example compiles"))
        });
        world(run, program, threads)
    });
}
