//! Finds a model on disk or in the gallery, compiles it, and starts it.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use antics_compile::{Diagnostic, MAX_MODEL_BYTES, Program, Severity, Source, Sources, compile};
use antics_engine::{Options, Setting, Sim, StartFailure};
use antics_examples::{EXAMPLES, Example};
use antics_files::read;
use antics_grid::map::Map;

use crate::arguments::Start;
use crate::console::{self, Failure, cause, counted};

/// More messages than this about one file help nobody.
const MOST_MESSAGES: usize = 100;

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// The files beside the model at a path.
struct Beside<'a>(&'a Path);

impl Sources for Beside<'_> {
    fn read(&self, name: &str) -> Result<Vec<u8>, String> {
        antics_files::read_beside(self.0, name).map_err(|error| cause(&error))
    }

    fn map(&self, name: &str) -> Result<Map, String> {
        antics_import::map(name, &|path| self.read(path))
    }
}

struct BuiltIn(&'static Example);

impl Sources for BuiltIn {
    fn read(&self, name: &str) -> Result<Vec<u8>, String> {
        let found = self.0.files.iter().find(|(file, _)| *file == name);
        found.map(|(_, bytes)| bytes.to_vec()).ok_or_else(|| "it is not built in".into())
    }

    fn map(&self, name: &str) -> Result<Map, String> {
        antics_import::map(name, &|path| self.read(path))
    }
}

/// What a user can do about a name that is no example's.
pub fn way_to_example(name: &str) -> String {
    let names = EXAMPLES.iter().map(|example| example.name);
    match antics_syntax::closest(name, names.clone()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("the built-in examples are {}", names.collect::<Vec<_>>().join(", ")),
    }
}

/// Compiles a model, and shows all that the compiler has to say.
pub fn load(given: &Path) -> Result<Program, Failure> {
    let mut with_extension = given.as_os_str().to_owned();
    with_extension.push(".antics");
    let with_extension = PathBuf::from(with_extension);
    let is_file = |path: &Path| path.exists() && !path.is_dir();
    if let Some(example) = given.to_str().and_then(Example::named).filter(|_| !is_file(given)) {
        if is_file(&with_extension) {
            console::say(&format!(
                "note: this is the built-in `{0}`; for the file here, write `{0}.antics`",
                example.name
            ));
        }
        return build(&Source::new(&format!("{}.antics", example.name), example.text), &BuiltIn(example));
    }
    let path = if !is_file(given) && is_file(&with_extension) { &with_extension } else { given };
    if has_extension(path, "scxml") {
        return load_chart(path);
    }
    let name = path.display().to_string();
    let bytes = read(path, MAX_MODEL_BYTES).map_err(|error| {
        Failure::File(match error.kind() {
            io::ErrorKind::NotFound => {
                format!("there is no file or example called `{name}`; {}", way_to_example(&name))
            }
            _ => format!("cannot read `{name}`: {}", cause(&error)),
        })
    })?;
    build(&Source::decode(&name, &bytes), &Beside(path))
}

/// Compiles the model that an SCXML chart stands for, or shows what in it is refused.
pub fn load_chart(path: &Path) -> Result<Program, Failure> {
    let name = path.display().to_string();
    let bytes = read(path, MAX_MODEL_BYTES)
        .map_err(|error| Failure::File(format!("cannot read `{name}`: {}", cause(&error))))?;
    let source = Source::decode(&name, &bytes);
    antics_import::scxml_program(&source).or_else(|refusals| report(&source, None, &refusals))
}

fn build(source: &Source, files: &dyn Sources) -> Result<Program, Failure> {
    let compiled = compile(source, files);
    report(&compiled.source, compiled.program, &compiled.diagnostics)
}

fn report(source: &Source, program: Option<Program>, diagnostics: &[Diagnostic]) -> Result<Program, Failure> {
    diagnostics.iter().take(MOST_MESSAGES).for_each(|diagnostic| console::show(source, diagnostic));
    program.ok_or_else(|| {
        let errors = diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error).count();
        let cut = if diagnostics.len() > MOST_MESSAGES {
            format!("; the first {MOST_MESSAGES} are shown")
        } else {
            String::new()
        };
        console::say(&format!(
            "{} has {}{cut}",
            console::printable(source.name()),
            counted(errors as u64, "error")
        ));
        Failure::Model
    })
}

/// A model with its params set, which can be started with any seed.
pub struct Prepared {
    pub program: Arc<Program>,
    settings: Vec<Setting>,
    options: Options,
}

impl Prepared {
    pub fn new(start: &Start) -> Result<Prepared, Failure> {
        let program = load(&start.model)?;
        let setting = |given: &String| {
            let (name, value) = given
                .split_once('=')
                .ok_or_else(|| format!("`--set {given}` gives no value: write `--set name=value`"))?;
            program.setting(name, value).map_err(|error| format!("--set: {error}"))
        };
        let mut wrong = Vec::new();
        let settings = start
            .set
            .iter()
            .filter_map(|given| setting(given).map_err(|error| wrong.push(error)).ok())
            .collect();
        if !wrong.is_empty() {
            return Err(Failure::Usage(wrong.join("\nerror: ")));
        }
        Ok(Prepared { program: Arc::new(program), settings, options: start.options() })
    }

    pub fn try_start(&self, seed: u64) -> Result<Sim, StartFailure> {
        Sim::start(self.program.clone(), seed, &self.settings, self.options)
    }

    /// Starts it, or shows why it cannot start.
    pub fn start(&self, seed: u64) -> Result<Sim, Failure> {
        self.try_start(seed).map_err(|failure| self.show(&failure))
    }

    /// Likewise, for a host that adds the agents itself.
    pub fn start_hosted(&self, seed: u64) -> Result<Sim, Failure> {
        Sim::start_hosted(self.program.clone(), seed, &self.settings, self.options)
            .map_err(|failure| self.show(&failure))
    }

    fn show(&self, failure: &StartFailure) -> Failure {
        failure.printed.iter().for_each(|line| console::say(&console::printable(line)));
        console::show(&self.program.source, &failure.diagnostic(&self.program));
        Failure::Model
    }
}
