//! How a dungeon is lit: what each lamp sees of the floor plan, and a grid of the light that has bounced, with
//! the shadows on the floor. `shaders/torchlight.wgsl` adds them up as [`Lighting::on`] does.

mod sight;
mod page;
mod grid;
#[cfg(test)]
mod tests;

use glam::{Vec3, Vec3Swizzles};

pub(crate) use self::grid::LightGrid;
#[cfg(feature = "viewer")]
pub(crate) use self::page::{CELL, SIDE};
pub(crate) use self::sight::{Lamp, Lights, turn_of, way_at};
use super::Dungeon;
use crate::base::geom::{Bounds, Buckets, Point};
use crate::base::progress::Progress;

/// The light that is everywhere inside. It is cool, so that fire looks warm.
pub(crate) const AMBIENT: Vec3 = Vec3::new(0.034, 0.042, 0.066);
/// Looking from this many metres off a surface keeps a wall out of its own shadow.
const PROBE: f32 = 0.25;

/// All the light of a dungeon whose doors are shut.
pub(crate) struct Lighting {
    lamps: Vec<Lamp>,
    buckets: Buckets,
    grid: LightGrid,
}

impl Lighting {
    pub fn bake(dungeon: &Dungeon) -> Self {
        let lights = Lights::new(dungeon, &dungeon.model.placements());
        let lamps = lights.lamps(&Vec::from_iter(0..lights.all.len()), |_| false);
        let grid = LightGrid::bake(dungeon, &lamps, None, &Progress::default()).unwrap_or_default();
        Self { buckets: lamps.iter().map(Lamp::bounds).collect(), lamps, grid }
    }

    /// What the colour of a surface is multiplied by.
    pub fn on(&self, at: Vec3, normal: Vec3) -> Vec3 {
        let probe = at.xz() + normal.xz() * PROBE;
        let mut near = Vec::from_iter(self.buckets.meeting(Bounds::of([Point::near(probe.as_dvec2())])));
        near.sort_unstable();
        let facing = |lamp: &Lamp| (normal.dot((lamp.at - at).normalize_or_zero()) * 0.9 + 0.1).max(0.0);
        let direct: Vec3 = near
            .into_iter()
            .map(|index| &self.lamps[index])
            .map(|lamp| lamp.shine(at, probe) * facing(lamp))
            .sum();
        let cell = self.grid.at(probe, at.y);
        let is_low = (1.0 - (at.y - cell.floor - 0.1) / 0.3).clamp(0.0, 1.0);
        let [shade, contact] = [cell.shade, cell.contact].map(|share| 1.0 + (share - 1.0) * is_low);
        direct * shade * (0.5 + 0.5 * cell.corner * contact) + (cell.bounce + AMBIENT) * cell.corner * contact
    }
}

impl Dungeon {
    /// Bakes its light, and gives the bytes of that. It is for the benchmark.
    #[doc(hidden)]
    pub fn baked_light(&self) -> Vec<u8> {
        Lighting::bake(self).grid.bytes()
    }
}
