use super::*;

#[test]
fn an_ant_is_followed_to_its_death_and_saved_by_an_edit() {
    let mut window = Window::example("colony");
    window.harness.get_by_label("State Dead").click_secondary();
    window.hasten(4);
    window.click("Play");
    window.until(|window| !window.run().is_playing);
    window.settle();
    let (ant, death) = (window.run().followed_id().unwrap(), window.run().now());
    window.expect("entered Dead");
    window.expect("`here == poison` was true".replace('`', "").as_str());
    window.step(3);
    window.expect("It is gone");
    window.click(&format!("Tick {death}: Dead"));
    assert_eq!(window.states(), "Dead");
    window.click("Back");
    window.expect("Did not fire: here == poison was false");
    window.click("Source");
    window.edit("here == poison", "false");
    assert_eq!(window.run().ticks(), (0, death - 1));
    window.step(3);
    assert!(window.run().followed_id() == Some(ant) && window.states() != "Dead");
    window.scrub_to(1);
    assert!(window.run().shown().program().source.text().contains("here == poison"));
}

#[test]
fn carrying_on_forgets_the_later_ticks_and_comes_to_the_same() {
    let mut window = Window::example("wolves");
    window.step(12);
    window.scrub_to(4);
    window.click("Carry on from here");
    window.click("Pause");
    assert!(!window.run().is_in_past() && window.run().series.ticks.is_sorted_by(|a, b| a + 1 == *b));
    assert_eq!(window.run().shown().state_hash(), window.unwatched().state_hash());
}

#[test]
fn the_buttons_go_from_change_to_change() {
    let model = "machine M { state A { after 5 ticks -> B }; state B { after 7 ticks -> A } }";
    let mut window = Window::file("m.antics", model);
    window.step(20);
    window.click("Why");
    for (button, tick, state) in
        [("Last change", 17, "B"), ("Last change", 12, "A"), ("Next change", 17, "B")]
    {
        window.click(button);
        assert_eq!((window.run().now(), &*window.states()), (tick, state));
    }
}

#[test]
fn it_pauses_on_a_fault_and_on_a_broken_always() {
    for (model, tick, words) in [
        ("machine M { var n = 9; tick { n -= 1; print(1 / n) } }", 9, "zero"),
        ("world { var n = 0; tick { n += 1 } }\nalways \"few\": world.n < 4", 4, "few"),
    ] {
        let mut window = Window::file("m.antics", model);
        window.click("Play");
        window.until(|window| !window.run().is_playing);
        assert_eq!(window.run().now(), tick);
        assert!(
            window.words().iter().any(|it| it.starts_with("Paused") && it.contains(words)),
            "{:?}",
            window.words()
        );
    }
}

#[test]
fn keys_play_step_and_restart_but_not_while_typing() {
    let mut window = Window::example("cycle");
    [Key::Period, Key::Period, Key::Period, Key::Comma].into_iter().for_each(|key| window.press(key));
    assert_eq!((window.run().now(), window.run().ticks().1), (2, 3));
    window.press(Key::R);
    assert_eq!(window.run().ticks(), (0, 0));
    window.click("Source text");
    window.press(Key::Space);
    assert!(!window.run().is_playing);
    window.command(Key::Enter);
    assert!(window.run().is_playing);
}

#[test]
fn a_tick_from_before_an_edit_is_told_in_the_model_that_ran_it() {
    let mut window =
        Window::file("m.antics", "world { var n = 0; tick { n += 1 } }\nalways \"few\": world.n < 4");
    window.step(4);
    window.edit("always", "#");
    window.click("Back");
    window.step(1);
    assert!(window.run().halt.as_ref().unwrap().text.contains("few"));
}

#[test]
fn an_agent_that_is_followed_late_has_its_whole_life() {
    let model = "world { start { spawn M }; after 45 ticks { spawn M } }\nmachine M { state A { after 20 ticks -> B }; state B { after 30 ticks -> A } }";
    let mut window = Window::file("m.antics", model);
    window.play_to(170);
    window.click("M#1");
    let changes = window.run().life.as_ref().unwrap().changes_around(170).0;
    let ticks: Vec<_> = changes.iter().filter(|it| !it.states.is_empty()).map(|it| it.tick).collect();
    assert_eq!(ticks, [45, 65, 95, 115, 145, 165]);
}
