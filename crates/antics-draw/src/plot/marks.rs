//! The shapes and words of a plot, and how they become SVG or pixels.

use std::fmt::Write;

use tiny_skia::{FillRule, LineJoin, Paint, PathBuilder, Pixmap, Stroke, Transform};

use crate::Canvas;
use crate::color::{PAPER, Rgb};
use crate::font::Font;
use crate::words::printable;

pub type Point = [f64; 2];

#[derive(Clone, Copy)]
pub struct Frame {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

pub type Style = (Font, Rgb, Anchor);

enum Ink {
    /// With its opacity.
    Fill(f64),
    /// With no soft edge, so that neighbours leave no seam.
    Tile,
    /// With its width.
    Line(f64),
}

/// Words lie over all shapes.
pub struct Marks {
    pub width: f64,
    pub height: f64,
    shapes: Vec<(Vec<Point>, Rgb, Ink)>,
    /// Each is centred on the height of its point.
    words: Vec<(Point, String, Style)>,
}

fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

impl Marks {
    pub fn new(width: f64) -> Marks {
        Marks { width, height: 0.0, shapes: Vec::new(), words: Vec::new() }
    }

    pub fn line(&mut self, points: Vec<Point>, color: Rgb, width: f64) {
        self.shapes.push((points, color, Ink::Line(width)));
    }

    pub fn area(&mut self, points: Vec<Point>, color: Rgb, opacity: f64) {
        self.shapes.push((points, color, Ink::Fill(opacity)));
    }

    pub fn tile(&mut self, Frame { left, top, right, bottom }: Frame, color: Rgb) {
        self.shapes.push((
            vec![[left, top], [right, top], [right, bottom], [left, bottom]],
            color,
            Ink::Tile,
        ));
    }

    pub fn dot(&mut self, [x, y]: Point, color: Rgb) {
        let corner = |index: i32| (f64::from(index) * std::f64::consts::TAU / 12.0).sin_cos();
        self.area(
            (0..12).map(corner).map(|(across, down)| [x + 4.0 * across, y + 4.0 * down]).collect(),
            color,
            1.0,
        );
    }

    /// Cut short if it is wider than `room`.
    pub fn fitted(&mut self, at: Point, text: &str, room: f64, style: Style) {
        self.words.push((at, style.0.fit(&printable(text), room as usize), style));
    }

    pub fn svg(&self) -> String {
        let (width, height) = (self.width, self.height);
        let mut out = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
             font-family=\"'Noto Sans Mono', monospace\" font-size=\"15\">\n<rect width=\"100%\" height=\"100%\" fill=\"{}\"/>\n",
            hex(PAPER)
        );
        for (points, color, ink) in &self.shapes {
            let (points, color) =
                (Vec::from_iter(points.iter().map(|[x, y]| format!("{x:.1},{y:.1}"))).join(" "), hex(*color));
            _ = match ink {
                Ink::Fill(opacity) => {
                    writeln!(out, "<polygon points=\"{points}\" fill=\"{color}\" opacity=\"{opacity}\"/>")
                }
                Ink::Tile => writeln!(
                    out,
                    "<polygon points=\"{points}\" fill=\"{color}\" shape-rendering=\"crispEdges\"/>"
                ),
                Ink::Line(width) => writeln!(
                    out,
                    "<polyline points=\"{points}\" fill=\"none\" stroke=\"{color}\" stroke-width=\"{width}\" stroke-linejoin=\"round\"/>"
                ),
            };
        }
        for ([x, y], text, (font, color, anchor)) in &self.words {
            let text = text
                .replace('&', "&amp;")
                .replace('<', "&lt;")
                .replace('>', "&gt;")
                .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
            let (anchor, weight) = (
                ["start", "middle", "end"][*anchor as usize],
                if *font == Font::Bold { "bold" } else { "normal" },
            );
            _ = writeln!(
                out,
                "<text x=\"{x:.1}\" y=\"{:.1}\" fill=\"{}\" text-anchor=\"{anchor}\" font-weight=\"{weight}\">{text}</text>",
                y + 5.0,
                hex(*color)
            );
        }
        out + "</svg>\n"
    }

    fn paint(&self) -> Option<Pixmap> {
        let mut pixels = Pixmap::new(self.width as u32, self.height as u32)?;
        pixels.fill(tiny_skia::Color::from_rgba8(PAPER[0], PAPER[1], PAPER[2], 255));
        for (points, [red, green, blue], ink) in &self.shapes {
            let mut path = PathBuilder::new();
            for (index, [x, y]) in points.iter().map(|point| point.map(|at| at as f32)).enumerate() {
                if index == 0 { path.move_to(x, y) } else { path.line_to(x, y) }
            }
            let Some(path) = path.finish() else { continue };
            let mut paint = Paint { anti_alias: !matches!(ink, Ink::Tile), ..Paint::default() };
            paint.set_color_rgba8(
                *red,
                *green,
                *blue,
                if let Ink::Fill(opacity) = ink { (opacity * 255.0) as u8 } else { 255 },
            );
            if let Ink::Line(width) = *ink {
                let stroke = Stroke { width: width as f32, line_join: LineJoin::Round, ..Stroke::default() };
                pixels.stroke_path(&path, &paint, &stroke, Transform::identity(), None);
            } else {
                pixels.fill_path(&path, &paint, FillRule::Winding, Transform::identity(), None);
            }
        }
        Some(pixels)
    }

    pub fn picture(&self) -> Canvas {
        let (width, mut canvas) =
            (self.width as usize, Canvas::new(self.width as usize, self.height as usize, PAPER));
        for (index, pixel) in self.paint().iter().flat_map(Pixmap::pixels).enumerate() {
            canvas.blend(index % width, index / width, [pixel.red(), pixel.green(), pixel.blue()], 255);
        }
        for ([x, y], text, (font, color, anchor)) in &self.words {
            let left = x - font.width(text) as f64 * [0.0, 0.5, 1.0][*anchor as usize];
            font.write(&mut canvas, left as usize, (y - font.height() as f64 / 2.0) as usize, text, *color);
        }
        canvas
    }
}
