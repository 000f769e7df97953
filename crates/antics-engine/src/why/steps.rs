//! Findings on the steps of an agent's `do`s.

use antics_compile::program::{AgentId, ENDED, Machine, Place, Program, StateId, Strand, Value, answer};

use super::Finding;
use super::evidence::Check;
use crate::{Agent, Sim};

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
    let (Some(agent), mut findings) = (sim.agent(id).filter(|agent| !agent.is_stopped()), Vec::new()) else {
        return Vec::new();
    };
    for state in agent.machine().state_ids().filter(|&state| agent.is_in(state)) {
        let script = &agent.machine().state(state).script;
        let mut strands: Vec<usize> = script.strands.first().map(|_| 0).into_iter().collect();
        while let Some(index) = strands.pop() {
            let (strand, name) = (&script.strands[index], agent.machine().short_name(state));
            let at = int(agent, strand.place);
            if let Some(last) = script.steps.last().filter(|_| index == 0 && at == ENDED) {
                findings.push(Finding::new(&sim.program, last.span, name, true, "the `do` has ended".into()));
            } else if let Some(place) = strand.places.get((at as usize).wrapping_sub(1)) {
                strands.extend(place.branches.iter().rev());
                if let Some(step) = script.steps.get(place.step).filter(|_| place.branches.is_empty()) {
                    findings.push(Finding::new(
                        &sim.program,
                        step.span,
                        name,
                        false,
                        awaited(agent, strand, place),
                    ));
                }
            }
        }
    }
    findings
}

fn int(agent: Agent, variable: usize) -> i32 {
    agent.chunk.column(agent.machine().variables[variable].columns[0])[agent.row]
}

fn awaited(agent: Agent, strand: &Strand, place: &Place) -> String {
    let machine = agent.machine();
    let is_task = |&site: &usize| int(agent, machine.task_sites[site].variable) == answer::AWAITED;
    let task = agent
        .sim
        .data
        .common
        .tasks
        .of(agent.id())
        .find(|((_, site), _)| place.task.filter(is_task) == Some(*site as usize));
    let own = |key: &str| {
        machine
            .state(machine.variables[strand.place].state)
            .script
            .needs(place)
            .find(|&need| machine.variables[need].key == key)
    };
    match (place.key, strand.wait.map(|wait| int(agent, wait)), task) {
        (_, _, Some((_, task))) => format!("it waits here for the host to answer task {}", task.0),
        ("wait", Some(due), _) => format!(
            "it waits here until tick {due}, for {} more",
            Value::Duration(due.saturating_sub(agent.sim.now() as i32))
        ),
        ("walk", ..) if let [Some(x), Some(y)] = [own("goal x"), own("goal y")] => {
            let [from, to] =
                [agent.pos().unwrap_or_default(), [x, y].map(|goal| int(agent, goal))].map(Value::Cell);
            format!("it is at {from}, on its way to {to}")
        }
        ("pass", ..) => "its next pass begins on the next tick".into(),
        _ => "it waits here".into(),
    }
}
