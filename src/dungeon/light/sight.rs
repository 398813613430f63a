//! How far each light sees in every direction on the floor plan. Walls, shut doors and columns stop it.

use std::f32::consts::FRAC_1_PI;

use glam::{Affine3A, DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::base::geom::{Bounds, Buckets, Point, metres, mm};
use crate::dungeon::Dungeon;
use crate::stages::model::{Light, Role};
use crate::stages::sketch::{DoorKind, Ground, SpaceKind};

/// Rays around each light.
pub(crate) const RAYS: usize = 256;
/// In metres: the radius of the shadow of a column, and how far before a leaf a ray stops.
const COLUMN: f64 = 0.33;
const BEFORE: f64 = 0.15;

/// All the lights of a dungeon, and what shades them.
pub(crate) struct Lights {
    pub dungeon: Dungeon,
    pub all: Vec<(Light, DVec3)>,
    columns: Vec<DVec3>,
    buckets: Buckets,
    /// The doorway of each edge that has the screen of a secret door.
    screens: FxHashMap<usize, usize>,
}

/// One light, with what it sees.
pub(crate) struct Lamp {
    pub at: Vec3,
    pub range: f32,
    /// In candela.
    pub colour: Vec3,
    pub space: usize,
    /// The lowest and the highest that it lights.
    pub heights: [f32; 2],
    /// How far each ray gets, as a share of the range.
    pub sight: [u8; RAYS],
    /// The corners of the box around that.
    pub seen: [Vec2; 2],
}

/// The way that is a share of a whole turn round a diamond, which needs no trigonometry.
pub(crate) fn way_at(turn: f32) -> Vec2 {
    let x = (turn * 4.0 - 2.0).abs() - 1.0;
    Vec2::new(x, (1.0 - x.abs()).copysign(0.5 - turn)).normalize()
}

/// The inverse of [`way_at`].
pub(crate) fn turn_of(way: Vec2) -> f32 {
    let x = way.x / way.abs().element_sum().max(1e-6);
    (if way.y >= 0.0 { 1.0 - x } else { 3.0 + x }) / 4.0
}

impl Lamp {
    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.seen.map(|corner| Point::near(corner.as_dvec2())))
    }

    /// How much of it is seen from a place, from 0 to 1.
    #[inline]
    pub fn seen_from(&self, at: Vec2) -> f32 {
        let (offset, length) = (at - self.at.xz(), at.distance(self.at.xz()));
        let reach = self.sight[(turn_of(offset) * RAYS as f32 + 0.5) as usize % RAYS];
        ((f32::from(reach) / 255.0 * self.range - length) * 6.0 + 1.8).clamp(0.0, 1.0)
    }

    /// What falls at a place on a surface that faces it, if nothing is in the way. `softness` is in square metres.
    #[inline]
    pub fn fade(&self, at: Vec3, softness: f32) -> f32 {
        let square = at.distance_squared(self.at);
        let share = (square / (self.range * self.range)).min(1.0);
        let is_lit = (self.heights[0]..=self.heights[1]).contains(&at.y);
        if is_lit { (1.0 - share) * (1.0 - share) / (square + softness) * FRAC_1_PI } else { 0.0 }
    }

    /// The same with its colour, as far as it is seen from `probe`.
    pub fn shine(&self, at: Vec3, probe: Vec2) -> Vec3 {
        self.colour * self.fade(at, 0.9) * self.seen_from(probe)
    }
}

impl Lights {
    pub fn new(dungeon: &Dungeon, placements: &[Affine3A]) -> Self {
        let (plan, contents, mut all, mut columns) =
            (&*dungeon.plan, &*dungeon.contents, Vec::new(), Vec::new());
        for (node, placement) in dungeon.model.nodes.iter().zip(placements) {
            match node.role {
                Role::Light(light) => all.push((light, placement.translation.as_dvec3())),
                Role::Column => columns.push(placement.translation.as_dvec3()),
                _ => {}
            }
        }
        for space in &contents.spaces {
            let pillars =
                space.props.iter().filter(|prop| prop.kind == contents.library.pillar_of(space.theme).id);
            columns.extend(pillars.map(|prop| prop.at.extend(metres(plan.sectors[prop.sector].floor)).xzy()));
        }
        let screens = contents.recesses.iter().filter(|recess| recess.screen(plan).is_some());
        let screens = screens.flat_map(|recess| {
            [recess.face].into_iter().chain(plan.twin(recess.face)).map(|edge| (edge, recess.doorway))
        });
        let buckets = columns.iter().map(|at| Bounds::of([Point::near(at.xz())])).collect();
        Self { dungeon: dungeon.clone(), all, columns, buckets, screens: screens.collect() }
    }

