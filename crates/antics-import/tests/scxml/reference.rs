//! The algorithm in appendix D of the SCXML Recommendation, with the differences that docs/scxml.md lists.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use crate::generate::{Action, Chart, Kind, Test, Transition};

pub struct Interpreter<'a> {
    chart: &'a Chart,
    active: BTreeSet<usize>,
    history: BTreeMap<usize, Vec<usize>>,
    internal: VecDeque<String>,
    /// In order of sending: when each is due, and the id that can cancel it.
    external: Vec<(u32, Option<u8>, &'a str)>,
    now: u32,
    count: i32,
    event: String,
    is_running: bool,
    pub is_endless: bool,
    pub log: Vec<String>,
}

#[derive(Default)]
struct Entries<'a> {
    states: BTreeSet<usize>,
    by_default: BTreeSet<usize>,
    history_content: BTreeMap<usize, &'a Transition>,
}

impl<'a> Interpreter<'a> {
    pub fn start(chart: &'a Chart) -> Self {
        let (active, history, internal, external, now, count, event, is_endless, log) = Default::default();
        let mut run = Interpreter {
            chart,
            active,
            history,
            internal,
            external,
            now,
            count,
            event,
            is_running: true,
            is_endless,
            log,
        };
        let mut entries = Entries::default();
        run.add_targets(&chart.children(0)[..1], 0, &mut entries);
        run.enter(entries);
        run.settle();
        run
    }

    pub fn leaves(&self) -> Vec<String> {
        self.atomic().iter().map(|state| format!("s{state}")).collect()
    }

    pub fn tick(&mut self, sent: &'a str) {
        self.now += 1;
        self.external.push((self.now, None, sent));
        let due: Vec<_> = self.external.extract_if(.., |(due, ..)| *due <= self.now).collect();
        self.is_endless |= due.len() > 100;
        for (.., event) in due {
            if self.is_running && !self.is_endless {
                self.event = event.into();
                self.microstep(self.select(true));
                self.settle();
            }
        }
    }

    fn settle(&mut self) {
        for _ in 0..200 {
            if !self.is_running {
                let last = *self.active.first().unwrap();
                return self.execute(&format!("exit s{last}"), &self.chart.0[last].exit);
            }
            let mut enabled = self.select(false);
            if enabled.is_empty() {
                let Some(event) = self.internal.pop_front() else { return };
                self.event = event;
                enabled = self.select(true);
            }
            self.microstep(enabled);
        }
        self.is_endless = true;
    }

    fn atomic(&self) -> Vec<usize> {
        self.active.iter().copied().filter(|&state| self.chart.children(state).is_empty()).collect()
    }

    fn is_enabled(&self, transition: &Transition, by_event: bool) -> bool {
        let matches = |prefix: &str| {
            prefix == "*"
                || format!("{}.", self.event).starts_with(&format!("{}.", prefix.trim_end_matches(".*")))
        };
        let is_triggered = if by_event {
            transition.events.split_whitespace().any(matches)
        } else {
            transition.events.is_empty()
        };
        is_triggered
            && match transition.test {
                Some(Test::In(state)) => self.active.contains(&state),
                Some(Test::CountBelow(limit)) => self.count < limit,
                None => true,
            }
    }

