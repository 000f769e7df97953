//! The public SCXML suites. They are no part of the project: `ANTICS_CORPUS` names the folder that holds them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use antics_compile::program::{AgentId, MachineId};
use antics_compile::{NoSources, Program, Source, compile};
use antics_engine::{Options, Sim};
use serde_json::Value;

/// Long enough for what a chart sends itself with no delay, and shorter than any delay in the suites.
const SETTLING_TICKS: u64 = 4;

/// Each chart of the tiers, or each that is outside them.
fn charts(in_tiers: bool) -> Vec<PathBuf> {
    let Some(corpus) = std::env::var_os("ANTICS_CORPUS") else {
        eprintln!("skipped: ANTICS_CORPUS is not set");
        return Vec::new();
    };
    let folder = Path::new(&corpus).join("statecharts");
    let index = fs::read_to_string(folder.join("index.tsv")).unwrap();
    let rows = index.lines().skip(1).map(|row| row.split('\t').collect::<Vec<_>>());
    let chosen: Vec<_> =
        rows.filter(|row| (row[1] != "out") == in_tiers).map(|row| folder.join(row[0])).collect();
    assert!(!chosen.is_empty());
    eprintln!("{} charts", chosen.len());
    chosen
}

fn source(path: &Path) -> Source {
    Source::decode(&path.display().to_string(), &fs::read(path).unwrap())
}

struct Run(Sim, AgentId);

impl Run {
    fn start(program: Program) -> Run {
        let mut sim = Sim::start_hosted(Arc::new(program), 1, &[], Options::default()).unwrap();
        let agent = sim.spawn(MachineId::new(1), &[], None).unwrap();
        Run(sim, agent)
    }

    fn wait(&mut self, ticks: u64) {
        (0..ticks).for_each(|_| self.0.tick());
    }

    fn expect(&self, states: &Value) -> Result<(), String> {
        let agent = self.0.agent(self.1).unwrap();
        let active: BTreeSet<&str> = agent.leaves().map(|leaf| &*agent.machine().state(leaf).name).collect();
        let wanted = states.as_array().unwrap().iter().flat_map(Value::as_str).collect();
        if active == wanted && !agent.is_stopped() {
            return Ok(());
        }
        Err(format!("tick {}: in {active:?}, not {wanted:?}; stopped: {}", self.0.now(), agent.is_stopped()))
    }
}

/// A chart with a script beside it follows that; any other must reach `pass` by itself.
fn judge(path: &Path, program: Program) -> Result<(), String> {
    let mut run = Run::start(program);
    let Ok(script) = fs::read_to_string(path.with_extension("json")) else {
        run.wait(5000);
        return run.expect(&serde_json::json!(["pass"]));
    };
    let script: Value = serde_json::from_str(&script).unwrap();
    run.wait(SETTLING_TICKS);
    run.expect(&script["initialConfiguration"])?;
    for entry in script["events"].as_array().unwrap() {
        run.wait(entry["after"].as_u64().unwrap_or(0));
        run.0.send(run.1, entry["event"]["name"].as_str().unwrap(), &[]).unwrap();
        run.wait(SETTLING_TICKS);
        run.expect(&entry["nextConfiguration"])?;
    }
    Ok(())
}

fn passes(path: &Path) -> Result<(), String> {
    let source = source(path);
    let refused = |refusals: Vec<_>| source.render(&refusals[0], false);
    judge(path, antics_import::scxml_program(&source).map_err(refused)?)?;
    let text = antics_import::scxml(&source).map_err(refused)?;
    let compiled = compile(&Source::new("imported.antics", &text), &NoSources);
    match compiled.diagnostics.first() {
        Some(warning) => Err(compiled.source.render(warning, false)),
        None => judge(path, compiled.program.unwrap()),
    }
}

#[test]
fn charts_pass_directly_and_through_their_text_with_no_warning() {
    let failure = |path: &PathBuf| passes(path).err().map(|why| format!("{}: {why}", path.display()));
    let failures: Vec<String> = charts(true).iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n"));
}

#[test]
fn unsupported_charts_are_refused_by_name_and_line() {
    for path in charts(false) {
        let source = source(&path);
        let refusals = antics_import::scxml(&source).expect_err(source.name());
        let names_its_place = |refusal: &antics_compile::Diagnostic| {
            let mut named = refusal.message.split('`').skip(1).step_by(2);
            let place = &source.text()[refusal.span.range()];
            named.any(|name| name.split(['>', '…']).next().is_some_and(|name| place.contains(name)))
        };
        assert!(refusals.iter().any(names_its_place), "{}: {refusals:?}", source.name());
    }
}
