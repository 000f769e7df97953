//! What each step of a `do` or `test` does.

use super::draft::{Label, Word};
use super::loops::Source;
use super::strands::{At, Exits};
use super::{Frame, Lowerer};
use crate::Span;
use crate::program::{
    CallId, Class, Column, Commitment, Comparison, ENDED, IntOp, MessageOp, Op, Probed, Role, SenseOp,
    StateId, TaskSite, Type, answer, stride,
};
use crate::typed::{Expr, ExprKind, LocalId, Step};

impl Lowerer<'_> {
    pub(super) fn lower_step(&mut self, at: &mut At, step: &Step) {
        let (exits, end) = (at.exits, self.label());
        match step {
            Step::Written { span, is_branch, step } => self.written(at, *span, *is_branch, step),
            Step::Plain(statement) => {
                if let ExprKind::Declare { local, value, .. } = &statement.kind {
                    self.keep_local(at.builder, *local, &value.ty);
                }
                self.statement(statement);
            }
            Step::Sequence(steps) => steps.iter().for_each(|step| self.lower_step(at, step)),
            Step::Wait(length) => self.wait(at, length),
            Step::Until(condition) => {
                let (place, not_yet) = (self.resume_here(at, "until"), self.label());
                self.ensure(at.builder, condition, not_yet);
                self.wait_unless(at, place, |l, next| {
                    l.jump(next);
                    l.bind(not_yet);
                });
            }
            Step::Require(condition) => self.ensure(at.builder, condition, exits.fails),
            Step::Task { task, arguments, result, span } => {
                self.span = *span;
                self.task(at, *task, arguments, *result);
            }
            Step::Walk { goal, within, pace, span } => {
                self.span = *span;
                self.walk(at, [goal, within, pace]);
            }
            Step::First(branches) => {
                for branch in branches {
                    let fails = self.label();
                    self.lower_step(&mut at.with(Exits { fails, ..exits }), branch);
                    self.jump(end);
                    self.bind(fails);
                }
                self.jump(exits.fails);
            }
            Step::Together { branches, is_race } => self.together(at, branches, *is_race),
            Step::While(condition, body) => {
                let (before, broken, place) = (self.before(at.builder), self.label(), at.strand.place);
                self.put(place, Word::Int(0));
                self.resume_here(at, "while");
                self.ensure(at.builder, condition, broken);
                self.with_resumes(place, |l, resumes| {
                    l.lower_step(&mut At { resumes, ..at.with(exits) }, body)
                });
                // All the places within it are reached by way of its condition.
                at.resumes.last_mut().into_iter().for_each(|(last, _)| *last = at.strand.places);
                self.jump(end);
                self.bind(broken);
                self.abort(at.builder, before);
                self.jump(exits.fails);
            }
            Step::Timeout(is_late, body) if is_late.ty == Type::Bool => {
                let (before, waits) = (self.before(at.builder), self.label());
                self.lower_step(&mut at.with(Exits { waits, ..exits }), body);
                self.jump(end);
                self.bind(waits);
                self.branch(is_late, false, exits.waits);
                self.abort(at.builder, before);
                self.jump(exits.fails);
            }
            Step::Timeout(length, body) => {
                let (before, deadline) =
                    (self.before(at.builder), self.slot(at.builder, "timeout", Role::Clock));
                let span = at.builder.span().unwrap_or(self.span);
                let (length, waits, late) = (self.word(length), self.label(), self.label());
                let due = self.deadline(length);
                self.put(deadline, due);
                // What ends on the very tick of the deadline is in time.
                self.lower_step(&mut at.with(Exits { waits, ..exits }), body);
                self.jump(end);
                self.bind(waits);
                self.unless_before(deadline, late);
                self.jump(exits.waits);
                self.bind(late);
                self.probe_for(None);
                self.probe(Probed::Late, span, &Type::Bool, &[Word::Int(0)]);
                self.abort(at.builder, before);
                self.jump(exits.fails);
            }
            Step::Try(body) => self.lower_step(&mut at.with(Exits { fails: end, ..exits }), body),
            Step::Committed(body) if exits.is_committed => self.lower_step(at, body),
            Step::Committed(body) => self.committed(at, body),
            Step::Forever(body, span) => self.forever(at, body, *span),
            Step::Loop(body) => {
                let [top, next] = [(); 2].map(|()| self.label());
                self.bind(top);
                self.pass(at, body, next, end);
                self.jump_back(top);
            }
            Step::For(local, list, body) => self.each_step(at, *local, list, body),
            Step::If(branches, otherwise) => {
                for (condition, body) in branches {
                    let next = self.label();
                    self.ensure(at.builder, condition, next);
                    self.lower_step(at, body);
                    self.jump(end);
                    self.bind(next);
                }
                self.lower_step(at, otherwise);
            }
            Step::Settle => {
                at.builder.wants_tick.into_iter().for_each(|column| self.put(column, Word::Int(0)));
                self.pause(at, "settle");
            }
        }
        self.bind(end);
    }

    /// A walker keeps only its goal, and asks the way each time that a move is due.
    fn walk(&mut self, at: &mut At, [goal, within, pace]: [&Expr; 3]) {
        let kept = ["goal x", "goal y", "within", "pace", "blocked"]
            .map(|what| self.slot(at.builder, what, Role::Hidden));
        let (has_begun, [begun, is_due, waits]) = (self.clear_deadline(at), [(); 3].map(|()| self.label()));
        // It belongs to the agent, so that starting a walk again gains no move.
        let deadline = self
            .next_moves
            .get(&self.running)
            .copied()
            .unwrap_or_else(|| self.add_int("next move", StateId::ROOT, Role::Hidden));
        self.next_moves.insert(self.running, deadline);
        let (place, so_far) = (self.resume_here(at, "walk"), self.get(has_begun));
        self.jump_if(so_far, true, begun);
        self.put(has_begun, Word::Int(1));
        let goal = self.value(goal);
        self.jump_if(goal[0], false, at.exits.fails);
        let [within, pace] = [(within, 0), (pace, 1)].map(|(given, least)| {
            let given = self.word(given);
            self.int(IntOp::Max, given, Word::Int(least))
        });
        kept.into_iter()
            .zip([goal[1], goal[2], within, pace, Word::Int(0)])
            .for_each(|(column, word)| self.put(column, word));
        self.bind(begun);
        self.wait_unless(at, place, |l, arrived| {
            l.unless_before(deadline, is_due);
            l.jump(waits);
            l.bind(is_due);
            let ([x, y, within, pace, was_blocked], outs) =
                (kept.map(|column| l.get(column)), [(); 4].map(|()| l.register(Class::Int)));
            let operands = l.operands(vec![x, y, within, was_blocked]);
            l.emit(Op::Sense { op: SenseOp::Stride, operands }, &outs);
            l.unless(Comparison::NotEqual, outs[0], Word::Int(stride::ARRIVED), arrived);
            l.unless(Comparison::Equal, outs[0], Word::Int(stride::STEPS), at.exits.fails);
            l.step(outs[1..3].to_vec());
            l.put(kept[4], outs[3]);
            let due = l.deadline(pace);
            l.put(deadline, due);
            l.bind(waits);
        });
    }

    fn wait(&mut self, at: &mut At, length: &Expr) {
        let deadline = self.clear_deadline(at);
        let (place, due, begun) = (self.resume_here(at, "wait"), self.get(deadline), self.label());
        // Most ticks find it waiting still, with its place stored already.
        let now = self.ask(Op::Now, &[]);
        self.unless(Comparison::LessOrEqual, due, now, at.exits.waits);
        self.jump_if(due, true, begun);
        let length = self.word(length);
        let due = self.deadline(length);
        self.put(deadline, due);
        self.bind(begun);
        self.wait_unless(at, place, |l, next| l.unless_before(deadline, next));
    }

    fn task(&mut self, at: &mut At, task: CallId, arguments: &[Expr], result: Option<LocalId>) {
        let (ty, column) =
            (&self.model.calls[task.index()].result, self.slot(at.builder, "task", Role::Hidden));
        let result = result.zip(ty.as_ref()).map(|(local, ty)| self.keep_local(at.builder, local, ty));
        let site = self.chart().task_sites.len() as u32;
        let variable = self.variable_of(column);
        self.chart().task_sites.push(TaskSite { task, answer: column, variable, result });
        self.put(column, Word::Int(0));
        let (place, given) = (self.resume_here(at, "task"), self.get(column));
        at.places()[place as usize - 1].task = Some(site as usize);
        self.unless(Comparison::NotEqual, given, Word::Int(answer::AWAITED), at.exits.waits);
        self.unless(Comparison::NotEqual, given, Word::Int(answer::FAILED), at.exits.fails);
        self.wait_unless(at, place, |l, next| {
            l.unless(Comparison::NotEqual, given, Word::Int(answer::DONE), next);
            let words = l.payload(arguments);
            let op = MessageOp::Start { site, operands: l.operands(words) };
            l.emit(Op::Message(op), &[]);
            l.put(column, Word::Int(answer::AWAITED));
        });
    }

    fn together(&mut self, at: &mut At, branches: &[Step], is_race: bool) {
        let (before, [won, lost, end]) = (self.before(at.builder), [(); 3].map(|()| self.label()));
        let places: Vec<Column> = branches.iter().map(|_| self.lasting_slot(at.builder, "branch")).collect();
        at.builder.script.branches.extend(&places);
        places.iter().for_each(|&place| self.put(place, Word::Int(0)));
        let own = self.resume_here(at, "branches");
        for (branch, &place) in branches.iter().zip(&places) {
            let (next, strand) = (self.label(), at.builder.outline.strands.len());
            at.places()[own as usize - 1].branches.push(strand);
            self.strand(at.builder, place, branch, Exits { fails: lost, waits: next, ..at.exits }, next);
            if is_race {
                self.jump(won)
            } else {
                self.put(place, Word::Int(ENDED))
            }
            self.bind(next);
        }
        self.wait_unless(at, own, |l, _| {
            // A branch that is not at its end is at a place above it.
            let latest = places.iter().fold(Word::Int(ENDED), |latest, &place| {
                let place = l.get(place);
                l.int(IntOp::Max, latest, place)
            });
            l.unless(Comparison::NotEqual, latest, Word::Int(ENDED), end);
        });
        for (outcome, next) in [(lost, at.exits.fails), (won, end)] {
            self.bind(outcome);
            self.abort(at.builder, before);
            self.jump(next);
        }
        self.bind(end);
    }

    /// A rule that it has held back gets a tick to fire in, whichever way the block ends.
    fn committed(&mut self, at: &mut At, body: &Step) {
        let held = self.held(at.builder);
        let [free, fails, end] = [(); 3].map(|()| self.label());
        // A block that was aborted could not pause, so one that starts on the same tick does so first.
        let (last, now) = (self.get(held), self.ask(Op::Now, &[]));
        self.unless(Comparison::Equal, last, now, free);
        self.pause(at, "before");
        self.bind(free);
        self.put(held, Word::Int(0));
        // Each way out: where its pause begins, and where it then goes.
        let (first, mut ways, outer) =
            (at.strand.places + 1, vec![(fails, at.exits.fails, "fail")], self.loops.clone());
        if let Some(&(next, past)) = outer.last() {
            let inner = (self.label(), self.label());
            ways.extend([(inner.0, next, "continue"), (inner.1, past, "break")]);
            self.loops.push(inner);
        }
        let returns = self.label();
        ways.extend(
            self.frames
                .last()
                .and_then(|frame| frame.exit.as_ref())
                .map(|(_, exit)| (returns, *exit, "return")),
        );
        self.frames.push(Frame { ty: Type::Nothing, exit: Some((Vec::new(), returns)) });
        self.lower_step(&mut at.with(Exits { fails, is_committed: true, ..at.exits }), body);
        self.frames.pop();
        self.loops = outer;
        let (state, place, places) = (at.builder.state, at.strand.place, first..at.strand.places + 1);
        self.chart().commitments.extend((!places.is_empty()).then_some(Commitment {
            state,
            place,
            places,
            held,
        }));
        for (begins, next, key) in [(self.label(), end, "after")].into_iter().chain(ways) {
            self.bind(begins);
            let has_held = self.get(held);
            self.jump_if(has_held, false, next);
            self.pause(at, key);
            self.jump(next);
        }
        self.bind(end);
    }

    fn forever(&mut self, at: &mut At, body: &Step, span: Span) {
        let (began, [top, next, end]) =
            (self.lasting_slot(at.builder, "pass"), [(); 3].map(|()| self.label()));
        self.bind(top);
        let place = self.resume_here(at, "pass");
        let (now, last) = (self.ask(Op::Now, &[]), self.get(began));
        self.wait_unless(at, place, |l, next| l.unless(Comparison::Equal, now, last, next));
        self.put(began, now);
        self.pass(at, body, next, end);
        self.span = span;
        self.jump_back(top);
        self.bind(end);
    }

    fn pass(&mut self, at: &mut At, body: &Step, next: Label, end: Label) {
        self.loops.push((next, end));
        self.lower_step(at, body);
        self.loops.pop();
        self.bind(next);
    }

    /// It goes through the list as that was when it began, but for agents that have gone since.
    fn each_step(&mut self, at: &mut At, local: LocalId, list: &Expr, body: &Step) {
        let (item, [top, next, end]) = (list.ty.item().unwrap_or(&Type::Int), [(); 3].map(|()| self.label()));
        let [index, last] = ["index", "last"].map(|what| self.slot(at.builder, what, Role::Hidden));
        self.keep_local(at.builder, local, item);
        let (kept, low, high, inclusive) = match &list.kind {
            ExprKind::Range(range) => (None, self.word(&range.low), self.word(&range.high), range.inclusive),
            _ => {
                let (variable, value) =
                    (self.kept(at.builder, "list", &list.ty, Role::Hidden), self.value(list));
                self.store(self.running, variable, &value);
                (Some(variable), Word::Int(0), self.count(&Source::List(value[0], item.clone())), false)
            }
        };
        self.unless(if inclusive { Comparison::LessOrEqual } else { Comparison::Less }, low, high, end);
        let high = self.int(IntOp::Subtract, high, Word::Int((!inclusive).into()));
        self.put(index, low);
        self.put(last, high);
        self.bind(top);
        let mut value = vec![self.get(index)];
        if let Some(variable) = kept {
            let source = Source::List(self.own(variable)[0], item.clone());
            value = self.nth(&source, value[0], item);
            let is_alive = self.is_alive(item, &value);
            self.jump_if(is_alive, false, next);
        }
        self.bind_local(local, value);
        self.pass(at, body, next, end);
        let [done, last] = [index, last].map(|column| self.get(column));
        self.unless(Comparison::Less, done, last, end);
        let following = self.int(IntOp::Add, done, Word::Int(1));
        self.put(index, following);
        self.span = list.span;
        self.jump_back(top);
        self.bind(end);
    }
}
