//! The game round the guards. It says only what changes, and it takes from 1 to 3 seconds over each walk.

use crate::{Run, Statistics};

pub type Point = [f64; 2];

/// Each guard sees the player for a second in every 30, hears a noise every 50, and is hit every 100.
const SIGHTS: usize = 1800;
const SEEN_FOR: usize = 60;
const NOISES: usize = 3000;
const HITS: usize = 6000;
/// A prime that scatters those who do the same thing at the same time.
const SCATTER: usize = 7919;
const SHORTEST_WALK: usize = 60;
const WALK_LENGTHS: usize = 120;

/// What a guard asks of the game.
pub enum Request<Task> {
    Play,
    MoveTo { guard: usize, task: Task },
    Abort,
}

/// The guards of one contender, each known by its index.
pub trait Guards {
    type Task;

    fn set_sees_player(&mut self, guard: usize, sees: bool);
    fn set_player_at(&mut self, guard: usize, at: Point);
    fn noise(&mut self, guard: usize, at: Point);
    fn hit(&mut self, guard: usize, damage: i32);
    /// The task may have been aborted meanwhile.
    fn finish(&mut self, task: Self::Task);
    fn tick(&mut self, ask: impl FnMut(Request<Self::Task>));
    fn count_calm(&mut self) -> usize;
}

pub fn route(guard: usize) -> Vec<Point> {
    let x = guard as f64;
    vec![[x, 0.0], [x, 50.0], [x + 50.0, 50.0], [x + 50.0, 0.0]]
}

pub fn play<G: Guards>(run: &mut Run, guards: &mut G) -> Statistics {
    let count = run.param("guards");
    // Those that are `phase` ticks into a period.
    let at_phase = |now: usize, period: usize, phase: usize| {
        let first = (phase + period - now % period) % period;
        (first..count).step_by(period).map(move |place| place * SCATTER % count)
    };
    let mut walks: Vec<Vec<G::Task>> = (0..SHORTEST_WALK + WALK_LENGTHS).map(|_| Vec::new()).collect();
    let mut watching = std::collections::VecDeque::new();
    let ([mut plays, mut starts, mut aborts], wheel) = ([0_u64; 3], walks.len());
    run.time(|now| {
        let (now, player) = (now as usize, [f64::from(now) / 3.0, 7.5]);
        while let Some((guard, _)) = watching.pop_front_if(|(_, until)| *until <= now) {
            guards.set_sees_player(guard, false);
        }
        for guard in at_phase(now, SIGHTS, SIGHTS / 6) {
            guards.set_sees_player(guard, true);
            watching.push_back((guard, now + SEEN_FOR));
        }
        watching.iter().for_each(|&(guard, _)| guards.set_player_at(guard, player));
        at_phase(now, NOISES, NOISES / 3).for_each(|guard| guards.noise(guard, player));
        at_phase(now, HITS, HITS / 12).for_each(|guard| guards.hit(guard, 1));
        walks[now % wheel].drain(..).for_each(|task| guards.finish(task));
        guards.tick(|request| match request {
            Request::Play => plays += 1,
            Request::Abort => aborts += 1,
            Request::MoveTo { guard, task } => {
                starts += 1;
                walks[(now + SHORTEST_WALK + guard % WALK_LENGTHS) % wheel].push(task);
            }
        });
        count
    });
    let each = |total: u64| total as f64 / count as f64;
    let calm = each(guards.count_calm() as u64);
    vec![("plays", each(plays)), ("starts", each(starts)), ("aborts", each(aborts)), ("calm", calm)]
}
