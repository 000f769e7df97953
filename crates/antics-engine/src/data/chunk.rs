//! Up to about a thousand agents of one machine, in order of birth, as a column for each word.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use antics_compile::program::{
    Class, Column, Machine, NO_STATE, StateId, Variable, float_from_words, float_to_words,
};

use super::aside::Aside;
use super::selection::{LANES, Lanes, Selection};

/// What one step of a vector loop works on.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Block<T>(pub [T; LANES]);

/// A column, or a register of the batch path. It has only the blocks that its agents need.
#[derive(Default)]
pub struct Strip<T>(pub Vec<Block<T>>);

impl<T: Copy> Clone for Strip<T> {
    fn clone(&self) -> Self {
        Strip(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

impl<T: Copy + Default> Strip<T> {
    pub fn make_room(&mut self, rows: usize) {
        if self.0.len() * LANES < rows {
            self.0.resize(rows.div_ceil(LANES), Block([T::default(); LANES]));
        }
    }

    /// Moves `rows` down to start at `to`.
    fn shift(&mut self, rows: std::ops::Range<usize>, mut to: usize) {
        let mut from = rows.start;
        while from < rows.end {
            let count = (rows.end - from).min(LANES - from % LANES).min(LANES - to % LANES);
            let source = self.0[from / LANES];
            self.0[to / LANES].0[to % LANES..][..count].copy_from_slice(&source.0[from % LANES..][..count]);
            (from, to) = (from + count, to + count);
        }
    }
}

impl<T> Index<usize> for Strip<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, row: usize) -> &T {
        &self.0[row / LANES].0[row % LANES]
    }
}

impl<T> IndexMut<usize> for Strip<T> {
    #[inline(always)]
    fn index_mut(&mut self, row: usize) -> &mut T {
        &mut self.0[row / LANES].0[row % LANES]
    }
}

#[derive(Clone, Default)]
pub struct Chunk {
    pub len: usize,
    pub ints: Vec<Strip<i32>>,
    pub floats: Vec<Strip<f64>>,
    /// Those that have faulted. They keep their place, states and variables, and run no more code.
    pub stopped: Selection,
    /// Those that were despawned in this phase. Their rows go when it ends.
    pub gone: Selection,
    /// Those that have something aside, or may have a `done` or `fail` due. They decide one at a time.
    pub stirred: Selection,
    /// By the agent's number.
    pub asides: BTreeMap<i32, Aside>,
    /// Whether the counts of draws are back at 0 already, ahead of the end of the tick.
    pub is_rewound: bool,
}

impl Chunk {
    pub fn new(machine: &Machine) -> Chunk {
        Chunk {
            ints: vec![Strip::default(); machine.int_columns as usize],
            floats: vec![Strip::default(); machine.float_columns as usize],
            ..Chunk::default()
        }
    }

    #[inline(always)]
    pub fn column(&self, column: Column) -> &Strip<i32> {
        &self.ints[column.index as usize]
    }

    #[inline(always)]
    pub fn column_mut(&mut self, column: Column) -> &mut Strip<i32> {
        &mut self.ints[column.index as usize]
    }

    #[inline(always)]
    pub fn number(&self, row: usize) -> i32 {
        self.column(Column::NUMBER)[row]
    }

    #[inline(always)]
    pub fn pos(&self, row: usize) -> [i32; 2] {
        [self.column(Column::POS[0])[row], self.column(Column::POS[1])[row]]
    }

    pub fn set_pos(&mut self, row: usize, cell: [i32; 2]) {
        Column::POS.into_iter().zip(cell).for_each(|(column, value)| self.column_mut(column)[row] = value);
    }

    #[inline(always)]
    pub fn is_in(&self, row: usize, machine: &Machine, id: StateId) -> bool {
        let state = machine.state(id);
        (id.0..state.end.0).contains(&(self.column(machine.regions[state.region])[row] as u32))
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

    pub fn forget_draws(&mut self) {
        self.column_mut(Column::DRAWS).0.iter_mut().for_each(|block| block.0.fill(0));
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

    fn grow(&mut self) -> usize {
        (self.len, self.is_rewound) = (self.len + 1, false);
        self.ints.iter_mut().for_each(|column| column.make_room(self.len));
        self.floats.iter_mut().for_each(|column| column.make_room(self.len));
        self.len - 1
    }

    /// Adds an agent that is in no state, and whose variables are all zeros.
    pub fn push(&mut self, machine: &Machine, number: i32) -> usize {
        let row = self.grow();
        self.ints.iter_mut().for_each(|column| column[row] = 0);
        self.floats.iter_mut().for_each(|column| column[row] = 0.0);
        machine.regions.iter().for_each(|&leaf| self.column_mut(leaf)[row] = NO_STATE);
        self.column_mut(Column::NUMBER)[row] = number;
        row
    }

    /// Takes over the agents of the chunk that follows this one.
    pub fn absorb(&mut self, next: &mut Chunk) {
        for from in 0..next.len {
            let row = self.grow();
            self.ints.iter_mut().zip(&next.ints).for_each(|(column, next)| column[row] = next[from]);
            self.floats.iter_mut().zip(&next.floats).for_each(|(column, next)| column[row] = next[from]);
            if next.stopped.contains(from) {
                self.stopped.insert(row);
            }
            if next.stirred.contains(from) {
                self.stirred.insert(row);
            }
        }
        self.asides.append(&mut next.asides);
    }

    /// Drops the rows of those that are gone, keeping the others in order.
    pub fn sweep(&mut self) {
        let gone = std::mem::take(&mut self.gone);
        for row in (gone & self.stirred).rows() {
            self.asides.remove(&self.number(row));
        }
        let ends = gone.rows().skip(1).chain([self.len]);
        for (dropped, (row, end)) in gone.rows().zip(ends).enumerate() {
            self.ints.iter_mut().for_each(|column| column.shift(row + 1..end, row - dropped));
            self.floats.iter_mut().for_each(|column| column.shift(row + 1..end, row - dropped));
        }
        for flags in [&mut self.stopped, &mut self.stirred] {
            for row in (std::mem::take(flags) & !gone).rows() {
                flags.insert(row - (gone & Selection::first(row)).count() as usize);
            }
        }
        self.len -= gone.count() as usize;
    }

    /// Becomes a copy of another chunk, in the memory that it has.
    pub fn copy(&mut self, from: &Chunk) {
        let Chunk { len, ints, floats, stopped, gone, stirred, asides, is_rewound } = from;
        (self.len, self.stopped, self.gone, self.stirred, self.is_rewound) =
            (*len, *stopped, *gone, *stirred, *is_rewound);
        self.ints.clone_from(ints);
        self.floats.clone_from(floats);
        self.asides.clone_from(asides);
    }

    /// About how much memory a copy takes.
    pub fn bytes(&self) -> usize {
        let ints = self.ints.iter().map(|column| size_of_val(column) + size_of_val(&column.0[..]));
        let floats = self.floats.iter().map(|column| size_of_val(column) + size_of_val(&column.0[..]));
        size_of::<Chunk>() + ints.chain(floats).chain(self.asides.values().map(Aside::bytes)).sum::<usize>()
    }

    /// Becomes a copy of some of another chunk's columns.
    pub fn copy_columns(&mut self, from: &Chunk, columns: &[Column]) {
        self.len = from.len;
        for &Column { class, index } in columns {
            match class {
                Class::Int => self.ints[index as usize].clone_from(&from.ints[index as usize]),
                Class::Float => self.floats[index as usize].clone_from(&from.floats[index as usize]),
            }
        }
    }
}
