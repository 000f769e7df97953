//! Runs one phase for some chunks, each on the path that suits it.

use antics_compile::program::{MachineId, Program};

use crate::apart::{AGENT_ALLOWANCE, Allowance, Apart, Outbox, Outlook};
use crate::data::chunk::Chunk;
use crate::data::lists::Mover;
use crate::data::selection::{Lanes, Selection};
use crate::decide::Pass;
use crate::exec::batch::{Batch, Vectors};
use crate::exec::scalar::{One, Scalars};
use crate::exec::simd::Simd;
use crate::exec::{Env, Runner};
use crate::notes::Note;
use crate::{Cause, Event, Fault, Path};

/// Below this many agents in a chunk, one at a time is faster.
const SMALLEST_BATCH: usize = 10;
/// A batch as a whole gets less than one agent, so if it keeps within that, each of its agents has.
const BATCH_ALLOWANCE: Allowance = Allowance { words: AGENT_ALLOWANCE.words / 4, ..AGENT_ALLOWANCE };
/// Between agents, the young arena is rid of garbage once it has about this many words of it.
const SLACK: usize = 1 << 20;

#[derive(Clone, Copy)]
pub enum Phase {
    Decide,
    Act,
}

/// One thread's registers and working memory.
pub struct Worker {
    scalars: Scalars,
    vectors: Vectors,
    one: Pass<bool>,
    many: Pass<Selection>,
    young: Vec<i32>,
    path: Path,
    simd: Simd,
}

impl Worker {
    pub fn new(program: &Program, path: Path, simd: Simd) -> Worker {
        let (vectors, one, many, young) = Default::default();
        Worker { scalars: Scalars::new(&program.registers), vectors, one, many, young, path, simd }
    }

    pub fn run(
        &mut self,
        phase: Phase,
        outlook: Outlook,
        machine: MachineId,
        mut chunks: &mut [Chunk],
        outboxes: &mut [Outbox],
    ) {
        for outbox in outboxes {
            let Some((own, rest)) = chunks.split_first_mut() else { return };
            self.run_chunk(phase, outlook, machine, (own, rest.first()), outbox);
            chunks = rest;
        }
    }

    fn run_chunk(
        &mut self,
        phase: Phase,
        outlook: Outlook,
        machine_id: MachineId,
        (own, next): (&mut Chunk, Option<&Chunk>),
        outbox: &mut Outbox,
    ) {
        let (machine, lanes) =
            (outlook.program.machine(machine_id), Selection::first(own.len) & !own.stopped);
        let is_batch = self.path == Path::Batch || (self.path == Path::Auto && own.len >= SMALLEST_BATCH);
        let mut young = std::mem::take(&mut self.young);
        let mut env = Apart {
            outlook,
            machine_id,
            machine,
            own,
            outbox,
            young: &mut young,
            allowance: BATCH_ALLOWANCE,
        };
        if !(is_batch && self.try_batch(phase, &mut env, lanes, next)) {
            self.run_singly(&mut env, &lanes, |worker, env, row| worker.run_one(phase, env, row));
        }
        // It is done here while the column is in the cache. After Act, only the exits of a despawn could draw.
        if matches!(phase, Phase::Act) && !machine.draws_on_exit {
            env.own.forget_draws();
            env.own.is_rewound = true;
        }
        if !env.young.is_empty() {
            keep_held_lists(&mut env);
        }
        self.young = young;
    }

    /// Whether the batch stands. One that takes too much memory is undone, since only
    /// one agent at a time can it be told whose fault that is.
    fn try_batch(&mut self, phase: Phase, env: &mut Apart, lanes: Selection, next: Option<&Chunk>) -> bool {
        // Those that have events to take decide one at a time.
        let quiet = if matches!(phase, Phase::Decide) && env.machine.can_stir {
            lanes & !env.own.stirred
        } else {
            lanes
        };
        let (batch, mut ended) = (&mut Batch::new(env, &mut self.vectors, self.simd, next), quiet);
        match phase {
            Phase::Decide => ended = self.many.tick(batch, quiet),
            Phase::Act => act(batch, quiet),
        }
        if env.outbox.notes.iter().any(|(_, note)| is_out_of_memory(note)) {
            self.vectors.undo.restore(env.own, quiet);
            *env.outbox = Outbox::default();
            env.young.clear();
            return false;
        }
        if matches!(phase, Phase::Decide)
            && ((env.machine.can_stir && env.own.stirred.any()) || self.many.may_have_more(env.machine))
        {
            let unfinished = self.many.unfinished(env.machine, env.own.stirred, ended) & !env.own.stopped;
            self.run_singly(env, &(unfinished | (lanes & !quiet)), |worker, env, row| {
                match quiet.contains(row) {
                    true => worker.many.finish(&mut worker.one, env, &mut worker.scalars, row),
                    false => worker.run_one(phase, env, row),
                }
            });
        }
        true
    }

    #[inline(always)]
    fn run_one(&mut self, phase: Phase, env: &mut Apart, row: usize) {
        let one = &mut One::new(env, &mut self.scalars, row);
        match phase {
            Phase::Decide => self.one.decide(one),
            Phase::Act => act(one, true),
        }
    }

    #[inline(always)]
    fn run_singly(&mut self, env: &mut Apart, lanes: &Selection, run: impl Fn(&mut Self, &mut Apart, usize)) {
        let mut held = 0;
        for row in (0..env.own.len).filter(|&row| lanes.contains(row)) {
            if env.young.len() > 2 * held + SLACK {
                keep_held_lists(env);
                std::mem::swap(env.young, &mut env.outbox.young);
                held = env.young.len();
            }
            env.allowance = Allowance { words: env.young.len() + AGENT_ALLOWANCE.words, ..AGENT_ALLOWANCE };
            run(self, env, row);
        }
    }
}

fn is_out_of_memory(note: &Note) -> bool {
    matches!(note, Note::Event(Event::Fault(Fault { cause: Cause::ListsFull | Cause::TooManyPosts, .. })))
}

/// Moves the young lists that are still held to the outbox, and drops the rest.
fn keep_held_lists(env: &mut Apart) {
    let (base, mut kept) = (env.outlook.common.lists.len(), std::mem::take(&mut env.outbox.young));
    let mut mover = Mover { from: env.young, from_base: base, to: &mut kept, to_base: base };
    env.outbox.move_lists(&mut mover, env.own, env.machine, env.outlook.program);
    env.outbox.young = kept;
    env.young.clear();
}

pub fn act<'p, R: Runner<'p>>(runner: &mut R, lanes: R::Lanes) {
    if let Some(act) = runner.env().machine().act {
        runner.run(act, lanes);
    }
}
