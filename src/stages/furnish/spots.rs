//! Free places for markers on the floor of a room.

use glam::DVec2;

use super::course::MARGIN;
use super::marker::{MarkerKind, PlacedMarker};
use crate::base::geom::{self, Bounds};
use crate::base::seed::Stream;
use crate::stages::plan::Plan;
use crate::stages::sketch::Ground;
use crate::stages::walk::Spot;

/// How far a marker keeps from other markers, in metres.
const APART: f64 = 1.1;
/// How many places are tried for one marker before its room counts as full.
const TRIES: usize = 16;
/// From a room's middle, to the right and ahead, in metres. They leave its head and its walls to the furniture.
const ON_AXIS: [[f64; 2]; 7] =
    [[0.0, 0.0], [0.0, -1.2], [1.2, -0.6], [-1.2, -0.6], [0.0, -2.4], [1.2, 0.6], [-1.2, 0.6]];
/// From a treasure to the side wall at which its chest stands, in metres.
const BESIDE_WALL: f64 = 1.45;

/// The plain floor of a room.
pub(super) struct PlainFloor<'a> {
    plan: &'a Plan,
    space: usize,
    /// Each sector, with the area of it and all before it.
    sectors: Vec<(usize, f64)>,
}

impl<'a> PlainFloor<'a> {
    pub fn of(plan: &'a Plan, space: usize) -> Self {
        let plain =
            plan.spaces[space].sectors.clone().filter(|&sector| plan.sectors[sector].ground == Ground::Floor);
        let sum = |total: &mut f64, sector| {
            *total += geom::area(plan.outline(sector));
            Some((sector, *total))
        };
        Self { plan, space, sectors: plain.scan(0.0, sum).collect() }
    }

    /// The spot at a place, if that is free.
    pub fn at(&self, at: DVec2, others: &[PlacedMarker]) -> Option<Spot> {
        let is_free = others.iter().all(|other| other.spot.at.distance(at) >= APART);
        Some(Spot { sector: is_free.then(|| self.plan.open_floor(self.space, at, MARGIN))??, at })
    }

    pub fn free_spot(&self, kind: MarkerKind, others: &[PlacedMarker], random: &mut Stream) -> Option<Spot> {
        self.in_order(kind, others).or_else(|| self.anywhere(others, random))
    }

    /// In a room with an axis, treasure lies at the sides and all else in the middle.
    fn in_order(&self, kind: MarkerKind, others: &[PlacedMarker]) -> Option<Spot> {
        let axis = self.plan.spaces[self.space].label.axis?;
        let Bounds { min, max } = self.plan.bounds_of(self.space);
        let half = axis.own(max.metres() - min.metres()).abs() / 2.0;
        let sides = [[1.0, -0.5], [-1.0, -0.5], [1.0, 0.0], [-1.0, 0.0], [1.0, 0.4], [-1.0, 0.4]];
        let sides = sides.map(|share| DVec2::from(share) * half.with_x(half.x - BESIDE_WALL));
        let sides = sides.into_iter().filter(|_| kind == MarkerKind::Treasure);
        sides.chain(ON_AXIS.map(DVec2::from)).find_map(|own| self.at(axis.place(own), others))
    }

    /// Sectors are drawn by their area, since a rounded wall has many that are too thin.
    fn anywhere(&self, others: &[PlacedMarker], random: &mut Stream) -> Option<Spot> {
        (0..TRIES).find_map(|_| {
            let area = random.real(0.0, self.sectors.last()?.1);
            let &(sector, _) = self.sectors.get(self.sectors.partition_point(|sector| sector.1 < area))?;
            let outline = self.plan.outline(sector);
            let corner = random.below(outline.len());
            let rim: DVec2 =
                outline[corner].metres().lerp(outline[(corner + 1) % outline.len()].metres(), random.unit());
            let at = geom::centroid(outline).lerp(rim, random.real(0.1, 0.85));
            let is_free = geom::depth_in(outline, at) >= MARGIN
                && others.iter().all(|other| other.spot.at.distance(at) >= APART);
            is_free.then_some(Spot { sector, at })
        })
    }
}
