//! A player whose files are edited, that goes back, and that shows a recording.

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};

use antics_engine::{MachineId, Recording, Replay};

use super::*;
use crate::{Reading, Rerun};

const CAT: &str = "machine Cat {
  var naps = 0
  state Nap { tick { naps += 1 } }
}
metric naps = sum c in Cat by c.naps";

/// Notes each file that is asked for.
struct Files<'a>(&'a Path, RefCell<Vec<(PathBuf, Option<Vec<u8>>)>>);

impl Sources for Files<'_> {
    fn read(&self, name: &str) -> Result<Vec<u8>, String> {
        let bytes = fs::read(self.0.join(name)).ok();
        self.1.borrow_mut().push((self.0.join(name), bytes.clone()));
        bytes.ok_or("it is not there".into())
    }
}

fn read(folder: &Path) -> Reading {
    let files = Files(folder, RefCell::default());
    let text = match files.read("m.antics") {
        Ok(text) => text,
        Err(error) => return Reading { watch: None, edition: Err(error) },
    };
    let compiled = compile(&Source::decode("m.antics", &text), &files);
    let bundle = Bundle::new("m.antics", &text);
    let edition =
        |program| Edition { program: Arc::new(program), bundle, settings: vec![], warnings: vec![] };
    Reading {
        watch: Some(Watch::new(
            files.1.borrow().iter().map(|(path, bytes)| (path.clone(), bytes.as_deref())),
        )),
        edition: compiled.program.map(edition).ok_or_else(|| compiled.diagnostics[0].message.clone()),
    }
}

struct Desk(tempfile::TempDir);

impl Desk {
    fn with(model: &str) -> Desk {
        let desk = Desk(tempfile::tempdir().unwrap());
        desk.write("m.antics", model);
        desk
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn live(&self) -> Live<'_> {
        let Reading { watch, edition } = read(self.0.path());
        let edition = edition.unwrap();
        let mut sim = Sim::start(edition.program.clone(), 1, &[], Options::default()).unwrap();
        sim.record(&edition.bundle);
        Live::new(sim, edition, Options::default(), watch.unwrap(), || read(self.0.path()))
    }

    fn player(&self) -> Player<'_> {
        Player::new("m", Show::Live(self.live().into()), Colors::None)
    }

    /// The first look sees the edit, and the second that it is complete.
    #[track_caller]
    fn edit(&self, player: &mut Player, name: &str, text: &str) {
        self.write(name, text);
        assert_eq!(looks(player, 3), [false, true, false]);
    }
}

fn rerun(bytes: &[u8]) -> Player<'static> {
    let recording = Arc::new(Recording::open(bytes.into()).unwrap());
    let build =
        |bundle: &Bundle| Ok(Arc::new(compile(&Source::decode("m", &bundle.text), &Art).program.unwrap()));
    let rerun = Rerun::new(move || Replay::new(recording.clone(), Box::new(build), Options::default()));
    Player::new("m", Show::Rerun(rerun.unwrap().into()), Colors::None)
}

fn looks(player: &mut Player, count: usize) -> Vec<bool> {
    (0..count).map(|_| player.look_at_files()).collect()
}

#[test]
fn an_edit_keeps_the_run_and_brings_its_looks_and_rate() {
    let desk = Desk::with(CAT);
    let mut player = desk.player();
    wait(&mut player, 1);
    press(&mut player, "f");
    let edited = format!(
        "rate 8\nmachine Dog {{}}\n{}",
        CAT.replace("Nap {", "Doze was Nap {").replace("+= 1", "+= 100")
    );
    desk.edit(&mut player, "m.antics", &edited);
    wait(&mut player, 1);
    shows(
        &mut player,
        &["tick 68 ", "naps 860", "Doze", "reloaded after tick 60", "not kept: the rate was 60"],
    );
    assert_eq!(player.followed_machine(), Some(2));
    press(&mut player, "r.");
    shows(&mut player, &["tick 1 ", "naps 100"]);
}

#[test]
fn an_error_is_shown_until_it_is_mended_and_the_old_model_runs_on() {
    let desk = Desk::with(CAT);
    let mut player = desk.player();
    desk.edit(&mut player, "m.antics", &format!("use \"more.antics\"\n{CAT}"));
    wait(&mut player, 1);
    shows(&mut player, &["naps 60", "not reloaded: cannot use `more.antics`"]);
    press(&mut player, "r");
    shows(&mut player, &["naps 0", "not reloaded"]);
    desk.edit(&mut player, "more.antics", "metric lives = 9");
    shows(&mut player, &["lives 9"]);
    assert!(!text(&mut player).contains("not reloaded"));
    desk.edit(&mut player, "more.antics", "metric lives = 8");
    shows(&mut player, &["lives 8"]);
}

