//! What a host tells a sim. It is seen in the next tick.

use crate::key::sealed::Named;
use crate::{Agent, Error, Result, Sim, Task, Value, Variable, names};

impl Sim {
    /// Adds an agent, which enters its first states at once. On a grid, it stands in the middle.
    ///
    /// ```
    /// # let mut sim = antics::Model::load("examples/guard.antics")?.start(1)?;
    /// let guard = sim.spawn("Guard")?;
    /// assert_eq!(sim.states(guard)?, ["Calm"]);
    /// # antics::Result::Ok(())
    /// ```
    pub fn spawn(&mut self, machine: &str) -> Result<Agent> {
        self.add(machine, &[], None)
    }

    /// As [`Sim::spawn`], for a machine that takes arguments.
    ///
    /// ```
    /// let mut sim = antics::Model::compile("machine Dog(name: text, age: int) {}")?.start(1)?;
    /// let dog = sim.spawn_with("Dog", &["Rex".into(), 3.into()])?;
    /// assert_eq!(sim.get::<i32>(dog, "age")?, 3);
    /// # antics::Result::Ok(())
    /// ```
    pub fn spawn_with(&mut self, machine: &str, args: &[Value]) -> Result<Agent> {
        self.add(machine, args, None)
    }

    /// As [`Sim::spawn_with`], on a cell of the grid.
    ///
    /// ```
    /// let mut sim = antics::Model::compile("world { size 8, 8; tile grass }; machine Dog solid {}")?.start(1)?;
    /// sim.spawn_at("Dog", &[], [2, 5])?;
    /// assert!(sim.spawn_at("Dog", &[], [2, 5]).is_err());
    /// # antics::Result::Ok(())
    /// ```
    pub fn spawn_at(&mut self, machine: &str, args: &[Value], cell: [i32; 2]) -> Result<Agent> {
        self.add(machine, args, Some(cell))
    }

    fn add(&mut self, machine: &str, args: &[Value], cell: Option<[i32; 2]>) -> Result<Agent> {
        let args = Value::all_into_engine(args, &self.roster)?;
        let id = self.engine.kind_named(machine).and_then(|machine| self.engine.spawn(machine, &args, cell));
        Ok(self.roster.agent(id.map_err(Error::refused)?))
    }

    /// Removes an agent. Its exits run at once, and its tasks are aborted.
    ///
    /// ```
    #[doc = crate::model::with_a_guard!()]
    /// sim.despawn(guard)?;
    /// assert!(sim.agents("Guard")?.is_empty());
    /// # antics::Result::Ok(())
    /// ```
    pub fn despawn(&mut self, agent: Agent) -> Result<()> {
        self.engine.despawn(self.roster.id(agent)?).map_err(Error::refused)
    }

    /// Sets an `input`, by its name or its [`Key`](crate::Key). It keeps that value until it is set again.
    ///
    /// ```
    #[doc = crate::model::with_a_guard!()]
    /// sim.set(guard, "player_at", [8.0, 2.5])?;
    /// assert!(sim.set(guard, "hp", 99).is_err());
    /// # antics::Result::Ok(())
    /// ```
    #[inline]
    pub fn set<T: Into<Value>>(&mut self, agent: Agent, input: impl Variable<T>, value: T) -> Result<()> {
        let id = self.roster.id(agent)?;
        let input = match input.named() {
            Named::Key(place) => self.keyring.variable(place, id)?,
            Named::Text(name) => self.engine.input_named(id, name).map_err(Error::refused)?,
        };
        self.engine.set_one(id, input, value.into().into_engine(&self.roster)?).map_err(Error::refused)
    }

    /// Sends an event, which arrives in the next tick. Optional arguments may be left off the end.
    ///
    /// ```
    #[doc = crate::model::with_a_guard!()]
    /// sim.send(guard, "hit", &[5.into()])?;
    /// sim.tick();
    /// assert_eq!(sim.get::<i32>(guard, "hp")?, 25);
    /// # antics::Result::Ok(())
    /// ```
    pub fn send(&mut self, to: Agent, event: &str, args: &[Value]) -> Result<()> {
        let args = Value::all_into_engine(args, &self.roster)?;
        self.engine.send(self.roster.id(to)?, event, &args).map_err(Error::refused)
    }

    /// As [`Sim::send`], to all the agents that a machine has now.
    ///
    /// ```
    #[doc = crate::model::with_a_guard!()]
    /// sim.send_all("Guard", "noise", &[[3.0, 4.0].into()])?;
    /// sim.tick();
    /// assert_eq!(sim.states(guard)?, ["Search"]);
    /// # antics::Result::Ok(())
    /// ```
    pub fn send_all(&mut self, machine: &str, event: &str, args: &[Value]) -> Result<()> {
        let (machine, args) =
            (names::machine(&self.model.program, machine)?, Value::all_into_engine(args, &self.roster)?);
        self.engine.send_all(machine, event, &args).map_err(Error::refused)
    }

    /// Ends a task well, with its value, or with `()` if it gives none. Gives whether it was still running:
    /// an answer to a task that was aborted or answered already is ignored.
    ///
    /// ```
    #[doc = crate::model::with_a_task!()]
    /// assert!(sim.finish(task, ())?);
    /// assert!(!sim.finish(task, ())?);
    /// # antics::Result::Ok(())
    /// ```
    pub fn finish(&mut self, task: Task, value: impl Into<Value>) -> Result<bool> {
        let value = value.into().into_engine(&self.roster)?;
        self.engine.finish(self.roster.task_id(task)?, &value).map_err(Error::refused)
    }

    /// As [`Sim::finish`], for a task that could not be done.
    ///
    /// ```
    #[doc = crate::model::with_a_task!()]
    /// assert!(sim.fail(task)?);
    /// # antics::Result::Ok(())
    /// ```
    pub fn fail(&mut self, task: Task) -> Result<bool> {
        self.engine.fail(self.roster.task_id(task)?).map_err(Error::refused)
    }
}
