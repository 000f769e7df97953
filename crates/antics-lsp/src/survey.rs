//! What the checker makes of some models, taken together: a file that several of them use is there once.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use antics_compile::index::{Indexed, Origin, index};
use antics_compile::{Source, Span};
use antics_syntax::{Kind, Node, parse};
use lsp_types::TextDocumentPositionParams;

use crate::declarations::{Declaration, declarations};
use crate::text::Text;
use crate::uri;
use crate::workspace::Workspace;

/// How many of the models that use a file are checked, where an answer need not be complete.
pub const MOST_MODELS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// An index into a survey's files.
    pub file: usize,
    pub span: Span,
}

/// The place that an editor asks about.
pub struct Cursor {
    pub path: String,
    pub text: Arc<Text>,
    pub offset: usize,
}

impl Cursor {
    pub fn new(workspace: &Workspace, at: &TextDocumentPositionParams) -> Option<Cursor> {
        let path = uri::to_path(at.text_document.uri.as_str());
        let text = workspace.text(&path)?;
        Some(Cursor { offset: text.offset(at.position), path, text })
    }

    pub fn touches(&self, span: Span) -> bool {
        (span.start as usize..=span.end as usize).contains(&self.offset)
    }

    /// The name that it is in, or else straight after.
    pub fn name(&self) -> Option<Span> {
        fn find(cursor: &Cursor, node: Node) -> Option<Span> {
            let mut near = node.nodes().rev().filter(|child| cursor.touches(child.span()));
            if node.kind() == Kind::Name { Some(node.span()) } else { near.find_map(|it| find(cursor, it)) }
        }
        find(self, parse(self.text.as_str()).root())
    }
}

pub struct File {
    pub text: Arc<Text>,
    pub declarations: BTreeMap<Span, Declaration>,
}

#[derive(Default)]
pub struct Survey {
    pub files: Vec<File>,
    /// Each name, and a declaration that it means.
    pub uses: BTreeSet<(Place, Place)>,
    pub types: BTreeMap<Place, BTreeSet<String>>,
    pub usages: BTreeMap<Place, &'static str>,
    /// Each with the place of its declaration, if it has one.
    pub offers: BTreeMap<String, (Origin, Option<Place>)>,
    pub errors: BTreeMap<Place, String>,
}

/// Whether a declaration is checked only when its own file is the model, and not where that is used.
pub fn is_own(node: Node) -> bool {
    matches!(node.kind(), Kind::Test | Kind::Prove)
}

/// Which of a source's files a span is in, and its span there.
pub fn locate(starts: &[usize], span: Span) -> (usize, Span) {
    let file = starts.partition_point(|&start| start <= span.start as usize).saturating_sub(1);
    (file, Span::new(span.start as usize - starts[file], span.end as usize - starts[file]))
}

/// The text of each of a source's files, and where in the source each starts.
pub fn files_of(workspace: &Workspace, source: &Source) -> (Vec<Arc<Text>>, Vec<usize>) {
    let file = |(path, range): (&str, std::ops::Range<usize>)| {
        let read = &source.text()[range.clone()];
        let known = workspace.text(path).filter(|text| text.as_str() == read);
        (known.unwrap_or_else(|| Arc::new(Text::new(path, read))), range.start)
    };
    source.files().map(file).unzip()
}

impl Survey {
    /// Enough to tell what the names in one file mean.
    pub fn of_file(workspace: &Workspace, path: &str, wanted: Option<Span>) -> Survey {
        let users = workspace.models_with(path).into_iter().take(MOST_MODELS);
        Survey::new(workspace, users.chain([path]).collect(), wanted.map(|span| (path, span)))
    }

