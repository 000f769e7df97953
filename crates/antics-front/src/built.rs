//! Compiles a model from wherever its files are, and keeps a copy of each that was read.

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;

use antics_compile::{Diagnostic, Program, Severity, Source, Sources, compile};
use antics_engine::Bundle;
use antics_grid::map::Map;

/// Gives a file that the model names, or why it cannot.
type Read<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>, String>;

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

struct Gatherer<'a> {
    read: Read<'a>,
    bundle: RefCell<Bundle>,
    unread: RefCell<Vec<String>>,
}

impl Sources for Gatherer<'_> {
    /// Each is read once, so the bundle is what was compiled even if a file changes meanwhile.
    fn read(&self, name: &str) -> Result<Vec<u8>, String> {
        let mut bundle = self.bundle.borrow_mut();
        if let Some(bytes) = bundle.file(name) {
            return Ok(bytes.into());
        }
        (self.read)(name)
            .inspect(|bytes| bundle.add(name, bytes))
            .inspect_err(|_| self.unread.borrow_mut().push(name.into()))
    }

    fn map(&self, name: &str) -> Result<Map, String> {
        antics_import::map(name, &|path| self.read(path))
    }
}

/// All that came of compiling. None of it has been shown.
pub struct Built {
    pub bundle: Bundle,
    /// The files that the model names, and that could not be read.
    pub unread: Vec<String>,
    pub source: Source,
    pub program: Option<Arc<Program>>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Built {
    /// A model, or a chart if that is how `name` ends.
    pub fn new(name: &str, text: &[u8], read: Read) -> Built {
        if has_extension(name.as_ref(), "scxml") {
            return Built::chart(name, text);
        }
        let files = Gatherer { read, bundle: Bundle::new(name, text).into(), unread: RefCell::default() };
        let compiled = compile(&Source::decode(name, text), &files);
        Built {
            bundle: files.bundle.into_inner(),
            unread: files.unread.into_inner(),
            source: compiled.source,
            program: compiled.program.map(Arc::new),
            diagnostics: compiled.diagnostics,
        }
    }

    /// The model that an SCXML chart stands for.
    pub fn chart(name: &str, text: &[u8]) -> Built {
        let source = Source::decode(name, text);
        let (program, diagnostics) = match antics_import::scxml_program(&source) {
            Ok(program) => (Some(Arc::new(program)), Vec::new()),
            Err(refusals) => (None, refusals),
        };
        Built { bundle: Bundle::new(name, text), unread: Vec::new(), source, program, diagnostics }
    }

    /// It reads no file.
    pub fn from_bundle(bundle: &Bundle) -> Built {
        let read = |name: &str| bundle.file(name).map(Vec::from).ok_or("it is not in the recording".into());
        Built::new(&bundle.name, &bundle.text, &read)
    }

    /// The bundle's model, with some lines added at its end.
    pub fn extended(bundle: &Bundle, lines: &str) -> Built {
        let text = format!("{}\n{lines}", Source::decode(&bundle.name, &bundle.text).text());
        Built::from_bundle(&Bundle { text: text.into(), ..bundle.clone() })
    }

    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error)
    }
}
