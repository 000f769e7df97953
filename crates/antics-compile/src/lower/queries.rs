//! The queries: `best`, `least`, `any`, `sum` and `mean`.

use super::draft::{Fact, Label, Line, Word, zeros};
use super::loops::Source;
use super::{Lowerer, Value};
use crate::program::{Class, Comparison, IntOp, Op, SenseOp, Type};
use crate::typed::{Arithmetic, Pick, Query};

/// The index of no item.
const NONE: Word = Word::Int(-1);

/// Each word of some items as the operand of [`IntOp::Nibble`], if all are known and small.
pub(super) fn nibbles(items: &[Value]) -> Option<Vec<i32>> {
    let pack = |word: usize| {
        items.iter().zip((0..8).rev()).try_fold(0, |packed, (item, place)| match item[word] {
            Word::Int(small @ -8..8) => Some(packed | (small & 15) << (4 * place)),
            _ => None,
        })
    };
    (0..items.first().filter(|_| items.len() <= 8)?.len()).map(pack).collect()
}

impl Lowerer<'_> {
    pub(super) fn unpack_nibbles(&mut self, packed: &[i32], index: Word) -> Value {
        packed.iter().map(|&packed| self.int(IntOp::Nibble, Word::Int(packed), index)).collect()
    }

    /// Among a few small items, such as directions, only the index of the choice is kept until the end.
    fn choose_small(&mut self, query: &Query, items: &[Value], packed: &[i32]) -> Value {
        let (chosen, end) = (self.variable(NONE), self.label());
        let wants_least = query.pick == Pick::Least;
        let class = query.score.as_ref().map_or(Class::Int, |score| score.ty.classes()[0]);
        if class == Class::Float {
            self.again(|l| l.choose_by_spread(query, items, chosen, end));
        }
        let tally = self.variable(if class == Class::Int { Word::Int(0) } else { Word::Float(0.0) });
        self.each_indexed(query, items, &mut |l, index, score| match score {
            Some(score) => l.emit(Op::Improve { class, wants_least }, &[tally, chosen, score, index]),
            None => l.take_by_chance(tally, |l| l.set(&[chosen], &[index])),
        });
        self.bind(end);
        [vec![self.compare(Comparison::Less, NONE, chosen)], self.unpack_nibbles(packed, chosen)].concat()
    }

    fn each_indexed(
        &mut self,
        query: &Query,
        items: &[Value],
        body: &mut dyn FnMut(&mut Self, Word, Option<Word>),
    ) {
        self.each_candidate(query, &Source::Fixed(items.to_vec()), &mut |l, item, score| {
            let index = items.iter().position(|other| *other == item).unwrap_or(0);
            body(l, Word::Int(index as i32), score.first().copied());
        });
    }

    /// Where every score is one multiple of a distance between cells, the squares are in the same order or its reverse,
    /// and ints will do. Should a cell be too far out for that, the code that follows starts again. So this emits
    /// nothing unless that could not be noticed.
    fn choose_by_spread(&mut self, query: &Query, items: &[Value], chosen: Word, end: Label) {
        let (first, own, too_far) = (self.draft.lines.len(), self.draft.registers, self.label());
        let (tally, mut factors) = (self.variable(Word::Int(0)), Vec::new());
        self.each_indexed(query, items, &mut |l, index, score| {
            let Some(Fact::Distance(factor, cells)) = score.and_then(|score| l.draft.fact(score)) else {
                return factors.push(f64::NAN);
            };
            factors.push(factor);
            let (spread, wants_least) =
                (l.ask(Op::Spread(too_far.0), &cells), (query.pick == Pick::Least) == (factor > 0.0));
            l.emit(Op::Improve { class: Class::Int, wants_least }, &[tally, chosen, spread, index]);
        });
        let is_repeatable = |line: &Line| {
            matches!(line.op, Op::Spread(_) | Op::Improve { .. } | Op::Int(_) | Op::Open | Op::TileAt)
                || self.draft.keeps_to_itself(line, first, own)
        };
        if factors.iter().all(|&factor| factor == factors[0])
            && self.draft.lines[first..].iter().all(is_repeatable)
        {
            self.jump(end);
            self.bind(too_far);
            self.set(&[chosen], &[NONE]);
        } else {
            self.draft.lines[first..].iter_mut().for_each(Line::cancel);
        }
    }

    /// The nth candidate replaces the choice so far one time in n, which leaves each an equal chance.
    fn take_by_chance(&mut self, seen: Word, take: impl FnOnce(&mut Self)) {
        self.increase(seen, 1);
        let (draw, next) = (self.below(seen), self.label());
        self.unless(Comparison::Equal, draw, Word::Int(0), next);
        take(self);
        self.bind(next);
    }

    /// Lets the search just before a line give its agents in any order, unless the code since then could tell.
    /// `own` is the first of that code's registers.
    pub(super) fn spare_sorting(&mut self, first: usize, own: u32) {
        let is_blind =
            |line: &Line| matches!(line.op, Op::Loop(_)) || self.draft.keeps_to_itself(line, first, own);
        let is_needed = !self.draft.lines[first..].iter().all(is_blind);
        if let Some(Op::Sense { op: SenseOp::Seats { is_sorted, .. }, .. }) =
            self.draft.lines[..first].last_mut().map(|line| &mut line.op)
        {
            *is_sorted = is_needed;
        }
    }

    /// Emits `body` for each item that passes the query's filter, with its score.
    fn each_candidate(
        &mut self,
        query: &Query,
        source: &Source,
        body: &mut dyn FnMut(&mut Self, Value, Value),
    ) {
        self.each(source, &mut |l, item| {
            let next = l.label();
            l.locals[query.local.index()] = item.clone();
            query.filter.iter().for_each(|filter| l.branch(filter, false, next));
            let score = query.score.as_ref().map(|score| l.value(score)).unwrap_or_default();
            body(l, item, score);
            l.bind(next);
        });
    }

    pub(super) fn query(&mut self, query: &Query, ty: &Type) -> Value {
        let source = self.source(&query.list);
        let (first, own) = (self.draft.lines.len(), self.draft.registers);
        let item = query.list.ty.item().unwrap_or(&Type::Never);
        let compares = matches!(query.pick, Pick::Best | Pick::Least)
            || (query.pick == Pick::Any && query.filter.is_some());
        if let (Source::Fixed(items), true, Type::Cell | Type::Int | Type::Enum(_)) =
            (&source, compares, item)
            && matches!(ty, Type::Optional(inner) if **inner == *item)
            && query.score.as_ref().is_none_or(|score| score.ty.classes().len() == 1)
            && let Some(packed) = nibbles(items)
        {
            return self.choose_small(query, items, &packed);
        }
        let scored = query.score.as_ref().map_or(&Type::Nothing, |score| &score.ty);
        let (result, tally, seen) =
            (self.variables(&zeros(ty)), self.variables(&zeros(scored)), self.variable(Word::Int(0)));
        let take = |l: &mut Self, value: Value, from: &Type| {
            let value = l.convert(value, from, ty);
            l.set(&result, &value);
        };
        match query.pick {
            Pick::Best | Pick::Least => self.each_candidate(query, &source, &mut |l, value, score| {
                let (lower, higher) =
                    if query.pick == Pick::Best { (tally[0], score[0]) } else { (score[0], tally[0]) };
                let (is_better, next) = (l.compare(Comparison::Less, lower, higher), l.label());
                // The first candidate is taken whatever its score.
                l.unless(Comparison::LessOrEqual, seen, is_better, next);
                l.set(&[seen, tally[0]], &[Word::Int(1), score[0]]);
                take(l, value, item);
                l.bind(next);
            }),
            Pick::Any if query.filter.is_none() => {
                let count = self.count(&source);
                if let (Word::Int(1..), Source::Fixed(_)) = (count, &source) {
                    let index = self.below(count);
                    let value = self.nth(&source, index, item);
                    return self.convert(value, item, ty);
                }
                self.only_if(count, |l| {
                    let index = l.below(count);
                    let value = l.nth(&source, index, item);
                    take(l, value, item);
                });
            }
            Pick::Any => self.each_candidate(query, &source, &mut |l, value, _| {
                l.take_by_chance(seen, |l| take(l, value, item))
            }),
            Pick::Sum | Pick::Mean => {
                // A mean adds in floats, so that many ints cannot overflow.
                let is_mean = query.pick == Pick::Mean;
                let total = if is_mean {
                    self.variables(&vec![Word::Float(0.0); tally.len()])
                } else {
                    result.clone()
                };
                self.each_candidate(query, &source, &mut |l, _, score| {
                    let sum = l.arithmetic(Arithmetic::Add, total.clone(), score, &Type::Nothing);
                    l.set(&total, &sum);
                    if is_mean {
                        l.increase(seen, 1);
                    }
                });
                // A mean of ints is exact in any order.
                if is_mean && *scored == Type::Int && matches!(source, Source::Seats(..)) {
                    self.spare_sorting(first, own);
                }
                if let Type::Optional(mean) = ty {
                    self.only_if(seen, |l| {
                        let value = l.arithmetic(Arithmetic::Divide, total, vec![seen], mean);
                        take(l, value, mean);
                    });
                }
            }
        }
        result
    }
}
