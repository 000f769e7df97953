//! Looks for the plan that gives the best drawing. The effort is counted in plans, and falls as charts grow.

use super::cells::Cells;
use super::compact::compact;
use super::plan::Plan;
use super::seating::first_plan;
use super::sizes::Sizes;
use super::sketch::Sketch;
use super::tracks::{Path, Tracks};
use super::{Dice, route, side};
use crate::MarkKind;
use crate::chart::Chart;

/// The plans that are tried, times the nodes and links of the chart.
const EFFORT: usize = 100_000;

/// What each flaw costs. Those that are lengths are for each point.
mod cost {
    /// The width of the smallest panel of 16:9 that the drawing fits in.
    pub const PANEL: i64 = 14;
    pub const GIRTH: i64 = 5;
    pub const LINE: i64 = 2;
    /// A leaf that is larger than its text.
    pub const SWELLING: i64 = 4;
    pub const BEND: i64 = 260;
    pub const CROSSING: i64 = 1100;
    pub const LABEL_LINE: i64 = 130;
    /// Siblings that sit in one row or column, but do not line up.
    pub const ASKEW: i64 = 2;
    /// For each column and row before the state that is entered first.
    pub const LATE_START: i64 = 220;
    /// An initial dot that is right of its state or below it.
    pub const BACKWARDS: i64 = 200;
}

#[derive(Clone)]
struct Trial {
    plan: Plan,
    /// The cost of its bends and crossings, and that with all the rest.
    tangle: i64,
    cost: i64,
}

struct Search<'a> {
    chart: &'a Chart,
    sizes: &'a Sizes,
    dice: Dice,
}

/// Many first plans get a short run each. The better half goes on, until one is left.
pub fn best(chart: &Chart, sizes: &Sizes) -> Plan {
    let size = chart.nodes.len() + chart.links.len();
    let plans = (EFFORT / size / (1 + size / 60)).min(6 * size * size);
    let mut search = Search { chart, sizes, dice: Dice(1) };
    let mut first = |index| first_plan(chart, sizes, index > 0, &mut search.dice);
    let mut firsts: Vec<_> = (0..(plans / 20).clamp(1, 32)).map(&mut first).collect();
    if plans > 20 {
        let mut trials: Vec<_> = firsts.drain(..).filter_map(|plan| search.judge(plan, i64::MAX)).collect();
        for (kept, heat, reseats) in [(8, 500, 7), (4, 400, 6), (2, 250, 4), (1, 120, 2)] {
            trials.sort_by_key(|trial| trial.cost);
            trials.truncate(kept);
            let steps = plans / 4 / trials.len();
            trials.iter_mut().for_each(|trial| search.improve(trial, steps, heat, reseats));
        }
        firsts.push(trials.swap_remove(0).plan);
    }
    firsts.swap_remove(0)
}

pub fn sketch(chart: &Chart, sizes: &Sizes, plan: &Plan) -> Sketch {
    let search = Search { chart, sizes, dice: Dice(1) };
    let (cells, tracks) = search.trace(plan);
    search.draw(plan, &cells, tracks)
}

impl Search<'_> {
    fn trace(&self, plan: &Plan) -> (Cells, Tracks) {
        let cells = Cells::of(self.chart, plan);
        let tracks = Tracks::of(self.chart, plan, &cells, &route::routes(self.chart, plan, &cells));
        (cells, tracks)
    }

    fn draw(&self, plan: &Plan, cells: &Cells, tracks: Tracks) -> Sketch {
        let mut sketch = Sketch::of(self.chart, self.sizes, plan, cells, tracks);
        compact(&mut sketch, plan.first_axis);
        compact(&mut sketch, 1 - plan.first_axis);
        sketch
    }

    /// Takes changes that cost less than `heat`, which falls to nothing. Of ten, `reseats` move a state.
    fn improve(&mut self, best: &mut Trial, steps: usize, heat: i64, reseats: usize) {
        let mut current = best.clone();
        for left in (0..steps as i64).rev() {
            let mut plan = current.plan.clone();
            for _ in 0..8 {
                match self.dice.below(10) < reseats {
                    true => plan.reseat(self.chart, &mut self.dice),
                    false => plan.restyle(self.chart, &mut self.dice),
                }
                if plan != current.plan && self.dice.below(4) > 0 {
                    break;
                }
            }
            let allowed = heat * left / steps as i64;
            let trial = self.judge(plan, current.tangle + allowed + 3 * cost::BEND);
            if let Some(trial) = trial.filter(|trial| trial.cost <= current.cost + allowed) {
                current = trial;
                if current.cost < best.cost {
                    *best = current.clone();
                }
            }
        }
    }

    /// A plan that is too tangled is not worth compacting.
    fn judge(&self, plan: Plan, most_tangle: i64) -> Option<Trial> {
        let (cells, tracks) = self.trace(&plan);
        let bends: usize = tracks.paths.iter().map(|path| path.vars.len() - 3).sum();
        let tangle = bends as i64 * cost::BEND + tracks.crossings() as i64 * cost::CROSSING;
        (tangle <= most_tangle).then(|| {
            let cost = tangle + self.flaws(&plan, &self.draw(&plan, &cells, tracks));
            Trial { plan, tangle, cost }
        })
    }

    fn flaws(&self, plan: &Plan, sketch: &Sketch) -> i64 {
        let [width, height] = [0, 1].map(|axis| sketch.length(sketch.axes[axis].canvas));
        let mut total = cost::PANEL * width.max(height * 16 / 9) + cost::GIRTH * (width + height);
        let lines = sketch.paths.iter().flat_map(Path::stretches);
        total += cost::LINE * lines.map(|stretch| sketch.length(stretch.ends).abs()).sum::<i64>();
        for axis in 0..2 {
            for (index, _) in self.chart.nodes.iter().enumerate().filter(|(_, node)| node.children.is_empty())
            {
                let length = sketch.length([side(index, axis, 0), side(index, axis, 1)]);
                total += cost::SWELLING * (length - self.sizes.heads[index][axis]);
            }
            for sides in sketch.axes[axis].matches.chunks(2) {
                total += cost::ASKEW
                    * sketch.length(sides[0].0).abs().min(sketch.length(sides[1].0).abs()).min(30);
            }
        }
        for ((link, style), path) in self.chart.links.iter().zip(&plan.styles).zip(&sketch.paths) {
            total += cost::LABEL_LINE * link.labels[style.wrap].len() as i64;
            if link.stub == Some(MarkKind::Initial) {
                let [column, row] = plan.seats[link.to].low;
                total +=
                    cost::LATE_START * (column + row) as i64 + cost::BACKWARDS * (path.vars[0] % 2) as i64;
            }
        }
        total
    }
}
