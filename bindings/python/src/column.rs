//! Values of one type, packed as NumPy keeps them. `antics/_arrays.py` makes arrays and data frames of them.

use antics_compile::program::Type;
use antics_engine::Value;
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes};

use crate::value::{Object, to_python};

pub fn call<'py>(py: Python<'py>, function: &str, args: impl PyCallArgs<'py>) -> PyResult<Object<'py>> {
    py.import("antics._arrays")?.call_method1(function, args)
}

pub fn array<'py>(py: Python<'py>, dtype: &str, bytes: &[u8], shape: &[usize]) -> PyResult<Object<'py>> {
    call(py, "shaped", (PyByteArray::new(py, bytes), dtype, shape))
}

pub struct Column {
    dtype: &'static str,
    /// How many numbers make a value.
    width: usize,
    /// How many bytes make one, or 0 if they are objects.
    size: usize,
    /// Zeros stand for a value that is missing.
    bytes: Vec<u8>,
    /// Only those that are not missing.
    objects: Vec<Value>,
    missing: Vec<u8>,
}

fn plain(ty: &Type) -> &Type {
    if let Type::Optional(inner) = ty { inner } else { ty }
}

impl Column {
    pub fn new(ty: &Type) -> Column {
        let (dtype, width, size) = match plain(ty) {
            Type::Bool => ("bool", 1, 1),
            Type::Int | Type::Duration => ("int32", 1, 4),
            Type::Float => ("float64", 1, 8),
            Type::Handle => ("uint64", 1, 8),
            Type::Cell => ("int32", 2, 8),
            Type::Vec2 => ("float64", 2, 16),
            Type::Vec3 => ("float64", 3, 24),
            _ => ("object", 1, 0),
        };
        Column { dtype, width, size, bytes: Vec::new(), objects: Vec::new(), missing: Vec::new() }
    }

    /// A data frame has one object for a whole cell or vector.
    pub fn for_table(ty: &Type) -> Column {
        let is_scalar = matches!(plain(ty), Type::Bool | Type::Int | Type::Duration | Type::Float);
        Column::new(if is_scalar { ty } else { &Type::Text })
    }

    #[inline]
    pub fn push(&mut self, value: Value) {
        self.missing.push(matches!(value, Value::None).into());
        let bytes = &mut self.bytes;
        match value {
            Value::None => bytes.resize(bytes.len() + self.size, 0),
            _ if self.size == 0 => self.objects.push(value),
            Value::Bool(truth) => bytes.push(truth.into()),
            Value::Int(int) | Value::Duration(int) => bytes.extend(int.to_ne_bytes()),
            Value::Float(float) => bytes.extend(float.to_ne_bytes()),
            Value::Handle(bits) => bytes.extend(bits.to_ne_bytes()),
            Value::Cell(parts) => bytes.extend(parts.map(i32::to_ne_bytes).as_flattened()),
            Value::Vec2(parts) => bytes.extend(parts.map(f64::to_ne_bytes).as_flattened()),
            Value::Vec3(parts) => bytes.extend(parts.map(f64::to_ne_bytes).as_flattened()),
            _ => {}
        }
    }

    pub fn into_python(self, py: Python<'_>) -> PyResult<Object<'_>> {
        let missing = PyBytes::new(py, &self.missing);
        if self.size == 0 {
            let objects = self.objects.into_iter().map(|value| to_python(py, &value));
            return call(py, "of_objects", (objects.collect::<PyResult<Vec<_>>>()?, missing));
        }
        let shape = [self.missing.len(), self.width];
        let numbers = array(py, self.dtype, &self.bytes, &shape[..self.width.min(2)])?;
        call(py, "of_numbers", (numbers, missing))
    }

    pub fn all_into_python(columns: Vec<Column>, py: Python<'_>) -> PyResult<Vec<Object<'_>>> {
        columns.into_iter().map(|column| column.into_python(py)).collect()
    }
}
