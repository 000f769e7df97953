//! Types, and how their values lie in registers, columns and lists.

use std::sync::Arc;

use super::{Enum, EnumId, MachineId};

/// The types that have a name of their own.
pub(crate) const SIMPLE: [(&str, Type); 11] = [
    ("bool", Type::Bool),
    ("int", Type::Int),
    ("float", Type::Float),
    ("duration", Type::Duration),
    ("cell", Type::Cell),
    ("vec2", Type::Vec2),
    ("vec3", Type::Vec3),
    ("text", Type::Text),
    ("tile", Type::Tile),
    ("handle", Type::Handle),
    ("agent", Type::Anyone),
];

/// What a register or column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Int,
    Float,
}

impl Class {
    /// The 32-bit words that it takes in a list.
    pub fn size(self) -> usize {
        match self {
            Class::Int => 1,
            Class::Float => 2,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    /// What a statement gives.
    Nothing,
    /// Has no values: what `return` gives, what `none` holds and what `[]` lists.
    Never,
    /// What a mistake gives. It fits anywhere, so that one mistake makes one message.
    Unknown,
    Bool,
    Int,
    Float,
    Duration,
    Cell,
    Vec2,
    Vec3,
    /// A list of code points.
    Text,
    Tile,
    Enum(EnumId),
    Agent(MachineId),
    /// An agent of any kind, or the world: its machine, then its number.
    Anyone,
    /// 64 bits that mean something to the host, the low half first.
    Handle,
    Record(Arc<Record>),
    /// A state of this machine that history has noted; 0 or less for none. No model can name this type.
    State(MachineId),
    List(Box<Type>),
    /// A flag, then the value, which is all zeros where there is none.
    Optional(Box<Type>),
}

/// Its values are those of its fields, one after another.
#[derive(Debug, PartialEq, Eq)]
pub struct Record {
    pub name: String,
    pub fields: Vec<Field>,
    /// As [`Type::depth`] and [`Type::bulk`] give them.
    pub depth: usize,
    pub bulk: usize,
}

/// A record's field, or an argument.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    pub name: String,
    pub ty: Type,
}

/// Each field, and its share of `words`.
pub fn split<'a, 'w>(
    fields: &'a [Field],
    mut words: &'w [i32],
) -> impl Iterator<Item = (&'a Field, &'w [i32])> {
    fields.iter().map(move |field| (field, words.split_off(..field.ty.size()).unwrap_or_default()))
}

impl Type {
    pub fn list(item: Type) -> Type {
        Type::List(Box::new(item))
    }

    /// An optional of an optional is just an optional.
    pub fn optional(inner: Type) -> Type {
        match inner {
            Type::Optional(_) | Type::Unknown => inner,
            _ => Type::Optional(Box::new(inner)),
        }
    }

    /// As a model writes it.
    pub(crate) fn name(&self, enums: &[Enum], machine: &dyn Fn(MachineId) -> String) -> String {
        match self {
            Type::Enum(id) => enums[id.index()].name.clone(),
            Type::Agent(id) => machine(*id),
            Type::Record(record) => record.name.clone(),
            Type::List(item) => format!("list<{}>", item.name(enums, machine)),
            Type::Optional(inner) => format!("{}?", inner.name(enums, machine)),
            _ => SIMPLE.iter().find(|(_, simple)| simple == self).map_or("…", |(name, _)| name).into(),
        }
    }

    /// The registers or columns that a value takes, in order.
    pub fn classes(&self) -> Vec<Class> {
        match self {
            Type::Nothing | Type::Never | Type::Unknown => Vec::new(),
            Type::Float => vec![Class::Float],
            Type::Cell | Type::Anyone | Type::Handle => vec![Class::Int; 2],
            Type::Record(record) => record.fields.iter().flat_map(|field| field.ty.classes()).collect(),
            Type::Vec2 => vec![Class::Float; 2],
            Type::Vec3 => vec![Class::Float; 3],
            Type::Optional(inner) => [vec![Class::Int], inner.classes()].concat(),
            _ => vec![Class::Int],
        }
    }

