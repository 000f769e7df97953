//! Compiles each model in `tests/mistakes`. Each `#! words` says that its line gets a message with
//! those words in it, and no other line gets any. The messages in full are kept as snapshots.

use antics_compile::{NoSources, Source, compile};

use crate::harness::files;

#[test]
fn every_mistake_gets_one_message() {
    let mut wrong = Vec::new();
    for (name, marked) in files("tests/mistakes", "antics") {
        let (mut text, mut expected) = (String::new(), Vec::new());
        for (number, line) in (1..).zip(marked.lines()) {
            let mut parts = line.split(" #! ");
            text += &format!("{}\n", parts.next().unwrap());
            expected.extend(parts.map(|words| (number, words)));
        }
        let source = Source::new(&name, &text);
        let compiled = compile(&source, &NoSources);
        assert_eq!(compiled.program.is_some(), name.starts_with("lints"), "whether {name} compiles");
        for found in &compiled.diagnostics {
            let line = source.line(found.span);
            match expected.iter().position(|&(number, words)| number == line && found.message.contains(words))
            {
                Some(index) if !found.hint.is_empty() => drop(expected.remove(index)),
                _ => wrong.push(format!("{name}:{line}: unexpected: {}", found.message)),
            }
        }
        wrong.extend(expected.iter().map(|(line, words)| format!("{name}:{line}: missing: {words}")));
        let rendered: Vec<_> = compiled.diagnostics.iter().map(|found| source.render(found, false)).collect();
        insta::with_settings!({ snapshot_path => "../mistakes", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name.trim_end_matches(".antics"), rendered.join("\n\n"));
        });
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
