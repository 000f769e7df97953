//! Who is in each state, for one chunk. Few agents change state in a tick, so this spares a batch most of its passes over
//! the leaf columns. It is working memory, and a copy starts afresh.

use super::selection::Selection;

#[derive(Default)]
pub struct RollCall {
    /// The rows whose leaves may have changed since it was taken.
    pub stale: Selection,
    /// For each state. It is empty unless it has been taken since rows last moved.
    pub members: Vec<Selection>,
}

impl Clone for RollCall {
    fn clone(&self) -> RollCall {
        RollCall::default()
    }
}
