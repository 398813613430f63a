//! A straight cut into the rock behind a wall.

use glam::DVec2;

use super::site::{Site, Wall};
use crate::base::geom::{Point, metres};
use crate::stages::sketch::{Ground, ROCK};

/// The narrowest door, in metres.
pub(crate) const NARROWEST: f64 = 1.39;
/// The shortest piece of wall left beside a door, in metres.
pub(super) const STUB: f64 = 0.1;
/// The cosine of the most that a wall may be turned from square to a passage.
pub(super) const SQUAREST: f64 = 0.8;

#[derive(Clone, Copy)]
pub(super) struct Adit {
    pub wall: Wall,
    /// In the order of the wall's ends, in metres.
    pub mouth: [DVec2; 2],
    pub outward: DVec2,
}

/// The patch between a section and one further from the wall.
pub(crate) fn quad(near: [Point; 2], far: [Point; 2]) -> [Point; 4] {
    [near[1], near[0], far[0], far[1]]
}

/// The two corners of a passage at `depth` metres from its mouth.
pub(crate) fn section(mouth: [DVec2; 2], outward: DVec2, depth: f64) -> [Point; 2] {
    mouth.map(|end| Point::near(end + outward * depth))
}

impl Adit {
    /// One that is a tile wide, or as wide as the wall, with its middle as near as can be to `ahead` metres along that.
    pub fn new(site: &Site, wall: Wall, ahead: f64) -> Option<Self> {
        let [from, to] = wall.ends.map(Point::metres);
        let (along, length) = (to - from).normalize_and_length();
        let width = metres(site.cell).min(length);
        let start = (ahead - width / 2.0).clamp(0.0, length - width);
        let mouth = [
            if start < STUB { 0.0 } else { start },
            if start + width > length - STUB { length } else { start + width },
        ];
        let patch = &site.sketch.patches[wall.patch];
        (patch.ground == Ground::Floor && patch.height == 0 && length >= NARROWEST).then(|| Self {
            wall,
            mouth: mouth.map(|at| from + along * at),
            outward: -along.perp(),
        })
    }

    /// The same, but on a level of tiles it takes the nearest whole tile.
    pub fn on_tile(site: &Site, wall: Wall, ahead: f64) -> Option<Self> {
        let adit = Self::new(site, wall, ahead)?;
        if site.sketch.tiles.is_none() || adit.outward.abs().min_element() > 0.0 {
            return Some(adit);
        }
        // Off the line between two tiles, where rounding would choose.
        let tile = site.tile_at(adit.middle() + adit.outward.perp() * 0.01);
        let middle = (tile.as_dvec2() + 0.5) * metres(site.cell);
        Self::new(site, wall, (middle - wall.ends[0].metres()).dot(adit.outward.perp()))
    }

    pub fn middle(&self) -> DVec2 {
        self.mouth[0].midpoint(self.mouth[1])
    }

    pub fn section(&self, depth: f64) -> [Point; 2] {
        section(self.mouth, self.outward, depth)
    }

    /// Next to the wall the rock is known to be there, and from just past that it has to be tested.
    pub fn is_solid_to(&self, site: &Site, far: [Point; 2]) -> bool {
        site.is_solid(&quad(self.section(ROCK + 0.01), far))
    }
}
