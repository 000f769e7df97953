//! The node that makes its parent an agent.

use std::rc::Rc;

use antics::{Agent, Sim, Value};
use godot::classes::Engine;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo};

use crate::batch::Batch;
use crate::inspector::{self, BOUND_INPUTS, BOUND_PARAMS, INPUTS, PARAMS, Settings};
use crate::member::{Member, Property};
use crate::model::AnticsModel;
use crate::output::{self, Mistake, Outcome, checked};
use crate::sim::AnticsSim;
use crate::task::AnticsTask;
use crate::value::{self, Optional, texts, to_godot};
use crate::world::AnticsWorld;

/// What [method AnticsAgent.why] keeps for each batch.
const HISTORY: usize = 32 << 20;

/// Makes its parent a character that a state machine drives.
///
/// All agents with one model, seed and params tick together, at the start of each physics frame. A task of the model is
/// a method of the parent, which may `await`.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct AnticsAgent {
    /// An `.antics` file.
    #[export]
    #[var(set = set_model)]
    model: Option<Gd<AnticsModel>>,
    /// Which of the model's machines it is. Empty means the first.
    #[export]
    #[var(set = set_machine)]
    machine: GString,
    /// Those of a machine that takes some.
    #[export]
    arguments: VarArray,
    /// One seed gives one series of random draws.
    #[export]
    #[init(val = 1)]
    seed: i64,
    /// Writes its states above the parent.
    #[export]
    #[var(set = set_show_state)]
    show_state: bool,
    /// Keeps the recent past of its batch, for [method why].
    #[export]
    keep_history: bool,
    /// Records its batch to this file, such as `user://guards.rec`, which `antics studio` opens.
    #[export]
    record_to: GString,
    settings: Settings,
    seat: Option<(Rc<Batch>, Rc<Member>)>,
    /// Its agent, while it is out of the tree.
    dormant: Option<Vec<u8>>,
    seen: (u64, Vec<String>),
    base: Base<Node>,
}

#[godot_api]
impl INode for AnticsAgent {
    fn enter_tree(&mut self) {
        match &self.seat {
            Some((_, member)) => {
                member.remove_label();
                member.parent.replace(self.base().get_parent());
            }
            None => self.join(),
        }
    }

    fn ready(&mut self) {
        let is_waiting = self.seat.is_none();
        self.base_mut().set_process(is_waiting);
    }

    /// Only in the editor, and while it waits for its model to be mended.
    fn process(&mut self, _: f64) {
        if !inspector::has_news(self.model.as_ref(), &mut self.seen) {
        } else if Engine::singleton().is_editor_hint() {
            self.refresh_editor();
        } else if self.seat.is_none() {
            self.join();
        }
    }

    fn exit_tree(&mut self) {
        self.seat.iter().for_each(|(batch, member)| batch.leavers.borrow_mut().push(member.clone()));
    }

    fn on_get_property_list(&mut self) -> Vec<PropertyInfo> {
        let machine = self.machine_name();
        self.settings.list(self.model.as_ref(), Some(&machine))
    }

    fn on_get(&self, property: StringName) -> Option<Variant> {
        self.settings.get(&property.to_string())
    }

    fn on_property_get_revert(&self, property: StringName) -> Option<Variant> {
        self.settings.default(&property.to_string())
    }

    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        let name = property.to_string();
        let is_ours = self.settings.set(&name, &value);
        match name.strip_prefix(INPUTS) {
            _ if self.seat.is_none() || !is_ours => {}
            Some(input) => _ = self.set_input(input.into(), value),
            None if name.starts_with(BOUND_INPUTS) => self.rebind(),
            None => output::warn(format!("`{name}` is read when the node enters the tree, so set it before")),
        }
        is_ours
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if let Some(model) = self.compiled().filter(|_| property.property_name == "machine") {
            let hint_string = (&model.machines().join(",")).into();
            property.hint_info = PropertyHintInfo { hint: PropertyHint::ENUM_SUGGESTION, hint_string };
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        inspector::warnings(self.model.as_ref())
    }
}

#[godot_api]
impl AnticsAgent {
    /// It has taken an arrow. Several leaves are joined by commas. On its first frame, `from` is empty.
    #[signal]
    fn state_changed(from: GString, to: GString);

    /// The model has called a `command`.
    #[signal]
    fn command(name: GString, args: VarArray);

    /// A task has started for which the parent has no method. Answer it through `task`.
    #[signal]
    fn task_started(name: GString, args: VarArray, task: Gd<AnticsTask>);

