//! Paths on seeded random grids, against a plain Dijkstra that shares no code with them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::*;
use crate::Terrain;

const ORDER: [Cell; 8] = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, -1], [-1, 1], [1, -1]];
const WALL: u8 = 1;

struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: i32) -> i32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as i32 % limit
    }

    fn cell(&mut self, grid: &Grid) -> Cell {
        [self.below(grid.width()), self.below(grid.height())]
    }
}

#[derive(Clone)]
struct World {
    grid: Grid,
    diagonal: bool,
    thousandths: [u64; 4],
    walls_in_ten: i32,
}

impl World {
    fn new(dice: &mut Dice) -> World {
        let size = [0; 2].map(|_| 1 + if dice.below(6) == 0 { dice.below(3) } else { dice.below(26) });
        let thousandths =
            [[1000; 4], [1000; 4], [1000, 1000, 2000, 500], [100, 1, 1_000_000, 1], [100, 1, 200, 300]];
        let (thousandths, diagonal) = (thousandths[dice.below(5) as usize], dice.below(3) > 0);
        let kinds = thousandths.map(|cost| Terrain { opaque: false, cost: cost as f64 / 1000.0 });
        let grid = Grid::new(size, dice.below(3) == 0, &[false, true, false, false]).unwrap();
        let grid = grid.with_terrain(&kinds, diagonal);
        let mut world = World { grid, diagonal, thousandths, walls_in_ten: dice.below(6) };
        (0..dice.below(2 * size[0] * size[1])).for_each(|_| world.change(dice));
        world
    }

    fn change(&mut self, dice: &mut Dice) {
        let tile =
            if dice.below(10) < self.walls_in_ten { WALL } else { [0, 0, 2, 3][dice.below(4) as usize] };
        self.grid.set(dice.cell(&self.grid), tile);
    }

    fn cells(&self) -> impl Iterator<Item = Cell> {
        (0..self.grid.height()).flat_map(|y| (0..self.grid.width()).map(move |x| [x, y]))
    }

    fn is_floor(&self, cell: Cell) -> bool {
        self.grid.tile_at(cell).is_some_and(|tile| tile != WALL)
    }

    fn step(&self, [x, y]: Cell, [dx, dy]: Cell) -> Option<(Cell, u64)> {
        let to = self.grid.confine([x + dx, y + dy]).filter(|&to| self.is_floor(to))?;
        let cost = self.thousandths[usize::from(self.grid.tile(to))];
        if dx == 0 || dy == 0 {
            return Some((to, cost * 13_860));
        }
        (self.diagonal && self.is_floor([x + dx, y]) && self.is_floor([x, y + dy]))
            .then_some((to, cost * 19_601))
    }

    /// The cost to the goal from each cell that has a path, entering no occupied cell.
    fn dijkstra(&self, goal: Cell, within: i32) -> BTreeMap<Cell, u64> {
        let apart = |a: i32, b: i32, side: i32| match self.grid.wraps() {
            true => (a - b).abs().min(side - (a - b).abs()),
            false => (a - b).abs(),
        };
        let ends = self.cells().filter(|&cell| {
            let (x, y) =
                (apart(cell[0], goal[0], self.grid.width()), apart(cell[1], goal[1], self.grid.height()));
            self.is_floor(cell) && within >= if self.diagonal { x.max(y) } else { x + y }
        });
        let mut open: BinaryHeap<_> = ends.map(|cell| Reverse((0, cell))).collect();
        let mut costs = BTreeMap::new();
        while let Some(Reverse((cost, cell))) = open.pop() {
            if costs.contains_key(&cell) {
                continue;
            }
            costs.insert(cell, cost);
            for [dx, dy] in ORDER.into_iter().filter(|_| !self.grid.is_occupied(cell)) {
                if let Some(from) = self.grid.confine([cell[0] - dx, cell[1] - dy])
                    && let Some((_, price)) = self.step(from, [dx, dy])
                {
                    open.push(Reverse((cost + price, from)));
                }
            }
        }
        costs
    }

    /// Every right answer, the canonical one first.
    fn strides(&self, costs: &BTreeMap<Cell, u64>, from: Cell) -> Vec<Stride> {
        match costs.get(&from) {
            None => vec![Stride::NoPath],
            Some(0) => vec![Stride::Arrived],
            Some(&cost) => (ORDER.into_iter().filter_map(|offset| self.step(from, offset)))
                .filter(|&(to, price)| {
                    !self.grid.is_occupied(to) && costs.get(&to).map(|rest| rest + price) == Some(cost)
                })
                .map(|(to, _)| Stride::Step(to))
                .collect(),
        }
    }

