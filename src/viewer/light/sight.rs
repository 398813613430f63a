//! What each light can see of the floor plan, and which lights reach each place, as the buffers
//! that `shaders/torchlight.wgsl` reads.

use std::f64::consts::TAU;

use bevy::prelude::Resource;
use glam::{DVec2, DVec3, UVec2, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use crate::base::geom::{Point, metres};
use crate::dungeon::Dungeon;
use crate::stages::model::Light;
use crate::stages::sketch::{DoorKind, Ground, SpaceKind};

/// Rays around each light.
const RAYS: usize = 256;
/// The least width of a cell of the grid, in metres, and the most cells along a side.
const CELL: f32 = 4.0;
const MOST_CELLS: f32 = 1500.0;
/// The radius of the shadow of a column, in metres.
const COLUMN: f64 = 0.33;

#[derive(Resource, Default)]
pub(in crate::viewer) struct Torchlight {
    /// It has this many lights, which are all those within `reach` of `focus`.
    pub count: usize,
    pub focus: DVec3,
    pub reach: f64,
    pub corner: Vec2,
    pub cell: f32,
    pub cells: UVec2,
    pub torches: Vec<u8>,
    pub lists: Vec<u8>,
    pub sight: Vec<u8>,
}

/// One light, with what it sees.
pub(super) struct Lamp {
    record: [f32; 12],
    sight: [u8; RAYS],
    /// The corners of the box around that.
    seen: [Vec2; 2],
}

impl Torchlight {
    pub(super) fn of(lamps: &[Lamp]) -> Self {
        let boxes = lamps.iter().map(|lamp| lamp.seen);
        let [corner, far] = boxes.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default();
        let cell = CELL.max((far - corner).max_element() / MOST_CELLS);
        let cells = ((far - corner) / cell).as_uvec2() + 1;
        let covered = |lamp: &Lamp| {
            let [min, max] = lamp.seen.map(|at| ((at - corner) / cell).as_uvec2());
            (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| (y * cells.x + x) as usize))
        };
        // Each start first counts up to its list's end, and comes back down as the list is filled.
        let mut lists = vec![0u32; cells.element_product() as usize + 1];
        lamps.iter().flat_map(covered).for_each(|list| lists[list] += 1);
        let mut end = lists.len() as u32;
        for start in &mut lists {
            end += *start;
            *start = end;
        }
        lists.resize(end as usize, 0);
        for (list, index) in
            lamps.iter().zip(0..).flat_map(|(lamp, index)| covered(lamp).map(move |list| (list, index)))
        {
            lists[list] -= 1;
            let entry = lists[list] as usize;
            lists[entry] = index;
        }
        // No buffer may be empty, so each has a spare record.
        let records = lamps.iter().map(|lamp| lamp.record).chain([[0.0; 12]]);
        Self {
            count: lamps.len(),
            corner,
            cell,
            cells,
            torches: records.flatten().map(f32::to_ne_bytes).collect::<Vec<_>>().into_flattened(),
            lists: lists.into_iter().map(u32::to_ne_bytes).collect::<Vec<_>>().into_flattened(),
            sight: lamps
                .iter()
                .map(|lamp| lamp.sight)
                .chain([[0; RAYS]])
                .collect::<Vec<_>>()
                .into_flattened(),
            ..Self::default()
        }
    }
}

impl Lamp {
    /// `columns` gives those near a light, relative to it.
    pub fn all(
        dungeon: &Dungeon,
        lights: &[&(Light, DVec3)],
        columns: impl Fn(Light, DVec3) -> Vec<DVec2> + Sync,
    ) -> Vec<Self> {
        let ways: Vec<DVec2> =
            (0..RAYS).map(|ray| DVec2::from_angle(ray as f64 * TAU / RAYS as f64)).collect();
        let lamp =
            |&&(light, at): &&(Light, DVec3)| Self::new(dungeon, light, at, &ways, &columns(light, at));
        lights.par_iter().with_min_len(32).filter_map(lamp).collect()
    }

