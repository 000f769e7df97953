//! The one type of each variable and field, from the values that it is given, or else from how it is used.

use std::collections::BTreeMap;

use super::flows::Flows;
use super::unset;
use crate::scxml::chart::{Action, Chart};
use crate::scxml::script::{Expr, Slot};

/// A type goes through at least one more assignment in each pass.
const MAX_PASSES: usize = 32;
/// Each search covers the whole chart, so variables after so many are just taken to be optional.
const MAX_SEARCHES: usize = 100;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Base {
    #[default]
    Unknown,
    Bool,
    Int,
    Float,
    Text,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Type {
    pub base: Base,
    pub is_list: bool,
    pub is_optional: bool,
}

impl Type {
    pub fn of(base: Base) -> Type {
        Type { base, ..Type::default() }
    }

    pub fn is(self, base: Base) -> bool {
        self.base == base && !self.is_list
    }

    pub fn is_number(self) -> bool {
        self.is(Base::Int) || self.is(Base::Float)
    }

    /// The type that holds the values of both.
    pub fn join(self, other: Type) -> Option<Type> {
        let base = match (self.base, other.base) {
            (Base::Unknown, base) | (base, Base::Unknown) => base,
            (Base::Int, Base::Float) | (Base::Float, Base::Int) => Base::Float,
            (a, b) => Some(a).filter(|_| a == b)?,
        };
        let fits = self.is_list == other.is_list || self.is(Base::Unknown) || other.is(Base::Unknown);
        fits.then_some(Type {
            base,
            is_list: self.is_list || other.is_list,
            is_optional: self.is_optional || other.is_optional,
        })
    }

    /// In ECMAScript's words.
    pub fn described(self) -> String {
        let noun = match self.base {
            Base::Unknown => return if self.is_list { "an array" } else { "`undefined`" }.into(),
            Base::Bool => "boolean",
            Base::Int | Base::Float => "number",
            Base::Text => "string",
        };
        if self.is_list { format!("an array of {noun}s") } else { format!("a {noun}") }
    }
}

impl std::fmt::Display for Type {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let base = match self.base {
            Base::Bool => "bool",
            Base::Int | Base::Unknown => "int",
            Base::Float => "float",
            Base::Text => "text",
        };
        let mark = if self.is_optional { "?" } else { "" };
        if self.is_list { write!(f, "list<{base}>{mark}") } else { write!(f, "{base}{mark}") }
    }
}

pub struct Types(pub BTreeMap<Slot, Type>);

impl Types {
    /// Where values disagree, the first decides, and writing the others refuses them.
    pub fn infer(chart: &Chart, flows: &Flows) -> Types {
        let (mut types, mut searches) = (Types(BTreeMap::new()), 0..MAX_SEARCHES);
        for data in &chart.data {
            let is_optional =
                data.value.is_none() && (searches.next().is_none() || unset::may_be_read(chart, &data.id));
            types.0.insert(Slot::Variable(data.id.clone()), Type { is_optional, ..Type::default() });
        }
        // A host may send any event with no values.
        let slots = chart.scripts().flat_map(|(script, _)| script.expr.slots()).chain(flows.0.keys());
        let fields = slots.filter(|slot| matches!(slot, Slot::Field(_)));
        types.0.extend(fields.map(|field| (field.clone(), Type { is_optional: true, ..Type::default() })));
        types.follow(flows);
        types.guess_from_use(chart, flows);
        types.follow(flows);
        types.0.values_mut().filter(|ty| ty.base == Base::Unknown).for_each(|ty| ty.base = Base::Int);
        types.follow(flows);
        types
    }

    fn follow(&mut self, flows: &Flows) {
        for _ in 0..MAX_PASSES {
            let mut has_changed = false;
            for (slot, values) in &flows.0 {
                let Some(&old) = self.0.get(slot) else { continue };
                let new = values.iter().fold(old, |ty, value| ty.join(self.of(&value.expr)).unwrap_or(ty));
                has_changed |= self.0.insert(slot.clone(), new) != Some(new);
            }
            if !has_changed {
                return;
            }
        }
    }

    /// For what only the host gives a value.
    fn guess_from_use(&mut self, chart: &Chart, flows: &Flows) {
        for step in chart.steps() {
            if let Action::Foreach { array, .. } = &step.action {
                self.guess(&array.expr, Type { is_list: true, ..Type::default() });
            }
        }
        for part in chart.scripts().flat_map(|(script, _)| script.expr.parts()) {
            let Expr::Binary(operator, pair) = part else { continue };
            for (side, other) in [(&pair[0], self.of(&pair[1])), (&pair[1], self.of(&pair[0]))] {
                // Anything can be joined to a string, or be a condition.
                if !matches!(*operator, "&&" | "||") && (*operator != "+" || other.is_number()) {
                    self.guess(side, other);
                }
            }
        }
        self.follow(flows);
        for (slot, values) in &flows.0 {
            let ty = self.0.get(slot).copied().unwrap_or_default();
            values.iter().for_each(|value| self.guess(&value.expr, ty));
        }
        for condition in chart.transitions().flat_map(|transition| &transition.condition) {
            self.guess(&condition.expr, Type::of(Base::Bool));
        }
    }

    fn guess(&mut self, expr: &Expr, like: Type) {
        match expr {
            Expr::Slot(slot) if let Some(ty) = self.0.get_mut(slot).filter(|ty| ty.is(Base::Unknown)) => {
                *ty = Type { is_optional: ty.is_optional, ..like };
            }
            Expr::Not(inner) => self.guess(inner, like),
            Expr::Binary("&&" | "||", pair) => pair.iter().for_each(|side| self.guess(side, like)),
            _ => {}
        }
    }

    /// The type of an expression, if it is sound.
    pub fn of(&self, expr: &Expr) -> Type {
        let joined =
            |all: &[Expr]| all.iter().fold(Type::default(), |ty, item| ty.join(self.of(item)).unwrap_or(ty));
        Type::of(match expr {
            Expr::Number(number) if f64::from(*number as i32) == *number => Base::Int,
            Expr::Number(_) | Expr::Binary("/", _) => Base::Float,
            Expr::Text(_) | Expr::EventName => Base::Text,
            Expr::Nothing => return Type { is_optional: true, ..Type::default() },
            Expr::List(items) => return Type { is_list: true, ..Type::of(joined(items).base) },
            Expr::Slot(slot) => return self.0.get(slot).copied().unwrap_or_default(),
            Expr::Choose(three) => return joined(&three[1..]),
            Expr::Negate(inner) => self.of(inner).base,
            Expr::Length(_) => Base::Int,
            Expr::Index(pair) => self.of(&pair[0]).base,
            Expr::Binary(operator @ ("+" | "-" | "*" | "%"), pair) => {
                match pair.each_ref().map(|side| self.of(side).base) {
                    sides if *operator == "+" && sides.contains(&Base::Text) => Base::Text,
                    sides if sides.contains(&Base::Unknown) => Base::Unknown,
                    sides if sides.contains(&Base::Float) => Base::Float,
                    _ => Base::Int,
                }
            }
            Expr::Bool(_) | Expr::In(_) | Expr::Not(_) | Expr::Binary(..) => Base::Bool,
        })
    }
}
