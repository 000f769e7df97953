//! A walker's next move, and how a solid one gets by others.

use antics_compile::program::stride;
use antics_grid::{Cell, Grid, Stride};

use super::Env;

const SIDES: [Cell; 4] = [[1, 0], [-1, 0], [0, 1], [0, -1]];
/// How many moves a walker waits in a passage, for the one ahead to move on, before it looks for another way.
const PATIENCE: i32 = 7;

// What a walk remembers is one word. It is `MINDING`, or else how many moves it has waited, above where it did so.
const UNHINDERED: i32 = 0;
/// Once it has turned aside it keeps minding the others, or its next step would lead straight back.
const MINDING: i32 = -1;
const CELL_BITS: u32 = 2 * antics_grid::MAX_SIDE.ilog2();
const _: () = assert!(PATIENCE <= i32::MAX >> CELL_BITS);

/// How a walk stands, the offset of its next move, and what it is to remember.
#[inline]
pub fn next_stride<'p>(env: &mut impl Env<'p>, row: usize, goal: Cell, within: i32, memory: i32) -> [i32; 4] {
    let (grid, from) = (&env.common().grid, env.own().pos(row));
    let (to, memory) = match env.paths().next(grid, from, goal, within) {
        Stride::Arrived => return [stride::ARRIVED, 0, 0, UNHINDERED],
        Stride::NoPath => return [stride::NO_PATH, 0, 0, UNHINDERED],
        Stride::Step(to) if memory != MINDING && !(env.machine().solid && grid.is_occupied(to)) => {
            (to, UNHINDERED)
        }
        Stride::Step(to) => match wait(grid, from, memory) {
            Some(memory) => (to, memory),
            None => (go_round(env, row, to, goal, within), MINDING),
        },
    };
    [stride::STEPS, to[0] - from[0], to[1] - from[1], memory]
}

/// What to remember, if it is to wait for one more move.
fn wait(grid: &Grid, from: Cell, memory: i32) -> Option<i32> {
    let here = from[1] * grid.width() + from[0];
    let waited = if memory & ((1 << CELL_BITS) - 1) == here { memory >> CELL_BITS } else { 0 };
    let is_passage = || SIDES.iter().filter(|&&side| grid.step(from, side) != from).count() <= 2;
    (memory != MINDING && waited < PATIENCE && is_passage()).then(|| (waited + 1) << CELL_BITS | here)
}

/// `usual` is the cell that it would step to, were it alone.
#[inline(never)]
fn go_round<'p>(env: &mut impl Env<'p>, row: usize, usual: Cell, goal: Cell, within: i32) -> Cell {
    let (grid, from) = (&env.common().grid, env.own().pos(row));
    match env.paths().detour(grid, from, goal, within) {
        // Two that meet would dodge in step for ever, so one move aside in four is left out.
        Stride::Step(round) if round != usual => {
            if (env.near(row).draw() as u32) >> 30 == 0 {
                from
            } else {
                round
            }
        }
        // Others move on, so one that only they hem in comes as near as it can, and waits.
        _ if grid.is_occupied(usual) => give_way(env, row).unwrap_or(usual),
        _ => usual,
    }
}

/// Two that block each other in a door would wait for ever, so now and then one that is stuck steps to a free side.
fn give_way<'p>(env: &mut impl Env<'p>, row: usize) -> Option<Cell> {
    let bits = env.near(row).draw() as u32;
    let (grid, from) = (&env.common().grid, env.own().pos(row));
    // Half of the draws name no side.
    SIDES.get((bits >> 29) as usize).map(|&side| grid.step(from, side)).filter(|&to| grid.is_open(to))
}
