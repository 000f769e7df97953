//! Small random machines, held to a search by the engine that knows nothing of sketches.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use antics_compile::Program;
use antics_compile::program::{AgentId, Claim, MachineId, Role, StateId, Value};
use antics_engine::{Event, Options, Sim, Snapshot};
use antics_prove::Verdict;

use crate::{build, verdicts};

/// Dead ends are compared up to this tick.
const DEPTH: usize = 4;
const LEAVES: [&str; 5] = ["A", "B", "C", "X", "Y"];

struct Dice(u64);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % count
    }

    fn any<'a>(&mut self, all: &[&'a str]) -> &'a str {
        all[self.below(all.len())]
    }

    fn condition(&mut self) -> &'static str {
        self.any(&[
            "on_now",
            "not on_now",
            "flag",
            "not flag",
            "flag and on_now",
            "self is Y",
            "self is B or flag",
        ])
    }

    fn state(&mut self, name: &str, siblings: &[&str]) -> String {
        let mut members = Vec::new();
        let steps = [
            "wait 1 tick",
            "wait 2 ticks",
            "work()",
            "try { timeout 1 tick { work() } }",
            "flag = not flag",
            "wait until on_now",
            "require flag",
            "race { wait 2 ticks; work() }",
            "while flag { wait 2 ticks }",
            "repeat 2 { wait 1 tick }",
        ];
        if self.below(3) == 0 && siblings.len() == 3 {
            members.push(format!("do {{ {}; {} }}", self.any(&steps), self.any(&steps)));
            members.push(format!(
                "on {} -> {}",
                self.any(&["done", "fail", "done, fail"]),
                self.any(siblings)
            ));
        }
        for _ in 0..1 + self.below(2) {
            let trigger = match self.below(6) {
                0 => format!("when {}", self.condition()),
                1 => format!("when {} for 2 ticks", self.condition()),
                2 => format!("{} {} ticks", self.any(&["after", "every"]), 1 + self.below(3)),
                3 => format!("on {} if {}", self.any(&["ping", "pong"]), self.condition()),
                _ => format!("on {}", self.any(&["ping", "pong"])),
            };
            let block = self.any(&["{ flag = true }", "{ flag = false }", "{ flag = on_now }", "", "", ""]);
            let arrow = if block.is_empty() || self.below(2) == 0 {
                format!("-> {}", self.any(siblings))
            } else {
                String::new()
            };
            members.push(format!("{trigger} {arrow} {block}"));
        }
        format!("state {name} {{\n{}\n}}\n", members.join("\n"))
    }

    fn model(&mut self) -> String {
        let [left, right] = [&LEAVES[..3], &LEAVES[3..]]
            .map(|region| String::from_iter(region.iter().map(|name| self.state(name, region))));
        let mut text = format!(
            "event ping\nevent pong\nmachine M {{\ninput on_now = false\nvar flag = false\ntask work()
            parallel state P {{\nstate L {{\n{left}}}\nstate R {{\n{right}}}\n}}\n}}\n"
        );
        for (a, b) in [("B", "X"), ("B", "Y"), ("C", "X"), ("C", "Y"), ("A", "Y")] {
            text += &format!(
                "prove \"\": never M.{a} and M.{b}\nprove \"\": M.{a} can reach M.{b}\nprove \"\": M.{b} can reach M.{a}\n"
            );
        }
        text
    }
}

/// Every run of so many ticks, with up to three events before each.
struct Runs {
    /// For each: the tick, the leaves, and those that it leads to.
    nodes: Vec<(usize, BTreeSet<StateId>, BTreeSet<usize>)>,
}

/// All of an agent's words as they stand, and the tick.
fn identity(sim: &Sim, agent: AgentId) -> String {
    let agent = sim.agent(agent).unwrap();
    let variables = agent
        .machine()
        .variables
        .iter()
        .filter(|variable| variable.role != Role::Derived && agent.is_in(variable.state));
    let values = Vec::from_iter(variables.map(|variable| agent.value(variable)));
    format!(
        "{} {:?} {values:?} {:?}",
        sim.now(),
        Vec::from_iter(agent.leaves()),
        Vec::from_iter(agent.timers())
    )
}

