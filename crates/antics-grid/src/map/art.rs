//! A map's own art, as a list of pieces of images to draw in order.

#[derive(Clone, Debug, Default)]
pub struct Art {
    /// The size of a cell, in the pixels that stamps are placed in.
    pub cell: [i32; 2],
    pub images: Vec<Image>,
    /// From the bottom up. Hidden layers, and tiles whose image is missing, have none.
    pub stamps: Vec<Stamp>,
    /// The images that could not be read, and why.
    pub missing: Vec<(String, String)>,
}

#[derive(Clone, Debug)]
pub struct Image {
    pub path: String,
    /// The file as it was read.
    pub bytes: Vec<u8>,
    /// A colour that stands for no paint.
    pub clear: Option<[u8; 3]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stamp {
    pub image: u32,
    /// The piece of the image: left, top, width and height.
    pub from: [i32; 4],
    /// Where it goes, likewise.
    pub to: [i32; 4],
    /// Whether x and y change places. That comes before the flips.
    pub transposed: bool,
    /// Left to right, and top to bottom.
    pub flipped: [bool; 2],
    pub opacity: u8,
}