    /// Enough to find every use of all that is named in one file.
    pub fn of_all(workspace: &Workspace, path: &str) -> Survey {
        let has_own = |text: Arc<Text>| parse(text.as_str()).root().nodes().any(is_own);
        let is_model = |path: &&str| {
            workspace.models_with(path).contains(path) || workspace.text(path).is_some_and(has_own)
        };
        Survey::new(workspace, workspace.joined_to(path).into_iter().filter(is_model).collect(), None)
    }

    fn new(workspace: &Workspace, models: BTreeSet<&str>, wanted: Option<(&str, Span)>) -> Survey {
        let mut survey = Survey::default();
        for (path, text) in models.into_iter().filter_map(|path| Some((path, workspace.text(path)?))) {
            survey.add(workspace, index(text.source(), &workspace.sources(path), wanted));
        }
        survey
    }

    fn add(&mut self, workspace: &Workspace, Indexed { source, index, errors }: Indexed) {
        let (texts, starts) = files_of(workspace, &source);
        let files: Vec<usize> = texts.into_iter().map(|text| self.admit(text)).collect();
        let place = |span| {
            let (file, span) = locate(&starts, span);
            Place { file: files[file], span }
        };
        self.uses.extend(index.uses.into_iter().map(|(name, declared)| (place(name), place(declared))));
        for (name, ty) in index.types {
            self.types.entry(place(name)).or_default().insert(ty);
        }
        self.usages.extend(index.usages.into_iter().map(|(name, usage)| (place(name), usage)));
        for offer in index.offers {
            let declared = if let Origin::Declared(span) = offer.origin { Some(place(span)) } else { None };
            self.offers.entry(offer.text).or_insert((offer.origin, declared));
        }
        for error in errors {
            self.errors.entry(place(error.span)).or_insert(error.message);
        }
    }

    fn admit(&mut self, text: Arc<Text>) -> usize {
        self.file(text.source().name()).unwrap_or_else(|| {
            let declarations = declarations(parse(text.as_str()).root());
            self.files.push(File { text, declarations });
            self.files.len() - 1
        })
    }

    fn file(&self, path: &str) -> Option<usize> {
        self.files.iter().position(|file| file.text.source().name() == path)
    }

    pub fn name_at(&self, cursor: &Cursor) -> Option<Place> {
        Some(Place { file: self.file(&cursor.path)?, span: cursor.name()? })
    }

    pub fn text(&self, place: Place) -> &Text {
        &self.files[place.file].text
    }

    pub fn spelling(&self, place: Place) -> &str {
        &self.text(place).as_str()[place.span.range()]
    }

    pub fn declaration(&self, name: Place) -> Option<&Declaration> {
        self.files[name.file].declarations.get(&name.span)
    }

    /// The declarations that a name means, or else the one that it is.
    pub fn meanings(&self, name: Place) -> Vec<Place> {
        let from = self.uses.range((name, Place { file: 0, span: Span::default() })..);
        let mut found: Vec<Place> = from.take_while(|(used, _)| *used == name).map(|(_, it)| *it).collect();
        found.extend(found.is_empty().then_some(name));
        found.retain(|&place| self.declaration(place).is_some());
        found
    }

    /// All that must be spelt as this name is. One use can tie several declarations together.
    pub fn namesakes(&self, name: Place) -> BTreeSet<Place> {
        let mut found: BTreeSet<Place> = self.meanings(name).into_iter().collect();
        loop {
            let count = found.len();
            for &(used, declared) in &self.uses {
                if found.contains(&used) || found.contains(&declared) {
                    found.extend([used, declared]);
                }
            }
            if found.len() == count {
                return found;
            }
        }
    }

    /// Whether the checker has come to this name, and made sense of it.
    pub fn knows(&self, name: Place) -> bool {
        self.types.contains_key(&name) || self.usages.contains_key(&name) || !self.meanings(name).is_empty()
    }

    /// In a part it may have several.
    pub fn type_of(&self, name: Place) -> String {
        self.types.get(&name).into_iter().flatten().map(String::as_str).collect::<Vec<_>>().join(" or ")
    }
}
