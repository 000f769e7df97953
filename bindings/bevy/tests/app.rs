//! The plugin in a real app.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_antics::*;

const GUARD: &str = include_str!("../../../examples/guard.antics");

/// Each update is a tick at 60 Hz.
fn app(folder: &Path) -> App {
    let (mut app, step) = (App::new(), Duration::from_secs_f64(1.0 / 60.0));
    let assets = AssetPlugin { file_path: folder.to_str().unwrap().into(), ..Default::default() };
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, assets, AnticsPlugin { seed: 7 }));
    app.insert_resource(Time::<Fixed>::from_duration(step))
        .insert_resource(TimeUpdateStrategy::ManualDuration(step));
    app.update();
    app
}

#[track_caller]
fn until(app: &mut App, mut is_done: impl FnMut(&mut App) -> bool) {
    let start = Instant::now();
    while !is_done(app) {
        assert!(start.elapsed() < Duration::from_secs(60));
        app.update();
    }
}

fn load(app: &mut App, name: &str) -> Handle<AnticsModel> {
    let handle = app.world().resource::<AssetServer>().load(name.to_owned());
    until(app, |app| app.world().resource::<Assets<AnticsModel>>().contains(&handle));
    handle
}

fn model(app: &App, handle: &Handle<AnticsModel>) -> antics::Model {
    app.world().resource::<Assets<AnticsModel>>().get(handle).unwrap().model().clone()
}

fn sims(app: &mut App) -> Mut<'_, Sims> {
    app.world_mut().resource_mut()
}

fn agent(app: &mut App, entity: Entity) -> Mut<'_, AnticsAgent> {
    app.world_mut().get_mut(entity).unwrap()
}

fn told<M: Message>(app: &mut App) -> Vec<M> {
    app.world_mut().resource_mut::<Messages<M>>().drain().collect()
}

fn with_a_guard() -> (App, Handle<AnticsModel>, Entity) {
    let mut app = app(Path::new("."));
    let handle =
        app.world_mut().resource_mut::<Assets<AnticsModel>>().add(antics::Model::compile(GUARD).unwrap());
    let guard = app.world_mut().spawn(AnticsAgent::new(handle.clone(), "Guard")).id();
    agent(&mut app, guard).send("noise", &[[3.0, 4.0].into()]);
    app.update();
    (app, handle, guard)
}

#[test]
fn the_hashes_are_those_of_the_command_line() {
    let Some(gallery) = std::env::var_os("ANTICS_GALLERY") else {
        return eprintln!("skipped: ANTICS_GALLERY is not set");
    };
    let (mut app, hashes) =
        (app(Path::new(&gallery)), fs::read_to_string(Path::new(&gallery).join("hashes.txt")).unwrap());
    assert!(hashes.lines().count() > 5);
    for (name, hash) in hashes.lines().map(|line| line.split_once(' ').unwrap()) {
        let handle = load(&mut app, &format!("{name}.antics"));
        let sim = model(&app, &handle).start(7).unwrap();
        sims(&mut app).insert(handle.clone(), sim);
        until(&mut app, |app| sims(app).get(&handle).unwrap().now() >= 300);
        assert_eq!(sims(&mut app).remove(&handle).unwrap().state_hash(), hash, "{name}");
    }
}

#[test]
fn messages_tell_of_states_tasks_and_commands() {
    let (mut app, _, guard) = with_a_guard();
    let changes = told::<StateChanged>(&mut app)
        .into_iter()
        .map(|it| format!("{}>{}", it.from.concat(), it.to.concat()));
    assert_eq!(Vec::from_iter(changes), [">Calm", "Calm>Search"]);
    let [start] = &told::<TaskStarted>(&mut app)[..] else { panic!() };
    assert_eq!((start.entity, &*start.name), (Some(guard), "move_to"));
    agent(&mut app, guard).set("sees_player", true);
    app.update();
    assert_eq!(told::<TaskAborted>(&mut app)[0].task, start.task);
    assert_eq!(told::<AnticsCommand>(&mut app)[0].args, ["shout".into()]);
    assert!(!sims(&mut app).finish(start.task, ()).unwrap() && agent(&mut app, guard).states() == ["Hunt"]);
}

