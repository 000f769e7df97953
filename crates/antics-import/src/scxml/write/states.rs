//! Writes states and their rules. A state's rules go below its children, which gives SCXML's order of priority.

use std::collections::BTreeSet;

use super::expressions::Power;
use super::lines::{Lines, block, comments, flat, line, spaced};
use super::{Writer, names};
use crate::scxml::chart::{Kind, ROOT, StateId, Transition};
use crate::scxml::script::Slot;

impl Writer<'_> {
    /// All that goes between a state's braces.
    pub(super) fn body(&mut self, id: StateId) -> Lines {
        let (state, mut top) = (self.chart.state(id), Vec::new());
        if let Some(initial) = &state.initial {
            top.extend(comments(initial.span, &initial.comments));
            if initial.targets != state.children[..state.children.len().min(1)] || !initial.steps.is_empty() {
                let head = format!("initial {}", self.targets(&initial.targets));
                top.extend(self.with_block(initial, head));
            }
        }
        for (word, steps) in [("enter", &state.enter), ("exit", &state.exit)] {
            if !steps.is_empty() {
                top.extend(block(state.span, word, self.statements(steps)));
            }
        }
        // States of one line stand together, and longer ones apart.
        let mut groups: Vec<(bool, Lines)> = Vec::new();
        for &child in &state.children {
            let lines = self.state(child);
            match groups.last_mut() {
                Some((true, group)) if lines.len() == 1 => group.extend(lines),
                _ => groups.push((lines.len() == 1, lines)),
            }
        }
        let mut rules: Lines =
            state.transitions.iter().flat_map(|transition| self.rule(id, transition)).collect();
        rules.extend(comments(state.span, &state.last_comments));
        if groups.is_empty() {
            return top.into_iter().chain(rules).collect();
        }
        spaced([top].into_iter().chain(groups.into_iter().map(|(_, group)| group)).chain([rules]))
    }

    fn state(&mut self, id: StateId) -> Lines {
        let state = self.chart.state(id);
        let kind = match state.kind {
            Kind::Parallel => "parallel state",
            Kind::Final => "final state",
            _ => "state",
        };
        let mut lines = comments(state.span, &state.comments);
        lines.extend(block(state.span, &format!("{kind} {}", names::state(&state.id)), self.body(id)));
        lines
    }

    fn with_block(&mut self, transition: &Transition, head: String) -> Lines {
        match self.statements(&transition.steps) {
            body if body.is_empty() => vec![line(transition.span, head)],
            body => block(transition.span, &head, body),
        }
    }

    fn rule(&mut self, source: StateId, transition: &Transition) -> Lines {
        if !self.has_room(transition.span, 0) {
            return Vec::new();
        }
        let trigger = self.trigger(transition);
        let condition =
            transition.condition.as_ref().map(|test| self.written(test, Power::Or, Self::condition));
        let condition = condition.map_or(String::new(), |test| format!(" if {test}"));
        let targets: Vec<_> =
            self.restarted(source, transition).into_iter().chain(transition.targets.clone()).collect();
        let arrow = if targets.is_empty() { "stay".into() } else { self.targets(&targets) };
        self.size += trigger.len() + arrow.len();
        let mut lines = comments(transition.span, &transition.comments);
        lines.extend(self.with_block(transition, format!("{trigger}{condition} -> {arrow}")));
        lines
    }

    fn trigger(&self, transition: &Transition) -> String {
        if transition.events.is_empty() {
            return "now".into();
        }
        if transition.takes_any() {
            return "on any".into();
        }
        let read: BTreeSet<&Slot> = transition.scripts().flat_map(|script| script.expr.slots()).collect();
        let name = |field: &String| {
            let slot = Slot::Field(field.clone());
            (read.contains(&slot) && !self.events.kept_fields.contains(field))
                .then(|| self.slots[&slot].as_str())
        };
        let taken = self.events.taken_by(transition).into_iter();
        format!(
            "on {}",
            taken
                .flat_map(|(label, event)| super::patterns(label, event, name))
                .collect::<Vec<_>>()
                .join(", ")
        )
    }

    /// The state that SCXML leaves and enters again, where an arrow would not, or would get a warning for it.
    fn restarted(&self, source: StateId, transition: &Transition) -> Option<StateId> {
        let (chart, targets) = (self.chart, &transition.targets);
        if source == ROOT || targets.is_empty() {
            return None;
        }
        let holds_all =
            |&outer: &StateId| targets.iter().all(|&target| target != outer && chart.contains(outer, target));
        let common = chart.outward(source).find(holds_all)?;
        let is_parallel = |&state: &StateId| chart.state(state).kind == Kind::Parallel;
        let is_left = is_parallel(&common) || (common == source && !transition.is_internal);
        // A region cannot be left by itself.
        is_left.then(|| chart.outward(common).skip(1).take_while(is_parallel).last().unwrap_or(common))
    }

    fn targets(&mut self, targets: &[StateId]) -> String {
        let last = targets.len().saturating_sub(1);
        let written = targets.iter().enumerate().map(|(index, &target)| self.target(target, index == last));
        written.collect::<Vec<_>>().join(", ")
    }

    fn target(&mut self, target: StateId, is_last: bool) -> String {
        let (state, name) =
            (self.chart.state(target), names::state(&self.chart.state(self.chart.named_by(target)).id));
        let resume = match state.kind {
            Kind::ShallowHistory => format!("resume shallow {name}"),
            Kind::DeepHistory => format!("resume {name}"),
            _ => return name,
        };
        let Some(default) = &state.initial else { return resume };
        let resume = format!("{resume} else {}", self.targets(&default.targets));
        match flat(&self.statements(&default.steps)) {
            steps if !steps.is_empty() => format!("({resume} {{ {steps} }})"),
            // Without brackets, the targets after it, or a block round it, would count as part of its `else`.
            _ if is_last && !default.targets.iter().any(|&inner| self.chart.state(inner).is_history()) => {
                resume
            }
            _ => format!("({resume})"),
        }
    }
}
