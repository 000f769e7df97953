//! Findings on the steps of an agent's `do`s.

use antics_compile::program::{AgentId, Machine, Program, StateId, Value, answer};

use super::Finding;
use super::evidence::Check;
use crate::{Agent, Sim, Wait};

/// A condition that a step has tested. The step is the innermost one that it is written in.
pub fn tested(program: &Program, machine: &Machine, check: &Check) -> Finding {
    let steps = machine
        .state_ids()
        .flat_map(|state| machine.state(state).script.steps.iter().map(move |step| (state, step.span)));
    let round = steps.filter(|(_, step)| step.start <= check.span.start && check.span.end <= step.end);
    let (state, span) =
        round.min_by_key(|(_, step)| step.end - step.start).unwrap_or((StateId::ROOT, check.span));
    Finding::new(program, span, machine.short_name(state), !check.is_false(), check.words(program))
}

/// Where each `do` of the active states stands at the end of the tick.
pub fn places(sim: &Sim, id: AgentId) -> Vec<Finding> {
    let Some(agent) = sim.agent(id) else { return Vec::new() };
    let finding = |wait: Wait| {
        let (name, has_ended) = (agent.machine().short_name(wait.state), wait.place.is_none());
        let reason = if has_ended { "the `do` has ended".into() } else { awaited(agent, wait) };
        Finding::new(&sim.program, wait.step, name, has_ended, reason)
    };
    agent.waits().into_iter().map(finding).collect()
}

fn awaited(agent: Agent, wait: Wait) -> String {
    let (machine, Some((strand, place))) = (agent.machine(), wait.place) else { return String::new() };
    let is_task = |&site: &usize| agent.int(machine.task_sites[site].variable) == answer::AWAITED;
    let task = agent
        .sim
        .data
        .common
        .tasks
        .of(agent.id())
        .find(|((_, site), _)| place.task.filter(is_task) == Some(*site as usize));
    match (place.key, strand.wait.map(|wait| agent.int(wait)), task) {
        (_, _, Some((_, task))) => format!("it waits here for the host to answer task {}", task.0),
        ("wait", Some(due), _) => format!(
            "it waits here until tick {due}, for {} more",
            Value::Duration(due.saturating_sub(agent.sim.now() as i32))
        ),
        _ if let Some(goal) = wait.goal => {
            let [from, to] = [agent.pos().unwrap_or_default(), goal].map(Value::Cell);
            format!("it is at {from}, on its way to {to}")
        }
        ("pass", ..) => "its next pass begins on the next tick".into(),
        _ => "it waits here".into(),
    }
}