    fn check_every_cell(&self, paths: &Paths, goal: Cell, within: i32) {
        let costs = self.dijkstra(goal, within);
        for from in self.cells() {
            assert_eq!(
                paths.next(&self.grid, from, goal, within),
                self.strides(&costs, from)[0],
                "from {from:?}"
            );
        }
    }

    fn check_route(&self, paths: &Paths, from: Cell, to: Cell) {
        let costs = self.dijkstra(to, 0);
        let walk = std::iter::successors(Some(from), |&cell| match self.strides(&costs, cell)[0] {
            Stride::Step(to) => Some(to),
            _ => None,
        });
        let route =
            costs.get(&from).map(|&cost| Route { cost: cost as f64 / 13_860_000.0, cells: walk.collect() });
        assert_eq!(paths.cost(&self.grid, from, to), route.as_ref().map(|route| route.cost));
        assert_eq!(paths.route(&self.grid, from, to), route);
    }
}

fn with_room_for(fields: usize) -> Paths {
    let shelves = std::array::from_fn(|size| Shelf::with_room(1 << size, fields).into());
    Paths(Box::new(Caches { shelves, ..Caches::default() }))
}

#[test]
fn a_search_takes_the_first_move_of_a_cheapest_path() {
    let paths = with_room_for(0);
    for seed in 0..400 {
        let dice = &mut Dice(seed);
        let world = World::new(dice);
        world.check_every_cell(&paths, dice.cell(&world.grid), [0, 0, 1, 2, 14][dice.below(5) as usize]);
        (0..4).for_each(|_| world.check_route(&paths, dice.cell(&world.grid), dice.cell(&world.grid)));
    }
}

#[test]
fn a_repaired_field_agrees_with_a_cold_search() {
    for seed in 0..300 {
        let dice = &mut Dice(seed);
        let (mut world, warm) = (World::new(dice), Paths::default());
        let (goal, within) = (dice.cell(&world.grid), [0, 0, 1, 3][dice.below(4) as usize]);
        warm.shelf(&world.grid).admit(Goal { cell: goal, within }.key());
        for _ in 0..16 {
            world.check_every_cell(&warm, goal, within);
            let from = dice.cell(&world.grid);
            world.check_route(&warm, from, goal);
            let [cold, warm] =
                [&Paths::default(), &warm].map(|paths| paths.next(&world.grid, from, goal, within));
            assert_eq!(cold, warm);
            (0..1 + dice.below(6)).for_each(|_| world.change(dice));
            if dice.below(5) == 0 {
                world.grid.set(goal, dice.below(2) as u8);
            }
        }
    }
}

#[test]
fn one_cache_serves_clones_that_have_parted_and_grids_far_ahead() {
    let paths = Paths::default();
    for seed in 0..40 {
        let dice = &mut Dice(seed);
        let mut worlds = vec![World::new(dice)];
        let goal = dice.cell(&worlds[0].grid);
        for round in 0..12 {
            let mut world = worlds[dice.below(worlds.len() as i32) as usize].clone();
            (0..if round == 6 { 20_000 } else { dice.below(3) }).for_each(|_| world.change(dice));
            world.check_every_cell(&paths, goal, 1);
            worlds.push(world);
        }
    }
}

#[test]
fn threads_agree_while_they_take_fields_from_one_another() {
    for seed in 0..30 {
        let dice = &mut Dice(seed);
        let (mut world, paths) = (World::new(dice), with_room_for(2));
        let goals = [0; 5].map(|_| dice.cell(&world.grid));
        for _ in 0..4 {
            std::thread::scope(|scope| {
                for first in 0..4 {
                    let (world, paths) = (&world, &paths);
                    scope.spawn(move || {
                        (0..5).for_each(|n| world.check_every_cell(paths, goals[(first + n) % 5], 0))
                    });
                }
            });
            world.change(dice);
        }
    }
}

