//! Chooses where along its arrow a label goes, and on which side.

use super::Var;
use super::cells::Cells;
use super::plan::{SPOTS, Style};
use super::tracks::{CELL, Stretch, TRACK, Tracks};
use crate::chart::Chart;

#[derive(Clone, Copy)]
pub struct Label {
    pub stretch: Stretch,
    /// The coordinate of its middle, along the stretch.
    pub middle: Var,
    /// Whether it is above or left of the line.
    pub is_before: bool,
    /// An index into the link's labels.
    pub wrap: usize,
}

/// Adds the label's coordinate to `tracks`. It lies between two tracks, where nothing else is.
pub fn place(chart: &Chart, cells: &Cells, tracks: &mut Tracks, index: usize, style: Style) -> Label {
    let (link, path, at) = (&chart.links[index], &tracks.paths[index], &tracks.at);
    // Each with how poor a place it is: the best is in the outermost state, half way along a long stretch.
    let mut spots = Vec::new();
    for stretch in path.stretches().map(|stretch| stretch.sorted(at)) {
        let [low, high] = stretch.ends.map(|end| at[end]);
        if link.from == link.to {
            spots.push(([0, i64::from(stretch.axis == path.axis), 0], stretch, (low + high) / 2));
            continue;
        }
        let inner = (low / CELL + 1..=(high - 1) / CELL)
            .flat_map(|line| [line * CELL - TRACK / 2, line * CELL + TRACK / 2]);
        for along in [low + TRACK / 2].into_iter().chain(inner).chain([high - TRACK / 2]) {
            let mut cell = [(at[stretch.track] / CELL) as usize; 2];
            cell[stretch.axis] = (along / CELL) as usize;
            let depth = chart.nodes[cells.owner(cell)].depth as i64;
            let length = (high - low + CELL / 2) / CELL * 2 - stretch.axis as i64;
            spots.push(([depth, -length, ((low + high) / 2 / CELL - along / CELL).abs()], stretch, along));
        }
    }
    let (_, stretch, along) = match style.spot {
        Some(spot) => spots[spot * spots.len() / SPOTS],
        None => spots.iter().copied().min_by_key(|spot| spot.0).unwrap_or(spots[0]),
    };
    let is_before = if link.from == link.to && link.stub.is_none() {
        // Outside the loop.
        if stretch.axis == path.axis { stretch.track == path.vars[1] } else { path.vars[0] % 2 == 0 }
    } else {
        style.is_flipped
            ^ match tracks.flanked[stretch.track] {
                [before, after] if before != after => after,
                _ => stretch.axis == 0,
            }
    };
    tracks.at.push(along);
    Label { stretch, middle: tracks.at.len() - 1, is_before, wrap: style.wrap }
}
