//! Columns of one length in one allocation: those of a chunk, or the batch path's registers.

use std::ops::{Index, IndexMut};

use super::selection::{CHUNK_ROWS, LANES};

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

/// All of a slab's columns, or all but one, for reading.
#[derive(Clone, Copy)]
pub struct Rest<'a, T> {
    before: &'a [T],
    after: &'a [T],
    lent: usize,
    stride: usize,
    rows: usize,
}

impl<'a, T> Rest<'a, T> {
    #[inline(always)]
    pub fn column(self, index: usize) -> &'a [T] {
        let (side, index) =
            if index < self.lent { (self.before, index) } else { (self.after, index - self.lent - 1) };
        &side[index * self.stride..][..self.rows]
    }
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
    pub fn all(&self) -> Rest<'_, T> {
        let (stride, rows) = (self.stride as usize, self.rows());
        Rest { before: &self.words[self.start as usize..], after: &[], lent: usize::MAX, stride, rows }
    }

    /// Lends one column for writing, and the rest for reading.
    #[inline(always)]
    pub fn lend(&mut self, index: usize) -> (&mut [T], Rest<'_, T>) {
        let (stride, rows) = (self.stride as usize, self.rows());
        let (before, rest) = self.words[self.start as usize..].split_at_mut(index * stride);
        let (column, after) = rest.split_at_mut(stride);
        (&mut column[..rows], Rest { before, after, lent: index, stride, rows })
    }

    /// Lends two columns for writing, and others for reading.
    #[inline(always)]
    pub fn lend_two<const N: usize>(
        &mut self,
        lent: [usize; 2],
        read: [Option<usize>; N],
    ) -> ([&mut [T]; 2], [&[T]; N]) {
        let (stride, rows, [low, high]) =
            (self.stride as usize, self.rows(), [lent[0].min(lent[1]), lent[0].max(lent[1])]);
        let (before, rest) = self.words[self.start as usize..].split_at_mut(low * stride);
        let (first, rest) = rest.split_at_mut(stride);
        let (between, rest) = rest.split_at_mut((high - low - 1) * stride);
        let (second, after) = rest.split_at_mut(stride);
        let (before, between, after) = (&*before, &*between, &*after);
        let column = |index: usize| match index {
            _ if index < low => &before[index * stride..][..rows],
            _ if index < high => &between[(index - low - 1) * stride..][..rows],
            _ => &after[(index - high - 1) * stride..][..rows],
        };
        let (first, second) = (&mut first[..rows], &mut second[..rows]);
        (
            if lent[0] < lent[1] { [first, second] } else { [second, first] },
            read.map(|index| index.map_or(&[][..], column)),
        )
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
