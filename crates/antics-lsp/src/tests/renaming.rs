//! Rename. In these texts `§` is the name that must change, and `x` is any other of its spelling.

use super::{Editor, MAIN};

fn refusal(text: &str, new: &str) -> String {
    Editor::with(text).rename(new).unwrap_err()
}

#[test]
fn every_use_changes_and_no_namesake_does() {
    for text in [
        "machine M { var ¦§ = 1\r\n tick { § += 1; self.§ = 2; print(\"😀 x {§} {pos.x}\") } # x\r\n}\r\nworld { size 2, 2; var x = 1 }",
        "machine M { state ¦§ was x { state A }; var x = 1; when self is § -> §.A }\nmetric x = count(M.§) + entries(M.§)",
        "machine ¦§ { state A; var other: §? }\nworld { start { let a = spawn §; print(a is §, a is §.A, §.A, §.len) } }",
        "fn f(¦§: int) { § }\nlet x = f(§: 1)",
        "record R { ¦§: int }\nworld { var r = R(§: 1); tick { r.§ = r.§ + cell(1, 1).x } }",
        "enum E { ¦§ }\nenum F { x }\nlet a: E = §\nlet b = E.§\nlet c: F = x",
        "machine A { event ¦§(n: int) }\nmachine B { event §(n: int); on §(n) { raise §(n); cancel § } }",
        "machine A { event e(¦§: int) }\nmachine B { event e(§: int); on e(x) { raise e(§: x) } }",
        "event a(n: int)\nevent b(n: int)\nmachine M { on a(§), b(¦§) { print(§) } }",
        "part P { tick { § += 1 } }\nmachine A { var ¦§ = 1; state S = P }\nmachine B { var § = 1; state S = P }",
        "part P(§) { enter { print(§) } }\nmachine M { state A; state S(¦§: int) = P(§) }",
        "event e\nmachine A { var ¦§ = 1 }\nmachine B { var § = 2; on e { if let s = sender { print(s.§) } } }",
        "world { size 2, 2; field ¦§; tick { §[cell(0, 0)] = world.§[cell(1, 1)] } }",
        "world { slots ¦§ = 1 }\nmachine M { state A holds §; state B holds world.§ }",
        "machine M { task ¦§; do { §() } }\ntest \"t\" { let m = spawn M; expect m did §; finish m.§ }",
        "param ¦§ = 1\nworld {}\ntest \"t\" with § = 2 { expect § == 2 }",
        "machine M {\n  var ¦§ = 1\n  state A { when § > nope -> Nowhere\n  tick { § += 1 }\n",
    ] {
        let new = Editor::with(&text.replace('§', "x")).rename("新しい");
        assert_eq!(
            new.map(|new| new[MAIN].clone()),
            Ok(text.replace('¦', "").replace('§', "新しい")),
            "{text}"
        );
    }
}

#[test]
fn it_reaches_every_model_that_shares_the_file() {
    let mut editor = Editor::new();
    editor.save("lib.antics", "\u{feff}let x = 1\r\n");
    editor.save("b.antics", "use \"lib.antics\"\nworld { var y = `x` }");
    editor.open(MAIN, "use \"lib.antics\"\nworld { var z = ¦x }");
    let new = editor.rename("`top speed`").unwrap();
    assert_eq!(new["lib.antics"], "let `top speed` = 1\r\n");
    assert!(new["b.antics"].ends_with("= `top speed` }") && new[MAIN].ends_with("= `top speed` }"));
    assert!(editor.rename("y").unwrap_err().contains("b.antics:2"));
}

#[test]
fn a_clash_or_a_change_of_meaning_is_refused() {
    for (text, new, cause) in [
        ("machine M { var ¦a = 1; var b = 2 }", "b", "already a variable called `b`"),
        ("machine M { state A { state ¦X }; state B { state Y }; when true -> X }", "Y", "several states"),
        (
            "let b = 1\nmachine M { var ¦a = 1\n tick { print(b) } }",
            "b",
            "`b` at main.antics:3 would come to mean",
        ),
        ("machine M { var ¦a = 1; tick { let b = 2; print(a, b) } }", "b", "mean something else"),
        ("machine M { var ¦a = 1s; tick { print(time) } }", "time", "mean something else"),
        ("fn ¦f(n: int) { n }\nworld { var a = abs(1) }", "abs", "mean something else"),
        ("machine M { state ¦A; when true -> A }", "stay", "mean something else"),
        ("machine M { var ¦a = 1 }", "self", "already has a meaning"),
        ("machine M { var ¦a = 1 }", "a b", "is not a name"),
        ("machine M { var ¦a = 1 }", "", "is not a name"),
        ("machine M { var ¦a = 1 }", "b = 1 #", "is not a name"),
        ("machine M { var a = ¦pi }", "b", "is built in"),
        ("mach¦ine M {}", "b", "no name here"),
        ("machine M { var ¦a = 1\n tick { send nope(a) } }", "b", "`a` at main.antics:2 may be this one"),
        ("let ¦a = 1\npart P { when a > 1 {} }", "b", "`a` at main.antics:2 may be this one"),
    ] {
        let refusal = refusal(text, new);
        assert!(refusal.contains(cause), "{text}: {refusal}");
    }
}

#[test]
fn a_declaration_can_take_the_name_that_its_uses_have() {
    assert!(Editor::with("machine M { var ¦helth = 1; tick { health += 1 } }").rename("health").is_ok());
}

#[test]
fn preparing_gives_the_name_or_a_refusal() {
    let mut editor = Editor::with("let 速さ = 1\nworld { var a = \"😀{速さ¦}\" }");
    let range = editor.here("prepareRename");
    assert_eq!(editor.place(MAIN, &range), "main.antics:2 速さ");
    assert!(Editor::with("world { var a = ¦abs(1) }").try_here("prepareRename", "").is_err());
}

#[test]
fn a_user_that_cannot_be_decoded_stops_a_rename() {
    let mut editor = Editor::new();
    std::fs::write(
        editor.folder.path().join("old.antics"),
        b"use \"main.antics\"\n# \x8b\x61\nworld { var a = speed }",
    )
    .unwrap();
    editor.open(super::MAIN, "let ¦speed = 2");
    assert!(editor.rename("pace").unwrap_err().contains("old.antics` cannot be read as text"));
}
