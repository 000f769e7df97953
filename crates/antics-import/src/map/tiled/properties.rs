//! The properties and class of anything in a Tiled file.

use antics_grid::map::Properties;
use serde_json::Value;

use crate::map::document::{Fields, spelled};

pub fn own(holder: &Value) -> Properties {
    let mut found = Vec::new();
    match &holder["properties"] {
        Value::Array(list) => {
            list.iter().for_each(|property| add(property.text("name"), &property["value"], &mut found))
        }
        Value::Object(named) => named.iter().for_each(|(name, value)| add(name, value, &mut found)),
        _ => {}
    }
    found
}

/// For a tile or object, whose class is its `type` in all versions of Tiled but one.
pub fn class(holder: &Value) -> Option<&str> {
    [holder.text("class"), holder.text("type")].into_iter().find(|class| !class.is_empty())
}

pub fn with_class(holder: &Value, class: Option<&str>) -> Properties {
    let mut found = own(holder);
    found.extend(class.filter(|class| !class.is_empty()).map(|class| ("class".into(), class.into())));
    found
}

/// Adds those of `defaults` that are not overridden.
pub fn inherit(properties: &mut Properties, defaults: &[(String, String)]) {
    let count = properties.len();
    for default in defaults {
        if !properties[..count].iter().any(|(name, _)| *name == default.0) {
            properties.push(default.clone());
        }
    }
}

/// The members of a class are named `property.member`.
fn add(name: &str, value: &Value, found: &mut Properties) {
    match value {
        Value::Object(members) => {
            members.iter().for_each(|(member, value)| add(&format!("{name}.{member}"), value, found))
        }
        _ => found.push((name.into(), spelled(value))),
    }
}
