//! Draws real runs, decodes the files, and checks their pixels.

mod animations;
mod backdrops;
mod stills;

use std::sync::Arc;

use antics_compile::{Source, Sources, compile};
use antics_draw::Camera;
use antics_engine::{Options, Sim};
use antics_examples::Example;

/// Whatever file a model names has these bytes.
struct Art<'a>(&'a [u8]);

impl Sources for Art<'_> {
    fn read(&self, _: &str) -> Result<Vec<u8>, String> {
        Ok(self.0.to_vec())
    }
}

fn colony_art() -> &'static [u8] {
    Example::named("colony").unwrap().files[0].1
}

/// `model` is an example's name, or a model's text.
fn start_with(model: &str, art: &[u8]) -> (Sim, Camera) {
    let source = Source::new("test.antics", Example::named(model).map_or(model, |example| example.text));
    let compiled = compile(&source, &Art(art));
    let program = compiled.program.unwrap_or_else(|| panic!("{:?}", compiled.diagnostics));
    let sim = Sim::start(Arc::new(program), 1, &[], Options::default()).unwrap();
    let camera = Camera::new(&sim);
    (sim, camera)
}

fn run(model: &str, ticks: u32) -> (Sim, Camera) {
    let (mut sim, mut camera) = start_with(model, colony_art());
    for _ in 0..ticks {
        sim.tick();
        camera.watch(&sim);
    }
    (sim, camera)
}
