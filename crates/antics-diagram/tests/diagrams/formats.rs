//! A user's text stays text.

use antics_compile::Program;
use antics_compile::program::MachineId;
use antics_diagram::{Colors, dot, mermaid, svg};

use crate::models::{diagram, program};

const NAMES: [&str; 12] = [
    "<b>&amp;</b>",
    "\"]; a -> b [\"",
    "\\N\\",
    "追う",
    "end",
    "subgraph",
    "note left of x",
    "direction LR",
    "%%{init: {}}%%",
    "[*] --> a: b;",
    "**a** _b_ $$c$$",
    "]]> #35;",
];
const MACHINE: [MachineId; 1] = [MachineId(1)];

/// Each name is that of a state, and is in the label of an arrow.
fn awkward() -> Program {
    let events = NAMES.map(|name| format!("event `{name}!`\n")).concat();
    let states = NAMES.map(|name| format!("state `{name}` {{ on `{name}!` -> Last }}\n")).concat();
    program(&format!("{events}machine `<M>` {{\n{states}state Last\n}}"))
}

fn colors() -> Colors {
    Colors { paper: [255; 3], ink: [0; 3], faint_ink: [99; 3], states: Vec::new() }
}

#[test]
fn svg_holds_each_name_as_text() {
    let picture = svg(&[diagram(&awkward())], &colors());
    let document = roxmltree::Document::parse(&picture).unwrap();
    let elements = || document.descendants().filter(|node| node.is_element());
    let known = ["svg", "title", "g", "rect", "path", "text"];
    assert!(elements().all(|element| known.contains(&element.tag_name().name())));
    let texts: Vec<_> = elements().filter_map(|element| element.text()).collect();
    assert!(NAMES.iter().all(|name| texts.contains(name)), "{texts:?}");
}

#[test]
fn what_xml_refuses_or_would_turn_a_line_round_is_left_out() {
    let program =
        program("machine M { var s = \"\"; state A { when s == \"a\u{1}\u{202e}\u{ffff}\" -> A } }");
    let picture = svg(&[diagram(&program)], &colors());
    assert!(roxmltree::Document::parse(&picture).is_ok() && !picture.contains('\u{202e}'), "{picture}");
}

#[test]
fn dot_holds_each_name_within_quotes() {
    let (mut strings, mut bare) = (Vec::new(), String::new());
    let text = dot(&awkward(), &MACHINE, &colors());
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        bare.push(c);
        if c == '"' {
            let next = || {
                chars
                    .next()
                    .filter(|&c| c != '"')
                    .and_then(|c| if c == '\\' { chars.next() } else { Some(c) })
            };
            strings.push(std::iter::from_fn(next).collect::<String>().replace("&amp;", "&"));
        }
    }
    assert!(NAMES.iter().all(|name| strings.iter().any(|string| string == name)), "{strings:?}");
    assert_eq!((bare.matches("->").count(), bare.matches("subgraph").count()), (NAMES.len() + 1, 1));
}

#[test]
fn mermaid_holds_each_name_as_plain_letters_and_entities() {
    let text = mermaid(&awkward(), &MACHINE);
    let decoded = |name: &str| {
        let mut parts = name.split('#');
        let first = parts.next().unwrap().to_string();
        parts.map(|part| part.split_once(';').unwrap()).fold(first, |text, (code, rest)| {
            format!("{text}{}{rest}", char::from_u32(code.parse().unwrap()).unwrap())
        })
    };
    let names: Vec<_> = text.lines().filter_map(|line| line.split('"').nth(1)).map(decoded).collect();
    assert_eq!(names[1..=NAMES.len()], NAMES);
    for syntax in ["<b>", "%%", "**", "$$", "`", "direction LR"] {
        assert!(!text.contains(syntax), "{syntax} in {text}");
    }
    assert_eq!(text.matches("-->").count(), NAMES.len() + 1);
}
