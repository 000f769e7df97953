//! A first plan: each table gets a fair shape, and states that are linked sit near each other.

use super::Dice;
use super::plan::{Plan, Seat, Style};
use super::sizes::Sizes;
use crate::chart::Chart;

/// A guess at the room that arrows and labels take beside a box.
const ROOM: [i64; 2] = [80, 50];
const SWAPS_A_NODE: usize = 150;

/// With `is_varied`, the shapes of the tables are partly left to chance.
pub fn first_plan(chart: &Chart, sizes: &Sizes, is_varied: bool, dice: &mut Dice) -> Plan {
    let (seats, styles) =
        (vec![Seat::at([0, 0]); chart.nodes.len()], vec![Style::default(); chart.links.len()]);
    let mut plan = Plan { seats, styles, first_axis: 0 };
    let (friends, mut guesses) = (friends(chart), sizes.heads.clone());
    for (index, node) in chart.nodes.iter().enumerate().rev().filter(|(_, node)| !node.children.is_empty()) {
        let count = node.children.len() as i64;
        let mean = [0, 1].map(|axis| {
            node.children.iter().map(|&child| guesses[child][axis] + ROOM[axis]).sum::<i64>() / count
        });
        let size = |columns: i64| [columns * mean[0], (count + columns - 1) / columns * mean[1]];
        let shape = if is_varied { dice.pick(&[5, 10, 14, 20, 40]) } else { 14 };
        let longer_side = |&columns: &i64| (size(columns)[0] * 10).max(size(columns)[1] * shape);
        let columns = (1..=count).min_by_key(longer_side).unwrap_or(1);
        guesses[index] = [size(columns)[0].max(guesses[index][0]), size(columns)[1] + guesses[index][1]];
        seat(&mut plan.seats, &node.children, columns as usize, &friends, dice);
        plan.close_up(&node.children);
    }
    plan
}

/// For each node, the siblings that it or something in it is linked with.
fn friends(chart: &Chart) -> Vec<Vec<usize>> {
    let mut friends = vec![Vec::new(); chart.nodes.len()];
    for link in &chart.links {
        let common = Some(chart.common(link.from, link.to));
        let top = |end| chart.outward(end).find(|&node| chart.nodes[node].parent == common);
        if let (Some(from), Some(to)) = (top(link.from), top(link.to)) {
            friends[from].push(to);
            friends[to].push(from);
        }
    }
    friends
}

/// Starts from written order, to and fro, and swaps what then lies nearer to its friends.
fn seat(seats: &mut [Seat], children: &[usize], columns: usize, friends: &[Vec<usize>], dice: &mut Dice) {
    let extent = [columns, children.len().div_ceil(columns)];
    let mut table = vec![None; extent[0] * extent[1]];
    let are_linked = children.iter().any(|&child| !friends[child].is_empty());
    for (index, &child) in children.iter().enumerate() {
        let (column, row) = (index % columns, index / columns);
        let column = if row % 2 == 0 || !are_linked { column } else { columns - 1 - column };
        (seats[child], table[row * columns + column]) = (Seat::at([column, row]), Some(child));
    }
    let strain = |seats: &[Seat], node: usize| {
        let [x, y] = seats[node].low;
        let apart = friends[node].iter().map(|&friend| {
            let (across, down) = (x.abs_diff(seats[friend].low[0]), y.abs_diff(seats[friend].low[1]));
            4 * (across + down) + if across + down > 1 { 4 } else { 0 }
        });
        apart.sum::<usize>() + if node == children[0] { 2 * (x + y) } else { 0 }
    };
    let swaps = SWAPS_A_NODE * children.len();
    for left in (0..swaps).rev() {
        let node = dice.pick(children);
        if friends[node].is_empty() {
            continue;
        }
        let (from, near) = (seats[node].low, seats[dice.pick(&friends[node])].low);
        let to = [0, 1].map(|axis| (near[axis] + dice.below(3)).saturating_sub(1).min(extent[axis] - 1));
        let other = table[to[1] * columns + to[0]];
        let mut strain_at = |own, its| {
            other.iter().for_each(|&other| seats[other] = Seat::at(its));
            seats[node] = Seat::at(own);
            strain(seats, node) + other.map_or(0, |other| strain(seats, other))
        };
        if strain_at(from, to) + 12 * left / swaps > strain_at(to, from) {
            table.swap(from[1] * columns + from[0], to[1] * columns + to[0]);
        } else {
            strain_at(from, to);
        }
    }
}
