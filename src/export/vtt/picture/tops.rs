//! The tops of walls: a course of dressed stones, or where nothing was built, broken rock.

use glam::{FloatExt, Vec2, Vec3A};

use super::looks::Noise;
use super::rims::{REACH, WallRun};
use super::scene::Diorama;
use super::sunlight;
use crate::base::seed::Seed;

/// How far a top juts over the floor, in metres. A tabletop shows players nothing behind the line
/// of sight, so this is what they see of a wall.
const LIP: f32 = 0.15;
/// No floor that is further from a wall is touched by its top, even in a corner, in metres.
pub(super) const OVERHANG: f32 = 0.3;
/// How far a built wall reaches into the rock, and the length of its stones, in metres.
const BACK: f32 = 0.33;
const STONE: f32 = 0.7;
/// The width of a piece of broken rock, and how far in the last of them lie, in metres.
const LUMP: f32 = 0.6;
const LAST_LUMP: f32 = 0.62;
/// The width of the dark line around each stone, in metres.
const JOINT: f32 = 0.02;
const INK: Vec3A = Vec3A::splat(0.005);

/// A pixel near a wall.
pub(super) struct Top<'a> {
    rim: &'a WallRun,
    at: Vec2,
    /// How far it is into the rock; negative over the floor.
    depth: f32,
    outward: Vec2,
    /// The width of the pixel.
    pixel: f32,
    noise: &'a Noise,
}

/// The stone that a pixel is on.
struct Stone {
    seed: Seed,
    /// How far its nearest edge is, and which way.
    edge: (f32, Vec2),
    /// How wide its sloping edge is.
    bevel: f32,
    brightness: f32,
}

fn nearer(one: (f32, Vec2), other: (f32, Vec2)) -> (f32, Vec2) {
    if one.0 < other.0 { one } else { other }
}

impl<'a> Top<'a> {
    #[inline]
    pub fn new(rim: &'a WallRun, at: Vec2, is_floor: bool, scene: &'a Diorama) -> Self {
        let (off, sign) = (at - rim.nearest(at), if is_floor { -1.0 } else { 1.0 });
        let (mut depth, mut outward, share) =
            (off.dot(rim.outward[1]).abs(), rim.outward[1], rim.share_at(at));
        let is_past_end = share == 0.0 || share == 1.0;
        if is_past_end {
            (depth, outward) = (off.length(), (off * sign).normalize_or(outward));
        }
        if rim.is_built && is_past_end {
            // Masonry has a sharp corner, unless that would be a spike.
            let sides = [rim.outward[1], rim.outward[if share == 0.0 { 0 } else { 2 }]];
            outward = sides[usize::from(sides[1].dot(off) * sign > sides[0].dot(off) * sign)];
            depth = (outward.dot(off) * sign).max(depth / 1.5);
        }
        Self { rim, at, depth: depth * sign, outward, pixel: 1.0 / scene.scale, noise: &scene.noise }
    }

    /// Lays the top, and the shadow behind it, over `under`.
    pub fn over(&self, under: Vec3A) -> Vec3A {
        let behind = (self.depth / REACH).clamp(0.0, 1.0);
        let under = if self.depth > 0.0 { under * (0.15 + 0.85 * behind * behind) } else { under };
        if self.depth < -LIP - JOINT - self.pixel - if self.rim.is_built { 0.0 } else { 0.09 } {
            return under;
        }
        if self.depth > if self.rim.is_built { BACK + JOINT + self.pixel } else { LAST_LUMP + 0.4 } {
            return under;
        }
        let (stone, inside) = if self.rim.is_built { self.dressed() } else { self.broken() };
        let covering = |distance: f32| (distance / self.pixel + 0.5).clamp(0.0, 1.0);
        if covering(inside + JOINT) == 0.0 {
            return under;
        }
        let (distance, way) = stone.edge;
        let slope = way * (1.0 - (distance - JOINT) / stone.bevel).clamp(0.0, 1.0) * 0.9;
        let grain = |size: f32| self.noise.at(self.at, size);
        let tone = (0.8 + 0.4 * stone.seed.unit() as f32) * (1.0 + 0.22 * grain(0.23) + 0.16 * grain(0.06));
        let lit = self.rim.colour
            * stone.brightness
            * tone
            * sunlight(Vec3A::new(slope.x, 1.0, slope.y).normalize());
        under.lerp(INK.lerp(lit, covering(distance - JOINT)), covering(inside + JOINT))
    }

