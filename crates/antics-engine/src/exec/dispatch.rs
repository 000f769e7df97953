//! Which kernel runs each instruction of a batch.

use antics_compile::program::{
    Bank, BatchLine, Class, Column, Comparison, FloatOp, IntOp, LIST_HEADER, Memory, Op, SenseOp, Spot, roll,
    truncate,
};

use super::Env;
use super::batch::{Batch, Counts};
use super::kernels::{Chosen, Operand};
use super::operations::Seen;
use super::vectors::Vectors;
use crate::data::plane::Plane;
use crate::data::population::Seat;
use crate::data::selection::{LANES, Lanes, Selection, lanes};

/// What a kernel leaves to be done.
pub enum Left<const WORDS: usize> {
    Nothing,
    /// These go on, and the others jump.
    Branch(Selection<WORDS>, u32),
    /// The instruction's general definition is needed: an agent may fault, or there is no kernel.
    Singly,
}

/// Gives `$work` a loop of its own for each of the listed values, in which `$name` is a constant.
macro_rules! specialise {
    ($value:expr, $name:ident: $ty:ident, [$($variant:ident),*], $work:expr $(, $otherwise:expr)?) => {
        match $value {
            $($ty::$variant => {
                const $name: $ty = $ty::$variant;
                $work
            })*
            $(_ => $otherwise,)?
        }
    };
}

macro_rules! comparing {
    ($value:expr, $name:ident, $work:expr) => {
        specialise!($value, $name: Comparison, [Equal, NotEqual, Less, LessOrEqual], $work)
    };
}

