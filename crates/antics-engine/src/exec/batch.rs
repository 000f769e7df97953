//! One instruction for many agents. Those that jump are set aside until the others reach the same
//! place; always going on from the earliest such place brings them all together again.

use std::cell::Cell;
use std::mem::take;
use std::ops::RangeInclusive;

use antics_compile::program::{
    Class, Column, Comparison, FloatOp, Instruction, IntOp, Memory, Op, REJECT, Reg, Registers, Routine,
    RoutineId, SenseOp, truncate,
};

use super::operations::{Seen, execute};
use super::simd::Simd;
use super::terrain::{self, Underfoot};
use super::undo::Undo;
use super::{Env, File, Runner, kernels, senses};
use crate::data::chunk::{Block, Chunk, Strip};
use crate::data::selection::{LANES, Lanes, Selection, lanes};

/// The batch path's registers: a value for each row of a chunk.
#[derive(Default)]
pub struct Vectors {
    ints: Vec<Strip<i32>>,
    floats: Vec<Strip<f64>>,
    rows: usize,
    draws: Strip<i32>,
    underfoot: Underfoot,
    pub undo: Undo,
    /// Those that have jumped ahead, and where to: the farthest first.
    waiting: Vec<(u32, Selection)>,
}

fn make_room<T: Copy + Default>(file: &mut Vec<Strip<T>>, constants: &[T], registers: usize, rows: usize) {
    if file.is_empty() {
        file.extend(constants.iter().map(|&constant| Strip(vec![Block([constant; LANES])])));
        file.resize_with(constants.len() + registers, Strip::default);
    }
    file[constants.len()..].iter_mut().for_each(|register| register.make_room(rows));
}

impl Vectors {
    fn make_room(&mut self, registers: &Registers, rows: usize) {
        if rows > self.rows {
            make_room(&mut self.ints, &registers.int_constants, registers.ints, rows);
            make_room(&mut self.floats, &registers.float_constants, registers.floats, rows);
            self.underfoot.make_room(rows);
            self.rows = rows.next_multiple_of(LANES);
        }
    }

    #[inline(always)]
    fn set_aside(&mut self, to: u32, selection: Selection) {
        if to == REJECT || !selection.any() {
            return;
        }
        let at = self.waiting.iter().rposition(|(other, _)| *other >= to);
        match at.map(|at| &mut self.waiting[at]) {
            Some((other, joined)) if *other == to => *joined = *joined | selection,
            _ => self.waiting.insert(at.map_or(0, |at| at + 1), (to, selection)),
        }
    }
}

/// One row of the batch path's registers.
struct Row<'v>(&'v mut Vectors, usize);

impl File for Row<'_> {
    #[inline(always)]
    fn int(&self, reg: Reg) -> i32 {
        self.0.ints[reg as usize].block(self.1 / LANES)[self.1 % LANES]
    }

    #[inline(always)]
    fn float(&self, reg: Reg) -> f64 {
        self.0.floats[reg as usize].block(self.1 / LANES)[self.1 % LANES]
    }

    #[inline(always)]
    fn set_int(&mut self, reg: Reg, value: i32) {
        self.0.ints[reg as usize][self.1] = value;
    }

    #[inline(always)]
    fn set_float(&mut self, reg: Reg, value: f64) {
        self.0.floats[reg as usize][self.1] = value;
    }
}

/// Lends one register for writing, and the rest of its file for reading.
macro_rules! writing {
    ($file:expr, $reg:expr, |$out:ident| $work:expr) => {{
        let index = $reg;
        let mut register = take(&mut $file[index]);
        let $out = &mut register;
        let result = $work;
        $file[index] = register;
        result
    }};
}

/// Gives `$work` a loop of its own for each of the listed values, in which `$name` is a constant.
macro_rules! specialise {
    ($value:expr, $name:ident: $ty:ident, [$($variant:ident),*], $work:expr, $otherwise:expr) => {
        match $value {
            $($ty::$variant => {
                const $name: $ty = $ty::$variant;
                $work
            })*
            #[allow(unreachable_patterns)]
            _ => $otherwise,
        }
    };
}

/// What a kernel leaves to be done.
enum Left {
    Nothing,
    /// These go on, and the others jump.
    Branch(Selection, u32),
    /// These need the instruction's general definition: they fault, or it has no kernel.
    Singly(Selection),
}

