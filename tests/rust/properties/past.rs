//! Under a busy host, a generated run is the same after a save, a reload, a restore, a rewind and a replay; `why`
//! agrees with what happened; and a save loads into any edit of its model.

use std::collections::BTreeSet;

use antics_compile::program::{Arrow, Role};
use antics_compile::{NoSources, Source, compile};
use antics_engine::{AgentId, Event, LoadError, MachineId, Report, Sim, TaskId, Terms, Value};
use fastrand::Rng;

use super::charts::assert_same_state;
use super::host::{Host, everyone};
use super::{Seen, assert_legal, with_model};
use crate::generate::{charts, models, seeds};
use crate::harness::{bundle, engines, for_seeds, load, program, replay};

const TICKS: u32 = 24;

fn chart(seed: u64) -> String {
    if seed.is_multiple_of(5) { charts::without_probes(&charts::model(seed)) } else { charts::model(seed) }
}

fn reports(sim: &mut Sim) -> Vec<Report> {
    sim.drain().filter(|report| !matches!(report.event, Event::Broken { .. })).collect()
}

/// The rules with a target that `why` says have fired are those of the trace.
fn assert_explained(sim: &Sim, agent: AgentId, tick: u32, told: &[Report]) {
    let (why, machine) = (sim.why(agent, tick).unwrap(), sim.program().machine(agent.machine));
    let moves =
        |span| machine.rules.iter().any(|rule| rule.span == span && matches!(rule.arrow, Arrow::Go(_)));
    let fired =
        Vec::from_iter(why.rules.iter().filter(|rule| rule.fired && moves(rule.span)).map(|rule| rule.span));
    let traced = told.iter().filter(|report| report.agent == agent).filter_map(|report| match report.event {
        Event::Transition { rule, .. } => Some(machine.rule(rule).span),
        _ => None,
    });
    let has_stopped = why.after.is_none() || why.notes.iter().any(|note| note.contains("fault"));
    assert!(has_stopped || traced.eq(fired), "{why}");
    assert!(why.rules.iter().all(|rule| rule.fired || has_stopped || !rule.reason.is_empty()), "{why}");
}

