use bench_rules::{Run, Statistics};
use bevy_ecs::prelude::*;
use common::Cell;
use common::wolves::{Census, Flock, Kind, Meadow};

use crate::{Position, schedule};

#[derive(Resource)]
struct Map {
    meadow: Meadow,
    flock: Flock<Entity>,
    turns: Vec<Entity>,
    /// Sheep, then wolves.
    counts: [usize; 2],
}

#[derive(Component)]
struct Animal {
    kind: Kind,
    energy: f64,
}

fn animal((kind, cell, energy): (Kind, Cell, f64)) -> (Animal, Position) {
    (Animal { kind, energy }, Position(cell))
}

fn line_up(mut map: ResMut<Map>, animals: Query<(Entity, &Animal, &Position)>) {
    let Map { meadow, flock, turns, .. } = &mut *map;
    meadow.now += 1;
    flock.clear();
    animals.iter().for_each(|(entity, animal, position)| {
        turns.push(entity);
        if animal.kind == Kind::Sheep {
            flock.add(position.0, entity);
        }
    });
    meadow.rng.shuffle(turns);
}

/// It is exclusive, because a birth or a death must show in the very next turn, and commands would wait.
fn take_turns(world: &mut World, animals: &mut QueryState<(&mut Animal, &Position)>) {
    world.resource_scope(|world, mut map: Mut<Map>| {
        let Map { meadow, flock, turns, .. } = &mut *map;
        for entity in turns.drain(..) {
            let Ok((body, &Position(cell))) = animals.get(world, entity) else { continue };
            let (kind, mut energy) = (body.kind, body.energy);
            let has_eaten = match kind {
                Kind::Sheep => meadow.graze(cell),
                Kind::Wolf => {
                    let prey = flock.any(cell, &mut meadow.rng, |sheep| world.get_entity(sheep).is_ok());
                    prey.is_some_and(|prey| world.despawn(prey))
                }
            };
            if has_eaten {
                energy += kind.meal();
            }
            if energy < 0.0 {
                world.despawn(entity);
                continue;
            }
            let gives_birth = meadow.rng.chance(kind.births());
            if gives_birth {
                energy /= 2.0;
                let young = world.spawn(animal((kind, cell, energy))).id();
                if kind == Kind::Sheep {
                    flock.add(cell, young);
                }
            }
            if has_eaten || gives_birth {
                animals.get_mut(world, entity).expect("it is alive").0.energy = energy;
            }
        }
    });
}

fn wander(mut map: ResMut<Map>, mut animals: Query<(&mut Animal, &mut Position)>) {
    let Map { meadow, counts, .. } = &mut *map;
    *counts = [0; 2];
    animals.iter_mut().for_each(|(mut animal, mut position)| {
        meadow.wander(&mut position.0);
        animal.energy -= 1.0;
        counts[animal.kind as usize] += 1;
    });
}

pub fn run(run: &mut Run) -> Statistics {
    let (mut world, mut meadow, mut census) = (World::new(), Meadow::new(run), Census::default());
    world.spawn_batch(meadow.first_animals(run).into_iter().map(animal));
    world.insert_resource(Map { flock: Flock::new(&meadow), meadow, turns: Vec::new(), counts: [0; 2] });
    let mut tick = schedule(&mut world, (line_up, take_turns, wander).chain());
    run.time(|_| {
        tick.run(&mut world);
        let [sheep, wolves] = world.resource::<Map>().counts;
        census.add(sheep, wolves)
    });
    census.statistics(run)
}
