//! Turns drafts into routines: drops what is not needed, and fits their values into few registers.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::draft::{Draft, Line, Word};
use crate::program::{
    Class, Instruction, IntOp, MessageOp, Op, REJECT, Reg, Registers, Routine, SharedOp, TestOp,
};

pub(super) fn assemble(mut drafts: Vec<Draft>) -> (Vec<Routine>, Registers) {
    let mut registers = Registers::default();
    let mut constants = BTreeMap::new();
    for draft in &mut drafts {
        draft.forward_copies();
        draft.drop_unused();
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

impl Op {
    /// How many of its first registers it changes in place.
    fn variables(self) -> usize {
        match self {
            Op::Step | Op::Confine => 2,
            Op::Set(_)
            | Op::Loop(_)
            | Op::Put(..)
            | Op::Push { .. }
            | Op::Extend
            | Op::Remove(_)
            | Op::Show { .. } => 1,
            _ => 0,
        }
    }

    /// Whether it does nothing but write its first register, and cannot fault.
    fn only_writes(self) -> bool {
        match self {
            Op::Int(op) => {
                matches!(op, IntOp::Min | IntOp::Max | IntOp::And | IntOp::Sign | IntOp::Compare(_))
            }
            Op::Float(op) => !op.divides(),
            Op::Compare(_) | Op::ToFloat | Op::Copy(_) | Op::Set(_) | Op::Select(_) => true,
            Op::Load(_) | Op::LoadWorld(_) | Op::Alive(_) | Op::Now | Op::Item(..) => true,
            _ => false,
        }
    }

    fn operands(self) -> Option<usize> {
        match self {
            Op::Show { operands, .. }
            | Op::Push { operands }
            | Op::Probe { operands, .. }
            | Op::Defer { operands, .. }
            | Op::Sense { operands, .. }
            | Op::Shared(SharedOp::Spawn { operands, .. })
            | Op::Message(
                MessageOp::Send { operands, .. }
                | MessageOp::Raise { operands, .. }
                | MessageOp::Command { operands, .. }
                | MessageOp::Start { operands, .. },
            )
            | Op::Test(
                TestOp::Answer { operands, .. }
                | TestOp::Did { operands, .. }
                | TestOp::Witness { operands, .. },
            ) => Some(operands as usize),
            _ => None,
        }
    }

    pub(super) fn target(&mut self) -> Option<&mut u32> {
        match self {
            Op::Jump(to) | Op::Unless(_, to) | Op::UnlessIn(_, to) | Op::Loop(to) if *to != REJECT => {
                Some(to)
            }
            _ => None,
        }
    }
}

/// The first and last line on which a register holds something.
#[derive(Clone, Copy)]
struct Life {
    class: Class,
    first: usize,
    last: usize,
}

impl Draft {
    /// Visits every word, with the line that mentions it.
    fn each_word(&mut self, mut visit: impl FnMut(usize, &mut Word)) {
        self.inputs.iter_mut().for_each(|word| visit(0, word));
        for (at, line) in self.lines.iter_mut().enumerate() {
            let operands = line.op.operands().map_or(&mut [][..], |index| &mut self.operands[index]);
            line.words.iter_mut().chain(operands).for_each(|word| visit(at, word));
        }
        self.outputs.iter_mut().for_each(|word| visit(self.lines.len(), word));
    }

    /// A value that is needed on both sides of a loop's edge lives throughout the loop.
    fn lives(&mut self) -> Vec<Option<Life>> {
        let mut lives = vec![None::<Life>; self.registers as usize];
        self.each_word(|at, word| {
            if let Word::Reg(class, reg) = *word {
                lives[reg as usize].get_or_insert(Life { class, first: at, last: at }).last = at;
            }
        });
        // Each loop as its first line, its last, and the loop round it; and each line's innermost loop.
        let mut loops: Vec<(usize, usize, Option<usize>)> = Vec::new();
        let mut innermost = vec![None; self.lines.len() + 1];
        let mut open = None;
        for (at, line) in self.lines.iter().enumerate().rev() {
            while let Some((_, _, outer)) =
                open.map(|index: usize| loops[index]).filter(|(first, ..)| *first > at)
            {
                open = outer;
            }
            if let Op::Loop(top) = line.op {
                loops.push((self.labels[top as usize] as usize, at, open));
                open = Some(loops.len() - 1);
            }
            innermost[at] = open;
        }
        let round = |at: usize| {
            std::iter::successors(innermost[at], |&index| loops[index].2)
                .map(|index| (loops[index].0, loops[index].1))
        };
        for life in lives.iter_mut().flatten() {
            let Life { first, last, .. } = *life;
            life.last = round(last).filter(|(top, _)| *top > first).last().map_or(last, |(_, end)| end);
            life.first = round(first).filter(|(_, end)| *end < last).last().map_or(first, |(top, _)| top);
        }
        lives
    }

    /// Reads a variable itself in place of a copy, where it does not change while the copy is needed.
    fn forward_copies(&mut self) {
        let lives = self.lives();
        let mut changes = vec![Vec::new(); lives.len()];
        for (at, line) in self.lines.iter().enumerate() {
            for word in line.words.iter().take(line.op.variables()) {
                if let Word::Reg(_, reg) = word {
                    changes[*reg as usize].push(at);
                }
            }
        }
        let mut originals = vec![None; lives.len()];
        for (at, line) in self.lines.iter_mut().enumerate() {
            let (Op::Copy(_), &[Word::Reg(_, copy), original @ Word::Reg(_, reg)]) =
                (line.op, &line.words[..])
            else {
                continue;
            };
            let changes = &changes[reg as usize];
            let next_change = changes.get(changes.partition_point(|&change| change < at));
            if next_change.zip(lives[copy as usize]).is_none_or(|(&change, life)| change > life.last) {
                originals[copy as usize] = Some(original);
                line.cancel();
            }
        }
        self.each_word(|_, word| {
            if let Word::Reg(_, reg) = *word {
                *word = originals[reg as usize].unwrap_or(*word);
            }
        });
        self.retain(&self.lines.iter().map(|line| !line.is_cancelled()).collect::<Vec<_>>());
    }

    fn drop_unused(&mut self) {
        let index = |word: &Word| if let Word::Reg(_, reg) = word { Some(*reg as usize) } else { None };
        let mut reads = vec![0_u32; self.registers as usize];
        self.each_word(|_, word| index(word).into_iter().for_each(|reg| reads[reg] += 1));
        let written = |line: &Line| line.words.first().and_then(index).filter(|_| line.op.only_writes());
        self.lines.iter().filter_map(written).for_each(|reg| reads[reg] -= 1);
        let mut kept = vec![true; self.lines.len()];
        for (at, line) in self.lines.iter().enumerate().rev() {
            if written(line).is_some_and(|reg| reads[reg] == 0) {
                kept[at] = false;
                line.words[1..].iter().filter_map(index).for_each(|reg| reads[reg] -= 1);
            }
        }
        self.retain(&kept);
    }

    fn retain(&mut self, kept: &[bool]) {
        let mut before = vec![0];
        kept.iter().for_each(|&kept| before.push(before[before.len() - 1] + u32::from(kept)));
        self.labels.iter_mut().for_each(|label| *label = before[*label as usize]);
        let mut kept = kept.iter();
        self.lines.retain(|_| kept.next() == Some(&true));
    }

    /// Gives each value a register that is free for all its life, counting from 0 in each class.
    fn allocate(&mut self, registers: &mut Registers) -> Vec<Reg> {
        let lives = self.lives();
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
        let places = self.allocate(registers);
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
        Routine {
            code: self.lines.iter().map(instruction).collect(),
            spans: self.lines.iter().map(|line| line.span).collect(),
            operands: self.operands.iter().map(with_classes).collect(),
            inputs: with_classes(&self.inputs),
            outputs: with_classes(&self.outputs),
            input_types: self.input_types,
        }
    }
}
