//! The built-in functions.

use super::draft::{Fact, Word, zeros};
use super::loops::Source;
use super::{Lowerer, This, Value};
use crate::program::{Class, Comparison, FloatOp, IntOp, Op, SharedOp, Type};
use crate::typed::{Builtin, Expr, Range};

impl Lowerer<'_> {
    pub(super) fn builtin(&mut self, builtin: Builtin, arguments: &[Expr], ty: &Type) -> Value {
        if builtin == Builtin::Len {
            let source = self.source_of(&arguments[0], Self::glance);
            if let Source::Seats(..) = source {
                self.spare_sorting(self.draft.lines.len(), self.draft.registers);
            }
            return vec![self.count(&source)];
        }
        let values = self.values(arguments);
        let words = values.concat();
        let word = match builtin {
            Builtin::Maths(op) if *ty == Type::Vec2 => {
                return words.iter().map(|&part| self.float(op, part, part)).collect();
            }
            Builtin::Maths(op) => self.float(op, words[0], words[words.len() - 1]),
            Builtin::Abs => return self.by_parts(IntOp::Abs, FloatOp::Abs, &words, &words),
            Builtin::Sign => return self.by_parts(IntOp::Sign, FloatOp::Sign, &words, &words),
            Builtin::Min | Builtin::Max => {
                let (int, float) = if builtin == Builtin::Min {
                    (IntOp::Min, FloatOp::Min)
                } else {
                    (IntOp::Max, FloatOp::Max)
                };
                return values
                    .into_iter()
                    .reduce(|a, b| self.by_parts(int, float, &a, &b))
                    .unwrap_or_default();
            }
            Builtin::Clamp => {
                let raised = self.by_parts(IntOp::Max, FloatOp::Max, &values[0], &values[1]);
                return self.by_parts(IntOp::Min, FloatOp::Min, &raised, &values[2]);
            }
            Builtin::Lerp => {
                let way = self.by_parts(IntOp::Subtract, FloatOp::Subtract, &values[1], &values[0]);
                let gone = self.arithmetic(crate::typed::Arithmetic::Multiply, way, values[2].clone(), ty);
                return self.by_parts(IntOp::Add, FloatOp::Add, &values[0], &gone);
            }
            Builtin::Length => self.length(&words),
            Builtin::Normalize => {
                let length = self.length(&words);
                let is_zero = self.compare(Comparison::Equal, length, Word::Float(0.0));
                let length = self.select(is_zero, Word::Float(1.0), length);
                return words.iter().map(|&word| self.float(FloatOp::Divide, word, length)).collect();
            }
            Builtin::Dot => self.dot(&values[0], &values[1]),
            Builtin::Distance => self.distance(&values[0], &values[1]),
            Builtin::Chance => {
                let draw = self.fraction();
                self.compare(Comparison::Less, draw, words[0])
            }
            Builtin::Time => self.ask(Op::Now, &[]),
            Builtin::Here => match self.this {
                This::Own => self.ask(Op::Here, &[]),
                other => {
                    let pos = self.load_pos(other, self.machine);
                    self.ask(Op::TileAt, &pos)
                }
            },
            Builtin::TileAt => self.ask(Op::TileAt, &words),
            Builtin::Open => self.ask(Op::Open, &words),
            Builtin::CountTiles => self.ask(Op::CountTiles, &words),
            Builtin::Place => {
                let cell = self.registers(&Type::Cell);
                self.emit(Op::Shared(SharedOp::Place), &[&cell[..], &words].concat());
                return cell;
            }
            Builtin::CellOf => {
                let (cell, Type::Optional(agent)) = (self.variables(&zeros(ty)), &arguments[0].ty) else {
                    return zeros(ty);
                };
                let Type::Agent(machine) = **agent else { return zeros(ty) };
                self.only_if(words[0], |l| {
                    let [x, y] = l.load_pos(This::Other(words[1]), machine);
                    l.set(&cell, &[Word::Int(1), x, y]);
                });
                return cell;
            }
            Builtin::Living => return self.without_the_gone([vec![Word::Int(1)], words].concat(), ty),
            Builtin::WrongKind => {
                self.emit(Op::WrongKind, &words);
                return zeros(ty);
            }
            Builtin::Len => unreachable!("a length is taken without working out the list"),
            Builtin::Choose => self.ask(Op::Choose, &words),
            Builtin::Step | Builtin::Print | Builtin::Border | Builtin::Despawn => {
                self.command(builtin, words, &arguments[0].ty);
                return Vec::new();
            }
        };
        vec![word]
    }

    /// The built-in functions that give nothing.
    fn command(&mut self, builtin: Builtin, words: Value, ty: &Type) {
        match (builtin, ty) {
            (_, Type::Optional(inner)) => {
                self.only_if(words[0], |l| l.command(builtin, words[1..].to_vec(), inner))
            }
            (Builtin::Step, _) => self.step(words),
            (Builtin::Print, _) => self.emit(Op::Print, &words),
            _ => {
                let op = if let Type::Agent(machine) = ty {
                    SharedOp::Despawn(*machine)
                } else {
                    SharedOp::Border
                };
                self.in_turn(vec![(words, ty.clone())], |l, values| l.emit(Op::Shared(op), &values[0]));
            }
        }
    }

    fn by_parts(&mut self, int: IntOp, float: FloatOp, a: &[Word], b: &[Word]) -> Value {
        let part = |(&a, &b): (&Word, &Word)| {
            if a.class() == Class::Int { self.int(int, a, b) } else { self.float(float, a, b) }
        };
        a.iter().zip(b).map(part).collect()
    }

    pub(super) fn dot(&mut self, a: &[Word], b: &[Word]) -> Word {
        let products = self.by_parts(IntOp::Multiply, FloatOp::Multiply, a, b);
        products[1..].iter().fold(products[0], |sum, &product| self.float(FloatOp::Add, sum, product))
    }

    pub(super) fn length(&mut self, vector: &[Word]) -> Word {
        let square = self.dot(vector, vector);
        self.float(FloatOp::Sqrt, square, square)
    }

    fn distance(&mut self, a: &[Word], b: &[Word]) -> Word {
        let way = self.way(b, a);
        let distance = self.length(&way);
        if let Ok(cells) = <[Word; 4]>::try_from([a, b].concat())
            && cells.iter().all(|word| word.class() == Class::Int)
            && !self.wraps()
        {
            self.draft.learn(distance, Fact::Distance(1.0, cells));
        }
        distance
    }

    fn wraps(&self) -> bool {
        self.model.size.as_ref().is_some_and(|size| size.wrap)
    }

    /// The vector from `from` to `to`. Between cells of a grid that wraps, it goes the shorter way round.
    pub(super) fn way(&mut self, from: &[Word], to: &[Word]) -> Value {
        let wraps = from[0].class() == Class::Int && self.wraps();
        let floats = |l: &mut Self, words: &[Word]| {
            words.iter().map(|&word| l.cast(word, Class::Float)).collect::<Vec<_>>()
        };
        let (to, from) = (floats(self, to), floats(self, from));
        let way = self.by_parts(IntOp::Subtract, FloatOp::Subtract, &to, &from);
        if !wraps {
            return way;
        }
        let size = self.size();
        let size = floats(self, &size);
        let forward = self.by_parts(IntOp::Remainder, FloatOp::Remainder, &way, &size);
        let backward = self.by_parts(IntOp::Subtract, FloatOp::Subtract, &size, &forward);
        let shorter = |(forward, backward)| {
            let (is_back, back) = (
                self.compare(Comparison::Less, backward, forward),
                self.float(FloatOp::Subtract, Word::Float(0.0), backward),
            );
            self.select(is_back, back, forward)
        };
        forward.into_iter().zip(backward).map(shorter).collect()
    }

    /// A random int from 0 up to, but not including, `count`.
    pub(super) fn below(&mut self, count: Word) -> Word {
        self.ask(Op::Roll, &[count, Word::Int(0)])
    }

    /// A random float from 0 up to, but not including, 1.
    pub(super) fn fraction(&mut self) -> Word {
        let bits = self.ask(Op::Draw, &[]);
        let signed = self.cast(bits, Class::Float);
        let centred = self.float(FloatOp::Multiply, signed, Word::Float(1.0 / 4_294_967_296.0));
        self.float(FloatOp::Add, centred, Word::Float(0.5))
    }

    pub(super) fn random(&mut self, range: &Range) -> Word {
        let (low, high) = (self.word(&range.low), self.word(&range.high));
        let width = self.by_parts(IntOp::Subtract, FloatOp::Subtract, &[high], &[low])[0];
        if low.class() == Class::Int {
            let count = self.int(IntOp::Add, width, Word::Int(range.inclusive.into()));
            return self.ask(Op::Roll, &[count, low]);
        }
        let fraction = self.fraction();
        let above = self.float(FloatOp::Multiply, fraction, width);
        self.float(FloatOp::Add, above, low)
    }
}
