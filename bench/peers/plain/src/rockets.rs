use bench_rules::{Rng, Run, Statistics};

enum Stage {
    Waiting { until: u32 },
    Burning { until: u32, thrust: [f64; 2] },
    Coasting,
}

struct Rocket {
    place: [f64; 2],
    speed: [f64; 2],
    stage: Stage,
}

pub fn run(run: &mut Run) -> Statistics {
    let (mut rng, mut launches) = (Rng(run.seed), 0_u32);
    let wait = |rng: &mut Rng, now: u32| Stage::Waiting { until: now + 5 + rng.below(36) as u32 };
    let rocket = |_| Rocket { place: [0.0; 2], speed: [0.0; 2], stage: wait(&mut rng, 0) };
    let mut rockets: Vec<_> = (0..run.param("rockets")).map(rocket).collect();
    run.time(|now| {
        for Rocket { place, speed, stage } in &mut rockets {
            match *stage {
                Stage::Waiting { until } if now >= until => {
                    let thrust = [-0.05, 0.2].map(|least| least + 0.1 * rng.fraction());
                    *stage = Stage::Burning { until: now + 10 + rng.below(21) as u32, thrust };
                    launches += 1;
                }
                Stage::Burning { until, .. } if now >= until => *stage = Stage::Coasting,
                Stage::Coasting if place[1] < 0.0 => {
                    (place[1], *speed, *stage) = (0.0, [0.0; 2], wait(&mut rng, now))
                }
                _ => {}
            }
            if let Stage::Waiting { .. } = stage {
                continue;
            }
            let drag = 0.02 * (speed[0] * speed[0] + speed[1] * speed[1]).sqrt();
            *speed = [speed[0] - speed[0] * drag, speed[1] - 0.1 - speed[1] * drag];
            *place = [place[0] + speed[0], place[1] + speed[1]];
            if let Stage::Burning { thrust, .. } = stage {
                *speed = [speed[0] + thrust[0], speed[1] + thrust[1]];
            }
        }
        rockets.len()
    });
    let height = rockets.iter().map(|rocket| rocket.place[1]).sum::<f64>() / rockets.len() as f64;
    vec![("launches", f64::from(launches)), ("height", height)]
}
