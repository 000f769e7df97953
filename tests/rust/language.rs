//! Runs each model in `tests/language`, and each example in the manual, on every engine.
//!
//! A line `#> 3: text` says that the model prints `text` on tick 3. Together those lines are all that
//! it prints, and all that goes wrong. A model runs for 10 ticks, unless a line says `# ticks: 25`.
//! Its `test` blocks must pass too; a model that has those and no `#>` line is not run by itself.

use crate::harness::{assert_tests_pass, engines, files, program, root, start, told};

fn run(name: &str, text: &str) {
    let marked = |mark| text.lines().filter_map(move |line| line.trim_start().strip_prefix(mark));
    let ticks = marked("# ticks: ").next().map_or(10, |ticks: &str| ticks.parse().unwrap());
    let (program, expected) = (program(name, text), marked("#> ").collect::<Vec<_>>());
    engines().into_iter().for_each(|options| assert_tests_pass(&program, options));
    if expected.is_empty() && !program.tests.is_empty() {
        return;
    }
    let hashes = engines().map(|options| {
        let mut sim = start(&program, 1, "", options);
        (0..ticks).for_each(|_| sim.tick());
        assert_eq!(told(&mut sim).join("\n"), expected.join("\n"), "{name}, with {options:?}");
        sim.state_hash()
    });
    assert!(hashes.iter().all(|hash| *hash == hashes[0]), "{name}: {hashes:?}");
}

#[test]
fn models_print_what_they_say() {
    let failed = |(name, text): &(String, String)| {
        assert!(text.contains("#> ") || text.contains("expect "), "{name} expects nothing");
        std::panic::catch_unwind(|| run(name, text)).is_err()
    };
    let failures: Vec<String> =
        files("tests/language", "antics").into_iter().filter(failed).map(|(name, _)| name).collect();
    assert!(failures.is_empty(), "{failures:?}");
}

fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split(&format!("```{language}\n")).skip(1).map(|rest| rest.split("```").next().unwrap()).collect()
}

#[test]
fn the_examples_in_the_manual_run() {
    let pages = files("docs", "md");
    let examples: Vec<_> = pages
        .iter()
        .flat_map(|(name, page)| blocks(page, "antics").into_iter().map(move |text| (name, text)))
        .collect();
    assert!(examples.len() >= 5, "only {} examples were found", examples.len());
    examples.iter().for_each(|(name, text)| run(name, text));
}

#[test]
fn the_readme_shows_the_colonys_ant_in_full() {
    let readme = std::fs::read_to_string(root().join("README.md")).unwrap();
    let colony = antics_examples::Example::named("colony").unwrap().text;
    let ant = &colony[colony.find("machine Ant").unwrap()..colony.find("\nmetric").unwrap()];
    assert_eq!(blocks(&readme, "antics"), [ant]);
}
