//! Errors and warnings.

use super::{Editor, MAIN};

const NONE: [&str; 0] = [];

#[test]
fn columns_are_right_after_japanese_emoji_and_a_byte_order_mark_with_any_line_end() {
    for (start, end) in [("", "\n"), ("\u{feff}", "\r\n")] {
        let text = format!(
            "{start}let 字 = \"😀{{謎}}\"{end}world {{{end}  start {{ print(\"👩‍🚀𠮷\", 無い) }}{end}}}"
        );
        assert_eq!(Editor::with(&text).errors(), ["main.antics:1 謎", "main.antics:3 無い"]);
    }
}

#[test]
fn a_message_has_its_way_out_and_goes_when_the_mistake_does() {
    let mut editor = Editor::with("machine M { state Rest { after 1s -> Rets } }");
    assert_eq!(editor.errors(), ["main.antics:1 Rets"]);
    assert_eq!(editor.shown[MAIN][0]["message"], "no state is called `Rets`\ndid you mean `Rest`?");
    editor.change(MAIN, "machine M { state Rest { after 1s -> Rest } }");
    assert_eq!(editor.errors(), NONE);
}

#[test]
fn the_unsaved_text_of_a_used_file_counts_until_it_is_closed() {
    let mut editor = Editor::new();
    editor.save("lib/a b.antics", "let speed = 1");
    editor.open(MAIN, "use \"lib/a b.antics\"\nworld { start { print(speed) } }");
    assert_eq!(editor.errors(), NONE);
    editor.open("lib/a b.antics", "let pace = 1");
    assert_eq!(editor.errors(), ["main.antics:2 speed"]);
    editor.close("lib/a b.antics");
    assert_eq!(editor.errors(), NONE);
}

#[test]
fn a_message_lands_in_a_used_file_that_is_not_open_and_goes_with_its_model() {
    let mut editor = Editor::new();
    editor.save("lib.antics", "\u{feff}let 字 = 謎\r\nlet b = nope\r\n");
    editor.open(MAIN, "use \"lib.antics\"\nworld {}");
    assert_eq!(editor.errors(), ["lib.antics:1 謎", "lib.antics:2 nope"]);
    editor.close(MAIN);
    assert_eq!(editor.errors(), NONE);
}

#[test]
fn a_file_that_is_only_used_is_checked_as_part_of_its_model() {
    let mut editor = Editor::new();
    editor.save(MAIN, "use \"parts/rest.antics\"\nparam pause = 1s\nmachine M { state A = Rest }");
    editor.open("parts/rest.antics", "let long = pause * 2\npart Rest { do { wait long } }");
    assert_eq!(editor.errors(), NONE);
    assert!(!editor.marks(2).iter().any(|mark| mark.starts_with("parts")));
    editor.change("parts/rest.antics", "part Rest { do { wait lnog } }");
    assert_eq!(editor.errors(), ["parts/rest.antics:1 lnog"]);
}

#[test]
fn the_tests_of_a_used_file_are_checked_too() {
    let mut editor = Editor::new();
    editor.save(MAIN, "use \"m.antics\"\nworld {}");
    editor.open("m.antics", "machine M {}\ntest \"t\" { spawn N }");
    assert_eq!(editor.errors(), ["m.antics:2 N"]);
}

#[test]
fn files_that_use_each_other_give_each_message_once() {
    let mut editor = Editor::with("use \"b.antics\"\nworld { start { print(x, y) } }");
    editor.open("b.antics", "use \"main.antics\"\nlet x = 1");
    assert_eq!(editor.errors(), ["main.antics:2 y"]);
}

#[test]
fn a_file_that_appears_on_disk_is_noticed() {
    let mut editor = Editor::with("use \"b.antics\"\nworld {}");
    assert_eq!(editor.errors(), ["main.antics:1 \"b.antics\""]);
    editor.save("b.antics", "");
    editor.tell("workspace/didChangeWatchedFiles", serde_json::json!({ "changes": [] }));
    assert!(editor.server.is_stale());
    assert_eq!(editor.errors(), NONE);
}

#[test]
fn warnings_are_shown() {
    assert!(Editor::with("part Idle {}\nworld {}").marks(2).contains(&"main.antics:1 Idle".into()));
}
