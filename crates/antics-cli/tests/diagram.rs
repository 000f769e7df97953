//! `antics diagram`, through the real binary.

mod folder;

use folder::Folder;

const TWO: &str = r##"
machine Cat { state Nap { look color "#123456"; after 1s -> Prowl }; state Prowl }
machine Dog { state Bark }
machine Bone {}
"##;

#[test]
fn the_name_of_the_file_or_a_flag_gives_the_format() {
    let folder = Folder::with(&[]);
    for (format, start) in [("svg", "<svg "), ("dot", "digraph {"), ("mmd", "stateDiagram-v2")] {
        let ran = folder.run(&format!("diagram colony -o ant.{format}"));
        assert_eq!((ran.status, &*ran.out, &*ran.err), (0, "", ""));
        let written = folder.read(&format!("ant.{format}"));
        assert!(written.starts_with(start) && written.contains("Thirsty"), "{written}");
        assert_eq!(folder.run(&format!("diagram colony -o - --format {format}")).out, written);
    }
    assert_eq!(folder.run("diagram colony").out, folder.read("ant.svg"));
}

#[test]
fn it_draws_the_machines_that_have_states_or_those_that_are_named() {
    let folder = Folder::with(&[
        ("two.antics", TWO),
        ("bare.antics", "machine Bone {}"),
        ("empty.antics", "world {}"),
    ]);
    for (line, title) in [
        ("two.antics", "Cat, Dog"),
        ("two.antics --machine Dog", "Dog"),
        ("two.antics --machine Bone --machine world", "Bone, world"),
        ("bare.antics", "Bone"),
        ("empty.antics", "world"),
    ] {
        let ran = folder.run(&format!("diagram {line}"));
        assert!(ran.out.contains(&format!("<title>{title}</title>")), "{line}: {}{}", ran.out, ran.err);
    }
    assert!(folder.run("diagram two.antics").out.contains(r##"stroke="#123456""##));
}

#[test]
fn it_draws_a_chart() {
    let chart = r#"<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">
        <state id="shut"><transition event="push" target="open"/></state><final id="open"/></scxml>"#;
    let out = Folder::with(&[("door.scxml", chart)]).run("diagram door.scxml").out;
    assert!([">shut<", ">open<", ">on push<"].iter().all(|text| out.contains(text)), "{out}");
}

#[test]
fn a_mistake_is_explained_and_writes_nothing() {
    let folder = Folder::with(&[("two.antics", TWO), ("bad.antics", "machine M { after 1s -> Nowhere }")]);
    folder.fails("diagram two.antics -o two.png", 2, &["`two.png`", ".svg, .dot or .mmd"]);
    folder.fails("diagram two.antics --machine Dogg -o a.svg", 2, &["did you mean `Dog`?"]);
    folder.fails("diagram two.antics --machine Elephant -o a.svg", 2, &["world, Cat, Dog, Bone"]);
    folder.fails("diagram two.antics --format dot -o two.antics", 2, &["a file of the model"]);
    folder.fails("diagram two.antics -o nowhere/a.svg", 1, &["cannot write `nowhere/a.svg`"]);
    folder.fails("diagram bad.antics -o a.svg", 1, &["Nowhere"]);
    assert_eq!(folder.names(), ["bad.antics", "two.antics"]);
    assert_eq!(folder.read("two.antics"), TWO);
}

#[test]
fn the_picture_in_the_manual_is_current() {
    let picture = include_str!("../../../docs/images/guard-diagram.svg");
    let drawn = Folder::with(&[]).run("diagram guard").out;
    assert!(drawn.lines().eq(picture.lines()), "run `antics diagram guard -o docs/images/guard-diagram.svg`");
}
