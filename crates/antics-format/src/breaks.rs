//! Which pieces start a line. The author decides, except beside braces and brackets.

use antics_syntax::Kind;

use crate::map;
use crate::pieces::{Piece, Role};

/// A flag for each piece. One that follows a comment always starts a line.
pub fn line_starts(pieces: &[Piece]) -> Vec<bool> {
    let mut starts = vec![true; pieces.len()];
    // The last piece that starts a line, or that is a map of several lines.
    let mut last_break = 0;
    let mut openers = Vec::new();
    for (index, piece) in pieces.iter().enumerate() {
        let Some(before) = index.checked_sub(1).map(|before| &pieces[before]) else { continue };
        let (is_written, is_forced) = (piece.line_ends > 0, !piece.comments.is_empty());
        starts[index] = match piece.role {
            Role::CloseBrace | Role::CloseBracket => {
                let opener = openers.pop().unwrap_or_default();
                let first = opener + 1;
                if first == index {
                    is_forced
                } else if piece.role == Role::CloseBracket {
                    is_forced || starts[first]
                } else {
                    // A body is all on one line, or has both braces on lines apart from it.
                    starts[first] = is_written || last_break > opener;
                    starts[first]
                }
            }
            Role::OpenBrace { .. } if !piece.starts_item => is_forced,
            // `} else`, where the brace has a line of its own.
            Role::Else { .. } if starts[index - 1] => is_forced,
            // `else if`.
            _ if matches!(before.role, Role::Else { .. }) => is_forced,
            Role::End => true,
            _ => is_written,
        };
        if starts[index] || (piece.kind == Kind::LongText && map::spans_lines(piece.text)) {
            last_break = index;
        }
        if piece.role.opens() {
            openers.push(index);
        }
    }
    starts
}
