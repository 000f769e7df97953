//! `antics play`.

use std::io::{IsTerminal, stdout};

use crate::arguments::Play;
use crate::console::{self, Failure, cause, grouped};
use crate::model;
use crate::start::{Cast, settings, start};

pub fn play(Play { start: arguments, .. }: &Play) -> Result<(), Failure> {
    let prepared = model::load(&arguments.model)?;
    let (program, sim) = (&prepared.program, start(&prepared, arguments, Cast::OneOfEach)?.sim);
    if !stdout().is_terminal() {
        return Err(Failure::Usage(
            "`play` needs a terminal; without one, try `antics run` with `--gif`".into(),
        ));
    }
    let title = arguments.model.file_stem().unwrap_or_default().to_string_lossy();
    let restart = |seed| {
        antics_engine::Sim::start(program.clone(), seed, &settings(program, arguments).0, arguments.options())
            .map_err(|failure| failure.diagnostic(program).message)
    };
    let summary = antics_play::play(&title, sim, restart)
        .map_err(|error| Failure::File(format!("cannot use the terminal: {}", cause(&error))))?;

    // The screen that showed them is gone, and had no room for their source lines.
    for run in summary.troubles.chunk_by(|a, b| a.0 == b.0) {
        console::say(&format!("with seed {}:", run[0].0));
        let diagnostics = run.iter().filter_map(|(_, report)| report.diagnostic(program));
        diagnostics.for_each(|diagnostic| console::show(&program.source, &diagnostic));
    }
    if summary.unlisted > 0 {
        console::say(&format!("and {} more", grouped(summary.unlisted)));
    }
    if summary.troubles.is_empty() { Ok(()) } else { Err(Failure::Model) }
}
