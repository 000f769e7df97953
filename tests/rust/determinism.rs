//! One seed gives one run, however it is run; and a run keeps the rules of a statechart.

use antics_engine::{Agent, Event, MachineId, Options, Sim, StateId, Value};

use crate::generate::{count, models, seeds, sums, walkers};
use crate::harness::{engines, for_seeds, program, start, told};
use crate::properties::assert_legal;

fn variable(agent: Agent, name: &str) -> Value {
    agent.variables().find(|(variable, _)| variable.name == name).unwrap().1
}

/// Active states are legal, and entries pair with exits.
fn assert_sound(sim: &Sim) {
    assert_legal(sim);
    for (index, machine) in sim.program().machines.iter().enumerate() {
        for agent in sim.agents(MachineId::new(index)).filter(|agent| !agent.is_stopped()) {
            let active =
                machine.state_ids().filter(|&state| state != StateId::ROOT && agent.is_in(state)).count();
            assert_eq!(variable(agent, "depth"), Value::Int(active as i32));
        }
    }
}

#[test]
fn generated_models_run_the_same_on_every_engine() {
    let run = |seed| {
        let program = program(&format!("generated {seed}"), &models::model(seed));
        let failures = engines().map(|options| Sim::start(program.clone(), seed, &[], options).err());
        if failures[0].is_some() {
            assert!(failures.iter().all(|failure| *failure == failures[0]), "model {seed}");
            return [0; 3];
        }
        let mut reference = start(&program, seed, "", engines()[0]);
        let mut others = engines().map(|options| start(&program, seed, "", options));
        // The first of the others is the reference again, but not traced.
        others[1..].iter_mut().chain([&mut reference]).for_each(|sim| sim.set_tracing(true));
        let mut seen = [1, 0, 0];
        for tick in 0..25 {
            let (hash, reports) = (reference.state_hash(), reference.drain().collect::<Vec<_>>());
            assert_sound(&reference);
            for (index, sim) in others.iter_mut().enumerate() {
                assert_eq!(sim.state_hash(), hash, "model {seed}, tick {tick}, engine {index}");
                assert!(
                    index == 0 || sim.drain().eq(reports.iter().cloned()),
                    "model {seed}, tick {tick}, engine {index}"
                );
                sim.tick();
            }
            reference.tick();
            seen[1] |=
                u64::from(reports.iter().any(|report| matches!(report.event, Event::Transition { .. })));
            seen[2] |= u64::from(reports.iter().any(|report| matches!(report.event, Event::Fault(_))));
        }
        seen
    };
    let total = count(150);
    let add = |a: [u64; 3], b: [u64; 3]| [0, 1, 2].map(|index| a[index] + b[index]);
    let [ran, moved, faulted] = for_seeds(0..total, run).into_iter().fold([0; 3], add);
    // The models must be lively enough for their agreement to mean something.
    assert!(
        ran > total * 9 / 10 && moved > total * 8 / 10 && faulted > total / 20,
        "{ran} {moved} {faulted} of {total}"
    );
}

#[test]
fn generated_crowds_walk_the_same_on_every_engine_whatever_is_cached() {
    let spread = |seed| {
        let program = program(&format!("walkers {seed}"), &walkers::model(seed));
        let mut sims = engines().map(|options| start(&program, seed, "", options));
        for tick in 0..20 {
            sims[3..5].iter().for_each(|sim| _ = sim.metrics());
            sims.iter_mut().for_each(|sim| sim.tick());
            let hashes = sims.each_ref().map(Sim::state_hash);
            assert!(hashes.iter().all(|hash| *hash == hashes[0]), "model {seed}, tick {tick}: {hashes:?}");
        }
        assert_eq!(told(&mut sims[0]), [""; 0]);
        let Ok(Value::Float(spread)) = sims[0].metrics()[1] else { panic!("model {seed}") };
        spread / sims[0].population() as f64
    };
    // They start about 4 cells from their middle.
    let spreads = for_seeds(seeds(16), spread);
    assert!(spreads.iter().filter(|&&spread| spread > 7.0).count() >= spreads.len() / 2, "{spreads:?}");
}

#[test]
fn the_engines_that_are_compared_do_differ() {
    let program = program("small", SMALL);
    let [with, without] = [1, 2].map(|index| start(&program, 1, "", engines()[index]).uses_avx2());
    #[cfg(target_arch = "x86_64")]
    assert_eq!(with, is_x86_feature_detected!("avx2"));
    assert!(!without, "AVX2 found: {with}");
}

#[test]
fn steps_that_skip_their_turn_change_nothing() {
    // A machine that could change a tile in Act makes every step wait for its turn, even if none is ever born.
    let queued = "machine Unborn { tick { here = wall } }";
    for_seeds(0..count(250), |seed| {
        let lines = models::model(seed);
        // Every state has an `exit`, so where agents despawn in Act their steps are queued anyway.
        let text = if seed % 2 == 0 {
            lines
        } else {
            lines.replace("despawn self", "a = 0").replace("despawn mate", "a = 1")
        };
        let [ahead, queued] = [text.clone(), text + queued].map(|text| {
            let mut sim = Sim::start(program("steps", &text), seed, &[], Options::default()).ok()?;
            (0..20).for_each(|_| sim.tick());
            Some(sim.state_hash())
        });
        assert_eq!(ahead, queued, "model {seed}");
    });
}

