//! Which of a chunk's agents an operation is for: a vector of one bit a row.

use std::ops::{BitAnd, BitOr, Not};

/// The rows that one word of a selection covers, and that one [`Block`](super::chunk::Block) holds.
pub const LANES: usize = 64;
const WORDS: usize = 16;
/// The most agents that a chunk holds.
pub const CHUNK_ROWS: usize = LANES * WORDS;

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

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Selection(pub [u64; WORDS]);

impl Lanes for Selection {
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

impl Selection {
    pub fn first(rows: usize) -> Selection {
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

    pub fn remove(&mut self, row: usize) {
        self.0[row / LANES] &= !(1 << (row % LANES));
    }

    /// Each word that selects something, with its index.
    #[inline(always)]
    pub fn words(&self) -> impl Iterator<Item = (usize, u64)> {
        self.0.iter().copied().enumerate().filter(|(_, bits)| *bits != 0)
    }

    #[inline(always)]
    pub fn rows(self) -> impl Iterator<Item = usize> {
        let (mut word, mut bits) = (0, self.0[0]);
        std::iter::from_fn(move || {
            while bits == 0 {
                word += 1;
                bits = *self.0.get(word)?;
            }
            let row = word * LANES + bits.trailing_zeros() as usize;
            bits &= bits - 1;
            Some(row)
        })
    }
}

impl BitAnd for Selection {
    type Output = Selection;

    #[inline(always)]
    fn bitand(self, other: Selection) -> Selection {
        Selection(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl BitOr for Selection {
    type Output = Selection;

    #[inline(always)]
    fn bitor(self, other: Selection) -> Selection {
        Selection(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl Not for Selection {
    type Output = Selection;

    #[inline(always)]
    fn not(self) -> Selection {
        Selection(std::array::from_fn(|word| !self.0[word]))
    }
}
