//! `run --save` and `--load`, through the real binary.

mod folder;

use serde_json::json;

use crate::folder::Folder;

const CAT: &str = "param pace = 1 in 1..9
machine Cat {
  var naps = 0
  state Prowl { after 3 ticks -> Nap }
  state Nap { tick { naps += pace } }
}
metric naps = sum c in Cat by c.naps";

/// It holds `cat.antics`, and in `s` a save of its tick 10.
fn with_save() -> Folder {
    let folder = Folder::with(&[("cat.antics", CAT)]);
    assert_eq!(folder.json("run cat.antics --ticks 10 --save s")["metrics"]["naps"], 8);
    folder
}

#[test]
fn a_run_in_legs_has_the_hash_of_the_unbroken_one() {
    let folder = Folder::with(&[]);
    for example in antics_examples::EXAMPLES {
        let name = example.name;
        folder.json(&format!("run {name} --seed 7 --ticks 0 --save s"));
        folder.json(&format!("run {name} --load s --ticks 37 --save s"));
        let legs = folder.json(&format!("run {name} --load s --strict --ticks 43"));
        let unbroken = folder.json(&format!("run {name} --seed 7 --ticks 80"));
        for key in ["seed", "tick", "hash", "metrics"] {
            assert_eq!(legs[key], unbroken[key], "{name}: {key}");
        }
    }
}

#[test]
fn a_save_keeps_its_params_unless_they_are_set() {
    let folder = Folder::with(&[("cat.antics", CAT)]);
    folder.json("run cat.antics --ticks 3 --set pace=2 --save s");
    let naps =
        |flags| folder.json(&format!("run cat.antics --load s --ticks 10 {flags}"))["metrics"]["naps"].take();
    assert_eq!([naps(""), naps("--set pace=5")], [22, 52]);
    folder.fails("run cat.antics --load s --seed 2", 2, &["has its own seed"]);
}

#[test]
fn a_save_can_go_through_a_pipe() {
    let folder = with_save();
    let mut saver = folder.command("run cat.antics --ticks 10 --save -").spawn().unwrap();
    let mut loader = folder.command("run cat.antics --load - --ticks 0 --save -");
    let loaded = loader.stdin(saver.stdout.take().unwrap()).output().unwrap();
    assert!(saver.wait().unwrap().success());
    assert_eq!(loaded.stdout, folder.bytes("s"));
}

#[test]
fn a_bad_save_is_refused_with_its_cause() {
    let folder = with_save();
    let save = folder.bytes("s");
    let changed = |at: usize, bytes: &[u8]| [&save[..at], bytes, &save[at + bytes.len()..]].concat();
    folder.json("run colony --ticks 1 --save colony.save --png picture");
    folder.json("run cat.antics --ticks 1 --record recording");
    let bad = [
        (Vec::new(), "it is empty"),
        (save[..5].into(), "cut off after 5 bytes"),
        (save[..20].into(), "cut off after 20 bytes"),
        (save[..save.len() - 1].into(), "cut off after"),
        (changed(40, &[!save[40]]), "its checksum is wrong"),
        (changed(12, &[0xff; 8]), "its length is wrong"),
        ([&save[..], b"\r\n"].concat(), "longer than it was written"),
        (changed(8, &[200]), "it has format 200, and this Antics reads up to format"),
        (String::from_utf8_lossy(&save).as_bytes().into(), "not a save of a whole run by Antics"),
        (folder.bytes("picture"), "not a save of a whole run by Antics"),
        (folder.bytes("recording"), "it is a recording"),
        (folder.bytes("colony.save"), "of another model, which has the machine `Ant`"),
    ];
    for (bytes, cause) in bad {
        folder.write("bad", bytes);
        let ran = folder.fails("run cat.antics --load bad --save s", 1, &["cannot load `bad`: ", cause]);
        assert_eq!((ran.out.as_str(), &folder.bytes("s")), ("", &save));
    }
    folder.fails("run cat.antics --load nothing", 1, &["cannot load `nothing`"]);
    folder.fails("run s", 2, &["is a save, not a model", "--load s"]);
}

#[test]
fn what_an_edit_loses_is_reported_or_with_strict_refused() {
    let folder = with_save();
    folder.write("cat.antics", CAT.replace("Nap", "Doze"));
    let loss = "Cat#0: the state `Cat.Nap` is gone, so it starts again in `Cat`";
    folder.fails("run cat.antics --load s --ticks 0", 0, &[&format!("warning: {loss}")]);
    assert_eq!(
        folder.json("run cat.antics --load s --ticks 0")["losses"],
        json!([{"text": loss, "agent": "Cat#0", "count": 1}])
    );
    folder.fails("run cat.antics --load s --strict --save t", 1, &["not all of it can be kept", loss]);
    assert_eq!(folder.names(), ["cat.antics", "s"]);

    folder.write("cat.antics", CAT.replace("Nap", "Doze").replace("state Doze", "state Doze was Nap"));
    let renamed = folder.json("run cat.antics --load s --strict --ticks 1");
    assert_eq!([&renamed["losses"], &renamed["metrics"]["naps"]], [&json!([]), &json!(9)]);
}

#[test]
fn nothing_but_a_save_replaces_the_one_that_is_loaded() {
    let folder = with_save();
    let save = folder.bytes("s");
    folder.fails("run cat.antics --load s --record s", 2, &["is the save that is loaded"]);
    folder.fails("run cat.antics --save cat.antics", 2, &["is part of the model"]);
    assert_eq!((folder.bytes("s"), folder.read("cat.antics")), (save, CAT.into()));
}

#[cfg(unix)]
#[test]
fn a_kill_during_a_save_leaves_the_earlier_one_whole() {
    let folder = Folder::with(&[]);
    let earlier = folder.json("run chase --set dots=1000 --ticks 5 --save s");
    assert!(folder.bytes("s").len() > 4096);
    folder.run_until_killed("run chase --load s --ticks 5 --save s", 2);
    assert_eq!(folder.json("run chase --load s --ticks 0")["hash"], earlier["hash"]);
}
