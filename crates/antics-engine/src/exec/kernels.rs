//! Loops over blocks of 64 agents, written so that the compiler makes vector code of them.
//!
//! A new value is worked out for a whole block if any of its agents is selected: what the others get
//! is never read. Only variables and columns are written under the selection.

use super::simd::prefetch;
use crate::data::chunk::{Block, Strip};
use crate::data::selection::{LANES, Selection, lanes};
use crate::random::Key;

const HALF: usize = LANES / 2;

impl<T> Strip<T> {
    /// A constant has one block, which stands for all.
    #[inline(always)]
    pub fn block(&self, word: usize) -> &[T; LANES] {
        &self.0.get(word).unwrap_or(&self.0[0]).0
    }
}

/// Each lane's bit within its half of a word. Halves are used because they are as wide as an int.
///
/// The table is hidden from the optimiser, which would otherwise treat each lane as a case of its own.
#[inline(always)]
fn weights() -> &'static [u32; HALF] {
    static WEIGHTS: [u32; HALF] = {
        let (mut weights, mut lane) = ([0; HALF], 0);
        while lane < HALF {
            weights[lane] = 1 << lane;
            lane += 1;
        }
        weights
    };
    std::hint::black_box(&WEIGHTS)
}

/// A bit for each lane.
#[inline(always)]
pub fn bits(test: impl Fn(usize) -> bool) -> u64 {
    let (mut low, mut high) = (0, 0);
    for (lane, &weight) in weights().iter().enumerate() {
        low |= weight & u32::from(test(lane)).wrapping_neg();
        high |= weight & u32::from(test(HALF + lane)).wrapping_neg();
    }
    u64::from(low) | u64::from(high) << HALF
}

/// Writes the lanes whose bits are set.
#[inline(always)]
pub fn blend<T: Copy>(to: &mut [T; LANES], bits: u64, value: impl Fn(usize, T) -> T) {
    let (mut new, weights) = (*to, weights());
    for first in [0, HALF] {
        let bits = (bits >> first) as u32;
        for (lane, &weight) in (first..).zip(weights) {
            new[lane] =
                std::hint::select_unpredictable(bits & weight != 0, value(lane, new[lane]), new[lane]);
        }
    }
    *to = new;
}

#[inline(always)]
pub fn each<T: Copy + Default>(value: impl Fn(usize) -> T) -> [T; LANES] {
    let mut values = [T::default(); LANES];
    for (lane, out) in values.iter_mut().enumerate() {
        *out = value(lane);
    }
    values
}

#[inline(always)]
pub fn fetch<T>(column: &Strip<T>) {
    const CACHE_LINE: usize = 64;
    for block in &column.0 {
        for line in 0..size_of_val(block) / CACHE_LINE {
            prefetch(&block.0[line * CACHE_LINE / size_of::<T>()]);
        }
    }
}

/// Gives those for which `apply` faults.
#[inline(always)]
pub fn map<A: Copy, O: Copy>(
    selection: &Selection,
    out: &mut Strip<O>,
    [a, b]: [&Strip<A>; 2],
    apply: impl Fn(A, A) -> (O, bool),
) -> Option<Selection> {
    let mut suspect = false;
    for (word, _) in selection.words() {
        suspect |= map_block(&mut out.0[word].0, a.block(word), b.block(word), &apply);
    }
    suspect.then(|| filter(selection, [a, b], |a, b| apply(a, b).1))
}

#[inline(always)]
fn map_block<A: Copy, O: Copy>(
    out: &mut [O; LANES],
    a: &[A; LANES],
    b: &[A; LANES],
    apply: impl Fn(A, A) -> (O, bool),
) -> bool {
    let mut faults = 0_i32;
    for lane in 0..LANES {
        let (value, fault) = apply(a[lane], b[lane]);
        out[lane] = value;
        faults |= -i32::from(fault);
    }
    faults < 0
}

