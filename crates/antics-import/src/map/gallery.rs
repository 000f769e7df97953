//! Gathers a map's art. Each image is read once, when a tile first needs it, and one that is missing costs only its tiles.

use std::collections::BTreeMap;

use antics_grid::map::{Art, Image, Stamp};

use super::Read;

/// A map with more visible tiles than this is drawn without its art.
const MAX_STAMPS: usize = 1 << 22;
const MAX_BYTES: usize = 256 << 20;

pub struct Gallery<'a> {
    read: Read<'a>,
    known: BTreeMap<String, Option<u32>>,
    bytes: usize,
    art: Art,
}

impl<'a> Gallery<'a> {
    pub fn new(cell: [f64; 2], read: Read<'a>) -> Gallery<'a> {
        let art = Art { cell: cell.map(|side| side as i32), ..Art::default() };
        Gallery { read, known: BTreeMap::new(), bytes: 0, art }
    }

    pub fn image(&mut self, path: &str, clear: Option<[u8; 3]>) -> Option<u32> {
        if let Some(known) = self.known.get(path) {
            return *known;
        }
        let read = if self.bytes < MAX_BYTES {
            (self.read)(path)
        } else {
            Err("the images are too large together".into())
        };
        let index = match read {
            Ok(bytes) => {
                self.bytes += bytes.len();
                self.art.images.push(Image { path: path.into(), bytes, clear });
                Some(self.art.images.len() as u32 - 1)
            }
            Err(cause) => {
                self.art.missing.push((path.into(), cause));
                None
            }
        };
        self.known.insert(path.into(), index);
        index
    }

    pub fn add(&mut self, stamp: Stamp) {
        if self.art.stamps.len() <= MAX_STAMPS {
            self.art.stamps.push(stamp);
        }
    }

    pub fn finish(self) -> Art {
        if self.art.stamps.len() > MAX_STAMPS { Art::default() } else { self.art }
    }
}
