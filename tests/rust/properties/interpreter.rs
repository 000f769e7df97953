//! What the manual says that a `do` does, as a plain walk over its tree.

use std::collections::BTreeMap;

use super::Seen;
use crate::generate::steps::{Condition, Items, Step};

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Running,
    Done,
    Failed,
    Break,
    Continue,
    Return,
}

/// How the host answers an agent's nth task: after how many ticks, and whether it succeeds. Its value is `nth`.
pub fn answer(id: u32, nth: u32) -> (u32, bool) {
    (1 + (id + nth * nth) % 4, (id + nth) % 5 < 4)
}

/// The progress of a step that has started.
#[derive(Default)]
pub struct Run {
    /// Which of its steps, arms or items it has reached.
    at: Option<usize>,
    items: Vec<u32>,
    wait: Option<u32>,
    timeout: Option<u32>,
    /// Its step's name, its number, and the tick on which the answer is there.
    task: Option<(usize, u32, u32)>,
    has_ended: bool,
    /// Whether it is a `committed` block whose steps are running, and whether it has paused before those.
    is_committed: bool,
    has_yielded: bool,
    /// How a `committed` block ended, while it pauses.
    paused: Option<Outcome>,
    inner: Vec<Run>,
}

impl Run {
    fn child(&mut self, index: usize) -> &mut Run {
        self.inner.resize_with(self.inner.len().max(index + 1), Run::default);
        &mut self.inner[index]
    }
}

#[derive(Default)]
pub struct Agent {
    pub id: u32,
    pub now: u32,
    /// How long pushes have kept its `do`, which a `timeout` does not count.
    pub away: u32,
    pub log: Vec<String>,
    pub seen: Seen,
    n: u32,
    tasks: u32,
    locals: BTreeMap<usize, u32>,
    /// When each endless `repeat` last began a pass.
    passes: BTreeMap<usize, u32>,
    /// When a `committed` block last held a rule back, since one last began; and whether one is round this step.
    held: Option<u32>,
    in_committed: bool,
}

impl Agent {
    pub fn new(id: u32) -> Agent {
        Agent { id, ..Agent::default() }
    }

    pub fn say(&mut self, text: &str) {
        self.log.push(format!("{}: {text}", self.now));
    }

    fn holds(&self, condition: Condition) -> bool {
        (self.now + self.id + self.n) % condition.period < condition.share
    }

    /// Whether a rule that would leave the state is held back.
    pub fn holds_back(&mut self, run: &mut Run) -> bool {
        if run.is_committed {
            self.held = Some(self.now);
        }
        run.is_committed || run.inner.iter_mut().any(|run| self.holds_back(run))
    }

    /// Aborts the tasks that have no answer yet. They and the waits start again if the run goes on.
    pub fn interrupt(&mut self, run: &mut Run) {
        run.wait = None;
        if let Some((name, ..)) = run.task.take_if(|&mut (_, _, answered)| self.now < answered) {
            self.say(&format!("abort {name}"));
            self.seen.note("abort");
        }
        run.inner.iter_mut().for_each(|run| self.interrupt(run));
    }

    /// One tick of a step. Once it ends, nothing of it is left.
    pub fn run(&mut self, step: &Step, run: &mut Run) -> Outcome {
        let outcome = self.advance(step, run);
        if outcome != Outcome::Running {
            self.interrupt(&mut std::mem::take(run));
        }
        outcome
    }

