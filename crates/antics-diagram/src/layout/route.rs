//! Finds each arrow's way through the cells: short, with few bends and crossings, and through no other box.
//! Any number of arrows can share a cell.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::cells::Cells;
use super::plan::{Plan, Seat, Style};
use super::{Var, side};
use crate::MarkKind;
use crate::chart::{Chart, Link};

const STEP: u32 = 4;
const BEND: u32 = 12;
const CROSSING: u32 = 20;
/// For each arrow that uses a side already, and if that is a mark's.
const CROWDING: u32 = 1;
const CROWDING_A_MARK: u32 = 30;
/// For setting out another way than the plan says.
const DISOBEYING: u32 = 200;
/// With more links than this, a way is taken that is only near the best.
const MANY_LINKS: usize = 150;

#[derive(Clone, Default)]
pub struct Route {
    /// The axis along which it sets out. Its stretches take the two in turn.
    pub axis: usize,
    /// The sides that it joins. A loop or a stub has the same one twice.
    pub ends: [Var; 2],
    /// The row or column of each stretch. A loop or a stub has one.
    pub lanes: Vec<usize>,
    /// Whether it was found from the arrow's head to its tail.
    pub is_reversed: bool,
}

struct Router<'a> {
    chart: &'a Chart,
    cells: &'a Cells,
    /// For each cell and axis, the arrows that go straight through.
    traffic: Vec<[u32; 2]>,
    /// For each side of a node, the arrows that end on it.
    ports: Vec<u32>,
    /// For each cell and heading: the search that last came there, its cost, and the heading before.
    visits: Vec<(u32, u32, u8)>,
    search: u32,
    queue: BinaryHeap<Reverse<(u32, u32)>>,
}

/// In place of the heading before, at the start of a way.
const START: u8 = 4;

pub fn routes(chart: &Chart, plan: &Plan, cells: &Cells) -> Vec<Route> {
    let count = if chart.links.is_empty() { 0 } else { cells.size[0] * cells.size[1] };
    let (traffic, visits, ports) =
        (vec![[0; 2]; count], vec![(0, 0, 0); 4 * count], vec![0; 4 * chart.nodes.len()]);
    let mut router = Router { chart, cells, traffic, ports, visits, search: 0, queue: BinaryHeap::new() };
    // Short ones first, since they have the least choice. Loops and stubs take the sides that are left.
    let mut order: Vec<_> = (0..chart.links.len()).collect();
    order.sort_by_cached_key(|&index| {
        let Link { from, to, .. } = chart.links[index];
        let (a, b) = (cells.boxes[from], cells.boxes[to]);
        let gap = |axis: usize| a.low[axis].max(b.low[axis]).saturating_sub(a.high[axis].min(b.high[axis]));
        (from == to, chart.common(from, to) == from, gap(0) + gap(1))
    });
    let mut routes = vec![Route::default(); order.len()];
    for index in order {
        let (link, style) = (&chart.links[index], plan.styles[index]);
        let route =
            if link.from == link.to { router.beside(link, style) } else { router.between(link, style) };
        route.ends.iter().for_each(|&end| router.ports[end] += 1);
        routes[index] = route;
    }
    routes
}

fn moved(mut cell: [usize; 2], heading: usize) -> [usize; 2] {
    cell[heading / 2] = cell[heading / 2] + 2 * (heading % 2) - 1;
    cell
}

