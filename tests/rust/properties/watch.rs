//! Follows a generated statechart by what it reports, and holds the sim to that: states are legal, entries pair
//! with exits, each task ends once, and each timer belongs to one activation.

use std::collections::BTreeMap;
use std::sync::Arc;

use antics_compile::Program;
use antics_compile::program::{Machine, Manner, Rule, Target, Trigger};
use antics_engine::{AgentId, Event, Report, Sim, StateId, TaskId, Value};

use super::{Seen, assert_legal, slots};

/// A state from an entry until it is left for good. A `pop` goes on with one.
#[derive(Debug, Default)]
pub struct Activation {
    pub state: StateId,
    /// Whose slot it holds.
    pub owner: Option<AgentId>,
    /// The tick of its last entry, while it is active.
    pub entered: Option<u32>,
    /// Whether a `push` may be keeping it.
    pub may_be_kept: bool,
    /// For how many ticks it was active before that entry.
    earlier: u32,
    /// Its variables when it was last left.
    values: String,
    /// For its `after` and its `every`: the length, and the age at which it is due.
    timers: [Option<(u32, u32)>; 2],
}

impl Activation {
    fn age(&self, tick: u32) -> u32 {
        self.earlier + tick - self.entered.expect("this activation has ended")
    }
}

#[derive(Debug, Default)]
pub struct Life {
    /// By token.
    pub activations: BTreeMap<u32, Activation>,
    /// It may go on to other states, but says nothing of them.
    pub has_faulted: bool,
    last_push: Option<u32>,
    last_token: u32,
    /// The tasks that the host has finished, whose values are yet to be seen.
    finished: Vec<u32>,
}

impl Life {
    fn active(&self) -> impl Iterator<Item = &Activation> {
        self.activations.values().filter(|activation| activation.entered.is_some())
    }
}

struct Task {
    agent: AgentId,
    /// Its state's token, and its step.
    place: Vec<Value>,
    gives_value: bool,
}

pub struct Watch {
    program: Arc<Program>,
    has_probes: bool,
    lives: BTreeMap<AgentId, Life>,
    tasks: BTreeMap<TaskId, Task>,
    /// Each with whether it gives a value.
    pub ended: Vec<(TaskId, bool)>,
    pub seen: Seen,
}

/// A probe calls the root `S0`, and a part's state by the end of its path.
fn state_called(machine: &Machine, name: &str) -> StateId {
    name.split('.').fold(StateId::ROOT, |outer, name| {
        let mut inside = machine.state_ids().skip(outer.index());
        inside.find(|&id| machine.state(id).name == name).unwrap_or(outer)
    })
}

impl Watch {
    pub fn new(program: Arc<Program>, has_probes: bool) -> Watch {
        let (lives, tasks, ended, seen) = Default::default();
        Watch { program, has_probes, lives, tasks, ended, seen }
    }

    pub fn running(&self) -> impl Iterator<Item = (TaskId, bool)> {
        self.tasks.iter().map(|(&id, task)| (id, task.gives_value))
    }

    pub fn answered(&mut self, id: TaskId, succeeds: bool, was_running: bool) {
        assert_eq!(was_running, self.tasks.contains_key(&id), "{id:?}");
        self.seen.note(if was_running { "answer" } else { "late answer" });
        if let Some(task) = self.tasks.remove(&id) {
            self.ended.push((id, task.gives_value));
            self.lives.entry(task.agent).or_default().finished.extend(succeeds.then_some(id.0 as u32));
        }
    }

    pub fn look(&mut self, sim: &Sim, reports: &[Report]) {
        reports.iter().for_each(|report| self.read(report));
        assert_legal(sim);
        for (id, task) in &self.tasks {
            assert!(sim.agent(task.agent).is_some_and(|agent| !agent.is_stopped()), "{id:?} got no abort");
        }
        for (&id, life) in self.lives.iter().filter(|(_, life)| self.has_probes && !life.has_faulted) {
            let mut entered = Vec::from_iter(life.active().map(|activation| activation.state));
            entered.sort();
            let states = self.program.machine(id.machine).state_ids();
            let active = states.filter(|&state| sim.agent(id).is_some_and(|agent| agent.is_in(state)));
            assert_eq!(entered, Vec::from_iter(active), "{id:?} on tick {}", sim.now());
            for activation in life.active().filter(|activation| activation.entered != Some(sim.now())) {
                let is_late =
                    activation.timers.iter().flatten().any(|&(_, due)| due <= activation.age(sim.now()));
                assert!(!is_late, "a timer of {id:?} is late on tick {}: {activation:?}", sim.now());
            }
        }
        self.lives.extract_if(.., |&id, _| sim.agent(id).is_none()).for_each(|_| self.seen.note("despawn"));
        if self.has_probes {
            slots::assert_counted(sim, &mut self.lives, &mut self.seen);
        }
    }

