//! What a rule's conditions say, in a form in which two can be compared.

use crate::program::{Comparison, StateId, Type};
use crate::typed::{DefinitionId, Expr, ExprKind, Owner, Rule, Trigger};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Subject<'a> {
    /// It is the same wherever it is read.
    Variable(DefinitionId),
    /// Code, whose names may mean something else in another state.
    Code(StateId, &'a str),
    /// Code that may read the rule's own names, after all of the rule that comes before it.
    Bound(StateId, &'a str),
}

/// The subject lies from `low` to `high`. A bool is 0 or 1.
#[derive(Clone, Copy)]
pub(super) struct Fact<'a> {
    pub subject: Subject<'a>,
    low: f64,
    high: f64,
}

impl Fact<'_> {
    pub fn is_within(&self, other: &Fact) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    pub fn overlaps(&self, other: &Fact) -> bool {
        self.low.max(other.low) <= self.high.min(other.high)
    }
}

/// The conditions hold just when all of these do.
pub(super) struct Facts<'a>(pub Vec<Fact<'a>>);

impl<'a> Facts<'a> {
    pub fn of(rule: &Rule, text: &'a str) -> Facts<'a> {
        let has_names = matches!(&rule.trigger, Trigger::On { values, .. } if !values.is_empty());
        let mut reader = Reader { rule, text, has_names, facts: Vec::new() };
        rule.conditions.iter().for_each(|condition| reader.read(condition));
        Facts(reader.facts)
    }

    pub fn implies(&self, other: &Facts) -> bool {
        other.0.iter().all(|its| self.0.iter().any(|own| own.subject == its.subject && own.is_within(its)))
    }
}

struct Reader<'r, 'a> {
    rule: &'r Rule,
    text: &'a str,
    has_names: bool,
    facts: Vec<Fact<'a>>,
}

/// A number or a duration that is written out.
pub(super) fn number(expr: &Expr) -> Option<f64> {
    match &expr.kind {
        _ if !matches!(expr.ty, Type::Int | Type::Float | Type::Duration) => None,
        ExprKind::Int(value) => Some(f64::from(*value)),
        ExprKind::Float(value) => Some(*value),
        ExprKind::Convert(inner) if (&inner.ty, &expr.ty) == (&Type::Int, &Type::Float) => number(inner),
        _ => None,
    }
}

impl<'a> Reader<'_, 'a> {
    /// Whether the words between two expressions are one of these. The checker makes up some operations, whose
    /// operands have no text of their own.
    fn is_between(&self, left: &Expr, right: &Expr, words: &[&str]) -> bool {
        let gap = self.text.get(left.span.end as usize..right.span.start as usize).unwrap_or_default();
        words.contains(&gap.trim_matches(|c: char| c.is_whitespace() || c == '(' || c == ')'))
    }

    fn read(&mut self, condition: &Expr) {
        let (subject, low, high) = match &condition.kind {
            ExprKind::Int(1) => return,
            ExprKind::And(left, right) if self.is_between(left, right, &["and"]) => {
                self.read(left);
                return self.read(right);
            }
            ExprKind::Not(inner) if condition.span.start < inner.span.start => (&**inner, 0.0, 0.0),
            ExprKind::Compare { comparison, swapped, left, right } => {
                self.bounds(*comparison, *swapped, left, right).unwrap_or((condition, 1.0, 1.0))
            }
            _ => (condition, 1.0, 1.0),
        };
        self.facts.push(Fact { subject: self.subject(subject), low, high });
        self.has_names |= matches!(condition.kind, ExprKind::Bind(..) | ExprKind::And(..));
    }

    fn bounds<'e>(
        &self,
        comparison: Comparison,
        swapped: bool,
        left: &'e Expr,
        right: &'e Expr,
    ) -> Option<(&'e Expr, f64, f64)> {
        if !self.is_between(left, right, &["<", "<=", ">", ">=", "=="]) {
            return None;
        }
        let (subject, limit, is_below) = match (number(left), number(right)) {
            (None, Some(limit)) => (left, limit, !swapped),
            (Some(limit), None) => (right, limit, swapped),
            _ => return None,
        };
        let (under, over) = match subject.ty {
            Type::Float => (limit.next_down(), limit.next_up()),
            _ => (limit - 1.0, limit + 1.0),
        };
        Some(match (comparison, is_below) {
            (Comparison::Equal, _) => (subject, limit, limit),
            (Comparison::NotEqual, _) => return None,
            (Comparison::Less, true) => (subject, f64::NEG_INFINITY, under),
            (Comparison::Less, false) => (subject, over, f64::INFINITY),
            (Comparison::LessOrEqual, true) => (subject, f64::NEG_INFINITY, limit),
            (Comparison::LessOrEqual, false) => (subject, limit, f64::INFINITY),
        })
    }

    fn subject(&self, expr: &Expr) -> Subject<'a> {
        let state = self.rule.state;
        match expr.kind {
            ExprKind::Variable(Owner::This | Owner::World, id) => Subject::Variable(id),
            _ if self.has_names => Subject::Bound(state, &self.text[self.rule.span.to(expr.span).range()]),
            _ => Subject::Code(state, &self.text[expr.span.range()]),
        }
    }
}
