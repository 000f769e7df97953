//! The stop condition. It is compiled into the model as one more `always`, which the engine checks after each tick.

use std::sync::Arc;

use antics_compile::{Program, Source, normalize};
use antics_engine::Bundle;
use antics_front::Built;

/// No `always` of the model's own has this description.
const DESCRIPTION: &str = "the sweep has not reached its stop condition";

/// The model with the condition, and the index of its `always`.
pub fn add(program: &Program, bundle: &Bundle, condition: &str) -> Result<(Arc<Program>, usize), String> {
    let wrong = |why: &str| format!("the stop condition `{condition}`: {why}");
    if condition.trim().is_empty() || condition.contains(['\n', '\r', '#', ';']) {
        return Err(wrong("write one condition, such as `ants == 0`"));
    } else if antics_front::has_extension(bundle.name.as_ref(), "scxml") {
        return Err(wrong("a chart cannot have one; convert it with `antics import`"));
    }
    let own = Source::decode(&bundle.name, &bundle.text);
    let compile = |condition: &str| {
        let text = format!("{}\nalways \"{DESCRIPTION}\": not ({condition})\n", own.text());
        let built = Built::from_bundle(&Bundle { text: text.into(), ..bundle.clone() });
        let why = built.errors().map(|error| [&*error.message, &*error.hint].join("; ")).next();
        built.program.ok_or_else(|| wrong(why.unwrap_or_default().trim_end_matches("; ")))
    };
    // A metric may have the name of a tile, as in `count(grass)`.
    let program =
        compile(&with_metrics(program, condition)).or_else(|why| compile(condition).map_err(|_| why))?;
    let index = program.invariants.iter().rposition(|invariant| invariant.description == DESCRIPTION);
    Ok((program, index.ok_or_else(|| wrong("write one condition"))?))
}

/// With each metric's name replaced by its code.
fn with_metrics(program: &Program, condition: &str) -> String {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    let (mut written, mut is_quoted) = (String::new(), false);
    for piece in condition.split_inclusive(|c| !is_in_name(c)) {
        let (word, after) = piece.split_at(piece.find(|c| !is_in_name(c)).unwrap_or(piece.len()));
        let is_member = written.ends_with('.') && !written.ends_with("..");
        let is_bare = !(is_quoted || is_member || after == "(");
        match program.metrics.iter().find(|metric| is_bare && metric.name == normalize(word)) {
            Some(metric) => written += &format!("({})", program.source.text()[metric.span.range()].trim()),
            None => written += word,
        }
        written += after;
        is_quoted ^= after == "\"";
    }
    written
}
