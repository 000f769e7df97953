//! Gives an infinite map edges.

use antics_grid::Cell;
use antics_grid::map::Map;

/// Grows the map to hold every tile and mark, and moves them so that none is at a negative place.
pub fn fit(map: &mut Map) -> Result<(), String> {
    let (mut least, mut most) = ([0, 0], map.size.map(|side| side - 1));
    for layer in &map.layers {
        let marks = layer.objects.iter().flat_map(|object| &object.marks);
        for cell in layer.cells.iter().map(|(cell, _)| cell).chain(marks) {
            least = [0, 1].map(|axis| cell[axis].min(least[axis]));
            most = [0, 1].map(|axis| cell[axis].max(most[axis]));
        }
    }
    let [width, height] = [0, 1].map(|axis| i64::from(most[axis]) - i64::from(least[axis]) + 1);
    (map.size, map.origin) = (Map::checked_size(width, height)?, least);
    let shift = |cell: &mut Cell| *cell = [cell[0] - least[0], cell[1] - least[1]];
    for layer in &mut map.layers {
        layer.cells.iter_mut().for_each(|(cell, _)| shift(cell));
        for object in &mut layer.objects {
            object.marks.iter_mut().for_each(shift);
            for corner in &mut object.shape.corners {
                *corner = [0, 1].map(|axis| corner[axis] - f64::from(least[axis]));
            }
        }
    }
    for stamp in &mut map.art.stamps {
        for axis in [0, 1] {
            stamp.to[axis] = stamp.to[axis].saturating_sub(least[axis].saturating_mul(map.art.cell[axis]));
        }
    }
    Ok(())
}
