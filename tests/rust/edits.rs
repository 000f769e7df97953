//! Runs each case in `tests/edits`.
//!
//! A case starts with `#==`. It has a model; a line `#-- after 3 ticks`; and the model as it is then reloaded, which
//! runs for 10 ticks more. Its `#~` lines are all that is lost, and its `#>` lines all that is told after the reload.

use antics_engine::{Sim, Terms};

use crate::harness::{bundle, engines, files, program, start, told};

fn run(case: &str) {
    let (title, case) = case.split_once('\n').unwrap();
    let (before, rest) = case.split_once("#-- after ").unwrap();
    let (ticks, after) = rest.split_once('\n').unwrap();
    let marked = |mark| {
        Vec::from_iter(after.lines().filter_map(move |line| line.trim_start().strip_prefix(mark))).join("\n")
    };
    let (old, new) = (program(title, before), program(title, after));
    for options in engines().into_iter().take(2) {
        let mut sim = start(&old, 1, "", options);
        (0..ticks.split(' ').next().unwrap().parse().unwrap()).for_each(|_| sim.tick());
        let strict =
            Sim::load(new.clone(), &sim.save(), &Terms { is_strict: true, ..Terms::default() }, options);
        let (hash, carried) = (sim.state_hash(), sim.reload(new.clone(), &bundle(after), &Terms::default()));
        let losses = match carried {
            Ok(carried) => Vec::from_iter(carried.losses.iter().map(ToString::to_string)).join("\n"),
            Err(error) => {
                format!("refused: {}", Some(error.cause(&new)).filter(|_| sim.state_hash() == hash).unwrap())
            }
        };
        (0..10).for_each(|_| sim.tick());
        assert_eq!([&losses, &told(&mut sim).join("\n")], [&marked("#~ "), &marked("#> ")], "{title}");
        assert_eq!(strict.is_ok(), losses.is_empty(), "{title}");
    }
}

#[test]
fn runs_survive_edits_as_they_say() {
    let files = files("tests/edits", "antics");
    let cases = Vec::from_iter(files.iter().flat_map(|(_, text)| text.split("#== ").skip(1)));
    let failed = Vec::from_iter(
        cases
            .iter()
            .filter(|case| std::panic::catch_unwind(|| run(case)).is_err())
            .map(|case| case.lines().next()),
    );
    assert!(failed.is_empty() && cases.len() > 30, "of {}: {failed:?}", cases.len());
}
