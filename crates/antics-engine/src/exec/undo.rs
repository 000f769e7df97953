//! What a batch has changed of its chunk, so that it can be undone. A column is copied only when it is first
//! written, so agents that do nothing cost nothing here.

use antics_compile::program::{Class, Column};

use crate::data::chunk::{Chunk, Strip};
use crate::data::selection::Selection;

#[derive(Default)]
pub struct Undo {
    is_on: bool,
    saved: Vec<Column>,
    /// For each class, for each column, whether it is among `saved`.
    is_saved: [Vec<bool>; 2],
    ints: Vec<Strip<i32>>,
    floats: Vec<Strip<f64>>,
    stopped: Selection,
    stirred: Selection,
}

impl Undo {
    /// Starts a batch, which can be undone only if `is_on`.
    pub fn begin(&mut self, chunk: &Chunk, is_on: bool) {
        self.is_on = is_on;
        if !is_on {
            return;
        }
        self.saved
            .drain(..)
            .for_each(|column| self.is_saved[column.class as usize][column.index as usize] = false);
        self.ints.resize_with(self.ints.len().max(chunk.ints.len()), Strip::default);
        self.floats.resize_with(self.floats.len().max(chunk.floats.len()), Strip::default);
        self.is_saved[Class::Int as usize].resize(self.ints.len(), false);
        self.is_saved[Class::Float as usize].resize(self.floats.len(), false);
        (self.stopped, self.stirred) = (chunk.stopped, chunk.stirred);
    }

    /// Before the column is written.
    #[inline(always)]
    pub fn save(&mut self, chunk: &Chunk, column: Column) {
        if self.is_on {
            self.copy(chunk, column);
        }
    }

    #[inline(never)]
    fn copy(&mut self, chunk: &Chunk, column: Column) {
        let index = column.index as usize;
        if !std::mem::replace(&mut self.is_saved[column.class as usize][index], true) {
            self.saved.push(column);
            match column.class {
                Class::Int => self.ints[index].clone_from(&chunk.ints[index]),
                Class::Float => self.floats[index].clone_from(&chunk.floats[index]),
            }
        }
    }

    /// A batch puts nothing aside but raised events, and its agents begin with none of those.
    pub fn restore(&mut self, chunk: &mut Chunk, lanes: Selection) {
        for column in &self.saved {
            let index = column.index as usize;
            match column.class {
                Class::Int => chunk.ints[index].clone_from(&self.ints[index]),
                Class::Float => chunk.floats[index].clone_from(&self.floats[index]),
            }
        }
        for row in (chunk.stirred & lanes).rows() {
            chunk.aside_mut(row).into_iter().for_each(|aside| aside.raised.clear());
        }
        chunk.asides.retain(|_, aside| !aside.is_empty());
        (chunk.stopped, chunk.stirred) = (self.stopped, self.stirred);
    }
}
