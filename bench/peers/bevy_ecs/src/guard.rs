use bench_rules::host::{self, Guards, Point, Request};
use bench_rules::{Run, Statistics};
use bevy_ecs::prelude::*;
use common::guard::{self, Task};

use crate::schedule;

#[derive(Resource)]
struct Game(guard::Game);

#[derive(Component)]
struct Mind(guard::Mind);

#[derive(Component, Default)]
struct Senses(guard::Senses);

#[derive(Component)]
struct Legs(guard::Legs);

fn think(mut game: ResMut<Game>, mut guards: Query<(&mut Mind, &mut Senses, &mut Legs)>) {
    let game = &mut game.0;
    guards
        .iter_mut()
        .for_each(|(mut mind, mut senses, mut legs)| mind.0.tick(&mut senses.0, &mut legs.0, game));
}

struct Squad {
    world: World,
    tick: Schedule,
    guards: Vec<Entity>,
}

impl Squad {
    fn senses(&mut self, guard: usize) -> &mut guard::Senses {
        &mut self.world.get_mut::<Senses>(self.guards[guard]).expect("a guard").into_inner().0
    }
}

impl Guards for Squad {
    type Task = Task;

    fn set_sees_player(&mut self, guard: usize, sees: bool) {
        self.senses(guard).sees_player = sees;
    }

    fn set_player_at(&mut self, guard: usize, at: Point) {
        self.senses(guard).player_at = at;
    }

    fn noise(&mut self, guard: usize, at: Point) {
        self.senses(guard).noise = Some(at);
    }

    fn hit(&mut self, guard: usize, damage: i32) {
        self.senses(guard).hp -= damage;
    }

    fn finish(&mut self, task: Task) {
        self.world.get_mut::<Legs>(self.guards[task.guard as usize]).expect("a guard").0.finish(task);
    }

    fn tick(&mut self, ask: impl FnMut(Request<Task>)) {
        self.tick.run(&mut self.world);
        self.world.resource_mut::<Game>().0.end_tick(ask);
    }

    fn count_calm(&mut self) -> usize {
        self.world.query::<&Mind>().iter(&self.world).filter(|mind| mind.0.is_calm()).count()
    }
}

pub fn run(run: &mut Run) -> Statistics {
    let (mut world, mut game) = (World::new(), guard::Game::new(run));
    let recruit = |index| {
        let mut legs = guard::Legs::new(index);
        (Mind(guard::Mind::calm(&mut legs, &mut game)), Senses::default(), Legs(legs))
    };
    let guards = world.spawn_batch((0..run.param("guards")).map(recruit)).collect();
    world.insert_resource(Game(game));
    let tick = schedule(&mut world, think);
    host::play(run, &mut Squad { world, tick, guards })
}
