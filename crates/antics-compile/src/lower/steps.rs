//! The steps of a `do` or `test`, as plain code over a few columns.
//!
//! A strand is a run of steps that waits in one place at a time: the whole block, or a branch of `all` or
//! `race`. Its `place` column numbers where. On each tick its code jumps from its top to that place, by way of
//! each `while` round it. No register lasts from tick to tick, so nothing else needs to be kept.

use std::ops::Range;

use super::draft::{Label, Word, zeros};
use super::loops::Source;
use super::{Frame, Lowerer};
use crate::Span;
use crate::program::{
    CallId, Column, Commitment, Comparison, ENDED, IntOp, MessageOp, Op, Role, StateId, TaskSite, Type,
    answer, signal,
};
use crate::typed::{Expr, ExprKind, LocalId, Step};

/// What the steps of one block keep.
#[derive(Default)]
pub(super) struct Script {
    variables: Range<usize>,
    /// Its steps that start tasks, as indices into the machine's.
    sites: Range<usize>,
    /// The deadlines of its `wait`s, and the places of its branches.
    waits: Vec<Column>,
    branches: Vec<Column>,
}

/// The block that is being lowered.
struct Builder {
    state: StateId,
    /// For a test: where it says whether it stopped to have a tick run.
    wants_tick: Option<Column>,
    script: Script,
}

struct Strand {
    place: Column,
    /// The deadline that all its `wait`s share.
    wait: Option<Column>,
    /// How many places it has so far.
    places: i32,
}

/// Where the code goes from a step that does not succeed now.
#[derive(Clone, Copy)]
struct Exits {
    fails: Label,
    waits: Label,
    is_committed: bool,
}

/// Where the code goes on, for each of a strand's places up to the given one, in rising order.
type Resumes = Vec<(i32, Label)>;

/// Where a step stands.
struct At<'s> {
    builder: &'s mut Builder,
    strand: &'s mut Strand,
    resumes: &'s mut Resumes,
    exits: Exits,
}

impl At<'_> {
    fn with(&mut self, exits: Exits) -> At<'_> {
        At { builder: self.builder, strand: self.strand, resumes: self.resumes, exits }
    }
}

/// How many task sites and branches there were before some step.
#[derive(Clone, Copy)]
struct Before(usize, usize);

