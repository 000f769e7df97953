use bench_rules::{Run, Statistics};
use bevy_ecs::prelude::*;
use common::schelling::Town;

use crate::{Position, schedule};

#[derive(Resource)]
struct Map(Town);

#[derive(Resource, Default)]
struct Movers(Vec<Entity>);

#[derive(Component, PartialEq)]
enum Plan {
    Stay,
    Leave,
}

fn judge(
    mut map: ResMut<Map>,
    mut movers: ResMut<Movers>,
    mut people: Query<(Entity, &Position, &mut Plan)>,
) {
    let town = &mut map.0;
    people.iter_mut().for_each(|(person, home, mut plan)| {
        if *plan == Plan::Leave {
            *plan = Plan::Stay;
            movers.0.push(person);
        } else if !town.is_happy(home.0) {
            *plan = Plan::Leave;
            town.moves += 1;
        }
    });
}

fn move_house(mut map: ResMut<Map>, mut movers: ResMut<Movers>, mut homes: Query<&mut Position>) {
    let town = &mut map.0;
    town.rng.shuffle(&mut movers.0);
    for person in movers.0.drain(..) {
        town.rehouse(&mut homes.get_mut(person).expect("a person").0);
    }
}

pub fn run(run: &mut Run) -> Statistics {
    let (mut world, town) = (World::new(), Town::new(run));
    let people = town.people;
    world.spawn_batch(town.homes().map(|home| (Position(home), Plan::Stay)));
    world.insert_resource(Map(town));
    world.init_resource::<Movers>();
    let mut tick = schedule(&mut world, (judge, move_house).chain());
    run.time(|_| {
        tick.run(&mut world);
        people
    });
    world.resource::<Map>().0.statistics()
}
