//! One sim and its nodes. It ticks at the start of each physics frame, and then tells each node what is for it.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use antics::{Agent, Out, Sim, Task, Value};
use godot::prelude::*;

use crate::Shared;
use crate::agent::AnticsAgent;
use crate::member::Member;
use crate::model::Recipe;
use crate::output::{self, placed};
use crate::run::Run;
use crate::signals::emit;
use crate::task::AnticsTask;
use crate::value::{all_to_godot, to_godot};
use crate::world::AnticsWorld;

pub struct Batch {
    pub run: Shared<Run>,
    /// What its nodes have in common.
    pub seed: i64,
    pub params: Vec<(String, Value)>,
    pub world: Option<InstanceId>,
    members: RefCell<BTreeMap<Agent, Rc<Member>>>,
    /// Those that have left the tree since the last frame. One that is only moved is back by then.
    pub leavers: RefCell<Vec<Rc<Member>>>,
    /// Those that are running, each with the node that it is of.
    tasks: RefCell<BTreeMap<Task, (InstanceId, Gd<AnticsTask>)>>,
    /// The tasks that nothing carries out.
    unmet: RefCell<BTreeSet<String>>,
    /// Those of the run that the nodes know of.
    jumps: Cell<u64>,
    reloads: Cell<u64>,
    tree: InstanceId,
    step: Callable,
}

impl Drop for Batch {
    fn drop(&mut self) {
        self.run.lock().is_driven = false;
        // No script may run while a node is being freed.
        for (_, mut task) in self.tasks.take().into_values().filter(|(_, task)| !task.bind().is_answered()) {
            task.bind_mut().is_aborted = true;
            task.call_deferred("emit_signal", &["aborted".to_variant()]);
        }
        if let Ok(mut tree) = Gd::<Object>::try_from_instance_id(self.tree) {
            tree.disconnect("physics_frame", &self.step);
        }
    }
}

fn node(id: InstanceId) -> Option<Gd<Node>> {
    Gd::try_from_instance_id(id).ok()
}

impl Batch {
    pub fn new(
        sim: Sim,
        recipe: Recipe,
        seed: i64,
        world: Option<InstanceId>,
        mut tree: Gd<SceneTree>,
    ) -> Rc<Batch> {
        let (params, mut run) = (recipe.params.clone(), Run::new(sim, recipe));
        run.is_driven = true;
        Rc::new_cyclic(|batch: &std::rc::Weak<Batch>| {
            let batch = batch.clone();
            let step = Callable::from_fn("step", move |_| {
                batch.upgrade().into_iter().for_each(|batch| batch.step())
            });
            tree.connect("physics_frame", &step);
            let (members, leavers, tasks, unmet, jumps, reloads) = Default::default();
            let (run, tree) = (Shared::new(run), tree.instance_id());
            Batch { run, seed, params, world, members, leavers, tasks, unmet, jumps, reloads, tree, step }
        })
    }

    pub fn add(&self, member: Rc<Member>) {
        self.members.borrow_mut().insert(member.agent.get(), member);
    }

    /// It is right even between a load and the next frame.
    pub fn agent_of(&self, member: &Member) -> Agent {
        let run = self.run.lock();
        let found = (run.jumps != self.jumps.get()).then(|| run.sim.agent(&member.name.borrow()).ok());
        found.flatten().unwrap_or(member.agent.get())
    }

    pub fn remove(&self, member: &Member) {
        let agent = self.agent_of(member);
        member.shows_state.set(false);
        member.remove_label();
        if self.members.borrow_mut().remove(&member.agent.get()).is_some() {
            // The model may have despawned it already.
            _ = self.run.lock().sim.despawn(agent);
        }
    }

    fn all(&self) -> Vec<Rc<Member>> {
        self.members.borrow().values().cloned().collect()
    }

    /// A node that may run now, whose time scale the tick takes.
    fn runner(&self) -> Option<Gd<Node>> {
        let can_run = |node: &Gd<Node>| node.is_inside_tree() && node.can_process();
        match self.world.and_then(node) {
            Some(world) => Some(world).filter(can_run),
            None => self.members.borrow().values().filter_map(|member| node(member.node)).find(can_run),
        }
    }

    fn step(&self) {
        for member in self.leavers.take() {
            match Gd::<AnticsAgent>::try_from_instance_id(member.node) {
                Ok(node) if node.is_inside_tree() => {}
                Ok(mut node) => node.bind_mut().go_dormant(),
                Err(_) => self.remove(&member),
            }
        }
        let Some(seconds) = self.runner().map(|node| node.get_physics_process_delta_time()) else { return };
        self.run.lock().follow_files();
        self.catch_up();
        let members = self.all();
        for member in &members {
            if member.is_new.take() {
                let states = member.told.borrow().to_variant();
                emit(member.node, "state_changed", &["".to_variant(), states]);
            }
            member.follow_parent(&self.run);
        }
        let is_heard = |world: Gd<Node>| !world.get_signal_connection_list("state_changed").is_empty();
        let reports_transitions = !members.is_empty() || self.world.and_then(node).is_some_and(is_heard);
        let (outs, ticks, jumps) = {
            let mut run = self.run.lock();
            run.report_transitions(reports_transitions);
            let ticks = run.sim.advance(seconds);
            (run.drain(), ticks, run.jumps)
        };
        // A listener may load a save, of which the rest are not.
        outs.into_iter().take_while(|_| self.run.lock().jumps == jumps).for_each(|out| self.tell(out));
        self.tasks.borrow_mut().retain(|_, (_, task)| !task.bind().is_answered());
        self.bury(&members);
        members.iter().for_each(|member| member.update_label(&self.run));
        if let Some(mut world) = self.world.and_then(|id| Gd::<AnticsWorld>::try_from_instance_id(id).ok()) {
            world.bind_mut().show();
            if ticks > 0 {
                emit(world.instance_id(), "ticked", &[]);
            }
        }
    }

