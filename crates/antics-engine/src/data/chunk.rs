//! Up to about a thousand agents of one machine, in order of birth, as a column for each word.

use std::collections::BTreeMap;

use antics_compile::program::{
    Class, Column, Machine, NO_STATE, StateId, Variable, float_from_words, float_to_words,
};

use super::aside::Aside;
use super::roll_call::RollCall;
use super::selection::{CHUNK_ROWS, LANES, Lanes, Selection, lanes};
use super::slab::Slab;

/// From this many rows that go from a chunk, moving the rest one by one beats moving each run of them.
const MANY_GONE: u32 = 24;

#[derive(Clone, Default)]
// What a turn reads first shares one cache line.
#[repr(C, align(64))]
pub struct Chunk {
    pub ints: Slab<i32>,
    pub len: usize,
    /// A bit for each word of rows in which an agent may have drawn in this tick.
    pub drawn: u32,
    pub floats: Slab<f64>,
    /// Those that have faulted. They keep their place, states and variables, and run no more code.
    pub stopped: Selection,
    /// Those that were despawned in this phase. Their rows go when it ends.
    pub gone: Selection,
    /// Those that have something aside, or may have a `done` or `fail` due. They decide one at a time.
    pub stirred: Selection,
    pub roll_call: RollCall,
    /// By the agent's number.
    pub asides: BTreeMap<i32, Aside>,
}

impl Chunk {
    pub fn new(machine: &Machine) -> Chunk {
        Chunk {
            ints: Slab::new(machine.int_columns as usize, 0),
            floats: Slab::new(machine.float_columns as usize, 0),
            ..Chunk::default()
        }
    }

    #[inline(always)]
    pub fn column(&self, column: Column) -> &[i32] {
        &self.ints[column.index as usize]
    }

    #[inline(always)]
    pub fn column_mut(&mut self, column: Column) -> &mut [i32] {
        &mut self.ints[column.index as usize]
    }

    #[inline(always)]
    pub fn int(&self, column: Column, row: usize) -> i32 {
        self.ints.get(column.index as usize, row)
    }

    #[inline(always)]
    pub fn set_int(&mut self, column: Column, row: usize, value: i32) {
        self.ints.set(column.index as usize, row, value);
    }

    #[inline(always)]
    pub fn set_draws(&mut self, row: usize, draws: i32) {
        self.drawn |= 1 << (row / LANES);
        self.set_int(Column::DRAWS, row, draws);
    }

    #[inline(always)]
    pub fn number(&self, row: usize) -> i32 {
        self.int(Column::NUMBER, row)
    }

    #[inline(always)]
    pub fn pos(&self, row: usize) -> [i32; 2] {
        [self.int(Column::POS[0], row), self.int(Column::POS[1], row)]
    }

    pub fn set_pos(&mut self, row: usize, cell: [i32; 2]) {
        Column::POS.into_iter().zip(cell).for_each(|(column, value)| self.column_mut(column)[row] = value);
    }

    #[inline(always)]
    pub fn is_in(&self, row: usize, machine: &Machine, id: StateId) -> bool {
        let state = machine.state(id);
        (id.0..state.end.0).contains(&(self.int(machine.regions[state.region], row) as u32))
    }

    /// The active states that have none within them, in written order.
    pub fn leaves<'a>(&'a self, row: usize, machine: &'a Machine) -> impl Iterator<Item = StateId> + 'a {
        let deepest = machine
            .regions
            .iter()
            .filter_map(move |&leaf| u32::try_from(self.column(leaf)[row]).ok().map(StateId));
        deepest.filter(|&id| machine.state(id).children.is_empty())
    }

    /// Visits each active state once, in no useful order.
    pub fn each_state(&self, row: usize, machine: &Machine, mut visit: impl FnMut(StateId)) {
        for (region, &leaf) in machine.regions.iter().enumerate() {
            let mut next = u32::try_from(self.column(leaf)[row]).ok().map(StateId);
            while let Some(id) = next.filter(|&id| machine.state(id).region == region) {
                visit(id);
                next = machine.state(id).parent;
            }
        }
    }

    /// Appends a variable's value, as a list would hold it.
    pub fn read(&self, row: usize, variable: &Variable, words: &mut Vec<i32>) {
        for column in &variable.columns {
            match column.class {
                Class::Int => words.push(self.column(*column)[row]),
                Class::Float => words.extend(float_to_words(self.floats[column.index as usize][row])),
            }
        }
    }

