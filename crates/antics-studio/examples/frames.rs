//! Times the studio's frames on colonies of several sizes, with no window: all but the work of the graphics card.
//! Each frame has a tick, and so a new picture.

use std::time::Instant;

use antics_studio::{Launch, Start, Studio};
use eframe::egui::{Context, Event, Modifiers, PointerButton, Pos2, RawInput, Rect, pos2, vec2};

const FRAMES: usize = 400;

/// At the density of the large colony.
fn colony(ants: u32) -> Start {
    let side = (4.2 * f64::from(ants)).sqrt() as u32;
    let counts =
        [("nests", ants / 50), ("foods", ants / 23), ("waters", ants / 35), ("poisons", ants / 2000)];
    let params =
        [("width", side), ("height", side), ("first_ants", 50), ("max_ants", ants)].into_iter().chain(counts);
    Start {
        params: params.map(|(name, value)| (name.into(), value.to_string())).collect(),
        ..Start::default()
    }
}

fn main() {
    println!("| Ants | Median frame, ms | 99th percentile | Worst |\n|---|---|---|---|");
    for ants in [1000, 100_000, 1_000_000] {
        let context = Context::default();
        let mut studio = Studio::new(Launch { start: colony(ants), ..Launch::default() }, &context);
        let frame = |index: usize| {
            // A click in the middle of the world follows an ant.
            let (pos, button, modifiers) = (pos2(320.0, 260.0), PointerButton::Primary, Modifiers::NONE);
            let events = match index {
                10 => vec![Event::PointerMoved(pos)],
                11 | 12 => vec![Event::PointerButton { pos, button, pressed: index == 11, modifiers }],
                13 => vec![Event::PointerGone],
                _ => Vec::new(),
            };
            let (screen_rect, time) =
                (Some(Rect::from_min_size(Pos2::ZERO, vec2(1280.0, 720.0))), Some(index as f64 / 8.0));
            let began = Instant::now();
            let mut output = context
                .run_ui(RawInput { screen_rect, time, events, ..RawInput::default() }, |ui| studio.show(ui));
            output.textures_delta.clear();
            std::hint::black_box(context.tessellate(output.shapes, output.pixels_per_point));
            began.elapsed().as_secs_f64() * 1000.0
        };
        let mut times: Vec<f64> = (0..FRAMES + 10).map(frame).collect::<Vec<_>>().split_off(10);
        times.sort_by(f64::total_cmp);
        let [median, slow, worst] = [FRAMES / 2, FRAMES * 99 / 100, FRAMES - 1].map(|rank| times[rank]);
        println!("| {ants} | {median:.1} | {slow:.1} | {worst:.0} |");
    }
}
