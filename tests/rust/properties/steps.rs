//! Compiled `do` blocks print, start, abort and end just as the interpreter does, whatever interrupts them.

use std::collections::BTreeMap;

use antics_engine::{Event, Sim, Value};

use super::interpreter::{Agent, Outcome, Run, answer};
use super::{Seen, with_model};
use crate::generate::seeds;
use crate::generate::steps::{Step, tree};
use crate::harness::{engines, for_seeds, program, start};

const AGENTS: u32 = 9;
const TICKS: u32 = 60;
const ARROWS: [&str; 6] = ["stay", "push Away", "push Away", "force push Away", "Work", "force Work"];

/// The rule that interrupts the `do`. It applies on two ticks of each period.
#[derive(Clone, Copy)]
struct Interruption {
    arrow: &'static str,
    period: u32,
}

fn model(steps: &Step, Interruption { arrow, period }: Interruption) -> String {
    format!(
        "task work(name: int) -> int
world {{ start {{ for id in 0..<{AGENTS} {{ spawn M(id) }} }} }}
machine M(id: int) {{
var n = 0
state Work {{
on done -> Work {{ print(\"done\") }}
on fail -> Work {{ print(\"fail\") }}
when (int(time) + id) % {period} < 2 -> {arrow}
do {steps}
}}
state Away {{ after 2 ticks -> pop }}
}}"
    )
}

fn interpret(id: u32, steps: &Step, Interruption { arrow, period }: Interruption) -> Agent {
    let (mut agent, mut run, mut outcome, mut back) = (Agent::new(id), Run::default(), Outcome::Running, 0);
    for now in 1..=TICKS {
        agent.now = now;
        if outcome != Outcome::Running {
            let end = if outcome == Outcome::Failed { "fail" } else { "done" };
            agent.say(end);
            agent.seen.note(end);
        } else if now > back && (now + id) % period < 2 && arrow != "stay" {
            if !arrow.starts_with("force") && agent.holds_back(&mut run) {
                agent.seen.note("held back");
            } else if arrow.ends_with("Away") {
                agent.interrupt(&mut run);
                agent.seen.note("push");
                (back, agent.away) = (now + 2, agent.away + 2);
            } else {
                agent.interrupt(&mut std::mem::take(&mut run));
            }
        }
        if now >= back {
            outcome = agent.run(steps, &mut run);
        }
    }
    agent
}

/// What each agent has done.
fn host(mut sim: Sim) -> Vec<Vec<String>> {
    let (mut logs, mut counts) = (vec![Vec::new(); AGENTS as usize], [0; AGENTS as usize]);
    let (mut names, mut answers) = (BTreeMap::new(), BTreeMap::<u32, Vec<_>>::new());
    for now in 1..=TICKS {
        for (task, nth, succeeds) in answers.remove(&now).unwrap_or_default() {
            if succeeds { sim.finish(task, &Value::Int(nth)) } else { sim.fail(task) }.unwrap();
        }
        sim.tick();
        for report in sim.drain() {
            let id = report.agent.number as usize;
            let text = match report.event {
                Event::Print(text) => text,
                Event::Start { task, arguments, .. } => {
                    counts[id] += 1;
                    let (delay, succeeds) = answer(id as u32, counts[id]);
                    answers.entry(now + delay).or_default().push((task, counts[id] as i32, succeeds));
                    format!("start {}", names.entry(task).or_insert(arguments[0].clone()))
                }
                Event::Abort(task) => format!("abort {}", names[&task]),
                other => format!("{other:?}"),
            };
            logs[id].push(format!("{now}: {text}"));
        }
    }
    logs
}

#[test]
fn steps_do_what_the_manual_says() {
    let runs = for_seeds(seeds(1000), |seed| {
        let (steps, arrow) = (tree(seed), ARROWS[seed as usize / 4 % ARROWS.len()]);
        let interruption = Interruption { arrow, period: 5 + seed as u32 % 13 };
        let model = model(&steps, interruption);
        with_model(seed, &model, || {
            let program = program("steps", &model);
            let agents = Vec::from_iter((0..AGENTS).map(|id| interpret(id, &steps, interruption)));
            for options in &engines()[..2] {
                for (agent, log) in agents.iter().zip(host(start(&program, 1, "", *options))) {
                    assert_eq!(log, agent.log, "M#{} with {options:?}", agent.id);
                }
            }
            Seen(agents.into_iter().flat_map(|agent| agent.seen.0).collect())
        })
    });
    Seen::assert_lively(&runs, &["done", "fail", "abort", "timeout", "push", "held back", "pause"]);
}
