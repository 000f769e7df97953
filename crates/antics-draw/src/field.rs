//! A window on the grid. Its size, and so its cost to draw, follows the screen and not the world.

use crate::color::{Mean, Rgb, legible_on, mix};
use crate::looks::{Look, Looks};

/// Which cells are shown: `columns` by `rows` spots from cell `left`, `top`, each `stride` cells square.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub left: usize,
    pub top: usize,
    pub columns: usize,
    pub rows: usize,
    pub stride: usize,
}

impl View {
    /// All of a grid, in at most `most` spots each way.
    pub fn whole((width, height): (usize, usize), most: usize) -> View {
        let stride = width.max(height).div_ceil(most).max(1);
        View { left: 0, top: 0, columns: width.div_ceil(stride), rows: height.div_ceil(stride), stride }
    }

    /// The column and row of the spot that shows a cell.
    pub fn spot_of(&self, (x, y): (usize, usize)) -> Option<(usize, usize)> {
        let (column, row) = (x.checked_sub(self.left)? / self.stride, y.checked_sub(self.top)? / self.stride);
        (column < self.columns && row < self.rows).then_some((column, row))
    }

    fn index_of(&self, cell: (usize, usize)) -> Option<usize> {
        self.spot_of(cell).map(|(column, row)| row * self.columns + column)
    }
}

#[derive(Clone, Debug)]
pub struct Field {
    pub view: View,
    /// Row by row.
    pub spots: Vec<Spot>,
}

/// What one cell holds, or one square of cells when seen from afar. The parts are listed from the bottom up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub tile: u16,
    /// The colour of the tile or of the map's art, or the mean of several.
    pub floor: Rgb,
    /// The colour and opacity of the fields that lie over it.
    pub tint: Option<(Rgb, u8)>,
    /// The opacity of a mark, or of what is left of one.
    pub mark: u8,
    /// The colour and opacity of a trail.
    pub trace: Option<(Rgb, u8)>,
    pub figure: Option<Figure>,
}

/// The agents on a spot, by the one on top.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figure {
    pub machine: u32,
    pub state: u32,
    /// From afar, the mean of them all.
    pub color: Rgb,
    /// From afar, a thin crowd is fainter than a thick one.
    pub opacity: u8,
}

impl Figure {
    pub fn look<'a>(&self, looks: &'a Looks) -> &'a Look {
        &looks.machines[self.machine as usize].states[self.state as usize].look
    }
}

impl Spot {
    /// The opacity of a mark on the tick that it is made.
    pub const FRESH_MARK: u8 = 110;

    /// The floor, with its tint and its mark.
    pub fn ground(&self) -> Rgb {
        let floor = self.tint.map_or(self.floor, |(color, opacity)| mix(self.floor, color, opacity));
        if self.mark == 0 { floor } else { mix(floor, legible_on(self.floor), self.mark) }
    }

    /// All of it, as one colour.
    pub fn color(&self) -> Rgb {
        let top = self.figure.map(|figure| (figure.color, figure.opacity)).or(self.trace);
        top.map_or(self.ground(), |(color, opacity)| mix(self.ground(), color, opacity))
    }
}

impl Field {
    pub fn spot(&self, column: usize, row: usize) -> Option<&Spot> {
        (column < self.view.columns).then(|| self.spots.get(row * self.view.columns + column))?
    }

    pub(crate) fn spot_at(&mut self, cell: (usize, usize)) -> Option<&mut Spot> {
        self.spots.get_mut(self.view.index_of(cell)?)
    }

    /// Lays a model's field over the tiles. `values` go row by row, `width` to a row. Where several
    /// fields meet, the strongest shows.
    pub(crate) fn tint(&mut self, values: &[f64], width: usize, color: Rgb) {
        const STRONGEST: f64 = 210.0;
        let View { left, top, columns, stride, .. } = self.view;
        let largest =
            values.iter().copied().filter(|value| value.is_finite()).fold(f64::MIN_POSITIVE, f64::max);
        for (index, spot) in self.spots.iter_mut().enumerate() {
            let value = values[(top + index / columns * stride) * width + left + index % columns * stride];
            // The root brings out faint trails beside strong ones.
            let opacity = ((value / largest).clamp(0.0, 1.0).sqrt() * STRONGEST) as u8;
            if opacity > spot.tint.map_or(0, |(_, other)| other) {
                spot.tint = Some((color, opacity));
            }
        }
    }

