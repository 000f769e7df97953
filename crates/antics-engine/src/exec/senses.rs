//! The instructions that look round the grid.

use antics_compile::program::{Reg, Routine, SenseOp, StateId, stride};
use antics_grid::{Cell, Stride};

use super::operations::draw;
use super::{Env, File};
use crate::Cause;
use crate::crowd::Disc;

/// Two that block each other in a door would wait for ever, so now and then one that is stuck steps to a free side.
fn give_way<'p>(env: &mut impl Env<'p>, row: usize) -> Option<Cell> {
    const SIDES: [Cell; 4] = [[1, 0], [-1, 0], [0, 1], [0, -1]];
    let bits = draw(env, row) as u32;
    let (grid, from) = (&env.common().grid, env.own().pos(row));
    // Half of the draws name no side.
    SIDES.get((bits >> 29) as usize).map(|&side| grid.step(from, side)).filter(|&to| grid.is_open(to))
}

#[inline(never)]
pub fn execute<'p>(
    op: SenseOp,
    outs: [Reg; 4],
    operands: u32,
    routine: &Routine,
    file: &mut impl File,
    env: &mut impl Env<'p>,
    row: usize,
) -> Result<(), Cause> {
    let operands = &routine.operands[operands as usize];
    let int = |index: usize| file.int(operands[index].1);
    let first = [int(0), int(1)];
    let found = match op {
        SenseOp::Agents(id) => {
            env.gather(id);
            let (machine, agents, state, own) =
                (env.program().machine(id), env.others(id), StateId(int(3) as u32), int(4));
            let mut numbers = Vec::new();
            if let Some(disc) = Disc::new(&env.common().grid, first, file.float(operands[2].1)) {
                env.crowd(id).each(disc, |seat, number| {
                    let chunk = &agents.chunks[seat.chunk];
                    let is_in = state == StateId::ROOT || chunk.is_in(seat.row, machine, state);
                    numbers
                        .extend((number != own && is_in && !chunk.gone.contains(seat.row)).then_some(number));
                });
            }
            numbers.sort_unstable();
            numbers.dedup();
            numbers
        }
        SenseOp::Tiles => {
            let (grid, tile, mut cells) = (&env.common().grid, int(3) as u8, Vec::new());
            if let Some(disc) =
                Disc::new(grid, first, file.float(operands[2].1)).filter(|_| grid.count(tile) > 0)
            {
                let along = |axis| disc.runs(axis).flat_map(|[low, high]| low..=high);
                let square = along(1).flat_map(|y| along(0).map(move |x| [x, y]));
                cells.extend(square.filter(|&cell| grid.tile(cell) == tile && disc.contains(cell)).flatten());
            }
            cells
        }
        SenseOp::Sees => {
            file.set_int(outs[0], env.common().grid.sees(first, [int(2), int(3)]).into());
            return Ok(());
        }
        SenseOp::PathCost => {
            file.set_float(
                outs[0],
                env.paths().cost(&env.common().grid, first, [int(2), int(3)]).unwrap_or(-1.0),
            );
            return Ok(());
        }
        SenseOp::Stride => {
            let (grid, from, within) = (&env.common().grid, env.own().pos(row), int(2));
            let mut was_blocked = int(3) != 0;
            let (status, to) = match env.paths().next(grid, from, first, within) {
                Stride::Arrived => (stride::ARRIVED, from),
                Stride::NoPath => (stride::NO_PATH, from),
                Stride::Step(to) => {
                    // Once blocked it keeps minding the others, or its next step would lead straight back.
                    was_blocked |= env.machine().solid && grid.is_occupied(to);
                    // Others move on, so one that only they hem in comes as near as it can, and waits.
                    match was_blocked.then(|| env.paths().detour(grid, from, first, within)) {
                        Some(Stride::Step(round)) => (stride::STEPS, round),
                        _ => (stride::STEPS, to),
                    }
                }
            };
            let is_stuck = status == stride::STEPS && env.machine().solid && grid.is_occupied(to);
            let to = if is_stuck { give_way(env, row).unwrap_or(to) } else { to };
            outs.into_iter()
                .zip([status, to[0] - from[0], to[1] - from[1], was_blocked.into()])
                .for_each(|(out, word)| file.set_int(out, word));
            return Ok(());
        }
    };
    let list = if found.is_empty() { 0 } else { env.lists().push_all(0, &found)? };
    file.set_int(outs[0], list);
    Ok(())
}
