//! Compiling and running models for tests.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use antics_compile::{NoSources, Program, Source, Sources, compile};
use antics_engine::{Bundle, Event, Options, Recording, Replay, Sim, Terms, Value, run_test};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The name and text of each file with the extension in a folder of the project. There is at least one.
pub fn files(folder: &str, extension: &str) -> Vec<(String, String)> {
    let mut paths: Vec<PathBuf> =
        std::fs::read_dir(root().join(folder)).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|found| found == extension));
    paths.sort();
    assert!(!paths.is_empty(), "no .{extension} file in {folder}");
    let read = |path: &PathBuf| {
        (path.file_name().unwrap().to_str().unwrap().into(), std::fs::read_to_string(path).unwrap())
    };
    paths.iter().map(read).collect()
}

pub struct Folder(pub PathBuf);

impl Sources for Folder {
    fn read(&self, name: &str) -> Result<Vec<u8>, String> {
        std::fs::read(self.0.join(name)).map_err(|error| error.to_string())
    }

    fn map(&self, name: &str) -> Result<antics_grid::map::Map, String> {
        antics_import::map(name, &|path| self.read(path))
    }
}

pub fn program(name: &str, text: &str) -> Arc<Program> {
    program_with(name, text, &NoSources)
}

/// A model whose other files are in a folder of the project.
pub fn program_in(folder: &str, name: &str, text: &str) -> Arc<Program> {
    program_with(name, text, &Folder(root().join(folder)))
}

/// Runs each of a model's tests for all its seeds.
pub fn assert_tests_pass(program: &Arc<Program>, options: Options) {
    for test in &program.tests {
        if let Some(failure) =
            (1..=test.seeds).find_map(|seed| run_test(program, test, seed.into(), &[], options).err())
        {
            let message = program.source.render(&failure.diagnostic, false);
            panic!("{}, with {options:?}\n{message}\n{}", test.name, failure.notes.join("\n"));
        }
    }
}

fn program_with(name: &str, text: &str, files: &dyn Sources) -> Arc<Program> {
    let compiled = compile(&Source::new(name, text), files);
    let messages = || {
        compiled
            .diagnostics
            .iter()
            .map(|found| compiled.source.render(found, false))
            .collect::<Vec<_>>()
            .join("\n")
    };
    assert!(compiled.program.is_some(), "{}", messages());
    Arc::new(compiled.program.unwrap())
}

pub fn start(program: &Arc<Program>, seed: u64, settings: &str, options: Options) -> Sim {
    let pairs = settings.split_whitespace().map(|setting| setting.split_once('=').unwrap());
    let settings: Vec<_> = pairs.map(|(name, value)| program.setting(name, value).unwrap()).collect();
    Sim::start(program.clone(), seed, &settings, options)
        .unwrap_or_else(|fault| panic!("{}", program.source.render(&fault.diagnostic(program), false)))
}

/// Loads a save, of which nothing may be lost.
pub fn load(program: &Arc<Program>, save: &[u8], options: Options) -> Sim {
    let terms = Terms { is_strict: true, ..Terms::default() };
    Sim::load(program.clone(), save, &terms, options)
        .unwrap_or_else(|error| panic!("{}", error.cause(program)))
        .0
}

pub fn bundle(text: &str) -> Bundle {
    Bundle::new("model.antics", text.as_bytes())
}

/// The model's other files are those of the gallery.
pub fn replay(bytes: &[u8]) -> Result<Replay, String> {
    let compile =
        |bundle: &Bundle| Ok(program_in("examples", &bundle.name, str::from_utf8(&bundle.text).unwrap()));
    Replay::new(Arc::new(Recording::open(bytes.into())?), Box::new(compile), Options::default())
}

/// The reference first, then the other ways of running. Small chunks make threads matter with few agents.
pub fn engines() -> [Options; 6] {
    use antics_engine::Path::{Auto, Batch, Scalar, Wide};
    let usual = Options::default();
    [
        Options { path: Scalar, ..usual },
        Options { path: Batch, ..usual },
        Options { path: Wide, avx2: false, chunk_rows: 100, ..usual },
        Options { path: Auto, threads: 2, chunk_rows: 13, ..usual },
        Options { path: Batch, threads: 5, chunk_rows: 3, ..usual },
        Options { path: Scalar, threads: 3, chunk_rows: 1, ..usual },
    ]
}

/// What the sim has printed and told its host, and what has gone wrong, as `tick: text`.
pub fn told(sim: &mut Sim) -> Vec<String> {
    let program = sim.program().clone();
    let line = |report: antics_engine::Report| match (&report.event, report.diagnostic(&program)) {
        (Event::Print(text), _) => format!("{}: {text}", report.tick),
        (Event::Command { call, arguments }, _) => {
            format!("{}: {}({})", report.tick, program.calls[call.index()].name, Value::listed(arguments))
        }
        (Event::Start { task, call, arguments }, _) => {
            format!(
                "{}: start {} {}({})",
                report.tick,
                task.0,
                program.calls[call.index()].name,
                Value::listed(arguments)
            )
        }
        (Event::Abort(task), _) => format!("{}: abort {}", report.tick, task.0),
        (_, Some(found)) => {
            format!("{}: {} (line {})", report.tick, found.message, program.source.line(found.span))
        }
        (other, None) => format!("{}: {:?} {other:?}", report.tick, report.agent),
    };
    sim.drain().map(line).collect()
}

/// What `run` gives for each seed, in no order. These are plain threads: one of rayon's would
/// take on more seeds, ever deeper in its stack, each time that it waited for a sim's own threads.
pub fn for_seeds<T: Send>(seeds: std::ops::Range<u64>, run: impl Fn(u64) -> T + Sync) -> Vec<T> {
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let share = |first| seeds.clone().skip(first).step_by(threads).map(&run).collect::<Vec<_>>();
    std::thread::scope(|scope| {
        let running: Vec<_> = (0..threads).map(|first| scope.spawn(move || share(first))).collect();
        running.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    })
}
