//! The requests that save a run, put it back, or look into its past; and `--record`.

use super::*;

const GUARD: &str = "event hit(damage: int)
machine Guard {
  input sees = false
  task patrol
  var hp = 30
  on hit(damage) { hp -= damage }
  state Calm { when sees -> Hunt; do { patrol() } }
  state Hunt
}";

impl Host {
    /// After tick 1, with task 1 running.
    fn of_guard(flags: &[&str]) -> Host {
        let mut host = Host::of(GUARD, flags);
        host.ask(json!({"spawn": true}));
        assert_eq!(host.ask(json!({"run": 1}))["out"], patrol("Guard#0", 1));
        host
    }

    /// Four ticks, in which the guard is hit and starts to hunt. Gives the last reply, and the status.
    fn fight(&mut self) -> [Value; 2] {
        self.ask(json!({"send": "hit", "to": "Guard#0", "args": [5]}));
        self.ask(json!({"run": 2}));
        self.ask(json!({"set": "Guard#0", "vars": {"sees": true}}));
        [self.ask(json!({"run": 2})), self.status()]
    }

    fn status(&mut self) -> Value {
        self.ask(json!({"status": true}))
    }

    #[track_caller]
    fn is_refused(&mut self, request: Value, words: &str) {
        let before = self.status();
        let reply: Value = serde_json::from_str(&self.line(request.to_string().as_bytes())).unwrap();
        assert!(reply["error"].as_str().is_some_and(|error| error.contains(words)), "{request}: {reply}");
        assert_eq!(self.status(), before);
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.folder.path().join(name), text).unwrap();
    }

    /// What another command prints with `--json`, in the same folder.
    fn beside(&self, line: &str) -> Value {
        let mut command = Command::new(env!("CARGO_BIN_EXE_antics"));
        let output =
            command.current_dir(self.folder.path()).args(line.split(' ')).arg("--json").output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).unwrap()
    }
}

fn patrol(agent: &str, task: u64) -> Value {
    json!([{"agent": agent, "start": task, "task": "patrol", "args": []}])
}

#[test]
fn a_load_goes_on_as_the_saved_run_did() {
    let mut host = Host::of_guard(&[]);
    assert_eq!(host.ask(json!({"save": "s"})), json!({}));
    let fought = host.fight();
    let loaded = host.ask(json!({"load": "s", "strict": true}));
    assert_eq!(
        [&loaded["tick"], &loaded["losses"], &loaded["tasks"]],
        [&json!(1), &json!([]), &patrol("Guard#0", 1)]
    );
    assert_eq!(host.fight(), fought);

    let mut later = Host::of(GUARD, &["--load", host.folder.path().join("s").to_str().unwrap()]);
    assert_eq!(later.ask(json!({"run": 0}))["out"], patrol("Guard#0", 1));
    assert_eq!(later.fight(), fought);
}

#[test]
fn one_agent_comes_back_under_a_new_number() {
    let mut host = Host::of_guard(&[]);
    host.ask(json!({"send": "hit", "to": "Guard#0", "args": [5]}));
    host.ask(json!({"run": 1}));
    host.ask(json!({"save": "a", "agent": "Guard#0"}));
    host.ask(json!({"despawn": "Guard#0"}));
    let back = host.ask(json!({"load": "a"}));
    assert_eq!([&back["id"], &back["vars"]["hp"]], [&json!("Guard#1"), &json!(25)]);
    assert_eq!(back["out"], json!([{"agent": "Guard#0", "abort": 1}]));
    assert_eq!(host.ask(json!({"run": 1}))["out"], patrol("Guard#1", 2));
}

#[test]
fn a_reload_keeps_what_it_can_and_aborts_the_tasks_that_it_cannot() {
    let mut host = Host::of_guard(&[]);
    host.write(
        "model.antics",
        &format!("use \"more.antics\"\n{}", GUARD.replace("var hp", "var ammo = 6; var hp")),
    );
    host.is_refused(json!({"reload": true}), "cannot reload: model.antics:1: cannot use `more.antics`");
    host.write("more.antics", "metric lives = 9");
    let kept = host.ask(json!({"reload": true, "strict": true}));
    assert_eq!([&kept["agents"][0]["vars"]["ammo"], &kept["tasks"]], [&json!(6), &patrol("Guard#0", 1)]);
    assert_eq!([&kept["out"], &host.status()["metrics"]], [&json!([]), &json!({"lives": 9})]);

    host.write("model.antics", &GUARD.replace("Calm", "Idle"));
    let loss = "Guard#0: the state `Guard.Calm` is gone, so it starts again in `Guard`";
    host.is_refused(json!({"reload": true, "strict": true}), loss);
    let lost = host.ask(json!({"reload": true}));
    assert_eq!([&lost["losses"][0]["text"], &lost["agents"][0]["states"]], [&json!(loss), &json!(["Idle"])]);
    assert_eq!([&lost["out"], &lost["tasks"]], [&json!([{"agent": "Guard#0", "abort": 1}]), &json!([])]);
    assert_eq!(host.end(), 0);
}

