//! One sim and its nodes. It ticks at the start of each physics frame; `tell` then gives each node what is for it.

mod tell;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use antics::{Agent, Sim, Task};
use godot::prelude::*;

use self::tell::Job;
use crate::Shared;
use crate::member::{Member, Presence};
use crate::model::Recipe;
use crate::output;
use crate::run::Run;
use crate::signals::{emit, is_heard};
use crate::world::AnticsWorld;

pub struct Batch {
    pub run: Shared<Run>,
    pub world: Option<InstanceId>,
    members: RefCell<BTreeMap<InstanceId, Rc<Member>>>,
    /// The tasks that are running.
    jobs: RefCell<BTreeMap<Task, Job>>,
    /// The agents whose tasks are to start again, since their node is another, or is back.
    pub handed_over: RefCell<BTreeSet<Agent>>,
    /// The tasks that nothing carries out.
    unmet: RefCell<BTreeSet<String>>,
    /// The agents with no node, while anything listens for their end.
    census: RefCell<Vec<Agent>>,
    has_warned_of_pause: Cell<bool>,
    /// Those of the run that the nodes know of.
    jumps: Cell<u64>,
    reloads: Cell<u64>,
    tree: InstanceId,
    step: Callable,
}

impl Drop for Batch {
    fn drop(&mut self) {
        self.run.lock().is_driven = false;
        self.jobs.take().into_values().for_each(Job::abort_later);
        if let Ok(mut tree) = Gd::<Object>::try_from_instance_id(self.tree) {
            tree.disconnect("physics_frame", &self.step);
        }
    }
}

fn node(id: InstanceId) -> Option<Gd<Node>> {
    Gd::try_from_instance_id(id).ok()
}

impl Batch {
    pub fn new(sim: Sim, recipe: Recipe, world: Option<InstanceId>, mut tree: Gd<SceneTree>) -> Rc<Batch> {
        let mut run = Run::new(sim, recipe);
        run.is_driven = true;
        Rc::new_cyclic(|batch: &std::rc::Weak<Batch>| {
            let batch = batch.clone();
            let step = Callable::from_fn("step", move |_| {
                batch.upgrade().into_iter().for_each(|batch| batch.step())
            });
            tree.connect("physics_frame", &step);
            let (members, jobs, handed_over, unmet, census, has_warned_of_pause, jumps, reloads) =
                Default::default();
            let (run, tree) = (Shared::new(run), tree.instance_id());
            Batch {
                run,
                world,
                members,
                jobs,
                handed_over,
                unmet,
                census,
                has_warned_of_pause,
                jumps,
                reloads,
                tree,
                step,
            }
        })
    }

    pub fn add(&self, member: Rc<Member>) {
        self.members.borrow_mut().insert(member.node, member);
    }

    pub fn remove(&self, member: &Member) {
        member.shows_state.set(false);
        member.remove_label();
        self.members.borrow_mut().remove(&member.node);
        let mut run = self.run.lock();
        run.despawn(member.node);
        run.seats.remove(member.node);
    }

    /// Whatever it has yet to tell, it keeps to itself.
    pub fn end(&self) {
        self.run.lock().jumped();
    }

    pub fn members(&self) -> Vec<Rc<Member>> {
        self.members.borrow().values().cloned().collect()
    }

    fn member(&self, node: InstanceId) -> Option<Rc<Member>> {
        self.members.borrow().get(&node).cloned()
    }

    /// Sees to the nodes that have come, gone or been paused since the last frame. One that is only moved is back by now.
    fn call_the_roll(&self) {
        let stirred: Vec<_> =
            self.members.borrow().values().filter(|it| it.is_stirred.take()).cloned().collect();
        let mut leavers = BTreeSet::new();
        for member in stirred {
            let Some(now) = node(member.node).as_ref().map(Presence::of) else {
                self.remove(&member);
                continue;
            };
            match (member.presence.replace(now), now) {
                (_, Presence::Away) => _ = leavers.insert(member.node),
                (Presence::Away, _) => {
                    self.handed_over.borrow_mut().extend(self.run.lock().seats.agent(member.node))
                }
                _ => {}
            }
        }
        if !leavers.is_empty() {
            self.abort_jobs(|job| leavers.contains(&job.owner));
        }
    }