    /// Sets a variable from the first of `words`, and gives the rest.
    pub fn write<'w>(&mut self, row: usize, variable: &Variable, mut words: &'w [i32]) -> &'w [i32] {
        for column in &variable.columns {
            match column.class {
                Class::Int => self.column_mut(*column)[row] = words[0],
                Class::Float => self.floats[column.index as usize][row] = float_from_words(words),
            }
            words = &words[column.class.size()..];
        }
        words
    }

    /// Makes a variable all zeros.
    pub fn clear(&mut self, row: usize, variable: &Variable) {
        for column in &variable.columns {
            match column.class {
                Class::Int => self.column_mut(*column)[row] = 0,
                Class::Float => self.floats[column.index as usize][row] = 0.0,
            }
        }
    }

    #[inline]
    pub fn forget_draws(&mut self) {
        for word in lanes(std::mem::take(&mut self.drawn).into()) {
            self.column_mut(Column::DRAWS)[word * LANES..][..LANES].fill(0);
        }
    }

    pub fn aside(&self, row: usize) -> Option<&Aside> {
        self.stirred.contains(row).then(|| self.asides.get(&self.number(row)))?
    }

    /// What the agent has aside, if it has anything.
    pub fn aside_mut(&mut self, row: usize) -> Option<&mut Aside> {
        let number = self.number(row);
        self.asides.get_mut(&number)
    }

    /// For putting something aside.
    pub fn stir(&mut self, row: usize) -> &mut Aside {
        self.stirred.insert(row);
        self.asides.entry(self.number(row)).or_default()
    }

    pub fn make_room(&mut self, rows: usize) {
        self.ints.make_room(rows);
        self.floats.make_room(rows);
    }

    /// Adds an agent that is in no state, and whose variables are all zeros.
    pub fn push(&mut self, machine: &Machine, number: i32) -> usize {
        let row = self.len;
        self.len += 1;
        self.make_room(self.len);
        (0..self.ints.columns()).for_each(|index| self.ints.set(index, row, 0));
        (0..self.floats.columns()).for_each(|index| self.floats.set(index, row, 0.0));
        machine.regions.iter().for_each(|&leaf| self.set_int(leaf, row, NO_STATE));
        self.set_int(Column::NUMBER, row, number);
        self.roll_call.stale.insert(row);
        row
    }

    fn note_moved_rows(&mut self, has_drawn: bool) {
        self.roll_call.members.clear();
        self.drawn = if has_drawn { (1 << (self.ints.rows() / LANES)) - 1 } else { 0 };
    }

    /// Takes over the agents of the chunk that follows this one, and leaves that empty.
    pub fn absorb(&mut self, next: &mut Chunk) {
        let (first, count) = (self.len, std::mem::take(&mut next.len));
        self.len += count;
        self.make_room(self.len);
        for (index, column) in self.ints.each_mut().enumerate() {
            column[first..][..count].copy_from_slice(&next.ints[index][..count]);
        }
        for (index, column) in self.floats.each_mut().enumerate() {
            column[first..][..count].copy_from_slice(&next.floats[index][..count]);
        }
        for (own, its) in [(&mut self.stopped, &mut next.stopped), (&mut self.stirred, &mut next.stirred)] {
            std::mem::take(its).rows().for_each(|row| own.insert(first + row));
        }
        self.note_moved_rows(self.drawn | next.drawn != 0);
        self.asides.append(&mut next.asides);
    }

    /// Drops the rows of those that are gone, keeping the others in order.
    pub fn sweep(&mut self) {
        let gone = std::mem::take(&mut self.gone);
        for row in (gone & self.stirred).rows() {
            self.asides.remove(&self.number(row));
        }
        if gone.count() < MANY_GONE {
            let ends = gone.rows().skip(1).chain([self.len]);
            for (dropped, (row, end)) in gone.rows().zip(ends).enumerate() {
                self.ints.each_mut().for_each(|column| column.copy_within(row + 1..end, row - dropped));
                self.floats.each_mut().for_each(|column| column.copy_within(row + 1..end, row - dropped));
            }
        } else {
            let mut kept = [0; CHUNK_ROWS];
            let count = (Selection::first(self.len) & !gone)
                .rows()
                .zip(&mut kept)
                .map(|(row, to)| *to = row as u16)
                .count();
            self.ints.each_mut().for_each(|column| keep_rows(column, &kept[..count]));
            self.floats.each_mut().for_each(|column| keep_rows(column, &kept[..count]));
        }
        for flags in [&mut self.stopped, &mut self.stirred] {
            for row in (std::mem::take(flags) & !gone).rows() {
                flags.insert(row - (gone & Selection::first(row)).count() as usize);
            }
        }
        self.len -= gone.count() as usize;
        self.note_moved_rows(self.drawn != 0);
    }

    /// Becomes a copy of another chunk, in the memory that it has.
    pub fn copy(&mut self, from: &Chunk) {
        let Chunk { len, drawn, ints, floats, stopped, gone, stirred, roll_call: _, asides } = from;
        self.roll_call.members.clear();
        (self.len, self.drawn, self.stopped, self.gone, self.stirred) =
            (*len, *drawn, *stopped, *gone, *stirred);
        self.ints.clone_from(ints);
        self.floats.clone_from(floats);
        self.asides.clone_from(asides);
    }

    /// About how much memory a copy takes.
    pub fn bytes(&self) -> usize {
        size_of::<Chunk>()
            + self.ints.bytes()
            + self.floats.bytes()
            + self.asides.values().map(Aside::bytes).sum::<usize>()
    }

    /// Becomes a copy of some of another chunk's columns.
    pub fn copy_columns(&mut self, from: &Chunk, columns: &[Column]) {
        self.len = from.len;
        self.make_room(from.len);
        for &Column { class, index } in columns {
            let (index, rows) = (index as usize, ..from.len);
            match class {
                Class::Int => self.ints[index][rows].copy_from_slice(&from.ints[index][rows]),
                Class::Float => self.floats[index][rows].copy_from_slice(&from.floats[index][rows]),
            }
        }
    }
}

fn keep_rows<T: Copy>(column: &mut [T], rows: &[u16]) {
    // With a length that is known, the loop needs no checks.
    if let Ok(column) = <&mut [T; CHUNK_ROWS]>::try_from(&mut *column) {
        return (0..CHUNK_ROWS)
            .zip(rows)
            .for_each(|(to, &from)| column[to] = column[usize::from(from) % CHUNK_ROWS]);
    }
    rows.iter().enumerate().for_each(|(to, &from)| column[to] = column[usize::from(from)]);
}