#[test]
fn a_model_that_cannot_take_the_run_over_can_be_restarted() {
    let desk = Desk::with(CAT);
    let mut player = desk.player();
    desk.edit(&mut player, "m.antics", "machine Dog { state Bark {} }");
    shows(&mut player, &["Nap", "not reloaded: it is of another model", "restarts"]);
    press(&mut player, "r");
    shows(&mut player, &["Bark"]);
    assert!(!text(&mut player).contains("not reloaded"));
}

#[test]
fn a_file_that_is_being_saved_is_left_alone() {
    let desk = Desk::with(CAT);
    let (mut player, path) = (desk.player(), desk.0.path().join("m.antics"));
    desk.write("m.antics", "");
    assert_eq!(looks(&mut player, 4), [false; 4]);
    desk.write("m.antics", "machine Cat {}");
    assert_eq!(looks(&mut player, 1), [false]);
    fs::remove_file(&path).unwrap();
    assert_eq!(looks(&mut player, 4), [false; 4]);
    desk.write("new", CAT);
    fs::rename(desk.0.path().join("new"), &path).unwrap();
    assert_eq!(looks(&mut player, 20), [false; 20]);

    fs::remove_file(&path).unwrap();
    assert_eq!(looks(&mut player, 20).iter().filter(|&&was_edited| was_edited).count(), 1);
    shows(&mut player, &["not reloaded: it is not there"]);
    desk.edit(&mut player, "m.antics", CAT);
    assert!(!text(&mut player).contains("not reloaded"));
}

#[test]
fn each_fault_keeps_the_program_that_it_came_from() {
    let model = "machine A { var n = 0; tick { n = 1 // n } }";
    let desk = Desk::with(model);
    let mut player = desk.player();
    press(&mut player, ".");
    desk.edit(&mut player, "m.antics", &format!("\n\n{model}"));
    press(&mut player, "r.r.");
    let line = |it: &crate::Trouble| it.program.source.line(it.report.diagnostic(&it.program).unwrap().span);
    assert_eq!(player.summary.troubles.iter().map(line).collect::<Vec<_>>(), [1, 3]);
}

#[test]
fn keys_follow_the_new_model_and_none_sticks() {
    let model = "world { size 90, 5; start { spawn Hero at cell(0, 0) } }
        machine Hero { input move: cell from keys.arrows; tick { step(move) } }";
    let desk = Desk::with(model);
    let mut player = desk.player();
    let hero = |player: &Player| player.sim().agents(MachineId(1)).next().unwrap().pos();
    assert!(player.press(KeyCode::Right.into()).is_continue());
    press(&mut player, "..");
    desk.edit(&mut player, "m.antics", &model.replace("arrows", "wasd"));
    press(&mut player, "....");
    assert_eq!(hero(&player), Some([2, 0]));
    assert!(player.press(KeyCode::Char('s').into()).is_continue());
    press(&mut player, ".");
    assert_eq!(hero(&player), Some([2, 1]));
    shows(&mut player, &["wasd move"]);
}

#[test]
fn a_session_goes_back_by_seconds_and_so_does_its_recording() {
    let (desk, mut bytes) = (Desk::with(CAT), Vec::new());
    let mut live = desk.live();
    live.record_to(|records| {
        bytes.extend(records);
        Ok(())
    });
    let mut player = Player::new("m", Show::Live(live.into()), Colors::None);
    wait(&mut player, 3);
    press(&mut player, "b");
    shows(&mut player, &["tick 120 ", "naps 120"]);
    desk.edit(&mut player, "m.antics", &CAT.replace("+= 1", "+= 2"));
    press(&mut player, "b");
    shows(&mut player, &["cannot go back past tick 120"]);
    wait(&mut player, 2);
    let hash = player.sim().state_hash();
    drop(player);

    shows(&mut rerun(&bytes[..bytes.len() - 1]), &["opens only in part: it is cut off after tick 239"]);
    let mut player = rerun(&bytes);
    wait(&mut player, 9);
    shows(&mut player, &["tick 240 ", "naps 360", "paused", "this is the end"]);
    assert_eq!(player.sim().state_hash(), hash);
    press(&mut player, "b");
    wait(&mut player, 1);
    shows(&mut player, &["tick 180 ", "naps 240", "paused"]);
    press(&mut player, "r");
    shows(&mut player, &["tick 0 "]);
}

#[test]
fn a_recording_that_cannot_be_written_does_not_stop_the_run() {
    let desk = Desk::with(CAT);
    let mut live = desk.live();
    live.record_to(|_| Err("the disk is full".into()));
    let mut player = Player::new("m", Show::Live(live.into()), Colors::None);
    wait(&mut player, 1);
    shows(&mut player, &["naps 60", "no longer recording: the disk is full"]);
}