    /// The words that a value takes in a list.
    pub fn size(&self) -> usize {
        match self {
            Type::Nothing | Type::Never | Type::Unknown => 0,
            Type::Float | Type::Cell | Type::Anyone | Type::Handle => 2,
            Type::Record(record) => record.fields.iter().map(|field| field.ty.size()).sum(),
            Type::Vec2 => 4,
            Type::Vec3 => 6,
            Type::Optional(inner) => 1 + inner.size(),
            _ => 1,
        }
    }

    /// The type of the items, if this is a list or text.
    pub fn item(&self) -> Option<&Type> {
        match self {
            Type::Text => Some(&Type::Int),
            Type::List(item) => Some(item),
            _ => None,
        }
    }

    pub fn has_lists(&self) -> bool {
        match self {
            Type::Optional(inner) => inner.has_lists(),
            Type::Record(record) => record.fields.iter().any(|field| field.ty.has_lists()),
            _ => self.item().is_some(),
        }
    }

    /// The lists that a value holds directly.
    pub fn lists(&self) -> impl Iterator<Item = Held<'_>> {
        // A list itself is the usual case, and needs no allocation.
        let (itself, mut found) = (self.item().map(|item| Held { word: 0, column: 0, item }), Vec::new());
        if itself.is_none() {
            self.find_lists(&mut [0, 0], &mut found);
        }
        itself.into_iter().chain(found)
    }

    /// `next` is the word and the column at which the value starts, and then those after it.
    fn find_lists<'a>(&'a self, next: &mut [usize; 2], found: &mut Vec<Held<'a>>) {
        let [word, column] = *next;
        match self {
            Type::Optional(inner) => {
                *next = [word + 1, column + 1];
                inner.find_lists(next, found);
            }
            Type::Record(record) => record.fields.iter().for_each(|field| field.ty.find_lists(next, found)),
            _ => {
                found.extend(self.item().map(|item| Held { word, column, item }));
                let floats = matches!(self, Type::Float | Type::Vec2 | Type::Vec3);
                *next = [word + self.size(), column + self.size() / (1 + usize::from(floats))];
            }
        }
    }

    /// The type of one part of a cell, vector or record, and which of the whole's registers it has.
    pub fn component(&self, index: usize) -> (Type, std::ops::Range<usize>) {
        match self {
            Type::Record(record) => {
                let first: usize = record.fields[..index].iter().map(|field| field.ty.classes().len()).sum();
                let ty = record.fields[index].ty.clone();
                let past = first + ty.classes().len();
                (ty, first..past)
            }
            Type::Cell | Type::Anyone => (Type::Int, index..index + 1),
            _ => (Type::Float, index..index + 1),
        }
    }

    /// Its words, and those of one item of each list in it.
    pub fn bulk(&self) -> usize {
        match self {
            Type::Optional(inner) | Type::List(inner) => 1 + inner.bulk(),
            Type::Record(record) => record.bulk,
            _ => self.size(),
        }
    }

    /// How many lists and records lie one within another in it.
    pub fn depth(&self) -> usize {
        match self {
            Type::Optional(inner) => inner.depth(),
            Type::List(item) => 1 + item.depth(),
            Type::Record(record) => record.depth,
            _ => 0,
        }
    }
}

/// A list within a value.
#[derive(Clone, Copy)]
pub struct Held<'a> {
    /// Where its handle is among the value's words, and among its registers or columns.
    pub word: usize,
    pub column: usize,
    pub item: &'a Type,
}

/// A list lies in an arena as its length in words, a word for the arena's own use, then its items.
/// Its handle is where it starts, and handle 0 is the empty list.
pub const LIST_HEADER: usize = 2;

#[inline]
pub fn items(arena: &[i32], start: usize) -> &[i32] {
    &arena[start + LIST_HEADER..][..arena[start] as usize]
}

#[inline]
pub fn float_to_words(value: f64) -> [i32; 2] {
    [value.to_bits() as i32, (value.to_bits() >> 32) as i32]
}

#[inline]
pub fn float_from_words(words: &[i32]) -> f64 {
    f64::from_bits(u64::from(words[0] as u32) | u64::from(words[1] as u32) << 32)
}
