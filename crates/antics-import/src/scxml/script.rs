//! The expressions of ECMAScript that have a counterpart in a model.

use antics_compile::Span;

#[derive(Clone)]
pub struct Script {
    pub span: Span,
    pub expr: Expr,
}

/// Something that holds a value.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slot {
    Variable(String),
    /// `_event.data.name`; with the empty name, all of `_event.data`.
    Field(String),
}

#[derive(Clone, PartialEq)]
pub enum Expr {
    Number(f64),
    Text(String),
    Bool(bool),
    /// `undefined` or `null`.
    Nothing,
    List(Vec<Expr>),
    Slot(Slot),
    EventName,
    In(String),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Length(Box<Expr>),
    Index(Box<[Expr; 2]>),
    /// `===` and `!==` are spelt `==` and `!=`: only values of one type are compared.
    Binary(&'static str, Box<[Expr; 2]>),
    /// `a ? b : c`
    Choose(Box<[Expr; 3]>),
}

impl Expr {
    pub fn variable(name: &str) -> Expr {
        Expr::Slot(Slot::Variable(name.into()))
    }

    pub fn binary(operator: &'static str, left: Expr, right: Expr) -> Expr {
        Expr::Binary(operator, Box::new([left, right]))
    }

    /// The expression, and all within it.
    pub fn parts(&self) -> impl Iterator<Item = &Expr> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            let next = waiting.pop()?;
            match next {
                Expr::List(items) => waiting.extend(items),
                Expr::Not(inner) | Expr::Negate(inner) | Expr::Length(inner) => waiting.push(inner),
                Expr::Index(pair) | Expr::Binary(_, pair) => waiting.extend(pair.iter()),
                Expr::Choose(three) => waiting.extend(three.iter()),
                _ => {}
            }
            Some(next)
        })
    }

    pub fn slots(&self) -> impl Iterator<Item = &Slot> {
        self.parts().filter_map(|part| if let Expr::Slot(slot) = part { Some(slot) } else { None })
    }
}

impl std::fmt::Display for Slot {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Slot::Variable(name) => f.write_str(name),
            Slot::Field(name) if name.is_empty() => f.write_str("_event.data"),
            Slot::Field(name) => write!(f, "_event.data.{name}"),
        }
    }
}