/// As [`map`], for what vector code does not speed up: only the selected lanes.
#[inline(always)]
pub fn sparse_map<A: Copy, O: Copy>(
    selection: &Selection,
    out: &mut Strip<O>,
    [a, b]: [&Strip<A>; 2],
    apply: impl Fn(A, A) -> (O, bool),
) -> Option<Selection> {
    let mut faults = None;
    for (word, selected) in selection.words() {
        let (out, a, b) = (&mut out.0[word].0, a.block(word), b.block(word));
        for lane in lanes(selected) {
            let (value, fault) = apply(a[lane], b[lane]);
            out[lane] = value;
            if fault {
                faults.get_or_insert_with(Selection::default).insert(word * LANES + lane);
            }
        }
    }
    faults
}

#[inline(always)]
pub fn filter<A: Copy>(
    selection: &Selection,
    [a, b]: [&Strip<A>; 2],
    test: impl Fn(A, A) -> bool,
) -> Selection {
    let mut passed = Selection::default();
    for (word, selected) in selection.words() {
        let (a, b) = (a.block(word), b.block(word));
        passed.0[word] = selected & bits(|lane| test(a[lane], b[lane]));
    }
    passed
}

#[inline(always)]
pub fn within(selection: &Selection, column: &Strip<i32>, low: i32, high: i32) -> Selection {
    debug_assert!(low <= high);
    if low == high {
        return filter(selection, [column; 2], |value, _| value == low);
    }
    // Moving the range to start at the lowest int leaves one signed comparison, which AVX2 has.
    let shift = i32::MIN.wrapping_sub(low);
    filter(selection, [column; 2], |value, _| value.wrapping_add(shift) <= high.wrapping_add(shift))
}

#[inline(always)]
pub fn copy<T: Copy>(selection: &Selection, out: &mut Strip<T>, from: &Strip<T>) {
    selection.words().for_each(|(word, _)| out.0[word].0 = *from.block(word));
}

#[inline(always)]
pub fn splat<T: Copy>(selection: &Selection, out: &mut Strip<T>, value: T) {
    selection.words().for_each(|(word, _)| out.0[word] = Block([value; LANES]));
}

#[inline(always)]
pub fn set<T: Copy>(selection: &Selection, to: &mut Strip<T>, from: &Strip<T>) {
    for (word, selected) in selection.words() {
        let (to, from) = (&mut to.0[word].0, from.block(word));
        if selected == u64::MAX { *to = *from } else { blend(to, selected, |lane, _| from[lane]) }
    }
}

#[inline(always)]
pub fn update(selection: &Selection, variable: &mut Strip<i32>, change: impl Fn(i32) -> i32) {
    for (word, selected) in selection.words() {
        blend(&mut variable.0[word].0, selected, |_, old| change(old));
    }
}

#[inline(always)]
pub fn select<T: Copy>(
    selection: &Selection,
    out: &mut Strip<T>,
    condition: &Strip<i32>,
    [then, otherwise]: [&Strip<T>; 2],
) {
    for (word, _) in selection.words() {
        let (condition, then, mut chosen) = (condition.block(word), then.block(word), *otherwise.block(word));
        for lane in 0..LANES {
            chosen[lane] = std::hint::select_unpredictable(condition[lane] != 0, then[lane], chosen[lane]);
        }
        out.0[word].0 = chosen;
    }
}

#[inline(always)]
pub fn draw(
    selection: &Selection,
    out: &mut Strip<i32>,
    key: Key,
    numbers: &Strip<i32>,
    draws: &mut Strip<i32>,
) {
    for (word, selected) in selection.words() {
        let draws = &mut draws.0[word].0;
        map_block(&mut out.0[word].0, numbers.block(word), draws, |number, draws| {
            (key.draw(number, draws), false)
        });
        blend(draws, selected, |_, draws| draws.wrapping_add(1));
    }
}
