//! Which of a chunk's agents an operation is for: a vector of one bit a row.

use std::ops::{BitAnd, BitOr, Not};

/// The rows that one word of a selection covers.
pub const LANES: usize = 64;
pub const CHUNK_WORDS: usize = 16;
/// The most agents that a chunk holds.
pub const CHUNK_ROWS: usize = LANES * CHUNK_WORDS;

/// A set of agents: a [`Selection`] on the batch path, and a `bool` on the scalar path.
pub trait Lanes: Copy + Default + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self> {
    fn any(self) -> bool;
    fn count(self) -> u32;
    fn has(self, row: usize) -> bool;
}

impl Lanes for bool {
    fn any(self) -> bool {
        self
    }

    fn count(self) -> u32 {
        self.into()
    }

    fn has(self, _: usize) -> bool {
        self
    }
}

/// With fewer words, it is for a chunk that has only a few agents.
#[derive(Clone, Copy, PartialEq)]
pub struct Selection<const WORDS: usize = CHUNK_WORDS>(pub [u64; WORDS]);

impl<const WORDS: usize> Default for Selection<WORDS> {
    #[inline(always)]
    fn default() -> Self {
        Selection([0; WORDS])
    }
}

impl<const WORDS: usize> Lanes for Selection<WORDS> {
    #[inline(always)]
    fn any(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) != 0
    }

    #[inline(always)]
    fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    fn has(self, row: usize) -> bool {
        self.contains(row)
    }
}

/// The lanes whose bits are set, lowest first.
#[inline(always)]
pub fn lanes(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize % LANES);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

impl<const WORDS: usize> Selection<WORDS> {
    /// The same rows, in more words or fewer.
    #[inline(always)]
    pub fn resized<const OTHER: usize>(&self) -> Selection<OTHER> {
        Selection(std::array::from_fn(|word| self.0.get(word).copied().unwrap_or(0)))
    }

    #[inline(always)]
    pub fn first(rows: usize) -> Self {
        Selection(std::array::from_fn(|word| match rows.saturating_sub(word * LANES) {
            LANES.. => u64::MAX,
            rows => (1 << rows) - 1,
        }))
    }

    #[inline(always)]
    pub fn contains(&self, row: usize) -> bool {
        self.0[row / LANES] >> (row % LANES) & 1 == 1
    }

    #[inline(always)]
    pub fn insert(&mut self, row: usize) {
        self.0[row / LANES] |= 1 << (row % LANES);
    }

    #[inline(always)]
    pub fn put(&mut self, row: usize, is_in: bool) {
        let word = &mut self.0[row / LANES];
        *word = *word & !(1 << (row % LANES)) | u64::from(is_in) << (row % LANES);
    }

    pub fn remove(&mut self, row: usize) {
        self.0[row / LANES] &= !(1 << (row % LANES));
    }

    /// The first row that it has from `row` on.
    pub fn first_from(&self, row: usize) -> Option<usize> {
        let mut from = u64::MAX << (row % LANES);
        (row / LANES..WORDS).find_map(|word| {
            lanes(self.0[word] & std::mem::replace(&mut from, u64::MAX))
                .next()
                .map(|lane| word * LANES + lane)
        })
    }

    /// A bit for each word that selects something.
    #[inline(always)]
    pub fn busy_words(&self) -> u32 {
        (0..WORDS).fold(0, |busy, word| busy | u32::from(self.0[word] != 0) << word)
    }

    #[inline(always)]
    pub fn rows(self) -> impl Iterator<Item = usize> {
        let (mut words, mut word, mut bits) = (lanes(self.busy_words().into()), 0, 0);
        std::iter::from_fn(move || {
            if bits == 0 {
                word = words.next()? % WORDS;
                bits = self.0[word];
            }
            let row = word * LANES + bits.trailing_zeros() as usize;
            bits &= bits - 1;
            Some(row)
        })
    }
}

impl<const WORDS: usize> BitAnd for Selection<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Selection(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl<const WORDS: usize> BitOr for Selection<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Selection(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl<const WORDS: usize> Not for Selection<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Selection(std::array::from_fn(|word| !self.0[word]))
    }
}
