//! The three founding models, against the figures of the programs that they retell.
//! `tests/founding` holds them with no looks; the gallery's must run just the same.
//! The rest of the gallery waits for a host, and is held to its own `test` blocks.

use antics_engine::{MachineId, Options, Sim, Value};
use antics_examples::EXAMPLES;

use crate::harness::{assert_tests_pass, engines, files, for_seeds, program, program_in, root, start, told};

fn founding(name: &str) -> std::sync::Arc<antics_compile::Program> {
    program(name, &std::fs::read_to_string(root().join(format!("tests/founding/{name}.antics"))).unwrap())
}

fn run_to(sim: &mut Sim, tick: u32) {
    (sim.now()..tick).for_each(|_| sim.tick());
}

/// The ticks up to `last` on which the first agent changes state, and to what.
fn changes(name: &str, last: u32) -> String {
    let mut sim = start(&founding(name), 1, "", Options::default());
    let state = |sim: &Sim| {
        sim.agents(MachineId(1))
            .next()
            .map(|agent| agent.machine().state(agent.leaves().next().unwrap()).name.clone())
    };
    let mut changes = Vec::new();
    while sim.now() < last {
        let before = state(&sim);
        sim.tick();
        changes.extend(
            state(&sim).filter(|now| Some(now) != before.as_ref()).map(|now| format!("{} {now}", sim.now())),
        );
    }
    changes.join(", ")
}

#[test]
fn timers_fire_on_their_ticks() {
    assert_eq!(changes("cycle", 420), "120 Scatter, 240 Flee, 300 Chase, 420 Scatter");
    assert_eq!(changes("chase", 490), "90 Scatter, 170 Flee, 290 Chase, 410 Scatter, 490 Flee");
}

#[test]
fn chase_gives_its_table() {
    let table = [
        (1, [20, 20], Some([20, 12])),
        (5, [22, 20], Some([20, 16])),
        (89, [28, 7], Some([29, 7])),
        (170, [1, 0], None),
        (290, [32, 20], None),
        (410, [14, 3], None),
    ];
    for options in engines() {
        let mut sim = start(&founding("chase"), 1, "", options);
        for (tick, target, dot) in table {
            run_to(&mut sim, tick);
            let found = sim.world().variables().find(|(variable, _)| variable.name == "target").unwrap().1;
            assert_eq!(found, Value::Cell(target), "tick {tick}");
            assert!(dot.is_none() || sim.agents(MachineId(1)).next().unwrap().pos() == dot, "tick {tick}");
        }
    }
}

#[test]
fn colony_is_within_four_standard_errors_of_its_table() {
    const SEEDS: u64 = 2000;
    // Mean and standard deviation of ants, deliveries and deaths over 20,000 runs; and the share that died out.
    let table = [
        (250, [(4.869, 2.202), (2.711, 1.821), (1.848, 1.217)], 0.0095_f64),
        (1000, [(6.094, 4.513), (8.251, 5.098), (6.162, 2.503)], 0.0845),
        (3000, [(8.176, 8.248), (21.733, 16.394), (17.195, 9.634)], 0.238),
    ];
    let colony = founding("colony");
    let run = |seed| {
        let mut sim = start(&colony, seed, "", Options::default());
        let figures = table.map(|(tick, ..)| {
            run_to(&mut sim, tick);
            let int = |index: usize| {
                if let Ok(Value::Int(value)) = sim.metrics()[index] { value } else { panic!("not an int") }
            };
            [int(0), int(1), int(2), i32::from(int(0) == 0)]
        });
        // The model's own `always` watches the poison on every tick.
        assert_eq!(told(&mut sim), [""; 0], "seed {seed}");
        figures
    };
    let runs = for_seeds(1..SEEDS + 1, run);
    for (row, (tick, figures, extinct)) in table.into_iter().enumerate() {
        for (column, (mean, deviation)) in
            figures.into_iter().chain([(extinct, (extinct * (1.0 - extinct)).sqrt())]).enumerate()
        {
            let found = runs.iter().map(|run| f64::from(run[row][column])).sum::<f64>() / SEEDS as f64;
            let errors = (found - mean) / (deviation / (SEEDS as f64).sqrt());
            println!("tick {tick}, column {column}: {found} against {mean}, {errors:+.2} standard errors");
            assert!(errors.abs() < 4.0);
        }
    }
}

#[test]
fn crowded_ants_never_multiply_the_poison() {
    let settings = "width=12 height=12 foods=5 waters=5 poisons=20 first_ants=500 max_ants=500";
    for seed in 1..=50 {
        let mut sim = start(&founding("colony"), seed, settings, Options::default());
        run_to(&mut sim, 30);
        assert!(matches!(sim.metrics()[2], Ok(Value::Int(50..))));
        assert_eq!((told(&mut sim).len(), sim.grid().unwrap().count(5)), (0, 20), "seed {seed}");
    }
}

#[test]
fn the_hashes_of_the_examples_are_pinned() {
    let crowd = "width=128 height=128 nests=60 first_ants=50 foods=170 waters=110 poisons=30 max_ants=3100";
    let pinned = [
        ("cycle", "", 1000, "0c2c6032ac155f64"),
        ("chase", "", 1000, "5c99aa4e81595a8b"),
        ("chase", "dots=1500", 300, "fc7adf571a23c2e5"),
        ("colony", "", 1000, "309cc20e648f107c"),
        ("colony", crowd, 150, "1a63bb3ec28230e4"),
    ];
    for example in EXAMPLES {
        let cases: Vec<_> = pinned.iter().filter(|(name, ..)| *name == example.name).collect();
        let is_tested = !program_in("examples", example.name, example.text).tests.is_empty();
        assert!(is_tested || !cases.is_empty(), "{} has no pinned hash and no test", example.name);
        for &&(name, settings, ticks, hash) in &cases {
            let dressed = engines().map(|options| (program(name, example.text), options));
            for (program, options) in dressed.into_iter().chain([(founding(name), Options::default())]) {
                let mut sim = start(&program, 1, settings, options);
                run_to(&mut sim, ticks);
                assert_eq!(sim.state_hash(), hash, "{name} {settings} with {options:?}");
            }
        }
    }
}

#[test]
fn the_examples_pass_their_own_tests() {
    let programs: Vec<_> =
        EXAMPLES.iter().map(|example| program_in("examples", example.name, example.text)).collect();
    assert!(programs.iter().any(|program| !program.tests.is_empty()));
    // The scalar path, batches, and threads.
    for options in [0, 1, 3].map(|index| engines()[index]) {
        programs.iter().for_each(|program| assert_tests_pass(program, options));
    }
}

#[test]
fn the_classic_models_give_their_known_figures() {
    for (name, text) in files("tests/classics", "antics") {
        let program = program_in("tests/classics", &name, &text);
        assert!(!program.tests.is_empty(), "{name} has no test");
        assert_tests_pass(&program, Options::default());
    }
}