#[test]
fn a_despawned_entity_takes_its_agent_along_and_paused_time_stands_still() {
    let (mut app, handle, guard) = with_a_guard();
    app.world_mut().despawn(guard);
    app.update();
    assert_eq!(told::<TaskAborted>(&mut app).len(), 1);
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    (0..5).for_each(|_| app.update());
    let sims = sims(&mut app);
    assert_eq!(
        (sims.get(&handle).unwrap().agents("Guard").unwrap().len(), sims.get(&handle).unwrap().now()),
        (0, 2)
    );
}

#[test]
fn a_save_is_resumed_under_the_same_entities_and_one_agent_under_a_new_one() {
    let (mut app, handle, guard) = with_a_guard();
    let id = agent(&mut app, guard).id().unwrap();
    let (whole, alone) =
        sims(&mut app).get(&handle).map(|sim| (sim.save(), sim.save_agent(id).unwrap())).unwrap();
    agent(&mut app, guard).set("sees_player", true);
    app.update();
    let (hunt, (sim, _)) =
        (told::<TaskStarted>(&mut app).pop().unwrap(), model(&app, &handle).resume(&whole).unwrap());
    sims(&mut app).insert(handle.clone(), sim);
    let twin = app.world_mut().spawn(AnticsAgent::from_save(handle, alone)).id();
    app.update();
    assert!([guard, twin].iter().all(|&entity| agent(&mut app, entity).states() == ["Search"]));
    assert_eq!(told::<TaskAborted>(&mut app).pop().unwrap().task, hunt.task);
    let starts = told::<TaskStarted>(&mut app);
    assert_eq!(Vec::from_iter(starts.iter().map(|start| start.entity)), [Some(guard), Some(twin)]);
    assert!(sims(&mut app).finish(starts[0].task, ()).unwrap());
}

#[test]
fn a_wrong_name_or_type_is_one_message() {
    let (mut app, handle, guard) = with_a_guard();
    agent(&mut app, guard).set("sees_playr", true);
    agent(&mut app, guard).send("hit", &["hard".into()]);
    app.world_mut().spawn(AnticsAgent::new(handle, "Gaurd"));
    app.update();
    let errors = told::<AnticsError>(&mut app);
    for (error, words) in errors.iter().zip(["`sees_player`?", "`damage`", "`Guard`?"]) {
        assert!(error.text.contains(words), "{error:?}");
    }
    app.update();
    assert_eq!((errors.len(), told::<AnticsError>(&mut app).len()), (3, 0));
}

#[test]
fn saving_a_model_or_a_file_that_it_uses_reloads_it() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join("ai").join(name), text).unwrap();
    let text = "use \"pace.antics\"\nmachine M { var age = 0; tick { age += 1 }; state Old { when ready() -> Done }; state Done }";
    fs::create_dir(folder.path().join("ai")).unwrap();
    write("m.antics", text);
    write("pace.antics", "fn ready() -> bool { false }");
    let mut app = app(folder.path());
    let handle = load(&mut app, "ai/m.antics");
    let entity = app.world_mut().spawn(AnticsAgent::new(handle.clone(), "M")).id();
    until(&mut app, |app| agent(app, entity).states() == ["Old"]);
    write("m.antics", &text.replace("state Old", "state Young was Old"));
    until(&mut app, |app| agent(app, entity).states() == ["Young"]);
    write("m.antics", "machine M { oops");
    until(&mut app, |app| app.world().resource::<AssetServer>().load_state(&handle).is_failed());
    write("m.antics", text);
    until(&mut app, |app| agent(app, entity).states() == ["Old"]);
    write("pace.antics", "fn ready() -> bool { true }");
    until(&mut app, |app| agent(app, entity).states() == ["Done"]);
    let (id, sims) = (agent(&mut app, entity).id().unwrap(), sims(&mut app));
    assert_eq!(
        sims.get(&handle).unwrap().get::<i32>(id, "age").unwrap() as u32,
        sims.get(&handle).unwrap().now()
    );
}
