//! The steps of a `do`. They are checked as statements among the others, and the blocks, branches and loops
//! that turn out to hold one then become steps themselves.

use std::collections::BTreeSet;

use antics_syntax::{Kind, Node};

use super::effects::Setting;
use super::{Checker, Returns, Want, expr};
use crate::program::Type;
use crate::typed::{Expr, ExprKind, Step};
use crate::{Lint, Span};

/// Takes the task out of a value that is nothing but its result, converted, negated or opened.
fn take_task(value: &mut Expr) -> Option<(Step, Span)> {
    match &mut value.kind {
        ExprKind::Convert(inner) | ExprKind::Not(inner) | ExprKind::Bind(_, inner) => take_task(inner),
        ExprKind::Do(step) if let Step::Task { result: Some(local), span, .. } = **step => {
            let task = std::mem::replace(&mut **step, Step::Settle);
            value.kind = ExprKind::Local(local);
            Some((task, span))
        }
        _ => None,
    }
}

/// Whether a `while` reads like a loop: its condition is `true`, or its own statements count towards its end.
fn is_meant_to_loop(condition: Node, block: Node) -> bool {
    fn mentions(node: Node, text: &str) -> bool {
        node.text() == text || node.nodes().any(|part| mentions(part, text))
    }
    let is_counted = block.all(Kind::Assign).any(|assign| mentions(condition, assign.nth(0).text()));
    (condition.text() == "true" || is_counted) && block.find(Kind::Repeat).is_none()
}

