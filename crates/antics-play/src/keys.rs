//! What each key does, and the hints that say so.

use antics_compile::Program;
use antics_compile::program::Keys;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

use crate::controls::takes;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Quit,
    /// Closes the help, or quits if it is not open.
    Back,
    Pause,
    Step,
    /// Doubles the speed so many times.
    Speed(i32),
    Restart,
    NextSeed,
    Rewind,
    Zoom(isize),
    Fit,
    Pan(isize, isize),
    Scroll(isize),
    FollowNext,
    FollowPrevious,
    Help,
}

impl Action {
    pub fn of(key: KeyEvent) -> Option<Action> {
        if key.kind == KeyEventKind::Release {
            return None;
        }
        if key.modifiers == KeyModifiers::CONTROL {
            return (key.code == KeyCode::Char('c')).then_some(Action::Quit);
        }
        Some(match key.code {
            KeyCode::Char('q' | 'Q') => Action::Quit,
            KeyCode::Esc => Action::Back,
            KeyCode::Char(' ' | 'p') => Action::Pause,
            KeyCode::Char('.' | 's') => Action::Step,
            KeyCode::Char('+' | '=') => Action::Speed(1),
            KeyCode::Char('-' | '_') => Action::Speed(-1),
            KeyCode::Char('r') => Action::Restart,
            KeyCode::Char('n') => Action::NextSeed,
            KeyCode::Char('b') | KeyCode::Backspace => Action::Rewind,
            KeyCode::Char('z') => Action::Zoom(1),
            KeyCode::Char('x') => Action::Zoom(-1),
            KeyCode::Char('0') | KeyCode::Home => Action::Fit,
            KeyCode::Left | KeyCode::Char('h') => Action::Pan(-1, 0),
            KeyCode::Right | KeyCode::Char('l') => Action::Pan(1, 0),
            KeyCode::Up | KeyCode::Char('k') => Action::Pan(0, -1),
            KeyCode::Down | KeyCode::Char('j') => Action::Pan(0, 1),
            KeyCode::PageUp | KeyCode::Char('[') => Action::Scroll(-4),
            KeyCode::PageDown | KeyCode::Char(']') => Action::Scroll(4),
            KeyCode::Tab | KeyCode::Char('f') => Action::FollowNext,
            KeyCode::BackTab | KeyCode::Char('F') => Action::FollowPrevious,
            KeyCode::Char('?') | KeyCode::F(1) => Action::Help,
            _ => return None,
        })
    }
}

/// The bottom line's hints. A narrow terminal drops those before the last two, from the right.
pub fn hints(program: &Program, paused: bool, is_live: bool) -> Vec<(&'static str, &'static str)> {
    let (grid, is_free) = (program.has_grid(), |code| !is_live || !takes(program, code));
    let steering = [(Keys::Arrows, "arrows"), (Keys::Wasd, "wasd")].into_iter();
    let mut hints: Vec<_> = steering
        .filter(|(keys, _)| is_live && program.keys.iter().any(|it| it.keys == *keys))
        .map(|(_, name)| (name, "move"))
        .collect();
    let pause = if is_free(KeyCode::Char(' ')) { "space" } else { "p" };
    hints.extend([(pause, if paused { "play " } else { "pause" }), (".", "step"), ("+/-", "speed")]);
    hints.extend(grid.then_some(("z/x", "zoom")));
    hints.extend([("f", "follow"), ("r", "restart"), ("b", "back")]);
    hints.extend(is_live.then_some(("n", "next seed")));
    hints.extend(grid.then_some((if is_free(KeyCode::Up) { "arrows" } else { "hjkl" }, "pan")));
    hints.retain(|(key, _)| key.len() > 1 || key.chars().all(|key| is_free(KeyCode::Char(key))));
    hints.extend([("?", "help"), ("q", "quit")]);
    hints
}

pub const HELP: &[(&str, &str)] = &[
    ("space", "pause or play"),
    (".", "step one tick"),
    ("b", "go back a second (also Backspace)"),
    ("+ -", "faster, slower"),
    ("r", "restart with the same seed"),
    ("n", "restart with the next seed"),
    ("z x", "zoom in, zoom out"),
    ("arrows", "pan (also h j k l)"),
    ("0", "show all, and follow no one"),
    ("f F", "follow the next, the previous agent"),
    ("[ ]", "scroll a long list of states"),
    ("?", "open or close this help"),
    ("q", "quit (also Esc, Ctrl-C)"),
];
