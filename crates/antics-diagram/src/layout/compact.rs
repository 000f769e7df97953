//! Closes a sketch's gaps along one axis at a time. Solids that face each other keep their order.

use super::Var;
use super::simplex::Solver;
use super::sketch::{Bound, Reach, Sketch};

pub fn compact(sketch: &mut Sketch, axis: usize) {
    let (order, bounds, weights) = problem(sketch, axis);
    let mut solver = Solver::new(&order, &bounds, weights);
    solver.solve(0);
    adopt(sketch, &order, &solver.at);
}

/// Compacts a sketch further, and centres all that is still free to move.
pub fn polish(sketch: &mut Sketch) {
    for axis in [0, 1, 0, 1] {
        let (order, bounds, weights) = problem(sketch, axis);
        let mut solver = Solver::new(&order, &bounds, weights);
        solver.solve(1);
        let lowest = solver.at.clone();
        solver.solve(-1);
        let middle: Vec<_> = lowest.iter().zip(&solver.at).map(|(low, high)| (low + high) / 2).collect();
        adopt(sketch, &order, &middle);
        spread(sketch, axis, &bounds);
    }
}

fn adopt(sketch: &mut Sketch, order: &[Var], at: &[i64]) {
    let known = sketch.at.len();
    order.iter().filter(|&&var| var < known).for_each(|&var| sketch.at[var] = at[var]);
}

/// The axis's coordinates, in an order in which all bounds lead forwards; those bounds; and what it costs to
/// raise each coordinate by one.
fn problem(sketch: &Sketch, axis: usize) -> (Vec<Var>, Vec<Bound>, Vec<i64>) {
    let (own, at) = (&sketch.axes[axis], &sketch.at);
    let mut bounds = Vec::with_capacity(4 * at.len());
    bounds.extend_from_slice(&own.bounds);
    let (mut order, mut weights) = (vec![own.canvas[0]], vec![0; at.len()]);
    for &([low, high], pull) in &own.springs {
        weights[low] -= pull;
        weights[high] += pull;
    }
    // The distance between two coordinates is how far both are past a third, which is drawn up to the lower.
    for &(vars, pull) in &own.matches {
        let third = weights.len();
        weights.push(-2 * pull);
        order.push(third);
        bounds.push(Bound { from: own.canvas[0], to: third, gap: 0 });
        for to in vars {
            weights[to] += pull;
            bounds.push(Bound { from: third, to, gap: 0 });
        }
    }
    let is_solid = |(_, solid): &(usize, &[Reach; 2])| solid[axis].vars[0] == solid[axis].vars[1];
    let key = |(index, solid): (usize, &[Reach; 2])| (at[solid[axis].vars[0]], solid[axis].vars[0], index);
    let mut solids: Vec<_> = sketch.solids.iter().enumerate().filter(is_solid).map(key).collect();
    solids.sort_unstable();
    // What is seen on looking back along the axis: from where on, which coordinate, and how far it sticks out.
    let mut skyline = vec![(i64::MIN, own.canvas[0], 0)];
    let shadow = |index: usize| {
        let Reach { vars, offsets } = sketch.solids[index][1 - axis];
        [at[vars[0]] + offsets[0], at[vars[1]] + offsets[1]]
    };
    for group in solids.chunk_by(|a, b| a.1 == b.1) {
        let to = group[0].1;
        order.push(to);
        for &(.., index) in group {
            let ([low, high], before) = (shadow(index), sketch.solids[index][axis].offsets[0]);
            let seen = skyline[skyline.partition_point(|part| part.0 <= low) - 1..].iter();
            let seen = seen.take_while(|part| part.0 < high);
            bounds.extend(seen.map(|&(_, from, after)| Bound { from, to, gap: after - before }));
        }
        for &(.., index) in group {
            let [low, high] = shadow(index);
            let hidden =
                skyline.partition_point(|part| part.0 < low)..skyline.partition_point(|part| part.0 <= high);
            let (_, behind, after) = skyline[hidden.end - 1];
            skyline.splice(hidden, [(low, to, sketch.solids[index][axis].offsets[1]), (high, behind, after)]);
        }
    }
    order.push(own.canvas[1]);
    bounds.extend(skyline.iter().map(|&(_, from, gap)| Bound { from, to: own.canvas[1], gap }));
    (order, bounds, weights)
}

/// Spaces the arrows on each side of a leaf evenly, and centres labels, as far as nothing else has to move.
fn spread(sketch: &mut Sketch, axis: usize, bounds: &[Bound]) {
    let mut ports = sketch.axes[axis].ports.clone();
    ports.sort_by_key(|&(side, track, _)| (side, sketch.at[track]));
    let mut wishes = Vec::new();
    for side in ports.chunk_by(|a, b| a.0 == b.0) {
        let (corners, count) = (side[0].2, side.len() as i64);
        let (low, length) = (sketch.at[corners[0]], sketch.length(corners));
        let wish = |(index, port): (i64, &(Var, Var, _))| {
            (port.1, length / count, Some(low + length * index / (count + 1)))
        };
        wishes.extend((1..).zip(side).map(wish));
    }
    // A straight arrow goes by the end that has less room.
    wishes.sort_unstable();
    wishes.dedup_by_key(|wish| wish.0);
    let labels = sketch.labels.iter().flatten().filter(|label| label.stretch.axis == axis);
    wishes.extend(labels.map(|label| (label.middle, 0, None)));
    let mut touching = vec![Vec::new(); sketch.at.len()];
    for bound in bounds.iter().filter(|bound| bound.from.max(bound.to) < sketch.at.len()) {
        touching[bound.from].push(bound);
        touching[bound.to].push(bound);
    }
    for &(var, _, wish) in wishes.iter().cycle().take(6 * wishes.len()) {
        let (mut low, mut high) = (0, i64::MAX);
        for bound in &touching[var] {
            match bound.to == var {
                true => low = low.max(sketch.at[bound.from] + bound.gap),
                false => high = high.min(sketch.at[bound.to] - bound.gap),
            }
        }
        sketch.at[var] = wish.unwrap_or(low.midpoint(high)).min(high).max(low);
    }
}