#[test]
fn a_rewind_keeps_the_calls_up_to_its_tick_and_forgets_the_rest() {
    let mut host = Host::of_guard(&[]);
    let fought = host.fight();
    let guard = json!({"id": "Guard#0", "states": ["Calm"], "vars": {"sees": false, "hp": 25}});
    let back = json!({"tick": 3, "agents": [guard], "out": [], "losses": [], "tasks": patrol("Guard#0", 1)});
    assert_eq!(host.ask(json!({"rewind": 3})), back);
    assert_eq!(host.ask(json!({"run": 2}))["agents"][0], guard);
    host.ask(json!({"rewind": 1}));
    assert_eq!(host.fight(), fought);
}

#[test]
fn why_explains_any_tick_and_changes_nothing() {
    let mut host = Host::of_guard(&["--record", "r"]);
    let [_, status] = host.fight();
    assert_eq!(host.ask(json!({"why": "Guard#0"}))["tick"], 5);
    let why = host.ask(json!({"why": "Guard#0", "tick": 4}));
    assert_eq!(why["rules"][0]["reason"], "Calm -> Hunt; `sees` was true");
    assert_eq!(why["notes"], json!(["it aborted task 1"]));
    assert_eq!(host.status(), status);
    assert_eq!(host.beside("why r --tick 4"), why);
}

#[test]
fn a_recording_follows_every_jump_and_outlives_a_kill() {
    let mut host = Host::of_guard(&["--record", "r"]);
    host.ask(json!({"save": "s"}));
    host.ask(json!({"save": "a", "agent": "Guard#0"}));
    host.fight();
    host.ask(json!({"load": "s"}));
    host.fight();
    host.ask(json!({"rewind": 2}));
    host.ask(json!({"load": "a"}));
    host.write("model.antics", &GUARD.replace("hp -= damage", "hp -= 2 * damage"));
    host.ask(json!({"reload": true}));
    host.ask(json!({"finish": 1}));
    let [_, status] = host.fight();
    host.child.kill().unwrap();
    host.child.wait().unwrap();
    let replayed = host.beside("run r");
    assert_eq!([&replayed["tick"], &replayed["hash"]], [&status["tick"], &status["hash"]]);
}

#[test]
fn a_wrong_request_about_the_past_changes_nothing() {
    let mut host = Host::of_guard(&["--record", "r"]);
    let wrong = [
        (json!({"save": 1}), "a file's name"),
        (json!({"save": "-"}), "it is not a file"),
        (json!({"save": "no/s"}), "cannot write `no/s`"),
        (json!({"save": "r"}), "is being recorded to"),
        (json!({"save": "model.antics"}), "is part of the model"),
        (json!({"save": "s", "agent": "world"}), "only with the whole run"),
        (json!({"load": "s"}), "cannot load `s`"),
        (json!({"load": "-"}), "it is not a file"),
        (json!({"load": "r"}), "it is a recording"),
        (json!({"load": "model.antics"}), "not a save"),
        (json!({"load": "s", "strict": 1}), "true or false"),
        (json!({"reload": "other.antics"}), "must be true"),
        (json!({"rewind": -1}), "the number of a tick"),
        (json!({"rewind": 2}), "yet to come"),
        (json!({"why": "Guard#0", "tick": 2}), "yet to come"),
        (json!({"why": "Guard#1"}), "not yet born"),
    ];
    wrong.into_iter().for_each(|(request, words)| host.is_refused(request, words));
    assert_eq!(host.end(), 0);

    let mut forgetful = Host::of_guard(&["--history", "0"]);
    forgetful.is_refused(json!({"rewind": 0}), "`--history`");
    forgetful.is_refused(json!({"why": "Guard#0"}), "`--history`");
}
