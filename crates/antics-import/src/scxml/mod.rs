//! SCXML: `read` makes a `chart` of the XML, `study` works out what that leaves unsaid, and `write` gives the model.

mod chart;
mod read;
mod script;
mod study;
mod write;

use antics_compile::{Diagnostic, Lint, NoSources, Program, Severity, Source, Span, compile};

/// The warnings that speak of a chart as it was drawn. One line allows those that it gets, and its author may remove that.
const OF_THE_CHART: [Lint; 6] =
    [Lint::Unreachable, Lint::DeadEnd, Lint::HiddenRule, Lint::Swapping, Lint::UnhandledEvent, Lint::Unused];

/// What cannot be carried over. Each phase goes on after a refusal, so that one run names them all.
#[derive(Default)]
struct Refusals(Vec<Diagnostic>);

impl Refusals {
    fn add(&mut self, span: Span, message: impl Into<String>, hint: impl Into<String>) {
        self.0.push(Diagnostic::error(span, message, hint));
    }

    fn or<T>(mut self, value: T) -> Result<T, Vec<Diagnostic>> {
        self.0.sort_by(|a, b| (a.span, &a.message).cmp(&(b.span, &b.message)));
        self.0.dedup();
        if self.0.is_empty() { Ok(value) } else { Err(self.0) }
    }
}

pub fn import(source: &Source) -> Result<Program, Vec<Diagnostic>> {
    let chart = read::chart(source)?;
    let (mut text, mut places) = write::model(&chart, source.name())?;
    let mut compiled = compile(&Source::made_from(&text, source, places.clone()), &NoSources);
    let is_found = |name: &&str| compiled.diagnostics.iter().any(|found| found.name == Some(name));
    let allowed: Vec<&str> = OF_THE_CHART.into_iter().map(Lint::name).filter(is_found).collect();
    if !allowed.is_empty() {
        text.insert_str(0, &format!("# allow({})\n\n", allowed.join(", ")));
        places.splice(..0, [Span::default(); 2]);
        compiled = compile(&Source::made_from(&text, source, places.clone()), &NoSources);
    }
    compiled.program.ok_or_else(|| {
        // What is left for the compiler to find is mostly its own limits.
        let (plain, mut refusals) = (Source::new("", &text), Refusals::default());
        for error in compiled.diagnostics.iter().filter(|found| found.severity == Severity::Error) {
            let place = places.get(plain.line(error.span) - 1).copied().unwrap_or_default();
            refusals.add(place, format!("this cannot be carried over: {}", error.message), &error.hint);
        }
        refusals.0
    })
}
