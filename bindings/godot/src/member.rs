//! A node's place in a batch: what it has been told, the inputs that follow its parent's properties, and its label.

use std::cell::{Cell, RefCell};

use antics::{Key, Value};
use godot::classes::base_material_3d::BillboardMode;
use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::{CanvasItem, Label, Label3D};
use godot::global::HorizontalAlignment;
use godot::prelude::*;

use crate::Shared;
use crate::output::{self, Mistake, Outcome, checked};
use crate::run::Run;
use crate::{home, value};

/// Where a label goes, from its character's origin.
const ABOVE_2D: Vector2 = Vector2::new(-100.0, -48.0);
const LABEL_SIZE: Vector2 = Vector2::new(200.0, 24.0);
const ABOVE_3D: Vector3 = Vector3::new(0.0, 2.2, 0.0);

/// A property, or a path into one such as `position:x`.
pub enum Property {
    Plain(StringName),
    Path(NodePath),
}

impl Property {
    pub fn new(text: &str) -> Property {
        if text.contains(':') { Property::Path(text.into()) } else { Property::Plain(text.into()) }
    }

    pub fn read(&self, of: &Gd<Node>) -> Outcome<Value> {
        value::from_godot(&match self {
            Property::Plain(name) => of.get(name),
            Property::Path(path) => of.get_indexed(path),
        })
    }
}

struct Binding {
    key: Key<Value>,
    property: Property,
    /// For a message.
    names: String,
    last: Option<Result<Value, String>>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Presence {
    #[default]
    Running,
    Paused,
    /// Out of the tree, or disabled.
    Away,
}

impl Presence {
    pub fn of(node: &Gd<Node>) -> Presence {
        if !node.is_inside_tree() {
            return Presence::Away;
        }
        // `can_process` is also false while the editor has the game suspended, whose end no node is told of.
        match (home::process_modes(node).next().unwrap_or(ProcessMode::PAUSABLE), node.get_tree().is_paused())
        {
            (ProcessMode::DISABLED, _) => Presence::Away,
            (ProcessMode::PAUSABLE, true) | (ProcessMode::WHEN_PAUSED, false) => Presence::Paused,
            _ => Presence::Running,
        }
    }
}

pub struct Member {
    pub node: InstanceId,
    pub parent: RefCell<Option<Gd<Node>>>,
    /// As of the last frame. To ask each node in each frame would cost more than its tick.
    pub presence: Cell<Presence>,
    /// Whether that may have changed.
    pub is_stirred: Cell<bool>,
    /// Its states as its node last heard of them, or is about to if it is new.
    pub told: RefCell<String>,
    pub is_new: Cell<bool>,
    /// Whether its node has heard that its agent is gone.
    pub has_ended: Cell<bool>,
    pub shows_state: Cell<bool>,
    /// Each is an input and a property.
    pub bound: RefCell<Vec<(String, String)>>,
    bindings: RefCell<Vec<Binding>>,
    label: RefCell<Option<(Gd<Node>, String)>>,
}

impl Member {
    pub fn new(node: InstanceId) -> Member {
        let (parent, presence, told, is_new, has_ended, shows_state, bound, bindings, label) =
            Default::default();
        let is_stirred = true.into();
        Member {
            node,
            parent,
            presence,
            is_stirred,
            told,
            is_new,
            has_ended,
            shows_state,
            bound,
            bindings,
            label,
        }
    }

    pub fn parent(&self) -> Option<Gd<Node>> {
        self.parent.borrow().as_ref().filter(|parent| parent.is_instance_valid()).cloned()
    }

    /// For an agent that is new to it.
    pub fn greet(&self, run: &Run) {
        self.told.replace(run.states(self.node).unwrap_or_default());
        self.is_new.set(true);
        self.has_ended.set(false);
        self.bind(run);
    }

    pub fn bind(&self, run: &Run) {
        let Some(name) = run.seats.agent(self.node).and_then(|agent| run.sim.name(agent).ok()) else {
            return;
        };
        let machine = name.rsplit_once('#').map_or(&*name, |(machine, _)| machine);
        let binding = |(input, property): &(String, String)| {
            let (key, names) = (
                checked(run.sim.model().key(machine, input))?,
                format!("`{input}` of {name} to `{property}`"),
            );
            Some(Binding { key, property: Property::new(property), names, last: None })
        };
        self.bindings.replace(self.bound.borrow().iter().filter_map(binding).collect());
    }

    /// Sets the inputs whose properties have changed. So a wrong one is reported once.
    pub fn follow_parent(&self, run: &Shared<Run>) {
        // A getter may free the parent, or bind anew.
        let mut bindings = self.bindings.take();
        for binding in &mut bindings {
            let Some(parent) = self.parent() else { break };
            let value = binding.property.read(&parent).map_err(|Mistake(text)| text);
            if binding.last.as_ref() == Some(&value) {
                continue;
            }
            let set = |value| {
                let mut run = run.lock();
                let Some(agent) = run.seats.agent(self.node).filter(|&it| run.sim.is_alive(it)) else {
                    return Ok(());
                };
                run.sim.set(agent, binding.key, value).map_err(|error| error.to_string())
            };
            match value.clone().and_then(set) {
                Err(_) if value == Ok(Value::None) => {
                    output::error(format!(
                        "cannot bind {}: {} has no such property, or it is null",
                        binding.names,
                        parent.get_name()
                    ));
                }
                Err(cause) => output::error(format!("cannot bind {}: {cause}", binding.names)),
                Ok(()) => {}
            }
            binding.last = Some(value);
        }
        if self.bindings.borrow().is_empty() {
            self.bindings.replace(bindings);
        }
    }

    pub fn update_label(&self, run: &Shared<Run>) {
        let Some(mut parent) =
            (self.shows_state.get() && !self.has_ended.get()).then(|| self.parent()).flatten()
        else {
            return self.remove_label();
        };
        // One that is dormant keeps its last words.
        let Some(text) = run.lock().states(self.node) else { return };
        let known = self.label.take().filter(|(label, _)| label.is_instance_valid());
        let Some((mut label, shown)) = known.or_else(|| Some((add_label(&mut parent)?, String::new())))
        else {
            return;
        };
        if shown != text {
            label.set("text", &text.to_variant());
        }
        self.label.replace(Some((label, text)));
    }

    pub fn remove_label(&self) {
        if let Some((mut label, _)) = self.label.take().filter(|(label, _)| label.is_instance_valid()) {
            label.queue_free();
        }
    }
}

fn add_label(parent: &mut Gd<Node>) -> Option<Gd<Node>> {
    let label = if parent.clone().try_cast::<CanvasItem>().is_ok() {
        let mut label = Label::new_alloc();
        label.set_position(ABOVE_2D);
        label.set_size(LABEL_SIZE);
        label.set_horizontal_alignment(HorizontalAlignment::CENTER);
        label.add_theme_constant_override("outline_size", 6);
        label.add_theme_color_override("font_outline_color", Color::BLACK);
        label.set_z_index(100);
        label.upcast::<Node>()
    } else {
        parent.clone().try_cast::<Node3D>().ok()?;
        let mut label = Label3D::new_alloc();
        label.set_position(ABOVE_3D);
        label.set_billboard_mode(BillboardMode::ENABLED);
        label.upcast()
    };
    parent.add_child_ex(&label).internal(InternalMode::BACK).done();
    Some(label).filter(Gd::is_instance_valid)
}
