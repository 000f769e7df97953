//! Runs on several threads, handed over in order.

use std::collections::VecDeque;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::{Outcome, Plan};

/// Each thread may get so many runs ahead of the oldest that is unfinished, or as many as make so many rows.
/// That keeps memory flat.
const LEAD: u64 = 256;
const LEAD_ROWS: u64 = 1 << 16;
/// How long the caller goes without a word.
const HEARTBEAT: Duration = Duration::from_millis(20);

/// The runs that have begun and are yet to be handed over.
struct Window {
    first: u64,
    outcomes: VecDeque<Option<Outcome>>,
}

struct Pool<'a> {
    plan: &'a Plan,
    end: u64,
    width: usize,
    window: Mutex<Window>,
    stop: AtomicBool,
    has_room: Condvar,
    has_news: Condvar,
}

impl Pool<'_> {
    fn window(&self) -> MutexGuard<'_, Window> {
        self.window.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self) -> Option<()> {
        let mut window = self.window();
        loop {
            let is_full = |window: &mut Window| {
                window.outcomes.len() >= self.width && !self.stop.load(Ordering::Relaxed)
            };
            if is_full(&mut window) {
                self.has_news.notify_one();
                window = self.has_room.wait_while(window, is_full).ok()?;
            }
            let run = window.first + window.outcomes.len() as u64;
            if run >= self.end {
                self.has_news.notify_one();
                return None;
            }
            window.outcomes.push_back(None);
            drop(window);
            let outcome = self.plan.run(run, &self.stop)?;
            window = self.window();
            let place = (run - window.first) as usize;
            window.outcomes[place] = Some(outcome);
        }
    }

    /// Those that are ready by the next heartbeat.
    fn take(&self, ready: &mut Vec<(u64, Outcome)>) {
        let mut window = self.window();
        if !matches!(window.outcomes.front(), Some(Some(_))) {
            window = self.has_news.wait_timeout(window, HEARTBEAT).unwrap_or_else(PoisonError::into_inner).0;
        }
        while let Some(outcome) = window.outcomes.pop_front_if(|outcome| outcome.is_some()).flatten() {
            ready.push((window.first, outcome));
            window.first += 1;
        }
        self.has_room.notify_all();
    }
}

/// Stops the threads, however the caller leaves.
struct Halt<'a>(&'a Pool<'a>);

impl Drop for Halt<'_> {
    fn drop(&mut self) {
        let _window = self.0.window();
        self.0.stop.store(true, Ordering::Relaxed);
        self.0.has_room.notify_all();
    }
}

/// `take` is called on this thread with the runs that are next in order, and many times a second even if there are
/// none. If it breaks, the runs under way are dropped after their tick.
pub fn run_in_order<B>(
    plan: &Plan,
    runs: Range<u64>,
    threads: usize,
    mut take: impl FnMut(Vec<(u64, Outcome)>) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let rows = plan.every.map_or(1, |every| u64::from(plan.ticks / every) + 2);
    let threads = threads.clamp(1, runs.end.saturating_sub(runs.start).clamp(1, 1024) as usize);
    let pool = &Pool {
        plan,
        end: runs.end,
        width: threads * (LEAD_ROWS / rows).clamp(2, LEAD) as usize,
        window: Mutex::new(Window { first: runs.start, outcomes: VecDeque::new() }),
        stop: AtomicBool::new(false),
        has_room: Condvar::new(),
        has_news: Condvar::new(),
    };
    std::thread::scope(|scope| {
        let _halt = Halt(pool);
        let start = |_| std::thread::Builder::new().spawn_scoped(scope, || pool.work()).ok();
        let workers: Vec<_> = (0..threads).map_while(start).collect();
        let mut next = runs.start;
        while next < runs.end {
            let (mut ready, is_deserted) = (Vec::new(), workers.iter().all(|worker| worker.is_finished()));
            pool.take(&mut ready);
            // Where the system starts no thread, this one does the work.
            if ready.is_empty() && is_deserted {
                ready.extend(plan.run(next, &pool.stop).map(|outcome| (next, outcome)));
            }
            next += ready.len() as u64;
            take(ready)?;
        }
        ControlFlow::Continue(())
    })
}
