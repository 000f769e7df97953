//! `antics drive`.

use crate::arguments::Start;
use crate::console::Failure;

pub fn drive(_: &Start) -> Result<(), Failure> {
    Err(Failure::Usage("`drive` is not in this version of Antics".into()))
}
