use bench_rules::{Rng, Run, Statistics};

struct Dot {
    x: i32,
    y: i32,
    state: u8,
    timer: u32,
}

pub fn run(run: &mut Run) -> Statistics {
    let (width, height) = std::hint::black_box((40, 22));
    let (mut rng, mut phase) = (Rng(run.seed), 0.0_f64);
    let mut dots: Vec<_> =
        (0..run.param("dots")).map(|_| Dot { x: width / 2, y: height / 2, state: 0, timer: 90 }).collect();
    let swing = |wave: f64, span: i32| ((wave * 0.5 + 0.5) * f64::from(span - 1)) as i32;
    run.time(|_| {
        phase += 0.03;
        let target = (swing(phase.sin(), width), swing((phase * 0.7).cos(), height));
        for dot in &mut dots {
            dot.timer -= 1;
            if dot.timer == 0 {
                dot.state = (dot.state + 1) % 3;
                dot.timer = if dot.state == 1 { 80 } else { 120 };
            }
            let mut best = (f64::MIN, dot.x, dot.y);
            for (dx, dy) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
                let (x, y) = (dot.x + dx, dot.y + dy);
                if x < 0 || x >= width || y < 0 || y >= height {
                    continue;
                }
                let far = || f64::from((x - target.0).pow(2) + (y - target.1).pow(2)).sqrt();
                let score = match dot.state {
                    0 => -far(),
                    1 => rng.below(1 << 20) as f64,
                    _ => far(),
                };
                if score > best.0 {
                    best = (score, x, y)
                }
            }
            (dot.x, dot.y) = (best.1, best.2);
        }
        dots.len()
    });
    let mean =
        |part: fn(&Dot) -> i32| dots.iter().map(|dot| f64::from(part(dot))).sum::<f64>() / dots.len() as f64;
    vec![("x", mean(|dot| dot.x)), ("y", mean(|dot| dot.y))]
}
