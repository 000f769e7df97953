//! What `antics test --coverage` says of one model.

use antics_compile::{Program, Span, on_one_line};
use antics_engine::Coverage;

use crate::console::{self, Failure, counted, grouped, printable};

/// A line for each state and rule that was missed, in written order, then the totals. It is silent on a model
/// that has neither.
pub fn report(program: &Program, coverage: &Coverage) -> Result<(), Failure> {
    let source = &program.source;
    let mut missed: Vec<(Span, String)> = Vec::new();
    for (id, state) in coverage.missed_states() {
        let machine = program.machine(id);
        missed.push((machine.state(state).span, format!("never entered: {}", machine.path(state))));
    }
    let missed_states = missed.len();
    for (id, rule) in coverage.missed_rules() {
        let (machine, rule) = (program.machine(id), program.machine(id).rule(rule));
        let heading = on_one_line(&source.text()[rule.span.range()], false);
        missed.push((rule.span, format!("never fired: `{heading}` in {}", machine.path(rule.state))));
    }
    let missed_rules = missed.len() - missed_states;
    missed.sort_by_key(|(span, _)| *span);
    for (span, what) in missed {
        console::print(&printable(&format!("{}:{}: {what}", source.name_at(span), source.line(span))))?;
    }
    let (states, rules) = (coverage.states().count(), coverage.rules().count());
    if states + rules == 0 {
        return Ok(());
    }
    let share = |all: usize, missed: usize, noun: &str| {
        format!("{} of {}", grouped((all - missed) as u64), counted(all as u64, noun))
    };
    let (states, rules) = (share(states, missed_states, "state"), share(rules, missed_rules, "rule"));
    console::print(&printable(&format!("{}: the tests reach {states} and {rules}", source.name())))
}
