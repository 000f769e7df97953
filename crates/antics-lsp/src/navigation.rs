//! From a name to its declaration, and to its other uses.

use antics_compile::Span;
use lsp_types::{DocumentHighlight, Location, TextDocumentPositionParams};

use crate::survey::{Cursor, Place, Survey};
use crate::workspace::Workspace;

fn locations(
    workspace: &Workspace,
    survey: &Survey,
    places: impl IntoIterator<Item = Place>,
) -> Vec<Location> {
    places.into_iter().filter_map(|place| workspace.location(survey.text(place), place.span)).collect()
}

/// On the name in a `use`, it is that file.
pub fn definitions(workspace: &Workspace, at: &TextDocumentPositionParams) -> Option<Vec<Location>> {
    let cursor = Cursor::new(workspace, at)?;
    if let Some((path, _)) = cursor.text.source().used().iter().find(|(_, span)| cursor.touches(*span)) {
        return Some(vec![workspace.location(&*workspace.text(path)?, Span::default())?]);
    }
    let survey = Survey::of_file(workspace, &cursor.path, None);
    Some(locations(workspace, &survey, survey.meanings(survey.name_at(&cursor)?)))
}

pub fn references(
    workspace: &Workspace,
    at: &TextDocumentPositionParams,
    declared_too: bool,
) -> Option<Vec<Location>> {
    let cursor = Cursor::new(workspace, at)?;
    let survey = Survey::of_all(workspace, &cursor.path);
    let all = survey.namesakes(survey.name_at(&cursor)?).into_iter();
    Some(locations(
        workspace,
        &survey,
        all.filter(|&place| declared_too || survey.declaration(place).is_none()),
    ))
}

pub fn highlights(workspace: &Workspace, at: &TextDocumentPositionParams) -> Option<Vec<DocumentHighlight>> {
    let cursor = Cursor::new(workspace, at)?;
    let survey = Survey::of_file(workspace, &cursor.path, None);
    let name = survey.name_at(&cursor)?;
    let near = survey.namesakes(name).into_iter().filter(|place| place.file == name.file);
    Some(near.map(|place| DocumentHighlight { range: cursor.text.range(place.span), kind: None }).collect())
}
