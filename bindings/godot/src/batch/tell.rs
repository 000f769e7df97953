//! What a sim has to tell, as signals and calls of methods.

use antics::{Agent, Out, Task, Value};
use godot::prelude::*;

use super::{Batch, node};
use crate::member::Member;
use crate::signals::emit;
use crate::task::AnticsTask;
use crate::value::{all_to_godot, to_godot};
use crate::{output, shapes};

/// A task that a script has been given.
pub struct Job {
    pub task: Gd<AnticsTask>,
    pub agent: Agent,
    /// The agent's node, or else the world.
    pub owner: InstanceId,
    /// The agent's, if its owner is the world. After a load its handle no longer gives that.
    name: Option<Variant>,
}

impl Job {
    fn abort(self) {
        if !self.task.bind().is_answered() {
            let args = [self.task.bind().name.to_variant(), self.task.to_variant()];
            AnticsTask::abort(self.task);
            emit(self.owner, "task_aborted", &self.name.into_iter().chain(args).collect::<Vec<_>>());
        }
    }

    /// No script may run while a node is being freed.
    pub fn abort_later(mut self) {
        if !self.task.bind().is_answered() {
            self.task.bind_mut().is_aborted = true;
            self.task.call_deferred("emit_signal", &["aborted".to_variant()]);
        }
    }
}

impl Batch {
    pub(super) fn tell(&self, out: Out) {
        let args = |args: &[Value]| all_to_godot(args, &self.run.lock().sim);
        match out {
            Out::Transition { agent, from, to, .. } => {
                if let Some(member) = self.member_of(agent) {
                    member.told.replace(self.run.lock().states(member.node).unwrap_or_default());
                }
                self.signal(agent, "state_changed", &[from, to].map(|states| states.join(", ").to_variant()));
            }
            Out::Command { agent, name, args: values, .. } => {
                self.signal(agent, "command", &[name.to_variant(), args(&values).to_variant()]);
            }
            Out::Fault { agent, message, .. } => {
                self.signal(agent, "faulted", &[shapes::message(&(&message).into()).to_variant()]);
            }
            Out::Start { agent, task, name, args: values, .. } => {
                self.start(agent, task, &name, args(&values))
            }
            Out::Abort { task, .. } => {
                let found = self.jobs.borrow_mut().remove(&task);
                found.into_iter().for_each(Job::abort);
            }
            _ => {}
        }
    }

    /// Of a change that no arrow has made.
    pub(super) fn tell_states(&self, member: &Member) {
        let Some(states) = self.run.lock().states(member.node) else { return };
        member.bind(&self.run.lock());
        let (told, is_back) = (member.told.replace(states.clone()), member.has_ended.take());
        if is_back {
            member.is_new.set(true);
        } else if told != states && !member.is_new.get() {
            emit(member.node, "state_changed", &[told.to_variant(), states.to_variant()]);
        }
    }

    pub(super) fn abort_jobs(&self, is_meant: impl Fn(&Job) -> bool) {
        let jobs: Vec<_> = self.jobs.borrow_mut().extract_if(.., |_, job| is_meant(job)).collect();
        jobs.into_iter().for_each(|(_, job)| job.abort());
    }

    fn member_of(&self, agent: Agent) -> Option<std::rc::Rc<Member>> {
        self.member(self.run.lock().seats.node(agent)?)
    }

    fn name_of(&self, agent: Agent) -> Variant {
        to_godot(&Value::Agent(agent), &self.run.lock().sim)
    }

    /// From the agent's node; or if it has none, from the world, with its name first. Gives whether a listener took it.
    pub(super) fn signal(&self, agent: Agent, signal: &str, args: &[Variant]) -> bool {
        match (self.member_of(agent), self.world) {
            (Some(member), _) => emit(member.node, signal, args),
            (None, Some(world)) => emit(world, signal, &[&[self.name_of(agent)], args].concat()),
            (None, None) => false,
        }
    }

    fn start(&self, agent: Agent, task: Task, name: &str, args: VarArray) {
        let member = self.member_of(agent);
        // Its node has left with it, and the world is not to take over.
        if member.is_none() && !self.run.lock().sim.is_alive(agent) {
            return;
        }
        let owner = member.as_ref().map(|member| member.node).or(self.world).filter(|&id| node(id).is_some());
        let handle = AnticsTask::new(&self.run, task, name);
        let Some(owner) = owner else {
            handle.bind().fail();
            return;
        };
        let job =
            Job { task: handle.clone(), agent, owner, name: member.is_none().then(|| self.name_of(agent)) };
        self.jobs.borrow_mut().insert(task, job);
        if let Some(parent) =
            member.and_then(|member| member.parent()).filter(|parent| parent.has_method(name))
        {
            AnticsTask::carry_out(handle, &parent, &args);
        } else if !self.signal(
            agent,
            "task_started",
            &[name.to_variant(), args.to_variant(), handle.to_variant()],
        ) {
            if self.unmet.borrow_mut().insert(name.into()) {
                output::error(format!(
                    "nothing carries out the task `{name}`; give the agent's parent a method of that name"
                ));
            }
            handle.bind().fail();
        }
    }
}