    /// The tiles alone, of a grid of that size. The view is cut to the grid.
    pub(crate) fn bare(
        looks: &Looks,
        mut view: View,
        (width, height): (usize, usize),
        tile_at: impl Fn(usize, usize) -> usize,
    ) -> Field {
        view.stride = view.stride.max(1);
        view.columns = view.columns.min(width.saturating_sub(view.left).div_ceil(view.stride));
        view.rows = view.rows.min(height.saturating_sub(view.top).div_ceil(view.stride));
        // Reading every cell of a large world would take longer than a tick, so each spot reads a few.
        let affordable = (4_000_000 / (view.columns * view.rows).max(1)).isqrt();
        let samples = affordable.clamp(2, 4).min(view.stride);
        // They reach both ends of the spot, so that a wall round the world is never missed.
        let cells = |start: usize, spots: usize, end: usize| -> Vec<usize> {
            let offset = |sample: usize| sample * (view.stride - 1) / (samples - 1).max(1);
            let cell = |at: usize| (start + at / samples * view.stride + offset(at % samples)).min(end - 1);
            (0..spots * samples).map(cell).collect()
        };
        let (xs, ys) = (cells(view.left, view.columns, width), cells(view.top, view.rows, height));
        let color = |x, y| {
            let tile = tile_at(x, y);
            let art = looks.backdrop.as_ref().filter(|art| !art.lies_on_top(tile));
            art.and_then(|art| art.color((x, y), tile)).unwrap_or(looks.tiles[tile].look.color)
        };
        let mut spots = Vec::with_capacity(view.columns * view.rows);
        for ys in ys.chunks(samples) {
            for xs in xs.chunks(samples) {
                let mut mean = Mean::default();
                for &y in ys {
                    xs.iter().for_each(|&x| mean.add(color(x, y), 1));
                }
                let tile = tile_at(xs[0], ys[0]) as u16;
                spots.push(Spot {
                    tile,
                    floor: mean.color(),
                    tint: None,
                    mark: 0,
                    trace: None,
                    figure: None,
                });
            }
        }
        Field { view, spots }
    }
}

/// Gathers agents on a field.
pub(crate) struct Crowd<'a> {
    field: &'a mut Field,
    /// For each spot, when a spot is more than a cell.
    means: Vec<Mean>,
}

impl<'a> Crowd<'a> {
    pub fn on(field: &'a mut Field) -> Crowd<'a> {
        let spots = if field.view.stride > 1 { field.spots.len() } else { 0 };
        Crowd { field, means: vec![Mean::default(); spots] }
    }

    /// Puts an agent on top. `figure` is called only if the cell is in view.
    pub fn add(&mut self, cell: (usize, usize), figure: impl FnOnce() -> Figure) {
        if let Some(index) = self.field.view.index_of(cell) {
            let figure = figure();
            self.field.spots[index].figure = Some(figure);
            if let Some(mean) = self.means.get_mut(index) {
                mean.add(figure.color, 1);
            }
        }
    }

    /// Shades the spots by their numbers, without which a million agents would be one flat colour.
    pub fn finish(self) {
        let taken = self.means.iter().filter(|mean| mean.weight > 0).count();
        let usual = self.means.iter().map(|mean| mean.weight).sum::<u64>() as f32 / taken.max(1) as f32;
        // Agents that are few and far between must still be seen.
        let faintest = if taken * 20 < self.means.len() { 1.0 } else { 0.2 };
        for (spot, mean) in self.field.spots.iter_mut().zip(&self.means) {
            if let Some(figure) = &mut spot.figure {
                figure.color = mean.color();
                figure.opacity = ((0.5 * mean.weight as f32 / usual).clamp(faintest, 1.0) * 255.0) as u8;
            }
        }
    }
}
