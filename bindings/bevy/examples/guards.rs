//! A guard patrols a corridor until an intruder walks into view. It needs no window, and prints what happens.
//!
//! Edit `examples/guard.antics` while it runs, and the guard follows.

use std::time::Duration;

use bevy::app::ScheduleRunnerPlugin;
use bevy::prelude::*;
use bevy::time::TimePlugin;
use bevy_antics::antics::Task;
use bevy_antics::{
    AnticsAgent, AnticsCommand, AnticsPlugin, AnticsSystems, Sims, StateChanged, TaskAborted, TaskStarted,
};

const SIGHT: f32 = 60.0;

/// How far along the corridor it is.
#[derive(Component)]
struct Place(f32);

#[derive(Component)]
struct Walk {
    task: Task,
    goal: f32,
    speed: f32,
}

fn add_guard(mut commands: Commands, assets: Res<AssetServer>) {
    let mut agent = AnticsAgent::new(assets.load("guard.antics"), "Guard");
    agent.set("route", vec![[100.0, 0.0], [0.0, 0.0]]);
    commands.spawn((agent, Place(0.0)));
}

/// The intruder runs by every half minute.
fn look(time: Res<Time>, mut guards: Query<(&mut AnticsAgent, &Place)>) {
    let intruder = (time.elapsed_secs() % 30.0 - 5.0) * 160.0;
    for (mut agent, place) in &mut guards {
        agent.set("sees_player", (intruder - place.0).abs() < SIGHT);
        agent.set("player_at", [intruder, 0.0]);
    }
}

fn take_tasks(
    mut commands: Commands,
    mut starts: MessageReader<TaskStarted>,
    mut aborts: MessageReader<TaskAborted>,
    walks: Query<&Walk>,
) {
    for abort in aborts.read() {
        if let Some(entity) =
            abort.entity.filter(|&entity| walks.get(entity).is_ok_and(|walk| walk.task == abort.task))
        {
            commands.entity(entity).remove::<Walk>();
        }
    }
    for start in starts.read().filter(|start| start.name == "move_to") {
        if let (Some(entity), Some([goal, _]), Some(speed)) =
            (start.entity, start.args[0].to::<[f32; 2]>(), start.args[1].to())
        {
            commands.entity(entity).insert(Walk { task: start.task, goal, speed });
        }
    }
}

fn walk(
    mut commands: Commands,
    time: Res<Time>,
    mut sims: ResMut<Sims>,
    mut walkers: Query<(Entity, &mut Place, &Walk)>,
) -> Result {
    for (entity, mut place, walk) in &mut walkers {
        let (left, stride) = (walk.goal - place.0, walk.speed * time.delta_secs());
        place.0 += left.clamp(-stride, stride);
        if left.abs() <= stride {
            sims.finish(walk.task, ())?;
            commands.entity(entity).remove::<Walk>();
        }
    }
    Ok(())
}

fn narrate(
    time: Res<Time>,
    mut changes: MessageReader<StateChanged>,
    mut calls: MessageReader<AnticsCommand>,
) {
    let now = time.elapsed_secs();
    changes.read().for_each(|change| println!("{now:5.1} s  now in {}", change.to.join(", ")));
    calls.read().for_each(|call| println!("{now:5.1} s  {} {:?}", call.name, call.args));
}

fn game() -> App {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");
    let mut app = App::new();
    app.add_plugins((
        TaskPoolPlugin::default(),
        TimePlugin,
        AssetPlugin { file_path: folder.into(), ..Default::default() },
    ))
    .add_plugins(AnticsPlugin::default())
    .add_systems(Startup, add_guard)
    .add_systems(
        FixedUpdate,
        (look.before(AnticsSystems), (take_tasks, walk, narrate).chain().after(AnticsSystems)),
    );
    app
}

fn main() -> AppExit {
    game().add_plugins(ScheduleRunnerPlugin::run_loop(Duration::from_millis(16))).run()
}

#[test]
fn the_guard_hunts_searches_and_calms_down() {
    let (mut app, mut states) = (game(), Vec::<String>::new());
    let pace = |millis| bevy::time::TimeUpdateStrategy::ManualDuration(Duration::from_millis(millis));
    app.insert_resource(pace(0));
    while app.world().resource::<Assets<bevy_antics::AnticsModel>>().is_empty() {
        app.update();
    }
    app.insert_resource(pace(20));
    for _ in 0..1000 {
        app.update();
        states
            .extend_from_slice(app.world_mut().query::<&AnticsAgent>().single(app.world()).unwrap().states());
        states.dedup();
    }
    assert_eq!(states, ["Calm", "Hunt", "Search", "Calm"]);
}
