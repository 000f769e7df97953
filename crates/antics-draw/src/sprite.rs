//! Sprites, and the PNG sheets that they are cut from.

use std::io::Cursor;

use crate::color::{Mean, Rgb};

/// A square of `SIDE` pixels, row by row, each red, green, blue and opacity.
#[derive(Clone, Debug, PartialEq)]
pub struct Sprite(pub [[u8; 4]; Sprite::SIDE * Sprite::SIDE]);

impl Sprite {
    pub const SIDE: usize = antics_compile::program::Sprite::SIZE as usize;

    /// The one colour that stands for the sprite where it does not fit, unless it is all clear.
    pub(crate) fn color(&self) -> Option<Rgb> {
        let mut mean = Mean::default();
        self.0.iter().for_each(|&[r, g, b, a]| mean.add([r, g, b], a));
        (mean.weight > 0).then(|| mean.color())
    }

    /// A pixel of the sprite as it looks when it is `side` pixels wide.
    pub(crate) fn scaled_pixel(&self, x: usize, y: usize, side: usize) -> (Rgb, u8) {
        let span = |at: usize| {
            let start = at * Self::SIDE / side;
            start..((at + 1) * Self::SIDE / side).max(start + 1)
        };
        let mut mean = Mean::default();
        for row in span(y) {
            self.0[row * Self::SIDE..][span(x)].iter().for_each(|&[r, g, b, a]| mean.add([r, g, b], a));
        }
        (mean.color(), (mean.weight / (span(x).len() * span(y).len()) as u64) as u8)
    }
}

/// A decoded image.
pub(crate) struct Sheet {
    width: usize,
    height: usize,
    channels: usize,
    bytes: Vec<u8>,
}

impl Sheet {
    /// A header of a few bytes can claim any size, so the size is checked before memory is taken.
    const MOST_BYTES: usize = 8192 * 8192 * 4;

    pub fn decode(file: &[u8]) -> Result<Sheet, String> {
        let mut decoder = png::Decoder::new(Cursor::new(file));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().map_err(|error| error.to_string())?;
        let size = reader.output_buffer_size().filter(|&size| size <= Self::MOST_BYTES);
        let mut bytes = vec![0; size.ok_or("it is larger than 8192 x 8192")?];
        let frame = reader.next_frame(&mut bytes).map_err(|error| error.to_string())?;
        let (width, height) = (frame.width as usize, frame.height as usize);
        Ok(Sheet { width, height, channels: frame.color_type.samples(), bytes })
    }

    /// The sprite in that column and row, if the sheet reaches so far.
    pub fn cut(&self, column: usize, row: usize) -> Option<Sprite> {
        const SIDE: usize = Sprite::SIDE;
        (column < self.width / SIDE && row < self.height / SIDE).then(|| {
            Sprite(std::array::from_fn(|at| self.pixel(column * SIDE + at % SIDE, row * SIDE + at / SIDE)))
        })
    }

    pub fn area(&self) -> usize {
        self.width * self.height
    }

    /// A pixel, which is clear if it is off the sheet.
    pub fn get(&self, x: usize, y: usize) -> [u8; 4] {
        if x < self.width && y < self.height { self.pixel(x, y) } else { [0; 4] }
    }

    fn pixel(&self, x: usize, y: usize) -> [u8; 4] {
        match self.bytes[(y * self.width + x) * self.channels..][..self.channels] {
            [grey] => [grey, grey, grey, 255],
            [grey, a] => [grey, grey, grey, a],
            [r, g, b] => [r, g, b, 255],
            [r, g, b, a] => [r, g, b, a],
            _ => [0; 4],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn encode(color: png::ColorType, pixel: &[u8]) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, 40, 16);
        encoder.set_color(color);
        encoder.write_header().unwrap().write_image_data(&pixel.repeat(40 * 16)).unwrap();
        file
    }

    #[test]
    fn every_kind_of_png_gives_rgba() {
        let first = |color, pixel| Sheet::decode(&encode(color, pixel)).unwrap().cut(1, 0).unwrap().0[0];
        assert_eq!(first(png::ColorType::Grayscale, &[7]), [7, 7, 7, 255]);
        assert_eq!(first(png::ColorType::GrayscaleAlpha, &[7, 9]), [7, 7, 7, 9]);
        assert_eq!(first(png::ColorType::Rgb, &[1, 2, 3]), [1, 2, 3, 255]);
        assert_eq!(first(png::ColorType::Rgba, &[1, 2, 3, 4]), [1, 2, 3, 4]);
    }

    #[test]
    fn a_sprite_lies_wholly_on_the_sheet() {
        let sheet = Sheet::decode(&encode(png::ColorType::Grayscale, &[7])).unwrap();
        assert_eq!([sheet.cut(2, 0), sheet.cut(0, 1), sheet.cut(usize::MAX, 0)], [None, None, None]);
    }

    #[test]
    fn a_cut_off_file_is_an_error() {
        let file = encode(png::ColorType::Rgb, &[1, 2, 3]);
        // The last chunks hold no pixels.
        for length in 0..file.len() - 24 {
            assert!(Sheet::decode(&file[..length]).is_err(), "cut at {length}");
        }
    }
}
