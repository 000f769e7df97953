//! A [`Program`](antics_compile::Program) and a seed to a [`Sim`]: ticks and agents.
//!
//! `data` is all that a run is. `exec` runs a routine, for one agent or for a chunk of them. `decide`
//! is the statechart's rules, written once for both. `phases` makes a tick of those: agents first run
//! `apart`, on any thread, and what they share is then changed `live`, one turn at a time. Between
//! ticks, the `host` or a test has its say.

mod agent;
mod apart;
mod crowd;
mod data;
mod decide;
mod disc;
mod exec;
mod hash;
mod host;
mod live;
mod notes;
mod phases;
mod random;
mod report;
mod sim;
mod testing;
mod turns;
mod worker;

pub use agent::{Agent, TimerView};
pub use antics_compile::program::{AgentId, MachineId, Setting, StateId, Value};
pub use antics_grid::Grid;
pub use data::post::TaskId;
pub use data::selection::CHUNK_ROWS;
pub use host::Refusal;
pub use report::{Cause, Event, Fault, Report, StartFailure};
pub use sim::{LAST_TICK, Options, Path, Sim};
pub use testing::{TestFailure, run_test};
