//! What can be written at the cursor. A made-up name is put there, and the checker says what it would have taken.

use antics_compile::index::Origin;
use antics_syntax::{Kind, Node, Span, parse};
use lsp_types::{CompletionItem, CompletionItemKind, Documentation, TextDocumentPositionParams, TextEdit};

use crate::declarations::Role;
use crate::keywords;
use crate::survey::{Cursor, Place, Survey};
use crate::workspace::Workspace;

/// It is near no keyword, so the parser does not take it for a slip.
const STAND_IN: &str = "zzqqzzqq";

pub fn complete(workspace: &Workspace, at: &TextDocumentPositionParams) -> Option<Vec<CompletionItem>> {
    let cursor = Cursor::new(workspace, at)?;
    let word = word_at(&cursor);
    if cursor.text.as_str()[word.start as usize..cursor.offset].starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let tried = cursor.text.replaced([word], STAND_IN);
    let (text, wanted) =
        (tried.as_str().to_owned(), Span { end: word.start + STAND_IN.len() as u32, ..word });
    let tree = parse(&text);
    let path = path_to(tree.root(), wanted)?;
    let survey = Survey::of_file(&workspace.supposing([tried]), &cursor.path, Some(wanted));
    let mut items: Vec<_> =
        survey.offers.iter().map(|(text, &(origin, at))| item(&survey, text, origin, at)).collect();
    // The checker never comes to a part that no state uses, so all that it might mean is offered.
    let is_unchecked = survey.offers.is_empty() && path.iter().any(|node| node.kind() == Kind::Part);
    if is_unchecked && path.last().is_some_and(|node| node.kind() == Kind::Name) {
        for (file, it) in survey.files.iter().enumerate() {
            let names = it.declarations.keys().map(|&span| Place { file, span });
            items.extend(
                names.map(|at| item(&survey, survey.spelling(at), Origin::Declared(at.span), Some(at))),
            );
        }
    }
    items.extend(keywords::at(&path, survey.offers.contains_key("true")).into_iter().map(|word| {
        CompletionItem {
            label: word.into(),
            kind: Some(CompletionItemKind::KEYWORD),
            sort_text: Some(format!("2{word}")),
            ..Default::default()
        }
    }));
    let mut seen = std::collections::BTreeSet::from([STAND_IN.to_string()]);
    items.retain(|item| seen.insert(item.label.clone()));
    let range = cursor.text.range(Span::new(word.start as usize, cursor.offset));
    for item in &mut items {
        item.text_edit = Some(TextEdit::new(range, item.label.clone()).into());
    }
    Some(items)
}

/// The word that the cursor touches, or an empty span.
fn word_at(cursor: &Cursor) -> Span {
    let (before, after) = cursor.text.as_str().split_at(cursor.offset);
    let is_letter = |c: char| c == '_' || c.is_alphanumeric();
    let (start, rest) = (before.trim_end_matches(is_letter).len(), after.trim_start_matches(is_letter).len());
    cursor.name().unwrap_or(Span::new(start, cursor.text.as_str().len() - rest))
}

/// The nodes round the word at `span`, outermost first. In text or a comment there is no such word.
fn path_to(root: Node, span: Span) -> Option<Vec<Node>> {
    let holds = |child: &Node| child.span().start <= span.start && span.end <= child.span().end;
    let mut path: Vec<Node> = std::iter::successors(Some(root), |node| node.children().find(holds)).collect();
    path.pop().filter(|token| token.kind() == Kind::Word && token.span() == span)?;
    let is_first = |node: &Node| node.span().start == span.start;
    // What follows the first word that could not be read tells nothing.
    path.last().is_some_and(|last| last.kind() != Kind::Error || is_first(last)).then_some(path)
}

fn item(survey: &Survey, text: &str, origin: Origin, declared: Option<Place>) -> CompletionItem {
    let mut item =
        CompletionItem { label: text.into(), sort_text: Some(format!("1{text}")), ..Default::default() };
    (item.kind, item.detail) = match origin {
        Origin::Function(usage) => (Some(CompletionItemKind::FUNCTION), Some(usage.into())),
        Origin::Type => (Some(CompletionItemKind::STRUCT), None),
        Origin::Value | Origin::Declared(_) => (Some(CompletionItemKind::VALUE), None),
    };
    if let Some((name, declaration)) = declared.and_then(|name| Some((name, survey.declaration(name)?))) {
        let comment = declaration.comment(survey.text(name).as_str());
        item.documentation = (!comment.is_empty()).then_some(Documentation::String(comment));
        item.detail = Some(declaration.heading(&survey.type_of(name)));
        item.sort_text = Some(format!("0{text}"));
        item.kind = Some(match declaration.role {
            Role::Machine | Role::State => CompletionItemKind::CLASS,
            Role::Part => CompletionItemKind::MODULE,
            Role::Enum => CompletionItemKind::ENUM,
            Role::Variant => CompletionItemKind::ENUM_MEMBER,
            Role::Record => CompletionItemKind::STRUCT,
            Role::Field => CompletionItemKind::FIELD,
            Role::Event => CompletionItemKind::EVENT,
            Role::HostCall | Role::Function => CompletionItemKind::FUNCTION,
            Role::Constant | Role::Metric => CompletionItemKind::CONSTANT,
            Role::Variable | Role::Bound => CompletionItemKind::VARIABLE,
        });
    }
    item
}
