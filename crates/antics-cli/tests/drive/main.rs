//! `antics drive`, as a host meets it: each reply is awaited before the next request is made.

mod past;

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

const CAMP: &str = r#"
param price = 3 in 1..9
enum Job { dig, haul }
record Order { kind: Job, site: cell, note: text? }
event hit(damage: int)
event bell
command say(what: text)

world {
  size 4, 4
  tile floor "."
  input alarm = false
  var rung = 0
  start { say("price {price}"); print("ready") }
  on bell { rung += 1 }
}

machine Worker(hp: int) solid {
  input node: handle
  input speed = 1.0
  input pause = 1s
  input orders: list<Order>
  input boss: Worker?
  task ask(node: handle) -> int
  var health = hp
  var heard = 0

  enter { say("hello") }
  exit { say("bye") }
  on hit(damage) { health -= 10 // damage }
  do { repeat { try { let answer = ask(node); heard += answer } } }
}

machine Mayfly { enter { despawn self } }

metric workers = count(Worker)
always "no alarm": not world.alarm
"#;

struct Host {
    folder: tempfile::TempDir,
    child: Child,
    replies: BufReader<ChildStdout>,
}

impl Host {
    fn of(model: &str, flags: &[&str]) -> Host {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("model.antics"), model).unwrap();
        let mut child = Command::new(env!("CARGO_BIN_EXE_antics"))
            .current_dir(folder.path())
            .args(["drive", "model.antics"])
            .args(flags)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(File::create(folder.path().join("messages")).unwrap())
            .spawn()
            .unwrap();
        Host { replies: BufReader::new(child.stdout.take().unwrap()), folder, child }
    }

    /// Two workers, each with a task running, and a third that is gone.
    fn of_camp() -> Host {
        let mut host = Host::of(CAMP, &[]);
        (0..3).for_each(|x| _ = host.ask(json!({"spawn": "Worker", "args": [20], "at": [x, 0]})));
        host.ask(json!({"despawn": "Worker#2"}));
        assert_eq!(host.ask(json!({"run": 1}))["agents"].as_array().unwrap().len(), 2);
        host
    }

    fn messages(&self) -> String {
        fs::read_to_string(self.folder.path().join("messages")).unwrap()
    }

    fn line(&mut self, request: &[u8]) -> String {
        let sent = self.child.stdin.as_mut().unwrap().write_all(&[request, b"\n"].concat());
        let mut reply = String::new();
        self.replies.read_line(&mut reply).unwrap();
        assert!(sent.is_ok() && reply.pop() == Some('\n'), "{}", self.messages());
        reply
    }

    #[track_caller]
    fn ask(&mut self, request: Value) -> Value {
        let reply: Value = serde_json::from_str(&self.line(request.to_string().as_bytes())).unwrap();
        assert!(reply.get("error").is_none(), "{request}: {reply}");
        reply
    }

    /// The exit status. Nothing more may have been written.
    fn end(&mut self) -> i32 {
        drop(self.child.stdin.take());
        assert_eq!(self.replies.fill_buf().unwrap(), b"");
        self.child.wait().unwrap().code().unwrap()
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        _ = self.child.wait();
    }
}

#[test]
fn the_manuals_session_goes_as_it_says() {
    let page = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/drive.md")).unwrap();
    let block =
        |language| page.split_once(&format!("```{language}\n")).unwrap().1.split_once("```").unwrap().0;
    let mut host = Host::of(block("antics"), &[]);
    let lines: Vec<_> = block("text").lines().collect();
    assert!(lines.len() >= 10);
    for pair in lines.chunks(2) {
        assert_eq!(host.line(&pair[0].as_bytes()[2..]), pair[1][2..]);
    }
    assert_eq!(host.ask(json!({"spawn": true}))["id"], "Guard#1");
    assert_eq!(host.end(), 0);
}

#[test]
fn what_happens_between_runs_is_in_the_next_out() {
    let mut host = Host::of(CAMP, &["--set", "price=7"]);
    assert_eq!(host.ask(json!({"spawn": "Worker", "args": [5], "at": [1, 2]}))["pos"], json!([1, 2]));
    let say = |agent, what| json!({"agent": agent, "command": "say", "args": [what]});
    let ran = host.ask(json!({"run": 0}));
    assert_eq!(
        (&ran["tick"], &ran["out"]),
        (&json!(0), &json!([say("world", "price 7"), say("Worker#0", "hello")]))
    );
    host.ask(json!({"run": 1}));
    host.ask(json!({"despawn": "Worker#0"}));
    assert_eq!(host.ask(json!({"spawn": "Mayfly"})), json!({"id": "Mayfly#0", "states": [], "vars": {}}));
    let out = json!([{"agent": "Worker#0", "abort": 1}, say("Worker#0", "bye")]);
    assert_eq!(host.ask(json!({"run": 0})), json!({"tick": 1, "agents": [], "out": out}));
    assert_eq!(host.end(), 0);
    assert!(host.messages().ends_with("ready\n"), "{}", host.messages());
}

