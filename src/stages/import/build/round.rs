//! Round rooms. The circle runs through the corners of the cells at the middles of its square's
//! sides, so a door there meets it along a whole edge.

use glam::{DVec2, IVec2};

use crate::base::geom::{self, Point, angle_of, heading};
use crate::base::tiles::Rect;
use crate::stages::import::plot::{Plot, Sign, WAYS, places};
use crate::stages::sketch::{Ground, Patch};

/// The widest angle that one piece of wall spans, in radians.
const WIDEST_FACET: f64 = 0.45;
/// The least floor between a column's patch and the wall or another's, in metres.
const CLEARANCE: f64 = 0.1;

/// A room's patches, each with whether it is wet. The columns that find a place leave `columns`.
pub(super) fn room(
    plot: &Plot,
    rect: Rect,
    space: usize,
    columns: &mut Vec<Vec<Point>>,
    cell: i32,
) -> Vec<(Patch, bool)> {
    let wall = wall(plot, rect, cell);
    let mut holes: Vec<Vec<Point>> = Vec::new();
    columns.retain(|column| {
        let fits = column.iter().all(|corner| geom::depth_in(&wall, corner.metres()) > CLEARANCE)
            && holes.iter().all(|other| geom::gap(other, column) > CLEARANCE);
        holes.extend(fits.then(|| column.clone()));
        !fits
    });
    let is_wet = |at: IVec2| plot.tile(at).is_wet;
    let pieces = if !holes.is_empty() {
        let turned: Vec<Vec<Point>> = holes.iter().map(|hole| hole.iter().rev().copied().collect()).collect();
        geom::convex_pieces(&[&wall].into_iter().chain(&turned).map(Vec::as_slice).collect::<Vec<_>>())
    } else if places(rect).any(is_wet) && !places(rect).all(is_wet) {
        places(rect).filter_map(|at| part_on(&wall, rect, at, cell)).collect()
    } else {
        vec![wall]
    };
    let (first, size) = (IVec2::new(rect.x, rect.y), IVec2::splat(rect.width));
    let patch = |ground, outline: Vec<Point>| {
        let at = (geom::centroid(&outline) / geom::metres(cell)).floor().as_ivec2();
        (Patch::dry(space, ground, outline), is_wet(at.clamp(first, first + size - 1)))
    };
    let floor = pieces.into_iter().map(|outline| patch(Ground::Floor, outline));
    floor.chain(holes.into_iter().map(|outline| patch(Ground::Pillar, outline))).collect()
}

/// It has a corner wherever it crosses a line between two tiles.
fn wall(plot: &Plot, rect: Rect, cell: i32) -> Vec<Point> {
    let (half, middle) = (f64::from(rect.width) / 2.0, IVec2::new(rect.x, rect.y) + rect.width / 2);
    let squared = half * half + 0.25;
    // The corners of the quarter from east to south, from the middle of the room.
    let lines = (0..rect.width / 2).map(|line| f64::from(line) + 0.5);
    let crossings = lines.map(|line| DVec2::new((squared - line * line).sqrt(), line));
    let mut quarter: Vec<DVec2> = crossings.flat_map(|at| [at, DVec2::new(at.y, at.x)]).collect();
    quarter.sort_by(|a, b| a.y.total_cmp(&b.y));
    quarter.dedup();
    let mut corners = Vec::new();
    for way in WAYS {
        let turned = quarter.iter().map(|&at| way.as_dvec2().rotate(at));
        let is_mouth = plot.sign(middle + way * (rect.width / 2 + 1)) != Sign::Rock;
        let mut before = (!is_mouth).then(|| way.as_dvec2().rotate(DVec2::new(half, -0.5)));
        for at in turned {
            if let Some(from) = before.replace(at) {
                let angle = angle_of(DVec2::new(from.dot(at), from.perp_dot(at)));
                let count = (angle / WIDEST_FACET).ceil();
                corners.extend(
                    (1..count as u32).map(|step| from.rotate(heading(angle * f64::from(step) / count))),
                );
            }
            corners.push(at);
        }
    }
    let place = |at: DVec2| ((at + middle.as_dvec2() + 0.5) * f64::from(cell)).round().as_ivec2();
    let mut wall: Vec<Point> = corners.into_iter().map(place).map(|at| Point::new(at.x, at.y)).collect();
    wall.dedup();
    wall
}

/// The part of the room on one tile. Those at its edge also take what bulges out of its square.
fn part_on(wall: &[Point], rect: Rect, at: IVec2, cell: i32) -> Option<Vec<Point>> {
    let inner = |line: i32, first: i32| line > first && line < first + rect.width;
    let holds = |tile: i32, first: i32, place: i32| {
        (!inner(tile, first) || place >= tile * cell)
            && (!inner(tile + 1, first) || place <= (tile + 1) * cell)
    };
    let lattice = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|step| at + IVec2::from(step));
    let lattice = lattice.map(|at| Point::new(at.x * cell, at.y * cell));
    let inside =
        lattice.into_iter().filter(|&corner| geom::edges(wall).all(|(a, b)| geom::turn(a, b, corner) > 0));
    let on_wall =
        wall.iter().copied().filter(|corner| holds(at.x, rect.x, corner.x) && holds(at.y, rect.y, corner.z));
    let mut outline: Vec<Point> = inside.chain(on_wall).collect();
    let middle = outline.iter().map(|corner| corner.metres()).sum::<DVec2>() / outline.len() as f64;
    outline.sort_by(|a, b| angle_of(a.metres() - middle).total_cmp(&angle_of(b.metres() - middle)));
    (outline.len() > 2).then_some(outline)
}
