//! Reads the diagram off a finished sketch.

use antics_compile::program::StateId;

use super::labels::Label;
use super::side;
use super::sizes::{BAR, COUNT, INSET, MARK, Sizes, UNDER_NAME};
use super::sketch::{Sketch, TO_LINE};
use crate::chart::Chart;
use crate::text::columns;
use crate::{ADVANCE, Arrow, Diagram, LINE, Line, Mark, MarkKind, Point, Rect, StateBox, Text};

pub fn diagram(chart: &Chart, sizes: &Sizes, sketch: &Sketch) -> Diagram {
    let [width, height] = [0, 1].map(|axis| sketch.length(sketch.axes[axis].canvas) as f32);
    let mut diagram = Diagram { width, height, ..Diagram::default() };
    let rects: Vec<_> = (0..chart.nodes.len()).map(|node| rect(sketch, node)).collect();
    for (index, node) in chart.nodes.iter().enumerate() {
        match node.mark {
            None => diagram.boxes.push(state_box(chart, index, rects[index], sizes.live)),
            Some(MarkKind::Initial) => {}
            Some(kind) => diagram.marks.push(Mark { kind, rect: rects[index] }),
        }
    }
    for (index, (link, path)) in chart.links.iter().zip(&sketch.paths).enumerate() {
        let corner = |(number, vars): (usize, &[usize])| {
            point((path.axis + number) % 2, sketch.at[vars[0]] as f32, sketch.at[vars[1]] as f32)
        };
        let mut points: Vec<_> = path.vars.windows(2).enumerate().map(corner).collect();
        if let Some(kind) = link.stub {
            diagram.marks.push(small_mark(kind, points[1]));
            points[1] = points[1].towards(points[0], MARK as f32);
        }
        if path.is_reversed {
            points.reverse();
        }
        let last = points.len() - 1;
        for (node, end, next) in [(link.from, 0, 1), (link.to, last, last - 1)] {
            match chart.nodes[node].mark {
                Some(MarkKind::Choice) => points[end] = on_diamond(rects[node], points[end], points[next]),
                Some(MarkKind::Initial) => {
                    let centre = points[end].towards(points[next], -MARK as f32);
                    diagram.marks.push(small_mark(MarkKind::Initial, centre));
                }
                _ => {}
            }
        }
        let label = sketch.labels[index].map_or(Vec::new(), |label| {
            label_lines(sketch, label, &link.labels[label.wrap], sizes.labels[index][label.wrap])
        });
        diagram.arrows.push(Arrow { points, label, ..link.arrow.clone() });
    }
    diagram
}

fn point(axis: usize, along: f32, across: f32) -> Point {
    if axis == 0 { Point { x: along, y: across } } else { Point { x: across, y: along } }
}

fn rect(sketch: &Sketch, node: usize) -> Rect {
    let [[x, right], [y, bottom]] =
        [0, 1].map(|axis| [0, 1].map(|end| sketch.at[side(node, axis, end)] as f32));
    Rect { x, y, width: right - x, height: bottom - y }
}

fn small_mark(kind: MarkKind, Point { x, y }: Point) -> Mark {
    let half = MARK as f32;
    Mark { kind, rect: Rect { x: x - half, y: y - half, width: 2.0 * half, height: 2.0 * half } }
}

/// Takes a line that ends on `rect` further, to the diamond within that.
fn on_diamond(rect: Rect, end: Point, next: Point) -> Point {
    let depth = match end.y == next.y {
        true => (end.y - rect.centre().y).abs() * rect.width / rect.height,
        false => (end.x - rect.centre().x).abs() * rect.height / rect.width,
    };
    end.towards(next, -depth)
}

fn text(text: &str, x: f32, y: f32) -> Text {
    Text { text: text.into(), rect: Rect { x, y, width: columns(text) as f32 * ADVANCE, height: LINE } }
}

fn state_box(chart: &Chart, index: usize, rect: Rect, live: bool) -> StateBox {
    let node = &chart.nodes[index];
    let is_leaf = node.children.iter().all(|&child| chart.nodes[child].mark.is_some());
    let (x, mut y) = (rect.x + INSET[0] as f32, rect.y + INSET[1] as f32);
    let mut name = text(&node.name, x, y);
    if node.children.is_empty() && node.lines.is_empty() {
        y = (rect.centre().y - (LINE + if live { BAR as f32 } else { 0.0 }) / 2.0).floor();
        name.rect.y = y;
        if !live {
            name.rect.x = rect.centre().x - name.rect.width / 2.0;
        }
    }
    y += LINE;
    let (mut count, mut bar) =
        (Rect { x: name.rect.right(), y, ..Rect::default() }, Rect { x, y, ..Rect::default() });
    if live {
        // Arrows may pass through a parent, so there these keep to the room of its text.
        let width = COUNT as f32 * ADVANCE;
        let right = if node.children.is_empty() {
            rect.right() - INSET[0] as f32
        } else {
            name.rect.right() + ADVANCE + width
        };
        count = Rect { x: right - width, width, ..name.rect };
        bar = Rect { x, y: y + 1.0, width: right - x, height: BAR as f32 - 2.0 };
        y += BAR as f32;
    }
    let line = |(number, line): (usize, &Line)| Line {
        text: text(&line.text.text, x, y + UNDER_NAME as f32 + number as f32 * LINE),
        ..line.clone()
    };
    let (lines, state) = (node.lines.iter().enumerate().map(line).collect(), StateId::new(index));
    let (is_region, is_final, span) = (node.is_region, node.is_final, node.span);
    StateBox { state, rect, name, count, bar, lines, is_leaf, is_region, is_final, span }
}

/// The lines are centred on a level stretch, and flush with an upright one.
fn label_lines(sketch: &Sketch, label: Label, lines: &[String], size: [i64; 2]) -> Vec<Text> {
    let (axis, track) = (label.stretch.axis, sketch.at[label.stretch.track]);
    let across = if label.is_before { track - TO_LINE[axis] - size[1 - axis] } else { track + TO_LINE[axis] };
    let corner = point(axis, (sketch.at[label.middle] - size[axis] / 2) as f32, across as f32);
    let share = if axis == 0 { 0.5 } else { f32::from(label.is_before) };
    let line = |(number, line): (usize, &String)| {
        let spare = size[0] as f32 - columns(line) as f32 * ADVANCE;
        text(line, corner.x + share * spare, corner.y + number as f32 * LINE)
    };
    lines.iter().enumerate().map(line).collect()
}
