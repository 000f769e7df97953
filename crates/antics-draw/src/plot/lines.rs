//! A panel of lines, each in the band of its intervals.

use super::marks::{Anchor, Frame, Marks, Point};
use super::scale::{Scale, WIDEST_LABEL, label_bottom, label_side, width_of};
use super::{MARGIN, ROW, Reading, Ruler};
use crate::color::{FAINT_INK, INK, RULE, Rgb, STATES};
use crate::font::Font;

/// A line with more readings has no dots.
const MOST_DOTS: usize = 40;
const MOST_ROWS: f64 = 6.0;
const SWATCH: f64 = 26.0;

fn color(line: usize, lines: usize) -> Rgb {
    if lines <= STATES.len() {
        STATES[line]
    } else {
        super::heat::shade(0.9 * line as f64 / (lines - 1) as f64)
    }
}

/// Gives where it ends.
pub fn legend(marks: &mut Marks, names: &[String], top: f64) -> f64 {
    let (mut x, mut y, room) = (MARGIN, top, marks.width - 2.0 * MARGIN - SWATCH);
    for (line, name) in names.iter().enumerate() {
        let width = SWATCH + (Font::Plain.width(name) as f64).min(room);
        if x + width > marks.width - MARGIN {
            (x, y) = (MARGIN, y + ROW);
        }
        marks.line(vec![[x, y], [x + SWATCH - 6.0, y]], color(line, names.len()), 4.0);
        marks.fitted([x + SWATCH, y], name, room, (Font::Plain, INK, Anchor::Start));
        x += width + MARGIN;
    }
    if names.is_empty() { top } else { y + ROW }
}

/// Gives the frame that the lines lie in.
pub fn draw(marks: &mut Marks, mut frame: Frame, across: &Ruler, lines: &[Vec<Reading>]) -> Frame {
    let ends =
        |&(mean, margin): &(f64, Option<f64>)| [mean - margin.unwrap_or(0.0), mean + margin.unwrap_or(0.0)];
    // An interval is cut off at zero where no mean is below that.
    let readings = || lines.iter().flatten().flatten();
    let floor = if readings().all(|(mean, _)| *mean >= 0.0) { 0.0 } else { f64::MIN };
    let values = readings().flat_map(|reading| ends(reading).into_iter().chain([reading.0]));
    let up = Scale::over(values.map(|value| value.max(floor))).rounded();
    // Names cannot be guessed from their neighbours, so they take more rows.
    let (widest, whole) =
        (across.labels.iter().map(|label| Font::Plain.width(label)).max().unwrap_or(0), frame);
    let room = 0.85 * (frame.right - frame.left) / across.labels.len() as f64;
    let rows =
        if across.numbers.is_some() { 1.0 } else { ((widest as f64).min(WIDEST_LABEL) + ROW / 2.0) / room };
    let rows = rows.ceil().clamp(1.0, MOST_ROWS);
    frame.bottom -= (rows - 1.0) * ROW;
    let ticks = up.ticks();
    frame.left += width_of(&ticks) + 10.0;
    let height = |share: f64| frame.bottom - share * (frame.bottom - frame.top);
    for (share, _) in &ticks {
        marks.line(vec![[frame.left, height(*share)], [frame.right, height(*share)]], RULE, 1.0);
    }
    marks.line(vec![[frame.left, frame.bottom], [frame.right, frame.bottom]], FAINT_INK, 1.0);
    label_side(marks, frame, (frame.left - 10.0, Anchor::End), &ticks);

    let (shares, labels): (Vec<f64>, _) = match &across.numbers {
        Some(numbers) => {
            let scale = Scale::over(numbers.iter().copied());
            (numbers.iter().map(|&number| scale.share(number)).collect(), scale.ticks())
        }
        None => {
            let shares =
                (0..across.labels.len()).map(|index| (index as f64 + 0.5) / across.labels.len() as f64);
            (shares.clone().collect(), shares.zip(across.labels.clone()).collect())
        }
    };
    label_bottom(marks, frame, &labels, rows as usize);

    for (line, readings) in lines.iter().enumerate() {
        let place = |(share, reading): (&f64, &Reading)| {
            let (x, reading) = (frame.left + share * (frame.right - frame.left), reading.as_ref()?);
            Some([ends(reading)[0], reading.0, ends(reading)[1]].map(|value| [x, height(up.share(value))]))
        };
        let places: Vec<Option<[Point; 3]>> = shares.iter().zip(readings).map(place).collect();
        // Values that are not numbers have nothing between them, and neither has a gap.
        // A mean of one value among others with intervals stands apart, lest it seem the surest.
        let is_lone = |reading: &Reading| reading.is_some_and(|(_, margin)| margin.is_none());
        let places = Vec::from_iter(places.into_iter().zip(readings.iter().map(is_lone)));
        let stretches =
            places.chunk_by(|a, b| across.numbers.is_some() && a.0.is_some() && b.0.is_some() && a.1 == b.1);
        stretches.for_each(|stretch| {
            draw_stretch(
                marks,
                &Vec::from_iter(stretch.iter().flat_map(|(place, _)| place)),
                color(line, lines.len()),
                places.len() <= MOST_DOTS,
            )
        });
    }
    Frame { bottom: whole.bottom, ..frame }
}

/// Each place is the bottom of an interval, its mean and its top.
fn draw_stretch(marks: &mut Marks, places: &[&[Point; 3]], color: Rgb, has_dots: bool) {
    let along = |which: usize| places.iter().map(move |place| place[which]);
    if let [[bottom, _, top]] = places {
        marks.line(vec![*bottom, *top], color, 2.0);
    } else if !places.is_empty() {
        marks.area(along(0).chain(along(2).rev()).collect(), color, 0.2);
        marks.line(along(1).collect(), color, 2.0);
    }
    along(1).filter(|_| has_dots || places.len() == 1).for_each(|mean| marks.dot(mean, color));
}
