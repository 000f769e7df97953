//! A map's own art, laid out once as one picture of the whole grid.

use std::fmt;
use std::ops::Range;

use antics_compile::program::Terrain;
use antics_grid::map::{Art, Stamp};

use crate::canvas::Canvas;
use crate::color::{Mean, Rgb};
use crate::looks::TileLook;
use crate::sprite::Sheet;
use crate::words::printable;

/// A large map gets fewer pixels a cell.
const MOST_PIXELS: usize = 1 << 24;
const WIDEST_CELL: usize = 48;
/// How many pixels may be decoded, and how many laid, so that no map holds up a picture for long.
const MOST_DECODED: usize = 1 << 27;
const MOST_LAID: usize = 16 * MOST_PIXELS;

#[derive(Clone)]
pub struct Backdrop {
    /// Of the grid, in cells.
    width: usize,
    /// Pixels a cell, each way.
    side: usize,
    canvas: Canvas,
    /// For each cell: its mean colour, and the tile that it starts as.
    cells: Vec<(Rgb, u8)>,
    /// For each tile, whether it is a sprite that lies on the art.
    lies_on_top: Vec<bool>,
}

impl fmt::Debug for Backdrop {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Backdrop").finish_non_exhaustive()
    }
}

impl Backdrop {
    /// There is none unless some image can be read. Where the art is clear, a tile's colour shows.
    pub(crate) fn of(terrain: &Terrain, tiles: &[TileLook], warnings: &mut Vec<String>) -> Option<Backdrop> {
        let (art, [width, height]) = (&terrain.map.art, terrain.size.map(|side| side as usize));
        let sheets = decode(art, warnings);
        let side = (MOST_PIXELS / (width * height))
            .isqrt()
            .min(art.cell[0].max(art.cell[1]) as usize)
            .min(WIDEST_CELL);
        if side == 0 || sheets.iter().all(Option::is_none) {
            return None;
        }
        let lies_on_top: Vec<_> =
            (0..).zip(tiles).map(|(index, tile)| index > 0 && tile.look.sprite.is_some()).collect();
        let corners = || (0..width * height).map(|index| (index % width * side, index / width * side));
        let mut canvas = Canvas::new(width * side, height * side, tiles[0].look.color);
        for ((x, y), &tile) in
            corners().zip(&terrain.tiles).filter(|(_, tile)| !lies_on_top[usize::from(**tile)])
        {
            canvas.fill(x, y, side, side, tiles[usize::from(tile)].look.color);
        }
        let mut laid = 0;
        for stamp in &art.stamps {
            if let Some(sheet) = sheets[stamp.image as usize].as_ref().filter(|_| laid < MOST_LAID) {
                laid += lay(stamp, sheet, art, side, &mut canvas);
            }
        }
        let means = corners().map(|(x, y)| mean(&canvas, x..x + side, y..y + side));
        let cells = means.zip(terrain.tiles.iter().copied()).collect();
        Some(Backdrop { width, side, canvas, cells, lies_on_top })
    }

    pub(crate) fn lies_on_top(&self, tile: usize) -> bool {
        self.lies_on_top[tile]
    }

    /// The mean colour of a cell's art, unless the cell has become a tile that the art does not show.
    pub(crate) fn color(&self, (x, y): (usize, usize), tile: usize) -> Option<Rgb> {
        let (color, first) = self.cells[y * self.width + x];
        let first = usize::from(first);
        (tile == first || self.lies_on_top(tile) || (tile == 0 && self.lies_on_top(first))).then_some(color)
    }

    /// Draws a cell `side` pixels wide.
    pub(crate) fn paint(
        &self,
        cell: (usize, usize),
        canvas: &mut Canvas,
        (left, top): (usize, usize),
        side: usize,
    ) {
        let span = |cell: usize, at: usize| {
            let edge = |at: usize| cell * self.side + at * self.side / side;
            edge(at)..edge(at + 1).max(edge(at) + 1)
        };
        for y in 0..side {
            for x in 0..side {
                canvas.blend(left + x, top + y, mean(&self.canvas, span(cell.0, x), span(cell.1, y)), 255);
            }
        }
    }
}

fn mean(canvas: &Canvas, columns: Range<usize>, rows: Range<usize>) -> Rgb {
    let row = |y: usize| &canvas.pixels()[y * canvas.width()..][columns.clone()];
    if columns.len() * rows.len() == 1 {
        return row(rows.start)[0];
    }
    let mut mean = Mean::default();
    rows.flat_map(row).for_each(|&color| mean.add(color, 1));
    mean.color()
}

fn decode(art: &Art, warnings: &mut Vec<String>) -> Vec<Option<Sheet>> {
    let mut decoded = 0;
    let sheets = art.images.iter().map(|image| {
        let sheet = if decoded < MOST_DECODED {
            Sheet::decode(&image.bytes)
        } else {
            Err("the map's images are too large together".into())
        };
        let warn = |why| {
            warnings.push(printable(&format!(
                "cannot read {} as a PNG, so its art is left out: {why}",
                image.path
            )))
        };
        sheet.map_err(warn).ok().inspect(|sheet| decoded += sheet.area())
    });
    sheets.collect()
}

/// Draws a stamp on a canvas with `side` pixels a cell, and gives how many pixels it covers.
fn lay(stamp: &Stamp, sheet: &Sheet, art: &Art, side: usize, canvas: &mut Canvas) -> usize {
    let [columns, rows] = [(0, canvas.width()), (1, canvas.height())].map(|(axis, end)| {
        let scale = side as f64 / f64::from(art.cell[axis]);
        let (start, length) = (f64::from(stamp.to[axis]) * scale, f64::from(stamp.to[axis + 2]) * scale);
        let pixels = (start.round() as usize).min(end)..((start + length).round() as usize).min(end);
        // Each pixel, with how far through the stamp its middle is.
        pixels.map(move |at| {
            let share = ((at as f64 + 0.5 - start) / length).clamp(1e-6, 1.0 - 1e-6);
            (at, if stamp.flipped[axis] { 1.0 - share } else { share })
        })
    });
    let clear = art.images[stamp.image as usize].clear;
    let [left, top, width, height] = stamp.from.map(f64::from);
    let covered = columns.len().max(1) * rows.len();
    for (y, down) in rows {
        for (x, across) in columns.clone() {
            let (across, down) = if stamp.transposed { (down, across) } else { (across, down) };
            let [red, green, blue, opacity] =
                sheet.get((left + across * width) as usize, (top + down * height) as usize);
            if clear != Some([red, green, blue]) {
                canvas.blend(
                    x,
                    y,
                    [red, green, blue],
                    (u16::from(opacity) * u16::from(stamp.opacity) / 255) as u8,
                );
            }
        }
    }
    covered
}
