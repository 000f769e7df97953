//! The latest changes to a grid that matter to paths, so that a cache can catch up with it.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::Cell;

/// A cache that is more changes behind than this starts afresh.
const KEPT: usize = 4096;

/// Versions come from one counter for all grids, so a grid and its clone share one only until either changes.
/// No grid has version 0. They decide when work is done again, never what it finds.
fn new_version() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

#[derive(Clone, Debug)]
pub(crate) struct Changes {
    pub version: u64,
    /// Each changed cell, oldest first, with the version that the change ended.
    log: VecDeque<(u64, Cell)>,
}

impl Changes {
    pub fn new() -> Changes {
        Changes { version: new_version(), log: VecDeque::new() }
    }

    pub fn bytes(&self) -> usize {
        self.log.len() * size_of::<(u64, Cell)>()
    }

    #[cold]
    pub fn record(&mut self, cell: Cell) {
        if self.log.len() == KEPT {
            self.log.pop_front();
        }
        self.log.push_back((self.version, cell));
        self.version = new_version();
    }

    /// The cells changed since an earlier version; `None` if that is too long ago, or was never this grid's.
    pub fn since(&self, version: u64) -> Option<impl ExactSizeIterator<Item = Cell>> {
        let first = self.log.binary_search_by_key(&version, |&(ended, _)| ended).ok()?;
        Some(self.log.range(first..).map(|&(_, cell)| cell))
    }
}
