use bench_rules::{Run, Statistics};
use bevy_ecs::prelude::*;
use common::chase::{self, Board, CHASE, FIRST_CHASE, FLEE, SCATTER};

use crate::{Position, schedule};

#[derive(Resource)]
struct Arena(Board);

#[derive(Component, Clone, Copy)]
enum Mood {
    Chase,
    Scatter,
    Flee,
}

#[derive(Component)]
struct TicksLeft(u32);

fn move_target(mut arena: ResMut<Arena>) {
    arena.0.move_target();
}

fn move_dots(mut arena: ResMut<Arena>, mut dots: Query<(&mut Position, &mut Mood, &mut TicksLeft)>) {
    let board = &mut arena.0;
    dots.iter_mut().for_each(|(mut position, mut mood, mut left)| {
        left.0 -= 1;
        if left.0 == 0 {
            (*mood, left.0) = match *mood {
                Mood::Chase => (Mood::Scatter, SCATTER),
                Mood::Scatter => (Mood::Flee, FLEE),
                Mood::Flee => (Mood::Chase, CHASE),
            };
        }
        match *mood {
            Mood::Chase => board.chase(&mut position.0),
            Mood::Scatter => board.scatter(&mut position.0),
            Mood::Flee => board.flee(&mut position.0),
        }
    });
}

pub fn run(run: &mut Run) -> Statistics {
    let (mut world, board, dots) = (World::new(), Board::new(run), run.param("dots"));
    world.spawn_batch((0..dots).map(|_| (Position(board.middle()), Mood::Chase, TicksLeft(FIRST_CHASE))));
    world.insert_resource(Arena(board));
    let mut tick = schedule(&mut world, (move_target, move_dots).chain());
    run.time(|_| {
        tick.run(&mut world);
        dots
    });
    chase::statistics(world.query::<&Position>().iter(&world).map(|position| position.0))
}