    fn read(&mut self, report: &Report) {
        let (agent, life) = (report.agent, self.lives.entry(report.agent).or_default());
        let is_code = !matches!(report.event, Event::Abort(_) | Event::Transition { .. });
        assert!(!(life.has_faulted && is_code), "it goes on after its fault: {report:?}");
        match &report.event {
            Event::Print(line) => self.probe(report, line),
            Event::Command { .. } => self.seen.note("command"),
            Event::Start { task, call, arguments } => {
                let is_active = |(&token, activation): (&u32, &Activation)| {
                    arguments[0] == Value::Int(token as i32) && activation.entered.is_some()
                };
                let is_twice =
                    self.tasks.values().any(|task| task.agent == agent && task.place == *arguments);
                assert!(
                    !self.has_probes || (life.activations.iter().any(is_active) && !is_twice),
                    "{report:?}"
                );
                let gives_value = self.program.calls[call.index()].name == "ask";
                assert!(
                    self.tasks.insert(*task, Task { agent, place: arguments.clone(), gives_value }).is_none()
                );
            }
            Event::Abort(id) => {
                let task = self.tasks.remove(id).filter(|task| task.agent == agent);
                self.ended
                    .push((*id, task.unwrap_or_else(|| panic!("{report:?} is not running")).gives_value));
                self.seen.note("abort");
            }
            Event::Fault(_) => {
                life.has_faulted = true;
                self.seen.note("fault");
            }
            Event::Transition { rule, .. } => {
                let rule = self.program.machine(agent.machine).rule(*rule);
                if rule.ways()[0].manner == Manner::Push {
                    life.last_push = Some(report.tick);
                }
                traits(rule).for_each(|what| self.seen.note(what));
            }
            Event::Broken { .. } => panic!("{report:?}"),
        }
    }

    fn probe(&mut self, report: &Report, line: &str) {
        let (tick, machine) = (report.tick, self.program.machine(report.agent.machine));
        let (life, words) = (self.lives.entry(report.agent).or_default(), Vec::from_iter(line.split(' ')));
        let number = |index: usize| words[index].parse::<u32>().unwrap();
        match words[0] {
            "enter" => {
                let (state, values) = (state_called(machine, words[1]), words[4..].join(" "));
                let parent = machine.state(state).parent;
                let fits =
                    |other: &Activation| other.state != state && machine.can_coexist(other.state, state);
                assert!(life.active().all(fits), "{report:?}");
                assert!(
                    parent.is_none() || life.active().any(|other| Some(other.state) == parent),
                    "{report:?}"
                );
                let owner = self.program.agent_named(words[3]);
                let fresh = Activation {
                    state,
                    owner,
                    values: values.clone(),
                    may_be_kept: true,
                    ..Activation::default()
                };
                assert!(
                    number(2) > life.last_token || life.activations.contains_key(&number(2)),
                    "{report:?} was not kept"
                );
                life.last_token = life.last_token.max(number(2));
                let activation = life.activations.entry(number(2)).or_insert(fresh);
                assert!(activation.may_be_kept && activation.state == state, "{report:?} {activation:?}");
                assert_eq!(activation.values, values, "{report:?}");
                (activation.entered, activation.may_be_kept) = (Some(tick), false);
                let traits =
                    [("parallel", machine.state(state).parallel), ("final", machine.state(state).is_final)];
                traits.into_iter().filter(|(_, has)| *has).for_each(|(what, _)| self.seen.note(what));
            }
            "exit" => {
                let activation = life.activations.get_mut(&number(1)).filter(|found| found.entered.is_some());
                let activation = activation.unwrap_or_else(|| panic!("{report:?} was not entered"));
                (activation.earlier, activation.entered) = (activation.age(tick), None);
                // Tick 0 is over before tracing can begin.
                activation.may_be_kept = life.last_push == Some(tick) || tick == 0;
                activation.values = words[2..].join(" ");
                let (state, token) = (activation.state, Value::Int(number(1) as i32));
                if !activation.may_be_kept {
                    life.activations.remove(&number(1));
                }
                assert!(life.active().all(|other| !machine.contains(state, other.state)), "{report:?}");
                let is_its = |task: &Task| task.agent == report.agent && task.place[0] == token;
                assert!(!self.tasks.values().any(is_its), "{report:?} leaves a task running");
            }
            "timer" => {
                let activation = life.activations.get_mut(&number(1)).unwrap();
                activation.timers[number(2) as usize].get_or_insert((number(3), number(3)));
            }
            "due" => {
                let activation = life.activations.get_mut(&number(1)).unwrap();
                let (age, is_fresh) = (activation.age(tick), activation.entered == Some(tick));
                let (length, due) = activation.timers[number(2) as usize].as_mut().unwrap();
                assert!(age >= *due && age == number(3) && !is_fresh, "{report:?} at {age}, due at {due}");
                *due = if number(2) == 0 { u32::MAX } else { age + *length };
                self.seen.note(if activation.earlier > 0 { "paused timer" } else { "timer" });
            }
            "got" => {
                let place = life.finished.iter().position(|&task| task == number(1));
                life.finished.remove(place.unwrap_or_else(|| panic!("{report:?} was not given")));
                self.seen.note("task value");
            }
            _ => panic!("{report:?}"),
        }
    }
}

fn traits(rule: &Rule) -> impl Iterator<Item = &'static str> {
    let way = &rule.ways()[0];
    let traits = [
        ("push", way.manner == Manner::Push),
        ("pop", way.manner == Manner::Pop),
        ("resume", way.targets.iter().any(|target| matches!(target, Target::Resume { .. }))),
        ("force", way.force),
        ("several targets", way.targets.len() > 1),
        ("choice", rule.choice.is_some()),
        ("now", rule.trigger == Trigger::Now),
        ("event", matches!(rule.trigger, Trigger::On { signals: 0, .. })),
        ("done or fail", matches!(rule.trigger, Trigger::On { signals: 1.., .. })),
    ];
    traits.into_iter().filter_map(|(what, has)| has.then_some(what))
}
