//! What the fronts share: a model `built` from its files, a `watch` on those, and the `pace` of ticks.

mod built;
mod pace;
mod spreadsheet;
mod watch;

pub use built::{Built, has_extension};
pub use pace::Pace;
pub use spreadsheet::csv_text;
pub use watch::Watch;
