//! Hover, definitions, references, the outline and formatting.

use serde_json::Value;

use super::{Editor, MAIN, edited};

fn hover(text: &str) -> String {
    let found = Editor::with(text).here("hover");
    found["contents"]["value"].as_str().unwrap_or_default().replace("```antics\n", "").replace("\n```", "")
}

#[test]
fn hover_shows_the_type_or_signature_and_the_comment() {
    for (text, shown) in [
        (
            "machine M {\n # Health,\n # in hearts.\n var hp = 3\n tick { h¦p -= 1 } }",
            "var hp: int = 3\n\nHealth,\nin hearts.\n\nIn `M`.",
        ),
        (
            "# Not this.\n\nparam 速さ¦ = 2s in 1s..3s # How fast.\nworld {}",
            "param 速さ: duration = 2s in 1s..3s\n\nHow fast.",
        ),
        ("fn half(n: int) { n / 2 }\nlet a = ¦half(1)", "fn half(n: int) -> float"),
        ("event hit(n: int)\nmachine M { on hi¦t(x) {} }", "event hit(n: int)"),
        ("event hit(n: int)\nmachine M { on hit(x) { print(\"😀{¦x}\") } }", "x: int"),
        ("machine M { state A { state B(n: int) {} }; when true -> ¦B(1) }", "state B(n: int)\n\nIn `M.A`."),
        ("enum Job {\n dig\n haul\n}\nlet a: ¦Job = dig", "enum Job { dig, haul }"),
        ("let a = ¦clamp(1, 2, 3)", "clamp(number, low, high) -> int\n\nBuilt in."),
        ("machine M { when ¦time > 1s {} }", "time: duration\n\nBuilt in."),
        ("machine M { when ¦nothing {} }", ""),
    ] {
        assert_eq!(hover(text), shown, "{text}");
    }
}

#[test]
fn a_definition_is_the_one_that_the_checker_means() {
    for (text, line) in [
        ("let x = 1\nmachine M { var x = 2\n tick { let x = 3\n print(¦x) } }", 3),
        ("let x = 1\nmachine M { var x = 2\n tick { let x = ¦x } }", 2),
        ("machine M {\n state A { state I }\n state B { state I }\n when true -> B.¦I }", 3),
        ("enum A { x }\nenum B { x }\nlet b: B = ¦x", 2),
        ("world { size 1, 1; tile x }\nenum B { x }\nlet b: B = ¦x", 2),
        ("record R {\n at: int }\nlet a = R(¦at: 1)", 2),
        ("machine M {\n var hp = 1\n state A { when ¦hp >\n", 2),
        ("use \"missing.antics\"\nlet a = 1\nlet b = ¦a", 2),
    ] {
        let found = Editor::with(text).places("definition");
        assert!(
            matches!(&found[..], [one] if one.starts_with(&format!("{MAIN}:{line} "))),
            "{text}: {found:?}"
        );
    }
}

#[test]
fn definitions_and_references_cross_files() {
    let mut editor = Editor::new();
    editor.save("lib.antics", "\u{feff}event 音\r\nmachine E { on 音 {} }\r\ntest \"t\" { send 音 to E }");
    editor.save("other/b.antics", "use \"../lib.antics\"\nworld { on 音 {} }");
    editor.save("apart.antics", "event 音\nworld { on 音 {} }");
    editor.open(MAIN, "use \"lib.antics\"\nworld { start { raise ¦音 } }");
    assert_eq!(editor.places("definition"), ["lib.antics:1 音"]);
    assert_eq!(
        editor.places("references"),
        ["lib.antics:1 音", "lib.antics:2 音", "lib.antics:3 音", "main.antics:2 音", "other/b.antics:2 音"]
    );
    assert_eq!(editor.here("documentHighlight").as_array().unwrap().len(), 1);
    editor.change(MAIN, "use \"li¦b.antics\"");
    assert_eq!(editor.places("definition"), ["lib.antics:1 "]);
}

#[test]
fn the_outline_nests_and_survives_a_missing_brace() {
    fn brief(symbols: &Value) -> String {
        let one = |symbol: &Value| match &symbol["children"] {
            Value::Null => symbol["name"].as_str().unwrap().to_string(),
            children => format!("{}({})", symbol["name"].as_str().unwrap(), brief(children)),
        };
        symbols.as_array().unwrap().iter().map(one).collect::<Vec<_>>().join(" ")
    }
    let text = "¦enum E { a }\nmachine 蟻 {\n  var x = 1\n  parallel state A {\n    state B\n    state\n}\nworld { fn f() { let y = 1 } }\ntest \"t\" {}\ntest \"\" {}";
    assert_eq!(brief(&Editor::with(text).here("documentSymbol")), "E(a) 蟻(x A(B)) world(f) t");
}

#[test]
fn formatting_keeps_the_mark_and_the_line_ends_and_leaves_a_broken_file_alone() {
    let mut editor = Editor::with("\u{feff}¦let  字=\"😀\"\r\nlet b=2\r\nlet c = 3\r\n");
    let edits = editor.here("formatting");
    let new = edited(&editor.texts[MAIN], &edits);
    assert_eq!(new, "\u{feff}let 字 = \"😀\"\r\nlet b = 2\r\nlet c = 3\r\n");
    editor.change(MAIN, &new);
    assert_eq!(editor.here("formatting"), serde_json::json!([]));
    editor.change(MAIN, "machine  M {");
    assert_eq!(editor.here("formatting"), Value::Null);
}