impl Lowerer<'_> {
    pub(super) fn behaviour(&mut self, state: StateId, steps: &Step, span: Span) {
        self.span = span;
        let (script, _) = self.script(state, None, steps);
        self.scripts.insert(state, script);
    }

    /// Gives its place, and the column that asks for a tick.
    pub(super) fn test_script(&mut self, steps: &Step) -> [Column; 2] {
        let wants_tick = self.add_int("", StateId::ROOT, Role::Derived);
        self.put(wants_tick, Word::Int(1));
        [self.script(StateId::ROOT, Some(wants_tick), steps).1, wants_tick]
    }

    fn script(&mut self, state: StateId, wants_tick: Option<Column>, steps: &Step) -> (Script, Column) {
        let (variables, sites) = (self.chart().variables.len(), self.chart().task_sites.len());
        let script = Script { variables: variables..variables, sites: sites..sites, ..Script::default() };
        let mut builder = Builder { state, wants_tick, script };
        let (place, fails, end) = (self.slot(&builder, "place", Role::Hidden), self.label(), self.label());
        let returns = self.label();
        self.frames.push(Frame { ty: Type::Nothing, exit: Some((Vec::new(), returns)) });
        self.strand(&mut builder, place, steps, Exits { fails, waits: end, is_committed: false }, end);
        self.frames.pop();
        self.bind(returns);
        for (outcome, next) in [(signal::DONE, fails), (signal::FAIL, end)] {
            self.put(place, Word::Int(ENDED));
            if wants_tick.is_none() {
                self.signal(state, outcome);
            }
            self.jump(end);
            self.bind(next);
        }
        let mut script = builder.script;
        (script.variables.end, script.sites.end) =
            (self.chart().variables.len(), self.chart().task_sites.len());
        (script, place)
    }

    /// On entry: the state's `do` is at its start.
    pub(super) fn clear_script(&mut self, state: StateId) {
        for variable in self.scripts.get(&state).map(|script| script.variables.clone()).unwrap_or_default() {
            let zeros = zeros(&self.chart().variables[variable].ty);
            self.store(self.running, variable, &zeros);
        }
    }

    /// On exit: tasks are aborted, and each step that was running will start again if a `pop` comes back to it.
    pub(super) fn interrupt(&mut self, state: StateId) {
        let Some(script) = self.scripts.get(&state) else { return };
        let (sites, waits) = (script.sites.clone(), script.waits.clone());
        self.abort_tasks(sites);
        waits.into_iter().for_each(|wait| self.put(wait, Word::Int(0)));
    }

    fn abort_tasks(&mut self, sites: Range<usize>) {
        for site in sites {
            let (column, next) = (self.chart().task_sites[site].answer, self.label());
            let given = self.get(column);
            self.unless(Comparison::Equal, given, Word::Int(answer::AWAITED), next);
            self.emit(Op::Message(MessageOp::Abort { site: site as u32 }), &[]);
            self.put(column, Word::Int(0));
            self.bind(next);
        }
    }

    fn before(&mut self, builder: &Builder) -> Before {
        Before(self.chart().task_sites.len(), builder.script.branches.len())
    }

    /// Stops all that the steps since `before` have running.
    fn abort(&mut self, builder: &Builder, Before(sites, branches): Before) {
        let sites = sites..self.chart().task_sites.len();
        self.abort_tasks(sites);
        builder.script.branches[branches..].iter().for_each(|&place| self.put(place, Word::Int(0)));
    }

    /// One more variable of the script. A test's are no part of the run.
    fn kept(&mut self, builder: &Builder, what: &str, ty: &Type, role: Role) -> usize {
        let name = format!("do {}: {what}", self.chart().variables.len() - builder.script.variables.start);
        self.add(&name, ty, builder.state, if builder.wants_tick.is_some() { Role::Derived } else { role })
    }

    fn slot(&mut self, builder: &Builder, what: &str, role: Role) -> Column {
        let variable = self.kept(builder, what, &Type::Int, role);
        self.chart().variables[variable].columns[0]
    }

    fn keep_local(&mut self, builder: &Builder, local: LocalId, ty: &Type) -> usize {
        let variable = self.kept(builder, "local", ty, Role::Hidden);
        self.stored.insert(local, variable);
        variable
    }

    /// Jumps unless the condition holds. What it opens is kept.
    fn ensure(&mut self, builder: &Builder, condition: &Expr, otherwise: Label) {
        if let ExprKind::Bind(local, optional) = &condition.kind
            && let Type::Optional(ty) = &optional.ty
            && !self.stored.contains_key(local)
        {
            self.keep_local(builder, *local, ty);
        }
        self.branch(condition, false, otherwise);
    }

    /// Emits `body`, and before it the jumps to the places in it. From place 0 it starts at its top.
    fn with_resumes(&mut self, place: Column, body: impl FnOnce(&mut Self, &mut Resumes)) {
        let (at, top, mut resumes) = (self.get(place), self.label(), Vec::new());
        self.jump_if(at, false, top);
        let first = self.draft.lines.len();
        self.bind(top);
        body(self, &mut resumes);
        let past = self.draft.lines.len();
        for (index, &(last, label)) in resumes.iter().enumerate() {
            if index + 1 == resumes.len() {
                self.jump(label)
            } else {
                self.unless(Comparison::Less, Word::Int(last), at, label)
            }
        }
        // The places are known only now, so the jumps are moved up to where they belong.
        let count = self.draft.lines.len() - past;
        self.draft.lines[first..].rotate_right(count);
        self.draft.labels[top.0 as usize..].iter_mut().for_each(|label| *label += count as u32);
    }

    /// Goes on with a strand, or to `ended` if that has come to its end already.
    fn strand(&mut self, builder: &mut Builder, place: Column, steps: &Step, exits: Exits, ended: Label) {
        let at = self.get(place);
        self.unless(Comparison::NotEqual, at, Word::Int(ENDED), ended);
        let mut strand = Strand { place, wait: None, places: 0 };
        self.with_resumes(place, |l, resumes| {
            l.lower_step(&mut At { builder, strand: &mut strand, resumes, exits }, steps)
        });
    }

    /// A new place, from which the code goes on here.
    fn resume_here(&mut self, at: &mut At) -> i32 {
        let label = self.label();
        self.bind(label);
        at.strand.places += 1;
        at.resumes.push((at.strand.places, label));
        at.strand.places
    }

    /// Waits at `place`, unless `goes_on` has jumped to the label that it is given.
    fn wait_unless(&mut self, at: &At, place: i32, goes_on: impl FnOnce(&mut Self, Label)) {
        let next = self.label();
        goes_on(self, next);
        self.put(at.strand.place, Word::Int(place));
        self.jump(at.exits.waits);
        self.bind(next);
    }

    /// Stops until the code next runs, and goes on from here.
    fn pause(&mut self, at: &mut At) {
        self.put(at.strand.place, Word::Int(at.strand.places + 1));
        self.jump(at.exits.waits);
        self.resume_here(at);
    }

    fn unless_before(&mut self, deadline: Column, to: Label) {
        let (now, deadline) = (self.ask(Op::Now, &[]), self.get(deadline));
        self.unless(Comparison::Less, now, deadline, to);
    }

    fn lower_step(&mut self, at: &mut At, step: &Step) {
        let (exits, end) = (at.exits, self.label());
        match step {
            Step::Plain(statement) => {
                if let ExprKind::Declare { local, value, .. } = &statement.kind {
                    self.keep_local(at.builder, *local, &value.ty);
                }
                self.statement(statement);
            }
            Step::Sequence(steps) => steps.iter().for_each(|step| self.lower_step(at, step)),
            Step::Wait(length) => self.wait(at, length),
            Step::Until(condition) => {
                let (place, not_yet) = (self.resume_here(at), self.label());
                self.wait_unless(at, place, |l, next| {
                    l.ensure(at.builder, condition, not_yet);
                    l.jump(next);
                    l.bind(not_yet);
                });
            }
            Step::Require(condition) => self.ensure(at.builder, condition, exits.fails),
            Step::Task { task, arguments, result, span } => {
                self.span = *span;
                self.task(at, *task, arguments, *result);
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
                self.resume_here(at);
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
            Step::Timeout(length, body) => {
                let (before, deadline) =
                    (self.before(at.builder), self.slot(at.builder, "timeout", Role::Clock));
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
                self.abort(at.builder, before);
                self.jump(exits.fails);
            }
            Step::Try(body) => self.lower_step(&mut at.with(Exits { fails: end, ..exits }), body),
            Step::Committed(body) if exits.is_committed => self.lower_step(at, body),
            Step::Committed(body) => self.committed(at, body),
            Step::Forever(body, span) => self.forever(at, body, *span),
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
                self.pause(at);
            }
        }
        self.bind(end);
    }

    /// A deadline of 0 says that the wait is yet to begin.
    fn wait(&mut self, at: &mut At, length: &Expr) {
        let deadline = at.strand.wait.unwrap_or_else(|| self.slot(at.builder, "wait", Role::Hidden));
        if at.strand.wait.replace(deadline).is_none() {
            at.builder.script.waits.push(deadline);
        }
        self.put(deadline, Word::Int(0));
        let (place, due, begun) = (self.resume_here(at), self.get(deadline), self.label());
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
        self.chart().task_sites.push(TaskSite { task, answer: column, result });
        self.put(column, Word::Int(0));
        let (place, given, begun) = (self.resume_here(at), self.get(column), self.label());
        self.unless(Comparison::NotEqual, given, Word::Int(answer::FAILED), at.exits.fails);
        self.wait_unless(at, place, |l, next| {
            l.unless(Comparison::NotEqual, given, Word::Int(answer::DONE), next);
            l.jump_if(given, true, begun);
            let words = l.payload(arguments);
            let op = MessageOp::Start { site, operands: l.operands(words) };
            l.emit(Op::Message(op), &[]);
            l.put(column, Word::Int(answer::AWAITED));
            l.bind(begun);
        });
    }

    fn together(&mut self, at: &mut At, branches: &[Step], is_race: bool) {
        let (before, [won, lost, end]) = (self.before(at.builder), [(); 3].map(|()| self.label()));
        let places: Vec<Column> =
            branches.iter().map(|_| self.slot(at.builder, "branch", Role::Hidden)).collect();
        at.builder.script.branches.extend(&places);
        places.iter().for_each(|&place| self.put(place, Word::Int(0)));
        let own = self.resume_here(at);
        for (branch, &place) in branches.iter().zip(&places) {
            let next = self.label();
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
        let (held, [free, fails, end]) =
            (self.slot(at.builder, "held", Role::Hidden), [(); 3].map(|()| self.label()));
        // A block that was aborted could not pause, so it does so if it starts again at once.
        let (last, now) = (self.get(held), self.ask(Op::Now, &[]));
        self.unless(Comparison::Equal, last, now, free);
        self.pause(at);
        self.bind(free);
        self.put(held, Word::Int(0));
        // Each way out: where its pause begins, and where it then goes.
        let (first, mut ways, outer) =
            (at.strand.places + 1, vec![(fails, at.exits.fails)], self.loops.clone());
        if let Some(&(next, past)) = outer.last() {
            let inner = (self.label(), self.label());
            ways.extend([(inner.0, next), (inner.1, past)]);
            self.loops.push(inner);
        }
        let returns = self.label();
        ways.extend(
            self.frames.last().and_then(|frame| frame.exit.as_ref()).map(|(_, exit)| (returns, *exit)),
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
        for (begins, next) in [(self.label(), end)].into_iter().chain(ways) {
            self.bind(begins);
            let has_held = self.get(held);
            self.jump_if(has_held, false, next);
            self.pause(at);
            self.jump(next);
        }
        self.bind(end);
    }

    fn forever(&mut self, at: &mut At, body: &Step, span: Span) {
        let (began, [top, next, end]) =
            (self.slot(at.builder, "pass", Role::Hidden), [(); 3].map(|()| self.label()));
        self.bind(top);
        let place = self.resume_here(at);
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
