//! Writes pieces and their comments out, with indentation and blank lines.

use antics_syntax::Kind;

use crate::pieces::{Piece, Role};
use crate::{map, spacing};

const INDENT: &str = "  ";

/// The levels of indentation within a pair of braces or brackets, or at the top of the model.
#[derive(Clone, Copy, Default)]
struct Group {
    closer: usize,
    items: usize,
    /// Of the line on which the current item starts. Its further lines lie one deeper.
    current: usize,
}

#[derive(Default)]
struct Printer {
    text: String,
    /// Of the current line.
    level: usize,
    /// Whether the current line has opened the group, or none has been written. No blank line follows it.
    is_fresh: bool,
}

/// `starts` says which pieces start a line.
pub fn print(pieces: &[Piece], starts: &[bool]) -> String {
    let mut printer = Printer { is_fresh: true, ..Printer::default() };
    let (mut group, mut outer) = (Group::default(), Vec::new());
    // The level of each piece's line.
    let mut levels: Vec<usize> = Vec::with_capacity(pieces.len());
    for (index, piece) in pieces.iter().enumerate() {
        if starts[index] {
            let level = match piece.role {
                role if role.closes() => group.closer,
                _ if piece.starts_item => group.items,
                Role::OpenBrace { head } => levels[head],
                Role::Else { head } => levels[head] + usize::from(!starts[head]),
                _ => group.current + 1,
            };
            printer.comments(piece, if piece.role.closes() { group.items } else { level });
            printer.start_line(level, piece.line_ends > 1 && piece.starts_item && !piece.role.closes());
        } else if spacing::is_apart(pieces, index) {
            printer.text.push(' ');
        }
        printer.piece(piece);
        levels.push(printer.level);

        if piece.starts_item {
            group.current = printer.level;
        }
        if piece.role.opens() {
            let closer = if let Role::OpenBrace { head } = piece.role { levels[head] } else { printer.level };
            outer.push(std::mem::replace(&mut group, Group { closer, items: closer + 1, current: closer }));
        } else if piece.role.closes() {
            group = outer.pop().unwrap_or_default();
        }
    }
    printer.text
}

impl Printer {
    fn start_line(&mut self, level: usize, wants_blank: bool) {
        if !self.text.is_empty() {
            self.text.push_str(if wants_blank && !self.is_fresh { "\n\n" } else { "\n" });
        }
        self.text.extend(std::iter::repeat_n(INDENT, level));
        (self.level, self.is_fresh) = (level, false);
    }

    /// Those before `piece`. One that ended a line of code still does.
    fn comments(&mut self, piece: &Piece, level: usize) {
        let is_between_items = piece.starts_item || piece.role.closes();
        for comment in &piece.comments {
            if comment.line_ends == 0 && !self.text.is_empty() {
                self.text.push(' ');
            } else {
                self.start_line(level, comment.line_ends > 1 && is_between_items);
            }
            self.text.push_str(comment.text);
        }
    }

    fn piece(&mut self, piece: &Piece) {
        self.is_fresh = piece.role.opens();
        if piece.kind != Kind::LongText || !map::spans_lines(piece.text) {
            return self.text.push_str(piece.text);
        }
        let level = self.level;
        self.text.push_str(map::QUOTES);
        for row in map::rows(piece.text) {
            self.start_line(if row.is_empty() { 0 } else { level + 1 }, false);
            self.text.push_str(row);
        }
        self.start_line(level, false);
        self.text.push_str(map::QUOTES);
    }
}
