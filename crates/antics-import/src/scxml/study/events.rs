//! The events that a chart names, what each carries, and which of them a send id stands for.

use std::collections::{BTreeMap, BTreeSet};

use antics_compile::Span;

use super::flows::Flows;
use crate::scxml::Refusals;
use crate::scxml::chart::{Action, Chart, Send, Transition, matches};
use crate::scxml::script::{Expr, Slot};

/// How often, in all, a field that is read may be added to an event.
const MAX_READS: usize = 200_000;

#[derive(Default)]
pub struct Event {
    pub span: Span,
    pub fields: Vec<String>,
    /// The send ids under which it needs another name. A model cancels by name, and so would withdraw too much
    /// if this event is also delayed under another id, or none.
    aliases: BTreeSet<String>,
}

#[derive(Default)]
pub struct Events {
    pub by_name: BTreeMap<String, Event>,
    /// The model's events that each send id is given to.
    pub by_id: BTreeMap<String, BTreeSet<String>>,
    /// What is read of an event where no rule can name it, and so must be kept in a variable.
    pub keeps_name: bool,
    pub kept_fields: BTreeSet<String>,
}

impl Event {
    fn carry(&mut self, field: &String) {
        if !self.fields.contains(field) {
            self.fields.push(field.clone());
        }
    }

    pub fn aliases(&self, name: &str) -> impl Iterator<Item = String> {
        self.aliases.iter().map(move |id| format!("{name}#{id}"))
    }

    /// Its name in the model, and any others that it has there.
    pub fn labels(&self, name: &str) -> impl Iterator<Item = String> {
        [name.to_owned()].into_iter().chain(self.aliases(name))
    }
}

impl Events {
    pub fn of(chart: &Chart, flows: &Flows, refusals: &mut Refusals) -> Events {
        let mut events = Events::default();
        for transition in chart.transitions() {
            transition
                .events
                .iter()
                .filter(|prefix| *prefix != "*")
                .for_each(|prefix| _ = events.declare(prefix, transition.span));
        }
        let sends: Vec<_> =
            chart.sends().map(|send| (send, flows.strings(&send.event.expr).unwrap_or_default())).collect();
        for (send, names) in &sends {
            for name in names {
                let event = events.declare(name, send.event.span);
                send.params.iter().for_each(|(field, _)| event.carry(field));
            }
        }
        events.note_ids(chart, flows, &sends);
        events.note_reads(chart, refusals);
        events
    }

    fn declare(&mut self, name: &str, span: Span) -> &mut Event {
        self.by_name.entry(name.into()).or_insert_with(|| Event { span, ..Event::default() })
    }

    fn note_ids(&mut self, chart: &Chart, flows: &Flows, sends: &[(&Send, BTreeSet<&str>)]) {
        let cancels = chart.steps().filter_map(|step| match &step.action {
            Action::Cancel(id) => Some(flows.strings(&id.expr)),
            _ => None,
        });
        // One whose ids are not known may cancel any.
        let cancelled: Option<BTreeSet<&str>> =
            cancels.collect::<Option<Vec<_>>>().map(|all| all.into_iter().flatten().collect());
        let mut ids: BTreeMap<&str, BTreeSet<Option<&str>>> = BTreeMap::new();
        for (send, names) in sends.iter().filter(|(send, _)| send.delay.is_some()) {
            let id =
                send.id.as_deref().filter(|id| cancelled.as_ref().is_none_or(|known| known.contains(id)));
            names.iter().for_each(|name| _ = ids.entry(name).or_default().insert(id));
        }
        for (name, ids) in ids {
            for &id in ids.iter().flatten() {
                if ids.len() > 1 {
                    self.declare(name, Span::default()).aliases.insert(id.into());
                }
                let label = self.label(name, Some(id));
                self.by_id.entry(id.into()).or_default().insert(label);
            }
        }
    }

    fn note_reads(&mut self, chart: &Chart, refusals: &mut Refusals) {
        let has_aliases = self.by_name.values().any(|event| !event.aliases.is_empty());
        let (mut reads, mut count) = (Vec::new(), 0);
        for (script, home) in chart.scripts() {
            self.keeps_name |=
                (home.is_none() || has_aliases) && script.expr.parts().any(|part| *part == Expr::EventName);
            for slot in script.expr.slots() {
                let Slot::Field(field) = slot else { continue };
                let home = home.filter(|transition| !transition.takes_any());
                self.kept_fields.extend(home.is_none().then(|| field.clone()));
                // The host may send the event, so what a rule reads is declared even if the chart never gives it.
                let taken: Vec<String> =
                    home.iter().flat_map(|home| self.taken_by(home)).map(|(name, _)| name.clone()).collect();
                count += taken.len();
                if count > MAX_READS {
                    let message = format!("this chart reads `_event.data` of over {MAX_READS} events in all");
                    return refusals.add(script.span, message, "that is the most that Antics reads");
                }
                taken.iter().for_each(|name| self.declare(name, script.span).carry(field));
                reads.push((script.span, slot, field, home.map(|_| taken)));
            }
        }
        let carried: BTreeSet<&String> = self.by_name.values().flat_map(|event| &event.fields).collect();
        let is_object = |event: &Event| event.fields.iter().any(|field| !field.is_empty());
        let has_objects = self.by_name.values().any(is_object);
        for (span, slot, field, taken) in reads {
            if field.is_empty()
                && taken.map_or(has_objects, |names| names.iter().any(|name| is_object(&self.by_name[name])))
            {
                refusals.add(
                    span,
                    "`_event.data` as an object is not supported",
                    "read each field: `_event.data.name`",
                );
            } else if !carried.contains(field) {
                let hint = "read it in a `<transition>` that names its event, or send it with a `<param>`";
                refusals.add(span, format!("no event is known to carry `{slot}`"), hint);
            }
        }
    }

    /// The name in the model of an event that is sent under this id.
    pub fn label(&self, name: &str, id: Option<&str>) -> String {
        let alias = id.filter(|id| self.by_name.get(name).is_some_and(|event| event.aliases.contains(*id)));
        alias.map_or(name.into(), |id| format!("{name}#{id}"))
    }

    /// The declared events that a transition takes, each once.
    pub fn taken_by(&self, transition: &Transition) -> Vec<(&String, &Event)> {
        let (mut taken, mut seen, mut prefixes) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
        for prefix in transition.events.iter().filter(|prefix| prefixes.insert(*prefix)) {
            let near = self.by_name.range(prefix.clone()..).take_while(|(name, _)| name.starts_with(prefix));
            taken.extend(near.filter(|(name, _)| matches(prefix, name) && seen.insert(*name)));
        }
        taken
    }
}
