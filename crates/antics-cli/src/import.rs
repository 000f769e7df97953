//! `antics import`.

use crate::console::Failure;

#[derive(clap::Args)]
pub struct Import {}

pub fn import(_: &Import) -> Result<(), Failure> {
    Err(Failure::Usage("`import` is not in this version of Antics".into()))
}
