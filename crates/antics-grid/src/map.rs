//! What a map file holds, whichever editor it came from.

use crate::Cell;

#[derive(Clone, Debug, Default)]
pub struct Map {
    pub size: Cell,
}
