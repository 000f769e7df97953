//! Loops over blocks of agents, written so that the compiler makes vector code of them.
//!
//! A new value is worked out for a whole block if any of its agents is selected: what the others get
//! is never read. Only variables and columns are written under the selection.

use std::hint::select_unpredictable;

use antics_compile::program::{improves, spread};

use crate::data::selection::{Selection, lanes};
use crate::random::Key;

/// The lanes that fit the bits of an int, which is as wide as the values in them.
const GROUP: usize = 32;

/// A value for each row, in blocks of `W`. One that is the same for all has a single block.
#[derive(Clone, Copy)]
pub struct Operand<'a, T, const W: usize> {
    blocks: &'a [[T; W]],
    mask: usize,
}

impl<'a, T, const W: usize> Operand<'a, T, W> {
    #[inline(always)]
    pub fn new(values: &'a [T], is_uniform: bool) -> Self {
        Operand { blocks: values.as_chunks().0, mask: if is_uniform { 0 } else { usize::MAX } }
    }

    #[inline(always)]
    pub fn block(self, word: usize) -> &'a [T; W] {
        &self.blocks[word & self.mask]
    }
}

#[inline(always)]
pub fn block_mut<T, const W: usize>(values: &mut [T], word: usize) -> &mut [T; W] {
    &mut values.as_chunks_mut().0[word]
}

/// Each lane's bit within its group.
///
/// The table is hidden from the optimiser, which would otherwise treat each lane as a case of its own.
#[inline(always)]
fn weights() -> &'static [u32; GROUP] {
    static WEIGHTS: [u32; GROUP] = {
        let (mut weights, mut lane) = ([0; GROUP], 0);
        while lane < GROUP {
            weights[lane] = 1 << lane;
            lane += 1;
        }
        weights
    };
    std::hint::black_box(&WEIGHTS)
}

/// A bit for each lane.
#[inline(always)]
pub fn bits<const W: usize>(test: impl Fn(usize) -> bool) -> u64 {
    let (mut low, mut high) = (0, 0);
    for (lane, &weight) in weights()[..W.min(GROUP)].iter().enumerate() {
        low |= weight & u32::from(test(lane)).wrapping_neg();
        if W > GROUP {
            high |= weight & u32::from(test(GROUP + lane)).wrapping_neg();
        }
    }
    u64::from(low) | u64::from(high) << GROUP
}

/// Visits every lane, and says whether its bit is set.
#[inline(always)]
pub fn under<const W: usize>(bits: u64, mut visit: impl FnMut(usize, bool)) {
    let weights = &weights()[..W.min(GROUP)];
    for (lane, &weight) in weights.iter().enumerate() {
        visit(lane, bits as u32 & weight != 0);
    }
    if W > GROUP {
        for (lane, &weight) in weights.iter().enumerate() {
            visit(GROUP + lane, (bits >> GROUP) as u32 & weight != 0);
        }
    }
}

/// Writes the lanes whose bits are set.
#[inline(always)]
pub fn blend<T: Copy, const W: usize>(to: &mut [T; W], bits: u64, value: impl Fn(usize, T) -> T) {
    let mut new = *to;
    under::<W>(
        bits,
        #[inline(always)]
        |lane, is_set| new[lane] = select_unpredictable(is_set, value(lane, new[lane]), new[lane]),
    );
    *to = new;
}

#[inline(always)]
pub fn each<T: Copy + Default, const W: usize>(value: impl Fn(usize) -> T) -> [T; W] {
    let mut values = [T::default(); W];
    for (lane, out) in values.iter_mut().enumerate() {
        *out = value(lane);
    }
    values
}

#[inline(always)]
fn map_block<A: Copy, O: Copy, const W: usize>(
    out: &mut [O; W],
    a: &[A; W],
    b: &[A; W],
    apply: impl Fn(A, A) -> (O, bool),
) -> bool {
    let mut faults = 0_i32;
    for lane in 0..W {
        let (value, fault) = apply(a[lane], b[lane]);
        out[lane] = value;
        faults |= -i32::from(fault);
    }
    faults < 0
}

