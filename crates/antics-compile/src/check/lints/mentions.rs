//! Where each name is written, by its spelling alone. That may take one thing for another of the same name, and
//! so find a use too many, but it never misses one.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use antics_syntax::{Kind, Node};

use crate::Span;

#[derive(Default)]
struct Places {
    /// In order.
    named: Vec<u32>,
    assigned: Vec<u32>,
    /// After a dot, or in a part or test, where it may mean something of any scope.
    is_far: bool,
    is_assigned_in_function: bool,
}

#[derive(Default)]
pub(super) struct Mentions<'a> {
    places: BTreeMap<Cow<'a, str>, Places>,
    own: Span,
    parts: Vec<Span>,
    /// Each `do`, by where it starts.
    scripts: BTreeMap<u32, Span>,
    /// The names of the states that have names of their own.
    declaring: BTreeSet<Span>,
}

#[derive(Clone, Copy, Default)]
struct Within {
    is_far: bool,
    is_function: bool,
    is_assigned: bool,
}

fn is_declaration(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, Param | Let | Var | Input | Slots | Fn | Command | Task | Enum | Record | Part | Parameter)
}

fn is_any_within(places: &[u32], scope: Span) -> bool {
    places.get(places.partition_point(|&place| place < scope.start)).is_some_and(|&place| place < scope.end)
}

impl<'a> Mentions<'a> {
    pub fn of(roots: &[Node<'a>]) -> Mentions<'a> {
        let mut mentions = Mentions { own: roots[0].span(), ..Mentions::default() };
        roots.iter().for_each(|&root| mentions.read(root, Within::default()));
        mentions
    }

    fn read(&mut self, node: Node<'a>, mut within: Within) {
        let (kind, span) = (node.kind(), node.span());
        match kind {
            Kind::Name => {
                let places = self.places.entry(node.name()).or_default();
                places.named.push(span.start);
                places.assigned.extend(within.is_assigned.then_some(span.start));
                places.is_far |= within.is_far;
                places.is_assigned_in_function |= within.is_assigned && within.is_function;
            }
            // Its variants are declared here, not used.
            Kind::Enum => return,
            Kind::Part => self.parts.push(span),
            Kind::Do => drop(self.scripts.insert(span.start, span)),
            Kind::State => {
                let mut members = node.all(Kind::Body).flat_map(Node::nodes);
                let is_given = node.nodes().any(|it| matches!(it.kind(), Kind::Parameters | Kind::Instance));
                if is_given || members.any(|member| is_declaration(member.kind())) {
                    self.declaring.extend(node.find(Kind::Name).map(Node::span));
                }
            }
            _ => {}
        }
        within.is_far |= matches!(kind, Kind::Part | Kind::Test | Kind::Prove);
        within.is_function |= kind == Kind::Fn;
        let declares = is_declaration(kind) || matches!(kind, Kind::Metric | Kind::Event);
        for (index, child) in node.nodes().enumerate().skip(declares.into()) {
            let is_far = within.is_far || (kind == Kind::Field && index == 1);
            let is_assigned = within.is_assigned || (kind == Kind::Assign && index == 0);
            self.read(child, Within { is_far, is_assigned, ..within });
        }
    }

    /// Whether it lies in the model's own file.
    pub fn is_own(&self, span: Span) -> bool {
        span.start < self.own.end
    }

    pub fn is_in_part(&self, span: Span) -> bool {
        let begun = &self.parts[..self.parts.partition_point(|part| part.start <= span.start)];
        begun.last().is_some_and(|part| span.start < part.end)
    }

    /// Whether the state of that name has variables or functions.
    pub fn declares(&self, state: Span) -> bool {
        self.declaring.contains(&state)
    }

    /// All the text of a block, which for a `do` is more than its span.
    pub fn member(&self, block: Span) -> Span {
        self.scripts.get(&block.start).copied().unwrap_or(block)
    }

    pub fn anywhere(&self, name: &str) -> bool {
        self.places.contains_key(name)
    }

    pub fn within(&self, name: &str, scope: Span) -> bool {
        self.places.get(name).is_some_and(|places| is_any_within(&places.named, scope))
    }

    pub fn by_a_stranger(&self, name: &str) -> bool {
        self.places.get(name).is_some_and(|places| places.is_far)
    }

    /// Whether the code, or a function that it may call, changes something of that name.
    pub fn may_assign(&self, name: &str, code: Span) -> bool {
        self.places
            .get(name)
            .is_some_and(|it| it.is_assigned_in_function || is_any_within(&it.assigned, code))
    }
}
