//! The files in `tests/formats/N` were written with format N, and are never written again. Each must open, whole.
//!
//! For a new format, make its folder with `ANTICS_NEW_FORMAT=N cargo test formats`.

use antics_engine::{Event, Options, Sim, Value};

use crate::harness::{bundle, load, program, replay, root, start, told};

fn read(version: u32, name: &str) -> Vec<u8> {
    std::fs::read(root().join(format!("tests/formats/{version}/{name}"))).unwrap()
}

/// All that a run tells from here on, under a host that answers each task.
fn sequel(sim: &mut Sim) -> String {
    drop(sim.drain());
    for _ in 0..12 {
        for report in Vec::from_iter(sim.tasks()) {
            let Event::Start { task, arguments, .. } = report.event else { unreachable!() };
            sim.finish(task, &Value::Text(Value::listed(&arguments))).unwrap();
        }
        sim.tick();
    }
    told(sim).join("\n") + "\n"
}

fn write(version: u32) {
    let text = String::from_utf8(read(version - u32::from(version > 1), "model.antics")).unwrap();
    let mut sim = start(&program("model.antics", &text), 22, "pace=3 motto=Ω", Options::default());
    sim.record(&bundle(&text));
    let (kind, [first, second]) =
        (sim.kind_named("Miner").unwrap(), ["Miner#0", "Miner#1"].map(|name| sim.agent_named(name).unwrap()));
    let order = Value::Record(
        "Order".into(),
        vec![
            ("job".into(), Value::Name("haul".into())),
            ("at".into(), Value::Cell([2, 1])),
            ("weight".into(), Value::Float(0.25)),
        ],
    );
    (0..2).for_each(|_| sim.tick());
    let late = sim.spawn(kind, &[Value::Text("Cy".into())], Some([3, 1])).unwrap();
    sim.set_one(first, sim.input_named(first, "aim").unwrap(), Value::Vec3([0.5, -1.0, 1e9])).unwrap();
    sim.send_all(kind, "order", &[Value::List(vec![order]), Value::Agent(second, String::new())]).unwrap();
    (0..2).for_each(|_| sim.tick());
    let agent = sim.save_agent(late).unwrap();
    sim.despawn(late).unwrap();
    sim.load_agent(&agent, false).unwrap();
    let tasks =
        Vec::from_iter(sim.tasks().filter_map(|report| {
            if let Event::Start { task, .. } = report.event { Some(task) } else { None }
        }));
    assert_eq!((sim.finish(tasks[0], &Value::Text("ore".into())), sim.fail(tasks[1])), (Ok(true), Ok(true)));
    sim.send(second, "stone", &[]).unwrap();
    (0..2).for_each(|_| sim.tick());
    sim.send(first, "stone", &[]).unwrap();
    let (save, recording) = (sim.save(), sim.stop_recording());
    sim.load_agent(&agent, false).unwrap();
    let folder = root().join(format!("tests/formats/{version}"));
    std::fs::create_dir_all(&folder).unwrap();
    let files = [
        ("model.antics", text.into()),
        ("run.save", save),
        ("agent.save", agent),
        ("run.rec", recording),
        ("sequel.txt", sequel(&mut sim).into()),
    ];
    files.into_iter().for_each(|(name, bytes)| std::fs::write(folder.join(name), bytes).unwrap());
}

#[test]
fn the_files_of_each_format_open_whole() {
    std::env::var("ANTICS_NEW_FORMAT").into_iter().for_each(|version| write(version.parse().unwrap()));
    let newest = std::fs::read_dir(root().join("tests/formats")).unwrap().count() as u32;
    for version in 1..=newest {
        let program = program("model.antics", str::from_utf8(&read(version, "model.antics")).unwrap());
        let (mut sim, mut replay) = (
            load(&program, &read(version, "run.save"), Options::default()),
            replay(&read(version, "run.rec")).unwrap(),
        );
        while replay.step().unwrap() {}
        assert_eq!(
            (replay.sim.state_hash(), replay.diverged, &replay.recording.flaw),
            (sim.state_hash(), None, &None)
        );
        assert!(
            version < newest || sim.save() == read(version, "run.save"),
            "the format has changed, and needs a new version"
        );
        sim.load_agent(&read(version, "agent.save"), false).unwrap();
        assert_eq!(sequel(&mut sim).as_bytes(), read(version, "sequel.txt"), "format {version}");
    }
}
