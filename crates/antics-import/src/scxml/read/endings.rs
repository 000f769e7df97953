//! What SCXML does by itself when a `<final>` is entered, spelt out as steps and conditions.

use std::collections::BTreeSet;

use crate::scxml::chart::{Action, Chart, Kind, ROOT, StateId, Step};
use crate::scxml::script::{Expr, Script, Slot};

pub fn spell_out(chart: &mut Chart) {
    let prefixes: BTreeSet<String> =
        chart.transitions().flat_map(|transition| transition.events.clone()).collect();
    let is_event = |part: &Expr| matches!(part, Expr::EventName | Expr::Slot(Slot::Field(_)));
    let hears_all =
        prefixes.contains("*") || chart.scripts().any(|(script, _)| script.expr.parts().any(is_event));
    // An event that nothing could notice would only clutter the model.
    let is_heard = |event: &str| {
        hears_all
            || prefixes.contains(event)
            || event.match_indices('.').any(|(dot, _)| prefixes.contains(&event[..dot]))
    };
    for index in 0..chart.states.len() {
        let state = &mut chart.states[index];
        let (Kind::Final, Some(parent), span) = (state.kind, state.parent, state.span) else { continue };
        if parent == ROOT {
            // The chart ends here, and leaves its last state as it does.
            state.enter.append(&mut state.exit);
            continue;
        }
        let (params, done) =
            (std::mem::take(&mut state.done_data), |id| format!("done.state.{}", chart.state(id).id));
        let mut steps = Vec::new();
        if is_heard(&done(parent)) || !params.is_empty() {
            steps.push(Step::raise(span, &done(parent), params));
        }
        let above = chart.state(parent).parent.unwrap_or(ROOT);
        if chart.state(above).kind == Kind::Parallel && is_heard(&done(above)) {
            let raise = Step::raise(span, &done(above), Vec::new());
            let others = chart.state(above).children.iter().filter(|&&region| region != parent);
            match others.map(|&region| has_ended(chart, region)).collect::<Option<Vec<_>>>() {
                Some(tests) if let Some(expr) = joined("&&", &tests) => {
                    steps.push(Step {
                        span,
                        action: Action::If(vec![(Some(Script { span, expr }), vec![raise])]),
                    });
                }
                Some(_) => steps.push(raise),
                None => {}
            }
        }
        chart.states[index].enter.extend(steps);
    }
    stop_root_transitions(chart);
}

/// Only a transition of the `<scxml>` itself could outlive the chart.
fn stop_root_transitions(chart: &mut Chart) {
    let Some(ended) = has_ended(chart, ROOT) else { return };
    for transition in &mut chart.states[ROOT.0].transitions {
        let running = Expr::Not(Box::new(ended.clone()));
        transition.condition = Some(match transition.condition.take() {
            Some(Script { span, expr }) => Script { span, expr: Expr::binary("&&", running, expr) },
            None => Script { span: transition.span, expr: running },
        });
    }
}

/// The test of whether a state is in a final one, unless it never can be.
fn has_ended(chart: &Chart, id: StateId) -> Option<Expr> {
    let children = chart.state(id).children.iter();
    if chart.state(id).kind == Kind::Parallel {
        return joined("&&", &children.map(|&region| has_ended(chart, region)).collect::<Option<Vec<_>>>()?);
    }
    let finals = children.map(|&child| chart.state(child)).filter(|child| child.kind == Kind::Final);
    joined("||", &finals.map(|child| Expr::In(child.id.clone())).collect::<Vec<_>>())
}

/// The tree stays shallow however many they are.
fn joined(operator: &'static str, tests: &[Expr]) -> Option<Expr> {
    if tests.len() <= 1 {
        return tests.first().cloned();
    }
    let (earlier, later) = tests.split_at(tests.len().div_ceil(2));
    Some(Expr::binary(operator, joined(operator, earlier)?, joined(operator, later)?))
}
