//! The gallery through saves, rewinds and replays; files that must be refused; and a history's budget.

use antics_engine::{LoadError, Options, Recording, Sim, Terms, Value};

use crate::harness::{bundle, engines, files, for_seeds, load, program, program_in, replay, start};

#[test]
fn the_gallery_runs_the_same_through_a_save_a_rewind_and_a_replay_on_any_tick() {
    let models = files("examples", "antics");
    for_seeds(0..models.len() as u64, |index| {
        let (name, text) = &models[index as usize];
        let (program, ticks) = (program_in("examples", name, text), 150);
        let [mut whole, mut broken] = [(); 2].map(|()| start(&program, 7, "", Options::default()));
        whole.record(&bundle(text));
        whole.keep_history(4 * whole.snapshot().bytes()).unwrap();
        let mut hashes = vec![whole.state_hash()];
        for tick in 1..=ticks {
            broken = load(&program, &broken.save(), engines()[tick % 2]);
            [&mut whole, &mut broken].into_iter().for_each(Sim::tick);
            hashes.push(whole.state_hash());
            assert_eq!(broken.state_hash(), hashes[tick], "{name}, saved before tick {tick}");
        }
        let mut replay = replay(&whole.stop_recording()).unwrap();
        while replay.step().unwrap() {
            assert_eq!(replay.sim.state_hash(), hashes[replay.sim.now() as usize], "{name}, replayed");
        }
        for tick in [149, 128, 97, 31, 0] {
            whole.rewind(tick).unwrap();
            assert_eq!(whole.state_hash(), hashes[tick as usize], "{name}, rewound to {tick}");
            whole.tick();
            assert_eq!(whole.state_hash(), hashes[tick as usize + 1], "{name}, on from {tick}");
        }
    });
}

const COUNTER: &str = "machine M { input x = 0; var sum = 0; tick { sum += x + random(0..9) } }";

fn counter() -> Sim {
    start(&program("counter", COUNTER), 1, "", Options::default())
}

fn set(sim: &mut Sim, x: u32) {
    let agent = sim.agent_named("M#0").unwrap();
    sim.set_one(agent, sim.input_named(agent, "x").unwrap(), Value::Int(x as i32)).unwrap();
}

fn refusal(bytes: &[u8]) -> String {
    match Sim::load(counter().program().clone(), bytes, &Terms::default(), Options::default()) {
        Err(LoadError::Unreadable(cause)) => cause,
        other => panic!("{:?}", other.map(|(_, losses)| losses)),
    }
}

#[test]
fn a_save_that_is_cut_or_changed_anywhere_is_refused_with_its_cause() {
    let save = counter().save();
    for at in 1..save.len() {
        assert_eq!(refusal(&save[..at]), format!("it is cut off after {at} bytes"));
        let mut changed = save.clone();
        changed[at] ^= 0x40;
        let wanted = match at {
            ..8 => "it is not a save of a whole run by Antics",
            8..12 => "it has format",
            _ => "it is damaged",
        };
        assert!(refusal(&changed).starts_with(wanted), "{at}: {}", refusal(&changed));
    }
    assert_eq!(refusal(&[&save[..], b"\n"].concat()), "it is damaged: it is longer than it was written");
}

#[test]
fn another_kind_of_file_is_refused_by_name() {
    let (mut sim, other) =
        (counter(), start(&program("other", "machine Cat { var sum = 0 }"), 1, "", Options::default()));
    let newer = [&sim.save()[..8], &[2, 0, 0, 0]].concat();
    sim.record(&bundle(COUNTER));
    let cases = [
        (Vec::new(), "it is empty"),
        (COUNTER.into(), "it is not a save of a whole run by Antics"),
        (newer, "it has format 2, and this Antics reads up to format 1; use a newer one"),
        (sim.stop_recording(), "it is a recording, not a save of a whole run"),
        (
            sim.save_agent(sim.agent_named("M#0").unwrap()).unwrap(),
            "it is a save of one agent, not a save of a whole run",
        ),
        (
            other.save(),
            "it is of another model, which has the machine `Cat`; after a rename, write `machine NewName was Cat`",
        ),
    ];
    cases.iter().for_each(|(bytes, cause)| assert_eq!(refusal(bytes), *cause));
}

