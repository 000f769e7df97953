//! Charts of our own, imported and run.

mod generate;
mod meaning;
mod reference;
mod refusals;

use std::sync::Arc;

use antics_compile::program::{AgentId, MachineId};
use antics_compile::{NoSources, Source, compile};
use antics_engine::{Event, Options, Sim};

fn source(attributes: &str, inside: &str) -> Source {
    let xml = format!("<scxml xmlns=\"http://www.w3.org/2005/07/scxml\" {attributes}>{inside}</scxml>");
    Source::new("door.scxml", &xml)
}

fn imported(source: &Source) -> String {
    antics_import::scxml(source).unwrap_or_else(|refusals| panic!("{}", source.render(&refusals[0], false)))
}

struct Run(Sim, AgentId);

impl Run {
    fn start(source: &Source) -> Run {
        let compiled = compile(&Source::new("door.antics", &imported(source)), &NoSources);
        assert!(
            compiled.diagnostics.is_empty(),
            "{}",
            compiled.source.render(&compiled.diagnostics[0], false)
        );
        let mut sim =
            Sim::start_hosted(Arc::new(compiled.program.unwrap()), 1, &[], Options::default()).unwrap();
        let agent = sim.spawn(MachineId::new(1), &[], None).unwrap();
        Run(sim, agent)
    }

    /// What it has logged, and any fault.
    fn logged(&mut self) -> Vec<String> {
        let line = |event| if let Event::Print(text) = event { text } else { format!("{event:?}") };
        self.0.drain().map(|report| line(report.event)).collect()
    }

    fn leaves(&self) -> Vec<String> {
        let agent = self.0.agent(self.1).unwrap();
        agent.leaves().map(|leaf| agent.machine().state(leaf).name.clone()).collect()
    }
}

/// `ANTICS_CHARTS` sets how many.
#[test]
fn random_charts_do_what_the_algorithm_does() {
    let (count, mut compared) =
        (std::env::var("ANTICS_CHARTS").map_or(200, |count| count.parse().unwrap()), 0);
    for seed in 0..count {
        let mut random = fastrand::Rng::with_seed(seed);
        let chart = generate::Chart::new(&mut random);
        let source = source("", &chart.xml());
        let (mut run, mut reference) = (Run::start(&source), reference::Interpreter::start(&chart));
        for tick in 0..25 {
            if reference.is_endless {
                break;
            }
            assert_eq!(
                (run.logged(), run.leaves()),
                (std::mem::take(&mut reference.log), reference.leaves()),
                "seed {seed}, tick {tick}\n{}\n{}",
                source.text(),
                imported(&source)
            );
            let event = random.choice([&generate::EVENTS[..], &["a.b.host", "other"]].concat()).unwrap();
            run.0.send(run.1, event, &[]).unwrap();
            run.0.tick();
            reference.tick(event);
            compared += 1;
        }
    }
    eprintln!("{compared} ticks compared");
    assert!(compared > count * 10, "too many of the charts never settle");
}
