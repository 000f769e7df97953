//! Records a run as a looping GIF of bounded size.

use std::io::{self, Write};

use antics_engine::Sim;

use crate::camera::Camera;
use crate::canvas::Canvas;
use crate::color::PAPER;
use crate::frames::difference;
use crate::picture::MOVING;

/// Browsers slow down a GIF whose frames are shorter than two hundredths of a second.
const MOST_FRAMES_A_SECOND: f64 = 50.0;
const MOST_FRAMES: u64 = 1000;
const MOST_BYTES: u64 = 16 << 20;
/// The cells and agents that all the frames together may look at, which bounds the time that they take.
const MOST_WORK: u64 = 200_000_000;
const FEWEST_FRAMES: u64 = 20;

/// A GIF that plays at the model's rate. A run too long or too busy for that becomes a time-lapse.
/// Its size is bounded, so it is kept in memory until it is finished.
pub struct Gif {
    encoder: gif::Encoder<Vec<u8>>,
    /// The picture as the frames so far leave it.
    shown: Canvas,
    /// Ticks are counted from the start of the GIF, since a replayed run may jump back.
    tick: u64,
    shown_tick: u64,
    /// The newest frame, held back because it lasts longer for each frame that changes nothing.
    held: gif::Frame<'static>,
    /// The ticks in a frame when the GIF plays at the model's rate, and how long those take.
    natural_stride: u64,
    hundredths_a_frame: f64,
    frames: u64,
    most_frames: u64,
    bytes: u64,
    next_tick: u64,
    last_tick: u64,
}

impl Gif {
    /// Starts with the sim as it is now, for a run that is planned to last `ticks` more.
    pub fn start(camera: &Camera, sim: &Sim, ticks: u64) -> io::Result<Gif> {
        let scene = camera.whole_scene(sim, MOVING);
        let shown = scene.picture(MOVING);
        let (width, height) = (shown.width() as u16, shown.height() as u16);
        let mut encoder = gif::Encoder::new(Vec::new(), width, height, &[]).map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;

        let natural_stride = (scene.looks.rate / MOST_FRAMES_A_SECOND).ceil().max(1.0);
        let agents: u64 = scene.machines.iter().map(|census| census.agents()).sum();
        let work = scene
            .field
            .map_or(0, |field| (field.spots.len() * field.view.stride.min(2).pow(2)) as u64 + agents);
        let mut gif = Gif {
            encoder,
            held: difference(None, &shown).ok_or_else(|| io::Error::other("the picture is empty"))?,
            shown,
            tick: 0,
            shown_tick: 0,
            natural_stride: natural_stride as u64,
            hundredths_a_frame: 100.0 * natural_stride / scene.looks.rate,
            frames: 0,
            most_frames: (MOST_WORK / work.max(1)).clamp(FEWEST_FRAMES, MOST_FRAMES),
            bytes: 0,
            next_tick: 0,
            last_tick: ticks,
        };
        gif.plan(0);
        Ok(gif)
    }

    /// To be called after each tick, once the camera has watched it. Most calls in a long run do nothing.
    pub fn record(&mut self, camera: &Camera, sim: &Sim) -> io::Result<()> {
        self.tick += 1;
        if self.tick >= self.next_tick { self.shoot(camera, sim) } else { Ok(()) }
    }

    /// Ends with the sim as it is now, however far the run got, and writes the file.
    pub fn finish(mut self, camera: &Camera, sim: &Sim, mut out: impl Write) -> io::Result<()> {
        if self.tick > self.shown_tick {
            self.shoot(camera, sim)?;
        }
        self.encoder.write_lzw_pre_encoded_frame(&self.held).map_err(io::Error::other)?;
        out.write_all(&self.encoder.into_inner().map_err(io::Error::other)?)
    }

    fn shoot(&mut self, camera: &Camera, sim: &Sim) -> io::Result<()> {
        let mut picture = camera.whole_scene(sim, MOVING).picture(MOVING);
        // A reloaded model may have a picture of another size, which is cropped or padded.
        let (width, height) = (self.shown.width(), self.shown.height());
        if (picture.width(), picture.height()) != (width, height) {
            let mut fitted = Canvas::new(width, height, PAPER);
            fitted.paste(0, 0, &picture);
            picture = fitted;
        }
        let mut bytes = 0;
        if let Some(frame) = difference(Some(&self.shown), &picture) {
            self.encoder.write_lzw_pre_encoded_frame(&self.held).map_err(io::Error::other)?;
            bytes = frame.buffer.len() as u64;
            self.held = frame;
        }
        (self.shown, self.shown_tick) = (picture, self.tick);
        self.plan(bytes);
        Ok(())
    }

    /// Gives the newest frame its time, and spreads the frames that can still be afforded over the ticks left.
    fn plan(&mut self, frame_bytes: u64) {
        // Delays are whole hundredths, so the running total is rounded and no error builds up.
        let clock = |frames: u64| (frames as f64 * self.hundredths_a_frame).round();
        self.held.delay =
            self.held.delay.saturating_add((clock(self.frames + 1) - clock(self.frames)) as u16);
        self.bytes += frame_bytes;
        let affordable = MOST_BYTES.saturating_sub(self.bytes) / frame_bytes.max(1);
        let frames_left = self.most_frames.saturating_sub(self.frames).min(affordable).max(1);
        let stride = self.last_tick.saturating_sub(self.shown_tick).div_ceil(frames_left);
        self.next_tick = self.shown_tick.saturating_add(stride.max(self.natural_stride));
        self.frames += 1;
    }
}
