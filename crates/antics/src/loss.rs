//! What a load or reload could not keep.

use std::fmt;

/// One thing that could not be kept across an edit of the model, for however many agents. It displays as a
/// line for people to read.
///
/// ```
/// let mut sim = antics::Model::compile("machine Dog { var age = 3 }")?.start(1)?;
/// sim.spawn("Dog")?;
/// sim.spawn("Dog")?;
/// let losses = sim.reload(&antics::Model::compile("machine Dog {}")?)?;
/// assert!(losses[0].to_string().starts_with("Dog#0 and 1 more: "));
/// # antics::Result::Ok(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Loss(antics_engine::Loss);

impl Loss {
    pub(crate) fn all(losses: Vec<antics_engine::Loss>) -> Vec<Loss> {
        losses.into_iter().map(Loss).collect()
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Loss {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
