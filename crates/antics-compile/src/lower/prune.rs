//! Drops the lines of a draft that it can do without.

use std::collections::VecDeque;

use super::draft::{Draft, Line, Word};
use crate::program::{Comparison, Op};

/// How many earlier values a new one is compared with.
const RECALLED: usize = 16;

impl Draft {
    pub fn prune(&mut self) {
        self.forward_copies();
        self.share_repeats();
        self.drop_unused();
        self.fuse_branches();
    }

    /// For each line, whether some jump leads there.
    fn targets(&self) -> Vec<bool> {
        let mut is_target = vec![false; self.lines.len() + 1];
        for label in self.lines.iter().filter_map(|line| { line.op }.target().copied()) {
            is_target[self.labels[label as usize] as usize] = true;
        }
        is_target
    }

    /// What has just been worked out, with no way round that and nothing changed since, is not worked out again.
    fn share_repeats(&mut self) {
        let (is_target, is_variable) = (self.targets(), self.variables());
        let (mut originals, mut kept) = (vec![None; self.registers as usize], vec![true; self.lines.len()]);
        let mut recent = VecDeque::<usize>::new();
        for at in 0..self.lines.len() {
            for word in &mut self.lines[at].words {
                *word = word.register().and_then(|reg| originals[reg]).unwrap_or(*word);
            }
            let line = &self.lines[at];
            let is_pure =
                matches!(line.op, Op::Int(_) | Op::Load(_) | Op::LoadWorld(_) | Op::Now | Op::ToFloat);
            if is_target[at]
                || !(is_pure || line.op.only_writes() || matches!(line.op, Op::Unless(..) | Op::Open))
            {
                recent.clear();
            }
            if !is_pure || line.words.iter().filter_map(|word| word.register()).any(|reg| is_variable[reg]) {
                continue;
            }
            let mut earlier = recent.iter().map(|&earlier| &self.lines[earlier]);
            match (
                earlier.find(|earlier| earlier.op == line.op && earlier.words[1..] == line.words[1..]),
                line.words[0].register(),
            ) {
                (Some(earlier), Some(reg)) => (originals[reg], kept[at]) = (Some(earlier.words[0]), false),
                _ => {
                    recent.truncate(RECALLED - 1);
                    recent.push_front(at);
                }
            }
        }
        self.each_word(|_, word| *word = word.register().and_then(|reg| originals[reg]).unwrap_or(*word));
        self.retain(&kept);
    }

    /// A test whose only use is the jump just after it becomes one with that jump.
    fn fuse_branches(&mut self) {
        let (mentions, mut kept) = (self.mentions(), vec![true; self.lines.len()]);
        let is_target = self.targets();
        for at in (1..self.lines.len()).filter(|&at| !is_target[at]) {
            let (test, jump) = (&self.lines[at - 1], &self.lines[at]);
            let (
                Op::Unless(comparison @ (Comparison::Equal | Comparison::NotEqual), to),
                &[truth @ Word::Reg(_, reg), Word::Int(0)],
            ) = (jump.op, &jump.words[..])
            else {
                continue;
            };
            let jumps_if = comparison == Comparison::Equal;
            let op = match test.op {
                _ if test.words.first() != Some(&truth) || mentions[reg as usize] != 2 => continue,
                Op::Compare(comparison) => Op::IfFloats(comparison, jumps_if, to),
                Op::Open => Op::IfOpen(jumps_if, to),
                _ => continue,
            };
            self.lines[at] = Line { op, words: test.words[1..].to_vec(), span: test.span };
            kept[at - 1] = false;
        }
        self.retain(&kept);
    }

    fn mentions(&mut self) -> Vec<u32> {
        let mut mentions = vec![0; self.registers as usize];
        self.each_word(|_, word| word.register().into_iter().for_each(|reg| mentions[reg] += 1));
        mentions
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
        let (index, mut reads) = (|word: &Word| word.register(), self.mentions());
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
}
