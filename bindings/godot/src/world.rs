//! The node that runs a whole model, and shows its grid.

use std::rc::Rc;

use antics::Value;
use godot::classes::{Engine, TileMapLayer};
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use crate::agent::AnticsAgent;
use crate::batch::Batch;
use crate::board::Board;
use crate::crowd::Crowds;
use crate::inspector::{self, PARAMS, Settings};
use crate::model::AnticsModel;
use crate::output::{self, Mistake, Note, Outcome, checked};
use crate::sim::AnticsSim;
use crate::task::AnticsTask;

/// Runs a model that has a grid on a [TileMapLayer], and draws its agents.
///
/// What is painted on the layer is the level, and the layer shows each tile that the model changes. An [AnticsAgent]
/// below it with the same model joins its sim.
#[derive(GodotClass)]
#[class(tool, init, base = Node2D)]
pub struct AnticsWorld {
    /// An `.antics` file.
    #[export]
    #[var(set = set_model)]
    model: Option<Gd<AnticsModel>>,
    /// If it is empty, the parent is the layer.
    #[export]
    layer: Option<Gd<TileMapLayer>>,
    /// The custom data of the tile set that holds the name of each tile in the model.
    #[export]
    #[init(val = "kind".into())]
    custom_data: GString,
    /// One seed gives one run.
    #[export]
    #[init(val = 1)]
    seed: i64,
    /// Turn this off to draw them yourself.
    #[export]
    #[init(val = true)]
    draw_agents: bool,
    /// Records the run to this file, such as `user://colony.rec`, which `antics studio` opens.
    #[export]
    record_to: GString,
    settings: Settings,
    batch: Option<Rc<Batch>>,
    board: Option<Board>,
    crowds: Crowds,
    /// The run's reloads when the board and the crowds were last fitted to its model.
    fitted: Option<u64>,
    seen: (u64, Vec<Note>),
    base: Base<Node2D>,
}

#[godot_api]
impl INode2D for AnticsWorld {
    fn ready(&mut self) {
        self.start_once();
    }

    /// It waits here for its model to be mended, or in the editor to be edited.
    fn process(&mut self, _: f64) {
        if self.batch.is_none()
            && Engine::singleton().is_editor_hint()
            && inspector::has_news(self.model.as_ref(), &mut self.seen)
        {
            self.refresh_editor();
        }
        self.start_once();
    }

    fn draw(&mut self) {
        let mut canvas = self.to_gd().upcast::<Node2D>();
        let layer = self.board.as_ref().and_then(Board::layer).filter(|layer| layer.is_inside_tree());
        let (crowds, _free) = (self.crowds.meshes(), self.base_mut());
        if let Some(layer) = layer {
            let transform = canvas.get_global_transform().affine_inverse() * layer.get_global_transform();
            canvas.draw_set_transform_matrix(transform);
        }
        crowds.iter().for_each(|(mesh, texture)| canvas.draw_multimesh(mesh, texture));
    }

    fn on_get_property_list(&mut self) -> Vec<PropertyInfo> {
        self.settings.list(self.model.as_ref(), None)
    }

    fn on_get(&self, property: StringName) -> Option<Variant> {
        self.settings.get(&property.to_string())
    }

    fn on_property_get_revert(&self, property: StringName) -> Option<Variant> {
        self.settings.default(&property.to_string())
    }

    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        let name = property.to_string();
        let is_ours = name.starts_with(PARAMS) && self.settings.set(&name, &value);
        if is_ours && self.batch.is_some() {
            output::warn(format!(
                "`{name}` is read when the world starts, so set it before, or call `restart`"
            ));
        }
        is_ours
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        inspector::warnings(self.model.as_ref())
    }
}

#[godot_api]
impl AnticsWorld {
    /// One or more ticks have run in this physics frame.
    #[signal]
    fn ticked();

    /// An agent that has no node has taken an arrow. Several leaves are joined by commas.
    #[signal]
    fn state_changed(agent: GString, from: GString, to: GString);

    /// An agent that has no node has called a `command`.
    #[signal]
    fn command(agent: GString, name: GString, args: VarArray);

    /// An agent that has no node has started a task. Answer it through `task`.
    #[signal]
    fn task_started(agent: GString, name: GString, args: VarArray, task: Gd<AnticsTask>);

    /// An agent that has no node no longer waits for a task.
    #[signal]
    fn task_aborted(agent: GString, name: GString, task: Gd<AnticsTask>);

    /// A fault has stopped an agent that has no node. `message` has a `text`, `hint`, `file`, `line` and `column`.
    #[signal]
    fn faulted(agent: GString, message: VarDictionary);

    /// An agent that has no node has been despawned. A load, a rewind and a restart tell of none.
    #[signal]
    fn despawned(agent: GString);

    #[func]
    fn set_model(&mut self, model: Option<Gd<AnticsModel>>) {
        self.model = model;
        self.refresh_editor();
        self.restart();
    }

