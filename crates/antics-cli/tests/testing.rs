//! `antics test`, and models of several files, through the real binary.

use std::process::Command;

/// Writes the files, and gives the exit status, standard output and standard error of the command.
fn antics(files: &[(&str, &str)], arguments: &str) -> (i32, String, String) {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_antics"));
    let output = command.args(arguments.split(' ')).current_dir(&folder).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), out, err)
}

const GUARD: &str = r#"event hit(damage: int)
machine Guard {
  command play(clip: text)
  task walk
  var hp = 5
  var luck = random(1..4)
  on hit(damage) { hp -= damage; print("ouch") }
  state Calm { when hp < 5 -> Hurt }
  state Hurt { var pain = 1; enter { play("limp") }; when hp <= 0 { print(1 // hp) } }
}
always "no crowds": count(Guard) < 3
"#;

fn failure_of(test: &str) -> String {
    let (status, out, err) = antics(&[("m.antics", &format!("{GUARD}test \"it\" {test}"))], "test m.antics");
    assert_eq!((status, &*out), (1, "FAIL  m.antics: it\n0 passed, 1 failed\n"), "{err}");
    err
}

#[test]
fn a_failed_expect_shows_the_values_the_seed_and_the_last_transitions() {
    let err = failure_of(
        "{\n let g = spawn Guard\n send hit(2) to g\n run 3 ticks\n expect g is Hurt and g.hp + 1 == 9\n}",
    );
    let account = "  seed 1, tick 3
  g.hp + 1 = 4
  g.hp = 3
  g = Guard#0
  Guard#0 is in Hurt
  the last transitions of Guard#0:
    tick 1: Calm -> Hurt (line 8)
  the last commands and tasks of Guard#0:
    tick 1: play(\"limp\")
  printed last:
    tick 1: ouch
";
    assert!(err.contains("m.antics:16:23") && err.contains(account), "{err}");
}

#[test]
fn whatever_goes_wrong_fails_the_test_and_is_named() {
    let cases = [
        ("run until g is Hurt within 1s", ["did not come true in time", "tick 60", "Guard#0 is in Calm"]),
        (
            "send hit(1) to g; expect g.hp == 4",
            ["g.hp = 5", "pending for Guard#0", "`hit` arrives on tick 1"],
        ),
        ("expect g did play", ["`expect` has failed", "tick 0", "has made no transition"]),
        ("finish g.walk", ["Guard#0 has no `walk` running", "tick 0", "Guard#0 is in Calm"]),
        ("send hit(5) to g; run 9 ticks", ["division by zero", "tick 2", "Calm -> Hurt"]),
        ("spawn Guard; spawn Guard; run 9 ticks", ["no crowds", "broken", "tick 1"]),
        ("g.pain = 2", ["the test cannot go on", "Guard#0 is not in `Hurt`", "Guard#0 is in Calm"]),
        ("expect g.pain == 0", ["the test cannot go on", "Guard#0 is not in `Hurt`", "tick 0"]),
        ("despawn g; g.hp = 1", ["the test cannot go on", "Guard#0 is gone", "tick 0"]),
        ("expect not (g.hp == 5 or [0][7] == 1)", ["`expect` has failed", "g.hp = 5", "tick 0"]),
    ];
    for (code, words) in cases {
        let err = failure_of(&format!("{{ let g = spawn Guard; {code} }}"));
        assert!(words.iter().all(|word| err.contains(word)), "{code}: {err}");
    }
}

#[test]
fn a_failure_says_what_is_held_back() {
    let model = "event stun
machine M {
  task go
  parallel state Both {
    state A { on stun -> Both; after 2 ticks -> Both; do { committed { try { go() } } } }
    state B { on done {}; do { wait 2 ticks } }
  }
}
test \"it\" { let m = spawn M; run 1 tick; send stun to m; run 2 ticks; expect m is not Both }";
    let (_, _, err) = antics(&[("m.antics", model)], "test");
    let pending = "  pending for M#0:
    `stun` waits for the rule on line 5
    `done` is due in `B`, for the next tick
    `A` is in a `committed` block
    the timer on line 5 is due, and has not fired
    `go` has no answer yet
";
    assert!(err.contains(pending), "{err}");
}

#[test]
fn the_seed_that_fails_can_be_run_alone() {
    let model = format!(
        "{GUARD}test \"lucky\" for 50 seeds {{ expect (spawn Guard).luck != 2 }}\ntest \"other\" {{}}"
    );
    let files = [("m.antics", &*model)];
    let (_, out, err) = antics(&files, "test");
    assert!(out.ends_with("1 passed, 1 failed\n"), "{out}");
    let seed: u64 = err.split("seed ").nth(1).unwrap().split(',').next().unwrap().parse().unwrap();
    let status = |seed| antics(&files, &format!("test m.antics --only luck --seed {seed}")).0;
    assert_eq!(status(seed), 1);
    assert_eq!(antics(&files, "test --only misspelt").0, 2);
    assert!((1..seed).all(|earlier| status(earlier) == 0));
}

#[test]
fn a_model_with_errors_counts_as_a_failure() {
    let files =
        [("a.antics", "machine {"), ("b/c.antics", "machine M {}\ntest \"fine\" { expect count(M) == 0 }")];
    let (status, out, _) = antics(&files, "test .");
    assert_eq!((status, out.lines().last()), (1, Some("1 passed, 1 failed")));
}

#[test]
fn a_used_file_is_read_once_and_keeps_its_tests() {
    let files = [
        (
            "game/main.antics",
            "use \"lib/a.antics\"\nuse \"./lib/../b.antics\"\nrate 10\ntest \"sum\" { expect twice(base) == 6 }",
        ),
        (
            "game/lib/a.antics",
            "use \"../b.antics\"\nrate 10\nfn twice(n: int) { n * 2 }\ntest \"never run\" { expect false }",
        ),
        ("game/b.antics", "\u{feff}use \"main.antics\"\r\nuse \"lib/a.antics\"\r\nlet base = 3"),
    ];
    let (status, out, err) = antics(&files, "test game/main.antics");
    assert_eq!((status, out.lines().last()), (0, Some("1 passed, 0 failed")), "{err}");
}

#[test]
fn messages_name_the_used_file_and_its_own_line() {
    let main = (
        "game/main.antics",
        "# one\n# two\nuse \"lib.antics\"\nlet n = 1\nworld { tick { print(half(0)) } }",
    );
    let cases = [
        (Some("\nfn half(n: int) { 1 // n }"), "run", "game/lib.antics:2:19"),
        (Some("fn half(n: int) { m }"), "check", "game/lib.antics:1:19"),
        (Some("fn half(n: int) { n }\nlet n = 2"), "check", "the first is here: game/main.antics:4"),
        (None, "check", "cannot use `lib.antics`: no such file"),
    ];
    for (library, command, words) in cases {
        let files: Vec<_> = [main].into_iter().chain(library.map(|text| ("game/lib.antics", text))).collect();
        let (status, _, err) = antics(&files, &format!("{command} game/main.antics"));
        assert!(status == 1 && err.contains(words), "{err}");
    }
}
