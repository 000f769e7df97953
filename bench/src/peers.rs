//! The contenders, and how each is built or installed.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::contender::{Program, Trouble, output};

pub struct Peer {
    pub key: &'static str,
    pub title: &'static str,
    /// About what its hungriest model takes at its peak.
    pub bytes_an_agent: usize,
    pub prepare: fn() -> Result<Program, Trouble>,
}

pub const ANTICS: Peer = Peer { key: "antics", title: "Antics", bytes_an_agent: 0, prepare: || antics(1) };
pub const PLAIN: Peer = Peer { key: "plain", title: "plain Rust", bytes_an_agent: 0, prepare: plain };

pub const PEERS: &[Peer] = &[
    Peer { key: "threads", title: "Antics, 2 threads", bytes_an_agent: 0, prepare: || antics(2) },
    Peer { key: "bevy_ecs", title: "bevy_ecs", bytes_an_agent: 500, prepare: || framework("bevy_ecs") },
    Peer { key: "statig", title: "statig", bytes_an_agent: 500, prepare: || framework("statig") },
    Peer { key: "krabmaga", title: "krABMaga", bytes_an_agent: 1_000, prepare: || framework("krabmaga") },
    Peer { key: "mesa", title: "Mesa", bytes_an_agent: 20_000, prepare: mesa },
    Peer { key: "xstate", title: "XState", bytes_an_agent: 20_000, prepare: xstate },
    Peer { key: "gdscript", title: "GDScript", bytes_an_agent: 3_000, prepare: gdscript },
];

impl Peer {
    pub fn has_every_model(&self) -> bool {
        matches!(self.key, "antics" | "plain" | "threads")
    }
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the bench is in the repository")
}

fn peers() -> PathBuf {
    root().join("bench/peers")
}

/// It is made absolute, since the builds run in other folders.
fn folder_from(variable: &str) -> Option<PathBuf> {
    std::path::absolute(env::var_os(variable)?).ok()
}

fn tools() -> Result<PathBuf, Trouble> {
    let folder = folder_from("ANTICS_TOOLS").or_else(|| Some(env::home_dir()?.join(".cache/antics")));
    folder.ok_or(Trouble::Missing("there is no home folder, and ANTICS_TOOLS is not set".into()))
}

/// Cargo reads its settings from the folder that it runs in.
fn build(workspace: &Path, package: &str, binary: &str) -> Result<OsString, Trouble> {
    let target = folder_from("CARGO_TARGET_DIR").unwrap_or(workspace.join("target"));
    let build = ["build", "--release", "--locked", "--quiet", "-p", package, "--bin", binary, "--target-dir"];
    output(Command::new("cargo").current_dir(workspace).args(build).arg(&target))?;
    Ok(target.join("release").join(binary).into())
}

fn antics(threads: usize) -> Result<Program, Trouble> {
    let command = vec![build(root(), "antics-bench", "contender")?];
    Ok(Program { command, params: vec![format!("threads={threads}")], version: None })
}

fn plain() -> Result<Program, Trouble> {
    let command = vec![build(&peers(), "plain", "plain")?];
    Ok(Program::new(command, output(Command::new("rustc").arg("--version"))?))
}

fn framework(name: &str) -> Result<Program, Trouble> {
    let package = format!("peer-{name}");
    let command = vec![build(&peers(), &package, &package)?];
    let id = output(Command::new("cargo").current_dir(peers()).args(["pkgid", name]))?;
    Ok(Program::new(command, format!("{name} {}", id.rsplit('@').next().unwrap_or_default())))
}

fn mesa() -> Result<Program, Trouble> {
    let (folder, venv) = (peers().join("mesa"), tools()?.join("mesa"));
    output(Command::new(folder.join("install")).arg(&venv))?;
    let python = venv.join("bin/python");
    let script =
        "import mesa, platform; print('Mesa', mesa.__version__, 'on Python', platform.python_version())";
    let version = output(Command::new(&python).args(["-P", "-c", script]))?;
    Ok(Program::new(vec![python.into(), folder.join("main.py").into()], version))
}

fn xstate() -> Result<Program, Trouble> {
    let folder = peers().join("xstate");
    let changed = |file| fs::metadata(folder.join(file)).and_then(|file| file.modified()).ok();
    if changed("node_modules/.package-lock.json") < changed("package-lock.json") {
        output(Command::new("npm").current_dir(&folder).args(["ci", "--loglevel=error"]))?;
    }
    let script =
        "`XState ${require('./node_modules/xstate/package.json').version} on Node ${process.versions.node}`";
    let version = output(Command::new("node").current_dir(&folder).args(["-p", script]))?;
    // Node's own limit on its heap is far below the machine's.
    let command = vec!["node".into(), "--max-old-space-size=65536".into(), folder.join("main.js").into()];
    Ok(Program::new(command, version))
}

fn gdscript() -> Result<Program, Trouble> {
    let godot = match env::var_os("GODOT") {
        Some(godot) => godot,
        None => output(Command::new(root().join("bindings/tools/get-godot")).arg(tools()?.join("godot")))
            .map_err(|_| Trouble::Missing("Godot could not be fetched, and GODOT is not set".into()))?
            .into(),
    };
    let version = format!("Godot {}", output(Command::new(&godot).arg("--version"))?);
    let mut command = vec![godot, "--path".into(), peers().join("gdscript").into()];
    command.extend(["--headless", "--script", "main.gd", "--"].map(OsString::from));
    Ok(Program::new(command, version))
}