/// Fetches each column that a chunk uses for the next chunk too, which will most likely use the same ones.
struct Lookahead<'r> {
    next: Option<&'r Chunk>,
    /// A bit for each of the first columns of each class that has been asked for.
    fetched: Cell<[u64; 2]>,
}

impl Lookahead<'_> {
    #[inline(always)]
    fn fetch(&self, Column { class, index }: Column) {
        let (mut fetched, bit) = (self.fetched.get(), 1_u64.checked_shl(index).unwrap_or(0));
        if let Some(next) = self.next.filter(|_| !fetched[class as usize] & bit != 0) {
            fetched[class as usize] |= bit;
            self.fetched.set(fetched);
            match class {
                Class::Int => kernels::fetch(&next.ints[index as usize]),
                Class::Float => kernels::fetch(&next.floats[index as usize]),
            }
        }
    }
}

/// The batch path, for one chunk.
pub struct Batch<'r, E> {
    env: &'r mut E,
    file: &'r mut Vectors,
    simd: Simd,
    ahead: Lookahead<'r>,
}

impl<'p, 'r, E: Env<'p>> Batch<'r, E> {
    pub fn new(env: &'r mut E, file: &'r mut Vectors, simd: Simd, next: Option<&'r Chunk>) -> Self {
        file.make_room(&env.program().registers, env.own().len);
        file.underfoot.forget();
        file.undo.begin(env.own(), env.machine().takes_memory);
        Batch { env, file, simd, ahead: Lookahead { next, fetched: Cell::default() } }
    }

    #[inline(always)]
    fn run_routine(&mut self, routine: &Routine, mut selection: Selection) -> Selection {
        let mut at = 0;
        loop {
            if let Some((_, joining)) = self.file.waiting.pop_if(|(to, _)| *to == at) {
                selection = selection | joining;
            }
            let Some(instruction) = routine.code.get(at as usize) else { return selection };
            at += 1;
            let (staying, jumping, to) = match self.kernel(instruction, &selection) {
                Left::Nothing => continue,
                Left::Branch(staying, to) => (staying, selection & !staying, to),
                Left::Singly(some) => {
                    let (jumping, to) = self.singly(routine, at as usize - 1, some);
                    (selection & !jumping & !self.env.own().stopped, jumping, to)
                }
            };
            self.file.set_aside(to, jumping);
            if to >= at && staying.any() {
                selection = staying;
            } else {
                self.file.set_aside(at, staying);
                let Some(earliest) = self.file.waiting.pop() else { return Selection::default() };
                (at, selection) = earliest;
            }
        }
    }

    /// Gives those that jump, and where to.
    #[inline(never)]
    fn singly(&mut self, routine: &Routine, at: usize, selection: Selection) -> (Selection, u32) {
        let (mut jumping, mut target) = (Selection::default(), REJECT);
        let mut fetched = 0;
        for row in selection.rows() {
            if let Op::Sense { op, operands } = routine.code[at].op
                && row >= fetched
            {
                fetched = (row / LANES + 1) * LANES;
                for row in lanes(selection.0[row / LANES]).map(|lane| fetched - LANES + lane) {
                    senses::fetch(op, operands, routine, &Row(self.file, row), self.env, row);
                }
            }
            match execute(&routine.code[at], routine, &mut Row(self.file, row), self.env, row) {
                Ok(None) => {}
                Ok(Some(to)) => {
                    jumping.insert(row);
                    target = to;
                }
                Err(cause) => self.env.fault(row, routine.spans[at], cause),
            }
        }
        (jumping, target)
    }

