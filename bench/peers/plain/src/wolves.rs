use bench_rules::{Rng, Run, Statistics};

pub const AROUND: [(i32, i32); 8] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
const REGROWTH: u32 = 15;
const NOBODY: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Animal {
    x: i32,
    y: i32,
    energy: f64,
    is_wolf: bool,
    is_alive: bool,
    /// The next sheep on its cell.
    next: u32,
}

/// For a place that is at most one off the grid.
pub fn wrapped(at: i32, side: usize) -> i32 {
    match at {
        -1 => side as i32 - 1,
        _ if at == side as i32 => 0,
        _ => at,
    }
}

pub fn run(run: &mut Run) -> Statistics {
    let (side, mut rng) = (run.param("side"), Rng(run.seed));
    // A cell has grass from this tick on.
    let mut grown_at: Vec<u32> = (0..side * side)
        .map(|_| if rng.chance(0.5) { 1 + rng.below(REGROWTH as usize) as u32 } else { 0 })
        .collect();
    let mut animals = Vec::new();
    for (param, is_wolf, meal) in [("first_sheep", false, 6), ("first_wolves", true, 15)] {
        for _ in 0..run.param(param) {
            let (x, y, energy) =
                (rng.below(side) as i32, rng.below(side) as i32, (1 + rng.below(2 * meal)) as f64);
            animals.push(Animal { x, y, energy, is_wolf, is_alive: true, next: NOBODY });
        }
    }
    let cell = |animal: &Animal| animal.y as usize * side + animal.x as usize;
    let (mut first_sheep, mut sheep_ticks, mut wolf_ticks) = (vec![NOBODY; side * side], 0, 0);
    run.time(|now| {
        rng.shuffle(&mut animals);
        first_sheep.fill(NOBODY);
        for (index, sheep) in animals.iter_mut().enumerate().filter(|(_, animal)| !animal.is_wolf) {
            sheep.next = std::mem::replace(&mut first_sheep[cell(sheep)], index as u32);
        }
        for index in 0..animals.len() {
            let mut animal = animals[index];
            if !animal.is_alive {
                continue;
            }
            let at = cell(&animal);
            if animal.is_wolf {
                // The order is shuffled, so the first is nearly a fair choice.
                let mut prey = first_sheep[at];
                while prey != NOBODY && !animals[prey as usize].is_alive {
                    prey = animals[prey as usize].next;
                }
                if prey != NOBODY {
                    animals[prey as usize].is_alive = false;
                    animal.energy += 15.0;
                }
            } else if grown_at[at] <= now {
                grown_at[at] = now + REGROWTH;
                animal.energy += 6.0;
            }
            if animal.energy < 0.0 {
                animal.is_alive = false;
            } else if rng.chance(if animal.is_wolf { 0.08 } else { 0.1 }) {
                animal.energy /= 2.0;
                let next = if animal.is_wolf {
                    NOBODY
                } else {
                    std::mem::replace(&mut first_sheep[at], animals.len() as u32)
                };
                animals.push(Animal { next, ..animal });
            }
            animals[index] = animal;
        }
        animals.retain(|animal| animal.is_alive);
        for animal in &mut animals {
            let (dx, dy) = AROUND[rng.below(8)];
            (animal.x, animal.y) = (wrapped(animal.x + dx, side), wrapped(animal.y + dy, side));
            animal.energy -= 1.0;
            wolf_ticks += u64::from(animal.is_wolf);
            sheep_ticks += u64::from(!animal.is_wolf);
        }
        animals.len()
    });
    let mean = |total: u64| total as f64 / f64::from(run.ticks);
    vec![("sheep", mean(sheep_ticks)), ("wolves", mean(wolf_ticks))]
}
