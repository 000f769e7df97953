//! A tree as a row of pieces, each with what the layout needs to know of its place.

use antics_syntax::{Kind, Node};

use crate::walk::{Visit, walk};

/// A token or a whole text, and what its author left before it.
pub struct Piece<'a> {
    pub text: &'a str,
    pub kind: Kind,
    /// The node that it is a part of. For an operator or a unit, that is the whole expression.
    pub within: Kind,
    pub role: Role,
    /// Whether it is the first of a statement, or of an item in brackets.
    pub starts_item: bool,
    /// Whether it was written right against the piece before.
    pub touches: bool,
    pub comments: Vec<Comment<'a>>,
    /// How many lie between it and the last comment or piece.
    pub line_ends: u32,
}

pub struct Comment<'a> {
    pub text: &'a str,
    /// How many lie between it and the last comment or piece.
    pub line_ends: u32,
}

/// Each number is the index of an earlier piece, or of this one.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Plain,
    /// Its body is indented from the line of `head`, which starts what it belongs to.
    OpenBrace {
        head: usize,
    },
    CloseBrace,
    OpenBracket,
    CloseBracket,
    /// The `else` of the `if` at `head`.
    Else {
        head: usize,
    },
    /// The empty last piece, which holds the comments at the end of the model.
    End,
}

impl Role {
    pub fn opens(self) -> bool {
        matches!(self, Role::OpenBrace { .. } | Role::OpenBracket)
    }

    pub fn closes(self) -> bool {
        matches!(self, Role::CloseBrace | Role::CloseBracket | Role::End)
    }
}

/// A node that has been entered.
#[derive(Clone, Copy)]
struct Open {
    kind: Kind,
    first: usize,
    /// The piece that its next body belongs to: its first, or its last `else`.
    head: usize,
    /// Whether its children from here on are statements, or items in brackets.
    lists: bool,
}

#[derive(Default)]
struct Row<'a> {
    pieces: Vec<Piece<'a>>,
    open: Vec<Open>,
    // What the next piece will get.
    starts_item: bool,
    touches: bool,
    comments: Vec<Comment<'a>>,
    line_ends: u32,
}

/// The pieces of a model that has no errors.
pub fn of(model: Node<'_>) -> Vec<Piece<'_>> {
    let mut row = Row::default();
    row.open.push(Open { kind: Kind::Model, first: 0, head: 0, lists: true });
    for visit in walk(model) {
        match visit {
            Visit::Enter(node) => row.enter(node.kind()),
            Visit::Leave(_) => drop(row.open.pop()),
            Visit::Atom(atom) => row.atom(atom),
            Visit::Comment(comment) => {
                let line_ends = std::mem::take(&mut row.line_ends);
                row.comments.push(Comment { text: comment.text().trim_end(), line_ends });
            }
            Visit::Space(space) => {
                let is_half =
                    space.text() == "\r" && model.text()[space.span().end as usize..].starts_with('\n');
                row.line_ends += u32::from(matches!(space.text(), "\n" | "\r") && !is_half);
                row.touches = false;
            }
        }
    }
    row.push("", Kind::End, Kind::Model, Role::End);
    row.pieces
}

impl<'a> Row<'a> {
    /// The open node that lies `up` levels above the innermost, or the model.
    fn node(&mut self, up: usize) -> &mut Open {
        let index = self.open.len().saturating_sub(up + 1);
        &mut self.open[index]
    }

    fn enter(&mut self, kind: Kind) {
        self.starts_item |= self.node(0).lists;
        let first = self.pieces.len();
        self.open.push(Open { kind, first, head: first, lists: false });
    }

    fn atom(&mut self, atom: Node<'a>) {
        let (index, parent, outer) = (self.pieces.len(), *self.node(0), *self.node(1));
        self.starts_item |= parent.lists;
        let role = match atom.text() {
            // Unlike in other brackets, a line cannot end just anywhere in these.
            "(" | ")" if parent.kind == Kind::Resume => Role::Plain,
            "{" => Role::OpenBrace { head: if self.starts_item { index } else { outer.head } },
            "}" => Role::CloseBrace,
            "(" | "[" => Role::OpenBracket,
            ")" | "]" => Role::CloseBracket,
            "else" if parent.kind == Kind::If => {
                self.node(0).head = index;
                Role::Else { head: parent.first }
            }
            _ => Role::Plain,
        };
        self.node(0).lists |= role.opens();
        let within = match parent.kind {
            Kind::Operator => outer.kind,
            Kind::Name if outer.kind == Kind::Duration && outer.first < index => Kind::Duration,
            kind => kind,
        };
        self.push(atom.text(), atom.kind(), within, role);
    }

    fn push(&mut self, text: &'a str, kind: Kind, within: Kind, role: Role) {
        self.pieces.push(Piece {
            text,
            kind,
            within,
            role,
            starts_item: std::mem::take(&mut self.starts_item),
            touches: std::mem::replace(&mut self.touches, true),
            comments: std::mem::take(&mut self.comments),
            line_ends: std::mem::take(&mut self.line_ends),
        });
    }
}
