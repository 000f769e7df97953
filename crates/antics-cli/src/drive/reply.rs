//! The shapes of the replies. Scripts rely on them.

use antics_compile::Program;
use antics_engine::{Event, Report, Sim, Value};
use serde::{Serialize, Serializer};

use crate::records::{Agents, Json, Named};

#[derive(Serialize)]
pub struct Ran<'a> {
    tick: u32,
    agents: Agents<'a>,
    out: Vec<Out<'a>>,
}

impl<'a> Ran<'a> {
    pub fn new(sim: &'a Sim, reports: &'a [Report]) -> Ran<'a> {
        let out = reports.iter().filter_map(|report| Out::new(sim.program(), report)).collect();
        Ran { tick: sim.now(), agents: Agents(sim), out }
    }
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
