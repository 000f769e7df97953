//! The room that text takes.

use crate::chart::{Chart, Node};
use crate::text::columns;
use crate::{ADVANCE, LINE, MarkKind, Options};

/// From a box's corner to its name.
pub const INSET: [i64; 2] = [9, 6];
/// The columns of a count, and the height that a bar adds.
pub const COUNT: usize = 5;
pub const BAR: i64 = 5;
/// Between a name and the lines under it.
pub const UNDER_NAME: i64 = 2;
/// Half the width of a dot, ring or cross.
pub const MARK: i64 = 5;

pub struct Sizes {
    pub live: bool,
    /// The least size of each node, which is that of its text.
    pub heads: Vec<[i64; 2]>,
    /// For each link, each way to set its label.
    pub labels: Vec<Vec<[i64; 2]>>,
}

fn block(columns: usize, lines: usize) -> [i64; 2] {
    [(columns as f32 * ADVANCE).ceil() as i64, lines as i64 * LINE as i64]
}

impl Sizes {
    pub fn of(chart: &Chart, Options { live }: Options) -> Sizes {
        let head = |node: &Node| match node.mark {
            Some(MarkKind::Choice) => [26; 2],
            Some(_) => [20; 2],
            None => {
                let name = columns(&node.name) + if live { 1 + COUNT } else { 0 };
                let widest =
                    node.lines.iter().map(|line| columns(&line.text.text)).fold(name.max(4), usize::max);
                let [width, height] = block(widest, 1 + node.lines.len());
                let gaps = if live { BAR } else { 0 } + if node.lines.is_empty() { 0 } else { UNDER_NAME };
                [width + 2 * INSET[0], height + gaps + 2 * INSET[1]]
            }
        };
        let label = |lines: &Vec<String>| {
            block(lines.iter().map(|line| columns(line)).max().unwrap_or(0), lines.len())
        };
        Sizes {
            live,
            heads: chart.nodes.iter().map(head).collect(),
            labels: chart.links.iter().map(|link| link.labels.iter().map(label).collect()).collect(),
        }
    }
}
