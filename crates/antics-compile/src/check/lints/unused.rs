//! What is declared and never named again.
//!
//! A variable that is only written is in use, since the host may read it. What another file declares is on offer.

use antics_syntax::{Kind, Node};

use super::{Lint, Mentions};
use crate::typed::Model;
use crate::{Diagnostic, Span};

impl Model {
    /// With no machine and no world, all that it has is for the files that use it.
    pub(super) fn is_library(&self) -> bool {
        !self.has_world && self.machines.len() == 1
    }
}

/// From where a declaration can be named.
#[derive(Clone, Copy)]
enum Scope {
    Anywhere,
    /// A machine or state, and from afar through an agent.
    Member(Span),
    Block(Span),
}

struct Search<'a> {
    mentions: &'a Mentions<'a>,
    found: &'a mut Vec<Diagnostic>,
}

pub(super) fn lint(model: &Model, root: Node, mentions: &Mentions, found: &mut Vec<Diagnostic>) {
    let mut search = Search { mentions, found };
    for node in root.nodes() {
        match node.kind() {
            // The states that are made from a part may use its names, and it theirs.
            Kind::Part if mentions.anywhere(&node.nth(0).name()) => search.within(node, Scope::Anywhere),
            Kind::Part => search.found.push(Lint::Unused.at(
                node.nth(0).span(),
                "no state here is made from this part, so its code has not been checked",
                "a part is checked where it is used",
            )),
            Kind::Test => {}
            _ if model.is_library() => search.within(node, Scope::Anywhere),
            _ => search.read(node, Scope::Anywhere),
        }
    }
}

impl Search<'_> {
    fn read(&mut self, node: Node, scope: Scope) {
        self.found.extend(self.judge(node, scope));
        self.within(node, scope);
    }

    fn within(&mut self, node: Node, outer: Scope) {
        let scope = match (node.kind(), outer) {
            (Kind::Machine, _) | (Kind::State, Scope::Member(_)) => Scope::Member(node.span()),
            (Kind::Block, _) => Scope::Block(node.span()),
            _ => outer,
        };
        node.nodes().for_each(|child| self.read(child, scope));
    }

    fn judge(&self, node: Node, scope: Scope) -> Option<Diagnostic> {
        let (what, hint) = match (node.kind(), scope) {
            (Kind::Let | Kind::Var, Scope::Block(_)) => ("variable", "remove it, or start its name with `_`"),
            (Kind::Let | Kind::Var, _) => {
                ("variable", "remove it; if it is for the host alone, add `# allow(unused)`")
            }
            (Kind::Param, _) => ("param", "setting it changes nothing: read it somewhere, or remove it"),
            (Kind::Input, _) => ("input", "setting it changes nothing: read it somewhere, or remove it"),
            (Kind::Slots, _) => ("slot", "give a state `holds` and this name, or remove it"),
            (Kind::Fn, _) => ("function", "call it, or remove it"),
            (Kind::Command, _) => ("command", "the host will never get it: call it, or remove it"),
            (Kind::Task, _) => ("task", "the host will never get it: start it in a `do`, or remove it"),
            (Kind::Enum, _) => ("enum", "use it, or remove it"),
            (Kind::Record, _) => ("record", "use it, or remove it"),
            _ => return None,
        };
        let (mentions, name) = (self.mentions, node.nth(0).name());
        let is_used = match scope {
            Scope::Anywhere => mentions.anywhere(&name),
            Scope::Member(span) => mentions.within(&name, span) || mentions.by_a_stranger(&name),
            Scope::Block(span) => mentions.within(&name, Span { start: node.span().end, ..span }),
        };
        let is_named = |variant: Node| mentions.anywhere(&variant.name());
        let has_variant = || node.kind() == Kind::Enum && node.nth(1).all(Kind::Name).any(is_named);
        (!is_used && !has_variant() && !name.starts_with('_'))
            .then(|| Lint::Unused.at(node.nth(0).span(), format!("the {what} `{name}` is never used"), hint))
    }
}
