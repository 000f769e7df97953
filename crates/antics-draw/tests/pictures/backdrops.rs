//! A map's own art under a run.

use std::sync::Arc;

use antics_compile::{Source, Sources, compile};
use antics_draw::Camera;
use antics_draw::color::Rgb;
use antics_engine::{Options, Sim};
use antics_grid::map::{Art, Format, Image, Map, Stamp};

const PIXELS: [Rgb; 4] = [[200, 0, 0], [0, 200, 0], [0, 0, 200], [40, 40, 40]];

/// One cell, with a stamp of the four pixels.
struct OneCell {
    transposed: bool,
    flipped: [bool; 2],
}

impl Sources for OneCell {
    fn read(&self, _: &str) -> Result<Vec<u8>, String> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, 2, 2);
        encoder.set_color(png::ColorType::Rgb);
        encoder.write_header().unwrap().write_image_data(PIXELS.as_flattened()).unwrap();
        Ok(file)
    }

    fn map(&self, name: &str) -> Result<Map, String> {
        let (&OneCell { transposed, flipped }, whole) = (self, [0, 0, 2, 2]);
        let art = Art {
            cell: [2, 2],
            images: vec![Image { path: name.into(), bytes: self.read(name)?, clear: None }],
            stamps: vec![Stamp { image: 0, from: whole, to: whole, transposed, flipped, opacity: 255 }],
            missing: Vec::new(),
        };
        Ok(Map { format: Format::Tiled, size: [1, 1], art, ..Map::default() })
    }
}

/// The cell's corners, row by row, and its colour from afar.
fn drawn(map: OneCell, start: &str) -> ([Rgb; 4], Rgb) {
    let text =
        format!("world {{ map \"a\"; tile floor; tile hole look color \"#010203\"; start {{ {start} }} }}");
    let program = compile(&Source::new("test.antics", &text), &map).program.unwrap();
    let sim = Sim::start(Arc::new(program), 1, &[], Options::default()).unwrap();
    let camera = Camera::new(&sim);
    let field = camera.whole_scene(&sim, 8).field.unwrap();
    let canvas = field.paint(camera.looks(), 8);
    ([(0, 0), (7, 0), (0, 7), (7, 7)].map(|(x, y)| canvas.get(x, y).unwrap()), field.spots[0].floor)
}

#[test]
fn flips_turn_a_tile_as_tiled_does() {
    let corners = |transposed, flipped| drawn(OneCell { transposed, flipped }, "").0;
    let [a, b, c, d] = PIXELS;
    assert_eq!(corners(false, [false, false]), [a, b, c, d]);
    assert_eq!(corners(false, [false, true]), [c, d, a, b]);
    // A quarter turn clockwise.
    assert_eq!(corners(true, [true, false]), [c, a, d, b]);
}

#[test]
fn a_cell_shows_its_art_until_its_tile_changes() {
    let plain = || OneCell { transposed: false, flipped: [false; 2] };
    assert_eq!(drawn(plain(), "").1, [60; 3]);
    assert_eq!(drawn(plain(), "place(hole, floor)"), ([[1, 2, 3]; 4], [1, 2, 3]));
}
