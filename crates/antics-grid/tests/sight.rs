//! What can be seen from where.

use antics_grid::{Cell, Grid, Terrain};

fn grid(size: Cell, wraps: bool, opaque: impl IntoIterator<Item = Cell>) -> Grid {
    let kinds = [Terrain::default(), Terrain { opaque: true, cost: 1.0 }];
    let mut grid = Grid::new(size, wraps, &[false, false]).unwrap().with_terrain(&kinds, true);
    opaque.into_iter().for_each(|cell| grid.set(cell, 1));
    grid
}

fn cells([width, height]: Cell) -> impl Iterator<Item = Cell> + Clone {
    (0..height).flat_map(move |y| (0..width).map(move |x| [x, y]))
}

#[test]
fn sight_is_the_same_from_either_end() {
    for seed in 0..60 {
        let size = [1 + seed % 13, 1 + seed % 10];
        let opaque = cells(size).filter(|[x, y]| (x * 31 + y * 17 + seed).pow(2) % 101 < 25);
        let grid = grid(size, seed % 3 == 0, opaque);
        for (a, b) in cells(size).flat_map(|a| cells(size).map(move |b| (a, b))) {
            assert_eq!(grid.sees(a, b), grid.sees(b, a), "seed {seed}: {a:?} and {b:?}");
        }
    }
}

#[test]
fn a_pillar_is_seen_and_casts_the_same_shadow_every_way() {
    let shadow = ["......", "......", ".....#", "...###", ".....#", "......", "......"];
    let turns: [fn(Cell) -> Cell; 4] = [|c| c, |[x, y]| [6 - x, y], |[x, y]| [y, x], |[x, y]| [y, 6 - x]];
    for turn in turns {
        let grid = grid([7, 7], false, [turn([2, 3])]);
        let glyph = |x, y| if grid.sees(turn([0, 3]), turn([x, y])) { '.' } else { '#' };
        let seen: Vec<String> = (0..7).map(|y| (0..6).map(|x| glyph(x, y)).collect()).collect();
        assert_eq!(seen, shadow);
    }
}

#[test]
fn nothing_is_seen_through_a_diagonal_wall() {
    for side in [|[x, y]: Cell| x - y, |[x, y]: Cell| x + y - 11] {
        let all = cells([12, 12]);
        let grid = grid([12, 12], false, all.clone().filter(|&cell| side(cell) == 0));
        let free = all.filter(|&cell| side(cell) != 0);
        for (a, b) in free.clone().flat_map(|a| free.clone().map(move |b| (a, b))) {
            assert_eq!(grid.sees(a, b), side(a) * side(b) > 0, "{a:?} and {b:?}");
        }
    }
}

#[test]
fn sight_goes_the_shorter_way_round_and_not_off_the_grid() {
    let [flat, torus] = [false, true].map(|wraps| grid([9, 1], wraps, [[4, 0]]));
    assert!(torus.sees([1, 0], [7, 0]) && !flat.sees([1, 0], [7, 0]));
    assert!(!torus.sees([3, 0], [5, 0]));
    assert!(!flat.sees([0, 0], [i32::MIN, 0]) && torus.sees([i32::MAX; 2], [i32::MAX; 2]));
}