    /// A node that may run now, whose time scale the tick takes.
    fn runner(&self) -> Option<Gd<Node>> {
        let can_run = |node: &Gd<Node>| node.is_inside_tree() && node.can_process();
        if let Some(world) = self.world.and_then(node) {
            return Some(world).filter(can_run);
        }
        let members = self.members.borrow();
        let first = |presence| members.values().find(|member| member.presence.get() == presence);
        let runner = node(first(Presence::Running)?.node).filter(can_run)?;
        if first(Presence::Paused).is_none() {
            return Some(runner);
        }
        if !self.has_warned_of_pause.replace(true) {
            output::warn(format!(
                "{} pauses with the rest of its batch; set its process mode before it enters the tree",
                runner.get_path()
            ));
        }
        None
    }

    fn step(&self) {
        self.call_the_roll();
        let Some(seconds) = self.runner().map(|node| node.get_physics_process_delta_time()) else { return };
        self.run.lock().follow_files();
        self.catch_up();
        let members = self.members();
        for member in members.iter().filter(|member| member.presence.get() != Presence::Away) {
            if member.is_new.take() && self.run.lock().seats.agent(member.node).is_some() {
                let states = member.told.borrow().to_variant();
                emit(member.node, "state_changed", &["".to_variant(), states]);
            }
            member.follow_parent(&self.run);
        }
        // A listener or a getter may have loaded a save.
        self.catch_up();
        // One that was stirred meanwhile may be back.
        for member in members.iter().filter(|it| it.presence.get() == Presence::Away && !it.is_stirred.get())
        {
            self.run.lock().put_to_sleep(member.node);
        }
        let world_hears = |signal| self.world.is_some_and(|world| is_heard(world, signal));
        let (reports_transitions, counts) =
            (!members.is_empty() || world_hears("state_changed"), world_hears("despawned"));
        let (outs, ended, ticks, jumps) = {
            let mut run = self.run.lock();
            run.report_transitions(reports_transitions);
            let mut ended = self.take_census(&run, counts);
            let ticks = run.sim.advance(seconds);
            ended.extend(self.take_census(&run, counts));
            (run.drain(), ended, ticks, run.jumps)
        };
        // A listener may load a save, of which the rest are not.
        let is_current = || self.run.lock().jumps == jumps;
        outs.into_iter().take_while(|_| is_current()).for_each(|out| self.tell(out));
        self.jobs.borrow_mut().retain(|_, job| !job.task.bind().is_answered());
        ended
            .into_iter()
            .take_while(|_| is_current())
            .for_each(|agent| _ = self.signal(agent, "despawned", &[]));
        self.bury();
        members.iter().for_each(|member| member.update_label(&self.run));
        if let Some(mut world) = self.world.and_then(|id| Gd::<AnticsWorld>::try_from_instance_id(id).ok()) {
            world.bind_mut().show();
            if ticks > 0 {
                emit(world.instance_id(), "ticked", &[]);
            }
        }
    }

    /// Gives those of the last one that have ended.
    fn take_census(&self, run: &Run, is_wanted: bool) -> Vec<Agent> {
        let machines = if is_wanted { run.sim.model().machines() } else { Vec::new() };
        let all = machines.into_iter().flat_map(|machine| run.sim.agents(machine)).flatten();
        let mut last = self.census.replace(all.filter(|&agent| run.seats.node(agent).is_none()).collect());
        last.retain(|&agent| !run.sim.is_alive(agent) && run.seats.node(agent).is_none());
        last
    }

    /// Tells the nodes whose agents are gone. They stay members, since a load may bring those back.
    fn bury(&self) {
        self.run.lock().bury();
        for node in std::iter::from_fn(|| self.run.lock().seats.next_bereft()) {
            if self.member(node).is_some_and(|member| !member.has_ended.replace(true)) {
                emit(node, "despawned", &[]);
            }
        }
    }

    /// After a load, a rewind or a reload, each node hears how its agent stands.
    fn catch_up(&self) {
        let (jumps, reloads) = self.run.lock().counts();
        let has_jumped = self.jumps.replace(jumps) != jumps;
        let has_changed = self.reloads.replace(reloads) != reloads || has_jumped;
        let handed_over = self.handed_over.take();
        if !has_changed && handed_over.is_empty() {
            return;
        }
        let starts_again = |agent: &Agent| has_jumped || handed_over.contains(agent);
        self.run.lock().start_tasks_again(starts_again);
        if has_jumped {
            self.census.take();
        }
        if has_changed {
            self.run.lock().forget_arrows_of_nodes();
            self.members().iter().for_each(|member| self.tell_states(member));
        }
        self.abort_jobs(|job| starts_again(&job.agent));
    }
}
