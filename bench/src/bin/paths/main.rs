//! Times paths and senses. Usage: paths [single | crowd | neighbours]

mod maps;
mod models;
mod single;

const ROUNDS: usize = 5;
/// Twenty seconds of a game.
const TICKS: usize = 1200;

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Takes the milliseconds of each tick. The first builds the fields, so it is given apart.
fn report(name: &str, ticks: &[f64]) {
    let (first, rest) = (ticks[0], || ticks[1..].iter().copied());
    let (mean, worst) = (rest().sum::<f64>() / rest().len() as f64, rest().fold(0.0, f64::max));
    println!("| {name} | {:.0} | {:.1} | {worst:.0} | {first:.0} |", 1000.0 / mean, median(rest()));
}

fn main() {
    let wanted = |name: &str| std::env::args().nth(1).is_none_or(|wanted| wanted == name);
    if wanted("single") {
        single::run(ROUNDS);
    }
    if wanted("crowd") {
        println!(
            "\n| 100,000 walkers | Ticks a second | Median tick, ms | Worst | First |\n|---|---|---|---|---|"
        );
        [1, 2].into_iter().for_each(models::walkers);
    }
    if wanted("neighbours") {
        models::neighbours(ROUNDS);
    }
}
