//! The workers of a sim: the thread that calls `tick`, and others once a run is large enough to need them.

use std::sync::Mutex;

use antics_compile::program::{MachineId, Phase, Program};

use crate::Options;
use crate::apart::Outlook;
use crate::data::population::Population;
use crate::exec::simd::Level;
use crate::worker::Worker;

/// Waking other threads costs about as much as running this many chunks.
const FEWEST_SHARED_CHUNKS: usize = 48;
/// A chunk whose agents look round the grid or walk counts as so many.
const SENSING_WEIGHT: usize = 12;
/// Threads take a machine's chunks in about this many shares each, so that they finish together.
const SHARES_A_THREAD: usize = 24;

pub struct Crew {
    pub workers: Vec<Worker>,
    pool: Option<rayon::ThreadPool>,
    options: Options,
    simd: Level,
}

impl Crew {
    pub fn new(program: &Program, options: Options, simd: Level) -> Crew {
        Crew { workers: vec![Worker::new(program, options.path, simd)], pool: None, options, simd }
    }

    /// `populations` are those of all machines but the world.
    #[inline]
    pub fn run(&mut self, phase: Phase, outlook: &Outlook, populations: &mut [Population]) {
        let program = outlook.program;
        let has_work = |&id: &MachineId| match phase {
            Phase::Decide => !program.machine(id).rules.is_empty(),
            Phase::Act => program.machine(id).act.is_some(),
        };
        let work = |id: MachineId| {
            populations[id.index() - 1].chunks.len()
                * if program.machine(id).senses { SENSING_WEIGHT } else { 1 }
        };
        // Tests have small chunks so as to have many.
        let fewest = FEWEST_SHARED_CHUNKS * self.options.chunk_rows / crate::CHUNK_ROWS;
        let is_shared = self.options.threads > 1
            && program.kinds().filter(has_work).map(work).sum::<usize>() > fewest.max(2);
        let kinds = program.kinds().zip(populations).filter(|(id, _)| has_work(id));
        if is_shared && self.start_threads(program) {
            return self.share_out(phase, outlook, kinds);
        }
        for (id, population) in kinds {
            self.workers[0].run(phase, outlook, (id, 0, &mut population.chunks));
        }
    }

    #[inline(never)]
    fn share_out<'a>(
        &mut self,
        phase: Phase,
        outlook: &Outlook,
        kinds: impl DoubleEndedIterator<Item = (MachineId, &'a mut Population)> + Send,
    ) {
        let count = self.workers.len() * SHARES_A_THREAD;
        let shares = Mutex::new(kinds.flat_map(|(id, population)| {
            let size = population.chunks.len().div_ceil(count).max(1);
            population
                .chunks
                .chunks_mut(size)
                .enumerate()
                .map(move |(index, chunks)| (id, index * size, chunks))
        }));
        let next = || {
            let mut shares = shares.lock().ok()?;
            if phase == Phase::Act { shares.next_back() } else { shares.next() }
        };
        let drain = |worker: &mut Worker| {
            std::iter::from_fn(next).for_each(|share| worker.run(phase, outlook, share))
        };
        let (Some(pool), Some((own, others))) = (&self.pool, self.workers.split_first_mut()) else { return };
        pool.in_place_scope(|scope| {
            others.iter_mut().for_each(|worker| scope.spawn(|_| drain(worker)));
            drain(own);
        });
    }

    /// Whether there are other threads.
    fn start_threads(&mut self, program: &Program) -> bool {
        if self.pool.is_none() {
            // Where the system will not start threads, one does all the work.
            self.pool = rayon::ThreadPoolBuilder::new().num_threads(self.options.threads - 1).build().ok();
            self.options.threads = self.pool.as_ref().map_or(1, |pool| pool.current_num_threads() + 1);
            self.workers
                .resize_with(self.options.threads, || Worker::new(program, self.options.path, self.simd));
        }
        self.pool.is_some()
    }
}