impl<const WORDS: usize, const W: usize> Batch<'_, '_, '_, WORDS, W> {
    #[inline(always)]
    pub(super) fn kernel(&mut self, line: &BatchLine, chosen: &Chosen<WORDS, W>) -> Left<WORDS> {
        let &[out, a, b, c, d] = &line.spots;
        let (Vectors { ints, floats, underfoot, .. }, env) = (&mut *self.file, &mut *self.env);
        let (own, common) = (&*env.own, env.outlook.common);
        // Each of these gives the banks of one class, and if it is given a register, that for writing.
        macro_rules! ints {
            () => {
                ints.reading(&own.ints, &underfoot[0])
            };
            ($out:expr) => {
                ints.writing($out, &own.ints, &underfoot[0])
            };
        }
        macro_rules! floats {
            () => {
                floats.reading(&own.floats, &[])
            };
            ($out:expr) => {
                floats.writing($out, &own.floats, &[])
            };
        }
        macro_rules! either {
            ($class:expr, $($register:expr)?, |$banks:pat_param| $work:expr) => {
                match $class {
                    Class::Int => { let $banks = ints!($($register)?); $work }
                    Class::Float => { let $banks = floats!($($register)?); $work }
                }
            };
        }
        let (index, is_uniform) = (out.index as usize, out.bank == Bank::Uniform);
        let unless = |is_suspect: bool| if is_suspect { Left::Singly } else { Left::Nothing };
        let jump_if = |those: Selection<WORDS>, sense: bool, to| {
            Left::Branch(if sense { chosen.lanes & !those } else { those }, to)
        };
        match line.op {
            Op::Int(IntOp::Compare(comparison)) => {
                let (out, from) = ints!(out);
                let operands = [from.at(a), from.at(b)];
                comparing!(comparison, C, chosen.map(out, operands, |a, b| (C.holds(a, b).into(), false)));
            }
            Op::Int(op) => {
                let (out, from) = ints!(out);
                let operands = [from.at(a), from.at(b)];
                return unless(
                    specialise!(op, OP: IntOp, [Add, Subtract, Multiply, SaturatingAdd, Min, Max, And, Abs, Sign, Nibble],
                    chosen.map(out, operands, |a, b| OP.apply(a, b)) && chosen.filter(operands, |a, b| op.apply(a, b).1).any(),
                    chosen.sparse_map(out, operands, |a, b| op.apply(a, b))),
                );
            }
            Op::Float(op) => {
                let (out, from) = floats!(out);
                let operands = [from.at(a), from.at(b)];
                return unless(
                    specialise!(op, OP: FloatOp, [Add, Subtract, Multiply, Divide, Min, Max, Abs, Sqrt],
                    chosen.map(out, operands, |a, b| OP.apply(a, b)) && chosen.filter(operands, |a, b| OP.apply(a, b).1).any(),
                    chosen.sparse_map(out, operands, |a, b| op.apply(a, b))),
                );
            }
            Op::Compare(comparison) => {
                let (out, operands) = (&mut ints.registers[index], [floats!().at(a), floats!().at(b)]);
                comparing!(comparison, C, chosen.map(out, operands, |a, b| (C.holds(a, b).into(), false)));
            }
            Op::ToFloat => {
                _ = chosen.map(&mut floats.registers[index], [ints!().at(a); 2], |a, _| (a.into(), false))
            }
            Op::ToInt => {
                return unless(
                    chosen.sparse_map(&mut ints.registers[index], [floats!().at(a); 2], |a, _| truncate(a)),
                );
            }
            Op::Set(_) if (a.bank, a.index) == (Bank::Registers, out.index) => {}
            Op::Copy(class) => either!(class, out, |(out, from)| chosen.copy(out, from.at(a))),
            Op::Set(class) => either!(class, out, |(out, from)| chosen.set(out, from.at(a))),
            Op::Select(Class::Int) => {
                let (out, from) = ints!(out);
                chosen.select(out, from.at(a), [from.at(b), from.at(c)]);
            }
            Op::Select(Class::Float) => {
                let (out, from) = floats!(out);
                chosen.select(out, ints!().at(a), [from.at(b), from.at(c)]);
            }
            Op::Increase => {
                let (out, from) = ints!(out);
                let by = from.at::<W>(a).block(0)[0];
                chosen.update(out, |count| count.wrapping_add(by));
            }
            Op::Spread => {
                let from = ints!();
                chosen.spread(&mut floats.registers[index], [from.at(a), from.at(b), from.at(c), from.at(d)]);
            }
            Op::Improve { class: Class::Int, wants_least } => {
                let ([best, choices], [score, choice]) =
                    ints.writing_two([out, a], [b, c], (&own.ints, &underfoot[0]));
                improve(chosen, wants_least, (best, choices), (score, choice.block(0)[0]));
            }
            Op::Improve { wants_least, .. } => {
                let ((best, scores), (choices, from)) = (floats!(out), ints!(a));
                improve(chosen, wants_least, (best, choices), (scores.at(b), from.at::<W>(c).block(0)[0]));
            }

            Op::Jump(to) => return Left::Branch(Selection::default(), to),
            Op::Unless(comparison, to) => {
                let operands = [ints!().at(out), ints!().at(a)];
                return Left::Branch(
                    comparing!(comparison, C, chosen.filter(operands, |a, b| C.holds(a, b))),
                    to,
                );
            }
            Op::IfFloats(comparison, sense, to) => {
                let operands = [floats!().at(out), floats!().at(a)];
                return jump_if(
                    comparing!(comparison, C, chosen.filter(operands, |a, b| C.holds(a, b))),
                    sense,
                    to,
                );
            }
            Op::IfOpen(sense, to) => {
                return jump_if(chosen.open(&common.grid, [ints!().at(out), ints!().at(a)]), sense, to);
            }
            Op::UnlessIn(id, to) => {
                let (machine, state) = (env.machine, env.machine.state(id));
                let staying = chosen.within(
                    own.column(machine.regions[state.region]),
                    id.0 as i32,
                    state.end.0 as i32 - 1,
                );
                self.will_read(machine.regions[state.region], chosen);
                return Left::Branch(staying, to);
            }
            Op::Loop(to) if !chosen.within(&ints.registers[index], 0, 0).any() => {
                chosen.update(&mut ints.registers[index], |left| left.wrapping_sub(1));
                return Left::Branch(Selection::default(), to);
            }

            Op::Load(column) => {
                let from = Spot { bank: Bank::Columns, index: column.index, ..out };
                either!(column.class, out, |(out, banks)| chosen.copy(out, banks.at(from)));
                self.will_read(column, chosen);
            }
            Op::Store(column) => self.store(column, out, chosen),
            Op::LoadWorld(Column { class: Class::Int, index: column }) => chosen.splat(
                &mut ints.registers[index],
                is_uniform,
                env.outlook.world.ints.get(column as usize, 0),
            ),
            Op::LoadWorld(Column { index: column, .. }) => chosen.splat(
                &mut floats.registers[index],
                is_uniform,
                env.outlook.world.floats.get(column as usize, 0),
            ),
            Op::LoadSeated(machine, Column { class, index: column }) => {
                let chunks = &env.outlook.others[machine.index()].chunks[..];
                let seat = |seat: i32| {
                    let Seat { chunk, row } = Seat::unpack(seat as u32);
                    (&chunks[chunk], row)
                };
                if class == Class::Int {
                    let (out, from) = ints!(out);
                    chosen.sparse_map(out, [from.at(a); 2], |at, _| {
                        (seat(at).0.ints.get(column as usize, seat(at).1), false)
                    });
                } else {
                    let out = &mut floats.registers[index];
                    chosen.sparse_map(out, [ints!().at(a); 2], |at, _| {
                        (seat(at).0.floats.get(column as usize, seat(at).1), false)
                    });
                }
            }
            Op::Count(machine, state) => {
                chosen.splat(&mut ints.registers[index], is_uniform, common.tally(machine, state).now as i32)
            }
            Op::Now => chosen.splat(&mut ints.registers[index], is_uniform, common.now),
            // It has no operands, so any will do.
            Op::Draw => self.draw(out, [Spot { bank: Bank::Underfoot, ..out }; 2], chosen, |bits, _, _| bits),
            Op::Roll => {
                let counts = ints!().at::<W>(a);
                let is_empty = |count, _| roll(0, count, 0).1;
                if if a.bank == Bank::Constants {
                    is_empty(counts.block(0)[0], 0)
                } else {
                    chosen.filter([counts; 2], is_empty).any()
                } {
                    return self.roll_singly();
                }
                self.draw(out, [a, b], chosen, |bits, count, lowest| roll(bits, count, lowest).0);
            }

            Op::Length => {
                let (out, from) = ints!(out);
                chosen.sparse_map(out, [from.at(a); 2], |list, _| {
                    (Seen(&*env).items(list).len() as i32, false)
                });
            }
            Op::Item(Class::Int, past) => {
                let ((out, from), old, young) = (ints!(out), &common.lists[..], &env.young[..]);
                chosen.sparse_map(out, [from.at(a), from.at(b)], |list, offset| {
                    let at = list as usize + LIST_HEADER + past as usize + offset as usize;
                    (at.checked_sub(old.len()).map_or_else(|| old[at], |at| young[at]), false)
                });
            }
            // Only a list that was made in this phase can have a single holder.
            Op::Share { .. } if env.young.is_empty() => {}

            Op::Here => {
                let pos = Column::POS.map(|column| Operand::new(own.column(column), false));
                chosen.look_underfoot(&mut underfoot[0], &mut self.underfoot, &common.grid, pos);
                if out.bank == Bank::Registers {
                    chosen.copy(&mut ints.registers[index], Operand::new(&underfoot[0], false));
                }
                Column::POS.into_iter().for_each(|column| self.will_read(column, chosen));
            }
            Op::TileAt => {
                let (out, from) = ints!(out);
                let tile = |x, y| common.grid.tile_at([x, y]).map_or((0, true), |tile| (tile.into(), false));
                return unless(chosen.sparse_map(out, [from.at(a), from.at(b)], tile));
            }
            Op::Plane(id, class) => {
                let values = &common.planes[id.index()].values[..];
                let value = |x, y| Plane::index(&common.grid, [x, y]).map_or(0.0, |index| values[index]);
                if class == Class::Int {
                    let (out, from) = ints!(out);
                    chosen.sparse_map(out, [from.at(a), from.at(b)], |x, y| (value(x, y) as i32, false));
                } else {
                    chosen.sparse_map(
                        &mut floats.registers[index],
                        [ints!().at(a), ints!().at(b)],
                        |x, y| (value(x, y), false),
                    );
                }
            }
            Op::Open => {
                let open = chosen.open(&common.grid, [ints!().at(a), ints!().at(b)]);
                chosen.splat(&mut ints.registers[index], false, 0);
                Chosen::<WORDS, W>::new(open).update(&mut ints.registers[index], |_| 1);
            }
            Op::Step => {
                let (cell, offset) = ints.writing_two([out, a], [b, c], (&own.ints, &underfoot[0]));
                chosen.step(&common.grid, cell, offset);
            }
            Op::Moved => env.note_move(0),
            Op::Sense { op: SenseOp::Stride, .. } => return self.roll_singly(),
            _ => return Left::Singly,
        }
        Left::Nothing
    }

    /// For an instruction that draws one agent at a time, and so counts in the chunk.
    #[inline(never)]
    fn roll_singly(&mut self) -> Left<WORDS> {
        let (words, own) = ((1 << self.env.own.len.div_ceil(LANES)) - 1, &mut *self.env.own);
        self.undo.save(own, Column::DRAWS, words);
        if std::mem::replace(&mut self.counts, Counts::InTheChunk) == Counts::InARegister {
            let rows = ..own.len;
            own.column_mut(Column::DRAWS)[rows].copy_from_slice(&self.file.counts[0][rows]);
            own.drawn |= words;
        }
        Left::Singly
    }

    #[inline(always)]
    fn store(&mut self, column: Column, from: Spot, chosen: &Chosen<WORDS, W>) {
        let (Vectors { ints, floats, underfoot, .. }, own) = (&*self.file, &mut *self.env.own);
        let (index, mut chosen) = (column.index as usize, *chosen);
        // A step that waits stores its place again and again. Memory that is only read is cheaper.
        if (column.class, from.bank) == (Class::Int, Bank::Constants) {
            let operands = [Operand::new(own.column(column), false), ints.reading(&own.ints, &[]).at(from)];
            chosen = Chosen::new(chosen.filter(operands, |old, new| old != new));
            if chosen.busy() == 0 {
                return;
            }
        }
        self.undo.save(own, column, chosen.busy());
        match (column.class, from.bank) {
            (Class::Int, Bank::Columns) => {
                let (to, rest) = own.ints.lend(index);
                chosen.set(to, Operand::new(rest.column(from.index as usize), false));
            }
            (Class::Float, Bank::Columns) => {
                let (to, rest) = own.floats.lend(index);
                chosen.set(to, Operand::new(rest.column(from.index as usize), false));
            }
            (Class::Int, _) => {
                chosen.set(&mut own.ints[index], ints.reading(&ints.registers, &underfoot[0]).at(from))
            }
            (Class::Float, _) => {
                chosen.set(&mut own.floats[index], floats.reading(&floats.registers, &[]).at(from))
            }
        }
        if Column::POS.contains(&column) {
            self.underfoot = Selection::default();
        }
    }

    /// `then` makes a value of an agent's random bits, and of its operands.
    #[inline(always)]
    fn draw(
        &mut self,
        out: Spot,
        [a, b]: [Spot; 2],
        chosen: &Chosen<WORDS, W>,
        then: impl Fn(i32, i32, i32) -> i32,
    ) {
        let (Vectors { ints, underfoot, counts, .. }, own) = (&mut *self.file, &mut *self.env.own);
        let (key, rows) =
            (self.env.outlook.common.keys[self.env.machine_id.index()], own.len.next_multiple_of(W));
        let (counts, kept) = (&mut counts[0][..rows], own.column(Column::DRAWS));
        match self.counts {
            Counts::InTheChunk => chosen.copy(counts, Operand::new(kept, false)),
            Counts::ToBeCopied => {
                counts.fill(0);
                for first in lanes(own.drawn.into()).map(|word| word * W).filter(|&first| first < rows) {
                    counts[first..][..W].copy_from_slice(&kept[first..][..W]);
                }
                self.counts = Counts::InARegister;
            }
            Counts::InARegister => {}
        }
        let (out, from) = ints.writing(out, &own.ints, &underfoot[0]);
        chosen.draw(out, (key, own.column(Column::NUMBER), counts), [from.at(a), from.at(b)], then);
        if self.counts == Counts::InTheChunk {
            self.undo.save(own, Column::DRAWS, chosen.busy());
            chosen.copy(own.column_mut(Column::DRAWS), Operand::new(counts, false));
            own.drawn |= chosen.busy();
        }
        self.will_read(Column::NUMBER, chosen);
    }
}

#[inline(always)]
fn improve<T: Copy + PartialOrd, const WORDS: usize, const W: usize>(
    chosen: &Chosen<WORDS, W>,
    wants_least: bool,
    so_far: (&mut [T], &mut [i32]),
    candidate: (Operand<T, W>, i32),
) {
    if wants_least {
        chosen.improve(true, so_far, candidate)
    } else {
        chosen.improve(false, so_far, candidate)
    }
}
