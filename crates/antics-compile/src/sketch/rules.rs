//! A machine's states and rules.

use super::code::{block, then};
use super::{Question, Sketch, Sketcher, expr, int, is_followed};
use crate::program::{self, Arrow, Comparison, StateId, Type};
use crate::typed::{
    self, Body, Carried, Choice, Definition, DefinitionId, Expr, ExprKind, Hold, Owner, Passage, Rule, Sort,
    Streak, Timer, Trigger,
};

/// More than one agent could take.
const SLOTS: i32 = 1_000_000;

impl Sketcher<'_> {
    pub(super) fn machine(&mut self) -> typed::Machine {
        let real = &self.real.machines[self.subject.index()];
        let has_now = real.rules.iter().any(|rule| matches!(rule.trigger, Trigger::Now));
        let rules = real.rules.iter().map(|rule| self.rule(rule, has_now)).collect();
        let fallbacks = real.fallbacks.iter().map(|passage| self.passage(passage)).collect();
        let mut bodies: Vec<Body> =
            real.chart.state_ids().zip(&real.bodies).map(|(id, body)| self.body(id, body)).collect();
        if !self.despawns {
            let span = Default::default();
            bodies[0].tick.insert(0, block(vec![self.mark(Question::Settled, span)], span));
        }
        bodies[0].arguments.clear();
        bodies[0].variables.splice(..0, self.given.iter().copied());
        let chart = program::Machine {
            name: real.chart.name.clone(),
            states: real.chart.states.clone(),
            first_entries: real.chart.first_entries.clone(),
            fallbacks: real.chart.fallbacks.clone(),
            ..Default::default()
        };
        typed::Machine { chart, bodies, rules, fallbacks, steps_ahead: false }
    }

    fn body(&mut self, state: StateId, real: &Body) -> Body {
        let mut body = Body { is_resumed: real.is_resumed, may_be_kept: real.may_be_kept, ..Body::default() };
        for &id in &real.arguments {
            body.arguments.extend(is_followed(&self.definition(id).ty).then(|| self.variable(id)));
        }
        for &id in &real.variables {
            let definition = self.definition(id);
            if is_followed(&definition.ty) {
                let (copy, value) =
                    (self.variable(id), definition.value.as_ref().map(|value| self.value(value)));
                self.model.definitions[copy.index()].value = value;
                body.variables.push(copy);
            } else {
                self.effects_again(&Vec::from_iter(&definition.value));
            }
        }
        body.holds = real.holds.iter().map(|hold| self.hold(state, hold)).collect();
        body.initial = self.passage(&real.initial);
        [body.enter, body.exit, body.tick] = [&real.enter, &real.exit, &real.tick].map(|blocks| {
            let mut sketch = |real: &Expr| match &real.kind {
                ExprKind::Do(steps) => expr(ExprKind::Do(self.step(steps).into()), Type::Nothing, real.span),
                _ => self.effects(real),
            };
            blocks.iter().map(&mut sketch).collect()
        });
        body
    }

    /// It takes one of the agent's own slots, of which there are plenty, or else those of nobody.
    fn hold(&mut self, state: StateId, real: &Hold) -> Hold {
        let (span, chart) = (real.span, &self.real.machines[self.subject.index()].chart);
        let follows_initial = chart.outward(state).skip(1).any(|outer| chart.state(outer).has_initial_code);
        if matches!(real.owner, Owner::World) && chart.state(state).has_arguments && follows_initial {
            self.gaps.push((span, "this slot is taken by way of an `initial` line with code"));
        }
        let like = Definition {
            name: "slots".into(),
            span,
            sort: Sort::Slots,
            home: None,
            ty: Type::Int,
            parameters: Vec::new(),
            value: None,
            range: None,
        };
        let slots = self.define(&like, Sort::Slots, Some(int(SLOTS, Type::Int, span)));
        self.given.push(slots);
        let agent = Type::Agent(Sketch::MACHINE);
        let words =
            vec![self.ask(Question::Slot, &Type::Bool, span), expr(ExprKind::This, agent.clone(), span)];
        let owner = Owner::Other(expr(ExprKind::Tuple(words), Type::optional(agent), span).into());
        Hold { span, slots, owner, reads: Default::default() }
    }

    fn staged(&mut self, real: &[(DefinitionId, Expr)]) -> Vec<(DefinitionId, Expr)> {
        let mut staged = Vec::new();
        for (id, value) in real {
            match is_followed(&self.definition(*id).ty) {
                true => staged.push((self.variable(*id), self.value(value))),
                false => _ = self.effects_again(&[value]),
            }
        }
        staged
    }

    fn passage(&mut self, real: &Passage) -> Passage {
        Passage {
            block: real.block.as_ref().map(|block| self.effects(block)),
            arguments: self.staged(&real.arguments),
        }
    }

    /// Also gives the condition that stands for a length which is not followed.
    fn trigger(&mut self, real: &Rule) -> (Trigger, Option<Expr>) {
        let length = |s: &mut Self, real: &Expr| match s.length(real) {
            Some(length) => (length, None),
            None => {
                s.effects_again(&[real]);
                (int(0, Type::Duration, real.span), Some(s.has_ended(real)))
            }
        };
        match &real.trigger {
            Trigger::When(None) => (Trigger::When(None), None),
            Trigger::When(Some(streak)) => {
                let (length, has_ended) = length(self, &streak.length);
                let draws = streak.draws && !matches!(real.conditions[0].kind, ExprKind::Bind(..));
                (Trigger::When(Some(Streak { length, text: streak.text.clone(), draws })), has_ended)
            }
            Trigger::Timer(timer) => {
                let (length, has_ended) = length(self, &timer.length);
                (Trigger::Timer(Timer { length, text: timer.text.clone(), ..*timer }), has_ended)
            }
            Trigger::Now => (Trigger::Now, None),
            Trigger::On { events, any, signals, values } => {
                let signatures = &self.real.events;
                let is_kept = |value: &&Carried| {
                    is_followed(&signatures[value.from[0].0.index()].fields[value.from[0].1].ty)
                };
                let copy = |value: &Carried| Carried { local: value.local, from: value.from.clone() };
                let values: Vec<Carried> = values.iter().filter(is_kept).map(copy).collect();
                self.known.extend(values.iter().map(|value| value.local));
                (Trigger::On { events: events.clone(), any: *any, signals: *signals, values }, None)
            }
        }
    }

    /// Unless the scores of a `best` are constants, any candidate may win, or be left out.
    fn choice(&mut self, real: &Choice) -> Choice {
        let mut numbers = real.candidates.iter().map(|(score, _)| score).chain(&real.margin);
        let is_exact = real.is_best && numbers.all(|number| self.constant(number).is_some());
        let candidate = |(rank, (score, condition)): (i32, &(Expr, Option<Expr>))| {
            let (span, condition) = (score.span, condition.as_ref().map(|condition| self.value(condition)));
            let float = |value: i32| expr(ExprKind::Float(value.into()), Type::Float, span);
            let (score, counts) = match self.constant(score) {
                Some(score) if is_exact => return (score, condition),
                Some(weight) if !real.is_best => {
                    let wins = self.ask(Question::Wins { by_luck: true }, &Type::Bool, span);
                    let score = expr(
                        ExprKind::If(vec![(wins, float(rank))], Some(float(0).into())),
                        Type::Float,
                        span,
                    );
                    let (left, right) = (float(0).into(), weight.into());
                    (
                        score,
                        expr(
                            ExprKind::Compare { comparison: Comparison::Less, swapped: false, left, right },
                            Type::Bool,
                            span,
                        ),
                    )
                }
                _ => (float(rank), self.ask(Question::Wins { by_luck: false }, &Type::Bool, span)),
            };
            let both = |condition: Expr, counts: Expr| {
                expr(ExprKind::And(condition.into(), counts.into()), Type::Bool, span)
            };
            (score, Some(condition.into_iter().fold(counts, |counts, condition| both(condition, counts))))
        };
        let candidates = (1..).zip(&real.candidates).map(candidate).collect();
        // A margin is worked out first.
        let (span, zero) = (Default::default(), expr(ExprKind::Float(0.0), Type::Float, Default::default()));
        let margin = match is_exact {
            true => real.margin.as_ref().and_then(|margin| self.constant(margin)),
            false => Some(then(self.mark(Question::Wins { by_luck: true }, span), zero)),
        };
        Choice { is_best: true, margin, candidates }
    }

    fn rule(&mut self, real: &Rule, has_now: bool) -> Rule {
        let (span, acts) = (real.span, real.block.as_ref().is_some_and(|block| self.reach(block).matters()));
        let mut rule = Rule {
            span,
            state: real.state,
            trigger: Trigger::When(None),
            conditions: vec![int(0, Type::Bool, span)],
            draws: false,
            prints: false,
            arrow: real.arrow.clone(),
            arguments: Vec::new(),
            choice: None,
            block: None,
            shared: real.shared,
            assigns: Default::default(),
        };
        // Any rule that runs has the `now` rules tried. Otherwise nobody could tell that such a one had run.
        if matches!(real.arrow, Arrow::None) && !acts && !has_now {
            return rule;
        }
        let has_ended;
        (rule.trigger, has_ended) = self.trigger(real);
        rule.conditions =
            real.conditions.iter().map(|condition| self.value(condition)).chain(has_ended).collect();
        rule.arguments = real.arguments.iter().map(|arguments| self.staged(arguments)).collect();
        rule.choice = real.choice.as_ref().map(|choice| self.choice(choice));
        rule.block = real.block.as_ref().map(|real| block(vec![self.effects(real)], span));
        rule
    }
}
