//! A model's params and inputs, as a node's properties: `params/…` and `inputs/…` hold values, and `bind_params/…` and
//! `bind_inputs/…` the names of properties of the parent. Only those that are changed are stored.

use std::collections::BTreeMap;

use antics::{Declaration, Model, Value};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo, PropertyUsageFlags};

use crate::model::AnticsModel;
use crate::output::{Note, Outcome};
use crate::value::{from_godot, to_godot};

pub const PARAMS: &str = "params/";
pub const INPUTS: &str = "inputs/";
pub const BOUND_PARAMS: &str = "bind_params/";
pub const BOUND_INPUTS: &str = "bind_inputs/";

#[derive(Clone, Default)]
pub struct Settings {
    /// By the property's whole name.
    chosen: BTreeMap<String, Variant>,
    /// Those that were last listed.
    defaults: BTreeMap<String, Variant>,
}

impl Settings {
    /// Gives whether it is such a property.
    pub fn set(&mut self, name: &str, value: &Variant) -> bool {
        let is_ours =
            [PARAMS, INPUTS, BOUND_PARAMS, BOUND_INPUTS].iter().any(|group| name.starts_with(group));
        if is_ours && self.defaults.get(name) == Some(value) {
            self.chosen.remove(name);
        } else if is_ours {
            self.chosen.insert(name.into(), value.clone());
        }
        is_ours
    }

    pub fn get(&self, name: &str) -> Option<Variant> {
        self.chosen.get(name).cloned().or_else(|| self.default(name))
    }

    /// An array is copied, since the inspector changes it in place.
    pub fn default(&self, name: &str) -> Option<Variant> {
        let value = self.defaults.get(name)?;
        Some(
            value
                .try_to::<VarArray>()
                .map_or_else(|_| value.clone(), |array| array.duplicate_deep().to_variant()),
        )
    }

    fn within<'a>(&'a self, group: &'a str) -> impl Iterator<Item = (String, &'a Variant)> {
        self.chosen.iter().filter_map(move |(name, value)| Some((name.strip_prefix(group)?.into(), value)))
    }

    pub fn values(&self, group: &str) -> Outcome<Vec<(String, Value)>> {
        self.within(group).map(|(name, value)| Ok((name, from_godot(value)?))).collect()
    }

    /// Each name with its property.
    pub fn bindings(&self, group: &str) -> Vec<(String, String)> {
        let all = self.within(group).filter(|(_, property)| !property.is_nil());
        all.map(|(name, property)| (name, property.stringify().to_string().trim().to_owned()))
            .filter(|it| !it.1.is_empty())
            .collect()
    }

    /// With no machine, it lists only the params. While the model has a mistake, what was chosen is still stored.
    pub fn list(&mut self, model: Option<&Gd<AnticsModel>>, machine: Option<&str>) -> Vec<PropertyInfo> {
        let mut list = model
            .and_then(|model| model.bind().recipe.model().ok())
            .map(|model| self.declared(&model, machine))
            .unwrap_or_default();
        let others =
            self.chosen.iter().filter(|(name, _)| !list.iter().any(|it| it.property_name == name.as_str()));
        let others: Vec<_> =
            others.map(|(name, value)| property(name, value.get_type(), PropertyHintInfo::none())).collect();
        list.extend(others);
        for property in list.iter_mut().filter(|it| self.chosen.contains_key(&it.property_name.to_string())) {
            property.usage |= PropertyUsageFlags::STORAGE;
        }
        list
    }

    fn declared(&mut self, model: &Model, machine: Option<&str>) -> Vec<PropertyInfo> {
        let inputs = machine.and_then(|machine| model.inputs(machine).ok()).unwrap_or_default();
        let groups = [(INPUTS, BOUND_INPUTS, inputs), (PARAMS, BOUND_PARAMS, model.params())];
        // A first value can be any code, so it is read from a run.
        let mut sim = model.start(1).ok();
        let agent = sim.as_mut().zip(machine).and_then(|(sim, machine)| sim.spawn(machine).ok());
        let (mut values, mut bindings) = (Vec::new(), Vec::new());
        for (group, bound, declarations) in groups {
            for declared in declarations {
                let (name, (ty, hint)) = (format!("{group}{}", declared.name()), control(&declared));
                let first = sim.as_ref().and_then(|sim| {
                    let owner = if group == PARAMS { sim.world() } else { agent? };
                    Some(to_godot(&sim.get::<Value>(owner, declared.name()).ok()?, sim))
                });
                self.defaults.extend(first.map(|first| (name.clone(), first)));
                values.push(property(&name, ty, hint));
                if machine.is_some() {
                    let name = format!("{bound}{}", declared.name());
                    let hint = hinted(PropertyHint::PLACEHOLDER_TEXT, "a property of the parent".into());
                    bindings.push(property(&name, VariantType::STRING, hint));
                    self.defaults.insert(name, "".to_variant());
                }
            }
        }
        [values, bindings].concat()
    }
}

