//! Events that nobody takes.

use std::collections::BTreeSet;

use super::{Lint, Mentions};
use crate::Diagnostic;
use crate::program::{EventId, MachineId};
use crate::typed::{Model, Trigger};

pub(super) fn lint(model: &Model, mentions: &Mentions, found: &mut Vec<Diagnostic>) {
    if model.is_library() {
        return;
    }
    // `None` is any kind, or any event.
    let mut taken: BTreeSet<(Option<MachineId>, Option<EventId>)> = BTreeSet::new();
    for (index, machine) in model.machines.iter().enumerate() {
        for rule in &machine.rules {
            let Trigger::On { events, any, .. } = &rule.trigger else { continue };
            for event in events.iter().copied().map(Some).chain(any.then_some(None)) {
                taken.extend([(Some(MachineId::new(index)), event), (None, event)]);
            }
        }
    }
    let takes = |kind, event| taken.contains(&(kind, Some(event))) || taken.contains(&(kind, None));
    let own = || model.noted.sends.iter().filter(|send| mentions.is_own(send.span));
    for send in own().filter(|send| !takes(send.to, send.event)) {
        let name = &model.events[send.event.index()].name;
        let (message, hint) = match send.to.map(|kind| &model.machines[kind.index()].chart.name) {
            Some(kind) => (
                format!("no rule of `{kind}` takes `{name}`, so it is dropped"),
                format!("add `on {name}` to `{kind}`, or send it `to` one that takes it"),
            ),
            None => (format!("no rule takes `{name}`, so it is dropped"), format!("add a rule `on {name}`")),
        };
        found.push(Lint::UnhandledEvent.at(send.span, message, hint));
    }
    let sent: BTreeSet<EventId> = own().map(|send| send.event).collect();
    for (id, event) in (0..).map(EventId::new).zip(&model.events) {
        if !takes(None, id) && !sent.contains(&id) && mentions.is_own(event.span) {
            let hint = format!("add a rule `on {}`, or remove it", event.name);
            found.push(Lint::UnhandledEvent.at(event.span, format!("no rule takes `{}`", event.name), hint));
        }
    }
}
