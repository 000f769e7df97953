//! Godot's values to a model's, and back.

use antics::{Sim, Value};
use godot::builtin::{AnyArray, AnyDictionary};
use godot::meta::shape::GodotShape;
use godot::meta::{GodotImmutable, conv::ByValue};
use godot::prelude::*;

use crate::agent::AnticsAgent;
use crate::output::{Mistake, Outcome};

/// An array can hold itself.
const DEEPEST: usize = 32;
/// And it can hold the same large one many times over.
const MOST_PARTS: usize = 1 << 22;

/// The last parameter of a call, which may be left out.
#[derive(Clone, Debug, Default)]
pub struct Optional(pub Variant);

impl GodotConvert for Optional {
    type Via = Variant;

    fn godot_shape() -> GodotShape {
        Variant::godot_shape()
    }
}

impl FromGodot for Optional {
    fn try_from_godot(via: Variant) -> Result<Optional, ConvertError> {
        Ok(Optional(via))
    }
}

impl ToGodot for Optional {
    type Pass = ByValue;

    fn to_godot(&self) -> Variant {
        self.0.clone()
    }
}

// SAFETY: Its only use as a default is null, which no call can change.
unsafe impl GodotImmutable for Optional {}

impl Optional {
    /// An array holds the arguments. Any other value is the only one.
    pub fn arguments(&self) -> Outcome<Vec<Value>> {
        Ok(match from_godot(&self.0)? {
            Value::None => Vec::new(),
            Value::List(items) if self.0.get_type() == VariantType::ARRAY => items,
            only => vec![only],
        })
    }
}

pub fn from_godot(variant: &Variant) -> Outcome<Value> {
    read(variant, 0, &mut 0)
}

fn read(variant: &Variant, depth: usize, parts: &mut usize) -> Outcome<Value> {
    *parts += 1;
    if depth > DEEPEST || *parts > MOST_PARTS {
        return Err("this value is too large, or holds itself".into());
    }
    let mut inner = |part: Variant| read(&part, depth + 1, parts);
    macro_rules! packed {
        ($array:ty) => {
            Value::List(
                variant
                    .to::<$array>()
                    .as_slice()
                    .iter()
                    .map(|it| inner(it.to_variant()))
                    .collect::<Outcome<_>>()?,
            )
        };
    }
    Ok(match variant.get_type() {
        VariantType::NIL => Value::None,
        VariantType::BOOL => Value::Bool(variant.to()),
        VariantType::INT => {
            let int: i64 = variant.to();
            int.try_into().map_or(Value::Handle(int as u64), Value::Int)
        }
        VariantType::FLOAT => Value::Float(variant.to()),
        VariantType::STRING | VariantType::STRING_NAME | VariantType::NODE_PATH => {
            Value::Text(variant.stringify().to_string())
        }
        VariantType::VECTOR2I => Value::Cell(variant.to::<Vector2i>().to_array()),
        VariantType::VECTOR2 => variant.to::<Vector2>().to_array().into(),
        VariantType::VECTOR3 => variant.to::<Vector3>().to_array().into(),
        VariantType::ARRAY => {
            Value::List(variant.to::<AnyArray>().iter_shared().map(inner).collect::<Outcome<_>>()?)
        }
        VariantType::PACKED_INT32_ARRAY => packed!(PackedInt32Array),
        VariantType::PACKED_INT64_ARRAY => packed!(PackedInt64Array),
        VariantType::PACKED_FLOAT32_ARRAY => packed!(PackedFloat32Array),
        VariantType::PACKED_FLOAT64_ARRAY => packed!(PackedFloat64Array),
        VariantType::PACKED_STRING_ARRAY => packed!(PackedStringArray),
        VariantType::PACKED_VECTOR2_ARRAY => packed!(PackedVector2Array),
        VariantType::PACKED_VECTOR3_ARRAY => packed!(PackedVector3Array),
        VariantType::DICTIONARY => {
            let field = |(name, value): (Variant, Variant)| Ok((name.stringify().to_string(), inner(value)?));
            Value::Record(variant.to::<AnyDictionary>().iter_shared().map(field).collect::<Outcome<_>>()?)
        }
        VariantType::OBJECT => match (variant.try_to::<Gd<AnticsAgent>>(), variant.try_to::<Gd<Object>>()) {
            (Ok(node), _) => Value::Agent(node.bind().agent()?),
            (_, Ok(object)) => Value::Handle(object.instance_id().to_i64() as u64),
            _ => Value::None,
        },
        other => {
            let name = godot::global::type_string(other.ord().into());
            return Err(Mistake(format!("a model has no type for a {name}")));
        }
    })
}

pub fn to_godot(value: &Value, sim: &Sim) -> Variant {
    match value {
        Value::Bool(truth) => truth.to_variant(),
        Value::Int(int) | Value::Duration(int) => int.to_variant(),
        Value::Float(float) => float.to_variant(),
        Value::Cell(cell) => Vector2i::from_array(*cell).to_variant(),
        Value::Vec2(parts) => Vector2::from_array(parts.map(|part| part as real)).to_variant(),
        Value::Vec3(parts) => Vector3::from_array(parts.map(|part| part as real)).to_variant(),
        Value::Text(text) | Value::Variant(text) => text.to_variant(),
        Value::Agent(agent) => sim.name(*agent).map_or(Variant::nil(), |name| name.to_variant()),
        Value::Handle(bits) => (*bits as i64).to_variant(),
        Value::List(items) => all_to_godot(items, sim).to_variant(),
        Value::Record(fields) => {
            record(fields.iter().map(|(name, value)| (&**name, to_godot(value, sim)))).to_variant()
        }
        _ => Variant::nil(),
    }
}

pub fn all_to_godot(values: &[Value], sim: &Sim) -> VarArray {
    values.iter().map(|value| to_godot(value, sim)).collect()
}

pub fn record<'a>(fields: impl IntoIterator<Item = (&'a str, Variant)>) -> VarDictionary {
    let mut record = VarDictionary::new();
    fields.into_iter().for_each(|(name, value)| record.set(&name.to_variant(), &value));
    record
}

pub fn texts(texts: impl IntoIterator<Item = impl AsRef<str>>) -> PackedStringArray {
    texts.into_iter().map(|text| GString::from(text.as_ref())).collect()
}