#[test]
fn values_come_back_as_they_went_in() {
    let mut host = Host::of_camp();
    let orders = json!([{"kind": "haul", "site": [3, -4], "note": "é\n\"𝄞"}, {"kind": "dig", "site": [0, 0], "note": null}]);
    let vars = json!({"node": u64::MAX - 1, "speed": 0.1, "pause": 7, "orders": orders, "boss": "Worker#1"});
    host.ask(json!({"set": "Worker#0", "vars": vars}));
    let got = host.ask(json!({"get": "Worker#0"}));
    vars.as_object().unwrap().iter().for_each(|(name, value)| assert_eq!(got["vars"][name], *value));
    host.ask(json!({"set": "Worker#0", "vars": {"pause": "100ms"}}));
    host.ask(json!({"finish": 1, "value": 4}));
    let ran = host.ask(json!({"run": 2}));
    assert_eq!(ran["out"], json!([{"agent": "Worker#0", "start": 3, "task": "ask", "args": [u64::MAX - 1]}]));
    let vars = &ran["agents"][0]["vars"];
    assert_eq!((&vars["pause"], &vars["heard"]), (&json!(6), &json!(4)));
}

#[test]
fn an_event_goes_to_an_agent_a_kind_or_the_world() {
    let mut host = Host::of_camp();
    host.ask(json!({"send": "hit", "to": "Worker", "args": [10]}));
    host.ask(json!({"send": "hit", "to": "Worker#1", "args": [5]}));
    host.ask(json!({"send": "bell", "to": "world"}));
    let ran = host.ask(json!({"run": 1}));
    assert_eq!([0, 1].map(|index| &ran["agents"][index]["vars"]["health"]), [19, 17]);
    assert_eq!(host.ask(json!({"get": "world"}))["vars"], json!({"alarm": false, "rung": 1}));
}

#[test]
fn a_fault_reaches_the_host_and_the_exit_status() {
    let mut host = Host::of_camp();
    host.ask(json!({"send": "hit", "to": "Worker#1", "args": [0]}));
    let fault = "Worker#1 stopped on tick 2: division by zero";
    let out = json!([
        {"agent": "Worker#1", "fault": fault, "tick": 2, "file": "model.antics", "line": 30},
        {"agent": "Worker#1", "abort": 2},
    ]);
    assert_eq!(host.ask(json!({"run": 3}))["out"], out);
    assert_eq!(host.end(), 1);
}

#[test]
fn so_does_a_broken_always() {
    let mut host = Host::of_camp();
    host.ask(json!({"set": "world", "vars": {"alarm": true}}));
    let broken =
        json!({"agent": "world", "broken": "no alarm", "tick": 2, "file": "model.antics", "line": 37});
    assert_eq!(host.ask(json!({"run": 3}))["out"], json!([broken]));
    assert_eq!(host.end(), 1);
}

#[test]
fn the_status_is_that_of_run() {
    let model = "machine Die { var total = 0; tick { total += random(1..6) } }\nmetric all = sum die in Die by die.total";
    let mut host = Host::of(model, &["--seed", "5"]);
    host.ask(json!({"spawn": true}));
    host.ask(json!({"run": 1000}));
    let mut run = Command::new(env!("CARGO_BIN_EXE_antics"));
    run.current_dir(host.folder.path()).args(["run", "model.antics", "--seed", "5", "--json"]);
    let ran: Value = serde_json::from_slice(&run.output().unwrap().stdout).unwrap();
    let status = json!({"tick": 1000, "hash": ran["hash"], "metrics": ran["metrics"]});
    assert_eq!(host.ask(json!({"status": true})), status);
}