    #[inline(always)]
    fn kernel(&mut self, instruction: &Instruction, selection: &Selection) -> Left {
        let [out, a, b, c] = instruction.regs.map(|reg| reg as usize);
        let (Vectors { ints, floats, underfoot, undo, .. }, env) = (&mut *self.file, &mut *self.env);
        match instruction.op {
            Op::Load(column) => self.ahead.fetch(column),
            Op::Here => Column::POS.into_iter().for_each(|column| self.ahead.fetch(column)),
            Op::Store(column) => undo.save(env.own(), column),
            Op::Sense { op: SenseOp::Stride, .. } => undo.save(env.own(), Column::DRAWS),
            Op::Draw => {
                undo.save(env.own(), Column::DRAWS);
                [Column::NUMBER, Column::DRAWS].into_iter().for_each(|column| self.ahead.fetch(column));
            }
            Op::UnlessIn(id, _) => self.ahead.fetch(env.machine().regions[env.machine().state(id).region]),
            _ => {}
        }
        let all = || Left::Singly(*selection);
        let faults = |found: Option<Selection>| found.map_or(Left::Nothing, Left::Singly);
        match instruction.op {
            Op::Int(IntOp::Compare(comparison)) => {
                return specialise!(comparison, C: Comparison, [Equal, NotEqual, Less, LessOrEqual],
                    faults(writing!(ints, out, |out| kernels::map(selection, out, [&ints[a], &ints[b]], |a, b| (C.holds(a, b).into(), false)))),
                    all());
            }
            Op::Int(op) => {
                return specialise!(op, OP: IntOp, [Add, Subtract, Multiply, SaturatingAdd, WrappingAdd, Min, Max, And, Abs, Sign, Below],
                    faults(writing!(ints, out, |out| kernels::map(selection, out, [&ints[a], &ints[b]], |a, b| OP.apply(a, b)))),
                    faults(writing!(ints, out, |out| kernels::sparse_map(selection, out, [&ints[a], &ints[b]], |a, b| op.apply(a, b)))));
            }
            Op::Float(op) => {
                return specialise!(op, OP: FloatOp, [Add, Subtract, Multiply, Divide, Min, Max, Abs, Sqrt],
                    faults(writing!(floats, out, |out| kernels::map(selection, out, [&floats[a], &floats[b]], |a, b| OP.apply(a, b)))),
                    faults(writing!(floats, out, |out| kernels::sparse_map(selection, out, [&floats[a], &floats[b]], |a, b| op.apply(a, b)))));
            }
            Op::Compare(comparison) => {
                return specialise!(comparison, C: Comparison, [Equal, NotEqual, Less, LessOrEqual],
                    faults(kernels::map(selection, &mut ints[out], [&floats[a], &floats[b]], |a, b| (C.holds(a, b).into(), false))),
                    all());
            }
            Op::ToFloat => {
                kernels::map(selection, &mut floats[out], [&ints[a]; 2], |a, _| (a.into(), false));
            }
            Op::ToInt => {
                return faults(kernels::sparse_map(selection, &mut ints[out], [&floats[a]; 2], |a, _| {
                    truncate(a)
                }));
            }
            Op::Set(_) if out == a => {}
            Op::Copy(Class::Int) => writing!(ints, out, |out| kernels::copy(selection, out, &ints[a])),
            Op::Copy(Class::Float) => writing!(floats, out, |out| kernels::copy(selection, out, &floats[a])),
            Op::Set(Class::Int) => writing!(ints, out, |out| kernels::set(selection, out, &ints[a])),
            Op::Set(Class::Float) => writing!(floats, out, |out| kernels::set(selection, out, &floats[a])),
            Op::Select(Class::Int) => {
                writing!(ints, out, |out| kernels::select(selection, out, &ints[a], [&ints[b], &ints[c]]))
            }
            Op::Select(Class::Float) => writing!(floats, out, |out| kernels::select(
                selection,
                out,
                &ints[a],
                [&floats[b], &floats[c]]
            )),

            Op::Jump(to) => return Left::Branch(Selection::default(), to),
            Op::Unless(comparison, to) => {
                return specialise!(comparison, C: Comparison, [Equal, NotEqual, Less, LessOrEqual],
                    Left::Branch(kernels::filter(selection, [&ints[out], &ints[a]], |a, b| C.holds(a, b)), to),
                    all());
            }
            Op::UnlessIn(id, to) => {
                let (machine, state) = (env.machine(), env.machine().state(id));
                let leaves = env.own().column(machine.regions[state.region]);
                return Left::Branch(
                    kernels::within(selection, leaves, id.0 as i32, state.end.0 as i32 - 1),
                    to,
                );
            }
            Op::Loop(to) if !kernels::within(selection, &ints[out], 0, 0).any() => {
                kernels::update(selection, &mut ints[out], |left| left.wrapping_sub(1));
                return Left::Branch(Selection::default(), to);
            }

            Op::Load(Column { class: Class::Int, index }) => {
                kernels::copy(selection, &mut ints[out], &env.own().ints[index as usize])
            }
            Op::Load(Column { index, .. }) => {
                kernels::copy(selection, &mut floats[out], &env.own().floats[index as usize])
            }
            Op::Store(column @ Column { class: Class::Int, .. }) => {
                if Column::POS.contains(&column) {
                    underfoot.forget();
                }
                kernels::set(selection, env.own_mut().column_mut(column), &ints[out]);
            }
            Op::Store(Column { index, .. }) => {
                kernels::set(selection, &mut env.own_mut().floats[index as usize], &floats[out])
            }
            Op::LoadWorld(Column { class: Class::Int, index }) => {
                kernels::splat(selection, &mut ints[out], env.world().ints[index as usize][0])
            }
            Op::LoadWorld(Column { index, .. }) => {
                kernels::splat(selection, &mut floats[out], env.world().floats[index as usize][0])
            }
            Op::Count(machine, state) => {
                kernels::splat(selection, &mut ints[out], env.common().tally(machine, state).now as i32)
            }
            Op::Now => kernels::splat(selection, &mut ints[out], env.common().now),
            Op::Draw => {
                let (key, columns) = (env.common().keys[env.machine_id().index()], &mut env.own_mut().ints);
                let (numbers, draws) = (Column::NUMBER.index as usize, Column::DRAWS.index as usize);
                writing!(columns, draws, |draws| kernels::draw(
                    selection,
                    &mut ints[out],
                    key,
                    &columns[numbers],
                    draws
                ));
            }

            Op::Length => {
                let length = |list, _| (Seen(&*env).items(list).len() as i32, false);
                writing!(ints, out, |out| kernels::sparse_map(selection, out, [&ints[a]; 2], length));
            }
            // Only a list that was made in this phase can have a single holder.
            Op::Share { .. } if env.young().is_empty() => {}

            Op::Here => {
                let (grid, pos) = (&env.common().grid, Column::POS.map(|column| env.own().column(column)));
                underfoot.look(selection, grid, pos);
                kernels::copy(selection, &mut ints[out], &underfoot.tiles);
            }
            Op::Open => {
                let grid = &env.common().grid;
                writing!(ints, out, |out| terrain::open(selection, out, grid, [&ints[a], &ints[b]]));
            }
            Op::Step => {
                let grid = &env.common().grid;
                writing!(ints, out, |x| writing!(ints, a, |y| terrain::step(
                    selection,
                    grid,
                    [x, y],
                    [&ints[b], &ints[c]]
                )));
            }
            _ => return all(),
        }
        Left::Nothing
    }
}

