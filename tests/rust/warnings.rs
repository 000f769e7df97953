//! The warnings as a whole: no false alarms, the manual's page, and files that are shared or broken.

use antics_compile::{Lint, NoSources, Source, Sources, compile};

use crate::harness::{Folder, files, root};

/// Each as `line: name`.
fn warnings(text: &str, files: &dyn Sources) -> Vec<String> {
    let compiled = compile(&Source::new("model.antics", text), files);
    let named = compiled.diagnostics.iter().filter_map(|found| Some((found.span, found.name?)));
    named.map(|(span, name)| format!("{}: {name}", compiled.source.line(span))).collect()
}

fn page(name: &str) -> String {
    std::fs::read_to_string(root().join("docs").join(name)).unwrap()
}

fn examples(page: &str) -> impl Iterator<Item = &str> {
    page.split("```antics\n").skip(1).map(|rest| rest.split("```").next().unwrap())
}

#[test]
fn the_gallery_has_none() {
    for folder in ["examples", "examples/new", "tests/founding", "tests/classics"] {
        for (name, text) in files(folder, "antics") {
            let compiled = compile(&Source::new(&name, &text), &Folder(root().join(folder)));
            assert_eq!(compiled.diagnostics, [], "{name}");
        }
    }
}

#[test]
fn the_manual_has_only_those_that_it_marks() {
    for (name, page) in files("docs", "md") {
        for text in examples(&page) {
            let marks = (1..).zip(text.lines()).filter_map(|(number, line)| {
                Some(format!("{number}: {}", line.split_once("# warning: ")?.1))
            });
            assert_eq!(warnings(text, &NoSources), Vec::from_iter(marks), "{name}:\n{text}");
        }
    }
}

#[test]
fn the_manual_lists_every_name() {
    let page = page("warnings.md");
    for lint in Lint::ALL {
        assert!(page.contains(&format!("| `{}` |", lint.name())), "{lint:?}");
    }
}

const LIBRARY: &str = "event spare
param unread = 1
fn helper() { send spare }
part Steps { state One; state Two; enter { raise spare } }
part Other { state One }";

struct Library;

impl Sources for Library {
    fn read(&self, _: &str) -> Result<Vec<u8>, String> {
        Ok(LIBRARY.into())
    }
}

#[test]
fn what_a_library_offers_need_not_be_used() {
    assert_eq!(warnings("use \"lib.antics\"\nmachine M { state A = Steps }", &Library), [""; 0]);
    assert_eq!(
        warnings("use \"lib.antics\"\nmachine M { enter { raise spare } }", &Library),
        ["2: unhandled_event"]
    );
    // Alone, it is told only that its parts have not been checked.
    assert_eq!(warnings(LIBRARY, &NoSources), ["4: unused", "5: unused"]);
}

#[test]
fn a_broken_model_gets_no_echoes() {
    let model = "param n = 1 in 0..5\nmachine M { state A { after 1s -> Bee }; state Bee }";
    assert_eq!(warnings(model, &NoSources), ["1: unused", "2: dead_end"]);
    for (from, to) in [("-> Bee", "-> Be"), ("-> Bee", "Bee"), ("n = 1", "n = 9")] {
        assert_eq!(warnings(&model.replace(from, to), &NoSources), [""; 0], "{to}");
    }
}
