//! One model, over many params and seeds. A [`Request`] is checked whole, and becomes a [`Plan`], in which each run
//! has an index. A run depends on nothing but that, so any thread or machine can make any of them.

mod axis;
mod design;
mod numbers;
mod plan;
mod pool;
mod run;
mod sheet;
mod summary;
mod until;

pub use axis::Axis;
pub use design::{Design, Sets};
pub use plan::{Plan, Request};
pub use pool::run_in_order;
pub use run::{Outcome, Sample, Trouble};
pub use summary::{Estimate, Summary};
