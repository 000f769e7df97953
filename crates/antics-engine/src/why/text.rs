//! A [`Why`] as people read it.

use std::fmt;

use antics_compile::program::{Program, Value};

use super::evidence::shown;
use super::{Finding, Why};
use crate::save::printable;
use crate::{Event, Report};

/// `hit(5)`, or `stone`.
pub fn call(name: &str, values: &[Value]) -> String {
    let values: Vec<String> = values.iter().map(shown).collect();
    printable(&if values.is_empty() { name.into() } else { format!("{name}({})", values.join(", ")) })
}

pub fn note(program: &Program, report: &Report) -> Option<String> {
    Some(match &report.event {
        Event::Print(text) => format!("it printed {}", shown(&Value::Text(text.clone()))),
        Event::Command { call: id, arguments } => {
            format!("it called {}", call(&program.calls[id.index()].name, arguments))
        }
        Event::Start { task, call: id, arguments } => {
            format!("it started task {}, {}", task.0, call(&program.calls[id.index()].name, arguments))
        }
        Event::Abort(task) => format!("it aborted task {}", task.0),
        Event::Fault(fault) => format!(
            "a fault stopped it on line {}: {}",
            program.source.line(fault.span),
            fault.cause.explain(program).0
        ),
        Event::Broken { .. } | Event::Transition { .. } => return None,
    })
}

impl Finding {
    fn place(&self) -> String {
        format!(
            "{}:{}  {}: {}",
            self.file.rsplit(['/', '\\']).next().unwrap_or_default(),
            self.line,
            self.state,
            self.text
        )
    }
}

impl Why {
    /// Such as `Ant#3 on tick 212: Forage -> Dead`.
    pub fn headline(&self) -> String {
        let course = match [&self.before, &self.after]
            .map(|leaves| leaves.as_ref().map(|leaves| leaves.join(", ")))
        {
            [Some(before), Some(after)] if before.is_empty() && after.is_empty() => String::new(),
            [Some(before), Some(after)] if before == after => format!(": in {after}"),
            [Some(before), Some(after)] => format!(": {before} -> {after}"),
            [None, Some(after)] => format!(": born{}{after}", if after.is_empty() { "" } else { ", in " }),
            [Some(before), None] => {
                format!(": despawned{}{before}", if before.is_empty() { "" } else { ", from " })
            }
            [None, None] => ": born and despawned".into(),
        };
        format!("{} on tick {}{course}", self.agent, self.tick)
    }
}

impl fmt::Display for Why {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.headline())?;
        let mut event = None;
        for (index, rule) in self.rules.iter().enumerate() {
            if std::mem::replace(&mut event, rule.event.as_ref()) != rule.event.as_ref() || index == 0 {
                write!(f, "\n\n{}", event.map_or("Rules".into(), |event| format!("On {event}")))?;
            }
            let (verdict, colon) = (
                if rule.fired { "fired" } else { "did not fire" },
                if rule.reason.is_empty() { "" } else { ": " },
            );
            write!(f, "\n  {}\n      {verdict}{colon}{}", rule.place(), rule.reason)?;
        }
        if self.rules.is_empty() && self.before.is_some() && self.notes.is_empty() {
            f.write_str("\n\nNo state that it is in has a rule.")?;
        }
        let mut last = None;
        for step in &self.steps {
            f.write_str(if last.is_none() { "\n\nSteps" } else { "" })?;
            if last.replace(step.span) != Some(step.span) {
                write!(f, "\n  {}", step.place())?;
            }
            write!(f, "\n      {}", step.reason)?;
        }
        f.write_str(if self.notes.is_empty() { "" } else { "\n\nBesides" })?;
        self.notes.iter().try_for_each(|note| write!(f, "\n  {note}"))
    }
}