#[test]
fn a_wrong_request_gets_an_error_and_changes_nothing() {
    let wrong = [
        ("", "not a JSON object"),
        ("{\"run\":1", "not a JSON object"),
        ("{\"run\":1}{\"run\":1}", "trailing"),
        ("[1]", "is a JSON object"),
        ("{}", "one of the keys"),
        (r#"{"spwan":"Worker"}"#, "did you mean `spawn`"),
        (r#"{"run":1,"to":"world"}"#, "without `to`"),
        (r#"{"run":1,"despawn":"Worker#0"}"#, "without `run`"),
        (r#"{"run":1,"run":1}"#, "given twice"),
        (r#"{"run":-1}"#, "not negative"),
        (r#"{"run":"-1ms"}"#, "not negative"),
        (r#"{"run":1.5}"#, "whole number"),
        (r#"{"run":"soon"}"#, "whole number"),
        (r#"{"run":"1e30s"}"#, "whole number"),
        (r#"{"run":1e18}"#, "at most 10,000,000"),
        (r#"{"run":"1000000s"}"#, "at most 10,000,000"),
        (r#"{"spawn":true}"#, "several machines"),
        (r#"{"spawn":false}"#, "machine's name"),
        (r#"{"spawn":"Wroker","args":[1]}"#, "did you mean `Worker`"),
        (r#"{"spawn":"Worker"}"#, "takes 1 argument"),
        (r#"{"spawn":"Worker","args":1}"#, "an array"),
        (r#"{"spawn":"Worker","args":[4294967296]}"#, "32 bits"),
        (r#"{"spawn":"Worker","args":[1],"at":[0,0]}"#, "already stands"),
        (r#"{"spawn":"Worker","args":[1],"at":[9,0]}"#, "off the grid"),
        (r#"{"spawn":"Worker","args":[1],"at":[1]}"#, "a cell"),
        (r#"{"despawn":"Worker#2"}"#, "has been despawned"),
        (r#"{"despawn":"world"}"#, "cannot be despawned"),
        (r#"{"get":"Worker#4000000000"}"#, "there is no"),
        (r#"{"get":"Worker"}"#, "such as `Worker#0`"),
        (r#"{"set":"Worker#0"}"#, "`vars`"),
        (r#"{"set":"Worker#2","vars":{}}"#, "has been despawned"),
        (r#"{"set":"Worker#0","vars":{"speed":2,"health":1}}"#, "not an `input`"),
        (r#"{"set":"Worker#0","vars":{"speed":2,"sped":1}}"#, "did you mean `speed`"),
        (r#"{"set":"Worker#0","vars":{"speed":2,"node":-1}}"#, "a `handle`"),
        (r#"{"set":"Worker#0","vars":{"node":18446744073709551616}}"#, "a `handle`"),
        (r#"{"set":"Worker#0","vars":{"speed":NaN}}"#, "not a JSON object"),
        (r#"{"set":"Worker#0","vars":{"speed":1e999}}"#, "out of range"),
        (r#"{"set":"Worker#0","vars":{"speed":null}}"#, "finite"),
        (r#"{"set":"Worker#0","vars":{"boss":"Worker#2"}}"#, "a living `Worker`"),
        (r#"{"set":"Worker#0","vars":{"orders":[{"kind":"nap","site":[0,0]}]}}"#, "one of dig, haul"),
        (r#"{"send":"hit","args":[1]}"#, "`to`"),
        (r#"{"send":"hti","to":"Worker"}"#, "did you mean `hit`"),
        (r#"{"send":"hit","to":"Worker","args":["1"]}"#, "an `int`"),
        (r#"{"send":"hit","to":"Worker#2","args":[1]}"#, "has been despawned"),
        (r#"{"finish":1}"#, "an `int`"),
        (r#"{"finish":99,"value":1}"#, "no task 99"),
        (r#"{"fail":"1"}"#, "the number"),
        (r#"{"status":1}"#, "must be true"),
    ];
    let long = format!("{{\"run\":1{}}}", " ".repeat(17 << 20));
    let deep = format!("{{\"finish\":1,\"value\":{}", "[".repeat(100_000));
    let lines = wrong.iter().map(|(line, words)| (line.as_bytes(), *words)).chain([
        (&b"{\"get\":\"\xff\"}"[..], "not UTF-8"),
        (long.as_bytes(), "at most 16 MiB"),
        (deep.as_bytes(), "recursion limit"),
    ]);
    let [mut host, mut undisturbed] = [Host::of_camp(), Host::of_camp()];
    let status = undisturbed.ask(json!({"status": true}));
    for (line, words) in lines {
        let reply: Value = serde_json::from_str(&host.line(line)).unwrap();
        assert!(reply["error"].as_str().is_some_and(|error| error.contains(words)), "{words}: {reply}");
        assert_eq!(host.ask(json!({"status": true})), status, "{reply}");
    }
    for request in [
        json!({"spawn": "Worker", "args": [1]}),
        json!({"fail": 1}),
        json!({"run": 5}),
        json!({"status": true}),
    ] {
        assert_eq!(host.ask(request.clone()), undisturbed.ask(request));
    }
    assert_eq!(host.end(), 0);
}

#[test]
fn a_second_answer_is_ignored() {
    let mut host = Host::of_camp();
    for request in [json!({"finish": 1, "value": 4}), json!({"finish": 1, "value": 9}), json!({"fail": 1})] {
        assert_eq!(host.ask(request), json!({}));
    }
    assert_eq!(host.ask(json!({"run": 1}))["agents"][0]["vars"]["heard"], 4);
}

#[test]
fn lines_may_be_written_as_on_windows_and_the_last_need_not_end() {
    let mut host = Host::of(CAMP, &[]);
    assert!(host.line("\u{feff}{\"run\":1.0}\r".as_bytes()).starts_with("{\"tick\":1,"));
    host.child.stdin.take().unwrap().write_all(b"{\"run\":1}").unwrap();
    let mut reply = String::new();
    host.replies.read_line(&mut reply).unwrap();
    assert_eq!(reply, "{\"tick\":2,\"agents\":[],\"out\":[]}\n");
    assert_eq!(host.end(), 0);
}
