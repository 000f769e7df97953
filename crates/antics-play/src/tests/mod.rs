//! Drives a player with keys and time, and reads its screen.

mod reloading;

use std::sync::Arc;
use std::time::Duration;

use antics_compile::{Source, Sources, compile};
use antics_engine::{Bundle, Options, Sim};
use antics_examples::Example;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::style::Color;

use crate::colors::Colors;
use crate::keys::Action;
use crate::player::Player;
use crate::{Edition, Live, Show, Watch};

struct Art;

impl Sources for Art {
    fn read(&self, _: &str) -> Result<Vec<u8>, String> {
        Ok(Example::named("colony").unwrap().files[0].1.to_vec())
    }
}

/// `model` is an example's name, or a model's text.
fn player(model: &str, colors: Colors) -> Player<'static> {
    let source = Source::new("test.antics", Example::named(model).map_or(model, |example| example.text));
    let compiled = compile(&source, &Art);
    let program = Arc::new(compiled.program.unwrap_or_else(|| panic!("{:?}", compiled.diagnostics)));
    let sim = Sim::start(program.clone(), 1, &[], Options::default()).unwrap();
    let edition = Edition { program, bundle: Bundle::default(), settings: Vec::new(), warnings: Vec::new() };
    let live = Live::new(sim, edition, Options::default(), Watch::default(), || unreachable!());
    Player::new("test", Show::Live(live.into()), colors)
}

fn press(player: &mut Player, keys: &str) {
    for key in keys.chars() {
        assert!(player.act(Action::of(KeyCode::Char(key).into()).unwrap()).is_continue());
    }
}

fn wait(player: &mut Player, seconds: u32) {
    for _ in 0..seconds * 8 {
        player.advance(Duration::from_millis(125), || true);
    }
}

fn screen(player: &mut Player, width: u16, height: u16) -> Buffer {
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal.draw(|frame| player.draw(frame.buffer_mut())).unwrap().buffer.clone()
}

/// The screen of 80 x 24, with each run of spaces as one.
fn text(player: &mut Player) -> String {
    let screen = screen(player, 80, 24);
    let rows = screen.content.chunks(80).map(|row| row.iter().map(|cell| cell.symbol()).collect::<String>());
    rows.map(|row| row.split_whitespace().collect::<Vec<_>>().join(" ") + "\n").collect()
}

#[track_caller]
fn shows(player: &mut Player, all: &[&str]) {
    let text = text(player);
    all.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in\n{text}"));
}

#[test]
fn the_whole_colony_fits_a_standard_terminal() {
    let mut player = player("colony", Colors::None);
    shows(
        &mut player,
        &["tick 0 seed 1 speed 1x", "Forage 4", "GoHome 0", "poison", "deliveries 0", "q quit"],
    );
    assert_eq!(text(&mut player).lines().filter(|line| line.starts_with('#')).count(), 36 / 2);
    shows(&mut player, &[&"#".repeat(45)]);
    assert_eq!(player.lens.unwrap().label(), None);
}

#[test]
fn only_the_colours_that_the_terminal_has_are_used() {
    for model in ["colony", "chase", "cycle"] {
        let used = |colors| {
            let screen = screen(&mut player(model, colors), 80, 24);
            screen
                .content
                .iter()
                .flat_map(|cell| [cell.fg, cell.bg])
                .filter(|&c| c != Color::Reset)
                .collect::<Vec<_>>()
        };
        assert_eq!(used(Colors::None), []);
        assert!(used(Colors::Indexed).iter().all(|color| matches!(color, Color::Indexed(_))));
        assert!(used(Colors::True).iter().any(|color| matches!(color, Color::Rgb(..))));
    }
}

#[test]
fn time_follows_the_rate_and_the_keys() {
    let mut player = player("colony", Colors::True);
    let mut after = |keys| {
        press(&mut player, keys);
        wait(&mut player, 2);
        (player.sim().seed(), player.sim().now())
    };
    let seen = ["", "+", " ", "..", "r", "n-- "].map(&mut after);
    assert_eq!(seen, [(1, 16), (1, 48), (1, 48), (1, 50), (1, 0), (2, 8)]);
}

#[test]
fn a_seed_that_cannot_start_leaves_the_run_as_it_is() {
    let mut player = player("world { var n = 0; start { n = 1 // random(-2..0) } }", Colors::True);
    for _ in 0..40 {
        press(&mut player, "n.");
    }
    let seed = player.sim().seed();
    shows(&mut player, &[&format!("cannot start with seed {}: the world cannot start: division", seed + 1)]);
    assert!(player.sim().now() > 1);
}

#[test]
fn slow_ticks_give_way_to_keys() {
    let mut player = player("cycle", Colors::True);
    press(&mut player, "++++++++++++");
    assert!(player.advance(Duration::from_secs(1), || false));
    assert_eq!(player.sim().now(), 1);
}

