//! Fields, and what looks round the grid.

use super::draft::Word;
use super::{Home, Lowerer, This, Value};
use crate::program::{
    Class, Column, Comparison, FloatOp, MachineId, Op, Plain, PlaneId, SenseOp, SharedOp, Sight, StateId,
    Type,
};
use crate::typed::{Change, Expr, ExprKind, Owner, Sense, Write};

const MOST_SIGHTS: usize = 8;

impl Lowerer<'_> {
    pub(super) fn plane(&mut self, id: PlaneId, cell: &[Word]) -> Word {
        let class = if self.program.planes[id.index()].ty == Type::Float { Class::Float } else { Class::Int };
        self.compute(class, Op::Plane(id, class), cell)
    }

    pub(super) fn write_plane(&mut self, id: PlaneId, cell: &Expr, write: &Write) {
        let values = [cell, &write.value].map(|part| (self.value(part), part.ty.clone()));
        self.in_turn(values.into(), |l, values| {
            let mut new = values[1].clone();
            if let Change::Combine(op) = write.change {
                let old = l.plane(id, &values[0]);
                new = l.arithmetic(op, vec![old], new, &write.root_type);
            }
            l.emit(Op::Shared(SharedOp::SetPlane(id)), &[&values[0][..], &new].concat());
        });
    }

    pub(super) fn ask_grid(&mut self, class: Class, op: SenseOp, words: Value) -> Word {
        let operands = self.operands(words);
        self.compute(class, Op::Sense { op, operands }, &[])
    }

    /// The operands of a search for agents.
    pub(super) fn search(&mut self, sense: &Sense) -> Option<(MachineId, Value)> {
        let Sense::Agents { machine, state, ref centre, ref radius, but_self } = *sense else { return None };
        let (mut words, chart) =
            ([self.value(centre), self.value(radius)].concat(), self.program.machine(machine));
        let column = if state == StateId::ROOT { Column::NUMBER } else { chart.leaves_of(state).0 };
        self.watch(machine, column);
        if state != StateId::ROOT {
            self.watch_by_seat(machine, column);
        }
        self.program.machines[machine.index()].is_sought_in[self.phase as usize] |=
            self.running != MachineId::WORLD;
        let own = match self.this {
            _ if !but_self || machine != self.machine => Word::Int(-1),
            This::Other(number) => number,
            _ => self.get(Column::NUMBER),
        };
        words.extend([Word::Int(state.0 as i32), own]);
        Some((machine, words))
    }

    pub(super) fn sense(&mut self, sense: &Sense) -> Value {
        vec![match *sense {
            Sense::Agents { .. } => {
                let (machine, words) = self.search(sense).unwrap_or_default();
                self.ask_grid(Class::Int, SenseOp::Agents(machine), words)
            }
            Sense::Tiles { ref tile, ref centre, ref radius } => {
                let words = [centre, radius, tile].map(|part| self.value(part)).concat();
                self.ask_grid(Class::Int, SenseOp::Tiles, words)
            }
            Sense::PathCost(ref ends) => {
                let words = self.values(ends).concat();
                let cost = self.ask_grid(Class::Float, SenseOp::PathCost, words);
                return vec![
                    self.compare(Comparison::LessOrEqual, Word::Float(0.0), cost),
                    self.float(FloatOp::Max, cost, Word::Float(0.0)),
                ];
            }
            Sense::Sees { ref from, ref to, ref range, ref cone } => {
                self.note_sight(from, range.as_ref(), cone.as_ref());
                self.sees([from, to], range.as_ref(), cone.as_ref())
            }
        }]
    }

    fn note_sight(&mut self, from: &Expr, range: Option<&Expr>, cone: Option<&[Expr; 2]>) -> Option<()> {
        matches!(from.kind, ExprKind::Pos(Owner::This)).then_some(())?;
        let range = if let Some(range) = range { Some(self.plain(range)?) } else { None };
        let cone =
            if let Some([way, angle]) = cone { Some([self.plain(way)?, self.plain(angle)?]) } else { None };
        let (sight, sights) =
            (Sight { range, cone }, &mut self.program.machines[self.machine.index()].sights);
        (sights.len() < MOST_SIGHTS && !sights.contains(&sight)).then(|| sights.push(sight))
    }

    fn plain(&self, expr: &Expr) -> Option<Plain> {
        let number = |word: &Word| match *word {
            Word::Int(int) => Some(int.into()),
            Word::Float(float) => Some(float),
            Word::Reg(..) => None,
        };
        let part = |part| {
            if let Plain::Numbers(numbers) = self.plain(part)? { numbers.first().copied() } else { None }
        };
        Some(Plain::Numbers(match &expr.kind {
            ExprKind::Convert(inner) => return self.plain(inner),
            ExprKind::Int(int) => vec![f64::from(*int)],
            ExprKind::Float(float) => vec![*float],
            ExprKind::Tuple(parts) => parts.iter().map(part).collect::<Option<_>>()?,
            ExprKind::Variable(Owner::This | Owner::World, id) => match &self.homes[id.index()] {
                Home::Variable(machine, variable) => return Some(Plain::Variable(*machine, *variable)),
                Home::Known(words) => words.iter().map(number).collect::<Option<_>>()?,
                Home::Nowhere => return None,
            },
            _ => return None,
        }))
    }

    /// The cheap tests come first.
    fn sees(&mut self, ends: [&Expr; 2], range: Option<&Expr>, cone: Option<&[Expr; 2]>) -> Word {
        let ([from, to], range) = (ends.map(|end| self.value(end)), range.map(|range| self.word(range)));
        let cone = cone.map(|[facing, angle]| (self.value(facing), self.word(angle)));
        let (way, seen, end) = (self.way(&from, &to), self.variable(Word::Int(0)), self.label());
        let distance = self.length(&way);
        if let Some(range) = range {
            let is_near = self.compare(Comparison::LessOrEqual, distance, range);
            self.jump_if(is_near, false, end);
        }
        if let Some((facing, angle)) = cone {
            let angle = self.float(FloatOp::Min, angle, Word::Float(360.0));
            let half = self.float(FloatOp::Multiply, angle, Word::Float(std::f64::consts::PI / 360.0));
            let (cosine, along, length) =
                (self.float(FloatOp::Cos, half, half), self.dot(&way, &facing), self.length(&facing));
            let cosine = self.float(FloatOp::Subtract, cosine, Word::Float(Sight::EDGE));
            let least = [distance, length]
                .into_iter()
                .fold(cosine, |least, by| self.float(FloatOp::Multiply, least, by));
            let is_ahead = self.compare(Comparison::LessOrEqual, least, along);
            self.jump_if(is_ahead, false, end);
        }
        let is_clear = self.ask_grid(Class::Int, SenseOp::Sees, [from, to].concat());
        self.set(&[seen], &[is_clear]);
        self.bind(end);
        seen
    }
}
