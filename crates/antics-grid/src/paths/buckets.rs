//! The queue of a search that has no estimate. It sorts costs only into buckets no wider than the cheapest move:
//! no cell can then improve another in its bucket, so their order does not matter.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::moves::Cost;

const RING: u64 = 64;

pub struct Buckets {
    shift: u32,
    /// The number of the bucket last taken.
    now: u64,
    ring: [Vec<(Cost, usize)>; RING as usize],
    /// A bit for each bucket of the ring that holds anything.
    filled: u64,
    /// What lay beyond the ring when it was pushed.
    far: BinaryHeap<Reverse<(Cost, usize)>>,
}

impl Buckets {
    pub fn new(cheapest_move: Cost) -> Buckets {
        let ring = std::array::from_fn(|_| Vec::new());
        Buckets { shift: cheapest_move.ilog2(), now: 0, ring, filled: 0, far: BinaryHeap::new() }
    }

    /// The cost must not be below any that was taken.
    #[inline(always)]
    pub fn push(&mut self, cost: Cost, index: usize) {
        let bucket = cost >> self.shift;
        if bucket - self.now < RING {
            self.ring[(bucket % RING) as usize].push((cost, index));
            self.filled |= 1 << (bucket % RING);
        } else {
            self.far.push(Reverse((cost, index)));
        }
    }

    /// Replaces `batch` with the lowest bucket, and says whether there was one.
    #[inline]
    pub fn take(&mut self, batch: &mut Vec<(Cost, usize)>) -> bool {
        let ahead = self.filled.rotate_right((self.now % RING) as u32).trailing_zeros();
        let near = (self.filled != 0).then_some(self.now + u64::from(ahead));
        let far = self.far.peek().map(|&Reverse((cost, _))| cost >> self.shift);
        let Some(lowest) = near.into_iter().chain(far).min() else { return false };
        self.now = lowest;
        self.filled &= !(1 << (lowest % RING));
        batch.clear();
        std::mem::swap(batch, &mut self.ring[(lowest % RING) as usize]);
        while let Some(&Reverse(entry)) = self.far.peek()
            && entry.0 >> self.shift == lowest
        {
            batch.push(entry);
            self.far.pop();
        }
        true
    }
}
