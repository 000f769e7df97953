//! Real models, whole and damaged.

use std::fs;
use std::path::Path;

use antics_syntax::{Kind, Node, parse};
use lsp_server::ErrorCode;

use super::{Editor, MAIN, position};
use crate::declarations::declarations;
use crate::survey::{Place, Survey};
use crate::workspace::Workspace;

const REQUESTS: [&str; 9] = [
    "completion",
    "hover",
    "definition",
    "references",
    "documentHighlight",
    "prepareRename",
    "rename",
    "documentSymbol",
    "formatting",
];

/// The path and text of each model in a folder of the repository.
fn models(folder: &str) -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap();
    let paths = fs::read_dir(root.join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| path.extension().is_some_and(|end| end == "antics"));
    let mut models: Vec<_> = paths
        .map(|path| (path.to_str().unwrap().replace('\\', "/"), fs::read_to_string(path).unwrap()))
        .collect();
    models.sort();
    models
}

/// All names but the fixed words: units, looks, keys and the labels of built-in functions.
fn names<'a>(node: Node<'a>, is_built_in: &dyn Fn(Node) -> bool) -> Vec<Node<'a>> {
    let unlabelled = |it: Node<'a>| if it.kind() == Kind::Named { it.nth(1) } else { it };
    let children: Vec<Node> = match node.kind() {
        Kind::Name => return vec![node],
        Kind::From => Vec::new(),
        Kind::Duration => vec![node.nth(0)],
        Kind::Look => node.nodes().skip(1).collect(),
        Kind::Call if is_built_in(node.nth(0)) => node.nth(1).nodes().map(unlabelled).collect(),
        _ => node.nodes().collect(),
    };
    children.into_iter().flat_map(|child| names(child, is_built_in)).collect()
}

/// This fails when the checker learns a new way to name something, and does not note it in the index.
#[test]
fn the_index_has_every_name_and_ties_it_only_to_its_own_spelling() {
    let mut lost = Vec::new();
    for (path, _) in [models("examples"), models("tests/language")].concat() {
        let survey = Survey::of_file(&Workspace::default(), &path, None);
        let (tree, place) =
            (parse(survey.files[0].text.as_str()), |name: Node| Place { file: 0, span: name.span() });
        for name in names(tree.root(), &|callee| survey.usages.contains_key(&place(callee))) {
            let is_declared =
                survey.files[0].declarations.keys().any(|it| &tree.root().text()[it.range()] == name.text());
            let is_fixed = ["x", "y", "z", "len", "time", "cell", "event", "_"].contains(&name.text())
                || survey.usages.contains_key(&place(name));
            let is_lost = is_declared && !is_fixed && survey.meanings(place(name)).is_empty();
            if (is_lost || !survey.knows(place(name))) && name.text() != "_" {
                lost.push(format!(
                    "{path}:{} {}",
                    survey.files[0].text.source().line(name.span()),
                    name.text()
                ));
            }
        }
        for &(name, declared) in &survey.uses {
            assert_eq!(
                antics_syntax::normalize(survey.spelling(name)),
                antics_syntax::normalize(survey.spelling(declared))
            );
        }
    }
    assert!(lost.is_empty(), "{lost:#?}");
}

#[test]
fn declarations_all_through_the_gallery_can_be_renamed() {
    let mut editor = Editor::with("");
    for (path, text) in models("examples") {
        // The art and maps of the gallery are not here, so some of these have errors.
        editor.change(MAIN, &text);
        let tree = parse(&text);
        for name in declarations(tree.root()).into_keys().step_by(4) {
            editor.cursor = (MAIN.into(), position(&text, name.start as usize));
            let new = editor.rename("改名").unwrap_or_else(|cause| panic!("{path}: {cause}"));
            assert_eq!(new[MAIN].replace("改名", &text[name.range()]), text);
        }
    }
}

#[test]
fn every_request_is_answered_anywhere_in_a_damaged_model() {
    const SCRAPS: [&str; 14] = [
        "",
        "",
        "{",
        "}",
        "\"",
        "(",
        ".",
        "->",
        "\r\n",
        "😀",
        "`",
        "\"{",
        "追う ",
        "\nuse \"main.antics\"\n",
    ];
    let rounds = std::env::var("ANTICS_MODELS").map_or(6, |count| count.parse().unwrap());
    let (mut editor, mut random) = (Editor::with(""), fastrand::Rng::with_seed(1));
    for (path, whole) in models("examples") {
        for _ in 0..rounds {
            let (mut text, mut at) = (whole.clone(), 0);
            for _ in 0..random.usize(1..4) {
                at = text.floor_char_boundary(random.usize(..=text.len()));
                let length = [0, 1, 8, 60, 5000][random.usize(..5)];
                text.replace_range(
                    at..text.floor_char_boundary(at + length),
                    SCRAPS[random.usize(..SCRAPS.len())],
                );
            }
            // A check that panics tells of no file, or only takes back what was shown.
            editor.close(MAIN);
            editor.errors();
            editor.open(MAIN, &text);
            assert!(!editor.server.publish().is_empty(), "{path}:\n{text}");
            for offset in [at, text.floor_char_boundary(random.usize(..=text.len()))] {
                editor.cursor = (MAIN.into(), position(&text, offset));
                for method in REQUESTS {
                    let code = editor.try_here(method, "改名").err().map(|error| error.code);
                    let is_answered = code.is_none_or(|code| code == ErrorCode::RequestFailed as i32);
                    assert!(is_answered, "{method} at {offset} of {path}:\n{text}");
                }
            }
        }
    }
}
