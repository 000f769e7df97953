//! Arithmetic, comparison and conversion, word by word.

use super::draft::{Word, zeros};
use super::loops::Source;
use super::{Lowerer, Value};
use crate::program::{Class, Comparison, FloatOp, IntOp, Op, Type};
use crate::typed::{Arithmetic, Expr};

impl Lowerer<'_> {
    /// `ty` is the result's type, which matters where that is a list or a duration.
    pub(super) fn arithmetic(&mut self, op: Arithmetic, a: Value, b: Value, ty: &Type) -> Value {
        if ty.item().is_some() {
            let list = self.variable(a[0]);
            self.emit(Op::Extend, &[list, b[0]]);
            return vec![list];
        }
        let (int, float) = match op {
            // An endless duration stays endless.
            Arithmetic::Add if *ty == Type::Duration => (Some(IntOp::SaturatingAdd), FloatOp::Add),
            Arithmetic::Add => (Some(IntOp::Add), FloatOp::Add),
            Arithmetic::Subtract => (Some(IntOp::Subtract), FloatOp::Subtract),
            Arithmetic::Multiply => (Some(IntOp::Multiply), FloatOp::Multiply),
            Arithmetic::Divide => (None, FloatOp::Divide),
            Arithmetic::FloorDivide => (Some(IntOp::FloorDivide), FloatOp::FloorDivide),
            Arithmetic::Remainder => (Some(IntOp::Remainder), FloatOp::Remainder),
        };
        let int = int.filter(|_| a[0].class() == Class::Int && b[0].class() == Class::Int);
        // A single number goes with each part of a cell or vector.
        let part = |index: usize| (a[index % a.len()], b[index % b.len()]);
        let each = (0..a.len().max(b.len())).map(part).map(|(a, b)| match int {
            Some(op) => self.int(op, a, b),
            None => {
                let (a, b) = (self.cast(a, Class::Float), self.cast(b, Class::Float));
                let result = self.float(float, a, b);
                if *ty == Type::Duration { self.whole_ticks(result) } else { result }
            }
        });
        each.collect()
    }

    /// Rounds to the nearest tick, a positive length to at least 1.
    fn whole_ticks(&mut self, ticks: Word) -> Word {
        let rounded = self.float(FloatOp::Round, ticks, ticks);
        let rounded = self.cast(rounded, Class::Int);
        let is_positive = self.compare(Comparison::Less, Word::Float(0.0), ticks);
        let at_least_one = self.int(IntOp::Max, rounded, Word::Int(1));
        self.select(is_positive, at_least_one, rounded)
    }

    pub(super) fn convert(&mut self, value: Value, from: &Type, to: &Type) -> Value {
        match (from, to) {
            _ if from == to => value,
            (Type::Never | Type::Nothing, _) | (_, Type::Nothing) => zeros(to),
            (Type::Optional(inner), Type::Optional(kind))
                if **inner == Type::Anyone && matches!(**kind, Type::Agent(_)) =>
            {
                let narrowed = self.convert(value[1..].to_vec(), inner, to);
                vec![self.int(IntOp::And, value[0], narrowed[0]), narrowed[1]]
            }
            (Type::Anyone, Type::Optional(kind)) if let Type::Agent(machine) = **kind => {
                vec![self.compare(Comparison::Equal, value[0], Word::Int(machine.0 as i32)), value[1]]
            }
            (Type::Optional(from), Type::Optional(to)) => {
                [vec![value[0]], self.convert(value[1..].to_vec(), from, to)].concat()
            }
            (_, Type::Optional(to)) => [vec![Word::Int(1)], self.convert(value, from, to)].concat(),
            (Type::List(from), Type::List(_)) if **from == Type::Never => value,
            (Type::List(from), Type::List(to)) => {
                let list = self.variable(Word::Int(0));
                self.each(&Source::List(value[0], (**from).clone()), &mut |l, item| {
                    let item = l.convert(item, from, to);
                    l.append(list, &item);
                });
                vec![list]
            }
            (Type::Agent(machine), Type::Anyone) => vec![Word::Int(machine.0 as i32), value[0]],
            (Type::Float, Type::Duration) => vec![self.whole_ticks(value[0])],
            _ => value.into_iter().zip(to.classes()).map(|(word, class)| self.cast(word, class)).collect(),
        }
    }

    pub(super) fn comparison(
        &mut self,
        comparison: Comparison,
        swapped: bool,
        left: &Expr,
        right: &Expr,
    ) -> Word {
        let a = self.glance(left);
        let b = self.holding(&a, &left.ty, |l| l.glance(right));
        if a.len() == 1 && left.ty.lists().next().is_none() {
            return if swapped {
                self.compare(comparison, b[0], a[0])
            } else {
                self.compare(comparison, a[0], b[0])
            };
        }
        let same = self.equal(&a, &b, &left.ty);
        if comparison == Comparison::Equal { same } else { self.not(same) }
    }

    pub(super) fn equal(&mut self, a: &[Word], b: &[Word], ty: &Type) -> Word {
        match (ty, ty.item()) {
            _ if !self.has_room() => Word::Int(0),
            (Type::Optional(inner), _) => {
                let same_flags = self.compare(Comparison::Equal, a[0], b[0]);
                if [a[0], b[0]].contains(&Word::Int(0)) {
                    return same_flags;
                }
                let same_values = self.equal(&a[1..], &b[1..], inner);
                let same_if_any = self.compare(Comparison::LessOrEqual, a[0], same_values);
                self.int(IntOp::And, same_flags, same_if_any)
            }
            (Type::Record(record), _) => (0..record.fields.len()).fold(Word::Int(1), |all, index| {
                let (field, words) = ty.component(index);
                let same = self.equal(&a[words.clone()], &b[words], &field);
                self.int(IntOp::And, all, same)
            }),
            (_, Some(item)) => self.equal_lists(a[0], b[0], item),
            _ => a.iter().zip(b).fold(Word::Int(1), |all, (&a, &b)| {
                let same = self.compare(Comparison::Equal, a, b);
                self.int(IntOp::And, all, same)
            }),
        }
    }

    fn equal_lists(&mut self, a: Word, b: Word, item: &Type) -> Word {
        let (same, end) = (self.variable(Word::Int(0)), self.label());
        let [count, other] = [a, b].map(|list| self.count(&Source::List(list, item.clone())));
        self.unless(Comparison::Equal, count, other, end);
        self.each(&Source::up_to(count), &mut |l, index| {
            let offset = l.offset(a, index[0], item);
            let (a, b) = (l.item(a, offset, item), l.item(b, offset, item));
            let same = l.equal(&a, &b, item);
            l.jump_if(same, false, end);
        });
        self.set(&[same], &[Word::Int(1)]);
        self.bind(end);
        same
    }
}
