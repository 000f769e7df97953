//! Turns: agents' errands, run on the live world in an order drawn from the seed.

use std::ops::Range;

use antics_compile::program::{AgentId, Column, MachineId, roll};

use crate::apart::Errand;
use crate::data::chunk::Chunk;
use crate::data::plane::Plane;
use crate::data::population::Seat;
use crate::data::selection::LANES;
use crate::decide::Pass;
use crate::errands::{Errands, Turn};
use crate::exec::Env;
use crate::exec::scalar::{One, Scalars};
use crate::exec::simd::prefetch;
use crate::live::Live;

/// How many turns ahead each stage of fetching is of the next.
const LEAD: usize = 3;
const FETCHED_COLUMNS: usize = 12;
/// So few turns are sorted as they are.
const FEW: usize = 32;
/// A run of no more chunks fits the cache.
const CACHED_CHUNKS: usize = 12;

#[derive(Default)]
pub struct Turns {
    /// Each turn's rank and machine, then its index, which keeps one agent's errands in the order that it made them.
    order: Vec<(u64, MachineId, u32)>,
    ends: Vec<u32>,
}

fn slice<'a, T>(all: &'a [T], range: &Range<u32>) -> &'a [T] {
    &all[range.start as usize..range.end as usize]
}

#[inline(always)]
fn row_of<'a>(turn: &Turn, live: &'a Live) -> (&'a Chunk, usize) {
    let Seat { chunk, row } = Seat::unpack(turn.seat);
    (&live.others(turn.machine).chunks[chunk], row)
}

impl Turns {
    /// Ranks are spread evenly, so their highest bits bring each within a few places of its own.
    fn sort(&mut self, turns: &[Turn]) {
        let entries = turns.iter().zip(0..).map(|(turn, index)| (turn.rank, turn.machine, index));
        self.order.clear();
        if turns.len() <= FEW {
            self.order.extend(entries);
            return self.order.sort_unstable();
        }
        let bits = turns.len().ilog2() - 1;
        let bucket = |rank: u64| (rank >> (u64::BITS - bits)) as usize;
        self.ends.clear();
        self.ends.resize(1 << bits, 0);
        turns.iter().for_each(|turn| self.ends[bucket(turn.rank)] += 1);
        self.ends.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        self.order.resize(turns.len(), Default::default());
        for entry in entries {
            let end = &mut self.ends[bucket(entry.0)];
            self.order[*end as usize] = entry;
            *end += 1;
        }
        self.ends.iter().fold(0, |start, &end| {
            self.order[start..end as usize].sort_unstable();
            end as usize
        });
    }

    /// Turns lie all over memory, so what the coming ones need is asked for ahead: first the turn itself, then where its
    /// chunk's columns are, then the agent's row, then the cells that it is likely to change.
    #[inline]
    fn look_ahead(&self, live: &Live, turns: &[Turn], place: usize) {
        let coming =
            |stage: usize| self.order.get(place + stage * LEAD).map(|&(.., index)| &turns[index as usize]);
        coming(4).into_iter().for_each(|turn| prefetch(turn));
        if let Some((chunk, row)) = coming(3).map(|turn| row_of(turn, live)) {
            prefetch(&chunk.ints);
            prefetch(&chunk.floats);
            [&chunk.stopped, &chunk.gone, &chunk.roll_call.stale]
                .into_iter()
                .for_each(|flags| prefetch(&flags.0[row / LANES]));
        }
        if let Some((chunk, row)) = coming(2).map(|turn| row_of(turn, live)) {
            (0..chunk.ints.columns().min(FETCHED_COLUMNS))
                .for_each(|index| prefetch(chunk.ints.address(index, row)));
            (0..chunk.floats.columns().min(FETCHED_COLUMNS / 2))
                .for_each(|index| prefetch(chunk.floats.address(index, row)));
        }
        if let Some(turn) = coming(1).filter(|turn| live.program().machine(turn.machine).on_grid) {
            let ((chunk, row), common) = (row_of(turn, live), live.common());
            let (grid, cell) = (&common.grid, chunk.pos(row));
            prefetch(grid.stored().as_ptr().wrapping_add(grid.index(cell)));
            for (plane, index) in
                common.planes.iter().filter_map(|plane| Some((plane, Plane::index(grid, cell)?)))
            {
                prefetch(plane.values.as_ptr().wrapping_add(index));
            }
            if live.program().machine(turn.machine).places {
                let (key, draws) = (common.keys[turn.machine.index()], chunk.int(Column::DRAWS, row));
                let guess =
                    |nth: i32, side| roll(key.draw(chunk.number(row), draws.wrapping_add(nth)), side, 0).0;
                prefetch(
                    grid.stored()
                        .as_ptr()
                        .wrapping_add(grid.index([guess(0, grid.width()), guess(1, grid.height())])),
                );
            }
        }
    }

    /// Notes who is ahead of the watched agent in Decide, and lets it cut in if it is to.
    #[cold]
    fn follow_watch(&mut self, live: &mut Live, turns: &[Turn]) {
        let turns = self.order.iter().map(|&(.., index)| &turns[index as usize]);
        let agents = turns.filter(|turn| matches!(turn.errand, Errand::Rule(..))).map(|turn| {
            let (chunk, row) = row_of(turn, live);
            AgentId { machine: turn.machine, number: chunk.number(row) as u32 }
        });
        let mut agents: Vec<AgentId> = agents.collect();
        let Some(watch) = &mut live.ledger.watch else { return };
        if let Some(own) = agents.iter().position(|&agent| agent == watch.agent) {
            self.order[watch.cuts_in.unwrap_or(own).min(own)..=own].rotate_right(1);
            agents.truncate(own);
            watch.ahead = agents;
        }
    }

    #[inline(never)]
    pub fn take(
        &mut self,
        errands: &mut Errands,
        live: &mut Live,
        file: &mut Scalars,
        pass: &mut Pass<bool>,
    ) {
        self.sort(&errands.turns);
        if live.ledger.watch.is_some() {
            self.follow_watch(live, &errands.turns);
        }
        let is_large = live.data.populations.iter().map(|population| population.chunks.len()).sum::<usize>()
            > CACHED_CHUNKS;
        for (place, &(.., index)) in self.order.iter().enumerate() {
            if is_large {
                self.look_ahead(live, &errands.turns, place);
            }
            let turn = &errands.turns[index as usize];
            let row = live.turn_to(turn.machine, Seat::unpack(turn.seat));
            match &turn.errand {
                // One that an earlier turn despawned decides no more; but what it did in Act is done.
                Errand::Rule(..) if live.own().gone.contains(row) => {}
                Errand::Rule(pause, marks) => {
                    let progress = errands.progress.get(&(turn.machine, turn.seat));
                    pass.resume(
                        &mut One::new(live, file, row),
                        *pause,
                        progress,
                        slice(&errands.marks, marks).iter().copied(),
                    )
                }
                Errand::Routine(routine, words) => {
                    let routine = live.program().routine(*routine);
                    file.give(routine, slice(&errands.words, words));
                    file.run(routine, live, row);
                }
            }
            live.bury(file);
        }
        errands.clear();
    }
}
