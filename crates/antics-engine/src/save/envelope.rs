//! The first bytes of a save or recording, and the checksum of a save.

use xxhash_rust::xxh3::xxh3_64;

use super::image::Image;

const MAGIC: &[u8; 7] = b"\x89antics";
/// The magic, a letter for the sort of file, and the version.
pub const HEAD: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u8)]
pub enum Sort {
    Run = b'S',
    Agent = b'A',
    Recording = b'R',
}

impl Sort {
    /// What a file is, by its first eight bytes.
    pub fn of(bytes: &[u8]) -> Option<Sort> {
        let letter = *bytes.strip_prefix(MAGIC)?.first()?;
        [Sort::Run, Sort::Agent, Sort::Recording].into_iter().find(|&sort| sort as u8 == letter)
    }

    /// The format that this build writes, and the newest that it reads.
    fn version(self) -> u32 {
        match self {
            Sort::Run | Sort::Agent => 1,
            Sort::Recording => 1,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Sort::Run => "a save of a whole run",
            Sort::Agent => "a save of one agent",
            Sort::Recording => "a recording",
        }
    }

    pub(crate) fn head(self) -> Vec<u8> {
        [&MAGIC[..], &[self as u8], &self.version().to_le_bytes()].concat()
    }

    /// What follows the head, if that is right.
    pub(crate) fn body(self, bytes: &[u8]) -> Result<&[u8], String> {
        let is_begun = bytes.iter().zip(self.head()).all(|(&found, wanted)| found == wanted);
        let version =
            bytes.get(HEAD - 4..).and_then(|rest| rest.first_chunk()).map(|word| u32::from_le_bytes(*word));
        match (Sort::of(bytes), version) {
            _ if bytes.is_empty() => Err("it is empty".into()),
            (_, None) if is_begun => Err(format!("it is cut off after {} bytes", bytes.len())),
            (Some(found), _) if found != self => Err(format!("it is {}, not {}", found.name(), self.name())),
            (Some(_), Some(found)) if found == self.version() => Ok(&bytes[HEAD..]),
            (Some(_), Some(newer @ 1..)) => Err(format!(
                "it has format {newer}, and this Antics reads up to format {}; use a newer one",
                self.version()
            )),
            (Some(_), _) => Err(damaged("it has no format version")),
            (None, _) => Err(format!("it is not {} by Antics", self.name())),
        }
    }
}

pub fn damaged(cause: &str) -> String {
    format!("it is damaged: {cause}")
}

/// Appends a value in postcard's encoding.
pub fn encode(value: &impl serde::Serialize, bytes: &mut Vec<u8>) {
    // Writing to memory fails only for types that these formats do not have.
    *bytes = postcard::to_extend(value, std::mem::take(bytes)).unwrap_or_default();
}

pub fn seal(sort: Sort, image: &Image) -> Vec<u8> {
    let mut bytes = [sort.head(), vec![0; 16]].concat();
    encode(image, &mut bytes);
    let (words, body) = bytes[HEAD..].split_at_mut(16);
    words.copy_from_slice(&[body.len() as u64, xxh3_64(body)].map(u64::to_le_bytes).concat());
    bytes
}

/// Nothing is allocated until the length and the checksum are found right.
pub fn open(sort: Sort, bytes: &[u8]) -> Result<Image, String> {
    let cut_off = || format!("it is cut off after {} bytes", bytes.len());
    let (length, rest) = sort.body(bytes)?.split_first_chunk().ok_or_else(cut_off)?;
    let (checksum, body) = rest.split_first_chunk().ok_or_else(cut_off)?;
    match (
        u64::from_le_bytes(*length).cmp(&(body.len() as u64)),
        u64::from_le_bytes(*checksum) == xxh3_64(body),
    ) {
        (std::cmp::Ordering::Equal, true) => {}
        (_, true) => return Err(damaged("its length is wrong")),
        (std::cmp::Ordering::Greater, _) => return Err(cut_off()),
        (std::cmp::Ordering::Less, _) => return Err(damaged("it is longer than it was written")),
        (std::cmp::Ordering::Equal, _) => return Err(damaged("its checksum is wrong")),
    }
    let image: Image = postcard::from_bytes(body).map_err(|_| damaged("it cannot be decoded"))?;
    image.schema.check().map(|()| image).ok_or_else(|| damaged("its tables contradict one another"))
}