    /// It no longer waits for a task.
    #[signal]
    fn task_aborted(name: GString, task: Gd<AnticsTask>);

    /// A fault has stopped it.
    #[signal]
    fn faulted(message: GString);

    /// The model has despawned it.
    #[signal]
    fn despawned();

    #[func]
    fn set_model(&mut self, model: Option<Gd<AnticsModel>>) {
        self.model = model;
        self.start_again();
    }

    #[func]
    fn set_machine(&mut self, machine: GString) {
        self.machine = machine;
        self.start_again();
    }

    #[func]
    fn set_show_state(&mut self, shows: bool) {
        self.show_state = shows;
        self.seat.iter().for_each(|(_, member)| member.shows_state.set(shows));
    }

    /// Sends it an event, for the next tick. `args` is an array, or the only argument.
    #[func]
    fn send(&self, event: String, #[opt(default = Optional::default())] args: Optional) -> bool {
        let args = args.arguments();
        self.ask(|sim, agent| Ok(sim.send(agent, &event, &args?)?)).is_some()
    }

    /// The model sees it in the next tick.
    #[func]
    fn set_input(&self, input: String, value: Variant) -> bool {
        let value = value::from_godot(&value);
        self.ask(|sim, agent| Ok(sim.set(agent, &input, value?)?)).is_some()
    }

    /// One of its inputs, arguments, `let`s or `var`s.
    #[func]
    fn get_value(&self, variable: String) -> Variant {
        self.ask(|sim, agent| Ok(to_godot(&sim.get::<Value>(agent, &variable)?, sim))).unwrap_or_default()
    }

    /// The names of its active leaves.
    #[func]
    fn states(&self) -> PackedStringArray {
        self.ask(|sim, agent| Ok(texts(sim.states(agent)?))).unwrap_or_default()
    }

    /// Whether that state is active, be it a leaf or not.
    #[func]
    fn is_in(&self, state: String) -> bool {
        self.ask(|sim, agent| Ok(sim.is_in(agent, &state)?)).unwrap_or(false)
    }

    /// Which rule fired on the last tick, and what stopped the others. It needs [member keep_history].
    #[func]
    fn why(&self) -> String {
        self.ask(|sim, agent| Ok(sim.why(agent, sim.now())?.to_string())).unwrap_or_default()
    }

    /// Its name in [method get_sim], such as `"Guard#0"`.
    #[func]
    fn get_agent_name(&self) -> String {
        self.ask(|sim, agent| Ok(sim.name(agent)?)).unwrap_or_default()
    }

    /// The sim that it shares with the rest of its batch, or null.
    #[func]
    fn get_sim(&self) -> Option<Gd<AnticsSim>> {
        checked(self.seat()).map(|(batch, _)| AnticsSim::of(batch.run.clone()))
    }

    /// All of this agent. It loads in any edit of the model.
    #[func]
    fn save(&self) -> PackedByteArray {
        let save = self.dormant.clone().or_else(|| self.ask(|sim, agent| Ok(sim.save_agent(agent)?)));
        save.unwrap_or_default().into()
    }

    /// Goes on from [method save], and its tasks start again. Outside the tree, it does so on entering.
    #[func]
    fn load_save(&mut self, save: PackedByteArray) -> bool {
        let Some((batch, old)) = self.seat.clone() else {
            self.dormant = Some(save.to_vec());
            return true;
        };
        let loaded = batch.run.lock().sim.load_agent(save.as_slice());
        let Some((agent, losses)) = checked(loaded) else { return false };
        output::lost(&losses);
        batch.remove(&old);
        self.sit(batch, agent);
        true
    }
}

impl AnticsAgent {
    fn seat(&self) -> Outcome<&(Rc<Batch>, Rc<Member>)> {
        self.seat.as_ref().ok_or_else(|| {
            Mistake("this AnticsAgent has not started: it needs a model, and to be in the tree".into())
        })
    }

    pub fn agent(&self) -> Outcome<Agent> {
        let (batch, member) = self.seat()?;
        Ok(batch.agent_of(member))
    }

    fn ask<T>(&self, call: impl FnOnce(&mut Sim, Agent) -> Outcome<T>) -> Option<T> {
        checked(self.agent().and_then(|agent| call(&mut self.seat()?.0.run.lock().sim, agent)))
    }

    fn compiled(&self) -> Option<antics::Model> {
        self.model.as_ref()?.bind().recipe.source.lock().model.clone()
    }

