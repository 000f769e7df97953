//! The steps of a `do`, and lengths of time.

use super::code::{RAISES_IN_A_LOOP, block, break_unless};
use super::{Question, Sketcher, Timing, expr, int, is_followed};
use crate::program::Type;
use crate::typed::{Arithmetic, Expr, ExprKind, Step};

impl Sketcher<'_> {
    /// A length of time, if it is followed.
    pub(super) fn length(&mut self, real: &Expr) -> Option<Expr> {
        if self.timing == Timing::Loose {
            return None;
        }
        let ExprKind::Random(range) = &real.kind else { return self.constant(real) };
        let span = real.span;
        let sum =
            |op, a: Expr, b: Expr| expr(ExprKind::Arithmetic(op, a.into(), b.into()), Type::Duration, span);
        let (low, high) = (self.constant(&range.low)?, self.constant(&range.high)?);
        let width = sum(Arithmetic::Subtract, high, self.constant(&range.low)?);
        let count = sum(Arithmetic::Add, width, int(range.inclusive.into(), Type::Duration, span));
        let draw = self.choose(Question::Chance, &Type::Duration, span, [count, int(-1, Type::Int, span)]);
        Some(sum(Arithmetic::Add, low, draw))
    }

    /// Whether a length that is not followed has run out.
    pub(super) fn has_ended(&mut self, length: &Expr) -> Expr {
        self.ask(Question::Time, &Type::Bool, length.span)
    }

    /// Whether it always waits for a later tick before it ends.
    fn takes_time(&mut self, step: &Step) -> bool {
        match step {
            Step::Task { .. } => true,
            Step::Written { step, .. } | Step::Try(step) | Step::Committed(step) => self.takes_time(step),
            Step::Sequence(steps) => steps.first().is_some_and(|first| self.takes_time(first)),
            _ => false,
        }
    }

    fn each(&mut self, list: &Expr, body: &Step) -> Step {
        if let Some(range) = self.constant(list) {
            return Step::For(self.new_local(), range, self.step(body).into());
        }
        let (reach, span) = (self.reach_of_step(body), list.span);
        let is_unbounded = reach.raises && !self.takes_time(body);
        self.gaps.extend(is_unbounded.then_some((span, RAISES_IN_A_LOOP)));
        let asks = Question::Pass(reach.passes() as u32);
        let begins = self.mark(asks.clone(), span);
        let pass = vec![Step::Plain(break_unless(self.ask(asks, &Type::Bool, span))), self.step(body)];
        Step::Sequence(vec![
            Step::Plain(block(vec![self.effects(list), begins], span)),
            Step::Loop(Step::Sequence(pass).into()),
        ])
    }

    pub(super) fn step(&mut self, real: &Step) -> Step {
        let all = |s: &mut Self, steps: &[Step]| steps.iter().map(|step| s.step(step)).collect();
        match real {
            &Step::Written { span, is_branch, ref step } => {
                Step::Written { span, is_branch, step: self.step(step).into() }
            }
            Step::Plain(statement) => Step::Plain(self.effects(statement)),
            Step::Sequence(steps) => Step::Sequence(all(self, steps)),
            Step::Wait(length) => match self.length(length) {
                Some(length) => Step::Wait(length),
                None => Step::Sequence(vec![
                    Step::Plain(self.effects_again(&[length])),
                    Step::Until(self.has_ended(length)),
                ]),
            },
            Step::Until(condition) => Step::Until(self.value(condition)),
            Step::Require(condition) => Step::Require(self.value(condition)),
            &Step::Task { task, ref arguments, result, span } => {
                let result =
                    result.filter(|_| self.real.calls[task.index()].result.as_ref().is_some_and(is_followed));
                self.known.extend(result);
                let first = Step::Plain(self.effects_again(&Vec::from_iter(arguments)));
                Step::Sequence(vec![first, Step::Task { task, arguments: Vec::new(), result, span }])
            }
            Step::Walk { goal, within, pace, span } => {
                let [ends, arrives] =
                    [Question::Time, Question::Walk].map(|asks| self.ask(asks, &Type::Bool, *span));
                Step::Sequence(vec![
                    Step::Plain(self.effects_again(&[goal, within, pace])),
                    Step::Until(ends),
                    Step::Require(arrives),
                ])
            }
            Step::First(branches) => Step::First(all(self, branches)),
            Step::Together { branches, is_race } => {
                Step::Together { branches: all(self, branches), is_race: *is_race }
            }
            Step::While(condition, body) => Step::While(self.value(condition), self.step(body).into()),
            Step::Timeout(length, body) => {
                let (first, limit) =
                    (self.effects(length), self.length(length).unwrap_or_else(|| self.has_ended(length)));
                Step::Sequence(vec![Step::Plain(first), Step::Timeout(limit, self.step(body).into())])
            }
            Step::Try(body) => Step::Try(self.step(body).into()),
            Step::Committed(body) => Step::Committed(self.step(body).into()),
            Step::Forever(body, span) => Step::Forever(self.step(body).into(), *span),
            Step::Loop(body) => Step::Loop(self.step(body).into()),
            Step::For(_, list, body) => self.each(list, body),
            Step::If(branches, otherwise) => {
                let branches =
                    branches.iter().map(|(test, body)| (self.value(test), self.step(body))).collect();
                Step::If(branches, self.step(otherwise).into())
            }
            Step::Settle => Step::Settle,
        }
    }

    /// The effects of code that the engine may run again later, as it does a step's after a `pop`.
    pub(super) fn effects_again(&mut self, all: &[&Expr]) -> Expr {
        for real in all {
            let matters = self.reach(real).matters();
            self.gaps.extend(matters.then_some((real.span, "working this out changes the agent")));
        }
        block(all.iter().map(|real| self.effects(real)).collect(), Default::default())
    }
}
