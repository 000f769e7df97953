//! Gathers the `was` lines, which only saves read.

use antics_syntax::{Kind, Node};

use crate::program::Renames;

pub fn gather(roots: &[Node]) -> Renames {
    let mut renames = Renames::default();
    roots.iter().for_each(|&root| visit(root, "", &mut renames));
    renames
}

/// `owner` is the enum, record or event that `node` lies in.
fn visit(node: Node, owner: &str, renames: &mut Renames) {
    let is_global = matches!(node.kind(), Kind::Tile | Kind::Plane | Kind::Event | Kind::Task);
    let owns = matches!(node.kind(), Kind::Enum | Kind::Record | Kind::Event | Kind::Task);
    let (mut name, own_name) = (None, node.nth(0).name());
    for child in node.children() {
        match (child.kind(), name) {
            (Kind::Name, _) => name = Some(child),
            (Kind::Was, Some(name)) => {
                let parts: Vec<_> = child.nth(0).nodes().map(Node::name).collect();
                renames.by_span.entry(name.span()).or_default().push(parts.join("."));
                if is_global || !owner.is_empty() {
                    renames
                        .by_name
                        .entry((owner.into(), name.name().into()))
                        .or_default()
                        .push(parts.join("."));
                }
            }
            (Kind::Block | Kind::Rule | Kind::Value, _) => {}
            _ => visit(child, if owns { &own_name } else { owner }, renames),
        }
    }
}
