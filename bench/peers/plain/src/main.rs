//! The yardstick: each model as a Rust programmer would write it by hand, a `match` over a `Vec` of structs on
//! one thread.

mod chase;
mod colony;
mod epidemic;
mod guard;
mod rockets;
mod schelling;
mod wolves;

fn main() {
    bench_rules::contend(|run| match &*run.model {
        "colony" => colony::run(run),
        "chase" => chase::run(run),
        "guard" => guard::run(run),
        "wolves" => wolves::run(run),
        "schelling" => schelling::run(run),
        "epidemic" => epidemic::run(run),
        "rockets" => rockets::run(run),
        other => panic!("no model is called {other}"),
    });
}
