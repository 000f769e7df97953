//! Carries out requests on a sim.

use std::io::{self, Write};

use antics_engine::{AgentId, Event, LAST_TICK, MachineId, Refusal, Report, Sim};
use serde_json::json;

use super::reply::{Ran, Status};
use super::request::{Length, Request};
use crate::console::{Failure, grouped};
use crate::records::{self, write_line};
use crate::reports::Reporter;

/// A host cannot break off a run, and all its `out` waits in memory.
const LONGEST_RUN: u32 = 10_000_000;

pub struct Session {
    sim: Sim,
    reporter: Reporter,
    /// What the next run's `out` is to hold.
    out: Vec<Report>,
}

enum Reply {
    Done,
    Agent(AgentId),
    Ran,
    Status,
}

impl Session {
    pub fn new(sim: Sim) -> Session {
        let mut reporter = Reporter::default();
        reporter.prints_aside = true;
        let mut session = Session { sim, reporter, out: Vec::new() };
        session.collect();
        session
    }

    /// Writes one line.
    pub fn answer(&mut self, request: Result<Request, String>, to: &mut dyn Write) -> io::Result<()> {
        let reply =
            request.and_then(|request| self.carry_out(request).map_err(|refusal| refusal.to_string()));
        self.collect();
        let sim = &self.sim;
        match reply {
            Err(error) => write_line(to, &json!({ "error": error })),
            Ok(Reply::Done) => write_line(to, &json!({})),
            Ok(Reply::Agent(id)) => match sim.agent(id) {
                Some(agent) => write_line(to, &records::agent(sim.program(), agent)),
                // It despawned itself as it entered its first states.
                None => {
                    write_line(to, &json!({ "id": sim.program().agent_name(id), "states": [], "vars": {} }))
                }
            },
            Ok(Reply::Ran) => write_line(to, &Ran::new(sim, &std::mem::take(&mut self.out))),
            Ok(Reply::Status) => {
                let metrics = self.reporter.metrics(sim);
                write_line(to, &Status { tick: sim.now(), hash: sim.state_hash(), metrics })
            }
        }
    }

    pub fn verdict(&self) -> Result<(), Failure> {
        self.reporter.verdict()
    }

    fn carry_out(&mut self, request: Request) -> Result<Reply, Refusal> {
        let sim = &mut self.sim;
        match request {
            Request::Spawn { machine, arguments, at } => {
                let machine = machine.map_or_else(|| only_machine(sim), |name| sim.kind_named(&name))?;
                return sim.spawn(machine, &arguments, at).map(Reply::Agent);
            }
            Request::Get(agent) => return sim.agent_named(&agent).map(Reply::Agent),
            Request::Run(length) => return self.run(&length).map(|()| Reply::Ran),
            Request::Status => return Ok(Reply::Status),
            Request::Despawn(agent) => sim.despawn(sim.agent_named(&agent)?)?,
            Request::Set { agent, inputs } => {
                let agent = sim.agent_named(&agent)?;
                let resolve = |(name, value): (String, _)| Ok((sim.input_named(agent, &name)?, value));
                let inputs = inputs.into_iter().map(resolve).collect::<Result<Vec<_>, _>>()?;
                sim.set(agent, &inputs)?;
            }
            Request::Send { event, to, arguments } => match sim.program().kind_named(&to) {
                Some(machine) => sim.send_all(machine, &event, &arguments)?,
                None => sim.send(sim.agent_named(&to)?, &event, &arguments)?,
            },
            Request::Finish(task, value) => _ = sim.finish(task, &value)?,
            Request::Fail(task) => _ = sim.fail(task)?,
        }
        Ok(Reply::Done)
    }

    fn run(&mut self, length: &Length) -> Result<(), Refusal> {
        let ticks = match length {
            Length::Ticks(ticks) => *ticks,
            // A small negative time would round to 0.
            Length::Written(text) if text.trim_start().starts_with('-') => {
                return Err(Refusal::Invalid(Length::WANTED.into()));
            }
            Length::Written(text) => {
                let ticks = self.sim.program().duration(text);
                ticks.ok_or_else(|| Refusal::Invalid(Length::WANTED.into()))? as u64
            }
        };
        let most = LONGEST_RUN.min(LAST_TICK - self.sim.now()).into();
        if ticks > most {
            return Err(Refusal::Invalid(format!("this `run` can take at most {} ticks", grouped(most))));
        }
        for _ in 0..ticks {
            self.sim.tick();
            self.collect();
        }
        Ok(())
    }

    fn collect(&mut self) {
        let program = self.sim.program().clone();
        for report in self.sim.drain() {
            // It fails only in writing to standard output, which it does not use here.
            _ = self.reporter.tell(&program, &report);
            if !matches!(report.event, Event::Print(_)) {
                self.out.push(report);
            }
        }
    }
}

fn only_machine(sim: &Sim) -> Result<MachineId, Refusal> {
    match sim.program().kinds().collect::<Vec<_>>()[..] {
        [only] => Ok(only),
        [] => Err(Refusal::Unknown("this model has no machine to spawn".into())),
        [first, ..] => Err(Refusal::Invalid(format!(
            "this model has several machines; name one, such as \"{}\"",
            sim.program().machine(first).name
        ))),
    }
}
