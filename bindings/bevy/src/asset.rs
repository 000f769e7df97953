//! A model, as an asset.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io;
use std::sync::atomic::{AtomicU64, Ordering};

use antics::Model;
use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, LoadContext};
use bevy_ecs::error::BevyError;
use bevy_reflect::TypePath;

/// An `.antics` or `.scxml` file. When it changes, or a file that it names, its sim goes on in the new one.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct AnticsModel {
    model: Model,
    /// Tells it from all others. An event could be missed, since `FixedUpdate` does not run in every frame.
    pub(crate) edition: u64,
}

impl AnticsModel {
    /// The compiled model, from which to start or resume a sim yourself.
    pub fn model(&self) -> &Model {
        &self.model
    }
}

impl From<Model> for AnticsModel {
    fn from(model: Model) -> AnticsModel {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        AnticsModel { model, edition: NEXT.fetch_add(1, Ordering::Relaxed) }
    }
}

#[derive(TypePath)]
pub struct Loader;

impl AssetLoader for Loader {
    type Asset = AnticsModel;
    type Settings = ();
    type Error = BevyError;

    /// The compiler cannot wait for a file, so it runs again once those that it missed have been read.
    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<AnticsModel, BevyError> {
        let (mut text, mut files) = (Vec::new(), HashMap::<String, Result<Vec<u8>, String>>::new());
        reader.read_to_end(&mut text).await?;
        loop {
            let missed = RefCell::new(Vec::new());
            let compiled = Model::compile_with(&context.path().to_string(), &text, |name| {
                missed.borrow_mut().extend((!files.contains_key(name)).then(|| name.to_owned()));
                files.get(name).cloned().unwrap_or(Err(String::new())).map_err(io::Error::other)
            });
            let missed = missed.into_inner();
            if missed.is_empty() {
                let model = compiled?;
                model.warnings().iter().for_each(|warning| log::warn!("{warning}"));
                return Ok(model.into());
            }
            for name in missed {
                let path = context.path().resolve_embed_str(&format!("./{}", name.replace('\\', "/")))?;
                files.insert(name, context.read_asset_bytes(path).await.map_err(|error| error.to_string()));
            }
        }
    }

    fn extensions(&self) -> &[&str] {
        &["antics", "scxml"]
    }
}