impl Runs {
    fn of(program: &Arc<Program>, depth: usize) -> Runs {
        let mut sim = Sim::start_hosted(program.clone(), 1, &[], Options::default()).unwrap();
        let agent = sim.spawn(MachineId(1), &[], None).unwrap();
        let node =
            |sim: &Sim| (sim.now() as usize, sim.agent(agent).unwrap().leaves().collect(), BTreeSet::new());
        let (mut nodes, mut layer): (_, Vec<(usize, Snapshot)>) =
            (vec![node(&sim)], vec![(0, sim.snapshot())]);
        for _ in 0..depth {
            let mut next = BTreeMap::new();
            for (from, snapshot) in layer {
                // The binary digits of `row`, after its first, are the events.
                for (row, input, answer) in
                    (1_u32..16).flat_map(|row| (0..6).map(move |rest| (row, rest % 2 == 1, rest / 2)))
                {
                    sim.restore(&snapshot).unwrap();
                    let task = sim.tasks().find_map(|report| {
                        if let Event::Start { task, .. } = report.event { Some(task) } else { None }
                    });
                    match (answer, task) {
                        (0, _) => {}
                        (_, None) => continue,
                        (1, Some(task)) => _ = sim.finish(task, &Value::None).unwrap(),
                        (_, Some(task)) => _ = sim.fail(task).unwrap(),
                    }
                    let set = |sim: &mut Sim, value| {
                        sim.set_one(agent, sim.input_named(agent, "on_now").unwrap(), Value::Bool(value))
                            .unwrap()
                    };
                    set(&mut sim, input);
                    (0..row.ilog2()).for_each(|digit| {
                        sim.send(agent, ["ping", "pong"][row as usize >> digit & 1], &[]).unwrap()
                    });
                    sim.tick();
                    set(&mut sim, false);
                    let to = next
                        .entry(identity(&sim, agent))
                        .or_insert_with(|| {
                            nodes.push(node(&sim));
                            (nodes.len() - 1, sim.snapshot())
                        })
                        .0;
                    nodes[from].2.insert(to);
                }
            }
            layer = next.into_values().collect();
        }
        Runs { nodes }
    }

    /// Whether it is in the state, or some run from it comes to be.
    fn reaches(&self, state: StateId) -> Vec<bool> {
        let mut reaches = vec![false; self.nodes.len()];
        for (index, (_, leaves, next)) in self.nodes.iter().enumerate().rev() {
            reaches[index] = leaves.contains(&state) || next.iter().any(|&to| reaches[to]);
        }
        reaches
    }
}

#[test]
fn verdicts_agree_with_brute_force() {
    let models = std::env::var("ANTICS_MODELS").map_or(24, |count| count.parse().unwrap());
    let mut counts = BTreeMap::new();
    for seed in 0..models {
        let text = Dice(seed).model();
        let (verdicts, program) = (verdicts(&text, 1_000_000), build(&text).unwrap());
        // What can be reached at all, in machines this small, is reached within the further ticks.
        let runs = Runs::of(&program, DEPTH + 12);
        for (proof, verdict) in program.proofs.iter().zip(verdicts) {
            let (is_never, first) = match &proof.claim {
                Claim::Never(states) => (
                    true,
                    runs.nodes
                        .iter()
                        .find(|(_, leaves, _)| states.iter().all(|state| leaves.contains(state))),
                ),
                Claim::CanReach(from, to) => {
                    let stuck = runs
                        .nodes
                        .iter()
                        .zip(runs.reaches(*to))
                        .find(|((_, leaves, _), reaches)| leaves.contains(from) && !reaches);
                    (false, stuck.map(|(node, _)| node))
                }
            };
            let [found, said] = [
                first.map(|(tick, ..)| *tick),
                match &verdict {
                    Verdict::Proved { assuming, .. } if assuming.is_empty() => None,
                    Verdict::Refuted { ticks, is_shortest: true, .. } => Some(*ticks),
                    _ => panic!("seed {seed}: {}: {verdict:?}\n{text}", &text[proof.span.range()]),
                },
            ]
            .map(|tick| tick.filter(|&tick| tick <= DEPTH || (is_never && tick <= DEPTH + 12)));
            assert_eq!(said, found, "seed {seed}: {}: {verdict:?}\n{text}", &text[proof.span.range()]);
            *counts.entry((is_never, said.is_some())).or_insert(0) += 1;
        }
    }
    assert!(counts.len() == 4 && counts.values().all(|&count| count > 10), "{counts:?}");
}
