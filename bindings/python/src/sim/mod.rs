//! A running model, and its lock. An agent goes by its name, and a task by its number.

mod arrays;
mod give;
mod past;
mod read;
mod time;

use antics::{Loss, inner};
use parking_lot::Mutex;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::sync::MutexExt;
use pyo3::types::PyType;

pub use self::past::Snapshot;
use self::past::Tape;
use crate::errors::Outcome;
use crate::model::Model;
use crate::value::Object;

/// A running model. An agent goes by a name such as "Guard#0", or "world". A wrong call raises, and changes nothing.
#[pyclass(frozen, module = "antics")]
pub struct Sim(Mutex<State>);

/// No Python runs while this is locked, since a signal's handler or a finaliser might call the same sim.
/// The lock is a fair one, so a thread that reads is not starved by one that ticks.
struct State {
    sim: antics::Sim,
    origin: String,
    losses: Vec<String>,
    tape: Tape,
}

fn worded(losses: &[Loss]) -> Vec<String> {
    losses.iter().map(Loss::to_string).collect()
}

impl State {
    fn model(&self) -> Model {
        Model { model: self.sim.model().clone(), origin: self.origin.clone() }
    }
}

impl Sim {
    pub fn new(sim: antics::Sim, origin: &str, losses: &[Loss]) -> Sim {
        Sim(Mutex::new(State { sim, origin: origin.into(), losses: worded(losses), tape: Tape::default() }))
    }

    /// For work that takes less time than getting the GIL back would.
    fn briefly<T>(&self, py: Python, work: impl FnOnce(&mut antics::Sim) -> T) -> T {
        work(&mut self.0.lock_py_attached(py).sim)
    }

    /// Without the GIL.
    fn at_length<T: Send>(&self, py: Python, work: impl FnOnce(&mut State) -> T + Send) -> T {
        py.detach(|| work(&mut self.0.lock()))
    }
}

#[pymethods]
impl Sim {
    /// The model that it runs.
    fn model(&self, py: Python) -> Model {
        self.0.lock_py_attached(py).model()
    }

    fn __repr__(&self, py: Python) -> String {
        let state = self.0.lock_py_attached(py);
        format!("<antics.Sim of {} on tick {}>", state.origin, state.sim.now())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Object<'py>, (Model, Vec<u8>))> {
        let parts = self.at_length(py, |state| (state.model(), state.sim.save()));
        Ok((py.get_type::<Sim>().getattr("_unpickle")?, parts))
    }

    #[classmethod]
    fn _unpickle(class: &Bound<PyType>, model: &Model, save: PyBackedBytes) -> Outcome<Sim> {
        Ok(Sim::new(class.py().detach(|| inner::revive(&model.model, &save))?, &model.origin, &[]))
    }
}
