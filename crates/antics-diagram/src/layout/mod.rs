//! From a chart to geometry.
//!
//! A [`plan`] seats each state in its parent's table, and says where each label goes. Any plan can be drawn:
//! [`cells`] makes one coarse grid of the tables, [`route`] finds each arrow's way through it, and [`tracks`]
//! orders the arrows that share a row or column. That gives a [`sketch`] with vast gaps, in which nothing can
//! overlap. [`compact`] closes the gaps without letting anything pass through anything else. So the promises
//! hold for every plan, and [`search`] only has to find one that looks good.
//!
//! Pairs are indexed by axis, x first. All is done in integers, so every platform gets the same result.

mod cells;
mod compact;
mod finish;
mod labels;
mod plan;
mod route;
mod search;
mod seating;
mod simplex;
mod sizes;
mod sketch;
mod tracks;

use crate::chart::Chart;
use crate::{Diagram, MarkKind, Options};

/// Remembers the last plan, which serves again while the states and arrows are the same. So an edit of a rule's
/// words costs no search, and moves nothing far.
#[derive(Default)]
pub struct Layout {
    parents: Vec<Option<usize>>,
    ends: Vec<(usize, usize, Option<MarkKind>)>,
    plan: Option<plan::Plan>,
}

pub fn lay_out(chart: &Chart, options: Options, last: &mut Layout) -> Diagram {
    let sizes = sizes::Sizes::of(chart, options);
    let parents: Vec<_> = chart.nodes.iter().map(|node| node.parent).collect();
    let ends: Vec<_> = chart.links.iter().map(|link| (link.from, link.to, link.stub)).collect();
    let known = last.plan.take().filter(|_| (&parents, &ends) == (&last.parents, &last.ends));
    // One plan serves with and without room for counts, so that a file looks like the studio's picture.
    let mut plan =
        known.unwrap_or_else(|| search::best(chart, &sizes::Sizes::of(chart, Options { live: true })));
    for (style, link) in plan.styles.iter_mut().zip(&chart.links) {
        style.wrap = style.wrap.min(link.labels.len() - 1);
    }
    let mut sketch = search::sketch(chart, &sizes, &plan);
    *last = Layout { parents, ends, plan: Some(plan) };
    compact::polish(&mut sketch);
    finish::diagram(chart, &sizes, &sketch)
}

/// An index into a sketch's coordinates.
type Var = usize;

/// The coordinate of a node's low (0) or high (1) side.
fn side(node: usize, axis: usize, end: usize) -> Var {
    4 * node + 2 * axis + end
}

/// A fixed sequence of draws.
struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (((self.0 >> 32) * bound as u64) >> 32) as usize
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }
}
