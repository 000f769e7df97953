//! Turns drafts into routines: fits their values into few registers.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::draft::{Draft, Line, Word};
use super::lives::Life;
use crate::program::{Bank, Class, Instruction, Reg, Registers, Routine, Spot};

pub(super) fn assemble(mut drafts: Vec<Draft>) -> (Vec<Routine>, Registers) {
    let mut registers = Registers::default();
    let mut constants = BTreeMap::new();
    for draft in &mut drafts {
        draft.prune();
        draft.each_word(|_, word| {
            let Some(key) = constant_key(*word) else { return };
            constants.entry(key).or_insert_with(|| match *word {
                Word::Float(float) => push(&mut registers.float_constants, float),
                _ => push(&mut registers.int_constants, key.1 as i32),
            });
        });
    }
    let routines = drafts.into_iter().map(|draft| draft.finish(&constants, &mut registers)).collect();
    (routines, registers)
}

fn push<T>(list: &mut Vec<T>, item: T) -> Reg {
    list.push(item);
    list.len() as Reg - 1
}

fn constant_key(word: Word) -> Option<(Class, u64)> {
    match word {
        Word::Int(int) => Some((Class::Int, int as u64)),
        Word::Float(float) => Some((Class::Float, float.to_bits())),
        Word::Reg(..) => None,
    }
}

impl Draft {
    /// Gives each value a register that is free for all its life, counting from 0 in each class.
    fn allocate(lives: &[Option<Life>], registers: &mut Registers) -> Vec<Reg> {
        let mut order: Vec<(usize, Life)> =
            lives.iter().enumerate().filter_map(|(reg, life)| Some((reg, (*life)?))).collect();
        order.sort_by_key(|(_, life)| life.first);
        let mut places = vec![0; lives.len()];
        let mut taken: [BinaryHeap<Reverse<(usize, Reg)>>; 2] = Default::default();
        for (reg, life) in order {
            let taken = &mut taken[life.class as usize];
            places[reg] = match taken.peek() {
                Some(&Reverse((last, place))) if last < life.first => {
                    taken.pop();
                    place
                }
                _ => taken.len() as Reg,
            };
            taken.push(Reverse((life.last, places[reg])));
        }
        registers.ints = registers.ints.max(taken[Class::Int as usize].len());
        registers.floats = registers.floats.max(taken[Class::Float as usize].len());
        places
    }

    fn finish(mut self, constants: &BTreeMap<(Class, u64), Reg>, registers: &mut Registers) -> Routine {
        let lives = self.lives();
        let places = Self::allocate(&lives, registers);
        let after_constants = [registers.int_constants.len() as Reg, registers.float_constants.len() as Reg];
        let place = |word: &Word| match (*word, constant_key(*word)) {
            (Word::Reg(class, reg), _) => after_constants[class as usize] + places[reg as usize],
            (_, key) => key.map_or(0, |key| constants[&key]),
        };
        let with_classes = |words: &Vec<Word>| words.iter().map(|word| (word.class(), place(word))).collect();
        let instruction = |line: &Line| {
            let mut op = line.op;
            if let Some(target) = op.target() {
                *target = self.labels[*target as usize];
            }
            Instruction { op, regs: std::array::from_fn(|index| line.words.get(index).map_or(0, place)) }
        };
        let spot = |word: Word| match word.register() {
            Some(reg) => Spot { bank: Bank::Registers, class: word.class(), index: places[reg] },
            None => Spot { bank: Bank::Constants, class: word.class(), index: place(&word) },
        };
        Routine {
            batch: self.for_batches(&lives, spot),
            code: self.lines.iter().map(instruction).collect(),
            spans: self.lines.iter().map(|line| line.span).collect(),
            operands: self.operands.iter().map(with_classes).collect(),
            inputs: with_classes(&self.inputs),
            outputs: with_classes(&self.outputs),
            input_types: self.input_types,
        }
    }
}
