//! Gives each stretch of an arrow a track of its own in its row or column, in an order with few crossings.

use super::cells::Cells;
use super::plan::Plan;
use super::route::Route;
use super::{Var, side};
use crate::chart::Chart;

/// The width of a cell, and the distance between its tracks. An eighth of that is more than any text takes.
pub const CELL: i64 = 1 << 36;
pub const TRACK: i64 = 1 << 14;
/// A lane with more tracks than this keeps them in the order of their links.
const MOST_ORDERED: usize = 400;

/// A line of level and upright stretches. Its coordinates take the axes in turn, and each but the first and
/// last is the track of a stretch, which runs from the coordinate before it to the one after it.
#[derive(Clone)]
pub struct Path {
    /// That of its first coordinate.
    pub axis: usize,
    pub vars: Vec<Var>,
    pub is_reversed: bool,
}

#[derive(Clone, Copy)]
pub struct Stretch {
    /// The axis that it runs along.
    pub axis: usize,
    pub track: Var,
    pub ends: [Var; 2],
}

impl Path {
    pub fn stretches(&self) -> impl Iterator<Item = Stretch> {
        let stretch = |(index, vars): (usize, &[Var])| Stretch {
            axis: (self.axis + index) % 2,
            track: vars[1],
            ends: [vars[0], vars[2]],
        };
        self.vars.windows(3).enumerate().map(stretch)
    }
}

impl Stretch {
    /// With its lower end first.
    pub fn sorted(mut self, at: &[i64]) -> Stretch {
        if at[self.ends[0]] > at[self.ends[1]] {
            self.ends.reverse();
        }
        self
    }
}

pub struct Tracks {
    /// The value of each coordinate.
    pub at: Vec<i64>,
    /// For each link.
    pub paths: Vec<Path>,
    /// For each track: whether another runs beside it in its lane, before it and after it.
    pub flanked: Vec<[bool; 2]>,
}

/// A stretch in a lane, and the far end of the stretch that it turns into at each of its ends.
#[derive(Clone, Copy)]
struct Runner {
    lane: usize,
    stretch: Stretch,
    arms: [Option<Var>; 2],
}

impl Tracks {
    pub fn of(chart: &Chart, plan: &Plan, cells: &Cells, routes: &[Route]) -> Tracks {
        let mut at = vec![0; 4 * chart.nodes.len()];
        for (node, seat) in cells.boxes.iter().enumerate() {
            for axis in 0..2 {
                at[side(node, axis, 0)] = seat.low[axis] as i64 * CELL;
                at[side(node, axis, 1)] = seat.high[axis] as i64 * CELL;
            }
        }
        let (mut paths, mut runners) = (Vec::with_capacity(routes.len()), Vec::new());
        for (route, style) in routes.iter().zip(&plan.styles) {
            let (first, mut last) = (at.len(), route.ends[1]);
            at.extend(route.lanes.iter().map(|&lane| lane as i64 * CELL + TRACK));
            let tracks = first..at.len();
            if route.ends[0] == last {
                // Loops and stubs stay nearer to their box than any track does, so nothing crosses them.
                at.push(at[last] + if last % 2 == 0 { -TRACK / 4 } else { TRACK / 4 });
                last = at.len() - 1;
            }
            let vars: Vec<_> = [route.ends[0]].into_iter().chain(tracks).chain([last]).collect();
            let path = Path { axis: route.axis, vars, is_reversed: route.is_reversed };
            for (index, (stretch, &lane)) in path.stretches().zip(&route.lanes).enumerate() {
                let arms =
                    [index.checked_sub(1).map(|before| path.vars[before]), path.vars.get(index + 3).copied()];
                let rank =
                    i8::from(style.is_late) * 2 - i8::from(route.ends[0] == route.ends[1] && !style.is_late);
                runners.push((rank, Runner { lane, stretch, arms }));
            }
            paths.push(path);
        }
        runners.sort_by_key(|(rank, runner)| (runner.stretch.axis, runner.lane, *rank));
        let mut runners: Vec<_> = runners.into_iter().map(|(_, runner)| runner).collect();
        let same_lane = |a: &Runner, b: &Runner| (a.stretch.axis, a.lane) == (b.stretch.axis, b.lane);
        // The order in the columns depends on that in the rows, and the other way round.
        for _ in 0..2 {
            runners.chunk_by_mut(same_lane).for_each(|lane| order(lane, &mut at));
        }
        let mut flanked = vec![[false; 2]; at.len()];
        for lane in runners.chunk_by(same_lane).filter(|lane| lane.len() <= MOST_ORDERED) {
            for (index, a) in lane.iter().enumerate() {
                for b in &lane[index + 1..] {
                    let [a, b] = [a, b].map(|runner| runner.stretch.sorted(&at));
                    if at[a.ends[0]] < at[b.ends[1]] && at[b.ends[0]] < at[a.ends[1]] {
                        (flanked[a.track][1], flanked[b.track][0]) = (true, true);
                    }
                }
            }
        }
        for (path, link) in paths.iter_mut().zip(&chart.links) {
            if link.from == link.to && link.stub.is_none() {
                path.vars.extend([at.len(), path.vars[0]]);
                at.push(at[path.vars[1]] + TRACK / 4);
            }
        }
        Tracks { at, paths, flanked }
    }

    pub fn crossings(&self) -> usize {
        let mut lines = [Vec::new(), Vec::new()];
        for stretch in self.paths.iter().flat_map(Path::stretches) {
            let [low, high] = stretch.sorted(&self.at).ends.map(|end| self.at[end]);
            lines[stretch.axis].push((self.at[stretch.track], low + 1..high));
        }
        let crossed = |(y, across): &(i64, std::ops::Range<i64>)| {
            lines[1].iter().filter(|(x, down)| across.contains(x) && down.contains(y)).count()
        };
        lines[0].iter().map(crossed).sum()
    }
}

/// Takes the runners one by one, and moves each back to where it crosses the fewest of those before it.
fn order(lane: &mut [Runner], at: &mut [i64]) {
    // How many more of `a`'s arms cross `b` if `a` comes first than if it comes second.
    let leaning = |a: &Runner, b: &Runner| -> i32 {
        let [low, high] = b.stretch.sorted(at).ends.map(|end| at[end]);
        let arms = a.arms.iter().zip(a.stretch.ends).filter(|(_, end)| low < at[*end] && at[*end] < high);
        arms.filter_map(|(arm, _)| *arm).map(|arm| if at[arm] > at[a.stretch.track] { 1 } else { -1 }).sum()
    };
    for next in 1..lane.len().min(MOST_ORDERED) {
        let (mut best, mut change) = ((0, next), 0);
        for place in (0..next).rev() {
            change += leaning(&lane[next], &lane[place]) - leaning(&lane[place], &lane[next]);
            if change < best.0 {
                best = (change, place);
            }
        }
        lane[best.1..=next].rotate_right(1);
    }
    for (rank, runner) in lane.iter().enumerate() {
        at[runner.stretch.track] = runner.lane as i64 * CELL + (rank as i64 + 1) * TRACK;
    }
}
