//! An `.antics` file, as a resource.

use std::rc::Weak;

use antics::{Look, Model, Value};
use godot::prelude::*;

use crate::Shared;
use crate::batch::Batch;
use crate::output::{self, Mistake, Outcome, checked};
use crate::run::Run;
use crate::sim::AnticsSim;
use crate::source::Source;
use crate::value::{self, texts};

/// How a model's sims start.
#[derive(Clone, Default)]
pub struct Recipe {
    pub source: Shared<Source>,
    pub params: Vec<(String, Value)>,
    pub threads: usize,
    pub is_strict: bool,
}

impl Recipe {
    pub fn model(&self) -> Outcome<Model> {
        let source = self.source.lock();
        let model = source
            .model
            .as_ref()
            .ok_or_else(|| Mistake(format!("the model `{}` has not compiled", source.path)))?;
        let model = model.with_threads(self.threads).with_strict(self.is_strict);
        Ok(self
            .params
            .iter()
            .try_fold(model, |model, (name, value)| model.with_param(name, value.clone()))?)
    }
}

/// A state machine for game characters, written as plain text in an `.antics` file.
///
/// Give it to an [AnticsAgent] or an [AnticsWorld], or run it yourself with [method start].
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct AnticsModel {
    /// The file that it is compiled from.
    #[var(set = set_file, usage_flags = [STORAGE])]
    file: GString,
    pub recipe: Recipe,
    /// Those of its nodes.
    pub batches: Vec<Weak<Batch>>,
    base: Base<Resource>,
}

#[godot_api]
impl AnticsModel {
    #[func]
    pub fn set_file(&mut self, file: GString) {
        if !file.is_empty() {
            self.recipe.source.lock().open(file.to_string(), None);
        }
        self.file = file;
    }

    /// A model from text. The files that it names are looked for beside `path`.
    #[func]
    fn compile(text: GString, #[opt(default = "res://model.antics")] path: GString
    ) -> Gd<AnticsModel> {
        let model = AnticsModel::new_gd();
        model.bind().recipe.source.lock().open(path.to_string(), Some(text.to_string()));
        model
    }

    /// The mistakes in its text, each with its file and line.
    #[func]
    pub fn errors(&self) -> PackedStringArray {
        texts(&self.recipe.source.lock().errors)
    }

    /// A new sim at tick 0, or null.
    #[func]
    fn start(&self, #[opt(default = 1)] seed: i64) -> Option<Gd<AnticsSim>> {
        let sim = checked(checked(self.recipe.model())?.start(seed as u64))?;
        Some(AnticsSim::of(Shared::new(Run::new(sim, self.recipe.clone()))))
    }

    /// A sim that goes on from [method AnticsSim.save], or null. What an edit has lost is a warning.
    #[func]
    fn resume(&self, save: PackedByteArray) -> Option<Gd<AnticsSim>> {
        let (sim, losses) = checked(checked(self.recipe.model())?.resume(save.as_slice()))?;
        let mut run = Run::new(sim, self.recipe.clone());
        run.losses = output::lost(&losses);
        Some(AnticsSim::of(Shared::new(run)))
    }

    /// The same model, whose sims start with this value for a param; or null.
    #[func]
    fn with_param(&self, name: GString, value: Variant) -> Option<Gd<AnticsModel>> {
        let value = checked(value::from_godot(&value))?;
        self.with(|recipe| recipe.params.push((name.to_string(), value)))
    }

    /// The same model, whose sims use so many threads for a crowd. The results are the same.
    #[func]
    fn with_threads(&self, threads: i64) -> Option<Gd<AnticsModel>> {
        self.with(|recipe| recipe.threads = threads.try_into().unwrap_or(1))
    }

    /// The same model, which refuses a save or a reload that would lose anything.
    #[func]
    fn with_strict(&self, is_strict: bool) -> Option<Gd<AnticsModel>> {
        self.with(|recipe| recipe.is_strict = is_strict)
    }

    /// Ticks in a second.
    #[func]
    fn rate(&self) -> u32 {
        checked(self.recipe.model()).map_or(0, |model| model.rate())
    }

    /// The names of its machines.
    #[func]
    fn machines(&self) -> PackedStringArray {
        checked(self.recipe.model()).map(|model| texts(model.machines())).unwrap_or_default()
    }

    /// The names of a machine's leaves. [method AnticsSim.state_indices] points into these.
    #[func]
    fn states(&self, machine: GString) -> PackedStringArray {
        let looks =
            checked(self.recipe.model()).and_then(|model| checked(model.states(&machine.to_string())));
        texts(looks.iter().flatten().map(Look::name))
    }

    /// The names of its tiles. [method AnticsSim.tiles] points into these.
    #[func]
    fn tiles(&self) -> PackedStringArray {
        texts(checked(self.recipe.model()).map(|model| model.tiles()).iter().flatten().map(Look::name))
    }
}

impl AnticsModel {
    fn with(&self, change: impl FnOnce(&mut Recipe)) -> Option<Gd<AnticsModel>> {
        let (file, mut recipe) = (self.file.clone(), self.recipe.clone());
        change(&mut recipe);
        checked(recipe.model())?;
        Some(Gd::from_init_fn(|base| AnticsModel { file, recipe, batches: Vec::new(), base }))
    }
}
