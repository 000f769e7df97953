//! The shapes of the replies. Scripts rely on them.

use std::sync::Arc;

use antics_compile::Program;
use antics_engine::{AgentId, Event, Loss, Report, Sim, Value};
use serde::{Serialize, Serializer};

use crate::records::{self, Agents, Json, Named};

/// Reports that the host is yet to get, each with the program that it speaks of.
pub type Pending = Vec<(Arc<Program>, Report)>;

fn out(pending: &Pending) -> Vec<Out<'_>> {
    pending.iter().filter_map(|(program, report)| Out::new(program, report)).collect()
}

#[derive(Serialize)]
pub struct Ran<'a> {
    tick: u32,
    agents: Agents<'a>,
    out: Vec<Out<'a>>,
}

impl<'a> Ran<'a> {
    pub fn new(sim: &'a Sim, pending: &'a Pending) -> Ran<'a> {
        Ran { tick: sim.now(), agents: Agents(sim), out: out(pending) }
    }
}

/// What a load, a reload or a rewind adds to its reply.
#[derive(Serialize)]
pub struct Resumed<'a, T> {
    #[serde(flatten)]
    reply: T,
    losses: Vec<records::Lost>,
    tasks: Vec<Out<'a>>,
}

impl<'a, T> Resumed<'a, T> {
    pub fn new(reply: T, program: &'a Program, losses: &[Loss], tasks: &'a [Report]) -> Resumed<'a, T> {
        let tasks = tasks.iter().filter_map(|task| Out::new(program, task)).collect();
        Resumed { reply, losses: records::losses(losses), tasks }
    }
}

/// AGENT, for one that was just added.
pub fn newcomer(sim: &Sim, id: AgentId) -> impl Serialize {
    #[derive(Serialize)]
    #[serde(untagged)]
    enum Newcomer<T> {
        Living(T),
        /// It despawned itself as it entered its first states.
        Gone {
            id: String,
            states: [(); 0],
            vars: Named,
        },
    }
    match sim.agent(id) {
        Some(agent) => Newcomer::Living(records::agent(sim.program(), agent)),
        None => Newcomer::Gone { id: sim.program().agent_name(id), states: [], vars: Named(Vec::new()) },
    }
}

/// An agent that was loaded.
pub fn arrived(sim: &Sim, id: AgentId, pending: &Pending) -> impl Serialize {
    #[derive(Serialize)]
    struct Arrived<'a, T> {
        #[serde(flatten)]
        agent: T,
        out: Vec<Out<'a>>,
    }
    Arrived { agent: newcomer(sim, id), out: out(pending) }
}

#[derive(Serialize)]
pub struct Status {
    pub tick: u32,
    pub hash: String,
    pub metrics: Named,
}

struct Arguments<'a>(&'a [Value]);

impl Serialize for Arguments<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(self.0.iter().map(Json))
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum Out<'a> {
    Command { agent: String, command: &'a str, args: Arguments<'a> },
    Start { agent: String, start: u64, task: &'a str, args: Arguments<'a> },
    Abort { agent: String, abort: u64 },
    Fault { agent: String, fault: String, tick: u32, file: &'a str, line: usize },
    Broken { agent: String, broken: &'a str, tick: u32, file: &'a str, line: usize },
}

impl<'a> Out<'a> {
    fn new(program: &'a Program, report: &'a Report) -> Option<Out<'a>> {
        let (agent, tick, source) = (program.agent_name(report.agent), report.tick, &program.source);
        Some(match &report.event {
            Event::Command { call, arguments } => {
                Out::Command { agent, command: &program.calls[call.index()].name, args: Arguments(arguments) }
            }
            Event::Start { task, call, arguments } => {
                let name = &program.calls[call.index()].name;
                Out::Start { agent, start: task.0, task: name, args: Arguments(arguments) }
            }
            Event::Abort(task) => Out::Abort { agent, abort: task.0 },
            Event::Fault(fault) => {
                let (file, line) = (source.name_at(fault.span), source.line(fault.span));
                Out::Fault { agent, fault: report.diagnostic(program)?.message, tick, file, line }
            }
            Event::Broken { invariant, .. } => {
                let invariant = &program.invariants[*invariant];
                let (file, line) = (source.name_at(invariant.span), source.line(invariant.span));
                Out::Broken { agent, broken: &invariant.description, tick, file, line }
            }
            Event::Print(_) | Event::Transition { .. } => return None,
        })
    }
}
