//! The compiler's errors and warnings, each in its file.

use std::collections::{BTreeMap, BTreeSet};

use antics_compile::{Diagnostic, Severity, Span, compile};
use antics_syntax::{Kind, parse};
use lsp_types::{DiagnosticRelatedInformation, DiagnosticSeverity, Uri};

use crate::survey::{MOST_MODELS, files_of, is_own, locate};
use crate::workspace::Workspace;

/// For one file. A file that is no model at all has an error on every line.
const MOST_MESSAGES: usize = 200;

struct Message {
    path: String,
    span: Span,
    is_error: bool,
    shown: lsp_types::Diagnostic,
}

/// For each open file, and each other file of their models that has any.
pub fn gather(workspace: &Workspace) -> BTreeMap<String, (Uri, Vec<lsp_types::Diagnostic>)> {
    let open = || workspace.open_paths();
    let models: BTreeSet<&str> =
        open().flat_map(|path| workspace.models_with(path).into_iter().take(MOST_MODELS)).collect();
    let whole = models.iter().flat_map(|model| check(workspace, model));
    let alone = open().filter(|path| !models.contains(path)).flat_map(|path| check_used(workspace, path));
    let mut files: BTreeMap<String, Vec<_>> = open().map(|path| (path.into(), Vec::new())).collect();
    let mut seen = BTreeSet::new();
    for Message { path, span, shown, .. } in whole.chain(alone) {
        if seen.insert((path.clone(), span, shown.message.clone())) {
            files.entry(path).or_default().push(shown);
        }
    }
    let addressed = |(path, mut found): (String, Vec<lsp_types::Diagnostic>)| {
        found.sort_by_key(|it| (it.severity, it.range.start));
        found.truncate(MOST_MESSAGES);
        workspace.uri(&path).map(|uri| (path, (uri, found)))
    };
    files.into_iter().filter_map(addressed).collect()
}

/// A file that others use may lean on what they declare, so little that is said of it alone is true. But its tests
/// and proofs see it alone; and if it has a machine and no error, it is a model in its own right.
fn check_used(workspace: &Workspace, path: &str) -> Vec<Message> {
    let Some(text) = workspace.text(path) else { return Vec::new() };
    let (tree, mut messages) = (parse(text.as_str()), check(workspace, path));
    let tests: Vec<_> = tree
        .root()
        .nodes()
        .filter(|node| is_own(*node))
        .map(|test| test.span().start..=test.span().end)
        .collect();
    let is_model = tree.root().nodes().any(|node| matches!(node.kind(), Kind::Machine | Kind::World))
        && !messages.iter().any(|message| message.is_error);
    messages
        .retain(|it| it.path == path && (is_model || tests.iter().any(|test| test.contains(&it.span.start))));
    messages
}

fn check(workspace: &Workspace, model: &str) -> Vec<Message> {
    let Some(text) = workspace.text(model) else { return Vec::new() };
    let compiled = compile(text.source(), &workspace.sources(model));
    let (texts, starts) = files_of(workspace, &compiled.source);
    let message = |found: Diagnostic| {
        let (file, span) = locate(&starts, found.span);
        let is_error = found.severity == Severity::Error;
        let related = found.related.map(|related| *related).and_then(|(span, message)| {
            let (file, span) = locate(&starts, span);
            Some(vec![DiagnosticRelatedInformation {
                location: workspace.location(&texts[file], span)?,
                message,
            }])
        });
        let user = model.rsplit('/').next().unwrap_or_default();
        let shown = lsp_types::Diagnostic {
            range: texts[file].range(span),
            severity: Some(if is_error { DiagnosticSeverity::ERROR } else { DiagnosticSeverity::WARNING }),
            source: Some(if file == 0 { "antics".into() } else { format!("antics, as part of {user}") }),
            message: format!("{}\n{}", found.message, found.hint).trim_end().into(),
            code: found.name.map(|name| lsp_types::NumberOrString::String(name.into())),
            related_information: related,
            ..Default::default()
        };
        Message { path: texts[file].source().name().into(), span, is_error, shown }
    };
    compiled.diagnostics.into_iter().map(message).collect()
}
