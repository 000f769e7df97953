//! Starts a sim to which the host adds the agents.

use antics_engine::Sim;

use crate::arguments::Start;
use crate::console::{self, Failure};
use crate::model::Prepared;

pub fn hosted(start: &Start) -> Result<Sim, Failure> {
    let program = Prepared::new(start)?.program;
    // `Prepared` has refused any that is wrong.
    let given = start.set.iter().filter_map(|given| given.split_once('='));
    let settings: Vec<_> = given.filter_map(|(name, value)| program.setting(name, value).ok()).collect();
    Sim::start_hosted(program.clone(), start.seed, &settings, start.options()).map_err(|failure| {
        failure.printed.iter().for_each(|line| console::say(&console::printable(line)));
        console::show(&program.source, &failure.diagnostic(&program));
        Failure::Model
    })
}
