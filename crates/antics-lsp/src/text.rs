//! A file's text as the compiler sees it, and its places as an editor counts them: by line and UTF-16 unit.

use antics_compile::{Source, Span};
use lsp_types::{Position, Range};

pub struct Text {
    source: Source,
    line_starts: Vec<usize>,
    /// The byte-order marks that the editor has before the first line, and the compiler has not.
    marks: u32,
}

impl Text {
    /// As an editor has it.
    pub fn new(path: &str, text: &str) -> Text {
        let marks = text.chars().take_while(|&c| c == '\u{feff}').count() as u32;
        Text { marks, ..Text::of(Source::new(path, text)) }
    }

    pub fn of(source: Source) -> Text {
        let after_ends = source.text().match_indices('\n').map(|(at, _)| at + 1);
        Text { line_starts: [0].into_iter().chain(after_ends).collect(), source, marks: 0 }
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    pub fn as_str(&self) -> &str {
        self.source.text()
    }

    /// With `new` in place of each span. They are in order.
    pub fn replaced(&self, spans: impl IntoIterator<Item = Span>, new: &str) -> Text {
        let (mut text, mut at) = (String::new(), 0);
        for span in spans {
            text.extend([&self.as_str()[at..span.start as usize], new]);
            at = span.end as usize;
        }
        text.push_str(&self.as_str()[at..]);
        Text { marks: self.marks, ..Text::new(self.source.name(), &text) }
    }

    fn marks_on(&self, line: usize) -> u32 {
        if line == 0 { self.marks } else { 0 }
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.as_str().floor_char_boundary(offset);
        let line = self.line_starts.partition_point(|&start| start <= offset) - 1;
        let units = self.as_str()[self.line_starts[line]..offset].encode_utf16().count();
        Position::new(line as u32, units as u32 + self.marks_on(line))
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start as usize), self.position(span.end as usize))
    }

    /// A position past the end of a line or of the text means that end, and one within a character its start.
    pub fn offset(&self, position: Position) -> usize {
        let line = position.line as usize;
        let Some(&start) = self.line_starts.get(line) else { return self.as_str().len() };
        let mut left = position.character.saturating_sub(self.marks_on(line)) as usize;
        for (at, c) in self.as_str()[start..].char_indices() {
            if c == '\n' || left < c.len_utf16() {
                return start + at;
            }
            left -= c.len_utf16();
        }
        self.as_str().len()
    }
}
