//! The Moving AI benchmarks, read from `$ANTICS_CORPUS/pathfinding`.
#![expect(
    clippy::disallowed_methods,
    clippy::disallowed_macros,
    reason = "the corpus is outside the project"
)]

use std::path::Path;

use antics_grid::{Cell, Grid, Paths, Stride};

fn grid(map: &str) -> Grid {
    let rows: Vec<&str> = map.lines().skip(4).collect();
    let mut grid = Grid::new([rows[0].len() as i32, rows.len() as i32], false, &[false, true]).unwrap();
    for (y, row) in (0..).zip(rows) {
        (0..).zip(row.chars()).for_each(|(x, glyph)| grid.set([x, y], u8::from(!".GS".contains(glyph))));
    }
    grid
}

/// Checks each step, and adds them up.
fn length(grid: &Grid, cells: &[Cell]) -> f64 {
    let step = |&[[x, y], [to_x, to_y]]: &[Cell; 2]| {
        assert!([[to_x, to_y], [x, to_y], [to_x, y]].iter().all(|&cell| grid.is_open(cell)));
        assert_eq!((to_x - x).abs().max((to_y - y).abs()), 1);
        if x == to_x || y == to_y { 1.0 } else { std::f64::consts::SQRT_2 }
    };
    cells.array_windows().map(step).sum()
}

#[test]
fn every_row_is_within_a_hundredth_of_its_best_length() {
    let Some(corpus) = std::env::var_os("ANTICS_CORPUS") else {
        return eprintln!("skipped: ANTICS_CORPUS is not set");
    };
    let read =
        |name: &str| std::fs::read_to_string(Path::new(&corpus).join("pathfinding").join(name)).unwrap();
    let check = |entry: &str| {
        let entry: Vec<&str> = entry.split('\t').collect();
        let (grid, scenario, paths) = (grid(&read(entry[0])), read(entry[1]), Paths::default());
        let rows: Vec<&str> = scenario.lines().skip(1).collect();
        assert_eq!(rows.len().to_string(), entry[4]);
        for row in rows {
            let numbers: Vec<f64> =
                row.split_whitespace().skip(4).map(|field| field.parse().unwrap()).collect();
            let [from, to] = [0, 2].map(|at| [numbers[at] as i32, numbers[at + 1] as i32]);
            let next = |&cell: &Cell| match paths.next(&grid, cell, to, 0) {
                Stride::Step(cell) => Some(cell),
                _ => None,
            };
            let walked: Vec<Cell> = std::iter::successors(Some(from), next).take(1 << 20).collect();
            let route = paths.route(&grid, from, to).expect(row);
            assert!(route.cells == walked && walked.last() == Some(&to), "{row}");
            for found in [route.cost, length(&grid, &walked)] {
                assert!((found - numbers[4]).abs() < 0.01, "{found} for {row}");
            }
        }
    };
    let index = read("index.tsv");
    std::thread::scope(|scope| index.lines().skip(1).for_each(|entry| _ = scope.spawn(|| check(entry))));
}
