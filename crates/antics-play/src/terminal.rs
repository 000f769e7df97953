//! Takes over the terminal, runs the loop of keys, ticks and frames, and gives the terminal back.

use std::io::{self, BufWriter};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{self, Event};
use ratatui::crossterm::terminal::{BeginSynchronizedUpdate, EndSynchronizedUpdate};
use ratatui::crossterm::{cursor, execute, queue};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::player::Player;

const FRAME: Duration = Duration::from_micros(16_667);
/// The longest that ticks may keep a key waiting.
const BUSIEST: Duration = Duration::from_millis(250);

/// How often the model's files are looked at. A signal does not end the wait for a key, so it too is noticed then.
const LOOK: Duration = Duration::from_millis(125);

/// Restores the terminal however `run` ends.
struct Restore;

impl Drop for Restore {
    fn drop(&mut self) {
        // If the terminal is gone, there is nothing to restore and nowhere to say so.
        let _ = ratatui::try_restore();
        let _ = execute!(io::stdout(), cursor::Show);
    }
}

pub fn run(player: &mut Player) -> io::Result<()> {
    let killed = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, killed.clone())?;
    }
    let _restore = Restore;
    // This also sets a hook that leaves the alternate screen before a panic's message is printed.
    drop(ratatui::try_init()?);
    // A frame goes out in one write, so that it is never seen half drawn.
    let mut terminal = Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(1 << 18, io::stdout())))?;

    let (mut stale, mut then, mut drawing) = (true, Instant::now(), Duration::ZERO);
    let mut looked = then;
    while !killed.load(Ordering::Relaxed) {
        if looked.elapsed() >= LOOK {
            stale |= player.look_at_files();
            looked = Instant::now();
        }
        if stale {
            let start = Instant::now();
            queue!(terminal.backend_mut(), BeginSynchronizedUpdate)?;
            terminal.draw(|frame| player.draw(frame.buffer_mut()))?;
            execute!(terminal.backend_mut(), EndSynchronizedUpdate)?;
            (stale, drawing) = (false, start.elapsed());
        }

        let was_paused = player.paused;
        let mut wait = match was_paused {
            _ if player.show.is_catching_up() => Duration::ZERO,
            true => LOOK,
            false => player.pace.until_next().clamp(FRAME, LOOK).saturating_sub(then.elapsed()),
        };
        // All waiting keys are read before the next tick, so `q` never queues behind slow ticks.
        while event::poll(std::mem::take(&mut wait))? {
            if let Event::Key(key) = event::read()?
                && player.press(key).is_break()
            {
                return Ok(());
            }
            stale = true;
        }

        let now = Instant::now();
        let passed = if was_paused { Duration::ZERO } else { now - then };
        then = now;
        // Ticks get at least as long as a frame took, so a costly picture cannot starve them.
        let allowed = drawing.clamp(2 * FRAME, BUSIEST);
        stale |= player.advance(passed, || now.elapsed() < allowed);
    }
    Ok(())
}
