//! Lines of sight between the centres of cells.

use crate::{Cell, Grid};

impl Grid {
    /// Whether no opaque tile lies strictly between two cells. It is the same from either end.
    ///
    /// The line takes one cell for each step along its longer axis: the one nearest to it. Where it runs midway
    /// between two, either will do. It does not pass between two opaque cells that touch at a corner.
    pub fn sees(&self, from: Cell, to: Cell) -> bool {
        let (Some(from), Some(to)) = (self.confine(from), self.confine(to)) else { return false };
        // Always traced from the same end, so that no tie can fall differently for the two.
        let (from, to) = (from.min(to), from.max(to));
        let offset = self.offset(from, to);
        let major = usize::from(offset[1].abs() > offset[0].abs());
        let (long, short) = (offset[major].abs(), offset[1 - major].abs());
        let clear = |along: i32, aside: i32| {
            let mut cell = from;
            cell[major] += along * offset[major].signum();
            cell[1 - major] += aside * offset[1 - major].signum();
            let opaque = self.tile_at(cell).is_some_and(|tile| self.ground.opaque[usize::from(tile)]);
            !opaque || (along, aside) == (0, 0) || (along, aside) == (long, short)
        };
        // `error` is how far the line lies beyond `aside`, in parts of which a cell has `2 * long`.
        let (mut aside, mut error) = (0, 0);
        for along in 1..=long {
            let before = aside;
            error += 2 * short;
            if error > long {
                (aside, error) = (aside + 1, error - 2 * long);
            }
            if error == long && !clear(along, aside) {
                (aside, error) = (aside + 1, -long);
            }
            let squeezed = aside != before && !clear(along, before) && !clear(along - 1, aside);
            if squeezed || !clear(along, aside) {
                return false;
            }
        }
        true
    }
}