    /// Starts again, with its seed and params, on the level as it was first painted. So does each [AnticsAgent] in it.
    #[func]
    fn restart(&mut self) {
        let (old, board) = (self.batch.take(), self.board.take());
        let members = old.iter().flat_map(|batch| batch.members());
        let nodes: Vec<Gd<AnticsAgent>> = members.flat_map(|it| Gd::try_from_instance_id(it.node)).collect();
        // This may be within one of its signals, and no more of those are to come.
        old.iter().for_each(|batch| batch.end());
        self.unbound(|| {
            nodes.iter().for_each(|node| _ = node.clone().bind_mut().leave());
            board.into_iter().for_each(Board::put_back);
        });
        (self.crowds, self.fitted, self.seen) = Default::default();
        self.start_in(old);
        // Those that have another model, or are no longer below it.
        self.unbound(|| {
            nodes.into_iter().filter(Gd::is_instance_valid).for_each(|mut it| it.bind_mut().join())
        });
    }

    /// The running sim, or null.
    #[func]
    fn get_sim(&mut self) -> Option<Gd<AnticsSim>> {
        self.start_once();
        let batch = checked(
            self.batch
                .as_ref()
                .ok_or("this AnticsWorld has not started: it needs a model, and to be in the tree"),
        )?;
        Some(AnticsSim::of(batch.run.clone()))
    }

    /// The layer's cell that is the model's (0, 0): the corner of what was painted.
    #[func]
    fn get_origin(&self) -> Vector2i {
        self.board.as_ref().map_or(Vector2i::ZERO, |board| board.origin)
    }
}

impl AnticsWorld {
    fn refresh_editor(&mut self) {
        if Engine::singleton().is_editor_hint() {
            self.base_mut().call_deferred("notify_property_list_changed", &[]);
            self.base_mut().call_deferred("update_configuration_warnings", &[]);
        }
    }

    /// For what may run a script, or look for this very node.
    fn unbound(&mut self, call: impl FnOnce()) {
        let _free = self.base_mut();
        call();
    }

    pub fn runs(&self, model: &Gd<AnticsModel>) -> bool {
        self.model.as_ref() == Some(model)
    }

    pub fn batch(&mut self) -> Option<Rc<Batch>> {
        self.start_once();
        self.batch.clone()
    }

    fn start_once(&mut self) {
        self.start_in(None);
    }

    /// After a failure, it tries again only when the model has changed. The batch that it had is used again, so that an
    /// `AnticsSim` which a script has kept is still the world's.
    fn start_in(&mut self, old: Option<Rc<Batch>>) {
        let can_start =
            self.batch.is_none() && self.base().is_inside_tree() && !Engine::singleton().is_editor_hint();
        if can_start && inspector::has_news(self.model.as_ref(), &mut self.seen) && self.seen.0 > 0 {
            let path = self.base().get_path();
            if checked(self.start(old).map_err(|Mistake(text)| Mistake(format!("{path}: {text}")))).is_some()
            {
                self.gather();
            }
        }
    }

    /// Takes in the nodes below it that have waited for it, or have run without it.
    fn gather(&mut self) {
        let below = self.base().find_children_ex("*").type_("AnticsAgent").owned(false).done();
        let below: Vec<Gd<AnticsAgent>> = below.iter_shared().flat_map(Gd::try_cast).collect();
        let Some(model) = self.model.clone() else { return };
        self.unbound(|| {
            below.into_iter().filter(Gd::is_instance_valid).for_each(|mut it| it.bind_mut().come_in(&model));
        });
    }

    fn start(&mut self, old: Option<Rc<Batch>>) -> Outcome<()> {
        let mut recipe = self.model.as_ref().ok_or("it has no model")?.bind().recipe.clone();
        let layer = self.layer.as_ref().filter(|layer| layer.is_instance_valid()).cloned();
        let layer = layer.or_else(|| self.base().get_parent()?.try_cast().ok());
        let board = layer.map(|layer| Board::new(layer, &self.custom_data)).transpose()?;
        let (params, size) =
            (recipe.model()?.params(), board.as_ref().map_or(Vector2i::ZERO, |board| board.size));
        let sides = [("width", size.x), ("height", size.y)].into_iter();
        let sides = sides.filter(|&(name, side)| side > 0 && params.iter().any(|param| param.name() == name));
        recipe.params.splice(..0, sides.map(|(name, side)| (name.into(), Value::Int(side))));
        recipe.params.extend(self.settings.values(PARAMS)?);
        let level = board.as_ref().map(Board::level).unwrap_or_default();
        let level: Vec<_> = level
            .iter()
            .map(|(cell, kind)| (*cell, kind.as_str()))
            .filter(|(_, kind)| !kind.is_empty())
            .collect();
        let sim = recipe.model()?.start_on(self.seed as u64, &level)?;
        let batch = match old {
            Some(batch) => {
                batch.run.lock().replace(sim, recipe);
                batch
            }
            None => Batch::new(sim, recipe, Some(self.base().instance_id()), self.base().get_tree()),
        };
        if !self.record_to.is_empty() {
            checked(batch.run.lock().record_to(&self.record_to));
        }
        (self.batch, self.board) = (Some(batch), board);
        self.show();
        Ok(())
    }

    /// Brings the layer and the crowds up to date.
    pub fn show(&mut self) {
        let Some(batch) = self.batch.clone() else { return };
        let run = batch.run.lock();
        if self.fitted.replace(run.reloads) != self.fitted {
            self.board.iter_mut().for_each(|board| board.fit(&run.sim));
            self.crowds = Crowds::new(&run, self.board.as_ref());
        }
        self.board.iter_mut().for_each(|board| board.show(&run.sim));
        self.crowds.show(Some(&run.sim).filter(|_| self.draw_agents), self.board.as_ref());
        drop(run);
        self.base_mut().queue_redraw();
    }
}
