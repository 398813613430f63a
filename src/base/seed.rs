//! Seeds and random streams that are the same on every platform and in every release.
//!
//! Only raw words come from `rand`, whose ranges and shuffles may change between versions.

use glam::DVec2;
use noise::core::perlin::perlin_2d;
use noise::permutationtable::NoiseHasher;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;

/// The SplitMix64 step: every bit of the input moves half the bits of the output.
fn mix(word: u64) -> u64 {
    let word = word.wrapping_add(GOLDEN);
    let word = (word ^ (word >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let word = (word ^ (word >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    word ^ (word >> 31)
}

/// A place in a tree of seeds. Each stage, point and room takes a branch of its own, so that a
/// slider changes only what it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Seed(u64);

impl Seed {
    pub fn new(text: &str) -> Self {
        Self(0).child(text)
    }

    pub fn child(self, name: &str) -> Self {
        name.bytes().fold(self.nth(name.len()), |seed, byte| seed.nth(byte.into()))
    }

    pub fn nth(self, index: usize) -> Self {
        self.keyed(index as u64)
    }

    pub fn keyed(self, word: u64) -> Self {
        Self(mix(self.0 ^ mix(word)))
    }

    pub fn at(self, x: i32, y: i32) -> Self {
        self.keyed(u64::from(x as u32) << 32 | u64::from(y as u32))
    }

    /// All of it as one number.
    pub fn word(self) -> u64 {
        self.0
    }

    /// One number from 0 up to 1, for a choice that needs no stream.
    pub fn unit(self) -> f64 {
        unit(self.0)
    }

    pub fn stream(self) -> Stream {
        let mut bytes = [0; 32];
        for (index, chunk) in bytes.chunks_exact_mut(8).enumerate() {
            chunk.copy_from_slice(&self.nth(index).0.to_le_bytes());
        }
        Stream(Xoshiro256PlusPlus::from_seed(bytes))
    }

    /// Smooth noise from -1 to 1, with features about one unit wide.
    pub fn noise(self, at: DVec2) -> f64 {
        self.tiling_noise(at, [isize::MAX; 2])
    }

    /// Like [`Self::noise`], and repeats after `period` units.
    pub fn tiling_noise(self, at: DVec2, period: [isize; 2]) -> f64 {
        perlin_2d(at.to_array().into(), &Gradients { seed: self, period })
    }
}

fn unit(word: u64) -> f64 {
    (word >> 11) as f64 / (1u64 << 53) as f64
}

/// Picks the gradients for `noise`, whose own table depends on a version of `rand`.
struct Gradients {
    seed: Seed,
    period: [isize; 2],
}

impl NoiseHasher for Gradients {
    fn hash(&self, corner: &[isize]) -> usize {
        let [x, y] = [0, 1].map(|axis| corner[axis].rem_euclid(self.period[axis]) as i32 & 0xFF_FFFF);
        (self.seed.at(x, y).0 & 0xFF) as usize
    }
}

pub(crate) struct Stream(Xoshiro256PlusPlus);

impl Stream {
    /// 64 random bits.
    pub fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// From 0 up to, but not, 1.
    pub fn unit(&mut self) -> f64 {
        unit(self.word())
    }

    /// True with a probability from 0 to 1.
    pub fn chance(&mut self, probability: f64) -> bool {
        self.unit() < probability
    }

    /// From 0 up to, but not, `count`; 0 if `count` is 0.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.word()) * count as u128) >> 64) as usize
    }

    /// From `low` to `high`, both included.
    pub fn between(&mut self, low: i32, high: i32) -> i32 {
        low + self.below((high - low + 1).max(0) as usize) as i32
    }

    pub fn real(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.unit()
    }

    /// A point spread evenly over the disc of radius 1.
    pub fn in_disc(&mut self) -> DVec2 {
        loop {
            let point = DVec2::new(self.real(-1.0, 1.0), self.real(-1.0, 1.0));
            if point.length_squared() <= 1.0 {
                return point;
            }
        }
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_reach_both_ends_evenly() {
        let mut stream = Seed::new("ranges").stream();
        let mut counts = [0; 4];
        for _ in 0..4000 {
            counts[(stream.between(-1, 2) + 1) as usize] += 1;
        }
        assert!(counts.iter().all(|count| (900..1100).contains(count)), "{counts:?}");
    }

    #[test]
    fn branches_differ() {
        let seed = Seed::new("a");
        assert_ne!(seed, Seed::new("A"));
        assert_ne!(seed.at(1, 2), seed.at(2, 1));
        assert_ne!(seed.child("ab").child("c"), seed.child("a").child("bc"));
    }

    #[test]
    fn tiling_noise_repeats() {
        let noise = |x, y| Seed::new("a").tiling_noise(DVec2::new(x, y), [4, 2]);
        assert_eq!(noise(0.25, 1.375), noise(4.25, -0.625));
        assert_ne!(noise(0.25, 1.375), noise(1.25, 1.375));
    }
}
