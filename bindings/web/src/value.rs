//! A script's values to a model's, and back.

use antics::{Sim, Value};
use js_sys::{Array, ArrayBuffer, Object, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;

use crate::errors::{Outcome, invalid};

/// An array can hold itself, or the same large one many times over.
const DEEPEST: usize = 32;
const MOST_PARTS: u32 = 1 << 22;

fn expected(what: &str, wanted: &str, found: &JsValue) -> crate::errors::Thrown {
    let found = found
        .as_f64()
        .map_or_else(|| found.js_typeof().as_string().unwrap_or_default(), |number| number.to_string());
    invalid(&format!("{what} must be {wanted}, not {found}"))
}

pub fn text(what: &str, value: &JsValue) -> Outcome<String> {
    value.as_string().ok_or_else(|| expected(what, "a string", value))
}

pub fn truth(what: &str, value: &JsValue) -> Outcome<bool> {
    value.as_bool().ok_or_else(|| expected(what, "true or false", value))
}

pub fn number(what: &str, value: &JsValue) -> Outcome<f64> {
    value.as_f64().ok_or_else(|| expected(what, "a number", value))
}

/// `usual` stands in for one that is left out.
pub fn count<T: TryFrom<u64>>(what: &str, value: &JsValue, usual: Option<u64>) -> Outcome<T> {
    let whole = match value.as_f64() {
        Some(number) => Some(number as u64).filter(|&whole| whole as f64 == number && whole < 1 << 53),
        None if value.is_undefined() => usual,
        None => u64::try_from(value.clone()).ok(),
    };
    whole
        .and_then(|whole| whole.try_into().ok())
        .ok_or_else(|| expected(what, "a whole number in range", value))
}

pub fn bytes(what: &str, value: &JsValue) -> Outcome<Vec<u8>> {
    match value.dyn_ref::<Uint8Array>() {
        Some(bytes) => Ok(bytes.to_vec()),
        None if value.is_instance_of::<ArrayBuffer>() => Ok(Uint8Array::new(value).to_vec()),
        None => Err(expected(what, "a Uint8Array", value)),
    }
}

pub fn cell(value: &JsValue) -> Outcome<[i32; 2]> {
    match from_js(value)? {
        Value::List(parts) if let [Value::Int(x), Value::Int(y)] = parts[..] => Ok([x, y]),
        _ => Err(expected("a cell", "two whole numbers in an array", value)),
    }
}

pub fn arguments(value: &JsValue) -> Outcome<Vec<Value>> {
    match from_js(value)? {
        Value::None => Ok(Vec::new()),
        Value::List(items) => Ok(items),
        _ => Err(expected("the arguments", "an array", value)),
    }
}

pub fn from_js(value: &JsValue) -> Outcome<Value> {
    read(value, 0, &mut 0)
}

fn read(value: &JsValue, depth: usize, parts: &mut u32) -> Outcome<Value> {
    *parts += 1;
    if depth > DEEPEST || *parts > MOST_PARTS {
        return Err(invalid("this value is too large, or holds itself"));
    }
    let mut inner = |key: &JsValue| read(&Reflect::get(value, key)?, depth + 1, parts);
    Ok(match () {
        () if value.is_null_or_undefined() => Value::None,
        () if let Some(truth) = value.as_bool() => Value::Bool(truth),
        () if let Some(number) = value.as_f64() => Some(number as i32)
            .filter(|&int| f64::from(int) == number)
            .map_or(Value::Float(number), Value::Int),
        () if let Some(text) = value.as_string() => Value::Text(text),
        () if value.is_bigint() => Value::Handle(count("a handle", value, None)?),
        () if Array::is_array(value) || ArrayBuffer::is_view(value) => {
            let length: u32 = count("an array's length", &Reflect::get(value, &"length".into())?, None)?;
            Value::List((0..length).map(|index| inner(&index.into())).collect::<Outcome<_>>()?)
        }
        () if value.is_object() => {
            let field = |key: JsValue| Ok((text("a field's name", &key)?, inner(&key)?));
            Value::Record(
                Object::keys(value.unchecked_ref::<Object>()).iter().map(field).collect::<Outcome<_>>()?,
            )
        }
        () => return Err(expected("a model's value", "plain data", value)),
    })
}

pub fn to_js(value: &Value, sim: &Sim) -> JsValue {
    match value {
        &Value::Bool(truth) => truth.into(),
        &(Value::Int(int) | Value::Duration(int)) => int.into(),
        &Value::Float(float) => float.into(),
        &Value::Cell(parts) => array(parts),
        &Value::Vec2(parts) => array(parts),
        &Value::Vec3(parts) => array(parts),
        Value::Text(text) | Value::Variant(text) => text.into(),
        &Value::Agent(agent) => sim.name(agent).map_or(JsValue::NULL, JsValue::from),
        &Value::Handle(bits) => bits.into(),
        Value::List(items) => all_to_js(items, sim),
        Value::Record(fields) => object(fields.iter().map(|(name, value)| (&**name, to_js(value, sim)))),
        _ => JsValue::NULL,
    }
}

pub fn all_to_js(values: &[Value], sim: &Sim) -> JsValue {
    array(values.iter().map(|value| to_js(value, sim)))
}

pub fn array(items: impl IntoIterator<Item = impl Into<JsValue>>) -> JsValue {
    items.into_iter().map(Into::into).collect::<Array>().into()
}

/// From entries, so that a field called `__proto__` is a field.
pub fn object<'a>(fields: impl IntoIterator<Item = (&'a str, JsValue)>) -> JsValue {
    let entries = array(fields.into_iter().map(|(name, value)| Array::of2(&name.into(), &value)));
    Object::from_entries(&entries).map_or(JsValue::NULL, JsValue::from)
}
