//! The keywords worth offering, by where in the tree a word stands.

use antics_syntax::{Kind, MEMBERS, Node, TOP};

const STATEMENTS: &[&str] =
    &["let", "var", "for", "repeat", "return", "break", "continue", "despawn", "send", "raise", "cancel"];
const STEPS: &[&str] = &["wait", "require", "while", "timeout", "first", "all", "race", "try", "committed"];
const TEST_STEPS: &[&str] = &["run", "expect", "finish", "fail"];
const VALUES: &[&str] = &["not", "if", "match", "spawn", "best", "least", "any", "sum", "mean"];
const ARROWS: &[&str] = &["stay", "resume", "push", "pop", "force", "best", "pick"];
const JOINERS: &[&str] = &["and", "or", "in", "is"];

/// `path` is the nodes round the word, outermost first.
pub fn at(path: &[Node], is_value: bool) -> Vec<&'static str> {
    let kinds: Vec<Kind> = path.iter().map(|node| node.kind()).collect();
    let values = if is_value { VALUES } else { &[] };
    match (&kinds[..], path) {
        ([.., Kind::Error], [.., parent, word]) => match (line_before(*parent, *word), &kinds[..]) {
            (Some(before), _) => after(before),
            (_, [Kind::Model, _]) => TOP.into(),
            (_, [.., Kind::World | Kind::Machine | Kind::State | Kind::Part, Kind::Body, _]) => {
                MEMBERS.into()
            }
            _ => Vec::new(),
        },
        ([.., Kind::Block, Kind::Name], _) => {
            let steps = |kind, words| if kinds.contains(&kind) { words } else { &[][..] };
            [STATEMENTS, steps(Kind::Do, STEPS), steps(Kind::Test, TEST_STEPS), values].concat()
        }
        ([.., Kind::Arrow, _, Kind::Path, _], [.., arrow, target, _, word])
            if arrow.nth(0).span() == target.span() && word.span().start == target.span().start =>
        {
            ARROWS.into()
        }
        ([.., Kind::Pattern, Kind::Name], _) => vec!["done", "fail", "any"],
        ([.., Kind::Wait | Kind::Run, Kind::Name], _) => [&["until"], values].concat(),
        ([.., Kind::Rule | Kind::Guard | Kind::If, Kind::Name], _) => [&["let"], values].concat(),
        _ => values.into(),
    }
}

/// The statement that `word` comes after, with nothing to end it.
fn line_before<'a>(parent: Node<'a>, word: Node) -> Option<Node<'a>> {
    let before = parent.children().rev().skip_while(|child| child.span().start >= word.span().start);
    before.take_while(|child| !matches!(child.text(), "\n" | ";")).find(|child| !child.kind().is_token())
}

fn after(statement: Node) -> Vec<&'static str> {
    match statement.kind() {
        Kind::Rule if statement.keyword().text() == "when" => [&["if", "for"], JOINERS].concat(),
        Kind::Rule => vec!["if"],
        Kind::State => vec!["holds", "was"],
        Kind::Machine => vec!["solid", "was"],
        Kind::Tile => vec!["solid", "opaque", "cost", "from", "look"],
        Kind::Plane => vec!["spread", "fade", "look"],
        Kind::Size | Kind::Map => vec!["wrap"],
        Kind::Input => vec!["from"],
        Kind::Send => vec!["to", "after"],
        Kind::Spawn => vec!["at"],
        Kind::If => [&["else"], JOINERS].concat(),
        Kind::Run => [&["within", "did"], JOINERS].concat(),
        Kind::Expect => [&["did"], JOINERS].concat(),
        Kind::Answer => vec!["with"],
        _ => JOINERS.into(),
    }
}