fn run(seed: u64, model: &str, is_hosted: bool) -> Seen {
    let (program, mut rng, mut seen) = (program("generated", model), Rng::with_seed(seed), Seen::default());
    let (again, probed) = (self::program("generated", model), program.with_probes().unwrap());
    // The unbroken run; one that is saved, one that is reloaded and one that is restored; one with probes; and one
    // that keeps its past.
    let starts = [0, 1, 2, 3, 0, 1].map(|index| Sim::start(program.clone(), seed, &[], engines()[index]));
    let Ok(mut sims) = starts.into_iter().collect::<Result<Vec<_>, _>>() else { return seen };
    sims[4] = load(&probed, &sims[0].save(), engines()[0]);
    sims.iter_mut().for_each(|sim| drop(sim.drain()));
    sims[5].record(&bundle(model));
    let budget = sims[5].snapshot().bytes() * [3, 100][seed as usize % 2];
    sims[5].keep_history(budget).unwrap();
    let (mut host, mut hashes, mut traces) = (Host::new(seed), vec![sims[0].state_hash()], vec![Vec::new()]);
    for _ in 0..TICKS {
        // Between some of the host's calls, where an agent may have drawn.
        for round in 0..2 {
            if is_hosted {
                host.answer_any(&mut sims);
                host.meddle(&mut sims);
            }
            let told = Vec::from_iter(sims.iter_mut().map(reports));
            assert!(told.iter().all(|own| *own == told[0]), "{told:#?}");
            if round == 0 {
                let save = sims[1].save();
                assert!(save == sims[0].save(), "one state gives one save");
                sims[1] = load(&program, &save, engines()[rng.usize(..3)]);
                let strict = Terms { is_strict: true, ..Terms::default() };
                sims[2]
                    .reload(again.clone(), &bundle(model), &strict)
                    .map_err(|error| error.cause(&again))
                    .unwrap();
                let snapshot = sims[3].snapshot();
                (0..2).for_each(|_| sims[3].tick());
                sims[3].restore(&snapshot).unwrap();
                assert_same_state(&sims);
                assert!(sims[1].tasks().eq(sims[0].tasks()));
                sims.iter_mut().for_each(|sim| sim.set_tracing(true));
            }
        }
        sims.iter_mut().for_each(Sim::tick);
        let told = Vec::from_iter(sims.iter_mut().map(reports));
        assert!(told.iter().all(|own| *own == told[0]), "{told:#?}");
        assert_same_state(&sims);
        hashes.push(sims[0].state_hash());
        traces.push(told[0].clone());
        assert!(sims[5].history().is_none_or(|(_, bytes)| bytes <= budget));
    }
    let (mut last, mut replay) = (sims.remove(5), None);
    for tick in (0..TICKS).rev().filter(|_| rng.u32(..5) == 0).collect::<Vec<_>>() {
        replay.get_or_insert_with(|| self::replay(&last.stop_recording()).unwrap());
        if last.history().is_some_and(|(earliest, _)| earliest <= tick) {
            for agent in traces[tick as usize + 1]
                .iter()
                .map(|report| report.agent)
                .collect::<BTreeSet<_>>()
                .into_iter()
                .take(2)
            {
                if last.why(agent, tick + 1).is_ok() {
                    assert_explained(&last, agent, tick + 1, &traces[tick as usize + 1]);
                    seen.note("why");
                }
            }
            last.rewind(tick).unwrap();
            assert_eq!(last.state_hash(), hashes[tick as usize], "rewound to {tick}");
            seen.note("rewind");
        }
    }
    if let Some(mut replay) = replay {
        for tick in [rng.u32(..=TICKS), rng.u32(..=TICKS), 0] {
            replay.seek(tick).unwrap();
            assert_eq!(replay.sim.state_hash(), hashes[tick as usize], "sought {tick}");
        }
        while replay.step().unwrap() {
            assert_eq!(replay.sim.state_hash(), hashes[replay.sim.now() as usize]);
        }
        assert_eq!((replay.sim.now(), replay.diverged), (TICKS, None));
        seen.note("replay");
    }
    seen
}

#[test]
fn no_way_through_its_past_changes_a_statechart_s_run() {
    let runs = for_seeds(seeds(40), |seed| with_model(seed, &chart(seed), || run(seed, &chart(seed), true)));
    Seen::assert_lively(&runs, &["why", "rewind", "replay"]);
}

#[test]
fn nor_a_run_on_a_grid() {
    let runs = for_seeds(seeds(40), |seed| {
        with_model(seed, &models::model(seed), || run(seed, &models::model(seed), false))
    });
    Seen::assert_lively(&runs, &["why", "rewind", "replay"]);
}

/// A sim that its host has kept busy, with the host.
fn busy(seed: u64, model: &str) -> Option<([Sim; 1], Host)> {
    let (mut sims, mut host) =
        ([Sim::start(program("generated", model), seed, &[], engines()[1]).ok()?], Host::new(seed));
    keep_busy(&mut sims, &mut host, 5 + seed as u32 % 10);
    Some((sims, host))
}

fn keep_busy(sims: &mut [Sim; 1], host: &mut Host, ticks: u32) {
    for _ in 0..ticks {
        host.answer_any(sims);
        host.meddle(sims);
        sims[0].tick();
        assert_legal(&sims[0]);
    }
}

/// How many of each of the world's slots are free once all agents have gone, and the world has none.
fn free_slots(sim: &mut Sim) -> Option<Vec<Value>> {
    (0..3).for_each(|_| everyone(sim).into_iter().for_each(|agent| _ = sim.despawn(agent)));
    let (program, world) = (sim.program().clone(), sim.world());
    let holds = || program.machines.iter().flat_map(|machine| &machine.states).flat_map(|state| &state.holds);
    let slots = world.machine().variables.iter().enumerate();
    let slots = slots.filter(|(index, variable)| {
        variable.role == Role::Hidden
            && holds().any(|hold| (hold.machine, hold.slots) == (MachineId::WORLD, *index))
    });
    let is_clear = sim.population() == 0
        && world.machine().states.iter().all(|state| state.holds.is_empty())
        && !world.is_stopped();
    is_clear.then(|| slots.map(|(_, variable)| world.value(variable)).collect())
}