fn hinted(hint: PropertyHint, text: String) -> PropertyHintInfo {
    PropertyHintInfo { hint, hint_string: (&text).into() }
}

fn property(name: &str, variant_type: VariantType, hint_info: PropertyHintInfo) -> PropertyInfo {
    let any = if variant_type == VariantType::NIL {
        PropertyUsageFlags::NIL_IS_VARIANT
    } else {
        PropertyUsageFlags::NONE
    };
    let (class_name, usage) = (StringName::default(), PropertyUsageFlags::EDITOR | any);
    PropertyInfo { variant_type, class_name, property_name: name.into(), hint_info, usage }
}

fn variant_type(type_name: &str) -> VariantType {
    match type_name {
        "bool" => VariantType::BOOL,
        "int" | "duration" | "handle" => VariantType::INT,
        "float" => VariantType::FLOAT,
        "cell" => VariantType::VECTOR2I,
        "vec2" => VariantType::VECTOR2,
        "vec3" => VariantType::VECTOR3,
        "text" => VariantType::STRING,
        _ if type_name.starts_with("list<") && type_name.ends_with('>') => VariantType::ARRAY,
        _ => VariantType::NIL,
    }
}

fn control(declared: &Declaration) -> (VariantType, PropertyHintInfo) {
    let (name, ty) = (declared.type_name(), variant_type(declared.type_name()));
    let suffix = if name == "duration" { "suffix:ticks" } else { "" };
    let item = name.strip_prefix("list<").and_then(|rest| rest.strip_suffix('>')).map(variant_type);
    match (declared.range(), item) {
        _ if !declared.choices().is_empty() => {
            (VariantType::STRING, hinted(PropertyHint::ENUM, declared.choices().join(",")))
        }
        (Some(range), _) => {
            let step = if ty == VariantType::FLOAT { 0.001 } else { 1.0 };
            (ty, hinted(PropertyHint::RANGE, format!("{},{},{step},{suffix}", range.start(), range.end())))
        }
        (_, Some(item)) if item != VariantType::NIL => {
            (ty, hinted(PropertyHint::TYPE_STRING, format!("{}:", item.ord())))
        }
        _ => (ty, hinted(PropertyHint::NONE, suffix.into())),
    }
}

/// For the scene dock.
pub fn warnings(model: Option<&Gd<AnticsModel>>) -> PackedStringArray {
    model.map_or_else(
        || crate::value::texts(["Give it an .antics file as its Model."]),
        |model| crate::value::texts(model.bind().recipe.source.lock().errors.iter().map(Note::to_string)),
    )
}

/// Looks at a model's files. Gives whether it, or its mistakes, are other than when it was `seen`.
pub fn has_news(model: Option<&Gd<AnticsModel>>, seen: &mut (u64, Vec<Note>)) -> bool {
    let Some(source) = model.map(|model| model.bind().recipe.source.clone()) else { return false };
    let mut source = source.lock();
    source.follow_files();
    let now = (source.edition, source.errors.clone());
    std::mem::replace(seen, now) != *seen
}
