//! The tree of states of one generated machine.

use fastrand::Rng;

/// Whose slot a state takes.
#[derive(Clone, Copy, PartialEq)]
pub enum Holds {
    World,
    Own,
    /// That of the agent that is its argument.
    Other,
    /// That of the agent in a variable.
    Mate,
}

#[derive(Clone, Default)]
pub struct State {
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    pub is_parallel: bool,
    pub is_final: bool,
    pub is_part: bool,
    /// Whether it is meant to be pushed, and to pop.
    pub interrupts: bool,
    pub has_arguments: bool,
    pub holds: Option<Holds>,
}

/// The first state is the root.
#[derive(Default)]
pub struct Shape(pub Vec<State>);

impl Shape {
    pub fn new(rng: &mut Rng, size: usize) -> Shape {
        let mut shape = Shape(vec![State::default()]);
        shape.grow(rng, 0, size);
        shape
    }

    fn grow(&mut self, rng: &mut Rng, parent: usize, size: usize) {
        let (is_region, count) = (self.0[parent].is_parallel, rng.usize(2..5).min(size.max(2)));
        for place in 0..count {
            let (id, room) = (self.0.len(), rng.usize(..=2 * size.saturating_sub(count) / count));
            let is_leaf = room == 0 && (!is_region || rng.u32(..5) == 0);
            // What is entered by default can neither wait for a slot, nor pop.
            let is_chosen = place > 0 && !is_region;
            let is_final = is_chosen && is_leaf && rng.u32(..4) == 0;
            let holds = rng.choice([Holds::World, Holds::World, Holds::Own, Holds::Other, Holds::Mate]);
            let holds = holds.filter(|_| is_chosen && !is_final && rng.u32(..3) == 0);
            self.0.push(State {
                parent: Some(parent),
                children: Vec::new(),
                is_parallel: !is_leaf && rng.u32(..if is_region { 8 } else { 3 }) == 0,
                is_final,
                is_part: is_leaf && !is_final && rng.u32(..8) == 0,
                interrupts: is_chosen && !is_final && rng.u32(..4) == 0,
                has_arguments: holds == Some(Holds::Other) || (!is_region && rng.u32(..5) == 0),
                holds,
            });
            self.0[parent].children.push(id);
            if !is_leaf {
                self.grow(rng, id, room);
            }
        }
    }

    /// The state, then each that it lies within.
    pub fn outward(&self, id: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(id), |&state| self.0[state].parent)
    }

    pub fn is_inside(&self, inner: usize, outer: usize) -> bool {
        self.outward(inner).skip(1).any(|state| state == outer)
    }

    pub fn inside(&self, outer: usize) -> Vec<usize> {
        (0..self.0.len()).filter(|&state| self.is_inside(state, outer)).collect()
    }

    pub fn in_other_regions(&self, a: usize, b: usize) -> bool {
        let common = self.outward(a).find(|&state| state == b || self.is_inside(b, state));
        common.is_some_and(|common| common != a && common != b && self.0[common].is_parallel)
    }

    /// The state inside which an arrow leaves all.
    pub fn domain(&self, source: usize, targets: &[usize]) -> usize {
        let fits = |&state: &usize| {
            (state == source || !self.0[state].is_parallel)
                && targets.iter().all(|&target| self.is_inside(target, state))
        };
        self.outward(source).find(fits).unwrap_or(0)
    }
}
