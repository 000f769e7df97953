//! Python's values to a model's, and back.

use antics::{Sim, Value};
use antics_engine::Value as Named;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyRange, PyString, PyTuple};

use crate::errors::{Outcome, invalid};

pub type Object<'py> = Bound<'py, PyAny>;

/// A list can hold itself, or the same large one many times over.
const DEEPEST: usize = 32;
const MOST_PARTS: u32 = 1 << 22;

/// An argument that counts or numbers something.
pub struct Whole<T>(pub T);

impl<T: TryFrom<i128>> FromPyObject<'_, '_> for Whole<T> {
    type Error = PyErr;

    fn extract(given: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let whole = match given.extract::<i128>() {
            Err(error) if error.is_instance_of::<PyOverflowError>(given.py()) => None,
            other => other?.try_into().ok(),
        };
        whole.map(Whole).ok_or_else(|| invalid(format!("{} is out of range", *given)).into())
    }
}

/// An argument that is a cell.
pub struct Cell(pub [i32; 2]);

impl FromPyObject<'_, '_> for Cell {
    type Error = PyErr;

    fn extract(given: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match from_python(&given)? {
            Value::List(parts) if let [Value::Int(x), Value::Int(y)] = parts[..] => Ok(Cell([x, y])),
            _ => Err(invalid("a cell is two whole numbers, such as (3, 4)").into()),
        }
    }
}

pub fn from_python(value: &Object) -> Outcome<Value> {
    read(value, 0, &mut 0)
}

pub fn all_from_python(values: &Bound<PyTuple>) -> Outcome<Vec<Value>> {
    values.iter().map(|value| from_python(&value)).collect()
}

fn read(value: &Object, depth: usize, parts: &mut u32) -> Outcome<Value> {
    *parts += 1;
    if depth > DEEPEST || *parts > MOST_PARTS {
        return Err(invalid("this value is too large, or holds itself"));
    }
    let mut inner = |value: &Object| read(value, depth + 1, parts);
    Ok(match () {
        () if value.is_none() => Value::None,
        () if value.is_instance_of::<PyBool>() => Value::Bool(value.extract()?),
        () if value.is_instance_of::<PyFloat>() => Value::Float(value.extract()?),
        () if value.is_instance_of::<PyString>() => Value::Text(value.extract()?),
        // The engine takes a large handle for a float too.
        () if value.is_instance_of::<PyInt>() => (value.extract().map(Value::Int))
            .or_else(|_| value.extract().map(Value::Handle))
            .or_else(|_| value.extract().map(Value::Float))
            .map_err(|_: PyErr| invalid("this number is too large"))?,
        () if value.is_instance_of::<PyList>()
            || value.is_instance_of::<PyTuple>()
            || value.is_instance_of::<PyRange>() =>
        {
            Value::List(value.try_iter()?.map(|item| inner(&item?)).collect::<Outcome<_>>()?)
        }
        // A copy, since reading a value may run code that changes the dict.
        () if let Ok(fields) = value.cast::<PyDict>() => {
            let field = |(name, value): (Object, Object)| Ok((name.extract()?, inner(&value)?));
            Value::Record(fields.copy()?.iter().map(field).collect::<Outcome<_>>()?)
        }
        // NumPy's arrays and scalars.
        () if value.hasattr("tolist")? => inner(&value.call_method0("tolist")?)?,
        () => {
            let text = format!("a model has no value of the type `{}`", value.get_type().name()?);
            return Err(PyTypeError::new_err(text).into());
        }
    })
}

/// With each agent's name in the place of its handle.
pub fn named(value: &Value, sim: &Sim) -> Named {
    match value {
        &Value::Bool(truth) => Named::Bool(truth),
        &(Value::Int(int) | Value::Duration(int)) => Named::Int(int),
        &Value::Float(float) => Named::Float(float),
        &Value::Cell(parts) => Named::Cell(parts),
        &Value::Vec2(parts) => Named::Vec2(parts),
        &Value::Vec3(parts) => Named::Vec3(parts),
        Value::Text(text) | Value::Variant(text) => Named::Text(text.clone()),
        &Value::Agent(agent) => sim.name(agent).map_or(Named::None, Named::Text),
        &Value::Handle(bits) => Named::Handle(bits),
        Value::List(items) => Named::List(items.iter().map(|item| named(item, sim)).collect()),
        Value::Record(fields) => {
            let fields = fields.iter().map(|(name, value)| (name.clone(), named(value, sim)));
            Named::Record(String::new(), fields.collect())
        }
        _ => Named::None,
    }
}

pub fn to_python<'py>(py: Python<'py>, value: &Named) -> PyResult<Object<'py>> {
    match value {
        Named::None => Ok(py.None().into_bound(py)),
        Named::Bool(truth) => truth.into_bound_py_any(py),
        Named::Int(int) | Named::Duration(int) => int.into_bound_py_any(py),
        Named::Float(float) => float.into_bound_py_any(py),
        Named::Cell([x, y]) => (x, y).into_bound_py_any(py),
        Named::Vec2([x, y]) => (x, y).into_bound_py_any(py),
        Named::Vec3([x, y, z]) => (x, y, z).into_bound_py_any(py),
        Named::Text(text) | Named::Name(text) | Named::Agent(_, text) => text.into_bound_py_any(py),
        Named::Handle(bits) => bits.into_bound_py_any(py),
        Named::List(items) => {
            items.iter().map(|item| to_python(py, item)).collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
        Named::Record(_, fields) => {
            let dict = PyDict::new(py);
            fields.iter().try_for_each(|(name, value)| dict.set_item(name, to_python(py, value)?))?;
            Ok(dict.into_any())
        }
    }
}
