//! The batch path's registers, which have a value for each row of a chunk, and how a kernel finds its operands.

use antics_compile::program::{Bank, Class, Reg, Registers, Spot};

use super::File;
use super::kernels::Operand;
use crate::data::chunk::Chunk;
use crate::data::selection::LANES;
use crate::data::slab::{Rest, Slab};

/// The registers and constants of one class.
pub struct Side<T> {
    pub registers: Slab<T>,
    /// One block for each.
    constants: Slab<T>,
}

/// Everywhere that an operand of one class may lie.
#[derive(Clone, Copy)]
pub struct Banks<'a, T> {
    registers: Rest<'a, T>,
    constants: &'a Slab<T>,
    columns: &'a Slab<T>,
    underfoot: &'a [T],
}

impl<'a, T: Copy + Default> Banks<'a, T> {
    #[inline(always)]
    pub fn at<const W: usize>(&self, Spot { bank, index, .. }: Spot) -> Operand<'a, T, W> {
        let values = match bank {
            Bank::Registers | Bank::Uniform => self.registers.column(index as usize),
            Bank::Constants => &self.constants[index as usize],
            Bank::Columns => &self.columns[index as usize],
            Bank::Underfoot => self.underfoot,
        };
        Operand::new(values, matches!(bank, Bank::Uniform | Bank::Constants))
    }
}

impl<T: Copy + Default> Side<T> {
    fn new(constants: &[T], registers: usize) -> Side<T> {
        let mut blocks = Slab::new(constants.len(), LANES);
        blocks.each_mut().zip(constants).for_each(|(block, &constant)| block.fill(constant));
        Side { registers: Slab::new(registers, 0), constants: blocks }
    }

    #[inline(always)]
    pub fn reading<'a>(&'a self, columns: &'a Slab<T>, underfoot: &'a [T]) -> Banks<'a, T> {
        Banks { registers: self.registers.all(), constants: &self.constants, columns, underfoot }
    }

    /// Lends one register for writing, and all else for reading.
    #[inline(always)]
    pub fn writing<'a>(
        &'a mut self,
        out: Spot,
        columns: &'a Slab<T>,
        underfoot: &'a [T],
    ) -> (&'a mut [T], Banks<'a, T>) {
        let (out, registers) = self.registers.lend(out.index as usize);
        (out, Banks { registers, constants: &self.constants, columns, underfoot })
    }

    /// As `writing`, for two registers and so many operands.
    #[inline(always)]
    pub fn writing_two<'a, const N: usize, const W: usize>(
        &'a mut self,
        outs: [Spot; 2],
        operands: [Spot; N],
        (columns, underfoot): (&'a Slab<T>, &'a [T]),
    ) -> ([&'a mut [T]; 2], [Operand<'a, T, W>; N]) {
        let register =
            |spot: Spot| matches!(spot.bank, Bank::Registers | Bank::Uniform).then_some(spot.index as usize);
        let (outs, read) =
            self.registers.lend_two(outs.map(|spot| spot.index as usize), operands.map(register));
        let others = Banks { registers: columns.all(), constants: &self.constants, columns, underfoot };
        let operand = |index: usize| match operands[index].bank {
            bank @ (Bank::Registers | Bank::Uniform) => Operand::new(read[index], bank == Bank::Uniform),
            _ => others.at(operands[index]),
        };
        (outs, std::array::from_fn(operand))
    }

    /// Two registers, by the numbers that the scalar path has for them.
    pub fn pair(&mut self, regs: [Reg; 2]) -> [&mut [T]; 2] {
        self.registers.lend_two(regs.map(|reg| reg as usize - self.constants.columns()), []).0
    }

    /// Puts one row's value into the register that it would have on the scalar path.
    #[inline(always)]
    fn fetch(&mut self, spot: Spot, reg: Reg, row: usize, columns: &Slab<T>, underfoot: &[T]) {
        let value = match spot.bank {
            Bank::Registers | Bank::Constants => return,
            Bank::Uniform => self.registers.get(spot.index as usize, 0),
            Bank::Columns => columns.get(spot.index as usize, row),
            Bank::Underfoot => underfoot[row],
        };
        self.set(reg, row, value);
    }

    #[inline(always)]
    pub fn get(&self, reg: Reg, row: usize) -> T {
        match (reg as usize).checked_sub(self.constants.columns()) {
            Some(index) => self.registers.get(index, row),
            None => self.constants.get(reg as usize, 0),
        }
    }

    #[inline(always)]
    pub fn set(&mut self, reg: Reg, row: usize, value: T) {
        self.registers.set(reg as usize - self.constants.columns(), row, value);
    }
}

pub struct Vectors {
    pub ints: Side<i32>,
    pub floats: Side<f64>,
    /// The tile under each agent that has asked.
    pub underfoot: Slab<i32>,
    /// Counts of draws: those in use, and as a rule found them.
    pub counts: Slab<i32>,
    pub draws: Slab<i32>,
}

impl Vectors {
    pub fn new(registers: &Registers) -> Vectors {
        Vectors {
            ints: Side::new(&registers.int_constants, registers.ints),
            floats: Side::new(&registers.float_constants, registers.floats),
            underfoot: Slab::new(1, 0),
            counts: Slab::new(1, 0),
            draws: Slab::new(1, 0),
        }
    }

    #[inline]
    pub fn make_room(&mut self, rows: usize) {
        if rows > self.draws.rows() {
            [&mut self.ints.registers, &mut self.underfoot, &mut self.counts, &mut self.draws]
                .into_iter()
                .for_each(|slab| slab.make_room(rows));
            self.floats.registers.make_room(rows);
        }
    }

    /// For an instruction that runs one agent at a time, and so reads only registers.
    #[inline(always)]
    pub fn fetch(&mut self, spot: Spot, reg: Reg, row: usize, own: &Chunk) {
        match spot.class {
            Class::Int => self.ints.fetch(spot, reg, row, &own.ints, &self.underfoot[0]),
            Class::Float => self.floats.fetch(spot, reg, row, &own.floats, &[]),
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