    fn new(dungeon: &Dungeon, light: Light, at: DVec3, ways: &[DVec2], columns: &[DVec2]) -> Option<Self> {
        let (plan, range) = (&*dungeon.plan, f64::from(light.range));
        let below =
            plan.sectors_at(Point::near(at.xz())).filter(|&sector| metres(plan.sectors[sector].floor) < at.y);
        let sector = below.max_by_key(|&sector| plan.sectors[sector].floor)?;
        let (mut seen, mut heights) = ([at.xz(); 2], [f64::MAX, f64::MIN]);
        let sight = std::array::from_fn(|ray| {
            let way = ways[ray];
            let shading = columns
                .iter()
                .filter(|column| column.dot(way) > COLUMN && column.perp_dot(way).abs() < COLUMN);
            let reach = cast(
                dungeon,
                sector,
                at.xz(),
                way,
                shading.map(|column| column.dot(way) - COLUMN).fold(range, f64::min),
                &mut heights,
            );
            let end = at.xz() + way * (reach + 0.6);
            seen = [seen[0].min(end), seen[1].max(end)];
            (reach / range * 255.0) as u8
        });
        let (at, colour) = (at.as_vec3(), Vec3::from(light.colour) * light.candela);
        let [low, high] = heights.map(|height| height as f32);
        let record = [
            at.x,
            at.y,
            at.z,
            light.range,
            colour.x,
            colour.y,
            colour.z,
            0.0,
            low - 0.45,
            high + 0.2,
            (at.x * 7.1 + at.z * 13.7).rem_euclid(160.0),
            0.0,
        ];
        Some(Self { record, sight, seen: seen.map(|corner| corner.as_vec2()) })
    }
}

/// How far a level ray gets, up to `most`. It widens `heights` to the air that it passes through.
fn cast(
    dungeon: &Dungeon,
    mut sector: usize,
    from: DVec2,
    way: DVec2,
    most: f64,
    heights: &mut [f64; 2],
) -> f64 {
    let (plan, first) = (&*dungeon.plan, &dungeon.plan.sectors[sector]);
    let is_on_stair = plan.spaces[first.space].label.kind == SpaceKind::Stair;
    // A ray through a corner could go round it for ever.
    for _ in 0..200 {
        let here = &plan.sectors[sector];
        // Down a stair, only as much is lit as cannot reach into the level below.
        if is_on_stair || here.floor == first.floor {
            *heights =
                [heights[0].min(metres(here.floor)), heights[1].max(metres(dungeon.model.ceilings[sector]))];
        }
        let leaving = here.edges.clone().filter_map(|edge| {
            let [a, b] = plan.ends(edge).map(|end| end.metres() - from);
            (way.perp_dot(a) <= 0.0 && way.perp_dot(b) > 0.0)
                .then(|| (edge, a.perp_dot(b) / way.perp_dot(b - a)))
        });
        let Some((edge, reach)) = leaving.last().filter(|&(_, reach)| reach < most) else { break };
        let Some(next) = plan.across(edge) else { return reach };
        let is_doorway = matches!(plan.sectors[next].ground, Ground::Doorway(_));
        let door = is_doorway
            .then(|| plan.doorway_at(next))
            .flatten()
            .map(|doorway| dungeon.contents.doors[doorway].kind);
        let leaves_stair = is_on_stair && plan.sectors[next].space != first.space;
        if leaves_stair || door.is_some_and(|kind| !matches!(kind, DoorKind::Arch | DoorKind::Portcullis)) {
            return reach;
        }
        sector = next;
    }
    most
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::recipe;

    /// Every point that a ray passes is on the floor, and every ray that stops short is at a wall or a door.
    #[test]
    fn light_reaches_the_walls_and_no_further() {
        let dungeon = recipe(
            "spine",
            &[
                "spine.columns=4",
                "spine.rows=4",
                "play.arches=1",
                "play.locks=0",
                "play.secret_doors=0",
                "play.shortcuts=0",
            ],
        )
        .generate()
        .unwrap();
        let is_floor = |at: DVec2| dungeon.plan.sectors_at(Point::near(at)).next().is_some();
        let mut stopped = 0;
        for (room, ray) in dungeon.plan.rooms().flat_map(|room| (0..64).map(move |ray| (room, ray))) {
            let (spot, way) =
                (dungeon.contents.spaces[room].centre, DVec2::from_angle(f64::from(ray) * TAU / 64.0));
            let reach = cast(&dungeon, spot.sector, spot.at, way, 12.0, &mut [0.0; 2]);
            assert!((0..20).all(|step| is_floor(spot.at + way * reach * f64::from(step) / 20.0)));
            assert!(
                reach == 12.0
                    || (1..10).any(|step| !is_floor(spot.at + way * (reach + 0.005 * f64::from(step))))
            );
            stopped += usize::from(reach < 12.0);
        }
        assert!(stopped > 100);
    }
}
