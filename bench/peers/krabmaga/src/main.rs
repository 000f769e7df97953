//! Each agent is an `Agent` that repeats in the `Schedule`. The maps are plain arrays, because krABMaga's
//! fields show a write only in the next step, and these rules need it in the next turn.

mod chase;
mod colony;
mod guard;
mod schelling;
mod sim;
mod wolves;

fn main() {
    let (colony, chase, guard) = (colony::run, chase::run, guard::run);
    common::Peer { colony, chase, guard, wolves: wolves::run, schelling: schelling::run }.contend();
}
