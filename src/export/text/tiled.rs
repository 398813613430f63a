//! One character for each tile. It is read from the plan, which alone has the stairs and their tunnels.

use glam::IVec2;

use super::grid::TextGrid;
use super::{DOOR, FLOOR, ROCK, door_spans, tunnels};
use crate::base::geom::{self, Bounds, Point, mm};
use crate::dungeon::Dungeon;
use crate::export::flights::{bounds_with, flights};
use crate::stages::layout::Tiling;
use crate::stages::plan::Plan;
use crate::stages::sketch::Ground;

/// The tiles that are written, the same for all tile levels.
pub(super) struct TileFrame {
    /// The width of a tile in millimetres.
    cell: i32,
    first: IVec2,
    size: IVec2,
}

impl TileFrame {
    /// It holds every map and all floor, with a border of rock if the maps have none of their own.
    pub fn of(dungeon: &Dungeon) -> Self {
        let (plan, cell) = (&*dungeon.plan, mm(dungeon.recipe.group::<Tiling>(None).cell_size));
        let (mut maps, mut floors) = (Vec::new(), Vec::new());
        for (index, level) in plan.levels.iter().enumerate() {
            let Some(tiles) = &level.tiles else { continue };
            maps.extend([
                level.origin,
                level.origin + Point::new(tiles.width() * cell, tiles.height() * cell),
            ]);
            floors.extend(bounds_with(plan, index, &flights(plan, index)).outline());
        }
        let [[first, end], [first_floor, end_floor]] =
            [maps, floors].map(Bounds::of).map(|Bounds { min, max }| {
                [min, max]
                    .map(|corner| (IVec2::new(corner.x, corner.z) + cell / 2).div_euclid(IVec2::splat(cell)))
            });
        let pad = i32::from(first_floor.cmple(first).any() || end_floor.cmpge(end).any());
        let (first, end) = (first.min(first_floor) - pad, end.max(end_floor) + pad);
        Self { cell, first, size: end - first }
    }

    pub fn read(&self, plan: &Plan, level: usize) -> TextGrid {
        let corner = Point::new(self.first.x * self.cell, self.first.y * self.cell);
        let mut grid =
            TextGrid::new(corner, self.cell, [self.size.x, self.size.y].map(|side| side as usize), ROCK);
        let own = &plan.levels[level];
        // A column is rock only if it has a tile to itself.
        let takes_tile = |sector: usize| {
            let middle = Point::near(geom::centroid(plan.outline(sector)));
            [middle.x, middle.z].iter().all(|at| (at.rem_euclid(self.cell) - self.cell / 2).abs() <= 1)
        };
        for sector in plan
            .sectors_on(own)
            .filter(|&sector| plan.sectors[sector].ground != Ground::Pillar || !takes_tile(sector))
        {
            grid.fill(plan.outline(sector), |_| FLOOR);
        }
        // A tunnel that leaves the lattice to meet a curved wall may miss the middle of a tile.
        for sector in tunnels(plan, own) {
            let middle = Point::near(geom::centroid(plan.outline(sector)));
            for edge in plan.sectors[sector].edges.clone().filter(|&edge| plan.twin(edge).is_some()) {
                let [from, to] = plan.ends(edge).map(Point::metres);
                for square in grid.crossed(middle, Point::near(from.midpoint(to))) {
                    grid.cells[square] = FLOOR;
                }
            }
        }
        for [from, to] in door_spans(plan, own) {
            let square = grid.square(Point::near(from.midpoint(to)));
            grid.cells[square] = DOOR;
        }
        grid.mark_drops(plan, level, |_| true);
        grid
    }
}
