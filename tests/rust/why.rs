//! Each line `#? Ant#3 212` of a model in `tests/why` asks why, and the answers are kept as a snapshot.

use antics_engine::Options;

use crate::harness::{files, program, root, start};

fn answers(name: &str, text: &str) -> String {
    let mut sim = start(&program(name, text), 1, "", Options::default());
    sim.keep_history(1 << 24).unwrap();
    (0..20).for_each(|_| sim.tick());
    let hash = sim.state_hash();
    let answers =
        text.lines().filter_map(|line| line.strip_prefix("#? ")?.split_once(' ')).map(|(agent, tick)| {
            let why = sim.anyone_named(agent).and_then(|agent| sim.why(agent, tick.parse().unwrap()));
            why.map_or_else(|refusal| format!("refused: {refusal}"), |why| why.to_string())
        });
    let answers = Vec::from_iter(answers).join("\n\n----\n\n");
    assert_eq!(sim.state_hash(), hash);
    answers
}

#[test]
fn each_way_that_a_rule_can_go_is_explained() {
    for (name, text) in files("tests/why", "antics") {
        let mut settings = insta::Settings::clone_current();
        settings.set_snapshot_path("../why");
        settings.set_prepend_module_to_snapshot(false);
        settings.set_omit_expression(true);
        settings.bind(|| insta::assert_snapshot!(name.trim_end_matches(".antics"), answers(&name, &text)));
    }
}

#[test]
fn the_manual_shows_a_real_answer() {
    let read = |name| std::fs::read_to_string(root().join(name)).unwrap();
    let page = read("docs/saves.md");
    let shown = page.split("```text\n").nth(1).unwrap().split("```").next().unwrap();
    assert!(answers("conditions.antics", &read("tests/why/conditions.antics")).contains(shown));
}

#[test]
fn of_many_rivals_the_one_that_took_the_last_share_is_named() {
    let text = "world { var left = 20; var last: M?; start { repeat 60 { spawn M } } }
        machine M { state A { when world.left > 0 -> B { world.left -= 1; world.last = self } }; state B }
        metric last = world.last";
    let mut sim = start(&program("rivals", text), 3, "", Options::default());
    sim.keep_history(1 << 24).unwrap();
    sim.tick();
    let wanted = format!(
        "lost its turn to {}: `world.left > 0` was false: world.left = 0",
        sim.metrics().remove(0).unwrap()
    );
    let agents = sim.agents(sim.kind_named("M").unwrap());
    let rules = Vec::from_iter(agents.map(|agent| sim.why(agent.id(), 1).unwrap().rules.remove(0)));
    assert_eq!(rules.iter().filter(|rule| rule.fired).count(), 20);
    assert_eq!(rules.iter().filter(|rule| rule.reason == wanted).count(), 40, "{rules:#?}");
}
