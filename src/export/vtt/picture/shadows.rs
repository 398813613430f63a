//! The soft light and shadow on a tile. They change slowly, so they are worked out for few samples, and blended.

use glam::{IVec2, Vec2, Vec3A, Vec4, Vec4Swizzles};

use super::raster::Window;
use super::scene::Diorama;
use super::shade::Surfaces;

/// How far the shade of a wall spreads, and that of a prop, in metres.
const WIDE: f32 = 1.0;
const CLOSE: f32 = 0.24;
/// How far shadows fall to the south-east, in metres.
const CAST: f32 = 0.16;
/// About how many samples a metre has.
const SAMPLES: f32 = 12.5;
/// The light that is everywhere. It is cool, so that fire looks warm.
const AMBIENT: Vec3A = Vec3A::new(0.72, 0.77, 0.88);

pub(super) struct Shadows {
    window: Window,
    /// Samples to a pixel.
    share: f32,
    /// In pairs, the share of floor around a place and that times its mean height: widely and closely towards the
    /// sun, and closely on the spot. Then how much light gets past the walls, nothing, the light, and a stain.
    samples: Vec<[Vec4; 3]>,
}

/// What falls on one pixel.
pub(super) struct Shading {
    pub light: Vec3A,
    /// From -1 to 1. It is slow, and hides that the textures repeat.
    pub stain: f32,
}

impl Shadows {
    pub fn new(scene: &Diorama, pixels: Window) -> Self {
        let step = ((scene.scale / SAMPLES).round() as i32).max(1);
        let scale = scene.scale / step as f32;
        let window = Window { corner: pixels.corner / step, size: pixels.size / step, scale }.grown(2);
        let around = window.grown(((WIDE + CAST) * scale) as i32 + 3);
        let (surfaces, is_floor) = (Surfaces::new(scene, around), scene.floor_in(around.doubled()));
        let ground = |sample: IVec2| {
            let fine = surfaces.samples(sample).into_iter().filter(|&fine| is_floor[fine]);
            fine.map(|fine| Vec4::new(0.25, 0.25 * surfaces.height_at(fine), 0.0, 0.0)).sum()
        };
        let ground = Vec::from_iter(around.samples().map(ground));
        let [wide, close] = [WIDE, CLOSE].map(|reach| around.blurred(&ground, reach));
        let (glow, cast) = (around.blurred(&scene.glows.cast(around), CLOSE), (CAST * scale).round() as i32);
        let sample = |sample: IVec2| {
            let [here, sunward] = [sample, sample - cast].map(|at| around.index(at));
            let open = (wide[sunward].x * wide[here].x).clamp(0.0, 1.0);
            let light = AMBIENT + Vec3A::from_vec4(glow[here]) * 2.6 / (1.0 + 0.5 * glow[here].x);
            [
                Vec4::from((wide[sunward].xy(), close[sunward].xy())),
                close[here].with_z(0.14 + 0.86 * open * open),
                light.extend(scene.noise.at(around.middle_of(sample), 3.7)),
            ]
        };
        Self { window, share: 1.0 / step as f32, samples: window.samples().map(sample).collect() }
    }

    /// On a surface of this height, in metres. What stands higher around it takes light away.
    #[inline]
    pub fn at(&self, pixel: IVec2, height: f32) -> Shading {
        let at = (pixel.as_vec2() + 0.5) * self.share - 0.5 - self.window.corner.as_vec2();
        let (first, row) = (at.as_ivec2(), self.window.size.x as usize);
        let (Vec2 { x, y }, first) = (at - first.as_vec2(), first.y as usize * row + first.x as usize);
        let (upper, lower) = (&self.samples[first..first + 2], &self.samples[first + row..first + row + 2]);
        let weights = Vec4::new(1.0 - x, x, 1.0 - x, x) * Vec4::new(1.0 - y, 1.0 - y, y, y);
        let blend = |part: usize| {
            upper[0][part] * weights.x
                + upper[1][part] * weights.y
                + lower[0][part] * weights.z
                + lower[1][part] * weights.w
        };
        let (sunward, here, light) = (blend(0), blend(1), blend(2));
        let rise = |around: Vec2| (around.y - around.x * height).max(0.0);
        let things = 1.3 * rise(sunward.xy()) + 1.5 * rise(sunward.zw()) + rise(here.xy());
        Shading {
            light: Vec3A::from_vec4(light) * (here.z * (0.22 + 0.78 / (1.0 + 2.6 * things))),
            stain: light.w,
        }
    }
}
