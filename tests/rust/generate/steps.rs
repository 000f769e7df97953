//! Random trees of steps, and their text. They use a machine's `id` and its counter `n`.

use std::fmt::{self, Display};

use fastrand::Rng;

/// Holds while `(time + id + n) % period < share`.
#[derive(Clone, Copy)]
pub struct Condition {
    pub period: u32,
    pub share: u32,
}

/// Each `usize` names a line, a task's step, a block or a local.
pub enum Step {
    /// With the locals in sight.
    Print(usize, Vec<usize>),
    Count,
    /// Keeps `n` in a local.
    Let(usize),
    /// For `(n + this) % 4` ticks.
    Wait(u32),
    Until(Condition),
    Require(Condition),
    /// Its value is kept in a local.
    Task(usize),
    Break,
    Continue,
    Return,
    Sequence(Vec<Step>),
    First(Vec<Step>),
    All(Vec<Step>),
    Race(Vec<Step>),
    While(Condition, Box<Step>),
    Timeout(u32, Box<Step>),
    Try(Box<Step>),
    Committed(Box<Step>),
    Forever(usize, Box<Step>),
    For(usize, Items, Box<Step>),
    If(Condition, Box<[Step; 2]>),
    /// On `n % 2`.
    Match(Box<[Step; 2]>),
}

#[derive(Clone, Copy)]
pub enum Items {
    /// `repeat n % 3`, which has no local.
    Times,
    /// `0..<n % 3`
    Range,
    /// `[n, id]`
    List,
}

/// Which of `break`, `continue` and `return` may be written.
#[derive(Clone, Copy)]
struct Leaps {
    in_loop: bool,
    may_return: bool,
}

impl Leaps {
    const OUTERMOST: Leaps = Leaps { in_loop: false, may_return: true };
    const BRANCH: Leaps = Leaps { in_loop: false, may_return: false };
}

struct Writer {
    rng: Rng,
    names: usize,
    locals: Vec<usize>,
}

pub fn tree(seed: u64) -> Step {
    Writer { rng: Rng::with_seed(seed), names: 0, locals: Vec::new() }
        .block(1 + seed as u32 % 4, Leaps::OUTERMOST)
}

impl Writer {
    fn condition(&mut self) -> Condition {
        let period = self.rng.u32(2..9);
        Condition { period, share: self.rng.u32(1..period).max(self.rng.u32(1..period)) }
    }

    fn block(&mut self, depth: u32, leaps: Leaps) -> Step {
        let outer = self.locals.len();
        let steps = (0..self.rng.u32(1..4)).map(|_| self.step(depth, leaps)).collect();
        self.locals.truncate(outer);
        Step::Sequence(steps)
    }

    fn branches(&mut self, depth: u32, leaps: Leaps) -> Vec<Step> {
        let (outer, count) = (self.locals.len(), self.rng.u32(1..4));
        let branch = |_| {
            let step = if self.rng.bool() { self.step(depth, leaps) } else { self.block(depth, leaps) };
            self.locals.truncate(outer);
            step
        };
        (0..count).map(branch).collect()
    }

    fn leaf(&mut self, name: usize, leaps: Leaps) -> Step {
        match self.rng.u32(..15) {
            0 | 1 => Step::Count,
            2..=4 => Step::Wait(self.rng.u32(..4)),
            5 => Step::Until(self.condition()),
            6 => Step::Require(self.condition()),
            7..=9 => {
                self.locals.push(name);
                if self.rng.u32(..3) == 0 { Step::Let(name) } else { Step::Task(name) }
            }
            10 | 11 if leaps.in_loop || leaps.may_return => {
                let leap = match self.rng.u32(..5) {
                    0 | 1 if leaps.in_loop => Step::Break,
                    n if leaps.in_loop && (n < 4 || !leaps.may_return) => Step::Continue,
                    _ => Step::Return,
                };
                Step::If(self.condition(), Box::new([vec![leap], Vec::new()].map(Step::Sequence)))
            }
            _ => Step::Print(name, self.locals.clone()),
        }
    }

