use bench_rules::{Rng, Run, Statistics};

#[derive(Clone, Copy, PartialEq)]
enum Tile {
    Ground,
    Wall,
    Nest,
    Food,
    Water,
    Poison,
}

#[derive(Clone, Copy, PartialEq)]
enum Job {
    Forage,
    GoHome,
    Thirsty,
    Dead,
}

struct Ant {
    x: i32,
    y: i32,
    home: (i32, i32),
    job: Job,
}

fn place(map: &mut [Tile], rng: &mut Rng, tile: Tile) -> usize {
    loop {
        let at = rng.below(map.len());
        if map[at] == Tile::Ground {
            map[at] = tile;
            return at;
        }
    }
}

pub fn run(run: &mut Run) -> Statistics {
    let (side, max_ants, mut rng) = (run.param("width"), run.param("max_ants"), Rng(run.seed));
    let mut map = vec![Tile::Ground; side * side];
    for i in 0..side {
        for at in [i, (side - 1) * side + i, i * side, i * side + side - 1] {
            map[at] = Tile::Wall
        }
    }
    let newborn = |home: (i32, i32)| Ant { x: home.0, y: home.1, home, job: Job::Forage };
    let mut ants = Vec::new();
    for _ in 0..run.param("nests") {
        let at = place(&mut map, &mut rng, Tile::Nest);
        ants.extend((0..run.param("first_ants")).map(|_| newborn(((at % side) as i32, (at / side) as i32))));
    }
    for (tile, param) in [(Tile::Food, "foods"), (Tile::Water, "waters"), (Tile::Poison, "poisons")] {
        for _ in 0..run.param(param) {
            place(&mut map, &mut rng, tile);
        }
    }
    let (mut deliveries, mut born) = (0, Vec::new());
    run.time(|_| {
        ants.retain(|ant| ant.job != Job::Dead);
        let crowd = ants.len();
        for ant in &mut ants {
            let at = ant.y as usize * side + ant.x as usize;
            let here = map[at];
            let next = match (ant.job, here) {
                (_, Tile::Poison) => Job::Dead,
                (Job::Forage, Tile::Food) => Job::GoHome,
                (Job::GoHome, Tile::Nest) => Job::Thirsty,
                (Job::Thirsty, Tile::Water) => Job::Forage,
                (job, _) => job,
            };
            if next != ant.job {
                ant.job = next;
                if here == Tile::Nest {
                    deliveries += 1;
                    if crowd + born.len() < max_ants {
                        born.push(newborn(ant.home))
                    }
                } else {
                    map[at] = Tile::Ground;
                    place(&mut map, &mut rng, here);
                }
            }
            let (dx, dy) = match ant.job {
                Job::Dead => continue,
                Job::GoHome => ((ant.home.0 - ant.x).signum(), (ant.home.1 - ant.y).signum()),
                _ => (rng.below(3) as i32 - 1, rng.below(3) as i32 - 1),
            };
            if map[(ant.y + dy) as usize * side + (ant.x + dx) as usize] != Tile::Wall {
                ant.x += dx;
                ant.y += dy;
            }
        }
        ants.append(&mut born);
        ants.len()
    });
    let alive = ants.iter().filter(|ant| ant.job != Job::Dead).count();
    vec![("ants", alive as f64), ("deliveries", f64::from(deliveries))]
}
