//! What is raised.

use antics::{ErrorKind, Message};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::data;

/// It can be made without the GIL.
pub enum Failure {
    Refused(ErrorKind, String, Vec<Message>),
    Python(PyErr),
}

pub type Outcome<T> = Result<T, Failure>;

pub fn refused(kind: ErrorKind, text: impl ToString) -> Failure {
    Failure::Refused(kind, text.to_string(), Vec::new())
}

pub fn invalid(text: impl ToString) -> Failure {
    refused(ErrorKind::Invalid, text)
}

impl From<antics::Error> for Failure {
    fn from(error: antics::Error) -> Failure {
        Failure::Refused(error.kind(), error.to_string(), error.messages().into())
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Failure {
        Failure::Python(error)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> PyErr {
        match failure {
            Failure::Python(error) => error,
            Failure::Refused(kind, text, messages) => Python::attach(|py| {
                let messages = PyTuple::new(py, data::messages(py, &messages)?)?;
                let kind = format!("{kind:?}").to_lowercase();
                data::make(py, "AnticsError", (text, kind, messages)).map(PyErr::from_value)
            })
            .unwrap_or_else(|other| other),
        }
    }
}
