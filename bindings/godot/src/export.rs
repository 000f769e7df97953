//! Puts the files that a model names into an exported game, as they are: Godot would leave maps out, and
//! keep only what it has imported from an image.

use std::collections::BTreeSet;

use godot::classes::{EditorExportPlugin, EditorPlugin, IEditorExportPlugin, IEditorPlugin};
use godot::prelude::*;

use crate::loader::is_model;
use crate::source::{self, Source};

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorExportPlugin)]
struct AnticsExport {
    added: BTreeSet<String>,
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for AnticsExport {
    fn get_name(&self) -> GString {
        "Antics".into()
    }

    fn export_begin(&mut self, _: PackedStringArray, _: bool, _: GString, _: u32) {
        self.added.clear();
    }

    fn export_file(&mut self, path: GString, _: GString, _: PackedStringArray) {
        if !is_model(&path) {
            return;
        }
        // A file of parts does not compile alone, and that is no mistake here.
        for file in Source::files_named_by(&path.to_string()) {
            if let Some(bytes) = source::read(&file).ok().filter(|_| self.added.insert(file.clone())) {
                self.base_mut().add_file(&file, &bytes.into(), false);
            }
        }
    }

    fn customize_resource(&mut self, _: Gd<Resource>, _: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _: Gd<Node>, _: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }
}

/// The editor starts this by itself.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct AnticsEditor {
    export: Option<Gd<AnticsExport>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for AnticsEditor {
    fn enter_tree(&mut self) {
        let export = self.export.insert(AnticsExport::new_gd()).clone();
        self.base_mut().add_export_plugin(&export);
    }

    fn exit_tree(&mut self) {
        if let Some(export) = self.export.take() {
            self.base_mut().remove_export_plugin(&export);
        }
    }
}
