//! SCXML through the real binary.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

const LAMP: &str = r#"<scxml xmlns="http://www.w3.org/2005/07/scxml">
  <datamodel><data id="watts" expr="2000000000"/></datamodel>
  <state id="off">
    <onentry><send event="on" delay="5ms"/><send event="surge" delay="20ms"/></onentry>
    <transition event="on" target="lit"/>
  </state>
  <state id="lit">
    <transition event="surge">
      <assign location="watts" expr="watts * 2"/>
    </transition>
  </state>
</scxml>"#;

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

/// Runs a command that must end with `status`, and gives its output and its messages.
#[track_caller]
fn run(folder: &TempDir, line: &str, status: i32) -> [String; 2] {
    let mut command = Command::new(env!("CARGO_BIN_EXE_antics"));
    let output =
        command.current_dir(folder).args(line.split_whitespace()).env("NO_COLOR", "1").output().unwrap();
    let texts = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(status), "{texts:?}");
    texts
}

#[test]
fn a_chart_runs_as_its_imported_model_does() {
    let folder = folder(&[("lamp.SCXML", LAMP)]);
    assert_eq!(run(&folder, "import lamp.SCXML -o lamp.antics", 0), ["", ""]);
    let [printed, _] = run(&folder, "import lamp.SCXML -o -", 0);
    assert_eq!(printed, fs::read_to_string(folder.path().join("lamp.antics")).unwrap());
    let [direct, imported] =
        ["SCXML", "antics"].map(|kind| run(&folder, &format!("run lamp.{kind} --ticks 9 --dump -"), 0));
    assert!(direct[0].contains(r#""states":["lit"]"#));
    assert_eq!(direct[0], imported[0]);
    assert_eq!(run(&folder, "check", 0), ["2 models checked, no errors\n", ""]);
}

#[test]
fn faults_and_traces_speak_of_the_chart() {
    let [trace, messages] = run(&folder(&[("lamp.scxml", LAMP)]), "run lamp.scxml --ticks 30 --trace -", 1);
    assert!(trace.contains(r#""to":["lit"],"line":5"#), "{trace}");
    assert!(
        ["overflow", "lamp.scxml:9:", "<assign"].iter().all(|words| messages.contains(words)),
        "{messages}"
    );
}

#[test]
fn a_refusal_leaves_every_file_as_it_was() {
    let scripted = "<scxml>\n<script/>\n<state><invoke/></state></scxml>";
    let folder = folder(&[("bad.scxml", scripted), ("lamp.scxml", LAMP), ("old.antics", "# mine")]);
    let [_, messages] = run(&folder, "import bad.scxml -o old.antics", 1);
    assert!(
        ["`<script>`", "bad.scxml:2:", "`<invoke>`", "bad.scxml:3:"]
            .iter()
            .all(|words| messages.contains(words))
    );
    run(&folder, "import lamp.scxml -o lamp.scxml", 2);
    run(&folder, "import old.antics", 2);
    run(&folder, "import missing.scxml -o new.antics", 1);
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!([read("old.antics"), read("lamp.scxml")], ["# mine", LAMP]);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
}
