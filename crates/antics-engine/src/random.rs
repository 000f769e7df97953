//! Counter-based randomness. A draw is a hash of the seed, the machine's name, the tick, the agent's
//! number and how many draws it has made in this tick, so it is the same in any order, on any thread.

use std::ops::{Add, BitXor, Mul, Shr};

use xxhash_rust::xxh3::xxh3_64_with_seed;

/// 2^64 divided by the golden ratio.
const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// SplitMix64's finaliser.
pub fn mix64(mut bits: u64) -> u64 {
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// 32 bits with wrapping arithmetic, or a vector of those.
pub trait Bits:
    Copy + BitXor<Output = Self> + Shr<u32, Output = Self> + Mul<u32, Output = Self> + Add<u32, Output = Self>
{
}

impl<S: fearless_simd::Simd> Bits for fearless_simd::u32x8<S> {}
impl Bits for One {}

#[derive(Clone, Copy)]
struct One(u32);

macro_rules! operator {
    ($name:ident<$operand:ty>, $method:ident, |$a:ident, $b:ident| $value:expr) => {
        impl $name<$operand> for One {
            type Output = One;

            #[inline(always)]
            fn $method(self, $b: $operand) -> One {
                let $a = self.0;
                One($value)
            }
        }
    };
}

operator!(BitXor<One>, bitxor, |a, b| a ^ b.0);
operator!(Shr<u32>, shr, |a, b| a >> b);
operator!(Mul<u32>, mul, |a, b| a.wrapping_mul(b));
operator!(Add<u32>, add, |a, b| a.wrapping_add(b));

/// MurmurHash3's finaliser. It needs only 32-bit multiplication, which AVX2 does eight at a time.
#[inline(always)]
fn mix32<B: Bits>(mut bits: B) -> B {
    bits = (bits ^ bits >> 16) * 0x85eb_ca6b;
    bits = (bits ^ bits >> 13) * 0xc2b2_ae35;
    bits ^ bits >> 16
}

#[derive(Clone, Copy)]
pub struct Key {
    machine: u64,
    tick: u64,
}

impl Key {
    pub fn new(seed: u64, machine: &str) -> Key {
        let mut key = Key { machine: mix64(xxh3_64_with_seed(machine.as_bytes(), 0) ^ mix64(seed)), tick: 0 };
        key.set_tick(0);
        key
    }

    pub fn set_tick(&mut self, tick: i32) {
        self.tick = mix64(self.machine.wrapping_add(GOLDEN.wrapping_mul(tick as u64)));
    }

    #[inline(always)]
    pub fn draw(self, number: i32, draws: i32) -> i32 {
        self.draws(One(number as u32), One(draws as u32)).0 as i32
    }

    #[inline(always)]
    pub fn draws<B: Bits>(self, numbers: B, counts: B) -> B {
        mix32(mix32(numbers + self.tick as u32) ^ (counts * (GOLDEN >> 32) as u32 + (self.tick >> 32) as u32))
    }

    /// Turns go from the lowest of these to the highest.
    pub fn turn(self, number: i32) -> u64 {
        mix64(self.tick.wrapping_add(GOLDEN.wrapping_mul(number as u64 + 1)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How far from even the pairs fall over 16 x 16 boxes, in standard deviations of the chi-squared statistic.
    fn unevenness(pairs: impl Iterator<Item = (i32, i32)>) -> f64 {
        let mut boxes = [0.0; 256];
        pairs.for_each(|(a, b)| boxes[(a as u32 >> 28 << 4 | b as u32 >> 28) as usize] += 1.0);
        let expected = boxes.iter().sum::<f64>() / 256.0;
        let chi: f64 = boxes.iter().map(|count| (count - expected) * (count - expected) / expected).sum();
        (chi - 255.0).abs() / 510.0_f64.sqrt()
    }

    #[test]
    fn neighbouring_draws_are_independent() {
        let draw = |seed: i32, name, tick, number, draws| {
            let mut key = Key::new(seed as u64, name);
            key.set_tick(tick);
            key.draw(number, draws)
        };
        let steps = || (0..400_000).step_by(2);
        let found = [
            unevenness(steps().map(|n| (draw(1, "Ant", 1, n, 0), draw(1, "Ant", 1, n + 1, 0)))),
            unevenness(steps().map(|n| (draw(1, "Ant", 1, n, 0), draw(1, "Ant", 1, n, 1)))),
            unevenness(steps().map(|n| (draw(1, "Ant", 1, 0, n), draw(1, "Ant", 1, 0, n + 1)))),
            unevenness(steps().map(|n| (draw(1, "Ant", 1, 0, n), draw(1, "Ant", 1, 1, n)))),
            unevenness(steps().map(|n| (draw(1, "Ant", n, 0, 0), draw(1, "Ant", n + 1, 0, 0)))),
            unevenness(steps().map(|n| (draw(n, "Ant", 0, 0, 0), draw(n + 1, "Ant", 0, 0, 0)))),
            unevenness(steps().map(|n| (draw(1, "Ant", 1, n, 0), draw(1, "Bee", 1, n, 0)))),
        ];
        assert!(found.iter().all(|&deviations| deviations < 4.0), "{found:?}");
    }
}
