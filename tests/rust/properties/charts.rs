//! Generated statecharts keep their rules under a busy host, and run the same however they are run.

use antics_compile::program::{Role, Variable};
use antics_engine::{Event, Report, Sim};

use super::host::Host;
use super::watch::Watch;
use super::{Seen, with_model};
use crate::generate::{charts, seeds};
use crate::harness::{engines, for_seeds, program};

const TICKS: u32 = 30;

/// Hidden ones too, to say why two hashes differ.
fn variables(sim: &Sim) -> impl Iterator<Item = String> {
    sim.program().kinds().flat_map(|kind| sim.agents(kind)).chain([sim.world()]).flat_map(|agent| {
        let is_live = move |found: &&Variable| found.role != Role::Derived && agent.is_in(found.state);
        let live = agent.machine().variables.iter().filter(is_live);
        live.map(move |found| {
            format!("{:?} {:?} {} = {}", agent.id(), found.state, found.name, agent.value(found))
        })
    })
}

pub fn assert_same_state(sims: &[Sim]) {
    let hash = sims[0].state_hash();
    for (index, sim) in sims.iter().enumerate().skip(1) {
        let difference = || variables(sim).zip(variables(&sims[0])).find(|(one, other)| one != other);
        assert!(sim.state_hash() == hash, "sim {index} on tick {}: {:?}", sim.now(), difference());
    }
}

/// What the sims have reported, which must be the same. The last is not traced.
fn agreed(sims: &mut [Sim]) -> Vec<Report> {
    let (reports, last) = (Vec::from_iter(sims[0].drain()), sims.len() - 1);
    for (index, sim) in sims.iter_mut().enumerate().skip(1) {
        let is_due = |report: &&Report| index < last || !matches!(report.event, Event::Transition { .. });
        let mut due = reports.iter().filter(is_due);
        for report in sim.drain().map(Some).chain([None]) {
            assert_eq!(report.as_ref(), due.next(), "sim {index}");
        }
    }
    reports
}

fn run(seed: u64, model: &str, has_probes: bool) -> Seen {
    let (program, turn) = (program("generated", model), seed as usize);
    // One is always a plain batch; the other engines take turns at being traced and not.
    let other = 2 + turn / 2 % 4;
    let starts = [[0, 1, other], [0, other, 1]][turn % 2]
        .map(|index| Sim::start(program.clone(), seed, &[], engines()[index]));
    assert!(starts.iter().all(|start| start.as_ref().err() == starts[0].as_ref().err()));
    let Ok(mut sims) = starts.into_iter().collect::<Result<Vec<_>, _>>() else { return Seen::default() };
    sims[..2].iter_mut().for_each(|sim| sim.set_tracing(true));
    let (mut host, mut watch) = (Host::new(seed), Watch::new(program.clone(), has_probes));
    let look = |sims: &mut [Sim], watch: &mut Watch| {
        let reports = agreed(sims);
        watch.look(&sims[0], &reports);
    };
    look(&mut sims, &mut watch);
    for _ in 0..TICKS {
        host.answer(&mut sims, &mut watch);
        host.meddle(&mut sims);
        look(&mut sims, &mut watch);
        sims.iter_mut().for_each(Sim::tick);
        look(&mut sims, &mut watch);
        assert_same_state(&sims);
    }
    // Whatever an agent still holds or has running must end with it. Exits may spawn, so some may be left.
    for _ in 0..20 {
        host.despawn(&mut sims);
        look(&mut sims, &mut watch);
    }
    assert_same_state(&sims);
    watch.seen
}

#[test]
fn generated_statecharts_keep_their_rules_on_every_engine() {
    let runs = for_seeds(seeds(100), |seed| {
        let (model, has_probes) = (charts::model(seed), seed % 5 > 0);
        // Probes give every state code and timers, which would hide the paths for states with none.
        let model = if has_probes { model } else { charts::without_probes(&model) };
        with_model(seed, &model, || run(seed, &model, has_probes))
    });
    let wanted = "push, pop, resume, force, choice, now, event, done or fail, several targets, parallel, final, \
        timer, paused timer, slot of the world, slot of an agent, no slot free, slot kept, command, abort, \
        answer, late answer, task value, fault, despawn";
    Seen::assert_lively(&runs, &Vec::from_iter(wanted.split(", ")));
}