    /// Lets go of the nodes whose agents the model has despawned.
    fn bury(&self, members: &[Rc<Member>]) {
        let run = self.run.lock();
        let dead: Vec<_> = members.iter().filter(|member| !run.sim.is_alive(member.agent.get())).collect();
        let is_settled = run.jumps == self.jumps.get();
        drop(run);
        for member in dead.into_iter().filter(|_| is_settled) {
            if self.members.borrow_mut().remove(&member.agent.get()).is_some() {
                member.shows_state.set(false);
                emit(member.node, "despawned", &[]);
            }
        }
    }

    /// After a load, a rewind or a reload, each node finds its agent again, and hears how that stands.
    fn catch_up(&self) {
        let run = self.run.lock();
        let has_jumped = self.jumps.replace(run.jumps) != run.jumps;
        if self.reloads.replace(run.reloads) == run.reloads && !has_jumped {
            return;
        }
        for member in self.members.take().into_values() {
            // A reload keeps the handle and may change the name; a load does the opposite.
            let found = run.sim.agent(&member.name.borrow()).ok().filter(|_| has_jumped);
            member.agent.set(found.unwrap_or(member.agent.get()));
            run.sim.name(member.agent.get()).into_iter().for_each(|name| _ = member.name.replace(name));
            self.add(member);
        }
        let starts = if has_jumped { run.sim.tasks() } else { Vec::new() };
        drop(run);
        for member in self.all() {
            let states = self.run.lock().sim.states(member.agent.get()).map(|states| states.join(", "));
            let Some((states, mut node)) =
                states.ok().zip(Gd::<AnticsAgent>::try_from_instance_id(member.node).ok())
            else {
                continue;
            };
            node.bind_mut().rebind();
            let before = member.told.replace(states.clone());
            if before != states {
                emit(member.node, "state_changed", &[before.to_variant(), states.to_variant()]);
            }
        }
        if has_jumped {
            self.tasks.take().into_values().for_each(abort);
            starts.into_iter().for_each(|start| self.tell(start));
        }
    }

    fn tell(&self, out: Out) {
        let args = |args: &[Value]| all_to_godot(args, &self.run.lock().sim);
        match out {
            Out::Transition { agent, from, to, .. } => {
                if let Some(member) = self.members.borrow().get(&agent) {
                    member.told.replace(self.run.lock().sim.states(agent).unwrap_or_default().join(", "));
                }
                self.signal(
                    agent,
                    "state_changed",
                    &[from.join(", ").to_variant(), to.join(", ").to_variant()],
                );
            }
            Out::Command { agent, name, args: values, .. } => {
                self.signal(agent, "command", &[name.to_variant(), args(&values).to_variant()]);
            }
            Out::Fault { agent, message, .. } => {
                _ = self.signal(agent, "faulted", &[placed(&message).to_variant()])
            }
            Out::Start { agent, task, name, args: values, .. } => {
                self.start(agent, task, &name, args(&values))
            }
            Out::Abort { task, .. } => {
                let found = self.tasks.borrow_mut().remove(&task);
                found.into_iter().for_each(abort);
            }
            _ => {}
        }
    }

    /// From the agent's node; or if it has none, from the world, with its name first. Gives whether anything listened.
    fn signal(&self, agent: Agent, signal: &str, args: &[Variant]) -> bool {
        let member = self.members.borrow().get(&agent).map(|member| member.node);
        match (member, self.world) {
            (Some(node), _) => emit(node, signal, args),
            (None, Some(world)) => {
                let name = to_godot(&Value::Agent(agent), &self.run.lock().sim);
                emit(world, signal, &[&[name], args].concat())
            }
            (None, None) => false,
        }
    }

    fn start(&self, agent: Agent, task: Task, name: &str, args: VarArray) {
        let member = self.members.borrow().get(&agent).cloned();
        let owner = member.as_ref().map(|member| member.node).or(self.world).filter(|&id| node(id).is_some());
        let handle = AnticsTask::new(&self.run, task, name);
        let Some(owner) = owner else {
            handle.bind().fail();
            return;
        };
        self.tasks.borrow_mut().insert(task, (owner, handle.clone()));
        if let Some(parent) =
            member.and_then(|member| member.parent()).filter(|parent| parent.has_method(name))
        {
            AnticsTask::carry_out(handle, &parent, args);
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

fn abort((owner, task): (InstanceId, Gd<AnticsTask>)) {
    if task.bind().is_answered() {
        return;
    }
    let name = task.bind().name.to_variant();
    AnticsTask::abort(task.clone());
    emit(owner, "task_aborted", &[name, task.to_variant()]);
}
