//! Ctrl+F.

use std::ops::Range;

use eframe::egui::{Id, Key, Modifiers, TextEdit, Ui};

use crate::panes::{select, toolbar};

#[derive(Default)]
pub struct Find {
    is_open: bool,
    wanted: String,
    /// Which match is the current one.
    nth: usize,
}

impl Find {
    /// In characters. The case of ASCII letters does not count.
    pub fn matches(&self, text: &str) -> Vec<Range<usize>> {
        if !self.is_open || self.wanted.is_empty() {
            return Vec::new();
        }
        let (text, length, mut counted) = (text.to_ascii_lowercase(), self.wanted.chars().count(), (0, 0));
        let found =
            text.match_indices(&self.wanted.to_ascii_lowercase()).map(|(at, _)| at).collect::<Vec<_>>();
        let in_characters = |at: usize| {
            counted = (at, counted.1 + text[counted.0..at].chars().count());
            counted.1..counted.1 + length
        };
        found.into_iter().map(in_characters).collect()
    }

    /// Gives the match to bring into sight. `source` is the editor's own field.
    pub fn show(&mut self, ui: &mut Ui, text: &str, source: Id) -> Option<Range<usize>> {
        let id = Id::unique("find");
        if ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::F)) {
            self.is_open = true;
            select(ui.ctx(), id, 0..self.wanted.chars().count());
        }
        if !self.is_open {
            return None;
        }
        toolbar(ui, "find", |ui| {
            let field =
                ui.add(TextEdit::singleline(&mut self.wanted).id(id).hint_text("Find").desired_width(180.0));
            let pressed = |ui: &Ui, key| field.lost_focus() && ui.input(|input| input.key_pressed(key));
            let (is_entered, matches) = (pressed(ui, Key::Enter), self.matches(text));
            let is_next = ui.button("Next").clicked() || is_entered;
            self.nth =
                if field.changed() { 0 } else { (self.nth + usize::from(is_next)) % matches.len().max(1) };
            let current = matches.get(self.nth).cloned();
            if ui.button("Done").clicked() || pressed(ui, Key::Escape) {
                self.is_open = false;
                super::resume_at(ui.ctx(), source, current.clone());
            } else if is_entered {
                field.request_focus();
            }
            ui.weak(if matches.is_empty() {
                "No match".into()
            } else {
                format!("{} of {}", self.nth + 1, matches.len())
            });
            current.filter(|_| is_next || field.changed())
        })
    }
}
