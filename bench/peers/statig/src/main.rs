//! Each agent is a state machine in a `Vec`. A tick is an event to each, with the world as its context.

mod chase;
mod colony;
mod guard;
mod schelling;
mod wolves;

fn main() {
    let (colony, chase, guard) = (colony::run, chase::run, guard::run);
    common::Peer { colony, chase, guard, wolves: wolves::run, schelling: schelling::run }.contend();
}
