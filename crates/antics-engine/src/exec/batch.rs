//! One instruction for many agents. Those that jump are set aside until the others reach the same
//! place; always going on from the earliest such place brings them all together again.

use std::ops::RangeInclusive;

use antics_compile::program::{Bank, BatchLine, Column, Op, REJECT, Routine, RoutineId};

use super::dispatch::Left;
use super::kernels::Chosen;
use super::lookahead::Lookahead;
use super::operations::execute;
use super::simd::Simd;
use super::undo::Undo;
use super::vectors::{Row, Vectors};
use super::{Env, Runner, senses};
use crate::apart::Apart;
use crate::data::chunk::Chunk;
use crate::data::selection::{Lanes, Selection, lanes};

/// A chunk of so many agents or fewer runs in one block of this width.
pub const NARROW: usize = 16;

/// Those that have jumped ahead, and where to: the farthest first.
#[derive(Default)]
pub struct Waiting<const WORDS: usize>(Vec<(u32, Selection<WORDS>)>);

impl<const WORDS: usize> Waiting<WORDS> {
    #[inline(always)]
    fn add(&mut self, to: u32, selection: Selection<WORDS>) {
        if to == REJECT || !selection.any() {
            return;
        }
        let at = self.0.iter().rposition(|(other, _)| *other >= to).map_or(0, |at| at + 1);
        let is_last = at == self.0.len();
        match self.0.get_mut(at.wrapping_sub(1)) {
            Some((other, joined)) if *other == to => *joined = *joined | selection,
            _ if is_last => self.0.push((to, selection)),
            _ => self.0.insert(at, (to, selection)),
        }
    }
}

/// Where the counts of draws are.
#[derive(Clone, Copy, PartialEq)]
pub enum Counts {
    InTheChunk,
    /// Nothing draws after this batch, so they need not go back to memory.
    ToBeCopied,
    InARegister,
}

/// The batch path, for one chunk, in blocks of `W` rows.
pub struct Batch<'r, 'p, 'b, const WORDS: usize, const W: usize> {
    pub env: &'r mut Apart<'p, 'b>,
    pub file: &'r mut Vectors,
    pub undo: &'r mut Undo,
    pub waiting: &'r mut Waiting<WORDS>,
    pub simd: Simd,
    pub ahead: Option<&'r mut Lookahead>,
    pub counts: Counts,
    /// Those whose tile has been looked up.
    pub underfoot: Selection<WORDS>,
}

impl<const WORDS: usize, const W: usize> Batch<'_, '_, '_, WORDS, W> {
    #[inline(always)]
    pub(super) fn will_read(&mut self, column: Column, chosen: &Chosen<WORDS, W>) {
        if WORDS > 1
            && let Some(ahead) = &mut self.ahead
        {
            ahead.note(column, chosen.busy());
        }
    }

    #[inline(always)]
    fn look_ahead(&mut self, line: &BatchLine, chosen: &Chosen<WORDS, W>) {
        if WORDS > 1
            && let Some(ahead) = &mut self.ahead
        {
            for spot in line.spots.iter().filter(|spot| spot.bank == Bank::Columns) {
                ahead.note(Column { class: spot.class, index: spot.index }, chosen.busy());
            }
            ahead.step();
        }
    }

    #[inline(always)]
    fn run_routine(&mut self, routine: &Routine, lanes: Selection<WORDS>) -> Selection<WORDS> {
        let (mut at, mut chosen) = (0, Chosen::<WORDS, W>::new(lanes));
        loop {
            if let Some((_, joining)) = self.waiting.0.pop_if(|(to, _)| *to == at) {
                chosen = Chosen::new(chosen.lanes | joining);
            }
            let Some(line) = routine.batch.get(at as usize) else { return chosen.lanes };
            at += 1;
            self.look_ahead(line, &chosen);
            let (staying, jumping, to) = match self.kernel(line, &chosen) {
                Left::Nothing => continue,
                Left::Branch(staying, _) if staying == chosen.lanes => continue,
                Left::Branch(staying, to) => (staying, chosen.lanes & !staying, to),
                Left::Singly => {
                    let (jumping, to) = self.singly(routine, line, &chosen);
                    (chosen.lanes & !jumping & !self.env.own.stopped.resized(), jumping, to)
                }
            };
            self.waiting.add(to, jumping);
            if to >= at && staying.any() {
                chosen = Chosen::new(staying);
            } else {
                self.waiting.add(at, staying);
                let Some((earliest, lanes)) = self.waiting.0.pop() else { return Selection::default() };
                (at, chosen) = (earliest, Chosen::new(lanes));
            }
        }
    }

    /// Runs a line by its general definition. Gives those that jump, and where to.
    #[inline(never)]
    fn singly(
        &mut self,
        routine: &Routine,
        line: &BatchLine,
        chosen: &Chosen<WORDS, W>,
    ) -> (Selection<WORDS>, u32) {
        let (instruction, mut jumping) = (&routine.code[line.origin as usize], Selection::default());
        for (&spot, &reg) in line.spots.iter().zip(&instruction.regs) {
            if !matches!(spot.bank, Bank::Registers | Bank::Constants) {
                chosen.lanes.rows().for_each(|row| self.file.fetch(spot, reg, row, self.env.own));
            }
        }
        for (word, bits) in chosen.words() {
            let rows = || lanes(bits).map(|lane| word * W + lane);
            if let (Op::Sense { op, operands }, true) = (line.op, WORDS > 1) {
                rows().for_each(|row| {
                    senses::fetch(op, operands, routine, &Row(self.file, row), self.env, row)
                });
            }
            for row in rows() {
                match execute(instruction, routine, &mut Row(self.file, row), self.env, row) {
                    Ok(None) => {}
                    Ok(Some(_)) => jumping.insert(row),
                    Err(cause) => self.env.fault(row, routine.spans[line.origin as usize], cause),
                }
            }
        }
        (jumping, { line.op }.target().map_or(REJECT, |to| *to))
    }
}

