//! The declarations in a file, as they are written. This needs only the tree.

use std::collections::BTreeMap;

use antics_syntax::{Kind, Node, Span, on_one_line};

/// A heading is cut to this many characters.
const LONGEST_HEADING: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Machine,
    State,
    Part,
    Enum,
    Variant,
    Record,
    Field,
    Event,
    /// A command or a task.
    HostCall,
    Function,
    Constant,
    Variable,
    /// An argument, or a name that a loop, query, condition or `on` gives.
    Bound,
    Metric,
}

pub struct Declaration {
    pub role: Role,
    /// Where the whole of it starts.
    pub start: usize,
    /// The heading in three: before the place for a type, the type if it is written, and the rest.
    head: String,
    stated: Option<String>,
    tail: String,
    /// The path of the machine, state, part, enum or record that it lies in.
    pub within: String,
}

/// What `node` declares by its first name, if anything.
pub fn role(node: Node) -> Option<Role> {
    Some(match node.kind() {
        Kind::Machine => Role::Machine,
        Kind::State => Role::State,
        Kind::Part => Role::Part,
        Kind::Enum => Role::Enum,
        Kind::Record => Role::Record,
        Kind::Event => Role::Event,
        Kind::Command | Kind::Task => Role::HostCall,
        Kind::Fn => Role::Function,
        Kind::Param | Kind::Let | Kind::Tile => Role::Constant,
        Kind::Var | Kind::Input | Kind::Slots | Kind::Plane => Role::Variable,
        Kind::Parameter | Kind::For | Kind::Query | Kind::Binding => Role::Bound,
        Kind::Metric => Role::Metric,
        _ => return None,
    })
}

pub fn name_of(node: Node) -> Option<Node> {
    node.nodes().find(|child| child.kind() != Kind::Flag).filter(|name| name.kind() == Kind::Name)
}

/// Unless `whole`, it stops before the first block.
pub fn heading(code: &str, whole: bool) -> String {
    let line = on_one_line(&code[..code.floor_char_boundary(16 * LONGEST_HEADING)], whole);
    match line.char_indices().nth(LONGEST_HEADING) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}

impl Declaration {
    fn new(node: Node, name: Node, role: Role, within: &str) -> Declaration {
        let (word, stated) =
            (node.keyword().text(), node.find(Kind::Type).map(|ty| heading(ty.text(), true)));
        let rest = || {
            let parts = node.all(Kind::Value).chain(node.all(Kind::Within));
            parts.map(|part| format!(" {}", heading(part.text(), true))).collect()
        };
        let (head, stated, tail) = match (role, node.kind()) {
            (
                _,
                Kind::Param | Kind::Let | Kind::Var | Kind::Input | Kind::Slots | Kind::Plane | Kind::Metric,
            ) => (format!("{word} {}", name.text()), stated, rest()),
            (Role::Bound | Role::Field, Kind::Parameter) => (name.text().into(), stated, rest()),
            (Role::Bound | Role::Variant, _) => (name.text().into(), None, String::new()),
            (Role::Function, _) => {
                let arguments = node.find(Kind::Parameters).map(|list| heading(list.text(), true));
                (format!("fn {}{}", name.text(), arguments.unwrap_or_default()), stated, String::new())
            }
            (Role::Enum | Role::Record, _) => {
                let items = node.nth(1).nodes().map(Node::text).collect::<Vec<_>>().join(", ");
                (heading(&format!("{word} {} {{ {items} }}", name.text()), true), None, String::new())
            }
            _ => (heading(node.text(), false), None, String::new()),
        };
        Declaration { role, start: node.span().start as usize, head, stated, tail, within: within.into() }
    }

    /// `inferred` is the type that the checker found, or empty.
    pub fn heading(&self, inferred: &str) -> String {
        let joint = if self.role == Role::Function { " -> " } else { ": " };
        match self.stated.as_deref().unwrap_or(inferred) {
            "" => format!("{}{}", self.head, self.tail),
            ty => format!("{}{joint}{ty}{}", self.head, self.tail),
        }
    }

    /// The comment on the lines straight above it, or else at the end of its line.
    pub fn comment(&self, text: &str) -> String {
        let (above, before) = text[..self.start].rsplit_once('\n').unwrap_or(("", &text[..self.start]));
        let bare = |line: &str| {
            let words = line.trim().strip_prefix(['#', '＃'])?.trim_start_matches('#');
            Some(words.strip_prefix(' ').unwrap_or(words).to_string())
        };
        if !before.trim().is_empty() {
            return String::new();
        }
        let mut lines: Vec<String> = above.rsplit('\n').map_while(bare).collect();
        lines.reverse();
        if lines.is_empty() {
            let tree = antics_syntax::parse(text[self.start..].lines().next().unwrap_or_default());
            let last = tree.root().children().last().filter(|last| last.kind() == Kind::Trivia);
            lines.extend(last.and_then(|last| bare(last.text())));
        }
        lines.join("\n")
    }
}

/// By the span of the name.
pub fn declarations(root: Node) -> BTreeMap<Span, Declaration> {
    let mut found = BTreeMap::new();
    gather(root, "", &mut found);
    found
}

fn gather(node: Node, within: &str, found: &mut BTreeMap<Span, Declaration>) {
    let own = role(node).zip(name_of(node));
    found.extend(own.map(|(role, name)| (name.span(), Declaration::new(node, name, role, within))));
    let inner = match own {
        Some((Role::Machine | Role::State | Role::Part | Role::Enum | Role::Record, name)) => {
            &format!("{within}{}{}", if within.is_empty() { "" } else { "." }, name.text())
        }
        _ if node.kind() == Kind::World => "world",
        _ => within,
    };
    node.nodes().for_each(|child| gather(child, inner, found));
    for (item, role) in items(node) {
        let name = name_of(item).unwrap_or(item);
        found.insert(name.span(), Declaration::new(item, name, role, inner));
    }
}

/// The declarations whose role is told by what they are listed in.
pub fn items(node: Node) -> impl Iterator<Item = (Node, Role)> {
    let listed = match node.kind() {
        Kind::Enum => Some((Kind::Body, Role::Variant)),
        Kind::Record => Some((Kind::Parameters, Role::Field)),
        Kind::Pattern => Some((Kind::Arguments, Role::Bound)),
        _ => None,
    };
    let list = listed.and_then(|(kind, role)| Some((node.find(kind)?, role)));
    let all = list.into_iter().flat_map(|(list, role)| list.nodes().map(move |item| (item, role)));
    all.filter(|(item, _)| name_of(*item).unwrap_or(*item).kind() == Kind::Name)
}
