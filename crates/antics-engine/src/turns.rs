//! Turns: what agents left in their outboxes, run on the live world in an order drawn from the seed.

use std::collections::BTreeMap;
use std::ops::Range;

use antics_compile::program::{AgentId, MachineId};

use crate::apart::{Errand, Outbox};
use crate::data::chunk::Chunk;
use crate::data::population::Seat;
use crate::data::selection::LANES;
use crate::decide::{Mark, Pass, Progress};
use crate::exec::Env;
use crate::exec::scalar::{One, Scalars};
use crate::exec::simd::prefetch;
use crate::live::Live;

/// How many turns ahead each stage of fetching is of the next.
const LEAD: usize = 3;
const FETCHED_COLUMNS: usize = 12;

struct Turn {
    machine: MachineId,
    chunk: u32,
    row: u32,
    errand: Errand,
}

impl Turn {
    #[inline]
    fn seat<'a>(&self, live: &'a Live) -> (&'a Chunk, usize) {
        (&live.others(self.machine).chunks[self.chunk as usize], self.row as usize)
    }
}

#[derive(Default)]
pub struct Turns {
    /// Each turn's drawn place, then its index, which keeps one agent's errands in the order that it made them.
    order: Vec<(u64, u32)>,
    turns: Vec<Turn>,
    marks: Vec<Mark>,
    /// By machine, chunk and row.
    progress: BTreeMap<(MachineId, u32, u32), Progress>,
    words: Vec<i32>,
}

fn shifted(range: Range<u32>, by: usize) -> Range<u32> {
    range.start + by as u32..range.end + by as u32
}

fn slice<'a, T>(all: &'a [T], range: &Range<u32>) -> &'a [T] {
    &all[range.start as usize..range.end as usize]
}

impl Turns {
    /// Takes the errands of the machine's chunk at `index`, but for those of agents that then faulted.
    pub fn collect(&mut self, machine: MachineId, index: usize, chunk: &Chunk, outbox: &mut Outbox) {
        for (row, errand) in outbox.errands.drain(..).filter(|(row, _)| !chunk.stopped.contains(*row)) {
            let errand = match errand {
                Errand::Rule(pause, marks) => Errand::Rule(pause, shifted(marks, self.marks.len())),
                Errand::Routine(routine, words) => Errand::Routine(routine, shifted(words, self.words.len())),
            };
            self.turns.push(Turn { machine, chunk: index as u32, row: row as u32, errand });
        }
        self.progress.extend(
            outbox.progress.drain(..).map(|(row, progress)| ((machine, index as u32, row as u32), progress)),
        );
        self.marks.append(&mut outbox.marks);
        self.words.append(&mut outbox.words);
    }

    /// Turns lie all over memory, so what the coming ones need is asked for ahead: first the
    /// list of a chunk's columns, then the agent's row, then the tile that it stands on.
    #[inline]
    fn look_ahead(&self, live: &Live, place: usize) {
        let coming = |stage: usize| {
            self.order.get(place + stage * LEAD).map(|&(_, index)| &self.turns[index as usize])
        };
        if let Some((chunk, row)) = coming(3).map(|turn| turn.seat(live)) {
            chunk.ints.iter().take(FETCHED_COLUMNS).step_by(2).for_each(|column| prefetch(column));
            [&chunk.stopped, &chunk.gone].into_iter().for_each(|flags| prefetch(&flags.0[row / LANES]));
        }
        if let Some((chunk, row)) = coming(2).map(|turn| turn.seat(live)) {
            chunk.ints.iter().take(FETCHED_COLUMNS).for_each(|column| prefetch(&column[row]));
        }
        if let Some(turn) = coming(1).filter(|turn| live.program().machine(turn.machine).on_grid) {
            let ((chunk, row), grid) = (turn.seat(live), &live.common().grid);
            prefetch(&grid.stored()[grid.index(chunk.pos(row))]);
        }
    }

    /// Notes who is ahead of the watched agent in Decide, and lets it cut in if it is to.
    #[cold]
    fn follow_watch(&mut self, live: &mut Live) {
        let turns = self.order.iter().map(|&(_, index)| &self.turns[index as usize]);
        let agents = turns.filter(|turn| matches!(turn.errand, Errand::Rule(..))).map(|turn| {
            let (chunk, row) = turn.seat(live);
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

    pub fn take(&mut self, live: &mut Live, file: &mut Scalars, pass: &mut Pass<bool>) {
        self.order.clear();
        self.order.extend(self.turns.iter().zip(0..).map(|(turn, index)| {
            let (chunk, row) = turn.seat(live);
            (live.common().keys[turn.machine.index()].turn(chunk.number(row)), index)
        }));
        self.order.sort_unstable();
        if live.ledger.watch.is_some() {
            self.follow_watch(live);
        }
        for (place, &(_, index)) in self.order.iter().enumerate() {
            self.look_ahead(live, place);
            let turn = &self.turns[index as usize];
            let row = live.turn_to(turn.machine, Seat { chunk: turn.chunk as usize, row: turn.row as usize });
            match &turn.errand {
                // One that an earlier turn despawned decides no more; but what it did in Act is done.
                Errand::Rule(..) if live.own().gone.contains(row) => {}
                Errand::Rule(pause, marks) => {
                    let progress = self.progress.get(&(turn.machine, turn.chunk, turn.row));
                    pass.resume(&mut One::new(live, file, row), *pause, progress, slice(&self.marks, marks))
                }
                Errand::Routine(routine, words) => {
                    let routine = live.program().routine(*routine);
                    file.give(routine, slice(&self.words, words));
                    file.run(routine, live, row);
                }
            }
            live.bury(file);
        }
        self.turns.clear();
        self.marks.clear();
        if !self.progress.is_empty() {
            self.progress.clear();
        }
        self.words.clear();
    }
}
