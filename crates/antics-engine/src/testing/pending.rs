//! What is about to happen to an agent, or is being held back: the usual reasons why a test looks too early.

use antics_compile::program::{Trigger, signal};

use crate::Agent;
use crate::data::aside::Letter;

/// How many of the events that are on their way are named.
const MOST_EVENTS: usize = 3;

/// A line for each.
pub fn pending(agent: Agent) -> Vec<String> {
    let Agent { sim, chunk, row, .. } = agent;
    let (program, machine, common) = (sim.program(), agent.machine(), &sim.data.common);
    let (int, line) = (|column| chunk.column(column)[row], |span| program.source.line(span));
    let name = |letter: &Letter| letter.event.map_or("an event", |event| &program.events[event.index()].name);
    let posted = common.post.iter().filter(|(_, posted)| posted.to == agent.id()).take(MOST_EVENTS);
    let mut lines: Vec<String> =
        posted.map(|(due, posted)| format!("`{}` arrives on tick {due}", name(&posted.letter))).collect();
    if let Some(aside) = chunk.aside(row) {
        lines.extend(
            aside
                .raised
                .iter()
                .take(MOST_EVENTS)
                .map(|letter| format!("`{}` is raised for the next tick", name(letter))),
        );
        lines.extend(aside.held.iter().take(MOST_EVENTS).map(|(rules, letter)| {
            format!("`{}` waits for the rule on line {}", name(letter), line(machine.rule(rules[0]).span))
        }));
        lines.extend(aside.frames.iter().map(|frame| {
            format!("`{}` was pushed on tick {}", machine.state(frame.pushed).name, frame.tick)
        }));
    }
    for &(state, column) in
        machine.signals.iter().filter(|&&(state, column)| agent.is_in(state) && int(column) != 0)
    {
        let what = if int(column) & signal::DONE != 0 { "done" } else { "fail" };
        lines.push(format!("`{what}` is due in `{}`, for the next tick", machine.state(state).name));
    }
    let committed = machine
        .commitments
        .iter()
        .filter(|block| agent.is_in(block.state) && block.places.contains(&int(block.place)));
    lines.extend(
        committed.map(|block| format!("`{}` is in a `committed` block", machine.state(block.state).name)),
    );
    let is_due = |trigger: &Trigger| matches!(*trigger, Trigger::Timer(timer) if int(machine.timers[timer].deadline) <= common.now);
    let due = machine.rules.iter().filter(|rule| agent.is_in(rule.state) && is_due(&rule.trigger));
    lines.extend(due.map(|rule| format!("the timer on line {} is due, and has not fired", line(rule.span))));
    let awaited = common.tasks.of(agent.id()).map(|((_, site), _)| &machine.task_sites[site as usize]);
    lines
        .extend(awaited.map(|site| format!("`{}` has no answer yet", program.calls[site.task.index()].name)));
    lines
}