/// Those that an instruction is for: `W` rows to each of the selection's words.
#[derive(Clone, Copy)]
pub struct Chosen<const WORDS: usize, const W: usize> {
    pub lanes: Selection<WORDS>,
    busy: u32,
}

impl<const WORDS: usize, const W: usize> Chosen<WORDS, W> {
    #[inline(always)]
    pub fn new(lanes: Selection<WORDS>) -> Self {
        Chosen { lanes, busy: lanes.busy_words() }
    }

    /// A bit for each word that selects something.
    #[inline(always)]
    pub fn busy(&self) -> u32 {
        self.busy
    }

    /// Each of those words, with its index. The only word of a narrow batch comes even if it is empty.
    #[inline(always)]
    pub fn words(&self) -> impl Iterator<Item = (usize, u64)> {
        lanes(if WORDS == 1 { 1 } else { self.busy.into() })
            .map(|word| (word % WORDS, self.lanes.0[word % WORDS]))
    }

    /// Gives whether `apply` faults for any, though that one may not be selected.
    #[inline(always)]
    pub fn map<A: Copy, O: Copy>(
        &self,
        out: &mut [O],
        [a, b]: [Operand<A, W>; 2],
        apply: impl Fn(A, A) -> (O, bool),
    ) -> bool {
        let mut suspect = false;
        for (word, _) in self.words() {
            suspect |= map_block(block_mut(out, word), a.block(word), b.block(word), &apply);
        }
        suspect
    }

    /// As `map`, for what vector code does not speed up: only the selected lanes.
    #[inline(always)]
    pub fn sparse_map<A: Copy, O: Copy>(
        &self,
        out: &mut [O],
        [a, b]: [Operand<A, W>; 2],
        apply: impl Fn(A, A) -> (O, bool),
    ) -> bool {
        let mut suspect = false;
        for (word, selected) in self.words() {
            let (out, a, b) = (block_mut::<O, W>(out, word), a.block(word), b.block(word));
            for lane in lanes(selected).map(|lane| lane % W) {
                let (value, fault) = apply(a[lane], b[lane]);
                (out[lane], suspect) = (value, suspect | fault);
            }
        }
        suspect
    }

    #[inline(always)]
    pub fn filter<A: Copy>(
        &self,
        [a, b]: [Operand<A, W>; 2],
        test: impl Fn(A, A) -> bool,
    ) -> Selection<WORDS> {
        let mut passed = Selection::default();
        for (word, selected) in self.words() {
            let (a, b) = (a.block(word), b.block(word));
            passed.0[word] = selected & bits::<W>(|lane| test(a[lane], b[lane]));
        }
        passed
    }

    #[inline(always)]
    pub fn within(&self, column: &[i32], low: i32, high: i32) -> Selection<WORDS> {
        debug_assert!(low <= high);
        // Moving the range to start at the lowest int leaves one signed comparison, which AVX2 has.
        let (column, shift) = (Operand::new(column, false), i32::MIN.wrapping_sub(low));
        if low == high {
            return self.filter([column; 2], |value, _| value == low);
        }
        self.filter([column; 2], |value, _| value.wrapping_add(shift) <= high.wrapping_add(shift))
    }

    #[inline(always)]
    pub fn copy<T: Copy>(&self, out: &mut [T], from: Operand<T, W>) {
        for (word, _) in self.words() {
            *block_mut(out, word) = *from.block(word);
        }
    }

    /// Only the first block, if that stands for all.
    #[inline(always)]
    pub fn splat<T: Copy>(&self, out: &mut [T], is_uniform: bool, value: T) {
        for word in lanes(if is_uniform || WORDS == 1 { 1 } else { self.busy.into() }) {
            *block_mut(out, word) = [value; W];
        }
    }

