//! The batch path's registers, which have a value for each row of a chunk, and how a kernel finds its operands.

use std::cell::Cell;

use antics_compile::program::{Bank, Class, Reg, Registers, Spot};
use fearless_simd::prelude::*;

use super::File;
use super::simd::{Element, OCTET};
use crate::data::chunk::Chunk;
use crate::data::selection::LANES;
use crate::data::slab::{Octets, Slab};

/// The values of the rows that one word of a selection stands for, in `N` octets.
#[derive(Clone, Copy)]
pub struct Block<'a, T, const N: usize>(&'a [Cell<[T; OCTET]>; N]);

impl<'a, T: Element, const N: usize> Block<'a, T, N> {
    #[inline(always)]
    pub fn load<S: Simd>(self, simd: S, octet: usize) -> T::Vector<S> {
        T::Vector::<S>::load_array(simd, self.0[octet].get())
    }

    #[inline(always)]
    pub fn store<S: Simd>(self, octet: usize, values: T::Vector<S>) {
        self.0[octet].set(values.to_array());
    }

    pub fn octets(self) -> impl Iterator<Item = [T; OCTET]> {
        self.0.iter().map(Cell::get)
    }

    #[inline(always)]
    pub fn lane(self, lane: usize) -> &'a Cell<T> {
        &self.0[lane / OCTET % N].as_array_of_cells()[lane % OCTET]
    }
}

/// A value for each row. One that is the same for all has a single block.
#[derive(Clone, Copy)]
pub struct Operand<'a, T> {
    bank: &'a [Cell<[T; OCTET]>],
    first: usize,
    /// How many octets apart its blocks are.
    pace: usize,
}

impl<'a, T> Operand<'a, T> {
    #[inline(always)]
    pub fn new(Octets { all, stride }: Octets<'a, T>, index: usize, is_uniform: bool) -> Self {
        Operand { bank: all, first: index * stride, pace: if is_uniform { 0 } else { LANES / OCTET } }
    }

    #[inline(always)]
    pub fn block<const N: usize>(self, word: usize) -> Block<'a, T, N> {
        let first = (self.first + word * self.pace) as u32 as usize;
        Block(self.bank[first..first + N].try_into().expect("it has that length"))
    }
}

/// Everywhere that an operand of one class may lie, in the order of [`Bank`].
pub struct Banks<'a, T>([Octets<'a, T>; 5]);

impl<'a, T: Copy> Banks<'a, T> {
    #[inline(always)]
    pub fn at(&self, Spot { bank, index, .. }: Spot) -> Operand<'a, T> {
        Operand::new(self.0[bank as usize], index as usize, matches!(bank, Bank::Uniform | Bank::Constants))
    }

    #[inline(always)]
    pub fn column(&self, index: u32) -> Operand<'a, T> {
        Operand::new(self.0[Bank::Columns as usize], index as usize, false)
    }

    /// One of the columns of [`Side::extras`].
    #[inline(always)]
    pub fn extra(&self, index: usize) -> Operand<'a, T> {
        Operand::new(self.0[Bank::Underfoot as usize], index, false)
    }
}

/// The int `extras`: the tile under each agent that has asked; counts of draws that are in use; and those as a rule
/// found them.
pub const UNDERFOOT: usize = 0;
pub const COUNTS: usize = 1;
pub const NOTED_COUNTS: usize = 2;

/// The registers and constants of one class.
pub struct Side<T> {
    pub registers: Slab<T>,
    /// One block for each.
    constants: Slab<T>,
    pub extras: Slab<T>,
}

impl<T: Copy + Default> Side<T> {
    fn new(constants: &[T], registers: usize, extras: usize) -> Side<T> {
        let mut blocks = Slab::new(constants.len(), LANES);
        blocks.each_mut().zip(constants).for_each(|(block, &constant)| block.fill(constant));
        Side { registers: Slab::new(registers, 0), constants: blocks, extras: Slab::new(extras, 0) }
    }

    #[inline(always)]
    pub fn banks<'a>(&'a mut self, columns: &'a mut Slab<T>) -> Banks<'a, T> {
        let registers = self.registers.octets();
        Banks([registers, registers, self.constants.octets(), columns.octets(), self.extras.octets()])
    }

    fn make_room(&mut self, rows: usize) {
        self.registers.make_room(rows);
        self.extras.make_room(rows);
    }

    /// A register, by the number that the scalar path has for it.
    pub fn register(&mut self, reg: Reg) -> &mut [T] {
        &mut self.registers[reg as usize - self.constants.columns()]
    }

    /// Puts one row's value into the register that it would have on the scalar path.
    #[inline(always)]
    fn fetch(&mut self, spot: Spot, reg: Reg, row: usize, columns: &Slab<T>) {
        let value = match spot.bank {
            Bank::Registers | Bank::Constants => return,
            Bank::Uniform => self.registers.get(spot.index as usize, 0),
            Bank::Columns => columns.get(spot.index as usize, row),
            Bank::Underfoot => self.extras.get(UNDERFOOT, row),
        };
        self.set(reg, row, value);
    }

    #[inline(always)]
    fn get(&self, reg: Reg, row: usize) -> T {
        match (reg as usize).checked_sub(self.constants.columns()) {
            Some(index) => self.registers.get(index, row),
            None => self.constants.get(reg as usize, 0),
        }
    }

    #[inline(always)]
    fn set(&mut self, reg: Reg, row: usize, value: T) {
        self.registers.set(reg as usize - self.constants.columns(), row, value);
    }
}

pub struct Vectors {
    pub ints: Side<i32>,
    pub floats: Side<f64>,
}

impl Vectors {
    pub fn new(registers: &Registers) -> Vectors {
        Vectors {
            ints: Side::new(&registers.int_constants, registers.ints, NOTED_COUNTS + 1),
            floats: Side::new(&registers.float_constants, registers.floats, 0),
        }
    }

    #[inline]
    pub fn make_room(&mut self, rows: usize) {
        if rows > self.ints.extras.rows() {
            self.ints.make_room(rows);
            self.floats.make_room(rows);
        }
    }

    /// For an instruction that runs one agent at a time, and so reads only registers.
    #[inline(always)]
    pub fn fetch(&mut self, spot: Spot, reg: Reg, row: usize, own: &Chunk) {
        match spot.class {
            Class::Int => self.ints.fetch(spot, reg, row, &own.ints),
            Class::Float => self.floats.fetch(spot, reg, row, &own.floats),
        }
    }
}

/// One row of the registers.
pub struct Row<'v>(pub &'v mut Vectors, pub usize);

impl File for Row<'_> {
    #[inline(always)]
    fn int(&self, reg: Reg) -> i32 {
        self.0.ints.get(reg, self.1)
    }

    #[inline(always)]
    fn float(&self, reg: Reg) -> f64 {
        self.0.floats.get(reg, self.1)
    }

    #[inline(always)]
    fn set_int(&mut self, reg: Reg, value: i32) {
        self.0.ints.set(reg, self.1, value);
    }

    #[inline(always)]
    fn set_float(&mut self, reg: Reg, value: f64) {
        self.0.floats.set(reg, self.1, value);
    }
}
