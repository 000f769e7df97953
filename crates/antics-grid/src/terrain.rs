//! What each kind of tile means to a walker and to an eye.

use crate::changes::Changes;
use crate::{Cell, Grid};

/// A kind of tile, beyond whether it is solid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Terrain {
    pub opaque: bool,
    /// What entering a cell costs, times √2 on a diagonal. It is rounded to a thousandth, from 0.001 to 1000.
    pub cost: f64,
}

impl Default for Terrain {
    fn default() -> Terrain {
        Terrain { opaque: false, cost: 1.0 }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Ground {
    pub diagonal: bool,
    pub opaque: Vec<bool>,
    /// The cost of each kind in thousandths, or 0 if it is solid. Sums of integers tie exactly.
    pub weights: Vec<u32>,
}

impl Ground {
    pub fn new(solid: &[bool], kinds: &[Terrain], diagonal: bool) -> Ground {
        let terrain = |kind: usize| kinds.get(kind).copied().unwrap_or_default();
        let weight = |kind| ((terrain(kind).cost * 1000.0 + 0.5) as u32).clamp(1, 1_000_000);
        Ground {
            diagonal,
            opaque: (0..solid.len()).map(|kind| terrain(kind).opaque).collect(),
            weights: (0..solid.len()).map(|kind| if solid[kind] { 0 } else { weight(kind) }).collect(),
        }
    }
}

impl Grid {
    /// Gives each kind of tile its terrain, and says whether paths have eight neighbours or four.
    /// Kinds that are left out cost 1 and can be seen through.
    pub fn with_terrain(mut self, kinds: &[Terrain], diagonal: bool) -> Grid {
        self.ground = Ground::new(&self.solid[..self.totals.len()], kinds, diagonal);
        self.changes = Changes::new();
        self
    }

    /// The offset between two cells of the grid, the shorter way round if it wraps.
    /// Half way round it does not cross the edge, so swapping the cells always negates it.
    #[inline]
    pub(crate) fn offset(&self, from: Cell, to: Cell) -> Cell {
        let along = |gap: i32, side: i32| {
            if self.wraps && 2 * gap.abs() > side { gap - side * gap.signum() } else { gap }
        };
        [along(to[0] - from[0], self.width), along(to[1] - from[1], self.height)]
    }
}
