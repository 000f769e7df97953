//! What one pane may ask of the others.

use crate::place::Place;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tab {
    #[default]
    Source,
    Agent,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Shelf {
    #[default]
    Plots,
    Params,
    Messages,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub text: String,
    pub is_error: bool,
}

#[derive(Default)]
pub struct Desk {
    /// What is shown under the diagram, and under the world.
    pub tab: Tab,
    pub shelf: Shelf,
    /// Whether the diagram has the room of the world and the shelf.
    pub hides_world: bool,
    /// The line under the timeline, which stays until the next click.
    pub notice: Option<Notice>,
    /// Where the editor is to go.
    pub go_to: Option<Place>,
}

impl Desk {
    pub fn say(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice { text: text.into(), is_error: false });
    }

    /// Shows the error, if it is one.
    pub fn check<T>(&mut self, outcome: Result<T, String>) -> Option<T> {
        outcome.map_err(|text| self.notice = Some(Notice { text: sentence(&text), is_error: true })).ok()
    }

    pub fn show_source(&mut self, place: Place) {
        (self.tab, self.go_to) = (Tab::Source, Some(place));
    }
}

/// A cause, as it stands alone.
pub fn sentence(cause: &str) -> String {
    let mut letters = cause.chars();
    let first: String = letters.next().into_iter().flat_map(char::to_uppercase).collect();
    let stop = if cause.ends_with(['.', '?']) { "" } else { "." };
    format!("{first}{}{stop}", letters.as_str())
}
