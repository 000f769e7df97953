//! A drawing whose coordinates can still move: what is solid in it, what must be kept apart, and what pulls together.

use super::cells::Cells;
use super::labels::{self, Label};
use super::plan::Plan;
use super::sizes::{MARK, Sizes};
use super::tracks::{Path, Stretch, Tracks};
use super::{Var, side};
use crate::chart::Chart;

/// The room that is kept clear on each side of a line, outside a box, and round a label.
const BY_LINE: i64 = 5;
const BY_BOX: i64 = 7;
const BY_LABEL: i64 = 3;
/// From a label to its own line, if that is level and if it is upright. Other lines are kept further off.
pub const TO_LINE: [i64; 2] = [2, 5];
const BEYOND_LABEL: i64 = 7;
/// The shortest stretch, the shortest at an arrow's end, and the shortest that is a whole arrow.
const STRETCH: i64 = 12;
const END_STRETCH: i64 = 18;
const ONLY_STRETCH: i64 = 22;

/// How hard each thing pulls.
mod pull {
    pub const CANVAS: i64 = 24;
    pub const LEAF: i64 = 6;
    pub const MARK: i64 = 40;
    pub const PARENT: i64 = 3;
    pub const LINE: i64 = 2;
    pub const STUB: i64 = 4;
    /// Siblings in one row or column line up. Those that are alike even take one size.
    pub const IN_LINE: i64 = 2;
    pub const ALIKE: i64 = 7;
}

/// From one coordinate to another, each with something added.
#[derive(Clone, Copy)]
pub struct Reach {
    pub vars: [Var; 2],
    pub offsets: [i64; 2],
}

/// `to` is at least `gap` past `from`.
#[derive(Clone, Copy)]
pub struct Bound {
    pub from: Var,
    pub to: Var,
    pub gap: i64,
}

#[derive(Clone, Default)]
pub struct Axis {
    /// The edges of the whole drawing.
    pub canvas: [Var; 2],
    pub bounds: Vec<Bound>,
    /// Two coordinates, the lower first, and how hard they pull together.
    pub springs: Vec<([Var; 2], i64)>,
    /// As `springs`, for two that may come in either order.
    pub matches: Vec<([Var; 2], i64)>,
    /// The tracks that end on a side of a leaf: that side, the track, and the corners there.
    pub ports: Vec<(Var, Var, [Var; 2])>,
}

#[derive(Clone)]
pub struct Sketch {
    pub at: Vec<i64>,
    /// Rectangles, with their margins. One is solid along an axis on which it has a single coordinate.
    pub solids: Vec<[Reach; 2]>,
    pub axes: [Axis; 2],
    pub paths: Vec<Path>,
    pub labels: Vec<Option<Label>>,
}

fn round(var: Var, before: i64, after: i64) -> Reach {
    Reach { vars: [var; 2], offsets: [-before, after] }
}

impl Sketch {
    pub fn of(chart: &Chart, sizes: &Sizes, plan: &Plan, cells: &Cells, mut tracks: Tracks) -> Sketch {
        let label = |(index, &style)| {
            let has_label = sizes.labels.get::<usize>(index).is_some_and(|ways| ways[0][1] > 0);
            has_label.then(|| labels::place(chart, cells, &mut tracks, index, style))
        };
        let labels: Vec<_> = plan.styles.iter().enumerate().map(label).collect();
        let Tracks { at, paths, .. } = tracks;
        let solids = Vec::with_capacity(2 * at.len());
        let mut sketch =
            Sketch { at, solids, axes: Default::default(), paths: Vec::new(), labels: Vec::new() };
        for axis in &mut sketch.axes {
            axis.canvas = [sketch.at.len(), sketch.at.len() + 1];
            axis.springs.push((axis.canvas, pull::CANVAS));
            sketch.at.extend([0, i64::MAX / 2]);
        }
        for node in 0..chart.nodes.len() {
            sketch.node(chart, sizes, node);
            sketch.line_up(chart, sizes, plan, node);
        }
        for (index, path) in paths.iter().enumerate() {
            sketch.path(chart, index, path);
            labels[index].iter().for_each(|label| sketch.label(label, sizes.labels[index][label.wrap]));
        }
        Sketch { paths, labels, ..sketch }
    }

    pub fn length(&self, [low, high]: [Var; 2]) -> i64 {
        self.at[high] - self.at[low]
    }

    fn solid(&mut self, axis: usize, along: Reach, across: Reach) {
        self.solids.push(if axis == 0 { [along, across] } else { [across, along] });
    }

