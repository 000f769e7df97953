//! Completion.

use serde_json::json;

use super::{Editor, MAIN, edited};

const MODEL: &str = "\
event hit(damage: int)
event `door.open`
enum Job { dig, haul }
record Order { kind: Job, urgent = false }
param speed = 1
part Pause { var rested = 0 }
world { size 3, 3; var score = 0; slots seats = 1; state Night }
machine Ant {
  var hp = 3
  var order = Order(kind: dig)
  task go(to: cell)
  fn heal() { hp += 1 }
  state Work { var load = 0; state Idle }
  state Rest { state Idle }
  MEMBER
}
TOP
";

fn labels(member: &str, top: &str) -> Vec<String> {
    let items = Editor::with(&MODEL.replace("MEMBER", member).replace("TOP", top)).here("completion");
    items.as_array().into_iter().flatten().map(|item| item["label"].as_str().unwrap().into()).collect()
}

#[test]
fn just_what_fits_is_offered() {
    for (member, all) in [
        ("when hp < 0 -> ¦", "Rest Rest.Idle Work Work.Idle stay resume push pop force best pick"),
        ("when hp < 0 -> Work.¦", "Idle"),
        ("when world is ¦", "Night"),
        ("on ¦", "`door.open` hit done fail any"),
        ("tick { send h¦ }", "`door.open` hit"),
        ("tick { world.¦ }", "score seats"),
        ("tick { print(\"😀{order.¦}\") }", "kind urgent"),
        ("tick { self.¦ = 1 }", "heal hp order pos"),
        ("tick { pos.¦\n }", "x y"),
        ("tick { [1].¦ }", "append len remove_at"),
        ("var job = Job.¦", "dig haul"),
        ("var n = count(Ant.¦)", "Rest Rest.Idle Work Work.Idle"),
        ("tick { spawn ¦ }", "Ant"),
        ("state S = ¦", "Pause"),
        ("state S holds ¦", "seats"),
        ("tick { send hit(1) ¦ }", "to after"),
        ("# a comm¦", ""),
        ("tick { print(\"te¦\") }", ""),
        ("after 2¦", ""),
        ("var ¦", ""),
    ] {
        assert_eq!(labels(member, "").join(" "), all, "{member}");
    }
    assert_eq!(labels("", "test \"t\" { let a = spawn Ant; expect a did ¦ }"), ["go"]);
    assert_eq!(labels("", "test \"t\" with ¦"), ["speed"]);
}

#[test]
fn names_in_scope_built_ins_and_keywords_are_offered() {
    for (member, top, some, none) in [
        (
            "tick { let near = 1; ¦ }",
            "",
            "near hp heal speed dig Ant pos clamp self let if",
            "load score wait state",
        ),
        ("state S { var own = 1; when ¦", "", "own hp elapsed let", "load repeat sender"),
        ("on hit(n) { hp -= ¦ }", "", "n sender", "damage"),
        ("do { ¦ }", "", "wait race go", "expect"),
        ("do { go(¦) }", "", "to: pos", "wait"),
        ("var x: ¦", "", "int list Job Order Ant", "hp Pause"),
        ("¦", "", "state when var", "machine hp"),
        ("sta¦", "", "state", "machine"),
        ("", "¦", "machine world", "state"),
        ("", "let a = ¦", "speed pi", "hp pos self"),
        ("", "test \"t\" { let a = spawn Ant; a.¦ }", "hp load", "score"),
        ("", "part Unused(n) { when ¦ }", "n speed", ""),
    ] {
        let labels = labels(member, top);
        let is_offered = |word: &str| labels.iter().any(|label| label == word);
        assert!(
            some.split(' ').all(is_offered) && !none.split(' ').any(is_offered),
            "{member}{top}: {labels:?}"
        );
    }
}

#[test]
fn an_item_replaces_what_has_been_typed_of_it() {
    let mut editor = Editor::with("# 😀\r\nlet 速度 = 1\r\nlet a = \"😀{速¦}\"");
    let items = editor.here("completion");
    let item = items.as_array().unwrap().iter().find(|item| item["label"] == "速度").unwrap();
    assert!(edited(&editor.texts[MAIN], &json!([item["textEdit"]])).ends_with("\"😀{速度}\""));
    assert_eq!((&item["detail"], &item["documentation"]), (&json!("let 速度: int = 1"), &json!("😀")));
}

#[test]
fn a_part_in_a_used_file_sees_the_machine_that_uses_it() {
    let mut editor = Editor::new();
    editor.save(MAIN, "use \"p.antics\"\nmachine M { var hp = 1; state A = P }");
    editor.open("p.antics", "part P { tick { self.¦ } }");
    assert_eq!(editor.here("completion")[0]["label"], "hp");
}
