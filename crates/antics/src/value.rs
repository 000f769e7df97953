//! The values that pass between a host and a model.

use antics_engine::Value as Inner;

use crate::roster::Roster;
use crate::{Agent, Error, ErrorKind, FromValue, Result};

/// No type has lists and records nested this deep.
const DEEPEST: usize = 64;

/// Any value of a model. Most calls take and give plain Rust types instead, which [`FromValue`] lists.
///
/// On the way in, an int will do for a float, a duration or a handle; a list for a cell or vector; and text
/// for a variant, a tile or a duration such as `"2s"`. A float must be finite.
///
/// ```
/// use antics::Value;
///
/// let model = antics::Model::compile("enum Job { dig, haul }; record Order { kind: Job, at: cell }
///     machine Ant { input order: Order }")?;
/// let mut sim = model.start(1)?;
/// let ant = sim.spawn("Ant")?;
/// let order = Value::Record(vec![("kind".into(), Value::Variant("haul".into())), ("at".into(), [3, 4].into())]);
/// sim.set(ant, "order", order.clone())?;
/// assert_eq!(sim.get::<Value>(ant, "order")?, order);
/// # antics::Result::Ok(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// An optional's `none`, or the value of a task that gives none.
    #[default]
    None,
    /// A `bool`.
    Bool(bool),
    /// An `int`.
    Int(i32),
    /// A `float`.
    Float(f64),
    /// A `duration`, in ticks. The endless one is `i32::MAX`.
    Duration(i32),
    /// A `cell`.
    Cell([i32; 2]),
    /// A `vec2`.
    Vec2([f64; 2]),
    /// A `vec3`.
    Vec3([f64; 3]),
    /// A `text`.
    Text(String),
    /// The name of an enum's variant, or of a tile.
    Variant(String),
    /// An agent, or the world.
    Agent(Agent),
    /// A `handle`: 64 bits that mean something to the host.
    Handle(u64),
    /// A `list`.
    List(Vec<Value>),
    /// A record's fields, by name.
    Record(Vec<(String, Value)>),
}

impl Value {
    /// The value as a plain Rust type, if it is of that type.
    ///
    /// ```
    /// let speed = antics::Value::Float(90.0);
    /// assert_eq!(speed.to::<f32>(), Some(90.0));
    /// assert_eq!(speed.to::<bool>(), None);
    /// ```
    pub fn to<T: FromValue>(&self) -> Option<T> {
        T::take(self.clone())
    }

    #[inline]
    pub(crate) fn into_engine(self, roster: &Roster) -> Result<Inner> {
        self.lower(roster, 0)
    }

    pub(crate) fn all_into_engine(values: &[Value], roster: &Roster) -> Result<Vec<Inner>> {
        values.iter().map(|value| value.lower(roster, 0)).collect()
    }

    #[inline(always)]
    fn lower(&self, roster: &Roster, depth: usize) -> Result<Inner> {
        Ok(match self {
            Value::None => Inner::None,
            Value::Bool(truth) => Inner::Bool(*truth),
            Value::Int(int) => Inner::Int(*int),
            Value::Float(float) => Inner::Float(*float),
            Value::Duration(ticks) => Inner::Duration(*ticks),
            Value::Cell(parts) => Inner::Cell(*parts),
            Value::Vec2(parts) => Inner::Vec2(*parts),
            Value::Vec3(parts) => Inner::Vec3(*parts),
            Value::Handle(bits) => Inner::Handle(*bits),
            Value::Text(text) => Inner::Text(text.clone()),
            Value::Variant(name) => Inner::Name(name.clone()),
            Value::Agent(agent) => {
                Inner::Agent(roster.id(*agent)?, "an agent that is gone, or of another kind".into())
            }
            Value::List(items) => Inner::List(Value::lower_within(&mut items.iter(), roster, depth)?),
            Value::Record(fields) => {
                let values = Value::lower_within(&mut fields.iter().map(|(_, value)| value), roster, depth)?;
                Inner::Record(
                    String::new(),
                    fields.iter().map(|(name, _)| name.clone()).zip(values).collect(),
                )
            }
        })
    }

    fn lower_within(
        values: &mut dyn Iterator<Item = &Value>,
        roster: &Roster,
        depth: usize,
    ) -> Result<Vec<Inner>> {
        if depth == DEEPEST {
            return Err(Error::new(ErrorKind::Invalid, "this value is nested deeper than any type"));
        }
        values.map(|value| value.lower(roster, depth + 1)).collect()
    }

    #[inline]
    pub(crate) fn from_engine(value: Inner, roster: &Roster) -> Value {
        match value {
            Inner::None => Value::None,
            Inner::Bool(truth) => Value::Bool(truth),
            Inner::Int(int) => Value::Int(int),
            Inner::Float(float) => Value::Float(float),
            Inner::Duration(ticks) => Value::Duration(ticks),
            Inner::Cell(parts) => Value::Cell(parts),
            Inner::Vec2(parts) => Value::Vec2(parts),
            Inner::Vec3(parts) => Value::Vec3(parts),
            Inner::Handle(bits) => Value::Handle(bits),
            Inner::Text(text) => Value::Text(text),
            Inner::Name(name) => Value::Variant(name),
            Inner::Agent(id, _) => Value::Agent(roster.agent(id)),
            Inner::List(items) => Value::List(Value::all_from_engine(items, roster)),
            Inner::Record(_, fields) => {
                let (names, values): (Vec<_>, _) = fields.into_iter().unzip();
                Value::Record(names.into_iter().zip(Value::all_from_engine(values, roster)).collect())
            }
        }
    }

    pub(crate) fn all_from_engine(values: Vec<Inner>, roster: &Roster) -> Vec<Value> {
        values.into_iter().map(|value| Value::from_engine(value, roster)).collect()
    }
}