    fn machine_name(&self) -> String {
        let first = || Some(self.compiled()?.machines().first()?.to_string());
        if self.machine.is_empty() { first().unwrap_or_default() } else { self.machine.to_string() }
    }

    fn refresh_editor(&mut self) {
        self.base_mut().call_deferred("notify_property_list_changed", &[]);
        self.base_mut().call_deferred("update_configuration_warnings", &[]);
    }

    fn start_again(&mut self) {
        self.seat.take().into_iter().for_each(|(batch, member)| batch.remove(&member));
        if Engine::singleton().is_editor_hint() {
            self.refresh_editor();
        } else if self.base().is_inside_tree() {
            self.join();
        }
    }

    fn join(&mut self) {
        if !Engine::singleton().is_editor_hint() && self.compiled().is_some() {
            // It tries again only when the model has changed.
            inspector::has_news(self.model.as_ref(), &mut self.seen);
            let path = self.base().get_path();
            checked(self.try_to_join().map_err(|Mistake(text)| Mistake(format!("{path}: {text}"))));
        }
        let is_waiting = self.seat.is_none();
        self.base_mut().set_process(is_waiting);
    }

    fn try_to_join(&mut self) -> Outcome<()> {
        let (batch, machine) = (self.find_batch()?, self.machine_name());
        let (args, inputs) =
            (Optional(self.arguments.to_variant()).arguments()?, self.settings.values(INPUTS)?);
        let mut run = batch.run.lock();
        if self.keep_history && run.history == 0 {
            checked(run.keep_history(HISTORY));
        }
        if !self.record_to.is_empty() && !std::mem::replace(&mut run.is_recorded_by_node, true) {
            checked(run.record_to(&self.record_to));
        }
        let woken = self.dormant.take().and_then(|save| checked(run.sim.load_agent(&save)));
        let agent = match woken {
            Some((agent, losses)) => (output::lost(&losses), agent).1,
            None => {
                let agent = run.sim.spawn_with(&machine, &args)?;
                inputs.into_iter().for_each(|(input, value)| _ = checked(run.sim.set(agent, &input, value)));
                agent
            }
        };
        drop(run);
        self.sit(batch, agent);
        Ok(())
    }

    /// That of the nearest world above it with the same model; or else that of the nodes that are like it.
    fn find_batch(&self) -> Outcome<Rc<Batch>> {
        let (mut model, parent) = (self.model.clone().ok_or("it has no model")?, self.base().get_parent());
        let above = std::iter::successors(parent.clone(), |node| node.get_parent());
        if let Some(batch) = above
            .filter_map(|node| node.try_cast::<AnticsWorld>().ok())
            .find_map(|mut world| world.bind_mut().batch_of(&model))
        {
            return Ok(batch);
        }
        let mut recipe = model.bind().recipe.clone();
        recipe.params.extend(self.settings.values(PARAMS)?);
        for (param, property) in self.settings.bindings(BOUND_PARAMS) {
            recipe
                .params
                .push((param, Property::new(&property).read(parent.as_ref().ok_or("it has no parent")?)?));
        }
        let mut model = model.bind_mut();
        model.batches.retain(|batch| batch.strong_count() > 0);
        let is_like = |batch: &Rc<Batch>| (batch.seed, &batch.params) == (self.seed, &recipe.params);
        if let Some(batch) = model.batches.iter().filter_map(|batch| batch.upgrade()).find(is_like) {
            return Ok(batch);
        }
        let batch = Batch::new(
            recipe.model()?.start(self.seed as u64)?,
            recipe,
            self.seed,
            None,
            self.base().get_tree(),
        );
        model.batches.push(Rc::downgrade(&batch));
        Ok(batch)
    }

    fn sit(&mut self, batch: Rc<Batch>, agent: Agent) {
        let member = Rc::new(Member::new(self.base().instance_id(), agent, &batch.run.lock().sim));
        member.parent.replace(self.base().get_parent());
        member.shows_state.set(self.show_state);
        batch.add(member.clone());
        self.seat = Some((batch, member));
        self.rebind();
    }

    pub fn rebind(&mut self) {
        if let Some((batch, member)) = &self.seat {
            member.bind(&batch.run.lock().sim, &self.settings.bindings(BOUND_INPUTS));
        }
    }

    /// No time passes for it until it is in the tree again.
    pub fn go_dormant(&mut self) {
        if let Some((batch, member)) = self.seat.take() {
            let agent = batch.agent_of(&member);
            self.dormant = batch.run.lock().sim.save_agent(agent).ok();
            batch.remove(&member);
        }
    }
}
