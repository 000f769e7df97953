//! Has `load()` and the editor take `.antics` and `.scxml` files for models.

use std::sync::atomic::{AtomicI64, Ordering};

use godot::classes::{IResourceFormatLoader, ResourceLoader};
use godot::prelude::*;

use crate::model::AnticsModel;
use crate::value::texts;

const ENDINGS: [&str; 2] = ["antics", "scxml"];

/// The instance id of the one that is in use, which Godot keeps alive.
static IN_USE: AtomicI64 = AtomicI64::new(0);

#[derive(GodotClass)]
#[class(tool, init, internal, base = ResourceFormatLoader)]
struct AnticsLoader;

pub fn is_model(path: &GString) -> bool {
    ENDINGS.contains(&&*path.get_extension().to_lower().to_string())
}

#[godot_api]
impl IResourceFormatLoader for AnticsLoader {
    fn get_recognized_extensions(&self) -> PackedStringArray {
        texts(ENDINGS)
    }

    fn handles_type(&self, name: StringName) -> bool {
        ["AnticsModel", "Resource"].contains(&&*name.to_string())
    }

    fn get_resource_type(&self, path: GString) -> GString {
        if is_model(&path) { "AnticsModel".into() } else { GString::new() }
    }

    /// A model with mistakes loads too, so that its scene opens, and starts once it is mended.
    fn load(&self, path: GString, _original: GString, _in_threads: bool, _cache: i32) -> Variant {
        if !godot::classes::FileAccess::file_exists(&path) {
            return godot::global::Error::ERR_FILE_NOT_FOUND.to_variant();
        }
        let mut model = AnticsModel::new_gd();
        model.bind_mut().set_file(path);
        model.to_variant()
    }
}

pub fn add() {
    let loader = AnticsLoader::new_gd();
    ResourceLoader::singleton().add_resource_format_loader(&loader);
    IN_USE.store(loader.instance_id().to_i64(), Ordering::Relaxed);
}

pub fn remove() {
    let id = InstanceId::try_from_i64(IN_USE.swap(0, Ordering::Relaxed));
    if let Some(loader) = id.and_then(|id| Gd::<AnticsLoader>::try_from_instance_id(id).ok()) {
        ResourceLoader::singleton().remove_resource_format_loader(&loader);
    }
}
