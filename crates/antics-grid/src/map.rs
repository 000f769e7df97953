//! What a map file holds, whichever editor it came from.

mod art;
mod layer;
mod shape;
mod text;

pub use art::{Art, Image, Stamp};
pub use layer::{Layer, Object, Properties};
pub use shape::{Point, Shape};

use crate::{Cell, MAX_SIDE};

/// The most cells that a map may have.
pub const MAX_CELLS: i64 = 1 << 26;

#[derive(Clone, Debug, Default)]
pub struct Map {
    pub format: Format,
    pub size: Cell,
    /// The size that the file gives. An infinite map may have cells outside it.
    pub declared: Cell,
    /// Where the editor shows the cell `[0, 0]`. Only an infinite map starts elsewhere.
    pub origin: Cell,
    /// Row by row. An editor's map has none.
    pub glyphs: Vec<char>,
    /// The layers with cells or objects, of the level that was read.
    pub layers: Vec<Layer>,
    /// Every layer of the file, in its order.
    pub contents: Vec<Entry>,
    pub art: Art,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Ascii,
    MovingAi,
    Tiled,
    Ldtk,
}

/// A line in a map's table of contents.
#[derive(Clone, Debug)]
pub struct Entry {
    pub name: String,
    /// `tile`, `object`, `group` or `image` from Tiled; `tile`, `auto`, `intgrid` or `entities` from LDtk.
    pub kind: &'static str,
    pub count: usize,
}

impl Format {
    pub fn name(self) -> &'static str {
        match self {
            Format::Ascii => "ASCII",
            Format::MovingAi => "Moving AI",
            Format::Tiled => "Tiled",
            Format::Ldtk => "LDtk",
        }
    }
}

impl Map {
    /// A size as a file gives it, unless no map may have it.
    pub fn checked_size(width: i64, height: i64) -> Result<Cell, String> {
        let sides = 1..=i64::from(MAX_SIDE);
        if !sides.contains(&width) || !sides.contains(&height) {
            return Err(format!("it is {width} x {height} cells, and a side must be from 1 to {MAX_SIDE}"));
        }
        if width * height > MAX_CELLS {
            return Err(format!("it is {width} x {height} cells, and a map has at most {MAX_CELLS}"));
        }
        Ok([width as i32, height as i32])
    }

    pub fn area(&self) -> usize {
        self.size[0] as usize * self.size[1] as usize
    }

    /// A cell's place in a table that goes row by row, if it is on the map.
    pub fn index(&self, [x, y]: Cell) -> Option<usize> {
        let [width, height] = self.size;
        ((0..width).contains(&x) && (0..height).contains(&y)).then(|| (y * width + x) as usize)
    }
}
