//! A crowd that walks home through a changing maze, on the grid's crate alone.

use std::time::Instant;

use antics_grid::{Cell, Paths, Stride};

use crate::maps::{self, Dice, FLOOR, WALL};
use crate::{TICKS, report};

pub fn run(threads: usize) {
    let (mut grid, mut dice, paths) = (maps::maze(), Dice(5), Paths::default());
    let homes = [0; 100].map(|_| dice.pick(&grid, FLOOR));
    let mut walkers: Vec<[Cell; 2]> =
        (0..100_000).map(|n| [dice.pick(&grid, FLOOR), homes[n % 100]]).collect();
    let mut gap = [0, 0];
    let tick = |tick: usize| {
        let began = Instant::now();
        // A gap opens in one second and closes in the next. In a maze with no loops, that moves many paths.
        if tick % 120 == 60 {
            gap = dice.pick(&grid, WALL);
            grid.set(gap, FLOOR);
        } else if tick.is_multiple_of(120) {
            grid.set(gap, WALL);
        }
        let walk = |walkers: &mut [[Cell; 2]]| {
            for [at, home] in walkers {
                if let Stride::Step(to) = paths.next(&grid, *at, *home, 0) {
                    *at = to;
                }
            }
        };
        let share = walkers.len().div_ceil(threads);
        let (own, rest) = walkers.split_at_mut(share);
        std::thread::scope(|scope| {
            rest.chunks_mut(share).for_each(|walkers| _ = scope.spawn(|| walk(walkers)));
            walk(own);
        });
        began.elapsed().as_secs_f64() * 1000.0
    };
    report(&format!("`Paths::next` alone, threads: {threads}"), &(0..=TICKS).map(tick).collect::<Vec<_>>());
}
