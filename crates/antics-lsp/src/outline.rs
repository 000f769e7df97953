//! A file's declarations, each within the one that holds it.

use antics_syntax::{Kind, Node, parse};
use lsp_types::{DocumentSymbol, SymbolKind, Uri};

use crate::declarations::{Role, heading, items, name_of, role};
use crate::text::Text;
use crate::uri;
use crate::workspace::Workspace;

pub fn outline(workspace: &Workspace, uri: &Uri) -> Option<Vec<DocumentSymbol>> {
    let text = workspace.text(&uri::to_path(uri.as_str()))?;
    Some(parse(text.as_str()).root().nodes().filter_map(|node| member(&text, node)).collect())
}

fn member(text: &Text, node: Node) -> Option<DocumentSymbol> {
    match node.kind() {
        Kind::World => symbol(text, node, node.keyword(), SymbolKind::NAMESPACE),
        Kind::Test | Kind::Always | Kind::Prove => {
            symbol(text, node, node.find(Kind::Text)?, SymbolKind::BOOLEAN)
        }
        _ => symbol(text, node, name_of(node)?, kind(role(node)?)),
    }
}

fn symbol(text: &Text, node: Node, name: Node, kind: SymbolKind) -> Option<DocumentSymbol> {
    let members = node.all(Kind::Body).flat_map(Node::nodes).filter_map(|child| member(text, child));
    let items = items(node)
        .filter_map(|(item, role)| symbol(text, item, name_of(item).unwrap_or(item), self::kind(role)));
    let children: Vec<_> = members.chain(items).collect();
    #[expect(deprecated, reason = "the type has no default")]
    let symbol = DocumentSymbol {
        name: name.name().trim_matches('"').trim().into(),
        detail: (node.span().start < name.span().start).then(|| heading(node.keyword().text(), true)),
        kind,
        tags: None,
        deprecated: None,
        range: text.range(node.span()),
        selection_range: text.range(name.span()),
        children: (!children.is_empty()).then_some(children),
    };
    // VS Code drops the whole outline for one empty name.
    (!symbol.name.is_empty()).then_some(symbol)
}

fn kind(role: Role) -> SymbolKind {
    match role {
        Role::Machine => SymbolKind::CLASS,
        Role::State => SymbolKind::OBJECT,
        Role::Part => SymbolKind::MODULE,
        Role::Enum => SymbolKind::ENUM,
        Role::Variant => SymbolKind::ENUM_MEMBER,
        Role::Record => SymbolKind::STRUCT,
        Role::Field => SymbolKind::FIELD,
        Role::Event => SymbolKind::EVENT,
        Role::HostCall => SymbolKind::METHOD,
        Role::Function => SymbolKind::FUNCTION,
        Role::Constant => SymbolKind::CONSTANT,
        Role::Variable | Role::Bound => SymbolKind::VARIABLE,
        Role::Metric => SymbolKind::NUMBER,
    }
}
