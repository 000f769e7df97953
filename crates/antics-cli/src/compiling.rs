//! Says what came of compiling a model.

use std::sync::Arc;

use antics_compile::{Program, Severity};
pub use antics_front::Built;

use crate::console::{self, Failure, counted};

/// More messages than this about one file help nobody.
pub const MOST_MESSAGES: usize = 100;

pub trait Told {
    /// A line each.
    fn warnings(&self) -> Vec<String>;

    /// The program, or its first error on one line.
    fn program(&self) -> Result<Arc<Program>, String>;

    /// Shows all that the compiler has to say.
    fn show(&self) -> Result<Arc<Program>, Failure>;
}

impl Told for Built {
    fn warnings(&self) -> Vec<String> {
        let warnings = self.diagnostics.iter().filter(|diagnostic| diagnostic.severity != Severity::Error);
        warnings.take(MOST_MESSAGES).map(|warning| console::placed(&self.source, warning)).collect()
    }

    fn program(&self) -> Result<Arc<Program>, String> {
        self.program.clone().ok_or_else(|| {
            let mut errors = self.errors();
            let first = errors.next().map(|first| console::placed(&self.source, first)).unwrap_or_default();
            match errors.count() {
                0 => first,
                more => format!("{first} (and {})", counted(more as u64, "more error")),
            }
        })
    }

    fn show(&self) -> Result<Arc<Program>, Failure> {
        let shown = self.diagnostics.iter().take(MOST_MESSAGES);
        shown.for_each(|diagnostic| console::show(&self.source, diagnostic));
        self.program.clone().ok_or_else(|| {
            let cut = if self.diagnostics.len() > MOST_MESSAGES {
                format!("; the first {MOST_MESSAGES} are shown")
            } else {
                String::new()
            };
            let errors = counted(self.errors().count() as u64, "error");
            console::say(&format!("{} has {errors}{cut}", console::printable(self.source.name())));
            Failure::Model
        })
    }
}