fn task_ids(reports: impl Iterator<Item = Report>) -> BTreeSet<TaskId> {
    let id = |report: Report| {
        if let Event::Start { task, .. } | Event::Abort(task) = report.event { Some(task) } else { None }
    };
    reports.filter_map(id).collect()
}

/// Drops, repeats or swaps a few lines, for as long as the model still compiles.
fn edited(model: &str, rng: &mut Rng) -> String {
    let mut lines = Vec::from_iter(model.lines());
    let is_whole =
        |line: &str| line.matches('{').count() == line.matches('}').count() && !line.starts_with("input");
    for _ in 0..12 {
        let (mut next, at) = (lines.clone(), rng.usize(1..lines.len()));
        match rng.u32(..3) {
            _ if !is_whole(lines[at].trim()) => continue,
            0 => drop(next.remove(at)),
            1 => next.insert(at, lines[at]),
            _ => next.swap(at, at - 1),
        }
        if compile(&Source::new("edited", &next.join("\n")), &NoSources).program.is_some() {
            lines = next;
        }
    }
    lines.join("\n")
}

#[test]
fn a_save_loads_into_any_edit_and_runs_on_by_the_rules() {
    let runs = for_seeds(seeds(60), |seed| {
        let (model, mut seen) = (chart(seed), Seen::default());
        // Generated charts share their names, so another is a wholesale edit.
        let after =
            if seed % 2 == 0 { chart(seed + 1_000_000) } else { edited(&model, &mut Rng::with_seed(seed)) };
        with_model(seed, &format!("{model}\n#### and then\n{after}"), || {
            let (Some((mut sims, mut host)), program) = (busy(seed, &model), program("edited", &after))
            else {
                return;
            };
            let running = task_ids(sims[0].tasks());
            let (mut sim, losses) =
                match Sim::load(program.clone(), &sims[0].save(), &Terms::default(), engines()[0]) {
                    Err(LoadError::Fault(..)) => return,
                    loaded => loaded.unwrap(),
                };
            let accounted = [Vec::from_iter(sim.tasks()), Vec::from_iter(sim.drain())].concat();
            assert!(running.is_subset(&task_ids(accounted.into_iter())), "each task runs on, or is aborted");
            let strict = Sim::load(
                program.clone(),
                &sims[0].save(),
                &Terms { is_strict: true, ..Terms::default() },
                engines()[0],
            );
            assert_eq!(strict.err(), (!losses.is_empty()).then(|| LoadError::Losses(losses.clone())));
            for word in ["starts again in", "step", "aborted", "slot", "push", "resume", "counted"] {
                losses.iter().filter(|loss| loss.text.contains(word)).for_each(|_| seen.note(word));
            }
            assert_legal(&sim);
            assert_eq!(load(&program, &sim.save(), engines()[1]).state_hash(), sim.state_hash());
            sims[0] = sim;
            keep_busy(&mut sims, &mut host, 10);
            let mut fresh = Sim::start(program, seed, &[], engines()[0]).ok();
            if let Some((now, at_first)) = free_slots(&mut sims[0]).zip(fresh.as_mut().and_then(free_slots)) {
                assert_eq!(now, at_first, "each slot comes back");
                seen.note("slots counted");
            }
        });
        seen
    });
    Seen::assert_lively(
        &runs,
        &["starts again in", "step", "aborted", "slot", "push", "counted", "slots counted"],
    );
}

