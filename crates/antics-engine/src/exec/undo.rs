//! What a batch has changed of its chunk, so that it can be undone. A block of a column is copied only when it is
//! first written, so agents that do nothing cost nothing here.

use antics_compile::program::Column;

use super::simd::{Element, OCTET};
use super::vectors::Operand;
use crate::data::chunk::Chunk;
use crate::data::selection::{LANES, Selection, lanes};
use crate::data::slab::Slab;

/// The old blocks of one class.
#[derive(Default)]
struct Log<T> {
    /// For each column, a bit for each block that is saved.
    saved: Vec<u32>,
    /// Each one's column and word.
    places: Vec<(usize, usize)>,
    values: Vec<[T; OCTET]>,
}

impl<T: Element> Log<T> {
    #[inline]
    fn clear(&mut self) {
        self.places.drain(..).for_each(|(column, _)| self.saved[column] = 0);
        self.values.clear();
    }

    #[inline(never)]
    fn save(&mut self, blocks: Operand<T>, column: usize, words: u32) {
        self.saved.resize(self.saved.len().max(column + 1), 0);
        for word in lanes((words & !self.saved[column]).into()) {
            self.places.push((column, word));
            self.values.extend(blocks.block::<{ LANES / OCTET }>(word).octets());
        }
        self.saved[column] |= words;
    }

    fn restore(&self, slab: &mut Slab<T>) {
        for (&(column, word), values) in self.places.iter().zip(self.values.as_flattened().chunks(LANES)) {
            slab[column][word * LANES..][..LANES].copy_from_slice(values);
        }
    }
}

#[derive(Default)]
pub struct Undo {
    is_on: bool,
    ints: Log<i32>,
    floats: Log<f64>,
    stopped: Selection,
    stirred: Selection,
}

impl Undo {
    /// Starts a batch, which can be undone only if `is_on`.
    #[inline]
    pub fn begin(&mut self, chunk: &Chunk, is_on: bool) {
        self.is_on = is_on;
        if is_on {
            self.ints.clear();
            self.floats.clear();
            (self.stopped, self.stirred) = (chunk.stopped, chunk.stirred);
        }
    }

    /// Before the blocks of an int column that `words` has a bit for are written.
    #[inline(always)]
    pub fn save_ints(&mut self, blocks: Operand<i32>, column: Column, words: u32) {
        if self.is_on {
            self.ints.save(blocks, column.index as usize, words);
        }
    }

    #[inline(always)]
    pub fn save_floats(&mut self, blocks: Operand<f64>, column: Column, words: u32) {
        if self.is_on {
            self.floats.save(blocks, column.index as usize, words);
        }
    }

    /// A batch puts nothing aside but raised events, and its agents begin with none of those.
    pub fn restore(&mut self, chunk: &mut Chunk, lanes: Selection) {
        chunk.roll_call.members.clear();
        self.ints.restore(&mut chunk.ints);
        self.floats.restore(&mut chunk.floats);
        for row in (chunk.stirred & lanes).rows() {
            chunk.aside_mut(row).into_iter().for_each(|aside| aside.raised.clear());
        }
        chunk.asides.retain(|_, aside| !aside.is_empty());
        (chunk.stopped, chunk.stirred) = (self.stopped, self.stirred);
    }
}
