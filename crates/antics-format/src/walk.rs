//! Reads a tree in written order. It keeps its own stack, since chains of operators make trees thousands deep.

use antics_syntax::{Kind, Node};

#[derive(Clone, Copy)]
pub enum Visit<'a> {
    Enter(Node<'a>),
    Leave(Node<'a>),
    /// A token, or a whole text with its quotes and holes.
    Atom(Node<'a>),
    Comment(Node<'a>),
    Space(Node<'a>),
}

/// All that lies inside `root`.
pub fn walk(root: Node<'_>) -> impl Iterator<Item = Visit<'_>> {
    let mut open = vec![(root, root.children())];
    std::iter::from_fn(move || {
        let Some(child) = open.last_mut()?.1.next() else {
            let (node, _) = open.pop()?;
            return (!open.is_empty()).then_some(Visit::Leave(node));
        };
        Some(match child.kind() {
            Kind::Trivia if child.text().starts_with(['#', '＃']) => Visit::Comment(child),
            Kind::Trivia => Visit::Space(child),
            kind if kind.is_token() || matches!(kind, Kind::Text | Kind::LongText) => Visit::Atom(child),
            _ => {
                open.push((child, child.children()));
                Visit::Enter(child)
            }
        })
    })
}
