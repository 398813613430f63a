//! One level's map, and how the world is laid on it.

use glam::DVec2;

use super::TILE;
use crate::base::geom::{Point, metres, mm};
use crate::dungeon::Dungeon;
use crate::export::flights::{PaperFlight, bounds_with, flights};
use crate::stages::layout::Tiling;
use crate::stages::plan::{Plan, Storey};

/// What a square of the grid stands for where no level has tiles, in metres.
const PLAIN_SQUARE: f64 = 2.0;
/// Paper around the floor, for the hatching and for names.
const MARGIN: f64 = 2.0 * TILE;

/// A level's map. Its pixels count from the world's origin, so that the grid's pattern is in
/// register with the tiles wherever the sheet is put on the page.
pub(in crate::export) struct MapSheet<'a> {
    pub dungeon: &'a Dungeon,
    pub plan: &'a Plan,
    /// Counted from 0.
    pub index: usize,
    pub level: &'a Storey,
    /// The width of a square of the grid, in metres.
    pub square: f64,
    pub flights: Vec<PaperFlight>,
    /// The sheet's north-west corner, on a whole pixel.
    pub corner: DVec2,
    pub size: DVec2,
}

impl<'a> MapSheet<'a> {
    pub fn new(dungeon: &'a Dungeon, index: usize) -> Self {
        let (plan, level) = (&*dungeon.plan, &dungeon.plan.levels[index]);
        let tile = metres(mm(dungeon.recipe.group::<Tiling>(None).cell_size));
        let square = if plan.levels.iter().any(|level| level.tiles.is_some()) { tile } else { PLAIN_SQUARE };
        let flights = flights(plan, index);
        let bounds = bounds_with(plan, index, &flights);
        let mut sheet =
            Self { dungeon, plan, index, level, square, flights, corner: DVec2::ZERO, size: DVec2::ZERO };
        sheet.corner = sheet.point(bounds.min).round() - MARGIN;
        sheet.size = sheet.point(bounds.max).round() + MARGIN - sheet.corner;
        sheet
    }

    /// A length in metres, in pixels.
    pub fn length(&self, metres: f64) -> f64 {
        metres * TILE / self.square
    }

    /// Where a place in the world, in metres, is drawn.
    pub fn place(&self, world: DVec2) -> DVec2 {
        world * self.length(1.0)
    }

    pub fn point(&self, point: Point) -> DVec2 {
        self.place(point.metres())
    }

    /// The inverse of [`Self::place`].
    pub fn world(&self, place: DVec2) -> DVec2 {
        place / self.length(1.0)
    }

    /// The level's own, and those of the flights that come down to it.
    pub fn sectors(&self) -> impl Iterator<Item = usize> {
        let from_above =
            self.flights.iter().map(|flight| flight.stair).filter(|stair| !self.level.spaces.contains(stair));
        self.level.spaces.clone().chain(from_above).flat_map(|space| self.plan.spaces[space].sectors.clone())
    }

    pub fn shows(&self, sector: usize) -> bool {
        let space = self.plan.sectors[sector].space;
        self.level.spaces.contains(&space) || self.flights.iter().any(|flight| flight.stair == space)
    }

    /// The closed lines of edges around those of its sectors that are `open`. Those around rock run
    /// the other way, and so are holes. A flight ends in a wall where it leaves the sheet.
    pub fn rings(&self, open: impl Fn(usize) -> bool) -> Vec<Vec<usize>> {
        let (plan, mut rings) = (self.plan, Vec::new());
        let is_floor = |sector: usize| self.shows(sector) && open(sector);
        let twin = |edge: usize| plan.twin(edge).filter(|&twin| is_floor(plan.sector_of(twin)));
        let mut traced = vec![false; plan.edges.len()];
        let sectors = self.sectors().filter(|&sector| open(sector));
        let edges = sectors.flat_map(|sector| plan.sectors[sector].edges.clone());
        for mut wall in edges.filter(|&edge| twin(edge).is_none()) {
            let mut ring = Vec::new();
            while !std::mem::replace(&mut traced[wall], true) {
                ring.push(wall);
                wall = plan.next(wall);
                while let Some(twin) = twin(wall) {
                    wall = plan.next(twin);
                }
            }
            rings.extend((!ring.is_empty()).then_some(ring));
        }
        rings
    }
}
