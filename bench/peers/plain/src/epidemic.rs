use bench_rules::{Rng, Run, Statistics};

use crate::wolves::{AROUND, wrapped};

#[derive(Clone, Copy)]
enum Health {
    Well,
    Sick { until: u32 },
    Immune { until: u32 },
}

struct Person {
    x: i32,
    y: i32,
    health: Health,
}

pub fn run(run: &mut Run) -> Statistics {
    let (side, mut rng, mut cases) = (run.param("side"), Rng(run.seed), 0_u32);
    let mut fall_ill = |rng: &mut Rng, now: u32| {
        cases += 1;
        Health::Sick { until: now + 10 + rng.below(11) as u32 }
    };
    let mut people = Vec::new();
    for _ in 0..run.param("people") {
        let health = if rng.chance(0.05) { fall_ill(&mut rng, 0) } else { Health::Well };
        people.push(Person { x: rng.below(side) as i32, y: rng.below(side) as i32, health });
    }
    let cell = |x: i32, y: i32| wrapped(y, side) as usize * side + wrapped(x, side) as usize;
    let mut sick = vec![0_u8; side * side];
    run.time(|now| {
        sick.fill(0);
        for person in people.iter().filter(|person| matches!(person.health, Health::Sick { .. })) {
            sick[cell(person.x, person.y)] += 1;
        }
        for person in &mut people {
            let (x, y) = (person.x, person.y);
            match person.health {
                Health::Well => {
                    let around: u8 = AROUND.iter().map(|(dx, dy)| sick[cell(x + dx, y + dy)]).sum();
                    if rng.chance(0.3 * f64::from(around + sick[cell(x, y)])) {
                        person.health = fall_ill(&mut rng, now);
                    }
                }
                Health::Sick { until } if now >= until => person.health = Health::Immune { until: now + 30 },
                Health::Immune { until } if now >= until => person.health = Health::Well,
                _ => {}
            }
            let (dx, dy) = AROUND[rng.below(8)];
            (person.x, person.y) = (wrapped(x + dx, side), wrapped(y + dy, side));
        }
        people.len()
    });
    let immune = people.iter().filter(|person| matches!(person.health, Health::Immune { .. })).count();
    vec![("cases", f64::from(cases)), ("immune", immune as f64)]
}
