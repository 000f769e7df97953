//! The requests that save a run, put it back, or look into its past.

use std::path::Path;

use antics_compile::Program;
use antics_engine::{Event, LoadError, Refusal, Report, Sim, Sort, Terms};

use super::session::{Reply, Session};
use crate::claims::Claims;
use crate::compiling::Told;
use crate::console::{self, cause};
use crate::input;
use crate::model::Model;
use crate::output::{Output, is_stream};
use crate::start::{cannot_load, settings};

impl Session<'_> {
    pub fn save(&self, path: &Path, agent: Option<&str>) -> Result<(), Refusal> {
        if is_stream(path) {
            return Err(Refusal::Invalid(format!("cannot write `{}`: it is not a file", path.display())));
        }
        let mut claims = Claims::of(&self.model);
        self.arguments.record.iter().for_each(|path| claims.add(path, "is being recorded to"));
        claims.take(path).map_err(Refusal::Invalid)?;
        let save = match agent {
            Some(name) => self.sim.save_agent(self.sim.agent_named(name)?)?,
            None => self.sim.save(),
        };
        let written = Output::create(path).and_then(|output| output.finish_with(&save));
        written.map_err(|failure| Refusal::Invalid(failure.message()))
    }

    pub fn load(&mut self, path: &Path, is_strict: bool) -> Result<Reply, String> {
        let save = input::expect_file(path).and_then(|()| input::read_save(path, &[Sort::Run, Sort::Agent]));
        let save = save.map_err(|error| cannot_load(path, cause(&error)))?;
        let program = self.model.program.clone();
        let refused = |error: LoadError| cannot_load(path, explain(&error, &program));
        if Sort::of(&save) == Some(Sort::Agent) {
            let (agent, losses) = self.sim.load_agent(&save, is_strict).map_err(refused)?;
            return Ok(Reply::Arrived(agent, losses));
        }
        let (terms, options) = (self.terms(&program, is_strict), self.arguments.start.options());
        let (sim, losses) = Sim::load(program.clone(), &save, &terms, options).map_err(refused)?;
        self.sim.carry_on_as(sim, None);
        self.out.clear();
        self.keep_history();
        Ok(Reply::Resumed(losses))
    }

    pub fn reload(&mut self, is_strict: bool) -> Result<Reply, String> {
        let refused = |cause| format!("cannot reload: {cause}");
        let built = self.model.home.build_again().map_err(refused)?;
        let first_error = built.program().err().unwrap_or_default();
        let model = Model::new(self.model.home.clone(), built).map_err(|_| refused(first_error))?;
        let terms = self.terms(&model.program, is_strict);
        let carried = self.sim.reload(model.program.clone(), &model.bundle, &terms);
        let carried = carried.map_err(|error| refused(explain(&error, &model.program)))?;
        let (old, tick) = (std::mem::replace(&mut self.model, model).program, self.sim.now());
        let abort = |&(agent, task)| (old.clone(), Report { tick, agent, event: Event::Abort(task) });
        self.out.extend(carried.orphans.iter().map(abort));
        self.reporter.forget_places();
        self.keep_history();
        Ok(Reply::Resumed(carried.losses))
    }

    pub fn rewind(&mut self, tick: u32) -> Result<Reply, Refusal> {
        self.expect_history()?;
        self.sim.rewind(tick)?;
        self.out.clear();
        Ok(Reply::Resumed(Vec::new()))
    }

    pub fn why(&self, agent: &str, tick: Option<u32>) -> Result<Reply, Refusal> {
        self.expect_history()?;
        self.sim.why(self.sim.anyone_named(agent)?, tick.unwrap_or(self.sim.now())).map(Reply::Why)
    }

    pub fn keep_history(&mut self) {
        let budget = (u64::from(self.arguments.history) << 20).try_into().unwrap_or(usize::MAX);
        self.history = self.sim.keep_history(budget).map_err(|refusal| refusal.to_string());
    }

    fn expect_history(&self) -> Result<(), Refusal> {
        let cause = match (self.sim.history(), &self.history) {
            (Some(_), _) => return Ok(()),
            _ if self.arguments.history == 0 => "none is kept",
            (None, Err(cause)) => cause,
            (None, Ok(())) => "the run has outgrown it",
        };
        Err(Refusal::Full(format!("there is no history: {cause}; start `drive` with a larger `--history`")))
    }

    /// A `--set` holds for as long as the model has that param.
    fn terms(&self, program: &Program, is_strict: bool) -> Terms {
        Terms { settings: settings(program, &self.arguments.start).0, is_strict }
    }
}

fn explain(error: &LoadError, program: &Program) -> String {
    let fault = error.diagnostic(program).map(|fault| console::placed(&program.source, &fault));
    fault.unwrap_or_else(|| error.cause(program))
}
