//! One coarse grid for all the tables of a plan. Every node has free cells all round it, within its parent.

use super::plan::{Plan, Seat};
use crate::chart::Chart;

pub struct Cells {
    pub size: [usize; 2],
    /// The cells of each node.
    pub boxes: Vec<Seat>,
    /// Row by row, the deepest node that each cell is in. The rim, outside the frame, counts as the frame's.
    owners: Vec<u32>,
}

impl Cells {
    pub fn of(chart: &Chart, plan: &Plan) -> Cells {
        let mut boxes = vec![Seat::default(); chart.nodes.len()];
        for axis in 0..2 {
            // For each table, where each of its columns or rows starts, and where it ends.
            let mut starts = vec![Vec::new(); chart.nodes.len()];
            let need = |starts: &[usize]| starts.last().copied().unwrap_or(1);
            for (index, node) in
                chart.nodes.iter().enumerate().rev().filter(|(_, node)| !node.children.is_empty())
            {
                let mut children = node.children.clone();
                children.sort_by_key(|&child| plan.seats[child].high[axis]);
                let mut own = vec![1];
                for child in children {
                    let Seat { low, high } = plan.seats[child];
                    while own.len() <= high[axis] {
                        own.push(need(&own) + 2);
                    }
                    own[high[axis]] = own[high[axis]].max(own[low[axis]] + need(&starts[child]) + 1);
                }
                starts[index] = own;
            }
            (boxes[0].low[axis], boxes[0].high[axis]) = (1, 1 + need(&starts[0]));
            for (index, (node, own)) in chart.nodes.iter().zip(&starts).enumerate() {
                let Seat { low, high } = boxes[index];
                let spare = high[axis] - low[axis] - need(own);
                let start = |at: usize| low[axis] + own[at] + spare * at / (own.len() - 1);
                for &child in &node.children {
                    boxes[child].low[axis] = start(plan.seats[child].low[axis]);
                    boxes[child].high[axis] = start(plan.seats[child].high[axis]) - 1;
                }
            }
        }
        let size = boxes[0].high.map(|high| high + 1);
        let mut owners = Vec::new();
        if !chart.links.is_empty() {
            owners.resize(size[0] * size[1], 0);
            for (node, Seat { low, high }) in boxes.iter().enumerate() {
                (low[1]..high[1]).for_each(|row| owners[row * size[0]..][low[0]..high[0]].fill(node as u32));
            }
        }
        Cells { size, boxes, owners }
    }

    pub fn index(&self, [x, y]: [usize; 2]) -> usize {
        y * self.size[0] + x
    }

    pub fn owner(&self, cell: [usize; 2]) -> usize {
        self.owners[self.index(cell)] as usize
    }
}
