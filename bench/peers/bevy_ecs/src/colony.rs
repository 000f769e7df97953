use bench_rules::{Run, Statistics};
use bevy_ecs::prelude::*;
use common::Cell;
use common::colony::{Land, Tile};

use crate::{Position, schedule};

#[derive(Resource)]
struct Map(Land);

#[derive(Component)]
struct Home(Cell);

#[derive(Component, Clone, Copy, PartialEq)]
enum Job {
    Forage,
    GoHome,
    Thirsty,
}

fn newborn(home: Cell) -> (Position, Home, Job) {
    (Position(home), Home(home), Job::Forage)
}

fn work(
    mut map: ResMut<Map>,
    mut ants: Query<(Entity, &mut Position, &Home, &mut Job)>,
    mut commands: Commands,
) {
    let land = &mut map.0;
    ants.iter_mut().for_each(|(ant, mut position, home, mut job)| {
        let cell = &mut position.0;
        match (*job, land.tile(*cell)) {
            (_, Tile::Poison) => {
                land.die(*cell);
                commands.entity(ant).despawn();
                return;
            }
            (Job::Forage, Tile::Food) => {
                land.consume(*cell);
                *job = Job::GoHome;
            }
            (Job::GoHome, Tile::Nest) => {
                land.deliver(home.0);
                *job = Job::Thirsty;
            }
            (Job::Thirsty, Tile::Water) => {
                land.consume(*cell);
                *job = Job::Forage;
            }
            _ => {}
        }
        if *job == Job::GoHome { land.head(cell, home.0) } else { land.wander(cell) }
    });
    for home in land.born.drain(..) {
        commands.spawn(newborn(home));
    }
}

pub fn run(run: &mut Run) -> Statistics {
    let (mut world, mut land) = (World::new(), Land::new(run));
    world.spawn_batch(land.born.drain(..).map(newborn));
    world.insert_resource(Map(land));
    let mut tick = schedule(&mut world, work);
    run.time(|_| {
        tick.run(&mut world);
        world.resource::<Map>().0.ants
    });
    world.resource::<Map>().0.statistics()
}
