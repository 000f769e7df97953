//! `run --png` and `--gif`.

use antics_draw::{Camera, Gif};
use antics_engine::Sim;

use crate::console::{self, Failure};
use crate::output::Output;

pub struct Pictures {
    /// There is none unless a picture was asked for, since trails cost time.
    camera: Option<Camera>,
    png: Option<Output>,
    gif: Option<(Output, Gif)>,
}

impl Pictures {
    pub fn new(png: Option<Output>, gif: Option<Output>, sim: &Sim, ticks: u32) -> Result<Pictures, Failure> {
        let camera = (png.is_some() || gif.is_some()).then(|| Camera::new(sim));
        for warning in camera.iter().flat_map(|camera| &camera.looks().warnings) {
            console::warn(warning);
        }
        let start = |(mut output, camera): (Output, &Camera)| {
            output.write(|_| Gif::start(camera, sim, ticks.into())).map(|gif| (output, gif))
        };
        let gif = gif.zip(camera.as_ref()).map(start).transpose()?;
        Ok(Pictures { camera, png, gif })
    }

    /// The run has jumped to another state, and perhaps another program.
    pub fn jump(&mut self, sim: &Sim) {
        self.camera.iter_mut().for_each(|camera| *camera = Camera::new(sim));
    }

    /// Takes in the tick that has just ended.
    pub fn watch(&mut self, sim: &Sim) -> Result<(), Failure> {
        let Some(camera) = &mut self.camera else { return Ok(()) };
        camera.watch(sim);
        self.gif.as_mut().map_or(Ok(()), |(output, gif)| output.write(|_| gif.record(camera, sim)))
    }

    /// The run may have ended early.
    pub fn finish(self, sim: &Sim) -> Result<(), Failure> {
        let Some(camera) = self.camera else { return Ok(()) };
        if let Some(mut output) = self.png {
            output.write(|out| camera.png(sim, out))?;
            output.finish()?;
        }
        if let Some((mut output, gif)) = self.gif {
            output.write(|out| gif.finish(&camera, sim, out))?;
            output.finish()?;
        }
        Ok(())
    }
}
