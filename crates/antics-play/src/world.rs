//! The grid, in characters.

use antics_draw::color::{Rgb, brightness, legible_on, mix};
use antics_draw::{Field, Look, Looks, Spot};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use unicode_width::UnicodeWidthStr;

use crate::colors::Colors;
use crate::lens::Zoom;

const HIGHLIGHT: Rgb = [0xff, 0xd2, 0x3f];

pub struct World<'a> {
    pub field: &'a Field,
    pub looks: &'a Looks,
    pub zoom: Zoom,
    pub colors: Colors,
    /// The column and row of the followed agent's spot.
    pub followed: Option<(usize, usize)>,
}

/// A tile's glyph is thin, so a colour near the ground's is pushed away from it.
pub fn glyph_ink(color: Rgb, ground: Rgb) -> Rgb {
    if brightness(color).abs_diff(brightness(ground)) < 80 {
        mix(color, legible_on(ground), 110)
    } else {
        color
    }
}

/// The glyph on a stretch of terrain is only its texture.
pub fn terrain_ink(color: Rgb) -> Rgb {
    mix(color, legible_on(color), 50)
}

impl World<'_> {
    /// Draws in the middle of `room`.
    pub fn draw(&self, room: Rect, buffer: &mut Buffer) {
        let (columns, rows) = (self.field.view.columns, self.field.view.rows);
        let (width, height) = match self.zoom {
            Zoom::Halves(_) => (columns, rows.div_ceil(2)),
            Zoom::Glyphs => (columns * 2, rows),
            Zoom::Pixels(side) => (columns * side, rows * side / 2),
        };
        let (width, height) = (room.width.min(width as u16), room.height.min(height as u16));
        let (left, top) = (room.x + (room.width - width) / 2, room.y + (room.height - height) / 2);
        let canvas = match self.zoom {
            Zoom::Pixels(side) => Some((self.field.paint(self.looks, side), side)),
            _ => None,
        };
        let step = if self.zoom == Zoom::Glyphs { 2 } else { 1 };
        for y in 0..usize::from(height) {
            for x in (0..usize::from(width) / step).map(|x| x * step) {
                let (text, style) = match &canvas {
                    Some((canvas, side)) => {
                        let pixel = |y| canvas.get(x, y).map(|color| self.framed(color, x, y, *side));
                        self.halves(pixel(2 * y), pixel(2 * y + 1))
                    }
                    None if self.zoom == Zoom::Glyphs => self.cell(x / 2, y),
                    None if self.colors.any() => self.pair(x, 2 * y),
                    None => self.plain_pair(x, 2 * y),
                };
                let place = Rect::new(left + x as u16, top + y as u16, step as u16, 1);
                buffer.set_style(place, style);
                buffer.set_stringn(place.x, place.y, text, step, style);
            }
        }
    }

    fn halves(&self, upper: Option<Rgb>, lower: Option<Rgb>) -> (&'static str, Style) {
        match (upper, lower) {
            // A space has no seams, whatever the font.
            (Some(upper), Some(lower)) if upper == lower => (" ", Style::new().bg(self.colors.of(upper))),
            // Many fonts leave a gap above the upper half block, and none below the lower.
            (Some(upper), Some(lower)) => ("▄", self.colors.style(lower, upper)),
            (Some(upper), None) => ("▀", Style::new().fg(self.colors.of(upper))),
            (None, _) => (" ", Style::new()),
        }
    }

    /// Puts corners round the followed agent's picture.
    fn framed(&self, color: Rgb, x: usize, y: usize, side: usize) -> Rgb {
        let from_edge = |at: usize| (at % side).min(side - 1 - at % side);
        let corner = from_edge(x).min(from_edge(y)) == 0 && from_edge(x).max(from_edge(y)) < side / 4;
        if corner && self.followed == Some((x / side, y / side)) {
            mix(HIGHLIGHT, [0xd0, 0x40, 0], 100)
        } else {
            color
        }
    }

    /// Makes the ground glow round the followed agent.
    fn lit(&self, color: Rgb, column: usize, row: usize) -> Rgb {
        let near = self.followed.is_some_and(|(x, y)| x.abs_diff(column) <= 1 && y.abs_diff(row) <= 1);
        if near { mix(color, HIGHLIGHT, 200) } else { color }
    }

    /// The tile's look, if it is a thing that lies on the ground and not a stretch of terrain.
    fn item(&self, column: usize, row: usize) -> Option<&Look> {
        let spot = self.field.spot(column, row)?;
        let tile = &self.looks.tiles[usize::from(spot.tile)];
        if spot.tile == 0 || tile.solid || self.field.view.stride > 1 {
            return None;
        }
        let same = |(right, down): (isize, isize)| {
            let other = column.checked_add_signed(right).zip(row.checked_add_signed(down));
            other.and_then(|(x, y)| self.field.spot(x, y)).is_some_and(|other| other.tile == spot.tile)
        };
        let around = (-1..=1).flat_map(|right| (-1..=1).map(move |down| (right, down)));
        (around.filter(|&offset| same(offset)).count() <= 2).then_some(&tile.look)
    }

    fn item_style(&self, look: &Look, column: usize, row: usize) -> Style {
        let ground = self.looks.tiles[0].look.color;
        let under =
            self.field.spot(column, row).map_or(ground, |&spot| Spot { floor: ground, ..spot }.color());
        self.colors.style(glyph_ink(look.color, ground), self.lit(under, column, row)).bold()
    }

    /// Two spots in one character. A thing with bare ground beside it has room for its glyph, which tells it
    /// from an agent better than colour does.
    fn pair(&self, column: usize, row: usize) -> (&str, Style) {
        let spot = |row| self.field.spot(column, row);
        let clear = |spot: &Spot| {
            spot.figure.is_none() && spot.mark == 0 && spot.trace.is_none() && spot.tint.is_none()
        };
        if let (Some(upper), Some(lower)) = (spot(row), spot(row + 1))
            && clear(upper)
            && clear(lower)
            && (upper.tile == 0 || lower.tile == 0)
            && let Some(look) = self.item(column, row).or_else(|| self.item(column, row + 1))
            && look.glyph.width() == 1
        {
            return (&look.glyph, self.item_style(look, column, row));
        }
        let color = |row| {
            let bare = |spot: &Spot| spot.figure.is_none() && (spot.tile == 0 || self.field.view.stride > 1);
            spot(row).map(|spot| if bare(spot) { self.lit(spot.color(), column, row) } else { spot.color() })
        };
        self.halves(color(row), color(row + 1))
    }

    /// With no colour, a character shows the more notable of its two spots.
    fn plain_pair(&self, column: usize, row: usize) -> (&str, Style) {
        let both = [row, row + 1]
            .into_iter()
            .filter_map(|row| Some((self.plain(self.field.spot(column, row)?), row)));
        let followed = |row| self.followed == Some((column, row));
        let Some(((_, glyph), row)) = both.max_by_key(|&((rank, _), row)| (followed(row), rank)) else {
            return (" ", Style::new());
        };
        // A wide glyph would cover its neighbour.
        (if glyph.width() == 1 { glyph } else { "?" }, self.plain_style(column, row))
    }

    /// A spot's glyph, after how notable it is.
    fn plain(&self, spot: &Spot) -> (u8, &str) {
        let tile = &self.looks.tiles[usize::from(spot.tile)];
        match spot.figure {
            Some(figure) if figure.opacity >= 160 => (6, &figure.look(self.looks).glyph),
            _ if spot.mark == Spot::FRESH_MARK => (5, "+"),
            _ if spot.tile > 0 => (if tile.solid { 3 } else { 4 }, &tile.look.glyph),
            Some(_) => (2, ":"),
            None if spot.trace.is_some_and(|(_, opacity)| opacity > 50) => (1, "·"),
            None => (0, &tile.look.glyph),
        }
    }

    fn plain_style(&self, column: usize, row: usize) -> Style {
        match self.field.spot(column, row) {
            _ if self.followed == Some((column, row)) => Style::new().bold().reversed(),
            Some(spot) if spot.figure.is_some() => Style::new().bold(),
            Some(spot) if self.plain(spot).0 == 0 => Style::new().dim(),
            _ => Style::new(),
        }
    }

    /// One spot in two characters.
    fn cell(&self, column: usize, row: usize) -> (&str, Style) {
        let Some(spot) = self.field.spot(column, row) else { return (" ", Style::new()) };
        if !self.colors.any() {
            return (self.plain(spot).1, self.plain_style(column, row));
        }
        let (color, tile) = (spot.color(), &self.looks.tiles[usize::from(spot.tile)].look);
        match (spot.figure, self.item(column, row)) {
            (Some(figure), _) => {
                (&figure.look(self.looks).glyph, self.colors.style(legible_on(color), color).bold())
            }
            (None, Some(look)) => (&look.glyph, self.item_style(look, column, row)),
            _ if spot.tile == 0 => (" ", Style::new().bg(self.colors.of(self.lit(color, column, row)))),
            _ => (&tile.glyph, self.colors.style(terrain_ink(color), color)),
        }
    }
}
