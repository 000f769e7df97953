//! While a batch works on one chunk, the next is on its way into the cache.

use antics_compile::program::{Bank, BatchLine, Column};

use super::simd::prefetch;
use crate::data::chunk::Chunk;
use crate::data::selection::CHUNK_WORDS;
use crate::data::slab::Slab;

/// So many cache lines are asked for before each instruction. Asking for all at once would stall.
const LINES_A_STEP: usize = 16;
const CACHE_LINE: usize = 64;
const MOST_COLUMNS: usize = 32;

/// The next chunk will most likely read the same columns as this one, so each that is read throughout is asked for.
pub struct Lookahead {
    /// For each class: where the next chunk's first column is, how far apart its columns are, and how long, in bytes.
    next: [(*const u8, usize, usize); 2],
    /// A bit for each of the first columns of each class that has been noted.
    noted: [u64; 2],
    /// The bytes that are yet to be asked for, the latest first.
    wanted: [(*const u8, usize); MOST_COLUMNS],
    count: usize,
}

fn columns<T: Copy + Default>(slab: &Slab<T>, rows: usize) -> (*const u8, usize, usize) {
    let [first, second] = [0, 1].map(|index| slab.address(index, 0));
    (first.cast(), second.addr() - first.addr(), rows * size_of::<T>())
}

impl Lookahead {
    #[inline]
    pub fn new(next: &Chunk) -> Self {
        next.roll_call
            .members
            .iter()
            .flat_map(|members| [&members.0[0], &members.0[CHUNK_WORDS / 2]])
            .for_each(|word| prefetch(word));
        let next = [columns(&next.ints, next.len), columns(&next.floats, next.len)];
        Lookahead { next, noted: [0; 2], wanted: [(std::ptr::null(), 0); MOST_COLUMNS], count: 0 }
    }

    /// `words` has a bit for each block that is read.
    #[inline(always)]
    pub fn note(&mut self, Column { class, index }: Column, words: u32) {
        let bit = 1_u64.unbounded_shl(index) & !self.noted[class as usize];
        if bit != 0 && words.count_ones() as usize > CHUNK_WORDS * 2 / 3 && self.count < MOST_COLUMNS {
            self.noted[class as usize] |= bit;
            let (first, stride, length) = self.next[class as usize];
            self.wanted[self.count] = (first.wrapping_add(index as usize * stride), length);
            self.count += 1;
        }
    }

    /// Before each instruction.
    #[inline(always)]
    pub fn pass(&mut self, line: &BatchLine, words: u32) {
        for spot in line.spots[..3].iter().filter(|spot| spot.bank == Bank::Columns) {
            self.note(Column { class: spot.class, index: spot.index }, words);
        }
        self.step();
    }

    #[inline(always)]
    fn step(&mut self) {
        let Some((start, left)) = self.wanted.get_mut(self.count.wrapping_sub(1)) else { return };
        (0..LINES_A_STEP).for_each(|line| prefetch(start.wrapping_add(line * CACHE_LINE)));
        (*start, *left) =
            (start.wrapping_add(LINES_A_STEP * CACHE_LINE), left.saturating_sub(LINES_A_STEP * CACHE_LINE));
        self.count -= usize::from(*left == 0);
    }

    pub fn finish(&mut self) {
        while self.count > 0 {
            self.step();
        }
    }
}
