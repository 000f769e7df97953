//! Single paths, beside the A* of the `pathfinding` crate.

use std::time::Instant;

use antics_grid::{Cell, Grid, Paths};

use crate::maps::{self, Dice, FLOOR, SIDE};
use crate::median;

const TRIPS: usize = 100;
/// The peer's costs, as integers. Their ratio is √2 to seven places.
const STRAIGHT: u32 = 2378;
const DIAGONAL: u32 = 3363;

/// It reads a flat array with a rim of walls, and allocates nothing for a cell's neighbours.
fn peer(open: &[bool], from: Cell, to: Cell) -> Option<f64> {
    const PITCH: i32 = SIDE + 2;
    let [from, to] = [from, to].map(|[x, y]| (y + 1) * PITCH + x + 1);
    let neighbours = |&at: &i32| {
        let moves =
            [(1, 0), (-1, 0), (0, PITCH), (0, -PITCH), (1, PITCH), (-1, PITCH), (1, -PITCH), (-1, -PITCH)];
        (moves.into_iter())
            .filter(move |&(x, y)| [x + y, x, y].iter().all(|offset| open[(at + offset) as usize]))
            .map(move |(x, y)| (at + x + y, if x == 0 || y == 0 { STRAIGHT } else { DIAGONAL }))
    };
    let estimate = |&at: &i32| {
        let (x, y) = ((at % PITCH).abs_diff(to % PITCH), (at / PITCH).abs_diff(to / PITCH));
        x.max(y) * STRAIGHT + x.min(y) * (DIAGONAL - STRAIGHT)
    };
    let (_, cost) = pathfinding::prelude::astar(&from, neighbours, estimate, |&at| at == to)?;
    Some(f64::from(cost) / f64::from(STRAIGHT))
}

/// Milliseconds a trip, and the sum of their costs.
fn time(trips: &[[Cell; 2]], cost: impl Fn(Cell, Cell) -> Option<f64>) -> (f64, f64) {
    let began = Instant::now();
    let total = trips.iter().filter_map(|&[from, to]| cost(from, to)).sum();
    (began.elapsed().as_secs_f64() * 1000.0 / trips.len() as f64, total)
}

fn compare(name: &str, grid: &Grid, rounds: usize) {
    let open: Vec<bool> = (-1..=SIDE).flat_map(|y| (-1..=SIDE).map(move |x| grid.is_open([x, y]))).collect();
    let mut dice = Dice(4);
    let trips = [0; TRIPS].map(|_| [0; 2].map(|_| dice.pick(grid, FLOOR)));
    let round = |_| {
        let paths = Paths::default();
        let (ours, our_total) = time(&trips, |from, to| paths.route(grid, from, to).map(|route| route.cost));
        let (theirs, their_total) = time(&trips, |from, to| peer(&open, from, to));
        assert!((our_total - their_total).abs() < 0.1, "the two found paths of different lengths");
        [ours, theirs, ours / theirs]
    };
    let rounds: Vec<[f64; 3]> = (0..rounds).map(round).collect();
    let [ours, theirs, ratio] = [0, 1, 2].map(|column| median(rounds.iter().map(|round| round[column])));
    println!("| {name} | {ours:.3} | {theirs:.3} | {ratio:.2} |");
}

pub fn run(rounds: usize) {
    println!("| Map | Antics, ms a path | `pathfinding` | Ratio |\n|---|---|---|---|");
    compare("maze", &maps::maze(), rounds);
    compare("rooms", &maps::rooms(), rounds);
    compare("25% scattered walls", &maps::scattered(25), rounds);
    compare("no walls", &maps::scattered(0), rounds);
}
