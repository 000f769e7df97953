//! Renames a declaration and its uses. The edit is tried out first, and refused unless all means what it did.

use std::collections::{BTreeMap, BTreeSet};

use antics_syntax::{Kind, Node, Span, normalize, parse};
use lsp_types::{PrepareRenameResponse, TextDocumentPositionParams, TextEdit, WorkspaceEdit};

use crate::survey::{Cursor, Place, Survey};
use crate::workspace::Workspace;

/// Every place of a name that can be renamed.
struct Subject {
    cursor: Cursor,
    survey: Survey,
    name: Place,
    places: BTreeSet<Place>,
}

impl Subject {
    fn new(workspace: &Workspace, at: &TextDocumentPositionParams) -> Result<Subject, String> {
        const NO_NAME: &str = "there is no name here";
        let cursor = Cursor::new(workspace, at).ok_or(NO_NAME)?;
        let survey = Survey::of_all(workspace, &cursor.path);
        let name = survey.name_at(&cursor).ok_or(NO_NAME)?;
        let (places, old) = (survey.namesakes(name), normalize(survey.spelling(name)));
        if places.is_empty() {
            let cause = if survey.knows(name) { "is built in" } else { "leads to no declaration" };
            return Err(format!("`{old}` {cause}"));
        }
        for path in workspace.joined_to(&cursor.path) {
            if workspace.text(path).is_some_and(|text| text.source().flaw().is_some()) {
                return Err(format!(
                    "`{path}` cannot be read as text, and may have this name in it; mend it first"
                ));
            } else if let Some(twin) = workspace.twin_of(path) {
                return Err(format!("`{path}` and `{twin}` are one file; name it one way first"));
            }
        }
        for (file, text) in survey.files.iter().map(|file| &file.text).enumerate() {
            if let Some(place) = unread(&survey, file, parse(text.as_str()).root(), &old) {
                return Err(format!(
                    "the `{old}` at {} may be this one, but a mistake or a part that no state uses hides that; mend it first",
                    line_of(&survey, place)
                ));
            }
        }
        Ok(Subject { cursor, survey, name, places })
    }

    fn spans_in(&self, file: usize) -> impl Iterator<Item = Span> {
        self.places.iter().filter(move |place| place.file == file).map(|place| place.span)
    }

    /// Why the name cannot become `new`.
    fn objection(&self, workspace: &Workspace, new: &str) -> Option<String> {
        let before = &self.survey;
        let texts =
            before.files.iter().enumerate().map(|(file, it)| it.text.replaced(self.spans_in(file), new));
        let after = Survey::of_all(&workspace.supposing(texts), &self.cursor.path);
        // For each edit: where it ends, and how far all from there on has moved.
        let mut shifts = BTreeMap::new();
        for file in 0..before.files.len() {
            let mut shift = 0;
            for span in self.spans_in(file) {
                shift += new.len() as i32 - span.range().len() as i32;
                shifts.insert((file, span.end), shift);
            }
        }
        let moved = |Place { file, span }| {
            let move_ = |at: u32| {
                at.saturating_add_signed(
                    shifts.range((file, 0)..=(file, at)).next_back().map_or(0, |it| *it.1),
                )
            };
            Place { file, span: Span { start: move_(span.start), end: move_(span.end) } }
        };
        let old_errors: BTreeSet<Place> = before.errors.keys().copied().map(moved).collect();
        let new_errors = || after.errors.iter().filter(|(place, _)| !old_errors.contains(place));
        let edited: BTreeSet<Place> = self.places.iter().copied().map(moved).collect();
        let bare = normalize(new);
        let telling = new_errors().find(|(place, error)| edited.contains(place) || error.contains(&*bare));
        if let Some((place, error)) = telling.or_else(|| new_errors().next()) {
            return Some(format!("`{bare}` would make an error at {}: {error}", line_of(&after, *place)));
        }
        // A name that meant nothing may come to mean this.
        let known =
            before.uses.iter().map(|(name, _)| name).chain(before.types.keys()).chain(before.usages.keys());
        let known: BTreeSet<Place> = known.copied().map(moved).collect();
        let uses = before.uses.iter().map(|&(name, declared)| (moved(name), moved(declared))).collect();
        let (changed, _) = after.uses.symmetric_difference(&uses).find(|(name, _)| known.contains(name))?;
        Some(format!("the `{bare}` at {} would come to mean something else", line_of(&after, *changed)))
    }
}

fn line_of(survey: &Survey, place: Place) -> String {
    let text = survey.text(place);
    let file = text.source().name().rsplit('/').next().unwrap_or_default();
    format!("{file}:{}", text.position(place.span.start as usize).line + 1)
}

/// A word under `node` that is spelt as `old`, and of which the checker has made nothing.
fn unread(survey: &Survey, file: usize, node: Node, old: &str) -> Option<Place> {
    let place = Place { file, span: node.span() };
    let within = |child| unread(survey, file, child, old);
    match node.kind() {
        Kind::Name => (node.name() == old && !survey.knows(place)).then_some(place),
        Kind::Error => node.children().find_map(|child| match child.kind() {
            Kind::Word | Kind::QuotedWord => {
                (child.name() == old).then_some(Place { file, span: child.span() })
            }
            _ => within(child),
        }),
        // Units, looks, keys and the labels of built-in functions are fixed words.
        Kind::Duration => within(node.nth(0)),
        Kind::Look | Kind::From => node.nodes().skip(1).find_map(within),
        Kind::Call if survey.usages.contains_key(&Place { file, span: node.nth(0).span() }) => node
            .nth(1)
            .nodes()
            .map(|it| if it.kind() == Kind::Named { it.nth(1) } else { it })
            .find_map(within),
        _ => node.nodes().find_map(within),
    }
}

pub fn prepare(
    workspace: &Workspace,
    at: &TextDocumentPositionParams,
) -> Result<PrepareRenameResponse, String> {
    let Subject { cursor, name, .. } = Subject::new(workspace, at)?;
    Ok(PrepareRenameResponse::Range(cursor.text.range(name.span)))
}

pub fn rename(
    workspace: &Workspace,
    at: &TextDocumentPositionParams,
    new: &str,
) -> Result<WorkspaceEdit, String> {
    let subject = Subject::new(workspace, at)?;
    let line = format!("let {new} = 0");
    let tree = parse(&line);
    if !tree.errors.is_empty() || tree.root().nth(0).nth(0).text() != new {
        return Err(format!(
            "\"{new}\" is not a name; one with spaces or signs in it goes between backquotes"
        ));
    }
    if let Some(objection) = subject.objection(workspace, new) {
        return Err(objection);
    }
    let changes = subject.survey.files.iter().enumerate().filter_map(|(index, file)| {
        let edits = subject.spans_in(index).map(|span| TextEdit::new(file.text.range(span), new.into()));
        workspace.uri(file.text.source().name()).zip(Some(edits.collect::<Vec<_>>()))
    });
    Ok(WorkspaceEdit::new(changes.filter(|(_, edits)| !edits.is_empty()).collect()))
}
