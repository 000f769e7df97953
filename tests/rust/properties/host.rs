//! A seeded host for the generated statecharts, which asks the same of several sims.

use std::fmt::Debug;

use antics_compile::program::Type;
use antics_engine::{AgentId, Event, Sim, Value};
use fastrand::Rng;

use super::watch::Watch;
use crate::generate::charts::KINDS;

pub struct Host(Rng);

fn ask<T: PartialEq + Debug>(sims: &mut [Sim], request: impl FnMut(&mut Sim) -> T) -> T {
    let mut replies: Vec<T> = sims.iter_mut().map(request).collect();
    assert!(replies.iter().all(|reply| *reply == replies[0]), "{replies:?}");
    replies.remove(0)
}

fn ints(items: &[i32]) -> Value {
    Value::List(items.iter().copied().map(Value::Int).collect())
}

fn record<const N: usize>(name: &str, fields: [(&str, Value); N]) -> Value {
    Value::Record(name.into(), fields.map(|(name, value)| (name.into(), value)).into())
}

pub fn everyone(sim: &Sim) -> Vec<AgentId> {
    sim.program().kinds().flat_map(|kind| sim.agents(kind)).map(|agent| agent.id()).collect()
}

impl Host {
    pub fn new(seed: u64) -> Host {
        Host(Rng::with_seed(!seed))
    }

    /// Answers some running tasks, and now and then one that has ended.
    pub fn answer(&mut self, sims: &mut [Sim], watch: &mut Watch) {
        let mut tasks = Vec::from_iter(watch.running().filter(|_| self.0.u32(..3) == 0));
        tasks.extend(self.0.choice(&watch.ended).filter(|_| self.0.bool()));
        for (task, gives_value) in tasks {
            let (succeeds, value) =
                (self.0.u32(..4) > 0, if gives_value { ints(&[task.0 as i32]) } else { Value::None });
            let was_running =
                ask(sims, |sim| if succeeds { sim.finish(task, &value) } else { sim.fail(task) });
            watch.answered(task, succeeds, was_running.unwrap());
        }
    }

    /// Answers some of the tasks that the first sim says are running.
    pub fn answer_any(&mut self, sims: &mut [Sim]) {
        let program = sims[0].program().clone();
        for report in Vec::from_iter(sims[0].tasks().filter(|_| self.0.u32(..3) == 0)) {
            let Event::Start { task, call, .. } = report.event else { unreachable!() };
            let gives_value = program.calls[call.index()].result != Some(Type::Nothing);
            let (succeeds, value) =
                (self.0.u32(..4) > 0, if gives_value { ints(&[task.0 as i32]) } else { Value::None });
            assert_eq!(
                ask(sims, |sim| if succeeds { sim.finish(task, &value) } else { sim.fail(task) }),
                Ok(true)
            );
        }
    }

    /// Sets inputs, sends events, spawns and despawns.
    pub fn meddle(&mut self, sims: &mut [Sim]) {
        let program = sims[0].program().clone();
        for agent in everyone(&sims[0]).into_iter().chain([AgentId::WORLD]) {
            let n = self.0.i32(0..9);
            if self.0.u32(..4) == 0 {
                let inputs = [
                    ("flag", Value::Bool(n > 3)),
                    ("level", Value::Int(n)),
                    ("route", ints(&[n; 3][..n as usize % 4])),
                ];
                let variables = &program.machine(agent.machine).variables;
                let inputs = inputs
                    .map(|(name, value)| (variables.iter().position(|v| v.name == name).unwrap(), value));
                ask(sims, |sim| sim.set(agent, &inputs)).unwrap();
            }
            while self.0.u32(..5) == 0 {
                let (name, arguments) = self.event(&sims[0], n);
                ask(sims, |sim| sim.send(agent, name, &arguments)).unwrap();
            }
        }
        if self.0.u32(..12) == 0 {
            self.despawn(sims);
        }
        if self.0.u32(..6) == 0 {
            let (kind, id) = (program.kind_named(KINDS[self.0.usize(..2)]).unwrap(), self.0.i32(0..9));
            ask(sims, |sim| sim.spawn(kind, &[Value::Int(id)], None)).unwrap();
        }
    }

    pub fn despawn(&mut self, sims: &mut [Sim]) {
        if let Some(agent) = self.0.choice(everyone(&sims[0])) {
            ask(sims, |sim| sim.despawn(agent)).unwrap();
        }
    }

    fn event(&mut self, sim: &Sim, n: i32) -> (&'static str, Vec<Value>) {
        match self.0.u32(..6) {
            0 => ("hit", vec![Value::Int(n)]),
            1 => {
                let tag =
                    record("Tag", [("label", Value::Text(format!("t{n}"))), ("weight", Value::Float(0.5))]);
                let pack = record("Pack", [("n", Value::Int(n)), ("xs", ints(&[n, 7])), ("tag", tag)]);
                ("parcel", vec![Value::Int(n), ints(&[n, 1]), Value::Text(format!("p{n}")), pack])
            }
            2 => {
                let ants = sim.agents(sim.program().kind_named(KINDS[0]).unwrap()).skip(n as usize);
                let ants = Vec::from_iter(
                    ants.map(|ant| Value::Agent(ant.id(), sim.program().agent_name(ant.id()))),
                );
                ("meet", vec![ants.first().cloned().unwrap_or(Value::None), Value::List(ants)])
            }
            _ => (["ping", "pong", "ping.loud", "unheard"][self.0.usize(..4)], Vec::new()),
        }
    }
}
