//! Maps that are plain text: ASCII, and Moving AI's benchmarks.

use super::{Format, Map};

impl Map {
    /// The editor that a file is from, by its name or else by how it starts.
    pub fn editor(name: &str, bytes: &[u8]) -> Option<Format> {
        let name = name.to_ascii_lowercase();
        let start = String::from_utf8_lossy(&bytes[..bytes.len().min(256)]);
        let start: String = start.chars().filter(|c| !c.is_whitespace() && *c != '\u{feff}').collect();
        match name.rsplit('.').next() {
            Some("ldtk" | "ldtkl") => Some(Format::Ldtk),
            _ if start.starts_with("{\"__header__\"") => Some(Format::Ldtk),
            Some("tmx" | "tmj" | "json" | "tsx" | "tsj" | "tx" | "xml") => Some(Format::Tiled),
            _ => ["<?xml", "<map", "{\""].iter().any(|sign| start.starts_with(sign)).then_some(Format::Tiled),
        }
    }

    /// Reads a file of either kind.
    pub fn from_text(bytes: &[u8]) -> Result<Map, String> {
        let text = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
        let text = text.ok_or("it is not text in UTF-8")?.trim_start_matches('\u{feff}');
        let lines: Vec<&str> = lines(text.trim_end_matches(['\r', '\n'])).collect();
        let trimmed: Vec<&str> = self::lines(text.trim_end()).map(str::trim_end).collect();
        // Spaces at the ends of rows are cells only if the map has others, or needs them to be a rectangle.
        let are_stray =
            is_rectangle(&trimmed) && !(is_rectangle(&lines) && trimmed.iter().any(|row| row.contains(' ')));
        match lines.first() {
            Some(first) if first.starts_with("type ") => moving_ai(&trimmed),
            _ if are_stray => Map::from_rows(&trimmed),
            _ => Map::from_rows(&lines),
        }
    }

    /// A glyph for each cell.
    pub fn from_rows(rows: &[&str]) -> Result<Map, String> {
        let width = rows.first().ok_or("it is empty")?.chars().count();
        if let Some((row, found)) = ragged(rows, width) {
            return Err(format!("row {} has {found} cells, but the first has {width}", row + 1));
        }
        let size = Map::checked_size(width as i64, rows.len() as i64)?;
        let glyphs = rows.iter().flat_map(|row| row.chars()).collect();
        Ok(Map { size, declared: size, glyphs, ..Map::default() })
    }

    /// Whether a glyph of a Moving AI map can be walked on.
    pub fn is_ground(glyph: char) -> bool {
        matches!(glyph, '.' | 'G' | 'S')
    }
}

/// They may end in any system's way.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

fn is_rectangle(rows: &[&str]) -> bool {
    rows.first().is_some_and(|first| ragged(rows, first.chars().count()).is_none())
}

/// The first row of another width, and its own.
fn ragged(rows: &[&str], width: usize) -> Option<(usize, usize)> {
    rows.iter().map(|row| row.chars().count()).enumerate().find(|&(_, found)| found != width)
}

fn moving_ai(lines: &[&str]) -> Result<Map, String> {
    let start =
        1 + lines.iter().position(|line| line.trim() == "map").ok_or("its header has no line `map`")?;
    let (header, rows) = lines.split_at(start);
    let field = |name: &str| header.iter().find_map(|line| line.strip_prefix(name)).map(str::trim);
    let side = |name: &str| {
        field(name).and_then(|side| side.parse().ok()).ok_or_else(|| format!("its header gives no `{name}`"))
    };
    if let Some(kind) = field("type").filter(|kind| *kind != "octile") {
        return Err(format!("its type is `{kind}`, and only `octile` can be read"));
    }
    let [width, height] = Map::checked_size(side("width")?, side("height")?)?.map(|side| side as usize);
    if rows.len() != height {
        let cut = if rows.len() < height { "it is cut off: " } else { "" };
        return Err(format!("{cut}it has {} rows, but its header says {height}", rows.len()));
    }
    if let Some((row, found)) = ragged(rows, width) {
        return Err(format!("line {} has {found} cells, but its header says {width}", start + row + 1));
    }
    Ok(Map { format: Format::MovingAi, ..Map::from_rows(rows)? })
}
