//! Every model in the repository and the manual, typed again in other ways.

use std::fs;
use std::path::Path;

use antics_format::format;
use antics_syntax::{Kind, Node, UNITS, parse};
use fastrand::Rng;

/// The name and text of each model without syntax errors in these folders.
fn models(folders: &[&str]) -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut paths: Vec<_> = folders.iter().map(|folder| root.join(folder)).collect();
    let mut models = Vec::new();
    while let Some(path) = paths.pop() {
        let name = path.strip_prefix(&root).unwrap().display().to_string();
        if path.is_dir() && !path.ends_with("target") {
            paths.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if name.ends_with(".antics") {
            models.push((name, fs::read_to_string(path).unwrap()));
        } else if name.ends_with(".md") {
            let page = fs::read_to_string(path).unwrap();
            let examples = page.split("```antics\n").skip(1).map(|rest| rest.split("```").next().unwrap());
            models.extend(examples.map(|example| (name.clone(), example.to_owned())));
        }
    }
    models.retain(|(name, text)| parse(text).errors.is_empty() || name.starts_with("examples"));
    models.sort();
    assert!(models.len() > 10);
    models
}

fn all_models() -> Vec<(String, String)> {
    models(&["examples", "tests", "bench", "docs"])
}

/// Tokens, with each text as one.
fn leaves(node: Node<'_>) -> Vec<Node<'_>> {
    match node.kind() {
        kind if kind.is_token() || matches!(kind, Kind::Text | Kind::LongText) => vec![node],
        _ => node.children().flat_map(leaves).collect(),
    }
}

fn is_space(leaf: &Node) -> bool {
    leaf.text().trim_start_matches('\u{feff}').trim().is_empty()
}

/// Tokens and comments, in order, and the words of each map.
fn contents(text: &str) -> Vec<String> {
    let tree = parse(text);
    let leaves = leaves(tree.root()).into_iter().filter(|leaf| !is_space(leaf));
    let content = |leaf: Node| match leaf.kind() {
        Kind::LongText => leaf.text().trim_matches('"').split_whitespace().collect::<Vec<_>>().join(" "),
        _ => leaf.text().trim_end().to_owned(),
    };
    leaves.map(content).collect()
}

#[track_caller]
fn format_soundly(name: &str, text: &str) -> String {
    let formatted = format(text).unwrap_or_else(|errors| panic!("{name}: {errors:?}\n{text}"));
    assert_eq!(format(&formatted).as_ref(), Ok(&formatted), "{name} is not stable:\n{text}");
    assert_eq!(contents(&formatted), contents(text), "{name}");
    formatted
}

/// Whether two tokens are still the same two with no space between them.
fn may_touch(before: Node, after: Node) -> bool {
    let is_symbol = [before, after].map(|leaf| leaf.kind() == Kind::Symbol);
    let is_bracket = |leaf: Node| "{}()[],;".contains(leaf.text());
    is_symbol[0] != is_symbol[1]
        || is_bracket(before)
        || is_bracket(after)
        || (before.kind() == Kind::Digits && UNITS.contains(&after.text()))
}

/// The same lines, with other white space in and between them.
fn retyped(text: &str, rng: &mut Rng) -> String {
    const SPACES: [&str; 6] = ["", "", " ", "    ", "\t", " \t\u{3000}"];
    let tree = parse(text);
    let line_end = ["\n", "\r\n", "\r"][rng.usize(..3)];
    let mut typed = String::from(["", "\u{feff}", "\n\n"][rng.usize(..3)]);
    let (mut last, mut indent, mut has_state) = (None::<Node>, "", false);
    for leaf in leaves(tree.root()).into_iter().filter(|leaf| !is_space(leaf)) {
        let gap = &text[last.map_or(0, |last| last.span().end as usize)..leaf.span().start as usize];
        let space = SPACES[rng.usize(..SPACES.len())];
        match (last, gap.matches('\n').count()) {
            (None, _) => {}
            // Whether a word touches a number decides whether it is meant as a unit.
            (Some(last), 0) if last.kind() == Kind::Digits && leaf.kind() == Kind::Word => {
                typed.push_str(if may_touch(last, leaf) { space } else { gap });
            }
            (Some(last), 0) if space.is_empty() && !gap.is_empty() && !may_touch(last, leaf) => {
                typed.push(' ')
            }
            (_, 0) => typed.push_str(space),
            (_, ends) => {
                let ends = if ends > 1 { rng.usize(2..5) } else { 1 };
                typed.push_str(&format!("{space}{line_end}").repeat(ends));
                // A deeper line after a state with no body is an error.
                if leaf.kind() != Kind::Trivia && !std::mem::take(&mut has_state) {
                    indent = SPACES[rng.usize(..SPACES.len())];
                }
                typed.push_str(indent);
            }
        }
        let margin = ["", "\t", "   "][rng.usize(..3)];
        typed.push_str(&leaf.text().replace('\n', &format!("{line_end}{margin}")));
        has_state |= leaf.text() == "state";
        last = Some(leaf);
    }
    typed + &line_end.repeat(rng.usize(..3))
}

#[test]
fn the_gallery_is_formatted() {
    for (name, text) in models(&["examples"]) {
        assert!(format(&text) == Ok(text), "run `antics fmt {name}`");
    }
}

#[test]
fn every_typing_of_a_model_comes_out_the_same() {
    let mut rng = Rng::with_seed(1);
    for (name, text) in all_models() {
        let formatted = format_soundly(&name, &text);
        for _ in 0..4 {
            let typed = retyped(&text, &mut rng);
            assert_eq!(format_soundly(&name, &typed), formatted, "{name}, typed as\n{typed}");
        }
    }
}

#[test]
fn line_ends_and_comments_may_stand_wherever_the_parser_takes_them() {
    const INSERTS: [&str; 6] = ["\n", "\n", "\n\n\n", " # a\n", "\n\n# b\n\n", ";"];
    let (mut rng, mut taken) = (Rng::with_seed(2), 0);
    for (name, text) in all_models() {
        let tree = parse(&text);
        for declaration in tree.root().nodes() {
            let start = declaration.span().start;
            let ends: Vec<_> = leaves(declaration).iter().map(|leaf| leaf.span().end - start).collect();
            let mut typed = declaration.text().to_owned();
            let mut places: Vec<_> = (0..12).map(|_| ends[rng.usize(..ends.len())] as usize).collect();
            places.sort();
            for place in places.into_iter().rev() {
                let mut tried = typed.clone();
                tried.insert_str(place, INSERTS[rng.usize(..INSERTS.len())]);
                if parse(&tried).errors.is_empty() {
                    (typed, taken) = (tried, taken + 1);
                }
            }
            format_soundly(&name, &typed);
        }
    }
    assert!(taken > 1_000);
}
