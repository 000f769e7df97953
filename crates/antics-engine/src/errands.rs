//! What agents have left for their turns, gathered from their outboxes.

use std::collections::BTreeMap;
use std::ops::Range;

use antics_compile::program::MachineId;

use crate::apart::{Errand, Outbox};
use crate::data::chunk::Chunk;
use crate::data::population::Seat;
use crate::decide::{Mark, Progress};
use crate::random::Key;

pub struct Turn {
    /// Turns go from the lowest of these to the highest.
    pub rank: u64,
    pub machine: MachineId,
    /// Packed.
    pub seat: u32,
    pub errand: Errand,
}

/// They are in no order, but that one agent's are as it made them.
#[derive(Default)]
pub struct Errands {
    pub turns: Vec<Turn>,
    pub marks: Vec<Mark>,
    /// By machine and seat.
    pub progress: BTreeMap<(MachineId, u32), Progress>,
    pub words: Vec<i32>,
}

impl Errands {
    /// For an errand whose marks or words are about to be appended.
    fn shifted(&self, errand: Errand) -> Errand {
        let shift = |range: Range<u32>, by: usize| range.start + by as u32..range.end + by as u32;
        match errand {
            Errand::Rule(pause, marks) => Errand::Rule(pause, shift(marks, self.marks.len())),
            Errand::Routine(routine, words) => Errand::Routine(routine, shift(words, self.words.len())),
        }
    }

    /// Takes the errands of the machine's chunk at `index`, but for those of agents that then faulted.
    pub fn collect(
        &mut self,
        (machine, key): (MachineId, Key),
        index: usize,
        chunk: &Chunk,
        outbox: &mut Outbox,
    ) {
        let seat = |row| Seat { chunk: index, row }.packed();
        for (row, errand) in outbox.errands.drain(..).filter(|(row, _)| !chunk.stopped.contains(*row)) {
            let errand = self.shifted(errand);
            self.turns.push(Turn { rank: key.turn(chunk.number(row)), machine, seat: seat(row), errand });
        }
        if !outbox.progress.is_empty() {
            self.progress
                .extend(outbox.progress.drain(..).map(|(row, progress)| ((machine, seat(row)), progress)));
        }
        self.marks.append(&mut outbox.marks);
        self.words.append(&mut outbox.words);
    }

    pub fn append(&mut self, other: &mut Errands) {
        for turn in other.turns.drain(..) {
            let errand = self.shifted(turn.errand);
            self.turns.push(Turn { errand, ..turn });
        }
        self.progress.append(&mut other.progress);
        self.marks.append(&mut other.marks);
        self.words.append(&mut other.words);
    }

    pub fn clear(&mut self) {
        self.turns.clear();
        self.marks.clear();
        if !self.progress.is_empty() {
            self.progress.clear();
        }
        self.words.clear();
    }
}
