//! What the checker finds each name to mean, for an editor. It is noted only when [`index`] asks for it.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use crate::{Diagnostic, Severity, Source, Sources, Span, check, uses};

/// A declaration is known by the span of its name.
#[derive(Default)]
pub struct Index {
    /// Each name, and a declaration that it means. One may mean several, as in a part that two machines use.
    pub uses: BTreeSet<(Span, Span)>,
    /// The types of names, where they are declared or used. For a function it is the result, or empty for none.
    pub types: BTreeSet<(Span, String)>,
    /// The names of built-in functions, and how each is called.
    pub usages: BTreeMap<Span, &'static str>,
    /// The name for which `offers` is wanted.
    pub wanted: Option<Span>,
    pub offers: BTreeSet<Offer>,
}

/// Something that could be written in place of a name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Offer {
    pub text: String,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Declared(Span),
    Value,
    /// With how it is called.
    Function(&'static str),
    Type,
}

pub struct Indexed {
    /// The model with the files that it uses, in which all spans have their places.
    pub source: Source,
    pub index: Index,
    /// The parser's and the checker's, with those that only follow from others.
    pub errors: Vec<Diagnostic>,
}

/// Checks as much of a model as can be read. `wanted` is the name of one of its files, and a name's span in that.
pub fn index(source: &Source, files: &dyn Sources, wanted: Option<(&str, Span)>) -> Indexed {
    let mut source = source.clone();
    let (parts, mut errors) = uses::gather_readable(&mut source, files);
    let wanted = wanted.and_then(|(name, span)| {
        let (_, text) = source.files().find(|(known, _)| *known == name)?;
        Some(Span::new(text.start + span.start as usize, text.start + span.end as usize))
    });
    let parse =
        |part: &uses::File| antics_syntax::parse_from(&source.text()[..part.text.end], part.text.start);
    let trees: Vec<_> = parts.iter().map(parse).collect();
    errors.extend(trees.iter().flat_map(|tree| tree.errors.clone()));
    let roots: Vec<_> = trees.iter().map(|tree| tree.root()).collect();
    let index = RefCell::new(Index { wanted, ..Index::default() });
    check::check(&roots, &parts, files, &mut errors, Some(&index));
    errors.retain(|found| found.severity == Severity::Error);
    Indexed { source, index: index.into_inner(), errors }
}
