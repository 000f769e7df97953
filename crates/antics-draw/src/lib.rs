//! Pictures of a sim. A [`Camera`] captures a [`Scene`], which is plain data, and PNG, GIF and the
//! terminal all draw from that. Nothing here changes a run or opens a file.

mod animation;
mod backdrop;
mod bands;
mod camera;
mod canvas;
pub mod color;
mod dress;
mod field;
mod font;
mod frames;
mod legend;
mod looks;
mod paint;
mod picture;
pub mod plot;
mod scene;
mod sprite;
mod stamp;
mod trail;
pub mod words;

pub use animation::Gif;
pub use backdrop::Backdrop;
pub use camera::{Camera, brief, shown_state};
pub use canvas::Canvas;
pub use field::{Field, Figure, Spot, View};
pub use looks::{Look, Looks, MachineLook, Shape, StateLook, TileLook};
pub use scene::{Census, Portrait, Scene, Timer};
pub use sprite::Sprite;
