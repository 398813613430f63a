//! A doorway on any tile, whatever is beside it.

use glam::IVec2;

use super::flight::Flight;
use crate::base::geom::{self, Point};
use crate::stages::import::plot::{Plot, Sign};
use crate::stages::sketch::{DOORWAY_DEPTH, DoorKind, Ground, Patch};

/// The narrowest doorway that leaves a route between its jambs, and the widest post, in millimetres.
const NARROWEST: i32 = 1320;
const WIDEST_POST: i32 = 200;

/// East or south, whichever has more floor before and behind the door.
pub(super) fn passage(plot: &Plot, flights: &[Flight], level: usize, at: IVec2) -> IVec2 {
    let mut landings = flights.iter().flat_map(Flight::landings);
    if let Some((.., onto)) = landings.find(|landing| (landing.0, landing.1) == (level, at)) {
        return onto.abs();
    }
    let weight = |at: IVec2| match plot.sign(at) {
        Sign::Rock | Sign::Steps => 0,
        Sign::Door(_) => 1,
        _ => 3,
    };
    [IVec2::X, IVec2::Y]
        .into_iter()
        .max_by_key(|&way| weight(at + way) + weight(at - way))
        .unwrap_or(IVec2::X)
}

/// Whether there is floor beside a door, by which it can be passed.
pub(super) fn stands_free(plot: &Plot, at: IVec2, way: IVec2) -> bool {
    [at + way.perp(), at - way.perp()]
        .into_iter()
        .any(|side| plot.is_open(side) && !matches!(plot.sign(side), Sign::Door(_)))
}

/// Cuts a tile's patch into floor, doorway and floor. A side that has no rock gets a post.
pub(super) fn cut(plot: &Plot, tile: &Patch, at: IVec2, way: IVec2, kind: DoorKind, cell: i32) -> [Patch; 3] {
    // In half millimetres from the middle of the tile: along the passage, and across it.
    let middle = (at * 2 + 1) * cell;
    let place = |along: i32, across: i32| {
        let at = (middle + way * along + way.perp() * across) / 2;
        Point::new(at.x, at.y)
    };
    let along = |corner: Point| (IVec2::new(corner.x, corner.z) * 2 - middle).dot(way);
    let post = ((cell - NARROWEST) / 2).min(WIDEST_POST);
    let jamb = |side: i32| side * (cell - if plot.is_open(at + way.perp() * side) { post * 2 } else { 0 });
    let near = (cell - DOORWAY_DEPTH) / 2 * 2 - cell;
    let far = near + DOORWAY_DEPTH * 2;
    let floor = |face: i32, side: i32| {
        let is_kept = |corner: Point| along(corner).signum() == -side;
        let mut outline = Vec::new();
        for (from, to) in geom::edges(&tile.outline).filter(|&(from, _)| is_kept(from)) {
            outline.push(from);
            if !is_kept(to) {
                outline.extend(
                    [-side * cell, jamb(-side), jamb(side), side * cell].map(|across| place(face, across)),
                );
            }
        }
        outline.dedup();
        Patch { outline, ..*tile }
    };
    let doorway =
        vec![place(near, jamb(1)), place(near, jamb(-1)), place(far, jamb(-1)), place(far, jamb(1))];
    [floor(near, 1), Patch { ground: Ground::Doorway(Some(kind)), outline: doorway, ..*tile }, floor(far, -1)]
}