impl Router<'_> {
    fn beside(&self, link: &Link, style: Style) -> Route {
        let is_reversed = link.stub == Some(MarkKind::Initial);
        let liked = if is_reversed { [0, 2, 3, 1] } else { [3, 1, 2, 0] };
        let emptiest = || liked.into_iter().min_by_key(|&heading| self.ports[4 * link.from + heading]);
        let heading = style.heading.or_else(emptiest).unwrap_or(0);
        let (axis, Seat { low, high }) = (heading / 2, self.cells.boxes[link.from]);
        let lane = if style.is_late { high[1 - axis] - 1 } else { low[1 - axis] };
        Route { axis, ends: [side(link.from, axis, heading % 2); 2], lanes: vec![lane], is_reversed }
    }

    fn crowding(&self, side: Var) -> u32 {
        let is_mark = self.chart.nodes[side / 4].mark.is_some();
        self.ports[side].min(8) * if is_mark { CROWDING_A_MARK } else { CROWDING }
    }

    /// The A* search. An arrow from a state to one inside it sets out inwards from the border.
    fn between(&mut self, link: &Link, style: Style) -> Route {
        let (chart, cells) = (self.chart, self.cells);
        let common = chart.common(link.from, link.to);
        let is_reversed = common == link.to;
        let (from, to) = if is_reversed { (link.to, link.from) } else { (link.from, link.to) };
        let inwards = usize::from(from == common);
        self.search += 1;
        self.queue.clear();
        let Seat { low, high } = cells.boxes[from];
        for heading in 0..4 {
            let (axis, end) = (heading / 2, (heading % 2) ^ inwards);
            let disobeys = style.heading.is_some_and(|wanted| wanted != heading);
            let cost = self.crowding(side(from, axis, end)) + if disobeys { DISOBEYING } else { 0 };
            for lane in low[1 - axis]..high[1 - axis] {
                let mut cell = [lane; 2];
                cell[axis] = if end == 0 { low[axis] } else { high[axis] - 1 };
                // A way in at the top left would have to get past the name.
                let cost = cost + if inwards == 1 && heading == 3 { STEP / 2 } else { 0 };
                self.reach(if inwards == 1 { cell } else { moved(cell, heading) }, heading, cost, START, to);
            }
        }
        let holds_goal = |node: usize| {
            let (outer, goal) = (cells.boxes[node], cells.boxes[to]);
            (0..2).all(|axis| outer.low[axis] <= goal.low[axis] && goal.high[axis] <= outer.high[axis])
        };
        // Each node has free cells round it, so the goal is reached before the queue is empty.
        while let Some(Reverse((guess, state))) = self.queue.pop() {
            let (index, heading) = (state as usize / 4, state as usize % 4);
            let cell = [index % cells.size[0], index / cells.size[0]];
            let (owner, cost) = (cells.owner(cell), self.visits[state as usize].1);
            if guess > cost + self.estimate(cell, heading, to) {
                continue;
            }
            if owner == to {
                return self.trace(cell, heading, [from, to], inwards, is_reversed);
            }
            for next in (0..4).filter(|&next| next != heading ^ 1) {
                let ahead = moved(cell, next);
                let entered = cells.owner(ahead);
                let goes_in = chart.nodes[entered].parent == Some(owner) && holds_goal(entered);
                let goes_out = chart.nodes[owner].parent == Some(entered) && !holds_goal(owner);
                let is_inside = (0..2).all(|axis| (1..cells.size[axis] - 1).contains(&ahead[axis]));
                if is_inside && (entered == owner || goes_in || goes_out) {
                    let crossed = self.traffic[index][1 - next / 2].min(3);
                    let toll = if next == heading { CROSSING * crossed } else { BEND };
                    let port = if entered == to { self.crowding(4 * to + (next ^ 1)) } else { 0 };
                    self.reach(ahead, next, cost + STEP + toll + port, heading as u8, to);
                }
            }
        }
        unreachable!("the cells round a node are joined to those round its parent")
    }

    fn estimate(&self, cell: [usize; 2], heading: usize, to: usize) -> u32 {
        let Seat { low, high } = self.cells.boxes[to];
        let gap =
            |axis: usize| low[axis].saturating_sub(cell[axis]) + (cell[axis] + 1).saturating_sub(high[axis]);
        let step = if self.chart.links.len() > MANY_LINKS { STEP + CROSSING } else { STEP };
        (gap(0) + gap(1)) as u32 * step + if gap(1 - heading / 2) > 0 { BEND } else { 0 }
    }

    fn reach(&mut self, cell: [usize; 2], heading: usize, cost: u32, before: u8, to: usize) {
        let state = 4 * self.cells.index(cell) + heading;
        let (search, known, _) = self.visits[state];
        if search != self.search || cost < known {
            self.visits[state] = (self.search, cost, before);
            self.queue.push(Reverse((cost + self.estimate(cell, heading, to), state as u32)));
        }
    }

    /// Follows the search back from the goal.
    fn trace(
        &mut self,
        mut cell: [usize; 2],
        mut heading: usize,
        [from, to]: [usize; 2],
        inwards: usize,
        is_reversed: bool,
    ) -> Route {
        let (last, mut lanes) = (4 * to + (heading ^ 1), vec![cell[1 - heading / 2]]);
        loop {
            let before = self.visits[4 * self.cells.index(cell) + heading].2;
            if before == START {
                lanes.reverse();
                return Route {
                    axis: heading / 2,
                    ends: [4 * from + (heading ^ inwards), last],
                    lanes,
                    is_reversed,
                };
            }
            cell = moved(cell, heading ^ 1);
            if usize::from(before) == heading {
                self.traffic[self.cells.index(cell)][heading / 2] += 1;
            } else {
                heading = before.into();
                lanes.push(cell[1 - heading / 2]);
            }
        }
    }
}