    fn select(&self, by_event: bool) -> Vec<&'a Transition> {
        let (chart, mut enabled, mut kept) =
            (self.chart, Vec::<&Transition>::new(), Vec::<&Transition>::new());
        for state in self.atomic() {
            let mut all = [state]
                .into_iter()
                .chain(chart.ancestors(state))
                .flat_map(|state| &chart.0[state].transitions);
            let first = all.find(|transition| self.is_enabled(transition, by_event));
            enabled.extend(first.filter(|first| enabled.iter().all(|other| other.label != first.label)));
        }
        for transition in enabled {
            let conflicts =
                |other: &&Transition| !self.exit_set(transition).is_disjoint(&self.exit_set(other));
            if kept
                .iter()
                .copied()
                .filter(conflicts)
                .all(|other| chart.is_within(transition.source, other.source))
            {
                kept.retain(|other| !conflicts(other));
                kept.push(transition);
            }
        }
        kept
    }

    fn effective(&self, targets: &[usize]) -> Vec<usize> {
        let of = |&target: &usize| match (self.history.get(&target), &self.chart.0[target].initial) {
            (Some(last), _) => last.clone(),
            (None, Some(default)) if self.chart.is_history(target) => self.effective(&default.targets),
            _ => vec![target],
        };
        targets.iter().flat_map(of).collect()
    }

    fn domain(&self, transition: &Transition) -> Option<usize> {
        let (chart, targets) = (self.chart, self.effective(&transition.targets));
        let own = transition.is_internal.then_some(transition.source);
        let holds_all = |&state: &usize| {
            chart.0[state].kind == Kind::State && targets.iter().all(|&target| chart.is_within(target, state))
        };
        own.into_iter()
            .chain(chart.ancestors(transition.source))
            .find(holds_all)
            .filter(|_| !targets.is_empty())
    }

    fn exit_set(&self, transition: &Transition) -> BTreeSet<usize> {
        let domain = self.domain(transition);
        self.active
            .iter()
            .copied()
            .filter(|&state| domain.is_some_and(|domain| self.chart.is_within(state, domain)))
            .collect()
    }

    fn microstep(&mut self, mut transitions: Vec<&'a Transition>) {
        let chart = self.chart;
        let exits: BTreeSet<usize> =
            transitions.iter().flat_map(|transition| self.exit_set(transition)).collect();
        for (history, state) in chart.0.iter().enumerate().filter(|(_, state)| exits.contains(&state.parent))
        {
            let Kind::History { deep } = state.kind else { continue };
            let mut last = if deep { self.atomic() } else { chart.children(state.parent) };
            last.retain(|&inner| self.active.contains(&inner) && chart.is_within(inner, state.parent));
            self.history.insert(history, last);
        }
        for &state in exits.iter().rev() {
            self.execute(&format!("exit s{state}"), &chart.0[state].exit);
            self.active.remove(&state);
        }
        // A difference: a parent's transition runs after those of all the states within it.
        let last_within = |source| {
            (source..chart.0.len()).rfind(|&state| state == source || chart.is_within(state, source))
        };
        transitions
            .sort_by_key(|transition| (last_within(transition.source), std::cmp::Reverse(transition.source)));
        transitions.iter().for_each(|transition| self.execute(&transition.label, &transition.actions));
        let mut entries = Entries::default();
        for transition in transitions {
            let Some(domain) = self.domain(transition) else { continue };
            transition.targets.iter().for_each(|&target| self.add_descendants(target, &mut entries));
            self.effective(&transition.targets)
                .into_iter()
                .for_each(|target| self.add_ancestors(target, domain, &mut entries));
        }
        self.enter(entries);
    }

    fn add_targets(&self, targets: &[usize], within: usize, entries: &mut Entries<'a>) {
        targets.iter().for_each(|&target| self.add_descendants(target, entries));
        targets.iter().for_each(|&target| self.add_ancestors(target, within, entries));
    }

    fn add_descendants(&self, id: usize, entries: &mut Entries<'a>) {
        let (state, children) = (&self.chart.0[id], self.chart.children(id));
        if self.chart.is_history(id) {
            let default = state.initial.as_ref().unwrap();
            entries
                .history_content
                .extend((!self.history.contains_key(&id)).then_some((state.parent, default)));
            return self.add_targets(
                self.history.get(&id).unwrap_or(&default.targets),
                state.parent,
                entries,
            );
        }
        entries.states.insert(id);
        if state.kind == Kind::State && !children.is_empty() {
            entries.by_default.insert(id);
            self.add_targets(
                state.initial.as_ref().map_or(&children[..1], |initial| &initial.targets),
                id,
                entries,
            );
        }
        self.add_regions(id, entries);
    }

    fn add_ancestors(&self, state: usize, within: usize, entries: &mut Entries<'a>) {
        for ancestor in self.chart.ancestors(state).take_while(|&ancestor| ancestor != within) {
            entries.states.insert(ancestor);
            self.add_regions(ancestor, entries);
        }
    }

    fn add_regions(&self, state: usize, entries: &mut Entries<'a>) {
        for region in
            self.chart.children(state).into_iter().filter(|_| self.chart.0[state].kind == Kind::Parallel)
        {
            if !entries.states.iter().any(|&inner| self.chart.is_within(inner, region)) {
                self.add_descendants(region, entries);
            }
        }
    }

    fn enter(&mut self, mut entries: Entries<'a>) {
        let chart = self.chart;
        for &id in &entries.states {
            let state = &chart.0[id];
            // A difference: a history's default runs its content even where its state was never left.
            if let Some(default) = entries.history_content.remove(&state.parent) {
                self.execute(&default.label, &default.actions);
            }
            self.active.insert(id);
            self.execute(&format!("enter s{id}"), &state.enter);
            let initial = state.initial.as_ref().filter(|_| entries.by_default.contains(&id));
            for default in initial.into_iter().chain(entries.history_content.remove(&id)) {
                self.execute(&default.label, &default.actions);
            }
            let above = chart.0[state.parent].parent;
            if state.kind == Kind::Final && state.parent == 0 {
                self.is_running = false;
            } else if state.kind == Kind::Final {
                self.internal.push_back(format!("done.state.s{}", state.parent));
                if chart.0[above].kind == Kind::Parallel && self.is_in_final(above) {
                    self.internal.push_back(format!("done.state.s{above}"));
                }
            }
        }
    }

    fn is_in_final(&self, state: usize) -> bool {
        let mut children = self.chart.children(state).into_iter();
        match self.chart.0[state].kind {
            Kind::Parallel => children.all(|child| self.is_in_final(child)),
            _ => {
                children.any(|child| self.chart.0[child].kind == Kind::Final && self.active.contains(&child))
            }
        }
    }

    fn execute(&mut self, label: &str, actions: &[Action]) {
        self.log.push(label.into());
        for &action in actions {
            match action {
                Action::Count => self.count += 1,
                Action::Raise(event) => self.internal.push_back(event.into()),
                Action::Send { event, delay, id } => {
                    self.external.push((self.now + delay.max(1), (delay > 0).then_some(id), event))
                }
                Action::Cancel(id) => self.external.retain(|(_, sent, _)| *sent != Some(id)),
                Action::LogIn(state) => self.log.push(self.active.contains(&state).to_string()),
                Action::LogEvent => self.log.push(self.event.clone()),
            }
        }
    }
}
