//! What a host asks of a sim.

use antics::inner;
use antics_engine::Value;
use pyo3::prelude::*;

use super::Sim;
use crate::data::{self, Entry};
use crate::errors::Outcome;
use crate::pictures;
use crate::value::{Object, named, to_python};

#[pymethods]
impl Sim {
    /// All that it has had to tell since the last call.
    pub(super) fn drain<'py>(&self, py: Python<'py>) -> PyResult<Vec<Object<'py>>> {
        data::outs(py, &self.briefly(py, |sim| Entry::all(sim.drain(), sim)))
    }

    /// The start of each task that awaits an answer.
    fn tasks<'py>(&self, py: Python<'py>) -> PyResult<Vec<Object<'py>>> {
        data::outs(py, &self.briefly(py, |sim| Entry::all(sim.tasks(), sim)))
    }

    /// An input, argument, `let` or `var`; or of "world", also a param.
    fn get<'py>(&self, py: Python<'py>, agent: &str, variable: &str) -> Outcome<Object<'py>> {
        let value =
            self.briefly(py, |sim| Outcome::Ok(named(&sim.get(sim.agent(agent)?, variable)?, sim)))?;
        Ok(to_python(py, &value)?)
    }

    /// The names of its active leaves.
    fn states(&self, py: Python, agent: &str) -> Outcome<Vec<String>> {
        self.briefly(py, |sim| Ok(sim.states(sim.agent(agent)?)?.into_iter().map(String::from).collect()))
    }

    /// Whether that state is active, be it a leaf or not.
    fn is_in(&self, py: Python, agent: &str, state: &str) -> Outcome<bool> {
        self.briefly(py, |sim| Ok(sim.is_in(sim.agent(agent)?, state)?))
    }

    /// Whether there is such an agent now.
    fn is_alive(&self, py: Python, agent: &str) -> bool {
        self.briefly(py, |sim| sim.agent(agent).is_ok())
    }

    /// Its cell.
    fn pos(&self, py: Python, agent: &str) -> Outcome<(i32, i32)> {
        self.briefly(py, |sim| Ok(sim.pos(sim.agent(agent)?)?.into()))
    }

    /// The names of a machine's agents, in order of birth.
    fn agents(&self, py: Python, machine: &str) -> Outcome<Vec<String>> {
        self.at_length(py, |state| {
            Ok(state.sim.agents(machine)?.into_iter().flat_map(|agent| state.sim.name(agent)).collect())
        })
    }

    /// The grid's width and height, or zeros.
    fn size(&self, py: Python) -> (i32, i32) {
        self.briefly(py, |sim| sim.size().unwrap_or_default().into())
    }

    /// Each metric by its name. One that faults is `None`.
    fn metrics<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let metrics = self.at_length(py, |state| {
            let sim = inner::engine(&state.sim);
            let names = sim.program().metrics.iter().map(|metric| metric.name.clone());
            names.zip(sim.metrics().into_iter().map(|value| value.unwrap_or(Value::None))).collect()
        });
        to_python(py, &Value::Record(String::new(), metrics))
    }

    /// The same on every machine, for one model, seed and series of calls.
    fn state_hash(&self, py: Python) -> String {
        self.at_length(py, |state| state.sim.state_hash())
    }

    /// The sim as it is now, as a PNG.
    fn picture(&self, py: Python) -> PyResult<Vec<u8>> {
        Ok(self.at_length(py, |state| pictures::picture(&state.sim))?)
    }

    fn _repr_png_(&self, py: Python) -> PyResult<Vec<u8>> {
        self.picture(py)
    }
}
