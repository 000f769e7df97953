//! Finds the cells that a world's loop need come to, by running its condition as a batch whose rows are cells.

use antics_compile::program::{MachineId, Program, RoutineId};
use antics_grid::Paths;

use crate::apart::{Apart, Outbox, Outlook};
use crate::data::Data;
use crate::data::chunk::Chunk;
use crate::data::selection::{CHUNK_ROWS, CHUNK_WORDS, Selection};
use crate::exec::Runner;
use crate::exec::batch::{Batch, Counts, Notes, WIDE, Waiting};
use crate::exec::simd::Level;
use crate::exec::undo::Undo;
use crate::exec::vectors::Vectors;

pub struct Sifter {
    file: Vectors,
    waiting: Waiting<CHUNK_WORDS>,
    level: Level,
    /// The last batch's sieve, the index of its first cell, and those that have passed and are yet to come.
    last: Option<(RoutineId, i32)>,
    passed: Selection,
}

impl Sifter {
    pub fn new(program: &Program, level: Level) -> Sifter {
        let (waiting, last, passed) = Default::default();
        Sifter { file: Vectors::new(&program.registers), waiting, level, last, passed }
    }

    pub fn next(&mut self, program: &Program, run: (&Data, &Paths), sieve: RoutineId, mut from: i32) -> i32 {
        let grid = &run.0.common.grid;
        while from < grid.width() * grid.height() {
            let is_known = |&(last, first): &(RoutineId, i32)| {
                from > 0 && last == sieve && (first..first + CHUNK_ROWS as i32).contains(&from)
            };
            let first = self
                .last
                .filter(is_known)
                .map_or_else(|| self.run(program, run, sieve, from), |(_, first)| first);
            match self.passed.first_from((from - first) as usize) {
                Some(row) => return first + row as i32,
                None => from = first + CHUNK_ROWS as i32,
            }
        }
        from
    }

    /// Gives `first` back. A cell for which the sieve faults passes, so that the loop meets that fault.
    fn run(
        &mut self,
        program: &Program,
        (data, paths): (&Data, &Paths),
        sieve: RoutineId,
        first: i32,
    ) -> i32 {
        let (common, width) = (&data.common, data.common.grid.width());
        let count = ((width * common.grid.height() - first) as usize).min(CHUNK_ROWS);
        self.file.make_room(count);
        let ([xs, ys], mut row, mut cell) =
            ([0, 1].map(|axis| program.routine(sieve).inputs[axis].1), 0, [first % width, first / width]);
        while row < count {
            let length = ((width - cell[0]) as usize).min(count - row);
            self.file.ints.register(xs)[row..][..length]
                .iter_mut()
                .zip(cell[0]..)
                .for_each(|(to, x)| *to = x);
            self.file.ints.register(ys)[row..][..length].fill(cell[1]);
            (row, cell) = (row + length, [0, cell[1] + 1]);
        }
        let (machine_id, world) = (MachineId::WORLD, &data.populations[MachineId::WORLD.index()].chunks[0]);
        let outlook = &Outlook {
            program,
            common,
            world,
            others: &[],
            crowds: &[],
            seated: &[],
            paths,
            tracing: false,
            watch: None,
        };
        let (own, outbox) = (&mut Chunk::default(), &mut Outbox::default());
        let (young, scratch, young_limit) = (&mut Vec::new(), &mut Vec::new(), 0);
        let env = &mut Apart {
            outlook,
            machine_id,
            machine: program.machine(machine_id),
            own,
            outbox,
            young,
            scratch,
            young_limit,
        };
        let notes = Notes {
            undo: &mut Undo::default(),
            ahead: None,
            counts: Counts::InTheChunk,
            underfoot: Selection::default(),
            has_roll_call: false,
        };
        let mut batch = Batch::<CHUNK_WORDS, WIDE> {
            env,
            file: &mut self.file,
            waiting: &mut self.waiting,
            level: self.level,
            notes,
        };
        self.passed = batch.run(sieve, Selection::first(count)) | env.own.stopped;
        self.last = Some((sieve, first));
        first
    }
}
