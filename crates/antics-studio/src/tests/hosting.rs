use super::*;

#[test]
fn a_guard_is_tried_without_its_game() {
    let mut window = Window::example("guard");
    window.fill("at of noise", "3, 4");
    window.click("Send noise");
    window.step(1);
    assert_eq!(window.states(), "Search");
    window.expect("move_to((3.0, 4.0), 90.0)");
    window.click("Finish move_to");
    window.step(1);
    window.expect("Guard#0 calls play(\"look_around\")");
    window.click("sees_player");
    window.step(1);
    assert_eq!(window.states(), "Hunt");
    window.scrub_to(1);
    window.step(2);
    assert_eq!(window.states(), "Hunt");
}

#[test]
fn a_variable_is_edited_and_a_wrong_value_is_refused() {
    let model = "machine M { var hp = 30; var at = cell(0, 0); state A { when hp <= 0 -> B }; state B } # allow(unused, dead_end)";
    let mut window = Window::file("m.antics", model);
    window.click("Why");
    window.step(1);
    window.expect("hp = 30");
    window.fill("at", "true");
    assert!(window.studio().desk.notice.as_ref().unwrap().is_error);
    window.fill("hp", "-2");
    window.step(1);
    window.expect("M#0 on tick 2: A → B");
}
