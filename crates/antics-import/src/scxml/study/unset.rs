//! Whether a variable with no first value can be read before it is set. If not, it need not be optional.
//! The answer errs towards yes.

use crate::scxml::chart::{Action, Chart, Kind, ROOT, Step, Transition};
use crate::scxml::script::{Script, Slot};

/// What some code does first with the variable.
#[derive(Clone, Copy, PartialEq)]
enum First {
    Reads,
    Sets,
    Neither,
}

fn reads(script: &Script, name: &str) -> bool {
    script.expr.slots().any(|slot| matches!(slot, Slot::Variable(read) if read == name))
}

fn first(steps: &[Step], name: &str) -> First {
    let of_step = |step: &Step| match &step.action {
        _ if step.scripts().iter().any(|script| reads(script, name)) => First::Reads,
        Action::Assign { variable, .. } if variable == name => First::Sets,
        Action::If(branches) if branches.iter().any(|(_, steps)| first(steps, name) == First::Reads) => {
            First::Reads
        }
        Action::Foreach { item, index, steps, .. }
            if item != name && index.as_deref() != Some(name) && first(steps, name) == First::Reads =>
        {
            First::Reads
        }
        _ => First::Neither,
    };
    steps.iter().map(of_step).find(|found| *found != First::Neither).unwrap_or(First::Neither)
}

pub fn may_be_read(chart: &Chart, name: &str) -> bool {
    if chart.data.iter().flat_map(|data| &data.value).any(|value| reads(value, name)) {
        return true;
    }
    // The states that can be entered while it is unset. A history leads only to states that were entered before.
    let (mut seen, mut waiting) = (vec![false; chart.states.len()], vec![ROOT]);
    while let Some(id) = waiting.pop() {
        let state = chart.state(id);
        if std::mem::replace(&mut seen[id.0], true) {
            continue;
        }
        waiting.extend(state.parent);
        match first(&state.enter, name) {
            First::Sets => continue,
            First::Neither if first(&state.exit, name) != First::Reads => {}
            _ => return true,
        }
        // An initial transition may be passed by, so its setting the variable proves nothing.
        waiting.extend(state.initial.iter().flat_map(|initial| &initial.targets));
        waiting.extend(state.children.iter().take(if state.kind == Kind::Parallel { usize::MAX } else { 1 }));
        for Transition { condition, steps, targets, .. } in state.initial.iter().chain(&state.transitions) {
            match first(steps, name) {
                _ if condition.as_ref().is_some_and(|condition| reads(condition, name)) => return true,
                First::Reads => return true,
                First::Sets => {}
                First::Neither => waiting.extend(targets),
            }
        }
    }
    false
}
