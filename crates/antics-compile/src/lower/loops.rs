//! Going through lists, for `for`, `in` and the queries. A range, the cells and a kind's agents are gone
//! through without making a list, and a short fixed list is written out pass by pass.

use super::draft::{Fact, Label, Word, zeros};
use super::lists::offsets;
use super::queries::nibbles;
use super::{Lowerer, This, Value};
use crate::program::{
    Class, Column, Comparison, IntOp, MachineId, Op, SenseOp, StateId, Type, float_from_words, items,
};
use crate::typed::{Expr, ExprKind};

const LONGEST_UNROLLED: usize = 8;
const DEEPEST_UNROLLED: u32 = 2;

pub(super) enum Source {
    Fixed(Vec<Value>),
    Range {
        low: Word,
        high: Word,
        inclusive: bool,
    },
    Cells,
    Agents(MachineId, StateId),
    List(Word, Type),
    /// A list of where some agents' rows are, so that reading them needs no search.
    Seats(Word, MachineId),
}

impl Source {
    pub fn up_to(count: Word) -> Source {
        Source::Range { low: Word::Int(0), high: count, inclusive: false }
    }
}

type Body<'b, 'a> = &'b mut dyn FnMut(&mut Lowerer<'a>, Value);

impl<'a> Lowerer<'a> {
    pub(super) fn source(&mut self, list: &Expr) -> Source {
        self.source_of(list, Self::value)
    }

    pub(super) fn source_of(&mut self, list: &Expr, lower: fn(&mut Self, &Expr) -> Value) -> Source {
        let unrolls = |count: usize, depth: u32| count <= LONGEST_UNROLLED && depth < DEEPEST_UNROLLED;
        let item = list.ty.item().cloned().unwrap_or(Type::Never);
        match &list.kind {
            ExprKind::List(items) if unrolls(items.len(), self.unrolled) => Source::Fixed(self.values(items)),
            ExprKind::Range(range) => Source::Range {
                low: self.word(&range.low),
                high: self.word(&range.high),
                inclusive: range.inclusive,
            },
            ExprKind::Cells => Source::Cells,
            ExprKind::Agents(machine, state) => Source::Agents(*machine, *state),
            // What is probed must be a list of agents.
            ExprKind::Sense(sense)
                if self.probed.is_none()
                    && self.has_room()
                    && let Some((machine, words)) = self.search(sense) =>
            {
                let outer = std::mem::replace(&mut self.span, list.span);
                let seats = self.ask_grid(Class::Int, SenseOp::Seats { machine, is_sorted: true }, words);
                self.span = outer;
                Source::Seats(seats, machine)
            }
            _ => {
                let handle = lower(self, list)[0];
                let Word::Int(start) = handle else { return Source::List(handle, item) };
                let known = items(&self.program.lists, start as usize).chunks(item.size().max(1));
                if !unrolls(known.len(), self.unrolled) {
                    return Source::List(handle, item);
                }
                let word = |words: &[i32], (class, past): (Class, u32)| match class {
                    Class::Int => Word::Int(words[past as usize]),
                    Class::Float => Word::Float(float_from_words(&words[past as usize..])),
                };
                Source::Fixed(
                    known
                        .map(|words| offsets(&item).into_iter().map(|at| word(words, at)).collect())
                        .collect(),
                )
            }
        }
    }

    pub(super) fn size(&mut self) -> [Word; 2] {
        let size = [(); 2].map(|()| self.register(Class::Int));
        self.emit(Op::Size, &size);
        size
    }

    pub(super) fn count(&mut self, source: &Source) -> Word {
        match source {
            Source::Fixed(items) => Word::Int(items.len() as i32),
            &Source::Range { low, high, inclusive } => {
                let count = self.int(IntOp::Subtract, high, low);
                let count = self.int(IntOp::Add, count, Word::Int(inclusive.into()));
                self.int(IntOp::Max, count, Word::Int(0))
            }
            Source::Cells => {
                let [width, height] = self.size();
                self.int(IntOp::Multiply, width, height)
            }
            Source::Agents(machine, state) => self.ask(Op::Count(*machine, *state), &[]),
            Source::Seats(list, _) => self.ask(Op::Length, &[*list]),
            Source::List(list, item) => {
                let words = self.ask(Op::Length, &[*list]);
                self.int(IntOp::FloorDivide, words, Word::Int(item.size().max(1) as i32))
            }
        }
    }

