//! From a save to a sim.

use std::path::Path;

use antics_engine::Sort;
use antics_files::HEAD;

use crate::{Error, Loss, Model, Result, Sim};

impl Model {
    /// Goes on from a [save](Sim::save), which may be from before an edit of the model. Gives what could not be
    /// kept. Params have their saved values, unless [`Model::with_param`] gave others.
    ///
    /// The sim is a new one, with handles of its own: [`Sim::agent`] and [`Sim::tasks`] give them.
    ///
    /// ```
    #[doc = crate::model::with_a_guard!()]
    /// let (resumed, losses) = model.resume(&sim.save())?;
    /// assert!(losses.is_empty());
    /// assert_eq!(resumed.states(resumed.agent("Guard#0")?)?, ["Calm"]);
    /// # antics::Result::Ok(())
    /// ```
    pub fn resume(&self, save: &[u8]) -> Result<(Sim, Vec<Loss>)> {
        self.resume_named("this save", save)
    }

    /// As [`Model::resume`], from a file. Of one that is no save, only the first few bytes are read.
    ///
    /// ```
    #[doc = crate::model::with_a_guard!()]
    #[doc = crate::model::with_a_path!()]
    /// sim.save_to(&path)?;
    /// assert_eq!(model.resume_from(&path)?.0.state_hash(), sim.state_hash());
    /// # std::fs::remove_file(path).unwrap();
    /// # antics::Result::Ok(())
    /// ```
    pub fn resume_from(&self, path: impl AsRef<Path>) -> Result<(Sim, Vec<Loss>)> {
        let path = path.as_ref();
        let save = antics_files::read_if(path, HEAD, |start| Sort::of(start) == Some(Sort::Run))
            .map_err(|error| Error::in_file("read", path, &error))?;
        self.resume_named(&format!("`{}`", path.display()), &save)
    }

    fn resume_named(&self, name: &str, save: &[u8]) -> Result<(Sim, Vec<Loss>)> {
        let (engine, losses) =
            antics_engine::Sim::load(self.program.clone(), save, &self.terms, self.options())
                .map_err(|error| Error::not_loaded(&format!("load {name}"), error, self))?;
        Ok((Sim::new(self.clone(), engine), Loss::all(losses)))
    }
}