impl Checker<'_> {
    /// The block of a `do` or a `test`.
    pub(super) fn script(&mut self, block: Node) -> Step {
        (self.code.steps, self.code.returns) = (Some(BTreeSet::new()), Returns::Declared(Type::Nothing));
        let steps = self.sequence(block);
        for span in self.code.steps.take().into_iter().flatten() {
            if !self.code.effects.broken {
                let hint = "give it a line of its own; a task's value is taken with `let x = …` or `x = …`";
                self.error(span, "a step cannot stand within a value", hint);
            }
        }
        steps
    }

    pub(super) fn as_step(&mut self, step: Step, span: Span) -> Expr {
        self.code.steps.get_or_insert_default().insert(span);
        expr(ExprKind::Do(Box::new(step)), Type::Nothing, span)
    }

    fn sequence(&mut self, node: Node) -> Step {
        let statement = self.expression(node, Want::Nothing);
        self.refuse_idle(&statement);
        self.stepped(statement)
    }

    fn written(&mut self, statement: Expr) -> Step {
        match (&statement.kind, statement.span) {
            (ExprKind::Block(_), _) => self.stepped(statement),
            (_, span) => Step::Written { span, is_branch: false, step: Box::new(self.stepped(statement)) },
        }
    }

    fn stepped(&mut self, mut statement: Expr) -> Step {
        let (span, in_test) = (statement.span, self.code.setting == Setting::Test);
        let open = self.code.steps.get_or_insert_default();
        let holds_step =
            open.range(Span { start: span.start, end: 0 }..).next().is_some_and(|step| step.end <= span.end);
        let task = match &mut statement.kind {
            ExprKind::Declare { value, .. } => take_task(value),
            ExprKind::Write(write) => take_task(&mut write.value),
            ExprKind::If(branches, _) => branches.first_mut().and_then(|(condition, _)| take_task(condition)),
            ExprKind::Do(step) => {
                if let Step::Require(condition) = &mut **step {
                    take_task(condition)
                } else {
                    None
                }
            }
            _ => None,
        };
        if let Some((task, span)) = task {
            open.remove(&span);
            return Step::Sequence(vec![task, self.stepped(statement)]);
        }
        match statement.kind {
            _ if !holds_step && !in_test => Step::Plain(statement),
            ExprKind::Do(step) => {
                open.remove(&span);
                *step
            }
            ExprKind::Block(statements) => {
                Step::Sequence(statements.into_iter().map(|s| self.written(s)).collect())
            }
            ExprKind::For(local, list, body) => Step::For(local, *list, Box::new(self.stepped(*body))),
            ExprKind::If(branches, otherwise) => Step::If(
                branches.into_iter().map(|(condition, body)| (condition, self.stepped(body))).collect(),
                Box::new(otherwise.map_or(Step::Sequence(Vec::new()), |body| self.stepped(*body))),
            ),
            _ if in_test => Step::Sequence(vec![Step::Plain(statement), Step::Settle]),
            _ => Step::Plain(statement),
        }
    }

    /// A duration, or a draw from a range of them, and whether it is that.
    pub(super) fn length_of_time(&mut self, node: Node) -> (Expr, bool) {
        let Some(range) = self.range(node) else { return (self.typed(node, &Type::Duration), false) };
        (expr(ExprKind::Random(self.coerce_range(range, &Type::Duration)), Type::Duration, node.span()), true)
    }

    /// A condition that is tested over and over, or that only watches.
    pub(super) fn watched(&mut self, node: Node, what: &'static str) -> Expr {
        let outer = self.code.setting;
        // A test keeps its rights, such as seeing the variables of states.
        self.code.setting = if outer == Setting::Test { outer } else { Setting::Pure(what) };
        let condition = self.testing(|c| c.condition(node));
        self.code.setting = outer;
        condition
    }

    pub(super) fn step(&mut self, node: Node) -> Expr {
        let (word, first, span) = (node.keyword(), node.nth(0), node.span());
        if self.code.steps.is_none() || self.code.setting == Setting::Test {
            let hint = match self.code.setting {
                Setting::Test => "a test lets time pass with `run 2s` or `run until … within 5s`",
                _ => "this code runs within one tick; move it into `do { … }`",
            };
            return self.error(
                word.span(),
                format!("`{}` is a step, so it belongs in a `do`", word.text()),
                hint,
            );
        }
        let outer = self.code.locals.len();
        let step = match word.text() {
            "wait" if first.kind() == Kind::Until => {
                Step::Until(self.watched(first.nth(0), "what a `wait` waits for"))
            }
            "wait" => Step::Wait(self.length_of_time(first).0),
            "require" => Step::Require(self.testing(|c| c.condition(first))),
            "while" => {
                let step = Step::While(
                    self.watched(first, "the condition of a `while`"),
                    Box::new(self.sequence(node.nth(1))),
                );
                self.code.locals.truncate(outer);
                if matches!(&step, Step::While(_, body) if matches!(**body, Step::Plain(_)))
                    || is_meant_to_loop(first, node.nth(1))
                {
                    let hint = "to loop, put `repeat { … }` within it; to choose, write `if`";
                    let message = "`while` is no loop: it guards steps that take time, and runs them once";
                    self.diagnostics.push(Lint::WhileIsNoLoop.at(word.span(), message, hint));
                }
                step
            }
            "timeout" => Step::Timeout(self.length_of_time(first).0, Box::new(self.sequence(node.nth(1)))),
            "try" => Step::Try(Box::new(self.sequence(first))),
            "committed" => Step::Committed(Box::new(self.sequence(first))),
            "repeat" => {
                let body = self.loop_body(first);
                Step::Forever(Box::new(self.stepped(*body)), word.span())
            }
            "first" => Step::First(self.each_branch(first)),
            word => {
                let outer = (
                    std::mem::take(&mut self.code.loops),
                    std::mem::replace(&mut self.code.returns, Returns::Forbidden),
                );
                let branches = self.each_branch(first);
                (self.code.loops, self.code.returns) = outer;
                Step::Together { branches, is_race: word == "race" }
            }
        };
        self.as_step(step, span)
    }

    fn each_branch(&mut self, block: Node) -> Vec<Step> {
        if block.nodes().next().is_none() {
            self.error(block.span(), "this has no branches", "give it a step a line, or `{ several }`");
        }
        let outer = self.code.locals.len();
        let branch = |node: Node| {
            let statement = self.expression(node, Want::Nothing);
            self.refuse_idle(&statement);
            let step = Box::new(self.written(statement));
            self.code.locals.truncate(outer);
            Step::Written { span: node.span(), is_branch: true, step }
        };
        block.nodes().map(branch).collect()
    }
}