#[test]
fn a_recording_that_is_cut_or_changed_anywhere_opens_up_to_its_last_whole_tick() {
    let mut sim = counter();
    sim.record(&bundle(COUNTER));
    let mut bytes = sim.take_recorded();
    let mut ends = vec![(bytes.len(), sim.state_hash())];
    for tick in 0..6 {
        set(&mut sim, tick);
        sim.tick();
        bytes.extend(sim.take_recorded());
        ends.push((bytes.len(), sim.state_hash()));
    }
    assert!((0..ends[0].0).all(|at| Recording::open(bytes[..at].into()).is_err()));
    for at in ends[0].0..bytes.len() {
        let (mut changed, (end, hash)) = (bytes.clone(), ends.iter().rfind(|(end, _)| *end <= at).unwrap());
        changed[at] ^= 1;
        for (bytes, is_flawed) in [(&bytes[..at], at != *end), (&changed, true)] {
            let mut replay = replay(bytes).unwrap();
            while replay.step().unwrap() {}
            assert_eq!(
                (&replay.sim.state_hash(), replay.recording.flaw.is_some()),
                (hash, is_flawed),
                "byte {at}"
            );
        }
    }
}

#[test]
fn a_recording_follows_a_rewind_a_restore_and_a_reload() {
    let (mut sim, edit) = (counter(), COUNTER.replace("+ random", "- random"));
    let run = |sim: &mut Sim, x: u32| {
        for tick in 0..5_u32 {
            set(sim, x + tick);
            sim.tick();
        }
    };
    sim.keep_history(1 << 20).unwrap();
    sim.record(&bundle(COUNTER));
    run(&mut sim, 10);
    sim.rewind(2).unwrap();
    run(&mut sim, 20);
    let snapshot = sim.snapshot();
    run(&mut sim, 30);
    sim.restore(&snapshot).unwrap();
    sim.reload(program("counter", &edit), &bundle(&edit), &Terms::default()).unwrap();
    assert!(sim.restore(&snapshot).is_err());
    run(&mut sim, 40);
    let mut replay = replay(&sim.stop_recording()).unwrap();
    assert_eq!(std::iter::from_fn(|| replay.step().unwrap().then_some(())).count(), 20);
    assert_eq!((replay.sim.state_hash(), replay.diverged), (sim.state_hash(), None));
    replay.seek(7).unwrap();
    replay.seek(12).unwrap();
    assert_eq!(replay.sim.state_hash(), sim.state_hash());
}

#[test]
fn a_replay_notices_that_the_run_has_come_out_otherwise() {
    let mut sim = counter();
    sim.record(&bundle(&COUNTER.replace("0..9", "10..19")));
    sim.tick();
    let mut replay = replay(&sim.stop_recording()).unwrap();
    while replay.step().unwrap() {}
    assert_eq!(replay.diverged, Some(1));
}

#[test]
fn a_history_keeps_to_its_budget_and_forgets_ticks_only_for_calls() {
    for (copies, is_hosted) in [(1.5, false), (5.0, false), (1.5, true), (5.0, true)] {
        let mut sim = counter();
        let (budget, mut hashes) =
            ((sim.snapshot().bytes() as f64 * copies) as usize, vec![sim.state_hash()]);
        assert!(sim.keep_history(100).is_err() && sim.rewind(0).is_err());
        sim.keep_history(budget).unwrap();
        let ticks = if is_hosted { 5000 } else { 300 };
        for tick in 0..ticks {
            set(&mut sim, if is_hosted { tick } else { 0 });
            sim.tick();
            hashes.push(sim.state_hash());
            assert!(sim.history().unwrap().1 <= budget);
        }
        let earliest = sim.history().unwrap().0;
        assert_eq!(earliest > 0, is_hosted, "{copies} copies reach back to {earliest}");
        assert!(sim.rewind(ticks + 1).is_err() && (earliest == 0 || sim.rewind(earliest - 1).is_err()));
        for tick in [ticks, earliest.midpoint(ticks), earliest] {
            sim.rewind(tick).unwrap();
            assert_eq!(sim.state_hash(), hashes[tick as usize]);
        }
    }
}
