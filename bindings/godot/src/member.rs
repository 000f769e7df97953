//! A node's place in a batch: its agent, the inputs that follow its parent's properties, and its label.

use std::cell::{Cell, RefCell};

use antics::{Agent, Key, Sim, Value};
use godot::classes::base_material_3d::BillboardMode;
use godot::classes::node::InternalMode;
use godot::classes::{CanvasItem, Label, Label3D};
use godot::global::HorizontalAlignment;
use godot::prelude::*;

use crate::Shared;
use crate::output::{self, Mistake, Outcome, checked};
use crate::run::Run;
use crate::value;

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

pub struct Member {
    pub node: InstanceId,
    pub parent: RefCell<Option<Gd<Node>>>,
    pub agent: Cell<Agent>,
    pub name: RefCell<String>,
    /// Its states as its node last heard of them, or is about to if it is new.
    pub told: RefCell<String>,
    pub is_new: Cell<bool>,
    pub shows_state: Cell<bool>,
    bindings: RefCell<Vec<Binding>>,
    label: RefCell<Option<(Gd<Node>, String)>>,
}

impl Member {
    pub fn new(node: InstanceId, agent: Agent, sim: &Sim) -> Member {
        let (parent, shows_state, bindings, label) = Default::default();
        let told = sim.states(agent).unwrap_or_default().join(", ").into();
        let name = sim.name(agent).unwrap_or_default().into();
        Member {
            node,
            parent,
            agent: agent.into(),
            name,
            told,
            is_new: true.into(),
            shows_state,
            bindings,
            label,
        }
    }

    pub fn parent(&self) -> Option<Gd<Node>> {
        self.parent.borrow().as_ref().filter(|parent| parent.is_instance_valid()).cloned()
    }

    /// Each pair is an input and a property.
    pub fn bind(&self, sim: &Sim, pairs: &[(String, String)]) {
        let name = sim.name(self.agent.get()).unwrap_or_default();
        let machine = name.rsplit_once('#').map_or(&*name, |(machine, _)| machine);
        let binding = |(input, property): &(String, String)| {
            let (key, names) =
                (checked(sim.model().key(machine, input))?, format!("`{input}` of {name} to `{property}`"));
            Some(Binding { key, property: Property::new(property), names, last: None })
        };
        self.bindings.replace(pairs.iter().filter_map(binding).collect());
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
                run.lock().sim.set(self.agent.get(), binding.key, value).map_err(|error| error.to_string())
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
        let Some(mut parent) = self.shows_state.get().then(|| self.parent()).flatten() else {
            return self.remove_label();
        };
        let text = run.lock().sim.states(self.agent.get()).unwrap_or_default().join(", ");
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