#[test]
fn a_crowd_earns_a_field_and_a_lone_walker_searches_once() {
    let (grid, paths) = (Grid::new([64, 64], false, &[false]).unwrap(), Paths::default());
    let (key, version) = (Goal { cell: [60, 40], within: 0 }.key(), grid.changes.version);
    paths.next(&grid, [0, 0], [60, 40], 0);
    assert!(paths.0.trips.recall(key, version, grid.index([59, 39])).is_some());
    assert_eq!(paths.shelf(&grid).peek(key, version, 0), None);
    (0..64).for_each(|y| _ = paths.next(&grid, [0, y], [60, 40], 0));
    assert_eq!(paths.shelf(&grid).peek(key, version, 0), Some(0));
}

#[test]
fn a_short_detour_is_a_cheapest_path_through_free_cells() {
    let paths = Paths::default();
    for seed in 0..400 {
        let dice = &mut Dice(seed);
        let mut world = World::new(dice);
        (0..dice.below(60)).for_each(|_| world.grid.set_occupied(dice.cell(&world.grid), true));
        let (goal, within) = (dice.cell(&world.grid), dice.below(4));
        let costs = world.dijkstra(goal, within);
        for from in [0; 20].map(|_| dice.cell(&world.grid)) {
            let stride = paths.detour(&world.grid, from, goal, within);
            assert!(world.strides(&costs, from).contains(&stride), "seed {seed}: {stride:?} from {from:?}");
        }
    }
}

#[test]
fn a_detour_to_a_far_goal_rejoins_the_usual_path() {
    // The way lies to the right, round a long wall, though the goal is just below.
    let mut grid = Grid::new([300, 60], false, &[false, true]).unwrap();
    (0..299).for_each(|x| grid.set([x, 30], WALL));
    grid.set_occupied([101, 29], true);
    assert_eq!(Paths::default().detour(&grid, [100, 29], [100, 31], 0), Stride::Step([101, 28]));
}

#[test]
fn detours_lead_through_a_standing_crowd_with_or_without_a_field() {
    let (fields, searches) = (Paths::default(), with_room_for(0));
    let arrives = |&seed: &u64| {
        let dice = &mut Dice(seed);
        let mut grid = Grid::new([150, 60], false, &[false, true]).unwrap().with_terrain(&[], seed % 2 == 0);
        for _ in 0..900 {
            let [wall, occupant] = [0; 2].map(|_| [5 + dice.below(140), dice.below(60)]);
            grid.set(wall, WALL);
            grid.set_occupied(occupant, true);
        }
        let (from, goal) = ([0, dice.below(60)], [149, dice.below(60)]);
        let walk = |paths: &Paths| {
            let next = |&cell: &Cell| match paths.detour(&grid, cell, goal, 0) {
                Stride::Step(to) => Some(to).filter(|&to| grid.is_open(to)),
                _ => None,
            };
            std::iter::successors(Some(from), next).take(400).collect::<Vec<_>>()
        };
        let walked = walk(&fields);
        assert!(seed >= 10 || walked == walk(&searches), "seed {seed}");
        walked.last() == Some(&goal)
    };
    // A pocket deeper than the horizon can hold a walker.
    assert!((0..200).filter(arrives).count() >= 198);
}

#[test]
fn any_cell_and_any_reach_may_be_asked_for() {
    let paths = Paths::default();
    let [flat, torus] = [false, true].map(|wraps| Grid::new([7, 5], wraps, &[false]).unwrap());
    for grid in [&flat, &Grid::default()] {
        for (from, to) in [([i32::MIN, 0], [0, 0]), ([0, 0], [3, i32::MAX])] {
            assert_eq!((paths.route(grid, from, to), paths.cost(grid, from, to)), (None, None));
            assert_eq!([paths.next(grid, from, to, 1), paths.detour(grid, from, to, 1)], [Stride::NoPath; 2]);
        }
    }
    assert_eq!(paths.next(&torus, [i32::MIN; 2], [i32::MAX; 2], i32::MAX), Stride::Arrived);
    assert_eq!(paths.next(&torus, [7, 5], [-1, 0], i32::MIN), Stride::Step([6, 0]));
    for (cost, taken) in [(f64::NAN, 0.001), (-1.0, 0.001), (f64::INFINITY, 1000.0)] {
        let grid = flat.clone().with_terrain(&[Terrain { opaque: false, cost }], true);
        assert_eq!(paths.cost(&grid, [0, 0], [1, 0]), Some(taken));
    }
}