    /// The item at `index`, which is less than the count.
    pub(super) fn nth(&mut self, source: &Source, index: Word, ty: &Type) -> Value {
        match source {
            Source::Range { low, .. } => vec![self.int(IntOp::Add, *low, index)],
            Source::Cells => {
                let [width, _] = self.size();
                vec![self.int(IntOp::Remainder, index, width), self.int(IntOp::FloorDivide, index, width)]
            }
            Source::List(list, _) => {
                let offset = self.offset(*list, index, ty);
                let item = self.item(*list, offset, ty);
                self.share(&item, ty);
                item
            }
            &Source::Seats(list, machine) => {
                let seat = self.ask(Op::Item(Class::Int, 0), &[list, index]);
                let number = self.load_seated(machine, Column::NUMBER, seat);
                self.draft.learn(number, Fact::Seated(seat));
                vec![number]
            }
            Source::Fixed(items) if let Some(packed) = nibbles(items) => self.unpack_nibbles(&packed, index),
            Source::Fixed(_) | Source::Agents(..) => {
                let (result, left, end) = (self.variables(&zeros(ty)), self.variable(index), self.label());
                self.each(source, &mut |l, item| {
                    l.set(&result, &item);
                    l.unless(Comparison::Less, Word::Int(0), left, end);
                    l.increase(left, -1);
                });
                self.bind(end);
                result
            }
        }
    }

    /// For a count that cannot overflow.
    pub(super) fn increase(&mut self, variable: Word, by: i32) {
        self.emit(Op::Increase, &[variable, Word::Int(by)]);
    }

    /// One pass of a loop, which ends at `next`.
    pub(super) fn pass_of(&mut self, next: Label, end: Label, body: impl FnOnce(&mut Self)) {
        // What differs from pass to pass explains little.
        let probed = self.probed.take();
        self.loops.push((next, end));
        body(self);
        self.probed = probed;
        self.loops.pop();
        self.bind(next);
    }

    /// Emits `body` for each item.
    pub(super) fn each(&mut self, source: &Source, body: Body<'_, 'a>) {
        let end = self.label();
        let pass = |l: &mut Self, item: Value, body: Body<'_, 'a>| {
            let next = l.label();
            l.pass_of(next, end, |l| body(l, item));
        };
        match source {
            Source::Fixed(items) => {
                self.unrolled += 1;
                items.iter().for_each(|item| pass(self, item.clone(), body));
                self.unrolled -= 1;
            }
            &Source::Range { low, high, inclusive } => {
                // The count stops at `high`, so that it cannot overflow.
                self.unless(
                    if inclusive { Comparison::LessOrEqual } else { Comparison::Less },
                    low,
                    high,
                    end,
                );
                let last = self.int(IntOp::Subtract, high, Word::Int((!inclusive).into()));
                let (at, top) = (self.variable(low), self.label());
                self.bind(top);
                pass(self, vec![at], body);
                self.unless(Comparison::Less, at, last, end);
                self.increase(at, 1);
                self.jump_back(top);
            }
            Source::Cells | Source::List(..) | Source::Seats(..) => {
                let (count, ty) =
                    (self.count(source), if let Source::List(_, item) = source { item } else { &Type::Cell });
                self.unless(Comparison::Less, Word::Int(0), count, end);
                let (at, top) = (self.variable(Word::Int(0)), self.label());
                self.bind(top);
                let item = self.nth(source, at, ty);
                pass(self, item, body);
                self.increase(at, 1);
                self.unless(Comparison::Less, at, count, end);
                self.jump_back(top);
            }
            &Source::Agents(machine, state) => {
                self.watch(machine, Column::NUMBER);
                // Those that are born while the loop runs are not in it.
                let (born, at, top) =
                    (self.ask(Op::Born(machine), &[]), self.variable(Word::Int(-1)), self.label());
                self.bind(top);
                let number = self.ask(Op::Next(machine), &[at]);
                self.unless(Comparison::Less, number, born, end);
                self.set(&[at], &[number]);
                let is_in = if state == StateId::ROOT {
                    Word::Int(1)
                } else {
                    self.is_in(This::Other(number), machine, state)
                };
                self.only_if(is_in, |l| pass(l, vec![number], body));
                self.jump_back(top);
            }
        }
        self.bind(end);
    }

    pub(super) fn contains(&mut self, item: &Expr, list: &Expr) -> Word {
        let value = self.value(item);
        let between = |l: &mut Self, low, at, high, inclusive| {
            let from_low = l.compare(Comparison::LessOrEqual, low, at);
            let to_high =
                l.compare(if inclusive { Comparison::LessOrEqual } else { Comparison::Less }, at, high);
            l.int(IntOp::And, from_low, to_high)
        };
        match self.source_of(list, Self::glance) {
            Source::Range { low, high, inclusive } => between(self, low, value[0], high, inclusive),
            Source::Cells => {
                let size = self.size();
                let [x, y] = [0, 1].map(|axis| between(self, Word::Int(0), value[axis], size[axis], false));
                self.int(IntOp::And, x, y)
            }
            Source::Fixed(items) => items.iter().fold(Word::Int(0), |found, other| {
                let same = self.equal(&value, other, &item.ty);
                self.int(IntOp::Max, found, same)
            }),
            source => {
                let (found, end) = (self.variable(Word::Int(1)), self.label());
                self.each(&source, &mut |l, other| {
                    let same = l.equal(&value, &other, &item.ty);
                    l.jump_if(same, true, end);
                });
                self.set(&[found], &[Word::Int(0)]);
                self.bind(end);
                found
            }
        }
    }
}