    /// Those of some lights. `is_open` tells of each doorway whether its leaves are.
    pub fn lamps(&self, lights: &[usize], is_open: impl Fn(usize) -> bool + Sync) -> Vec<Lamp> {
        let ways: [DVec2; RAYS] = std::array::from_fn(|ray| way_at(ray as f32 / RAYS as f32).as_dvec2());
        lights
            .par_iter()
            .with_min_len(32)
            .filter_map(|&light| self.lamp(self.all[light], &ways, &is_open))
            .collect()
    }

    fn lamp(
        &self,
        (light, at): (Light, DVec3),
        ways: &[DVec2; RAYS],
        is_open: &impl Fn(usize) -> bool,
    ) -> Option<Lamp> {
        let (plan, range) = (&*self.dungeon.plan, f64::from(light.range));
        let below =
            plan.sectors_at(Point::near(at.xz())).filter(|&sector| metres(plan.sectors[sector].floor) < at.y);
        let sector = below.max_by_key(|&sector| plan.sectors[sector].floor)?;
        let around = self
            .buckets
            .meeting(Bounds::of([Point::near(at.xz())]).grown(mm(range)))
            .map(|index| self.columns[index]);
        let columns = Vec::from_iter(
            around.filter(|foot| (0.0..3.5).contains(&(at.y - foot.y))).map(|foot| foot.xz() - at.xz()),
        );
        let (mut seen, mut heights) = ([at.xz(); 2], [i32::MAX, i32::MIN]);
        let sight = ways.map(|way| {
            let shading = columns
                .iter()
                .filter(|column| column.dot(way) > COLUMN && column.perp_dot(way).abs() < COLUMN);
            let most = shading.map(|column| column.dot(way) - COLUMN).fold(range, f64::min);
            let reach = self.cast(sector, [at.xz(), way], most, is_open, &mut heights);
            let end = at.xz() + way * (reach + 0.6);
            seen = [seen[0].min(end), seen[1].max(end)];
            (reach / range * 255.0) as u8
        });
        Some(Lamp {
            at: at.as_vec3(),
            range: light.range,
            colour: Vec3::from(light.colour) * light.candela,
            space: plan.sectors[sector].space,
            heights: [metres(heights[0]) as f32 - 0.45, metres(heights[1]) as f32 + 0.1],
            sight,
            seen: seen.map(|corner| corner.as_vec2()),
        })
    }

    /// Whether a sector has a leaf that light does not pass while it is shut, and then its doorway.
    pub fn leaf_in(dungeon: &Dungeon, sector: usize) -> Option<usize> {
        let doorway = matches!(dungeon.plan.sectors[sector].ground, Ground::Doorway(_))
            .then(|| dungeon.plan.doorway_at(sector))??;
        matches!(dungeon.contents.doors[doorway].kind, DoorKind::Plain | DoorKind::Locked | DoorKind::Secret)
            .then_some(doorway)
    }

    /// How far a level ray gets, up to `most`. It widens `heights` to the air that it passes through.
    pub(super) fn cast(
        &self,
        mut sector: usize,
        [from, way]: [DVec2; 2],
        most: f64,
        is_open: &impl Fn(usize) -> bool,
        heights: &mut [i32; 2],
    ) -> f64 {
        let (plan, first) = (&*self.dungeon.plan, self.dungeon.plan.sectors[sector].space);
        let is_on_stair = plan.spaces[first].label.kind == SpaceKind::Stair;
        // A ray through a corner could go round it for ever.
        for _ in 0..200 {
            let here = &plan.sectors[sector];
            // Down a stair, only as much is lit as cannot reach into the level below.
            if is_on_stair
                || plan.level_of(sector) == plan.spaces[first].level
                    && !matches!(here.ground, Ground::Tread | Ground::Pit)
            {
                *heights = [heights[0].min(here.floor), heights[1].max(self.dungeon.model.ceilings[sector])];
            }
            let crossing = |[a, b]: [DVec2; 2]| {
                (way.perp_dot(a) <= 0.0 && way.perp_dot(b) > 0.0).then(|| a.perp_dot(b) / way.perp_dot(b - a))
            };
            if let Some(doorway) = Self::leaf_in(&self.dungeon, sector).filter(|&doorway| !is_open(doorway)) {
                let [a, b] = plan.doorways[doorway].span.map(|end| end - from);
                if let Some(reach) = crossing([a, b]).or(crossing([b, a])).filter(|&reach| reach > 0.0) {
                    return (reach - BEFORE).min(most);
                }
            }
            let leaving = here
                .edges
                .clone()
                .rev()
                .find_map(|edge| Some((edge, crossing(plan.ends(edge).map(|end| end.metres() - from))?)));
            let Some((edge, reach)) = leaving.filter(|&(_, reach)| reach < most) else { break };
            match plan.across(edge) {
                Some(_) if self.screens.get(&edge).is_some_and(|&doorway| !is_open(doorway)) => return reach,
                Some(next) if !is_on_stair || plan.sectors[next].space == first => sector = next,
                _ => return reach,
            }
        }
        most
    }
}