#[test]
fn an_agent_that_takes_too_much_memory_stops_alone() {
    let text = "world { var n = 0; start { for i in 0..<12 { spawn M(i) } } }
        machine M(i: int) {
          var size = 0
          tick {
            size += 1
            var xs = [i]
            repeat if i == 3 { 40 } else { 19 } { let half = xs; xs += half }
            repeat if i == 5 { 1_000_001 } else { 1 } { world.n += 1 }
            size += len(xs)
          }
        }
        metric done = [world.n, sum m in M by m.size]";
    for options in &engines()[..3] {
        let mut sim = start(&program("greedy", text), 1, "", *options);
        sim.tick();
        let faults = [
            "1: M#3 stopped on tick 1: there is no more room for lists and text (line 7)",
            "1: M#5 stopped on tick 1: it has queued, sent or printed 1000000 things in one phase (line 8)",
        ];
        assert_eq!(told(&mut sim), faults);
        assert_eq!(sim.metrics(), [Ok(Value::List(vec![Value::Int(10), Value::Int(12 + (10 << 19))]))]);
    }
}

#[test]
fn compiled_code_gives_what_the_source_means() {
    for_seeds(0..count(400), |seed| {
        let (functions, expected) = sums::functions(seed);
        let text = functions
            + "world { start { for n in -9..60 { spawn M(n) } } }\nmachine M(n: int) { var out = 0; tick { out = f2(n) } }";
        let program = program(&format!("sums {seed}"), &text);
        for options in &engines()[..2] {
            let mut sim = start(&program, 1, "", *options);
            sim.tick();
            assert_eq!(told(&mut sim), [""; 0], "{text}");
            for (n, agent) in (-9..).zip(sim.agents(MachineId(1))) {
                assert_eq!(
                    variable(agent, "out"),
                    Value::Int(expected(n) as i32),
                    "f2({n}) with {options:?} in\n{text}"
                );
            }
        }
    });
}

fn hash_after(text: &str, seed: u64, ticks: u32) -> String {
    let mut sim = start(&program("model", text), seed, "", Options::default());
    (0..ticks).for_each(|_| sim.tick());
    sim.state_hash()
}

const SMALL: &str = "enum E { p, q }
world { size 4, 4; tile a; tile b; tile c; var w = 1; start { place(b, a); repeat 2 { spawn M at cell(1, 1) } } }
machine M { var x = 1; var e = q; var xs = [0.5]; var t = b; state A { after 5 ticks -> B }; state B {}; state C {} }";

#[test]
fn the_hash_covers_every_part_of_the_state() {
    let changes = [
        ("w = 1", "w = 2"),
        ("x = 1", "x = 2"),
        ("e = q", "e = p"),
        ("t = b", "t = c"),
        ("[0.5]", "[0.25]"),
        ("[0.5]", "[0.5, 0]"),
        ("place(b", "place(c"),
        ("size 4, 4", "size 4, 5"),
        ("repeat 2", "repeat 3"),
        ("cell(1, 1)", "cell(1, 2)"),
        ("5 ticks", "6 ticks"),
        ("state A", "initial C; state A"),
        ("state B {}", "tick { x //= x - 1 }; state B {}"),
    ];
    let mut hashes: Vec<_> =
        changes.iter().map(|(from, to)| hash_after(&SMALL.replace(from, to), 1, 2)).collect();
    hashes.extend([hash_after(SMALL, 1, 2), hash_after(SMALL, 1, 3)]);
    assert_eq!(hashes.iter().collect::<std::collections::BTreeSet<_>>().len(), hashes.len(), "{hashes:?}");
}

#[test]
fn the_hash_leaves_out_layout_and_what_is_never_used() {
    let changes = [
        ("p, q", "unused, q, p"),
        ("tile b; tile c", "tile c; tile d; tile b"),
        ("var x = 1; var e = q", "var e = q\n\n  var x = 1"),
        ("state B {}; state C {}", "state D { var y = 1 }; state C {}; state B { look color \"#123\" }"),
        ("machine M", "machine Unborn { var z = 1 }\nlet k = 3\nmetric m = k\nmachine M"),
    ];
    for (from, to) in changes {
        assert!(SMALL.contains(from));
        assert_eq!(hash_after(&SMALL.replace(from, to), 1, 7), hash_after(SMALL, 1, 7), "{to}");
    }
    let nan = |sum: &str| hash_after(&format!("param n = -1\nmachine M {{ var f = {sum} }}"), 1, 1);
    assert_eq!(nan("sqrt(n)"), nan("abs(sqrt(n))"));
}

#[test]
fn no_agent_or_kind_is_always_first() {
    let text = "world { var wins = [0, 0, 0, 0]; var free = true; tick { free = true }
        start { spawn A(0); spawn A(1); spawn B(2); spawn B(3) }
        after 2001 ticks { print(sum w in wins by w, sum w in wins if w in 400..600 by 1) } }
        machine A(n: int) { when world.free { world.free = false; world.wins[n] += 1 } }
        machine B(n: int) { when world.free { world.free = false; world.wins[n] += 1 } }";
    let mut sim = start(&program("race", text), 1, "", Options::default());
    (0..2001).for_each(|_| sim.tick());
    assert_eq!(told(&mut sim), ["2001: 2000 4"]);
}
