//! The choices that decide a layout, and small random changes to them.

use super::Dice;
use crate::chart::Chart;

#[derive(Clone, PartialEq)]
pub struct Plan {
    /// For each node.
    pub seats: Vec<Seat>,
    /// For each link.
    pub styles: Vec<Style>,
    /// The axis that is compacted first.
    pub first_axis: usize,
}

/// The columns and rows that a node takes in its parent's table, from `low` up to but not including `high`.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Seat {
    pub low: [usize; 2],
    pub high: [usize; 2],
}

impl Seat {
    pub fn at(low: [usize; 2]) -> Seat {
        Seat { low, high: low.map(|at| at + 1) }
    }

    fn meets(&self, other: &Seat) -> bool {
        (0..2).all(|axis| self.low[axis] < other.high[axis] && other.low[axis] < self.high[axis])
    }
}

/// What is `None` is left to a rule of thumb.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Style {
    /// The way in which it sets out: twice the axis, plus one if that is forwards.
    pub heading: Option<usize>,
    /// Whether it goes to the other end of a side, where that costs no crossing.
    pub is_late: bool,
    /// How far along the arrow its label is, out of [`SPOTS`].
    pub spot: Option<usize>,
    /// Whether its label is on the other side of the line.
    pub is_flipped: bool,
    /// An index into the link's labels.
    pub wrap: usize,
}

pub const SPOTS: usize = 16;

impl Plan {
    /// The columns or rows in a node's table.
    pub fn extent(&self, children: &[usize], axis: usize) -> usize {
        children.iter().map(|&child| self.seats[child].high[axis]).max().unwrap_or(0)
    }

    /// Drops the columns and rows in which no seat starts.
    pub fn close_up(&mut self, children: &[usize]) {
        for axis in 0..2 {
            let mut starts: Vec<_> = children.iter().map(|&child| self.seats[child].low[axis]).collect();
            starts.sort_unstable();
            starts.dedup();
            for &child in children {
                let Seat { low, high } = &mut self.seats[child];
                for at in [&mut low[axis], &mut high[axis]] {
                    *at = starts.partition_point(|start| start < at);
                }
            }
        }
    }

    pub fn restyle(&mut self, chart: &Chart, dice: &mut Dice) {
        if chart.links.is_empty() || dice.below(40) == 0 {
            self.first_axis ^= 1;
            return;
        }
        let index = dice.below(chart.links.len());
        let (style, labels) = (&mut self.styles[index], &chart.links[index].labels);
        match dice.below(if labels[0].is_empty() { 3 } else { 10 }) {
            0 | 1 => style.heading = Some(dice.below(5)).filter(|&heading| heading < 4),
            2 => style.is_late ^= true,
            3 | 4 => style.is_flipped ^= true,
            5 | 6 => style.wrap = dice.below(labels.len()),
            7 => *style = Style::default(),
            _ => (style.spot, style.is_flipped) = (Some(dice.below(SPOTS)), dice.below(2) == 0),
        }
    }

    pub fn reseat(&mut self, chart: &Chart, dice: &mut Dice) {
        let node = dice.below(chart.nodes.len());
        let Some(parent) = chart.nodes[node].parent else { return };
        let siblings = &chart.nodes[parent].children[..];
        let (other, axis, forwards) = (dice.pick(siblings), dice.below(2), dice.below(2) == 0);
        match dice.below(12) {
            0..3 => self.seats.swap(node, other),
            3..8 => self.put_beside(siblings, node, other, axis, forwards),
            8 | 9 => self.stretch(siblings, node, axis, forwards),
            _ => self.turn(chart, parent, dice.below(3)),
        }
        self.close_up(siblings);
        // What suited its arrows where it was is unlikely to suit them now.
        for (style, link) in self.styles.iter_mut().zip(&chart.links) {
            if link.from == node || link.to == node {
                *style = Style { wrap: style.wrap, ..Style::default() };
            }
        }
    }

    fn is_free(&self, siblings: &[usize], node: usize, seat: Seat) -> bool {
        siblings.iter().all(|&other| other == node || !self.seats[other].meets(&seat))
    }

    /// Adds a column or row before the one at `at`.
    fn open(&mut self, siblings: &[usize], axis: usize, at: usize) {
        for &sibling in siblings {
            let seat = &mut self.seats[sibling];
            seat.low[axis] += usize::from(seat.low[axis] >= at);
            seat.high[axis] += usize::from(seat.high[axis] > at);
        }
    }

    fn put_beside(&mut self, siblings: &[usize], node: usize, other: usize, axis: usize, forwards: bool) {
        self.open(siblings, axis, 0);
        let beside = self.seats[other];
        let mut low = beside.low;
        low[axis] = if forwards { beside.high[axis] } else { beside.low[axis] - 1 };
        if !self.is_free(siblings, node, Seat::at(low)) {
            low[axis] += usize::from(!forwards);
            self.open(siblings, axis, low[axis]);
        }
        self.seats[node] = Seat::at(low);
    }

    /// Takes one more column or row, if that is free, and otherwise gives all but one up.
    fn stretch(&mut self, siblings: &[usize], node: usize, axis: usize, forwards: bool) {
        let mut seat = self.seats[node];
        match forwards {
            true => seat.high[axis] += 1,
            false => seat.low[axis] = seat.low[axis].saturating_sub(1),
        }
        if !self.is_free(siblings, node, seat) {
            seat = self.seats[node];
            seat.low[axis] = if forwards { seat.high[axis] - 1 } else { seat.low[axis] };
            seat.high[axis] = seat.low[axis] + 1;
        }
        self.seats[node] = seat;
    }

    /// Mirrors all that is in a node: along an axis, or for 2 in its diagonal.
    fn turn(&mut self, chart: &Chart, node: usize, axis: usize) {
        let mut open = vec![node];
        while let Some(node) = open.pop() {
            let children = &chart.nodes[node].children;
            let extent = self.extent(children, axis % 2);
            for &child in children {
                let Seat { low, high } = &mut self.seats[child];
                if axis == 2 {
                    low.reverse();
                    high.reverse();
                } else {
                    (low[axis], high[axis]) = (extent - high[axis], extent - low[axis]);
                }
            }
            self.close_up(children);
            open.extend(children);
        }
    }
}
