//! Loops over blocks of agents, an octet at a time.
//!
//! A new value is worked out for a whole block if any of its agents is selected: what the others get
//! is never read. Only variables and columns are written under the selection.

use antics_compile::program::SPREAD_REACH;
use fearless_simd::prelude::*;
use fearless_simd::{i32x8, mask32x8, u32x8};

use super::arithmetic::beyond;
use super::simd::{Element, OCTET};
use super::vectors::Operand;
use crate::data::selection::{Selection, lanes};
use crate::random::Key;

/// Those that an instruction is for. Each of the selection's words stands for a block of `N` octets.
#[derive(Clone, Copy)]
pub struct Chosen<S, const WORDS: usize, const N: usize> {
    pub simd: S,
    pub lanes: Selection<WORDS>,
    /// A bit for each word that selects something.
    pub busy: u32,
}

/// The bits of one octet, in the lowest of the result.
#[inline(always)]
pub fn octet_of(bits: u64, octet: usize) -> u64 {
    bits >> (octet * OCTET)
}

impl<S: Simd, const WORDS: usize, const N: usize> Chosen<S, WORDS, N> {
    /// Visits each octet of a block, with a mask of those of its lanes that have a bit.
    #[inline(always)]
    pub fn each_octet(&self, bits: u64, mut visit: impl FnMut(usize, mask32x8<S>)) {
        /// The octets whose bits fit one lane.
        const GROUP: usize = 4;
        let weights = i32x8::from_fn(self.simd, |lane| 1 << lane);
        for first in (0..N.div_ceil(GROUP)).map(|group| group * GROUP) {
            let bits = i32x8::splat(self.simd, octet_of(bits, first) as i32);
            for octet in 0..GROUP.min(N) {
                let weights = weights << (octet * OCTET) as u32;
                visit(first + octet, (bits & weights).simd_eq(weights));
            }
        }
    }

    #[inline(always)]
    pub fn new(simd: S, lanes: Selection<WORDS>) -> Self {
        if WORDS == 1 {
            return Chosen { simd, lanes, busy: u32::from(lanes.0[0] != 0) };
        }
        let mut idle = 0;
        for (index, words) in lanes.0.as_chunks().0.iter().enumerate() {
            idle |= fearless_simd::u64x4::load_array_ref(simd, words).simd_eq(0).to_bitmask() << (4 * index);
        }
        Chosen { simd, lanes, busy: (!idle & ((1 << WORDS) - 1)) as u32 }
    }

    /// Each busy word, with its index. The only word of a narrow batch comes even if it is empty.
    #[inline(always)]
    pub fn words(&self) -> impl Iterator<Item = (usize, u64)> {
        lanes(if WORDS == 1 { 1 } else { self.busy.into() })
            .map(|word| (word % WORDS, self.lanes.0[word % WORDS]))
    }

    #[inline(always)]
    pub fn map<A: Element, O: Element>(
        &self,
        out: Operand<O>,
        [a, b]: [Operand<A>; 2],
        mut apply: impl FnMut(A::Vector<S>, A::Vector<S>) -> O::Vector<S>,
    ) {
        for (word, _) in self.words() {
            let (out, a, b) = (out.block::<N>(word), a.block::<N>(word), b.block::<N>(word));
            for octet in 0..N {
                out.store::<S>(octet, apply(a.load(self.simd, octet), b.load(self.simd, octet)));
            }
        }
    }

    /// As `map`, for what vector code does not speed up: only the selected lanes. Gives whether one faults.
    #[inline(always)]
    pub fn map_singly<A: Element, O: Element>(
        &self,
        out: Operand<O>,
        [a, b]: [Operand<A>; 2],
        mut apply: impl FnMut(A, A) -> (O, bool),
    ) -> bool {
        let mut faults = false;
        for (word, selected) in self.words() {
            let (out, a, b) = (out.block::<N>(word), a.block::<N>(word), b.block::<N>(word));
            for lane in lanes(selected) {
                let (value, fault) = apply(a.lane(lane).get(), b.lane(lane).get());
                out.lane(lane).set(value);
                faults |= fault;
            }
        }
        faults
    }

    /// `test` gives a bit for each lane of an octet.
    #[inline(always)]
    pub fn filter<A: Element>(
        &self,
        [a, b]: [Operand<A>; 2],
        test: impl Fn(A::Vector<S>, A::Vector<S>) -> u64,
    ) -> Selection<WORDS> {
        let mut passed = Selection::default();
        for (word, selected) in self.words() {
            let (a, b, mut bits) = (a.block::<N>(word), b.block::<N>(word), 0);
            for octet in 0..N {
                bits |= test(a.load(self.simd, octet), b.load(self.simd, octet)) << (octet * OCTET);
            }
            passed.0[word] = selected & bits;
        }
        passed
    }

    #[inline(always)]
    pub fn within(&self, column: Operand<i32>, low: i32, high: i32) -> Selection<WORDS> {
        debug_assert!(low <= high);
        if low == high && WORDS > 1 {
            return self.filter(
                [column; 2],
                #[inline(always)]
                |values, _| values.simd_eq(low).to_bitmask(),
            );
        }
        // Moving the range to start at the lowest int leaves one signed comparison, which AVX2 has.
        let shift = i32::MIN.wrapping_sub(low);
        let above = self.filter(
            [column; 2],
            #[inline(always)]
            |values, _| (values + shift).simd_gt(high.wrapping_add(shift)).to_bitmask(),
        );
        self.lanes & !above
    }

    #[inline(always)]
    pub fn copy<T: Element>(&self, out: Operand<T>, from: Operand<T>) {
        self.map(
            out,
            [from; 2],
            #[inline(always)]
            |values, _| values,
        );
    }

