//! What ties a run to the text of its model, so that it can be saved, carried across an edit, and explained.

use std::collections::BTreeMap;

use super::{RoutineId, RuleId, StateId};
use crate::Span;

/// A rule or a step, up to its block.
#[derive(Clone, Debug, Default)]
pub struct Heading {
    /// Its tokens, the same however they are laid out.
    pub text: String,
    pub span: Span,
}

/// What a variable belongs to, besides its state. Its key is unique only there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum About {
    /// The model declares it here.
    Name(Span),
    State(StateId),
    /// A state that a `resume` names, and the top of one of its regions.
    Region(StateId, StateId),
    Rule(RuleId),
    /// An index into the steps of its state's [`Script`].
    Step(usize),
}

/// Gives a variable its first value, or starts a timer, with none of the rest of an entry.
#[derive(Clone, Copy, Debug, Default)]
pub struct Recipe {
    pub routine: Option<RoutineId>,
    /// Whether the result follows from the model's text and params alone, and no code changes it. It is
    /// then worked out afresh for a run that is loaded, and so follows an edit.
    pub is_fixed: bool,
}

/// A state's `do`.
#[derive(Clone, Debug, Default)]
pub struct Script {
    /// In written order. Each branch of `first`, `all` and `race` is one too.
    pub steps: Vec<Heading>,
    /// The first is the whole block.
    pub strands: Vec<Strand>,
    /// Chains of variables: each link is one of the machine's, and the link before it.
    pub scopes: Vec<(usize, Option<usize>)>,
}

/// A run of steps that waits in one place at a time.
#[derive(Clone, Debug, Default)]
pub struct Strand {
    /// The variable that holds its place: 0 before the start, then one more than an index into `places`.
    pub place: usize,
    /// The variable that holds the deadline of a `wait`, or that a walk has begun.
    pub wait: Option<usize>,
    pub places: Vec<Place>,
}

#[derive(Clone, Debug)]
pub struct Place {
    pub step: usize,
    /// Tells the places of one step apart.
    pub key: &'static str,
    /// The last link of the variables that must have been set, for the code to go on from here.
    pub scope: Option<usize>,
    /// The strands that run while it waits here.
    pub branches: Vec<usize>,
    /// An index into the machine's task sites.
    pub task: Option<usize>,
}

impl Script {
    pub fn needs(&self, place: &Place) -> impl Iterator<Item = usize> {
        std::iter::successors(place.scope, |&link| self.scopes[link].1).map(|link| self.scopes[link].0)
    }
}

/// The model's `was` lines.
#[derive(Clone, Debug, Default)]
pub struct Renames {
    /// By the place of the new name.
    pub(crate) by_span: BTreeMap<Span, Vec<String>>,
    /// By what holds it, if that is an enum, record or event, and the new name.
    pub(crate) by_name: BTreeMap<(String, String), Vec<String>>,
}

impl Renames {
    /// The earlier names of a machine, state, variable or event.
    pub fn at(&self, name: Span) -> &[String] {
        self.by_span.get(&name).map_or(&[], Vec::as_slice)
    }

    /// Those of a variant, a field or an event's value; or with no owner, of a tile, a grid's field or an event.
    pub fn of(&self, owner: &str, name: &str) -> &[String] {
        self.by_name.get(&(owner.into(), name.into())).map_or(&[], Vec::as_slice)
    }
}

/// What a record's field holds when it is left out.
#[derive(Clone, Debug)]
pub enum FieldDefault {
    Words(Vec<i32>),
    /// An index into the world's variables.
    Variable(usize),
}