    fn advance(&mut self, step: &Step, run: &mut Run) -> Outcome {
        use Outcome::*;
        let done_or = |is_done, otherwise| if is_done { Done } else { otherwise };
        match step {
            Step::Print(name, locals) => {
                let values: String = locals.iter().map(|local| format!(" {}", self.locals[local])).collect();
                self.say(&format!("{name}{values}"));
                Done
            }
            Step::Count => {
                self.n += 1;
                Done
            }
            Step::Let(name) => {
                self.locals.insert(*name, self.n);
                Done
            }
            Step::Wait(more) => {
                done_or(self.now >= *run.wait.get_or_insert(self.now + (self.n + more) % 4), Running)
            }
            Step::Until(condition) => done_or(self.holds(*condition), Running),
            Step::Require(condition) => done_or(self.holds(*condition), Failed),
            Step::Task(name) => self.task(*name, run),
            Step::Break => Break,
            Step::Continue => Continue,
            Step::Return => Return,
            Step::Sequence(steps) => self.in_turn(steps, run, Done),
            Step::First(branches) => self.in_turn(branches, run, Failed),
            Step::All(branches) | Step::Race(branches) => {
                for (index, branch) in branches.iter().enumerate() {
                    if !run.child(index).has_ended {
                        match self.run(branch, run.child(index)) {
                            Running => {}
                            Done if matches!(step, Step::All(_)) => run.child(index).has_ended = true,
                            outcome => return outcome,
                        }
                    }
                }
                done_or(run.inner.iter().all(|branch| branch.has_ended), Running)
            }
            Step::While(condition, body) if self.holds(*condition) => self.run(body, run.child(0)),
            Step::While(..) => Failed,
            Step::Timeout(ticks, body) => {
                let deadline = *run.timeout.get_or_insert(self.now - self.away + ticks);
                match self.run(body, run.child(0)) {
                    Running if self.now - self.away >= deadline => {
                        self.seen.note("timeout");
                        Failed
                    }
                    outcome => outcome,
                }
            }
            Step::Try(body) => {
                Some(self.run(body, run.child(0))).filter(|&end| end != Failed).unwrap_or(Done)
            }
            Step::Committed(body) if self.in_committed => self.run(body, run.child(0)),
            Step::Committed(body) => self.committed(body, run),
            Step::Forever(name, body) => loop {
                if run.at.is_none() && self.passes.insert(*name, self.now) == Some(self.now) {
                    return Running;
                }
                run.at = Some(0);
                match self.run(body, run.child(0)) {
                    Done | Continue => run.at = None,
                    Break => return Done,
                    outcome => return outcome,
                }
            },
            Step::For(name, items, body) => self.each(*name, *items, body, run),
            Step::If(condition, arms) => {
                let arm = *run.at.get_or_insert(usize::from(!self.holds(*condition)));
                self.run(&arms[arm], run.child(0))
            }
            Step::Match(arms) => self.run(&arms[*run.at.get_or_insert(self.n as usize % 2)], run.child(0)),
        }
    }

    /// Goes on for as long as each step ends as `usual`.
    fn in_turn(&mut self, steps: &[Step], run: &mut Run, usual: Outcome) -> Outcome {
        for (index, step) in steps.iter().enumerate().skip(run.at.unwrap_or(0)) {
            run.at = Some(index);
            let outcome = self.run(step, run.child(0));
            if outcome != usual {
                return outcome;
            }
        }
        usual
    }

    fn task(&mut self, name: usize, run: &mut Run) -> Outcome {
        let (_, nth, answered) = *run.task.get_or_insert_with(|| {
            self.tasks += 1;
            self.say(&format!("start {name}"));
            (name, self.tasks, self.now + answer(self.id, self.tasks).0)
        });
        self.locals.insert(name, nth);
        match answer(self.id, nth) {
            _ if self.now < answered => Outcome::Running,
            (_, true) => Outcome::Done,
            (_, false) => Outcome::Failed,
        }
    }

    fn committed(&mut self, body: &Step, run: &mut Run) -> Outcome {
        if let Some(outcome) = run.paused {
            return outcome;
        }
        if !run.is_committed {
            if self.held == Some(self.now) && !std::mem::replace(&mut run.has_yielded, true) {
                return Outcome::Running;
            }
            self.held = None;
        }
        self.in_committed = true;
        let outcome = self.run(body, run.child(0));
        (self.in_committed, run.is_committed) = (false, outcome == Outcome::Running);
        if run.is_committed || self.held.is_none() {
            return outcome;
        }
        self.seen.note("pause");
        run.paused = Some(outcome);
        Outcome::Running
    }

    fn each(&mut self, name: usize, items: Items, body: &Step, run: &mut Run) -> Outcome {
        if run.at.is_none() {
            run.items =
                if let Items::List = items { vec![self.n, self.id] } else { (0..self.n % 3).collect() };
        }
        for index in run.at.unwrap_or(0)..run.items.len() {
            run.at = Some(index);
            self.locals.insert(name, run.items[index]);
            match self.run(body, run.child(0)) {
                Outcome::Done | Outcome::Continue => {}
                Outcome::Break => break,
                outcome => return outcome,
            }
        }
        Outcome::Done
    }
}
