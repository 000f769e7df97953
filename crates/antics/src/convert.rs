//! Plain Rust types to values, and back.

use antics_compile::program::Type;

use self::sealed::Sealed;
use crate::{Agent, Value};

/// The Rust types as which a value can be read. Each also turns into a [`Value`]. Only this crate can implement it.
///
/// | Rust | Model |
/// |---|---|
/// | `bool` | `bool` |
/// | `i32` | `int`; a `duration`, in ticks |
/// | `f64`, `f32` | `float` |
/// | `[i32; 2]` | `cell` |
/// | `[f64; 2]`, `[f32; 2]`; `[f64; 3]`, `[f32; 3]` | `vec2`; `vec3` |
/// | `String` | `text`; the name of a variant or tile |
/// | `u64` | `handle` |
/// | [`Agent`] | A machine, or `agent` |
/// | `Option<T>`, `Vec<T>` | `T?`, `list<T>` |
/// | [`Value`] | Any, and so a record |
///
/// ```
#[doc = crate::model::with_a_guard!()]
/// sim.set(guard, "route", vec![[0.0, 0.0], [5.0, 1.0]])?;
/// let route: Vec<[f32; 2]> = sim.get(guard, "route")?;
/// assert_eq!(route[1], [5.0, 1.0]);
/// # antics::Result::Ok(())
/// ```
pub trait FromValue: Sealed {}

pub mod sealed {
    use super::{Type, Value};

    pub trait Sealed: Sized {
        /// Whether it can hold every value of the type.
        fn holds(ty: &Type) -> bool;
        fn take(value: Value) -> Option<Self>;
    }
}

macro_rules! plain {
    ($($rust:ty: $types:pat, |$given:ident| $made:expr, $value:pat => $taken:expr;)*) => {$(
        impl From<$rust> for Value {
            #[inline]
            fn from($given: $rust) -> Value {
                $made
            }
        }

        impl FromValue for $rust {}

        impl Sealed for $rust {
            fn holds(ty: &Type) -> bool {
                matches!(ty, $types)
            }

            #[inline]
            fn take(value: Value) -> Option<Self> {
                if let $value = value { Some($taken) } else { None }
            }
        }
    )*};
}

plain! {
    bool: Type::Bool, |v| Value::Bool(v), Value::Bool(v) => v;
    i32: Type::Int | Type::Duration, |v| Value::Int(v), Value::Int(v) | Value::Duration(v) => v;
    f64: Type::Float, |v| Value::Float(v), Value::Float(v) => v;
    f32: Type::Float, |v| Value::Float(v.into()), Value::Float(v) => v as f32;
    [i32; 2]: Type::Cell, |v| Value::Cell(v), Value::Cell(v) => v;
    [f64; 2]: Type::Vec2, |v| Value::Vec2(v), Value::Vec2(v) => v;
    [f32; 2]: Type::Vec2, |v| Value::Vec2(v.map(f64::from)), Value::Vec2(v) => v.map(|part| part as f32);
    [f64; 3]: Type::Vec3, |v| Value::Vec3(v), Value::Vec3(v) => v;
    [f32; 3]: Type::Vec3, |v| Value::Vec3(v.map(f64::from)), Value::Vec3(v) => v.map(|part| part as f32);
    String: Type::Text | Type::Enum(_) | Type::Tile, |v| Value::Text(v), Value::Text(v) | Value::Variant(v) => v;
    u64: Type::Handle, |v| Value::Handle(v), Value::Handle(v) => v;
    Agent: Type::Agent(_) | Type::Anyone, |v| Value::Agent(v), Value::Agent(v) => v;
}

impl From<()> for Value {
    fn from((): ()) -> Value {
        Value::None
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        Value::Text(text.into())
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Value {
        value.map_or(Value::None, T::into)
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Value {
        Value::List(items.into_iter().map(T::into).collect())
    }
}

impl FromValue for Value {}

impl Sealed for Value {
    fn holds(_: &Type) -> bool {
        true
    }

    fn take(value: Value) -> Option<Value> {
        Some(value)
    }
}

impl<T: FromValue> FromValue for Option<T> {}

impl<T: FromValue> Sealed for Option<T> {
    fn holds(ty: &Type) -> bool {
        matches!(ty, Type::Optional(inner) if T::holds(inner))
    }

    fn take(value: Value) -> Option<Self> {
        if let Value::None = value { Some(None) } else { T::take(value).map(Some) }
    }
}

impl<T: FromValue> FromValue for Vec<T> {}

impl<T: FromValue> Sealed for Vec<T> {
    fn holds(ty: &Type) -> bool {
        matches!(ty, Type::List(item) if T::holds(item))
    }

    fn take(value: Value) -> Option<Self> {
        if let Value::List(items) = value { items.into_iter().map(T::take).collect() } else { None }
    }
}