    fn hold(&mut self, axis: usize, [from, to]: [Var; 2], gap: i64, pull: i64) {
        self.axes[axis].bounds.push(Bound { from, to, gap });
        self.axes[axis].springs.push(([from, to], pull));
    }

    fn node(&mut self, chart: &Chart, sizes: &Sizes, index: usize) {
        let (node, head) = (&chart.nodes[index], sizes.heads[index]);
        let pull = match node.mark {
            Some(_) => pull::MARK,
            None if node.children.is_empty() => pull::LEAF,
            None => pull::PARENT,
        };
        for (axis, length) in head.into_iter().enumerate() {
            let vars = [side(index, axis, 0), side(index, axis, 1)];
            self.hold(axis, vars, length, pull);
            let along = Reach { vars, offsets: [-BY_BOX, BY_BOX] };
            self.solid(axis, along, round(side(index, 1 - axis, 0), BY_BOX, BY_LINE));
            self.solid(axis, along, round(side(index, 1 - axis, 1), BY_LINE, BY_BOX));
        }
        if !node.children.is_empty() {
            // The text starts clear of the border's margin, so that an arrow can end on the border beside it.
            self.solids.push([0, 1].map(|axis| round(side(index, axis, 0), -BY_LINE, head[axis] - BY_LINE)));
            let under = |&child| Bound { from: side(index, 1, 0), to: side(child, 1, 0), gap: head[1] + 2 };
            self.axes[1].bounds.extend(node.children.iter().map(under));
        }
    }

    fn line_up(&mut self, chart: &Chart, sizes: &Sizes, plan: &Plan, parent: usize) {
        let mut children = chart.nodes[parent].children.clone();
        for axis in 0..2 {
            let lane = |child: usize| (plan.seats[child].low[axis], plan.seats[child].high[axis]);
            children.sort_by_key(|&child| (lane(child), plan.seats[child].low[1 - axis]));
            for pair in children.windows(2).filter(|pair| lane(pair[0]) == lane(pair[1])) {
                let (nodes, heads) =
                    ([0, 1].map(|i| &chart.nodes[pair[i]]), [0, 1].map(|i| sizes.heads[pair[i]][axis]));
                let are_alike = nodes.iter().all(|node| node.is_region)
                    || nodes.iter().all(|node| node.children.is_empty() && node.mark.is_none())
                        && heads[0].max(heads[1]) * 2 <= heads[0].min(heads[1]) * 3;
                let pull = if are_alike { pull::ALIKE } else { pull::IN_LINE };
                let sides = |end| ([side(pair[0], axis, end), side(pair[1], axis, end)], pull);
                self.axes[axis].matches.extend([sides(0), sides(1)]);
            }
        }
    }

    fn path(&mut self, chart: &Chart, index: usize, path: &Path) {
        let (link, last) = (&chart.links[index], path.vars.len() - 3);
        for (number, stretch) in path.stretches().enumerate() {
            let Stretch { axis, track, ends } = stretch.sorted(&self.at);
            let least = match number {
                _ if last == 0 => ONLY_STRETCH,
                _ if number == 0 || number == last || link.from == link.to => END_STRETCH,
                _ => STRETCH,
            };
            self.hold(axis, ends, least, if link.from == link.to { pull::STUB } else { pull::LINE });
            self.solid(
                axis,
                Reach { vars: ends, offsets: [-BY_LINE, BY_LINE] },
                round(track, BY_LINE, BY_LINE),
            );
            for end in ends {
                if chart.nodes.get(end / 4).is_some_and(|node| node.children.is_empty()) {
                    let corners = [0, 1].map(|corner| side(end / 4, 1 - axis, corner));
                    self.axes[1 - axis].ports.push((end, track, corners));
                }
            }
        }
        if link.stub.is_some() {
            let room = MARK + BY_LABEL;
            self.solid(path.axis, round(path.vars[2], room, room), round(path.vars[1], room, room));
        }
    }

    fn label(&mut self, label: &Label, size: [i64; 2]) {
        let Stretch { axis, track, .. } = label.stretch;
        let (half, depth) = ((size[axis] + 1) / 2 + BY_LABEL, TO_LINE[axis] + size[1 - axis] + BEYOND_LABEL);
        let across =
            if label.is_before { round(track, depth, BY_LINE) } else { round(track, BY_LINE, depth) };
        self.solid(axis, round(label.middle, half, half), across);
    }
}
