//! Which neighbours on a line have a space between them.

use antics_syntax::Kind;

use crate::pieces::{Piece, Role};

/// Whether a space goes before the piece at `index`, which is neither the first nor the last.
pub fn is_apart(pieces: &[Piece], index: usize) -> bool {
    let (before, piece) = (&pieces[index - 1], &pieces[index]);
    match (before.text, piece.text) {
        ("{", next) => next != "}",
        // GDScript's `:=` is two tokens.
        (_, ":") => pieces[index + 1].text == "=",
        (":", "=") => false,
        ("(" | "[" | "." | ".." | "..<", _) | (_, ")" | "]" | "." | ".." | "..<" | "," | ";" | "?") => false,
        // `--x` would read as a decrement.
        ("-", next) if before.within == Kind::Unary => next == "-",
        ("<", _) if before.within == Kind::Type => false,
        (_, "<" | ">") if piece.within == Kind::Type => false,
        _ if piece.role == Role::OpenBracket => matches!(piece.within, Kind::Group | Kind::List),
        (_, unit) if piece.within == Kind::Duration && before.kind == Kind::Digits => match unit {
            "s" | "ms" => false,
            "tick" | "ticks" => true,
            // A word that is no unit is read as one only while it touches its number.
            _ => !piece.touches,
        },
        _ => true,
    }
}
