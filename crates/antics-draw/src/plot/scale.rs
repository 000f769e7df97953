//! Where values lie along an axis, and how they are written.

use super::ROW;
use super::marks::{Anchor, Frame, Marks};
use crate::color::FAINT_INK;
use crate::font::Font;

/// A label along an axis is cut short at this width.
pub const WIDEST_LABEL: f64 = 150.0;

/// A number to so many significant digits, but with all of its whole part, and no zeros after its point.
pub fn figure(value: f64, digits: i32) -> String {
    let size = if value == 0.0 { 0 } else { value.abs().log10().floor() as i32 };
    if !(-5..12).contains(&size) {
        let text = format!("{value:.*e}", digits as usize - 1);
        return text.parse().map_or(text, |rounded: f64| format!("{rounded:e}"));
    }
    let text = format!("{:.*}", (digits - 1 - size).max(0) as usize, value + 0.0);
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
}

#[derive(Clone, Copy)]
pub struct Scale {
    pub low: f64,
    pub high: f64,
}

impl Scale {
    /// It is never empty, and never too wide for a float.
    pub fn over(values: impl Iterator<Item = f64>) -> Scale {
        const FARTHEST: f64 = 1e300;
        let values = values.filter(|value| value.is_finite()).map(|value| value.clamp(-FARTHEST, FARTHEST));
        let (low, high) =
            values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
        match (low, high) {
            _ if low > high => Scale { low: 0.0, high: 1.0 },
            _ if high - low <= (high.abs() * 1e-13).max(1e-300) => {
                Scale { low: low - (low.abs() / 10.0).max(0.5), high: high + (high.abs() / 10.0).max(0.5) }
            }
            _ => Scale { low, high },
        }
    }

    /// From 0 to 1.
    pub fn share(self, value: f64) -> f64 {
        ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    /// 1, 2 or 5 times a power of ten, for at most about six steps.
    fn step(self) -> f64 {
        let least = (self.high - self.low) / 6.0;
        let power = 10_f64.powf(least.log10().floor());
        [1.0, 2.0, 5.0]
            .map(|times| times * power)
            .into_iter()
            .find(|&step| step >= least * 0.999)
            .unwrap_or(10.0 * power)
    }

    /// Out to whole steps.
    pub fn rounded(self) -> Scale {
        let step = self.step();
        Scale { low: (self.low / step + 1e-9).floor() * step, high: (self.high / step - 1e-9).ceil() * step }
    }

    /// Round values, each with its share and its label.
    pub fn ticks(self) -> Vec<(f64, String)> {
        let step = self.step();
        let steps = (self.low / step - 1e-9).ceil() as i64..=(self.high / step + 1e-9).floor() as i64;
        steps.map(|steps| steps as f64 * step).map(|value| (self.share(value), figure(value, 15))).collect()
    }
}

pub fn width_of(labels: &[(f64, String)]) -> f64 {
    (labels.iter().map(|(_, label)| Font::Plain.width(label)).max().unwrap_or(0) as f64).min(WIDEST_LABEL)
}

/// Every so many of some labels that are evenly spaced, so that each has its `room` of a `length`.
fn thinned(labels: &[(f64, String)], room: f64, length: f64) -> impl Iterator<Item = &(f64, String)> {
    let gap = if let [first, second, ..] = labels { (second.0 - first.0) * length } else { room };
    labels.iter().step_by(((room / gap).ceil() as usize).max(1))
}

/// They take turns in so many rows.
pub fn label_bottom(marks: &mut Marks, frame: Frame, labels: &[(f64, String)], rows: usize) {
    let length = frame.right - frame.left;
    for (index, (share, label)) in
        thinned(labels, (width_of(labels) + ROW / 2.0) / rows as f64, length).enumerate()
    {
        let x = frame.left + share * length;
        marks.line(vec![[x, frame.bottom], [x, frame.bottom + 5.0]], FAINT_INK, 1.0);
        marks.fitted(
            [x, frame.bottom + (0.75 + (index % rows) as f64) * ROW],
            label,
            WIDEST_LABEL,
            (Font::Plain, FAINT_INK, Anchor::Middle),
        );
    }
}

/// At `x`, from the bottom of the frame up.
pub fn label_side(marks: &mut Marks, frame: Frame, (x, anchor): (f64, Anchor), labels: &[(f64, String)]) {
    let length = frame.bottom - frame.top;
    for (share, label) in thinned(labels, 0.9 * ROW, length) {
        marks.fitted(
            [x, frame.bottom - share * length],
            label,
            WIDEST_LABEL,
            (Font::Plain, FAINT_INK, anchor),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_their_whole_part() {
        let figures = [0.0, -0.0, 0.1 + 0.2, 1234567.8, 12.3456, -0.000123456, 1.5e20, 2e-9]
            .map(|value| figure(value, 4));
        assert_eq!(figures, ["0", "0", "0.3", "1234568", "12.35", "-0.0001235", "1.5e20", "2e-9"]);
    }

    #[test]
    fn any_values_get_a_few_ticks() {
        let samples: [&[f64]; 7] = [
            &[],
            &[0.0],
            &[7.0, 7.0],
            &[0.1, 0.7],
            &[f64::MAX, f64::MIN],
            &[f64::NAN, 5e-324, 0.0],
            &[1e9, 1e9 + 3.0],
        ];
        for values in samples {
            let ticks = Scale::over(values.iter().copied()).rounded().ticks();
            assert!(
                (2..=9).contains(&ticks.len()) && ticks.windows(2).all(|pair| pair[0].1 != pair[1].1),
                "{values:?}: {ticks:?}"
            );
        }
    }
}
