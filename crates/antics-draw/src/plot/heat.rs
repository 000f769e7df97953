//! A panel that is a heat map, with its key.

use super::marks::{Anchor, Frame, Marks};
use super::scale::{Scale, figure, label_bottom, label_side, width_of};
use super::{ROW, Reading, Ruler};
use crate::color::{INK, Rgb, legible_on, mix};
use crate::font::Font;

/// From dark to light, so that it reads in grey and to colour-blind readers.
const SHADES: [Rgb; 5] =
    [[0x2b, 0x1f, 0x5c], [0x2f, 0x5d, 0x94], [0x24, 0x99, 0x8e], [0x7f, 0xc9, 0x5f], [0xf6, 0xe0, 0x4b]];
const KEY_WIDTH: f64 = 16.0;
const KEY_STEPS: usize = 64;

/// For a share from 0 to 1.
pub fn shade(share: f64) -> Rgb {
    let place = share * (SHADES.len() - 1) as f64;
    let below = (place as usize).min(SHADES.len() - 2);
    mix(SHADES[below], SHADES[below + 1], ((place - below as f64) * 255.0) as u8)
}

fn centred(ruler: &Ruler) -> Vec<(f64, String)> {
    (0..)
        .map(|index| (f64::from(index) + 0.5) / ruler.labels.len() as f64)
        .zip(ruler.labels.clone())
        .collect()
}

/// Gives the frame that the cells lie in.
pub fn draw(marks: &mut Marks, mut frame: Frame, [across, up]: [&Ruler; 2], rows: &[Vec<Reading>]) -> Frame {
    let scale = Scale::over(rows.iter().flatten().flatten().map(|(mean, _)| *mean)).rounded();
    let (ticks, sides) = (scale.ticks(), centred(up));
    marks.fitted(
        [frame.left, frame.top],
        &up.name,
        frame.right - frame.left,
        (Font::Plain, INK, Anchor::Start),
    );
    frame.top += 0.75 * ROW;
    frame.left += width_of(&sides) + 10.0;
    frame.right -= width_of(&ticks) + KEY_WIDTH + 20.0;
    label_side(marks, frame, (frame.left - 10.0, Anchor::End), &sides);
    label_bottom(marks, frame, &centred(across), 1);

    let (width, height) = (
        (frame.right - frame.left) / across.labels.len() as f64,
        (frame.bottom - frame.top) / rows.len() as f64,
    );
    let means = rows.iter().flatten().flatten().map(|(mean, _)| figure(*mean, 3));
    let has_figures = height >= ROW
        && means.map(|text| Font::Plain.width(&text)).all(|needed| needed as f64 + 6.0 <= width);
    for (row, readings) in rows.iter().enumerate() {
        for (column, (mean, _)) in
            readings.iter().enumerate().filter_map(|(column, reading)| Some((column, (*reading)?)))
        {
            let (left, bottom, color) = (
                frame.left + width * column as f64,
                frame.bottom - height * row as f64,
                shade(scale.share(mean)),
            );
            marks.tile(Frame { left, top: bottom - height, right: left + width, bottom }, color);
            if has_figures {
                marks.fitted(
                    [left + width / 2.0, bottom - height / 2.0],
                    &figure(mean, 3),
                    width,
                    (Font::Plain, legible_on(color), Anchor::Middle),
                );
            }
        }
    }

    let (left, step) = (frame.right + 14.0, (frame.bottom - frame.top) / KEY_STEPS as f64);
    for index in (0..KEY_STEPS).map(|index| index as f64) {
        let bottom = frame.bottom - index * step;
        marks.tile(
            Frame { left, top: bottom - step, right: left + KEY_WIDTH, bottom },
            shade((index + 0.5) / KEY_STEPS as f64),
        );
    }
    label_side(marks, frame, (left + KEY_WIDTH + 6.0, Anchor::Start), &ticks);
    frame
}
