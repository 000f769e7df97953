//! Saves of a whole run, and of one agent.

use std::path::Path;

use crate::{Agent, Error, Loss, Result, Sim};

impl Sim {
    /// All that the run is, for [`Model::resume`](crate::Model::resume). The same state always gives the same
    /// bytes. They do not hold the model, or what is yet to be [drained](Sim::drain).
    ///
    /// ```
    #[doc = crate::model::with_a_guard!()]
    /// let save: Vec<u8> = sim.save();
    /// assert_eq!(model.resume(&save)?.0.state_hash(), sim.state_hash());
    /// # antics::Result::Ok(())
    /// ```
    pub fn save(&self) -> Vec<u8> {
        self.engine.save()
    }

    /// As [`Sim::save`], to a file. If that fails, or the game is killed meanwhile, an earlier file stays whole.
    /// A link is followed, and an earlier file's permissions are kept.
    ///
    /// ```
    #[doc = crate::model::with_a_guard!()]
    #[doc = crate::model::with_a_path!()]
    /// sim.save_to(&path)?;
    /// assert_eq!(std::fs::read(&path).unwrap(), sim.save());
    /// # std::fs::remove_file(path).unwrap();
    /// # antics::Result::Ok(())
    /// ```
    pub fn save_to(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        antics_files::replace(path, &self.save())
            .map(drop)
            .map_err(|error| Error::in_file("write", path, &error))
    }

    /// One agent, with the events that are on their way to it, for [`Sim::load_agent`]. It stays in the run.
    ///
    /// ```
    #[doc = crate::model::with_a_guard!()]
    /// let save: Vec<u8> = sim.save_agent(guard)?;
    /// assert!(sim.save_agent(sim.world()).is_err());
    /// # antics::Result::Ok(())
    /// ```
    pub fn save_agent(&self, agent: Agent) -> Result<Vec<u8>> {
        self.engine.save_agent(self.roster.id(agent)?).map_err(Error::refused)
    }

    /// Adds a saved agent, under a new name and handle, and gives what could not be kept. No time has passed for
    /// it, and its tasks start again in the next tick.
    ///
    /// ```
    #[doc = crate::model::with_a_task!()]
    /// let save = sim.save_agent(guard)?;
    /// sim.despawn(guard)?;
    /// sim.advance(10.0);
    /// let (guard, losses) = sim.load_agent(&save)?;
    /// assert_eq!((sim.states(guard)?, losses), (vec!["Search"], vec![]));
    /// # antics::Result::Ok(())
    /// ```
    pub fn load_agent(&mut self, save: &[u8]) -> Result<(Agent, Vec<Loss>)> {
        let loaded = self.engine.load_agent(save, self.model.terms.is_strict);
        let (id, losses) =
            loaded.map_err(|error| Error::not_loaded("load this agent", error, &self.model))?;
        Ok((self.roster.agent(id), Loss::all(losses)))
    }
}
