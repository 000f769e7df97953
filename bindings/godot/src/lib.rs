//! Antics in Godot: a resource for a model, an object for a sim, and nodes for an agent and a world.
//!
//! No script is ever called while something here is borrowed, so a script may call back in. Where a node's own method
//! must call one, it lets go of itself meanwhile, with `base_mut`.

mod agent;
mod batch;
mod board;
mod call;
mod crowd;
mod export;
mod home;
mod inspector;
mod loader;
mod member;
mod model;
mod output;
mod run;
mod seats;
mod shapes;
mod signals;
mod sim;
mod source;
mod tape;
mod task;
mod value;
mod world;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use godot::prelude::*;

struct Antics;

// SAFETY: This is the library's only entry point, which Godot calls as its interface for extensions says.
#[gdextension]
unsafe impl ExtensionLibrary for Antics {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            loader::add();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            loader::remove();
        }
    }
}

/// What several of Godot's objects hold, on any of its threads.
#[derive(Default)]
struct Shared<T>(Arc<Mutex<T>>);

impl<T> Shared<T> {
    fn new(value: T) -> Shared<T> {
        Shared(Arc::new(Mutex::new(value)))
    }

    fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Shared<T> {
        Shared(self.0.clone())
    }
}
