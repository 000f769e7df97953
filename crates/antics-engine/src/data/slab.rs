//! Columns of one length in one allocation: those of a chunk, or the batch path's registers.

use std::cell::Cell;
use std::ops::{Index, IndexMut};

use super::selection::{CHUNK_ROWS, LANES};
use crate::exec::simd::OCTET;

const CACHE_LINE: usize = 64;

#[derive(Default)]
pub struct Slab<T> {
    words: Vec<T>,
    /// Where the first column starts, which is on a cache line; and how far apart the columns are.
    start: u32,
    stride: u32,
    /// A multiple of [`LANES`].
    rows: u32,
    columns: u32,
}

/// A slab as vectors, any of which can be read or written at any time.
#[derive(Clone, Copy)]
pub struct Octets<'a, T> {
    pub all: &'a [Cell<[T; OCTET]>],
    pub stride: u32,
}

impl<T: Copy + Default> Slab<T> {
    /// All zeros.
    pub fn new(columns: usize, rows: usize) -> Slab<T> {
        let (rows, line) = (rows.next_multiple_of(LANES), CACHE_LINE / size_of::<T>());
        // Columns a whole page apart would all fall on the same few lines of the cache.
        let stride = if rows > LANES { rows + line } else { rows };
        let words = vec![T::default(); if columns * rows > 0 { columns * stride + line } else { 0 }];
        let start = if words.is_empty() { 0 } else { words.as_ptr().align_offset(CACHE_LINE).min(line) };
        Slab { words, start: start as u32, stride: stride as u32, rows: rows as u32, columns: columns as u32 }
    }

    pub fn columns(&self) -> usize {
        self.columns as usize
    }

    pub fn rows(&self) -> usize {
        self.rows as usize
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.words[..])
    }

    /// What it holds stays.
    #[inline]
    pub fn make_room(&mut self, rows: usize) {
        if rows > self.rows() {
            self.grow(rows);
        }
    }

    #[cold]
    fn grow(&mut self, rows: usize) {
        let old =
            std::mem::replace(self, Slab::new(self.columns(), rows.next_power_of_two().min(CHUNK_ROWS)));
        (0..old.columns()).for_each(|index| self[index][..old.rows()].copy_from_slice(&old[index]));
    }

    #[inline(always)]
    fn first_of(&self, index: usize) -> usize {
        self.start as usize + index * self.stride as usize
    }

    /// The same as indexing twice, with fewer checks.
    #[inline(always)]
    pub fn get(&self, index: usize, row: usize) -> T {
        self.words[self.first_of(index) + row]
    }

    #[inline(always)]
    pub fn set(&mut self, index: usize, row: usize, value: T) {
        let at = self.first_of(index) + row;
        self.words[at] = value;
    }

    /// For a prefetch, which needs no check.
    #[inline(always)]
    pub fn address(&self, index: usize, row: usize) -> *const T {
        self.words.as_ptr().wrapping_add(self.first_of(index) + row)
    }

    #[inline(always)]
    pub fn octets(&mut self) -> Octets<'_, T> {
        let all = Cell::from_mut(self.words[self.start as usize..].as_chunks_mut().0).as_slice_of_cells();
        Octets { all, stride: self.stride / OCTET as u32 }
    }

    pub fn each_mut(&mut self) -> impl Iterator<Item = &mut [T]> {
        let (stride, rows, columns) = (self.stride as usize, self.rows(), self.columns());
        self.words[self.start as usize..]
            .chunks_mut(stride.max(1))
            .take(columns)
            .map(move |column| &mut column[..rows])
    }

    /// Takes the shape of another, in the memory that it has if that fits. What it then holds is not defined.
    pub fn shape_as(&mut self, other: &Slab<T>) {
        if (self.columns, self.rows) != (other.columns, other.rows) {
            *self = Slab::new(other.columns(), other.rows());
        }
    }
}

impl<T: Copy + Default> Clone for Slab<T> {
    /// The copy may lie across cache lines, which only matters to a run that goes on in it.
    fn clone(&self) -> Self {
        Slab { words: self.words.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        self.shape_as(source);
        let length = self.columns() * self.stride as usize;
        self.words[self.start as usize..][..length]
            .copy_from_slice(&source.words[source.start as usize..][..length]);
    }
}

impl<T: Copy + Default> Index<usize> for Slab<T> {
    type Output = [T];

    #[inline(always)]
    fn index(&self, index: usize) -> &[T] {
        &self.words[self.first_of(index)..][..self.rows()]
    }
}

impl<T: Copy + Default> IndexMut<usize> for Slab<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut [T] {
        let (first, rows) = (self.first_of(index), self.rows());
        &mut self.words[first..][..rows]
    }
}
