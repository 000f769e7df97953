//! `--record`, replays and `why`, through the real binary.

mod folder;

use std::fs;

use serde_json::json;

use crate::folder::Folder;

const GUARD: &str = "use \"events.antics\"
machine Guard {
  var hp = 12
  enter { send hit(5) after 3 ticks }
  on hit(damage) { hp -= damage }
  state Calm {
    when hp <= 0 -> Dead
    when hp < 10 -> Flee
  }
  state Flee
  state Dead
}";

fn with_guard() -> Folder {
    Folder::with(&[("guard.antics", GUARD), ("events.antics", "event hit(damage: int)")])
}

#[test]
fn a_recording_replays_with_no_other_file() {
    let folder = Folder::with(&[]);
    assert_eq!(folder.run("new game --from stealth").status, 0);
    let run = folder.json("run game.antics --seed 5 --ticks 90 --record r --trace t");
    let early = folder.json("run game.antics --seed 5 --ticks 20");
    let elsewhere = Folder::with(&[]);
    elsewhere.write("r", folder.bytes("r"));
    assert_eq!(elsewhere.json("run r --trace t --engine scalar")["hash"], run["hash"]);
    assert_eq!(elsewhere.read("t"), folder.read("t"));
    assert_eq!(elsewhere.json("run r --ticks 20")["hash"], early["hash"]);
}

#[test]
fn a_recording_can_start_from_a_save_and_end_in_one() {
    let folder = Folder::with(&[]);
    folder.json("run colony --ticks 100 --save s");
    folder.json("run colony --load s --ticks 100 --record r");
    assert_eq!(folder.json("run r --ticks 50 --save s")["tick"], 150);
    assert_eq!(folder.json("run colony --load s --ticks 850")["hash"], folder.json("run colony")["hash"]);
}

#[cfg(unix)]
#[test]
fn a_recording_cut_by_a_kill_opens_up_to_its_last_whole_tick() {
    let folder = with_guard();
    folder.run_until_killed("run guard.antics --ticks 100000 --record r", 8);
    let replayed = folder.json("run r");
    let tick = replayed["tick"].as_u64().unwrap();
    let whole = folder.json(&format!("run guard.antics --ticks {tick} --record whole"));
    assert_eq!(replayed["hash"], whole["hash"]);
    // Nothing but a part of one record was left unread.
    assert!(folder.bytes("r").len() < folder.bytes("whole").len());
}

#[test]
fn a_flawed_recording_says_how_far_it_goes() {
    let folder = with_guard();
    folder.json("run guard.antics --ticks 50 --record r");
    let whole = folder.bytes("r");
    let changed = |at: usize| [&whole[..at], &[!whole[at]], &whole[at + 1..]].concat();
    let flawed =
        [(whole[..whole.len() - 1].into(), "it is cut off"), (changed(whole.len() - 1), "it is damaged")];
    for (bytes, flaw) in flawed {
        folder.write("bad", bytes);
        folder.fails("run bad", 0, &[&format!("opens only in part: {flaw} after tick 50")]);
    }
    let bad = [
        (whole[..100].into(), "cut off before its first state"),
        (changed(100), "damaged before its first state"),
        (changed(8), "use a newer one"),
    ];
    for (bytes, cause) in bad {
        folder.write("bad", bytes);
        folder.fails("run bad", 1, &["cannot replay `bad`", cause]);
    }
}

#[test]
fn flags_that_would_change_a_recording_are_refused() {
    let folder = with_guard();
    folder.json("run guard.antics --ticks 5 --record r");
    for flag in ["--seed 2", "--set a=1", "--load s", "--record again"] {
        folder.fails(&format!("run r {flag}"), 2, &["cannot go with `r`"]);
    }
    folder.fails("run r --save r", 2, &["is the recording that is replayed"]);
    folder.fails("drive r", 2, &["is a recording, not a model"]);
}

#[test]
fn why_gives_one_answer_for_a_model_a_save_and_a_recording() {
    let folder = with_guard();
    folder.json("run guard.antics --ticks 9 --record r");
    folder.json("run guard.antics --ticks 1 --save s");
    let answer = "\
Guard#0 on tick 3: Calm -> Flee

On hit(5) from Guard#0
  guard.antics:5  Guard: on hit(damage)
      fired

Rules
  guard.antics:7  Calm: when hp <= 0 -> Dead
      did not fire: `hp <= 0` was false: hp = 7
  guard.antics:8  Calm: when hp < 10 -> Flee
      fired: Calm -> Flee; `hp < 10` was true: hp = 7
";
    assert_eq!(folder.run("why guard.antics --tick 3").out, answer);
    assert_eq!(folder.run("why guard.antics --load s --tick 3").out, answer);
    fs::remove_file(folder.0.path().join("events.antics")).unwrap();
    assert_eq!(folder.run("why r --agent Guard#0 --tick 3").out, answer);

    let why = folder.json("why r --tick 2");
    let rule = json!({"file": "guard.antics", "line": 7, "state": "Calm", "text": "when hp <= 0 -> Dead",
        "event": null, "fired": false, "reason": "`hp <= 0` was false: hp = 12"});
    assert_eq!(
        [&why["before"], &why["after"], &why["rules"][0]],
        [&json!(["Calm"]), &json!(["Calm"]), &rule]
    );
}

#[test]
fn why_says_what_is_wrong_with_a_question() {
    let folder = with_guard();
    folder.json("run guard.antics --ticks 9 --record r --save s");
    folder.fails("why guard.antics --tick 0", 2, &["from tick 1 on"]);
    folder.fails("why guard.antics --tick 3 --agent Gaurd#0", 2, &["did you mean `Guard`"]);
    folder.fails("why guard.antics --tick 3 --agent Guard#4", 2, &["not yet born"]);
    folder.fails("why guard.antics --tick 9 --load s", 2, &["ask about a later one"]);
    folder.fails("why colony --tick 1", 2, &["say which is meant, as in `--agent Ant#0`"]);
    folder.fails("why r --tick 10", 1, &["it has no tick 10"]);
}

#[test]
fn the_manuals_commands_work() {
    let folder = Folder::with(&[]);
    let pages = [include_str!("../../../README.md"), include_str!("../../../docs/saves.md")];
    let lines = pages.iter().flat_map(|page| page.lines()).filter_map(|line| line.strip_prefix("antics "));
    let commands = lines.map(|line| line.split(" #").next().unwrap());
    let commands: Vec<_> =
        commands.filter(|line| !line.starts_with("play") && !line.starts_with("studio")).collect();
    assert!(commands.iter().filter(|line| line.starts_with("why")).count() >= 2);
    for line in commands {
        let ran = folder.run(line);
        assert_eq!(ran.status, 0, "{line}: {}", ran.err);
    }
    let (_, shown) = include_str!("../../../docs/command-line.md").split_once("$ antics ").unwrap();
    let (line, answer) = shown.split_once("```").unwrap().0.split_once('\n').unwrap();
    assert_eq!(folder.run(line).out, answer);
}
