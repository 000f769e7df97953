//! All the agents of one machine, in order of birth. An agent's number is not its row:
//! rows move, so that memory follows the living.

use antics_compile::program::Machine;

use super::chunk::Chunk;
use super::selection::Lanes;

/// Where an agent is, until the end of the phase.
#[derive(Clone, Copy, PartialEq)]
pub struct Seat {
    pub chunk: usize,
    pub row: usize,
}

#[derive(Clone)]
pub struct Population {
    /// None is empty.
    pub chunks: Vec<Chunk>,
    /// The first number in each chunk.
    firsts: Vec<i32>,
    chunk_rows: usize,
    pub has_gone: bool,
}

impl Population {
    pub fn new(chunk_rows: usize) -> Population {
        Population { chunks: Vec::new(), firsts: Vec::new(), chunk_rows, has_gone: false }
    }

    pub fn push(&mut self, machine: &Machine, number: i32) -> Seat {
        if self.chunks.last().is_none_or(|last| last.len >= self.chunk_rows) {
            self.chunks.push(Chunk::new(machine));
            self.firsts.push(number);
        }
        let chunk = self.chunks.len() - 1;
        Seat { chunk, row: self.chunks[chunk].push(machine, number) }
    }

    /// The first seat of an agent whose number is `number` or more. Its row may be just past its chunk's last.
    #[inline]
    fn seek(&self, number: i32) -> Option<Seat> {
        let index = self.firsts.partition_point(|&first| first <= number).saturating_sub(1);
        let chunk = self.chunks.get(index)?;
        // Numbers rise by at least one a row, and by just one where none has gone.
        let (mut low, mut high) = (0, ((number - self.firsts[index]).max(0) as usize).min(chunk.len));
        if high < chunk.len && chunk.number(high) == number {
            low = high;
        }
        while low < high {
            let middle = (low + high) / 2;
            (low, high) = if chunk.number(middle) < number { (middle + 1, high) } else { (low, middle) };
        }
        Some(Seat { chunk: index, row: low })
    }

    /// An agent that was despawned in this phase is still found.
    #[inline]
    pub fn find(&self, number: i32) -> Option<Seat> {
        self.seek(number).filter(|seat| {
            let chunk = &self.chunks[seat.chunk];
            seat.row < chunk.len && chunk.number(seat.row) == number
        })
    }

    pub fn is_alive(&self, number: i32) -> bool {
        self.find(number).is_some_and(|seat| !self.chunks[seat.chunk].gone.contains(seat.row))
    }

    /// The first living agent after `number`.
    pub fn next(&self, number: i32) -> Option<i32> {
        let Seat { chunk, mut row } = self.seek(number + 1)?;
        self.chunks[chunk..].iter().find_map(|chunk| {
            (std::mem::take(&mut row)..chunk.len)
                .find(|&row| !chunk.gone.contains(row))
                .map(|row| chunk.number(row))
        })
    }

    pub fn mark_gone(&mut self, seat: Seat) {
        self.chunks[seat.chunk].gone.insert(seat.row);
        self.has_gone = true;
    }

    /// Drops the rows of those that are gone, and joins neighbouring chunks that now fit in one. Gives whether any were.
    #[inline]
    pub fn sweep(&mut self) -> bool {
        if !std::mem::take(&mut self.has_gone) {
            return false;
        }
        self.chunks.iter_mut().filter(|chunk| chunk.gone.any()).for_each(Chunk::sweep);
        self.chunks.dedup_by(|next, chunk| {
            let fits = chunk.len + next.len <= self.chunk_rows;
            if fits {
                chunk.absorb(next);
            }
            fits
        });
        self.chunks.retain(|chunk| chunk.len > 0);
        self.firsts.clear();
        self.firsts.extend(self.chunks.iter().map(|chunk| chunk.number(0)));
        true
    }

    /// Becomes a copy of another of the same machine, in the memory that it has.
    pub fn copy(&mut self, from: &Population) {
        self.chunks.resize_with(from.chunks.len(), Chunk::default);
        self.chunks.iter_mut().zip(&from.chunks).for_each(|(own, its)| own.copy(its));
        self.firsts.clone_from(&from.firsts);
        (self.chunk_rows, self.has_gone) = (from.chunk_rows, from.has_gone);
    }

    /// Becomes a copy of the columns of `from` that other agents read.
    pub fn copy_watched(&mut self, from: &Population, machine: &Machine) {
        self.chunks.resize_with(from.chunks.len(), || Chunk::new(machine));
        self.chunks
            .iter_mut()
            .zip(&from.chunks)
            .for_each(|(copy, chunk)| copy.copy_columns(chunk, &machine.watched));
        self.firsts.clone_from(&from.firsts);
    }
}