#[test]
fn new_states_and_variables_disturb_nobody() {
    for_seeds(seeds(30), |seed| {
        let model = chart(seed);
        let is_head = |line: &str| line.starts_with("machine ") && line.ends_with('{');
        let lines = model
            .lines()
            .map(|line| if is_head(line) { format!("{line}\nvar unused = [1.5]") } else { line.into() });
        let after =
            format!("machine Newcomer {{ state Idle }}\nevent novel\n{}", Vec::from_iter(lines).join("\n"));
        with_model(seed, &after, || {
            let Some(([mut old], _)) = busy(seed, &model) else { return };
            let mut new = load(&program("edited", &after), &old.save(), engines()[0]);
            let printed = |sim: &mut Sim| {
                drop(sim.drain());
                (0..10).for_each(|_| sim.tick());
                Vec::from_iter(sim.drain().filter_map(|report| {
                    if let Event::Print(text) = report.event { Some((report.tick, text)) } else { None }
                }))
            };
            assert_eq!(printed(&mut new), printed(&mut old));
        });
    });
}

#[test]
fn any_agent_can_be_saved_alone_and_come_back() {
    for_seeds(seeds(30), |seed| {
        with_model(seed, &chart(seed), || {
            let Some((mut sims, mut host)) = busy(seed, &chart(seed)) else { return };
            let look = |sim: &Sim, id| {
                sim.agent(id).map(|agent| (Vec::from_iter(agent.leaves()), Vec::from_iter(agent.timers())))
            };
            let saves = Vec::from_iter(
                everyone(&sims[0])
                    .into_iter()
                    .filter(|&id| !sims[0].agent(id).unwrap().is_stopped())
                    .take(4)
                    .map(|id| (id, look(&sims[0], id), sims[0].save_agent(id).unwrap())),
            );
            saves.iter().for_each(|(id, ..)| _ = sims[0].despawn(*id));
            keep_busy(&mut sims, &mut host, 3);
            for (_, before, save) in saves {
                let (id, _) = sims[0].load_agent(&save, false).unwrap();
                assert_eq!(look(&sims[0], id), before);
            }
            keep_busy(&mut sims, &mut host, 5);
            let mut fresh = Sim::start(sims[0].program().clone(), seed, &[], engines()[0]).unwrap();
            if let Some((now, at_first)) = free_slots(&mut sims[0]).zip(free_slots(&mut fresh)) {
                assert_eq!(now, at_first, "each slot comes back");
            }
        });
    });
}

/// With its checksum made right again, so that the damage gets past that.
#[test]
fn no_forged_save_makes_the_engine_panic() {
    let loaded = for_seeds(seeds(30), |seed| {
        let (model, mut rng) =
            (if seed % 3 > 0 { chart(seed) } else { models::model(seed) }, Rng::with_seed(seed));
        with_model(seed, &model, || {
            let Ok(mut sim) = Sim::start(program("generated", &model), seed, &[], engines()[1]) else {
                return 0;
            };
            (0..8).for_each(|_| sim.tick());
            let (save, program) = (sim.save(), sim.program());
            let tries = (0..60).filter(|_| {
                let mut forged = save.clone();
                for _ in 0..rng.usize(1..4) {
                    // The values lie at the end.
                    let at = rng.usize(28..save.len()).max(rng.usize(28..save.len()));
                    forged[at] = [rng.u8(..8), rng.u8(..), forged[at].wrapping_add(2)][rng.usize(..3)];
                }
                let checksum = xxhash_rust::xxh3::xxh3_64(&forged[28..]);
                forged[20..28].copy_from_slice(&checksum.to_le_bytes());
                let Ok((mut sim, _)) =
                    Sim::load(program.clone(), &forged, &Terms::default(), engines()[rng.usize(..2)])
                else {
                    return false;
                };
                (0..3).for_each(|_| sim.tick());
                assert_legal(&sim);
                !sim.state_hash().is_empty()
            });
            tries.count()
        })
    });
    assert!(loaded.iter().sum::<usize>() > 5 * loaded.len(), "too few got past the checks: {loaded:?}");
}
