//! The gestures and keys, on one card.

use eframe::egui::{Grid, RichText, Ui};

const LINES: &[(&str, &str)] = &[
    ("Click an agent", "Follow it: its states, its path, its sight, and why"),
    ("Drag, scroll", "Pan and zoom the world or the diagram; scroll zooms the timeline"),
    ("Click a state or a rule", "Go to its source"),
    ("Right-click a state", "Break when it is entered"),
    ("Drag the timeline", "Go back. Playing replays; any change carries on from there"),
    ("Type in the source", "The run goes on in the edited model"),
    ("Space or P", "Play or pause; Ctrl+Enter does so while you type"),
    (", and .", "One tick back, one tick on"),
    ("- and +", "Slower, faster"),
    ("R", "Restart"),
    ("Ctrl+F", "Find in the source"),
    ("Ctrl+- and Ctrl++", "Make everything smaller or larger"),
];

/// Gives whether it is to close.
pub fn show(ui: &mut Ui) -> bool {
    ui.heading("How it works");
    ui.add_space(6.0);
    Grid::new("help").spacing([18.0, 2.0]).show(ui, |ui| {
        for (gesture, effect) in LINES {
            ui.label(RichText::new(*gesture).color(crate::theme::of(ui).accent));
            ui.label(*effect);
            ui.end_row();
        }
    });
    ui.add_space(6.0);
    ui.button("Close").clicked()
}
