//! What a host tells a sim.

use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::Sim;
use crate::errors::Outcome;
use crate::value::{Cell, Object, Whole, all_from_python, from_python};

#[pymethods]
impl Sim {
    /// Adds an agent, and gives its name. On a grid it stands `at` a cell, or in the middle.
    #[pyo3(signature = (machine, *args, at = None))]
    fn spawn(&self, py: Python, machine: &str, args: &Bound<PyTuple>, at: Option<Cell>) -> Outcome<String> {
        let args = all_from_python(args)?;
        self.briefly(py, |sim| {
            let agent = match at {
                Some(Cell(cell)) => sim.spawn_at(machine, &args, cell),
                None => sim.spawn_with(machine, &args),
            };
            Ok(sim.name(agent?)?)
        })
    }

    /// Its exits run at once, and its tasks are aborted.
    fn despawn(&self, py: Python, agent: &str) -> Outcome<()> {
        self.briefly(py, |sim| Ok(sim.despawn(sim.agent(agent)?)?))
    }

    /// Sets an input, for the next tick.
    fn set(&self, py: Python, agent: &str, input: &str, value: &Object) -> Outcome<()> {
        let value = from_python(value)?;
        self.briefly(py, |sim| Ok(sim.set(sim.agent(agent)?, input, value)?))
    }

    /// It arrives in the next tick.
    #[pyo3(signature = (agent, event, *args))]
    fn send(&self, py: Python, agent: &str, event: &str, args: &Bound<PyTuple>) -> Outcome<()> {
        let args = all_from_python(args)?;
        self.briefly(py, |sim| Ok(sim.send(sim.agent(agent)?, event, &args)?))
    }

    /// As `send`, to every agent of a machine.
    #[pyo3(signature = (machine, event, *args))]
    fn send_all(&self, py: Python, machine: &str, event: &str, args: &Bound<PyTuple>) -> Outcome<()> {
        let args = all_from_python(args)?;
        Ok(self.at_length(py, |state| state.sim.send_all(machine, event, &args))?)
    }

    /// Gives whether the task was still running.
    #[pyo3(signature = (task, value = None))]
    fn finish(&self, py: Python, task: Whole<u64>, value: Option<&Object>) -> Outcome<bool> {
        let value = value.map(from_python).transpose()?;
        Ok(self.briefly(py, |sim| sim.finish(sim.task(task.0), value))?)
    }

    /// Gives whether the task was still running.
    fn fail(&self, py: Python, task: Whole<u64>) -> Outcome<bool> {
        Ok(self.briefly(py, |sim| sim.fail(sim.task(task.0)))?)
    }

    /// Changes a tile, by its name.
    fn set_tile(&self, py: Python, cell: Cell, tile: &str) -> Outcome<()> {
        Ok(self.briefly(py, |sim| sim.set_tile(cell.0, tile))?)
    }

    /// Whether `drain` gives each change of state too.
    fn report_transitions(&self, py: Python, on: bool) {
        self.briefly(py, |sim| sim.report_transitions(on));
    }
}