    fn step(&mut self, depth: u32, leaps: Leaps) -> Step {
        self.names += 1;
        let name = self.names;
        let Some(d) = depth.checked_sub(1).filter(|_| self.rng.u32(..5) < 3) else {
            return self.leaf(name, leaps);
        };
        match self.rng.u32(..12) {
            0 => Step::First(self.branches(d, leaps)),
            1 => Step::All(self.branches(d, Leaps::BRANCH)),
            2 => Step::Race(self.branches(d, Leaps::BRANCH)),
            3 => Step::While(self.condition(), self.block(d, leaps).into()),
            4 => Step::Timeout(self.rng.u32(..7), self.block(d, leaps).into()),
            5 => Step::Try(self.block(d, leaps).into()),
            6 | 7 => Step::Committed(self.block(d, leaps).into()),
            8 => Step::Forever(name, self.block(d, Leaps { in_loop: true, ..leaps }).into()),
            9 => {
                let (items, outer) =
                    ([Items::Times, Items::Range, Items::List][self.rng.usize(..3)], self.locals.len());
                self.locals.extend((!matches!(items, Items::Times)).then_some(name));
                let body = self.block(d, Leaps { in_loop: true, ..leaps });
                self.locals.truncate(outer);
                Step::For(name, items, body.into())
            }
            10 => Step::If(self.condition(), [(); 2].map(|()| self.block(d, leaps)).into()),
            _ => Step::Match([(); 2].map(|()| self.block(d, leaps)).into()),
        }
    }
}

impl Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "(int(time) + id + n) % {} < {}", self.period, self.share)
    }
}

impl Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let lines = |steps: &[Step]| {
            let text: String = steps.iter().map(|step| format!("\n{step}")).collect();
            format!("{{{}\n}}", text.replace('\n', "\n  "))
        };
        match self {
            Step::Print(name, locals) => {
                write!(
                    f,
                    "print({name}{})",
                    String::from_iter(locals.iter().map(|local| format!(", v{local}")))
                )
            }
            Step::Count => write!(f, "n += 1"),
            Step::Let(name) => write!(f, "let v{name} = n"),
            Step::Wait(more) => write!(f, "wait ((n + {more}) % 4) ticks"),
            Step::Until(condition) => write!(f, "wait until {condition}"),
            Step::Require(condition) => write!(f, "require {condition}"),
            Step::Task(name) => write!(f, "let v{name} = work({name})"),
            Step::Break => write!(f, "break"),
            Step::Return => write!(f, "return"),
            Step::Continue => write!(f, "continue"),
            Step::Sequence(steps) => write!(f, "{}", lines(steps)),
            Step::First(branches) => write!(f, "first {}", lines(branches)),
            Step::All(branches) => write!(f, "all {}", lines(branches)),
            Step::Race(branches) => write!(f, "race {}", lines(branches)),
            Step::While(condition, body) => write!(f, "while {condition} {body}"),
            Step::Timeout(ticks, body) => write!(f, "timeout {ticks} ticks {body}"),
            Step::Try(body) => write!(f, "try {body}"),
            Step::Committed(body) => write!(f, "committed {body}"),
            Step::Forever(_, body) => write!(f, "repeat {body}"),
            Step::For(_, Items::Times, body) => write!(f, "repeat n % 3 {body}"),
            Step::For(name, Items::Range, body) => write!(f, "for v{name} in 0..<n % 3 {body}"),
            Step::For(name, Items::List, body) => write!(f, "for v{name} in [n, id] {body}"),
            Step::If(condition, arms) => write!(f, "if {condition} {} else {}", arms[0], arms[1]),
            Step::Match(arms) => write!(f, "match n % 2 {{\n0 -> {}\n_ -> {}\n}}", arms[0], arms[1]),
        }
    }
}
