//! Sheets of noise that every pattern samples, since that is far cheaper than evaluating octaves
//! for each pixel of each map. All repeat after [`SPAN`].

use std::f32::consts::TAU;
use std::ops::{Add, Mul};
use std::sync::LazyLock;

use glam::{DVec2, IVec2, Vec2, Vec3A};

use super::SPAN;
use crate::base::geom::heading;
use crate::base::seed::Seed;

const SIZE: usize = 512;

static GRAIN: LazyLock<NoiseSheet<f32>> =
    LazyLock::new(|| octaves([5, 5], 6, Seed::new("grain"), |noise| noise));
static RUNS: LazyLock<NoiseSheet<f32>> =
    LazyLock::new(|| octaves([22, 3], 4, Seed::new("runs"), |noise| noise));
static CHIPS: LazyLock<NoiseSheet<Vec3A>> = LazyLock::new(|| facets(IVec2::splat(14), Seed::new("chips")));

pub(super) struct NoiseSheet<T>(Vec<T>);

impl<T: Copy + Add<Output = T> + Mul<f32, Output = T>> NoiseSheet<T> {
    /// `value` takes a place from 0 to 1. It uses one thread, since the others of the pool may be waiting for it.
    fn new(value: impl Fn(Vec2) -> T) -> Self {
        let place = |index: usize| Vec2::new((index % SIZE) as f32, (index / SIZE) as f32) / SIZE as f32;
        Self((0..SIZE * SIZE).map(place).map(value).collect())
    }

    /// The value at a place in metres.
    #[inline(always)]
    pub fn at(&self, at: Vec2) -> T {
        // In 256ths of a pixel.
        let [x, y] = (at * (SIZE as f32 * 256.0 / SPAN)).to_array().map(|fine| fine as i32 as u32 as usize);
        let (across, down, values) =
            (f32::from(x as u8) / 256.0, f32::from(y as u8) / 256.0, &self.0[..SIZE * SIZE]);
        let value = |x: usize, y: usize| values[y % SIZE * SIZE + x % SIZE];
        let row = |y: usize| value(x >> 8, y) * (1.0 - across) + value((x >> 8) + 1, y) * across;
        row(y >> 8) * (1.0 - down) + row((y >> 8) + 1) * down
    }
}

/// Fractal noise from about -1 to 1, whose largest blots are under a metre wide.
#[inline]
pub(super) fn grain(at: Vec2) -> f32 {
    GRAIN.at(at)
}

/// Noise like [`grain`] in upright streaks.
pub(super) fn runs(at: Vec2) -> f32 {
    RUNS.at(at)
}

/// Round bulges with creases between them, from 0 in a crease to about 1.
pub(super) fn bulges(counts: IVec2, seed: Seed) -> NoiseSheet<f32> {
    octaves(counts.to_array().map(|count| count as isize), 3, seed, |noise| (noise * noise + 0.002).sqrt())
}

/// Adds layers of noise, each twice as fine as the last, and each shaped by `fold`.
fn octaves(
    periods: [isize; 2],
    count: usize,
    seed: Seed,
    fold: impl Fn(f64) -> f64 + Sync,
) -> NoiseSheet<f32> {
    let seeds: Vec<Seed> = (0..count).map(|octave| seed.nth(octave)).collect();
    NoiseSheet::new(|at| {
        let (mut sum, mut weight) = (0.0, 0.8);
        for (octave, seed) in seeds.iter().enumerate() {
            let periods = periods.map(|period| period << octave);
            let at = at.as_dvec2() * DVec2::from(periods.map(|period| period as f64)) + 0.31 * octave as f64;
            sum += weight * fold(seed.tiling_noise(at, periods));
            weight *= 0.6;
        }
        sum as f32
    })
}

/// [`facets`] about 0.3 m wide.
#[inline]
pub(super) fn chips(at: Vec2) -> Vec3A {
    CHIPS.at(at)
}

/// Turns a place and scales it by the length of `(x, y)`. Whole numbers keep a sheet seamless.
pub(super) fn turned(at: Vec2, x: i8, y: i8) -> Vec2 {
    at.rotate(Vec2::new(x.into(), y.into()))
}

/// Broken stone: lopsided pyramids with blunt tops that run into each other. It holds the height
/// from about -1 to 0, the distance to a valley in pyramids, and a shade from -0.5 to 0.5 for each face.
pub(super) fn facets(counts: IVec2, seed: Seed) -> NoiseSheet<Vec3A> {
    let mut random = seed.stream();
    let mut unit = || random.unit() as f32;
    let pyramid = |_| {
        let (top, turn) = (Vec2::new(unit(), unit()) * 0.8 + 0.1, unit());
        let faces: [(Vec2, f32, f32); 6] = std::array::from_fn(|face| {
            let way = heading(f64::from((turn + (face as f32 + unit() * 0.6) / 5.0) * TAU)).as_vec2();
            let (slope, drop) =
                if face == 5 { (0.35 * unit(), 0.12 + 0.25 * unit()) } else { (0.9 + 0.5 * unit(), 0.0) };
            (way * slope, drop, unit() - 0.5)
        });
        (top, faces)
    };
    let pyramids: Vec<_> = (0..counts.element_product()).map(pyramid).collect();
    NoiseSheet::new(|at| {
        let at = at * counts.as_vec2();
        let (home, mut least, mut next, mut shade) = (at.as_ivec2(), 0.95, 2.0_f32, 0.0);
        for cell in (0..9).map(|index| home + IVec2::new(index % 3 - 1, index / 3 - 1)) {
            let wrapped = (cell + counts) % counts;
            let (top, faces) = &pyramids[(wrapped.y * counts.x + wrapped.x) as usize];
            let from_top = at - cell.as_vec2() - *top;
            let drops = faces.iter().map(|&(slope, drop, shade)| (slope.dot(from_top) + drop, shade));
            let (drop, own) = drops.fold((0.0, 0.0), |most, face| if face.0 > most.0 { face } else { most });
            next = next.min(drop.max(least));
            if drop < least {
                (least, shade) = (drop, own);
            }
        }
        Vec3A::new(-least, next - least, shade)
    })
}
