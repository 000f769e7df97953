//! A name's declaration, with its type and its comment.

use lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind, TextDocumentPositionParams};

use crate::declarations::Role;
use crate::survey::{Cursor, Place, Survey};
use crate::workspace::Workspace;

const MOST_MEANINGS: usize = 4;

fn code(line: &str) -> String {
    format!("```antics\n{line}\n```")
}

pub fn hover(workspace: &Workspace, at: &TextDocumentPositionParams) -> Option<Hover> {
    let cursor = Cursor::new(workspace, at)?;
    let survey = Survey::of_file(workspace, &cursor.path, None);
    let name = survey.name_at(&cursor)?;
    let all = survey.meanings(name).into_iter().take(MOST_MEANINGS);
    let all: Vec<String> = all.filter_map(|declared| described(&survey, declared)).collect();
    let value = if all.is_empty() { built_in(&survey, name)? } else { all.join("\n\n---\n\n") };
    let contents = HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value });
    Some(Hover { contents, range: Some(cursor.text.range(name.span)) })
}

fn described(survey: &Survey, name: Place) -> Option<String> {
    let declaration = survey.declaration(name)?;
    let is_placed = !declaration.within.is_empty() && declaration.role != Role::Bound;
    let parts = [
        code(&declaration.heading(&survey.type_of(name))),
        declaration.comment(survey.text(name).as_str()),
        if is_placed { format!("In `{}`.", declaration.within.replace('`', "")) } else { String::new() },
    ];
    Some(parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n"))
}

fn built_in(survey: &Survey, name: Place) -> Option<String> {
    let (word, ty) = (survey.spelling(name), survey.type_of(name));
    let line = match (survey.usages.get(&name), &*ty) {
        (Some(usage), "") => usage.to_string(),
        (Some(usage), _) => format!("{usage} -> {ty}"),
        (None, "") => return None,
        (None, _) if ty == word || word == "list" => ty,
        (None, _) => format!("{word}: {ty}"),
    };
    Some(format!("{}\n\nBuilt in.", code(&line)))
}
