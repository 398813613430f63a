//! The warm pools that torches and fires cast. Walls, doors and columns stop them, so no light
//! tells of a room that is still unseen.

use glam::{Vec2, Vec3, Vec4};

use super::bounds;
use super::raster::Window;
use super::rims::Rims;
use crate::base::geom::Buckets;
use crate::dungeon::light::{turn_of, way_at};
use crate::export::vtt::BattleMap;

/// How many ways each light looks for what stops it.
const RAYS: usize = 256;
/// How much of a light's range is painted. The tabletop adds the light itself.
const SHARE: f32 = 0.62;

struct Glow {
    at: Vec2,
    radius: f32,
    colour: Vec4,
    /// How far it gets each way.
    reaches: Vec<f32>,
}

pub(super) struct Glows {
    all: Vec<Glow>,
    buckets: Buckets,
}

fn way_of(ray: usize) -> Vec2 {
    way_at((ray as f32 + 0.5) / RAYS as f32)
}

fn ray_of(way: Vec2) -> usize {
    ((turn_of(way) * RAYS as f32) as usize).min(RAYS - 1)
}

/// How far a ray from the origin runs before it meets a line.
fn hit(way: Vec2, [from, to]: [Vec2; 2]) -> Option<f32> {
    let crossing = way.perp_dot(to - from);
    let (distance, share) = (from.perp_dot(to - from) / crossing, from.perp_dot(way) / crossing);
    (distance > 0.0 && (-1e-4..=1.0001).contains(&share)).then_some(distance)
}

impl Glows {
    pub fn new(map: &BattleMap, rims: &Rims) -> Self {
        let columns = map.walls.columns.iter().flat_map(|ring| ring.windows(2).map(|two| [two[0], two[1]]));
        let fittings =
            columns.chain(map.walls.doors.iter().copied()).map(|line| line.map(|at| map.place(at)));
        let lines: Vec<[Vec2; 2]> = rims.all.iter().map(|rim| rim.ends).chain(fittings).collect();
        let buckets: Buckets = lines.iter().copied().map(bounds).collect();
        let mut glows = Self { all: Vec::new(), buckets: Buckets::default() };
        for lamp in &map.things.lamps {
            let (at, radius) = (map.place(lamp.at), lamp.light.range * SHARE);
            let area = bounds([at - radius, at + radius]);
            let near: Vec<[Vec2; 2]> =
                buckets.meeting(area).map(|line| lines[line].map(|end| end - at)).collect();
            let reach = |way: Vec2| near.iter().filter_map(|&line| hit(way, line)).fold(radius, f32::min);
            let colour = Vec3::from(lamp.light.colour).extend(0.0) * lamp.light.candela.sqrt() / 5.0;
            glows.all.push(Glow { at, radius, colour, reaches: (0..RAYS).map(way_of).map(reach).collect() });
            glows.buckets.push(area);
        }
        glows
    }

    /// The light on each sample.
    pub fn cast(&self, window: Window) -> Vec<Vec4> {
        let mut light = window.filled(Vec4::ZERO);
        for glow in self.buckets.meeting(window.bounds()).map(|index| &self.all[index]) {
            window.visit_box(glow.at - glow.radius, glow.at + glow.radius, |index, at| {
                let distance = glow.at.distance(at);
                if distance < glow.radius && distance < glow.reaches[ray_of(at - glow.at)] {
                    let left = 1.0 - distance / glow.radius;
                    light[index] += glow.colour * left * left * (0.4 + 0.6 * left);
                }
            });
        }
        light
    }
}
