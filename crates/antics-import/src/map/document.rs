//! An editor's file as a tree of JSON values, and its fields. XML gives numbers as text, so text may be one.

use serde_json::Value;

use super::{Read, tiled};

pub fn parse(bytes: &[u8]) -> Result<Value, String> {
    let text = String::from_utf8_lossy(bytes);
    let text = text.trim_start_matches('\u{feff}');
    match text.trim_start().chars().next() {
        None => Err("it is empty".into()),
        Some('<') => tiled::from_xml(text),
        Some('{') => serde_json::from_str(text).map_err(|error| match error.is_eof() {
            true => format!("it is cut off: the JSON ends early, on line {}", error.line()),
            false => format!("it is not valid JSON: {error}"),
        }),
        Some(_) => Err("it is neither XML nor a JSON object".into()),
    }
}

/// A file that the map names. `what` says what it is to the map.
pub fn load(what: &str, path: &str, read: Read) -> Result<Value, String> {
    read(path).and_then(|bytes| parse(&bytes)).map_err(|cause| format!("its {what} `{path}`: {cause}"))
}

pub fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|number| number.is_finite())
}

/// A property's value, as a model would write it.
pub fn spelled(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

pub trait Fields {
    /// Empty if it is absent.
    fn text(&self, key: &str) -> &str;
    /// Likewise.
    fn list(&self, key: &str) -> &[Value];
    fn number(&self, key: &str) -> Option<f64>;
    fn flag(&self, key: &str) -> Option<bool>;

    /// Zero for each that is absent.
    fn numbers<const N: usize>(&self, keys: [&str; N]) -> [f64; N] {
        keys.map(|key| self.number(key).unwrap_or_default())
    }

    fn whole(&self, key: &str) -> Result<i64, String> {
        let number = self.number(key).filter(|number| number.fract() == 0.0);
        number.map(|number| number as i64).ok_or_else(|| format!("`{key}` is missing or not a whole number"))
    }
}

impl Fields for Value {
    fn text(&self, key: &str) -> &str {
        self[key].as_str().unwrap_or_default()
    }

    fn list(&self, key: &str) -> &[Value] {
        self[key].as_array().map_or(&[], Vec::as_slice)
    }

    fn number(&self, key: &str) -> Option<f64> {
        number(&self[key])
    }

    fn flag(&self, key: &str) -> Option<bool> {
        self[key].as_bool().or_else(|| Some(self.number(key)? != 0.0))
    }
}