impl<'p, 'b, const WORDS: usize, const W: usize> Runner<'p> for Batch<'_, 'p, 'b, WORDS, W> {
    type Lanes = Selection<WORDS>;
    type Env = Apart<'p, 'b>;

    #[inline(always)]
    fn env(&mut self) -> &mut Self::Env {
        self.env
    }

    #[inline(always)]
    fn single(&self) -> Option<usize> {
        None
    }

    #[inline(always)]
    fn within(&mut self, column: Column, range: RangeInclusive<i32>, among: Self::Lanes) -> Self::Lanes {
        // Choosing AVX2 costs a call, which one narrow block does not repay.
        let simd = if WORDS == 1 { Simd::PLAIN } else { self.simd };
        simd.run(
            #[inline(always)]
            || {
                let chosen = Chosen::<WORDS, W>::new(among);
                self.will_read(column, &chosen);
                chosen.within(self.env.own.column(column), *range.start(), *range.end())
            },
        )
    }

    fn fill(&mut self, column: Column, value: i32, lanes: Self::Lanes) {
        self.simd.run(
            #[inline(always)]
            || {
                let chosen = Chosen::<WORDS, W>::new(lanes);
                self.undo.save(self.env.own, column, chosen.busy());
                chosen.update(self.env.own.column_mut(column), |_| value)
            },
        );
    }

    #[inline(always)]
    fn flagged(&self, flag: impl Fn(&Chunk) -> &Selection) -> Self::Lanes {
        flag(self.env.own).resized()
    }

    #[inline]
    fn run(&mut self, routine: RoutineId, lanes: Self::Lanes) -> Self::Lanes {
        if lanes.any() { self.run_some(self.env.program().routine(routine), lanes) } else { lanes }
    }

    fn each_row(&mut self, lanes: Self::Lanes, mut visit: impl FnMut(&mut Self::Env, usize)) {
        lanes.rows().for_each(|row| visit(self.env, row));
    }

    fn note_draws(&mut self) {
        let rows = self.env.own.len.next_multiple_of(W);
        self.file.draws[0][..rows].copy_from_slice(&self.env.own.column(Column::DRAWS)[..rows]);
    }

    fn undo_draws(&mut self, lanes: Self::Lanes) {
        lanes.rows().for_each(|row| self.env.own.set_int(Column::DRAWS, row, self.file.draws.get(0, row)));
    }
}

impl<const WORDS: usize, const W: usize> Batch<'_, '_, '_, WORDS, W> {
    /// It stays out of line, so that the kernels are compiled once for each shape.
    #[inline(never)]
    fn run_some(&mut self, routine: &Routine, lanes: Selection<WORDS>) -> Selection<WORDS> {
        self.simd.run(
            #[inline(always)]
            || self.run_routine(routine, lanes),
        )
    }
}