impl<'p, E: Env<'p>> Runner<'p> for Batch<'_, E> {
    type Lanes = Selection;
    type Env = E;

    fn env(&mut self) -> &mut E {
        self.env
    }

    fn single(&self) -> Option<usize> {
        None
    }

    fn within(&self, column: Column, range: RangeInclusive<i32>, among: Selection) -> Selection {
        self.simd.run(
            #[inline(always)]
            || {
                if among.count() > LANES as u32 {
                    self.ahead.fetch(column);
                }
                kernels::within(&among, self.env.own().column(column), *range.start(), *range.end())
            },
        )
    }

    fn fill(&mut self, column: Column, value: i32, lanes: Selection) {
        self.file.undo.save(self.env.own(), column);
        self.simd.run(
            #[inline(always)]
            || kernels::update(&lanes, self.env.own_mut().column_mut(column), |_| value),
        );
    }

    fn flagged(&self, flag: impl Fn(&Chunk) -> &Selection) -> Selection {
        *flag(self.env.own())
    }

    fn run(&mut self, routine: RoutineId, lanes: Selection) -> Selection {
        let routine = self.env.program().routine(routine);
        if lanes.any() {
            self.simd.run(
                #[inline(always)]
                || self.run_routine(routine, lanes),
            )
        } else {
            lanes
        }
    }

    fn each_row(&mut self, lanes: Selection, mut visit: impl FnMut(&mut E, usize)) {
        lanes.rows().for_each(|row| visit(self.env, row));
    }

    fn note_draws(&mut self) {
        self.file.draws.clone_from(self.env.own().column(Column::DRAWS));
    }

    fn undo_draws(&mut self, lanes: Selection) {
        lanes.rows().for_each(|row| self.env.own_mut().column_mut(Column::DRAWS)[row] = self.file.draws[row]);
    }
}
