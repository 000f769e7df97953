//! Pieces of a line of text, measured in terminal columns.

use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// `text`, cut short with an ellipsis if it is wider than `room`.
pub fn fit(text: &str, room: usize) -> String {
    if text.width() <= room {
        return text.to_owned();
    }
    let mut used = 1;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used <= room
    };
    text.chars().take_while(fits).chain((room > 0).then_some('…')).collect()
}

/// `text` broken at spaces into at most `rows` lines of `room`.
pub fn wrap(text: &str, room: usize, rows: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        let is_last = lines.len() >= rows;
        match lines.last_mut() {
            Some(line) if is_last || line.width() + 1 + word.width() <= room => line.extend([" ", word]),
            _ => lines.push(word.into()),
        }
    }
    lines.iter().map(|line| fit(line, room)).collect()
}

/// `text`, cut or filled to exactly `room`.
pub fn pad(text: &str, room: usize) -> String {
    let text = fit(text, room);
    format!("{text}{}", " ".repeat(room.saturating_sub(text.width())))
}

/// A name on the left and its value on the right. The name gives way first.
pub fn spread(name: &str, value: &str, room: usize) -> String {
    let value = fit(value, room - name.width().min(room / 3));
    format!("{} {value}", pad(name, room.saturating_sub(value.width() + 1)))
}

/// A bar of `room` columns, `filled` of them heavy.
pub fn bar(filled: usize, room: usize, full: Style, empty: Style) -> Line<'static> {
    Line::from(vec![Span::styled("━".repeat(filled), full), Span::styled("─".repeat(room - filled), empty)])
}

/// The lines that fit in `room`, with the last given over to a note if some do not. Unless the user has
/// scrolled, they are the page that holds line `focus`.
pub fn page(lines: Vec<Line<'static>>, room: usize, scroll: &mut Scroll, focus: usize) -> Vec<Line<'static>> {
    if lines.len() <= room || room < 2 {
        *scroll = Scroll::default();
        return lines;
    }
    let shown = room - 1;
    scroll.first = if scroll.by_user { scroll.first } else { focus / shown * shown }.min(lines.len() - shown);
    let note = format!("{} more lines: [ and ] scroll", lines.len() - shown);
    lines
        .into_iter()
        .skip(scroll.first)
        .take(shown)
        .chain([Line::styled(note, Style::new().italic())])
        .collect()
}

#[derive(Default)]
pub struct Scroll {
    first: usize,
    by_user: bool,
}

impl Scroll {
    pub fn by(&mut self, lines: isize) {
        *self = Scroll { first: self.first.saturating_add_signed(lines), by_user: true };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_names_keep_to_their_columns() {
        assert_eq!(spread("追いかける", "12", 9), "追い…  12");
        for room in 4..20 {
            assert_eq!(spread("追いかけるa", "1,234,567", room).width(), room);
        }
    }
}
