//! In generated statecharts, no state that is called unreachable is entered, and no rule that is called hidden fires.

use std::sync::Arc;

use antics_compile::{Lint, NoSources, Source, Span, compile};
use antics_engine::{Event, MachineId, Options, Sim};

use super::host::Host;
use super::{Seen, with_model};
use crate::generate::{charts, seeds};
use crate::harness::for_seeds;

const TICKS: u32 = 40;

fn run(seed: u64, model: &str) -> Seen {
    let (compiled, mut seen) = (compile(&Source::new("generated", model), &NoSources), Seen::default());
    let [unreachable, hidden] = [Lint::Unreachable, Lint::HiddenRule].map(|lint| {
        let found = compiled.diagnostics.iter().filter(|found| found.name == Some(lint.name()));
        found.inspect(|_| seen.note(lint.name())).map(|found| found.span).collect::<Vec<Span>>()
    });
    let program = Arc::new(compiled.program.unwrap());
    let Ok(sim) = Sim::start(program.clone(), seed, &[], Options::default()) else { return Seen::default() };
    let (mut sims, mut host) = ([sim], Host::new(seed));
    sims[0].set_tracing(true);
    for _ in 0..TICKS {
        host.answer_any(&mut sims);
        host.meddle(&mut sims);
        sims[0].tick();
        for report in sims[0].drain() {
            let Event::Transition { rule, .. } = report.event else { continue };
            let span = program.machine(report.agent.machine).rule(rule).span;
            assert!(!hidden.contains(&span), "line {} has fired", program.source.line(span));
        }
    }
    for (index, machine) in program.machines.iter().enumerate() {
        for state in machine.state_ids().filter(|&state| unreachable.contains(&machine.state(state).span)) {
            assert_eq!(sims[0].entries(MachineId::new(index), state), 0, "{}", machine.path(state));
        }
    }
    seen
}

#[test]
fn what_is_called_idle_stays_so() {
    let runs = for_seeds(seeds(100), |seed| {
        let model = charts::without_probes(&charts::model(seed));
        with_model(seed, &model, || run(seed, &model))
    });
    Seen::assert_lively(&runs, &["unreachable", "hidden_rule"]);
}
