//! The cells within a straight-line distance of one.

use antics_grid::{Cell, Grid};

#[derive(Clone, Copy)]
pub struct Disc<'g> {
    grid: &'g Grid,
    centre: Cell,
    /// The most whole cells that it reaches along an axis.
    reach: i32,
    /// The greatest square of a distance that it holds.
    limit: u64,
}

/// The greatest whole number whose root, as `distance` rounds it, is at most the radius.
#[inline(always)]
fn greatest_square(radius: f64) -> u64 {
    /// Up to here a float counts exactly.
    const EXACT: f64 = (1_u64 << 52) as f64;
    let square = radius * radius;
    if square >= EXACT {
        return square as u64;
    }
    let near = (square + 0.5) as i64;
    // Only where the square is all but whole can the rounding matter.
    let is_held = if (near as f64 - square).abs() > 0.25 {
        near as f64 <= square
    } else {
        (near as f64).sqrt() <= radius
    };
    (near - i64::from(!is_held)) as u64
}

impl<'g> Disc<'g> {
    /// `None` if the radius is negative, or not a number.
    #[inline]
    pub fn new(grid: &'g Grid, centre: Cell, radius: f64) -> Option<Disc<'g>> {
        (radius >= 0.0).then(|| Disc {
            grid,
            centre: grid.confine(centre).unwrap_or(centre),
            reach: radius as i32,
            limit: greatest_square(radius),
        })
    }

    /// The first and last coordinate of each run that it covers along an axis. There are two if it crosses a seam.
    #[inline(always)]
    pub fn runs(self, axis: usize) -> impl Iterator<Item = [i32; 2]> + Clone {
        const NO_RUN: [i32; 2] = [1, 0];
        let (side, reach) = ([self.grid.width(), self.grid.height()][axis], self.reach);
        let (low, high) = (self.centre[axis].saturating_sub(reach), self.centre[axis].saturating_add(reach));
        let runs = match self.grid.wraps() {
            true if reach >= side / 2 => [[0, side - 1], NO_RUN],
            true if low < 0 => [[0, high], [low + side, side - 1]],
            true if high >= side => [[0, high - side], [low, side - 1]],
            _ => [[low.max(0), high.min(side - 1)], NO_RUN],
        };
        runs.into_iter().filter(|[low, high]| low <= high)
    }

    /// Its centre, its reach and the greatest square that it holds, if it lies wholly on the grid.
    #[inline(always)]
    pub fn plain(self) -> Option<(Cell, i32, i32)> {
        let [x, y] = self.centre;
        let fits = |at: i32, side: i32| (at >= self.reach) & (at < side - self.reach);
        (fits(x, self.grid.width()) & fits(y, self.grid.height())).then_some((
            self.centre,
            self.reach,
            self.limit as i32,
        ))
    }

    /// It measures as `distance` does.
    #[inline(always)]
    pub fn contains(self, cell: Cell) -> bool {
        let way = |axis: usize, side: i32| {
            let way = cell[axis].abs_diff(self.centre[axis]);
            u64::from(if self.grid.wraps() { way.min(side as u32 - way) } else { way })
        };
        let (x, y) = (way(0, self.grid.width()), way(1, self.grid.height()));
        (x * x).saturating_add(y * y) <= self.limit
    }

    /// Row by row.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        let along = move |axis| self.runs(axis).flat_map(|[low, high]| low..=high);
        along(1).flat_map(move |y| along(0).map(move |x| [x, y])).filter(move |&cell| self.contains(cell))
    }
}
