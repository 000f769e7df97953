//! How long work goes on without the GIL before it looks for Ctrl-C.

use std::time::{Duration, Instant};

/// Taking the GIL from a busy thread costs 5 ms, so looking more often would slow the work.
const SPELL: Duration = Duration::from_millis(25);

pub struct Patience(Instant);

impl Patience {
    pub fn new() -> Patience {
        Patience(Instant::now() + SPELL)
    }

    pub fn is_over(&self) -> bool {
        Instant::now() >= self.0
    }
}