    #[inline(always)]
    pub fn set<T: Copy>(&self, to: &mut [T], from: Operand<T, W>) {
        for (word, selected) in self.words() {
            let (to, from) = (block_mut(to, word), from.block(word));
            if selected == u64::MAX { *to = *from } else { blend(to, selected, |lane, _| from[lane]) }
        }
    }

    #[inline(always)]
    pub fn update(&self, variable: &mut [i32], change: impl Fn(i32) -> i32) {
        for (word, selected) in self.words() {
            blend::<_, W>(block_mut(variable, word), selected, |_, old| change(old));
        }
    }

    #[inline(always)]
    pub fn select<T: Copy>(
        &self,
        out: &mut [T],
        condition: Operand<i32, W>,
        [then, otherwise]: [Operand<T, W>; 2],
    ) {
        for (word, _) in self.words() {
            let (condition, then, mut chosen) =
                (condition.block(word), then.block(word), *otherwise.block(word));
            for lane in 0..W {
                chosen[lane] = select_unpredictable(condition[lane] != 0, then[lane], chosen[lane]);
            }
            *block_mut(out, word) = chosen;
        }
    }

    #[inline(always)]
    pub fn spread(&self, out: &mut [f64], cells: [Operand<i32, W>; 4]) {
        for (word, _) in self.words() {
            let [x, y, to_x, to_y] = [0, 1, 2, 3].map(
                #[inline(always)]
                |index| cells[index].block(word),
            );
            for (lane, out) in block_mut::<_, W>(out, word).iter_mut().enumerate() {
                *out = spread([x[lane], y[lane]], [to_x[lane], to_y[lane]]);
            }
        }
    }

    #[inline(always)]
    pub fn improve<T: Copy + PartialOrd>(
        &self,
        wants_least: bool,
        (best, choices): (&mut [T], &mut [i32]),
        (score, choice): (Operand<T, W>, i32),
    ) {
        for (word, selected) in self.words() {
            let (best, choices, score) =
                (block_mut::<_, W>(best, word), block_mut::<_, W>(choices, word), score.block(word));
            improve_block(wants_least, selected, (best, choices), (score, choice));
        }
    }

    /// `then` makes a value of an agent's random bits, and of its lane of the operands.
    #[inline(always)]
    pub fn draw(
        &self,
        out: &mut [i32],
        (key, numbers, draws): (Key, &[i32], &mut [i32]),
        [a, b]: [Operand<i32, W>; 2],
        then: impl Fn(i32, i32, i32) -> i32,
    ) {
        let numbers = Operand::<_, W>::new(numbers, false);
        for (word, selected) in self.words() {
            let draws = block_mut(draws, word);
            draw_block(
                block_mut(out, word),
                key,
                numbers.block(word),
                draws,
                a.block(word),
                b.block(word),
                &then,
            );
            blend(draws, selected, |_, draws| draws.wrapping_add(1));
        }
    }
}

#[inline(always)]
fn improve_block<T: Copy + PartialOrd, const W: usize>(
    wants_least: bool,
    selected: u64,
    (best, choices): (&mut [T; W], &mut [i32; W]),
    (score, choice): (&[T; W], i32),
) {
    let better = selected
        & bits::<W>(
            #[inline(always)]
            |lane| improves(wants_least, (best[lane], choices[lane]), score[lane]),
        );
    blend(best, better, |lane, _| score[lane]);
    blend(choices, better, |_, _| choice);
}

#[inline(always)]
fn draw_block<const W: usize>(
    out: &mut [i32; W],
    key: Key,
    numbers: &[i32; W],
    draws: &[i32; W],
    a: &[i32; W],
    b: &[i32; W],
    then: impl Fn(i32, i32, i32) -> i32,
) {
    for lane in 0..W {
        out[lane] = then(key.draw(numbers[lane], draws[lane]), a[lane], b[lane]);
    }
}