    /// Its stone, and how far it is inside the course.
    fn dressed(&self) -> (Stone, f32) {
        let [from, to] = self.rim.ends;
        let (length, along) = (from.distance(to), self.rim.outward[1].perp());
        let count = ((length / STONE + 0.5) as i32).max(1);
        let seed = self.noise.seed.at((from.x * 10.0) as i32, (from.y * 10.0) as i32);
        let joint = |index: i32| {
            let shift =
                if index <= 0 || index >= count { 0.0 } else { seed.at(index, 0).unit() as f32 - 0.5 };
            (index as f32 + shift * 0.5) * length / count as f32
        };
        let run = (self.at - from).dot(along);
        let guess = ((run / length * count as f32) as i32).clamp(0, count - 1);
        let index = guess - i32::from(run < joint(guess)) + i32::from(run > joint(guess + 1));
        let sides = nearer((self.depth + LIP, -self.outward), (BACK - self.depth, self.outward));
        // Around a corner, the last stone goes on until it meets the next wall's first.
        let to_mitre = |end: Vec2, other: Vec2| {
            let mitre = (self.rim.outward[1] + other).normalize_or(along);
            mitre.perp_dot(self.at - end).abs()
        };
        let start = if index <= 0 { to_mitre(from, self.rim.outward[0]) } else { run - joint(index) };
        let end = if index >= count - 1 { to_mitre(to, self.rim.outward[2]) } else { joint(index + 1) - run };
        let ends = nearer((start + JOINT / 2.0, -along), (end + JOINT / 2.0, along));
        let seed = seed.at(index.clamp(0, count - 1), 1);
        (Stone { seed, edge: nearer(sides, ends), bevel: 0.07, brightness: 0.85 }, sides.0)
    }

    /// Its lump, which is a cell of a Voronoi pattern, and how far it is inside the band of them.
    fn broken(&self) -> (Stone, f32) {
        let cell = (self.at / LUMP).as_ivec2();
        let lumps: [(Seed, Vec2); 9] = std::array::from_fn(|index| {
            let cell = cell + glam::IVec2::new(index as i32 % 3 - 1, index as i32 / 3 - 1);
            let seed = self.noise.seed.at(cell.x, cell.y);
            let within = Vec2::new(seed.nth(0).unit() as f32, seed.nth(1).unit() as f32) * 0.8 + 0.1;
            (seed, (cell.as_vec2() + within) * LUMP - self.at)
        });
        let by_distance = |a: &&(Seed, Vec2), b: &&(Seed, Vec2)| a.1.length().total_cmp(&b.1.length());
        let &(seed, middle) = lumps.iter().min_by(by_distance).unwrap_or(&lumps[0]);
        let borders = lumps.iter().filter(|lump| lump.1 != middle).map(|&(_, other)| {
            let way = (other - middle).normalize();
            (middle.midpoint(other).dot(way) + JOINT / 2.0, way)
        });
        let front = self.depth + LIP + 0.09 * self.noise.at(self.at, 0.45);
        let fade = ((self.depth + middle.dot(self.outward) * 0.6) / LAST_LUMP).clamp(0.0, 1.0);
        let brightness = 0.85.lerp(0.06, fade * (2.0 - fade));
        let stone =
            Stone { seed, edge: borders.fold((front, -self.outward), nearer), bevel: 0.16, brightness };
        // The last of them melt into the solid rock.
        (stone, front.min((LAST_LUMP + 0.2 - self.depth) * self.pixel * 3.0 - JOINT))
    }
}