#[test]
fn the_timer_bar_shrinks() {
    let mut player = player("cycle", Colors::None);
    shows(&mut player, &["Chase 120 ticks left", &"━".repeat(76)]);
    wait(&mut player, 3);
    shows(&mut player, &["Scatter 60 ticks left", &format!("\n{}{}\n", "━".repeat(38), "─".repeat(38))]);
}

#[test]
fn a_long_list_of_states_turns_to_the_active_one_unless_it_is_scrolled() {
    let states: String = (0..90).map(|n| format!("state S{n} {{ after 1s -> S80 }}\n")).collect();
    let mut player = player(&format!("machine A {{\n{states}}}"), Colors::None);
    shows(&mut player, &["S0 60 ticks left ━━━", "70 more lines"]);
    wait(&mut player, 1);
    shows(&mut player, &["S80 60 ticks left ━━━"]);
    press(&mut player, "[[[[[");
    assert!(!text(&mut player).contains("S80"));
}

#[test]
fn the_first_fault_pauses_and_is_reported_once() {
    let model = "machine A {\n var n = 5\n tick { n -= 1; print(n); n += 0 // n }\n}";
    let mut player = player(model, Colors::True);
    wait(&mut player, 1);
    shows(&mut player, &["tick 5 ", "paused", "A#0: 1", "line 3: A#0 stopped on tick 5: division by zero"]);
    press(&mut player, " ");
    wait(&mut player, 1);
    assert!(player.sim().now() >= 65 && !player.paused);
    press(&mut player, "r");
    wait(&mut player, 1);
    assert_eq!((player.sim().now(), player.summary.troubles.len()), (5, 1));
}

#[test]
fn following_passes_on_when_an_agent_is_gone() {
    let model = "world { size 500, 500; start { spawn A(1s) at cell(3, 3); spawn A(9s) at cell(480, 490) } }
        machine A(life: duration) { state Old { after life { despawn self } } }";
    let mut player = player(model, Colors::True);
    text(&mut player);
    press(&mut player, "fzzzz");
    shows(&mut player, &["A#0 Old", "60 ticks left", " 0,0 to "]);
    wait(&mut player, 2);
    shows(&mut player, &["A#0 is gone", "A#1 Old", "420 ticks left", " to 486,495"]);
}

#[test]
fn a_models_text_cannot_steer_the_terminal() {
    let model = "machine A { state `a\u{9b}b` { enter { print(\"x\u{1b}[2Jy\") } } }";
    shows(&mut player(model, Colors::True), &["a\u{fffd}b", "x\u{fffd}[2Jy"]);
}

#[test]
fn no_size_or_zoom_breaks_the_layout_or_changes_the_run() {
    let wide = "world { size 9, 7; tile 草 \".\"; start { spawn 蟻 at cell(8, 6) } }
        machine 蟻 { look glyph \"蟻\"; state とてもとてもとてもとても長い名前 { every 2s { print(\"はい\") } } }";
    let deep = &format!("machine A {{ {} after 1s {{}} {} }}", "state S { ".repeat(12), "}".repeat(12));
    for model in ["colony", "chase", "cycle", wide, deep] {
        for colors in [Colors::None, Colors::True] {
            let (mut watched, mut unwatched) = (player(model, colors), player(model, colors));
            for key in "fzlzjzz?x]xx0F".chars() {
                press(&mut watched, &format!("{key}."));
                press(&mut unwatched, ".");
                for (width, height) in [(0, 0), (1, 1), (2, 3), (16, 4), (56, 2), (56, 5), (57, 9), (131, 43)]
                {
                    screen(&mut watched, width, height);
                }
            }
            assert_eq!(watched.sim().state_hash(), unwatched.sim().state_hash());
        }
    }
}

#[test]
fn escape_closes_the_help_before_it_quits() {
    let mut player = player("cycle", Colors::True);
    press(&mut player, "?");
    shows(&mut player, &["restart with the next seed"]);
    let escape = Action::of(KeyCode::Esc.into()).unwrap();
    assert!(player.act(escape).is_continue() && player.act(escape).is_break());
    assert_eq!(Action::of(KeyEvent::new(KeyCode::Char('c'), KeyModifiers::CONTROL)), Some(Action::Quit));
}

#[test]
fn a_model_takes_its_keys_for_a_moment_each() {
    let model = "world { size 30, 5; start { spawn Hero at cell(0, 0) } }
        machine Hero {
          input move: cell from keys.arrows
          input dig: bool from keys.space
          tick { step(move); if dig { step(cell(0, 1)) } }
        }";
    let mut player = player(model, Colors::True);
    let hero = |player: &Player| player.sim().agents(antics_engine::MachineId(1)).next().unwrap().pos();
    assert!(player.press(KeyCode::Right.into()).is_continue());
    wait(&mut player, 1);
    assert_eq!(hero(&player), Some([9, 0]));
    assert!(player.press(KeyCode::Char(' ').into()).is_continue());
    wait(&mut player, 1);
    assert_eq!((hero(&player), player.paused), (Some([9, 4]), false));
    assert!(player.press(KeyCode::Char('q').into()).is_break());
}