    /// Only the first block, if that stands for all.
    #[inline(always)]
    pub fn splat<T: Element>(&self, out: Operand<T>, is_uniform: bool, value: T) {
        for word in lanes(if is_uniform || WORDS == 1 { 1 } else { self.busy.into() }) {
            let out = out.block::<N>(word);
            for octet in 0..N {
                out.store::<S>(octet, T::Vector::<S>::splat(self.simd, value));
            }
        }
    }

    /// Changes a variable, by its old value and an operand.
    #[inline(always)]
    pub fn update<T: Element>(
        &self,
        variable: Operand<T>,
        by: Operand<T>,
        change: impl Fn(T::Vector<S>, T::Vector<S>) -> T::Vector<S>,
    ) {
        let simd = self.simd;
        for (word, selected) in self.words() {
            let (variable, by) = (variable.block::<N>(word), by.block::<N>(word));
            if selected == u64::MAX {
                for octet in 0..N {
                    variable.store::<S>(octet, change(variable.load(simd, octet), by.load(simd, octet)));
                }
                continue;
            }
            self.each_octet(
                selected,
                #[inline(always)]
                |octet, mask| {
                    let old = variable.load(simd, octet);
                    variable.store::<S>(octet, T::blend(mask, change(old, by.load(simd, octet)), old));
                },
            );
        }
    }

    #[inline(always)]
    pub fn set<T: Element>(&self, to: Operand<T>, from: Operand<T>) {
        self.update(
            to,
            from,
            #[inline(always)]
            |_, new| new,
        );
    }

    /// 1 for `those`, and 0 for the others.
    #[inline(always)]
    pub fn spell(&self, out: Operand<i32>, those: Selection<WORDS>) {
        for (word, _) in self.words() {
            let out = out.block::<N>(word);
            self.each_octet(
                those.0[word],
                #[inline(always)]
                |octet, mask| out.store::<S>(octet, mask.to_vector() & 1),
            );
        }
    }

    #[inline(always)]
    pub fn select<T: Element>(
        &self,
        out: Operand<T>,
        condition: Operand<i32>,
        [then, otherwise]: [Operand<T>; 2],
    ) {
        let simd = self.simd;
        for (word, _) in self.words() {
            let (out, condition) = (out.block::<N>(word), condition.block::<N>(word));
            let (then, otherwise) = (then.block::<N>(word), otherwise.block::<N>(word));
            for octet in 0..N {
                let is_false = condition.load(simd, octet).simd_eq(0);
                out.store::<S>(
                    octet,
                    T::blend(is_false, otherwise.load(simd, octet), then.load(simd, octet)),
                );
            }
        }
    }

    /// Gives whether all cells are within reach, even of those that are not selected.
    #[inline(always)]
    pub fn spread(&self, out: Operand<i32>, [x, y, to_x, to_y]: [Operand<i32>; 4]) -> bool {
        let (simd, mut all) = (self.simd, i32x8::splat(self.simd, 0));
        for (word, _) in self.words() {
            let (out, x, y) = (out.block::<N>(word), x.block::<N>(word), y.block::<N>(word));
            let (to_x, to_y) = (to_x.block::<N>(word), to_y.block::<N>(word));
            for octet in 0..N {
                let (x, y) = (x.load(simd, octet) + SPREAD_REACH, y.load(simd, octet) + SPREAD_REACH);
                let (to_x, to_y) =
                    (to_x.load(simd, octet) + SPREAD_REACH, to_y.load(simd, octet) + SPREAD_REACH);
                all |= (x | y) | (to_x | to_y);
                out.store::<S>(octet, (to_x - x) * (to_x - x) + (to_y - y) * (to_y - y));
            }
        }
        beyond(all, SPREAD_REACH).simd_lt(0).all_false()
    }

    /// `is_better` is given a score and the best so far.
    #[inline(always)]
    pub fn improve_ints(
        &self,
        [best, choices, score]: [Operand<i32>; 3],
        choice: i32,
        is_better: impl Fn(i32x8<S>, i32x8<S>) -> mask32x8<S>,
    ) {
        let simd = self.simd;
        for (word, selected) in self.words() {
            let (best, choices, score) =
                (best.block::<N>(word), choices.block::<N>(word), score.block::<N>(word));
            self.each_octet(
                selected,
                #[inline(always)]
                |octet, mask| {
                    let (so_far, chosen, score) =
                        (best.load(simd, octet), choices.load(simd, octet), score.load(simd, octet));
                    let takes = (is_better(score, so_far) | chosen.simd_lt(0)) & mask;
                    best.store::<S>(octet, takes.select(score, so_far));
                    choices.store::<S>(octet, takes.select(i32x8::splat(simd, choice), chosen));
                },
            );
        }
    }

    /// `then` makes values of agents' random bits, and of their operands.
    #[inline(always)]
    pub fn draw(
        &self,
        key: Key,
        [out, numbers, counts, a, b]: [Operand<i32>; 5],
        then: impl Fn(u32x8<S>, i32x8<S>, i32x8<S>) -> i32x8<S>,
    ) {
        let simd = self.simd;
        for (word, selected) in self.words() {
            let (out, numbers, counts) =
                (out.block::<N>(word), numbers.block::<N>(word), counts.block::<N>(word));
            let (a, b) = (a.block::<N>(word), b.block::<N>(word));
            self.each_octet(
                selected,
                #[inline(always)]
                |octet, mask| {
                    let count = counts.load(simd, octet);
                    let bits = key.draws::<u32x8<S>>(numbers.load(simd, octet).bitcast(), count.bitcast());
                    out.store::<S>(octet, then(bits, a.load(simd, octet), b.load(simd, octet)));
                    counts.store::<S>(octet, count - mask.to_vector());
                },
            );
        }
    }
}
