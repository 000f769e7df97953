//! The studio's real window, under Xvfb, and what happens when there can be none.
#![cfg(target_os = "linux")]

mod folder;

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use folder::Folder;

/// A process that ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// A new X server and its name, unless the tools are missing.
fn display(flags: &str) -> Option<(Running, String)> {
    let mut server = Command::new("Xvfb");
    server
        .args("-displayfd 1 -nolisten tcp -noreset -screen 0 1280x720x24".split(' '))
        .args(flags.split_whitespace());
    let has_xdotool = Command::new("xdotool").arg("version").output().is_ok();
    let Some(server) =
        has_xdotool.then(|| server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()).flatten()
    else {
        assert!(std::env::var_os("ANTICS_WINDOW").is_none(), "Xvfb or xdotool is missing");
        eprintln!("skipped: it needs Xvfb and xdotool");
        return None;
    };
    let (mut server, mut number) = (Running(server), String::new());
    BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
    Some((server, format!(":{}", number.trim())))
}

#[track_caller]
fn wait_until(mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() {
        assert!(start.elapsed() < Duration::from_secs(60));
        std::thread::sleep(Duration::from_millis(50));
    }
}

#[test]
fn the_window_opens_takes_typing_saves_and_closes() {
    let Some((_server, name)) = display("") else { return };
    let folder = Folder::with(&[("m.antics", "machine M { state A }\n")]);
    let mut studio = folder.command("studio m.antics");
    let mut studio =
        Running(studio.env("DISPLAY", &name).env("XDG_DATA_HOME", folder.0.path()).spawn().unwrap());
    let xdotool = |line: &str| {
        Command::new("xdotool").env("DISPLAY", &name).args(line.split(' ')).output().unwrap().status.success()
    };
    wait_until(|| xdotool("search --onlyvisible --name m.antics windowmove 0 0 windowfocus --sync"));
    xdotool("mousemove 1000 600 sleep 0.5 click 1 sleep 0.5 type --delay 50 #typed");
    xdotool("key ctrl+s");
    wait_until(|| folder.read("m.antics") == "machine M { state A }\n#typed");
    xdotool("key ctrl+q");
    wait_until(|| studio.0.try_wait().unwrap().is_some());
    assert!(studio.0.wait().unwrap().success());
}

#[test]
fn with_no_opengl_it_runs_the_colony_and_says_why() {
    let Some((_server, name)) = display("-extension GLX") else { return };
    let folder = Folder::with(&[]);
    let mut antics = folder.command("");
    let output = antics.env("DISPLAY", name).env("__EGL_VENDOR_LIBRARY_FILENAMES", "none").output().unwrap();
    let note = "note: the studio cannot open, since OpenGL is not available; this is `antics run colony`\n";
    assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(0), note));
    assert!(String::from_utf8_lossy(&output.stdout).contains("deliveries"));
}

#[test]
fn with_no_display_it_says_so() {
    let folder = Folder::with(&[]);
    let ran = folder.run("");
    assert_eq!(
        ran.err,
        "note: the studio cannot open, since there is no display; this is `antics run colony`\n"
    );
    assert!(ran.status == 0 && ran.out.starts_with("colony.antics, seed 1: 1,000 ticks"));
    folder.fails("studio guard", 1, &["there is no display", "antics play"]);
    folder.fails("studio colony --set foodz=1", 2, &["foods"]);
    folder.fails("studio none.antics", 1, &["none.antics"]);
}
