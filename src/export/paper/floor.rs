//! The rock, the floor with its grid, and the walls between them.

use std::collections::BTreeSet;

use glam::DVec2;

use super::pen::{Pen, px};
use super::sheet::MapSheet;
use super::{PaperStyle, TILE};
use crate::base::geom::{self, Point};
use crate::stages::sketch::RISE;

pub(super) const WATER: &str = "fill=\"#ccd6dd\"";
const SHADOW: f64 = 20.0;
/// Stretches of wall where the hatching swells, and the gaps between them, so that its outer edge
/// is as uneven as a hand would leave it.
const SWELLS: &str = "3 31 9 24 1 38 14 27 2 22 6 43";
const SWELL: f64 = TILE + 9.0;
/// A wall turns by at least this at a corner that gets a tick, in degrees. Less is a facet of a curve.
const LEAST_TURN: f64 = 55.0;
/// The least length of both sides of such a corner. Less is a step in a ragged wall.
const LEAST_SIDE: f64 = 1.2 * TILE;

/// The definition of the pattern `{page}-grid`. One dash is a pixel longer, so that the dashes fill
/// a tile and every crossing looks alike.
pub(super) fn grid_pattern(page: &str) -> String {
    format!(
        "<pattern id=\"{page}-grid\" width=\"{TILE}\" height=\"{TILE}\" patternUnits=\"userSpaceOnUse\">\n\
         <path stroke=\"#909090\" stroke-dasharray=\"2 3 3 3 4 3 3 3\" d=\"M0 .5h{TILE}M.5 0v{TILE}\"/>\n\
         </pattern>\n"
    )
}

pub(super) fn draw(sheet: &MapSheet, page: &str, style: PaperStyle) -> String {
    let id = format!("{page}-walls-{}", sheet.index + 1);
    let walls = |attributes: &str| format!("<use xlink:href=\"#{id}\" {attributes}/>\n");
    let band = |paint: &str, width: f64, more: &str| {
        walls(&format!("fill=\"none\" stroke=\"{paint}\" stroke-width=\"{}\" {more}", px(width)))
    };
    let mut svg = format!("<defs>{}</defs>\n", outlines(sheet).path(&format!("id=\"{id}\"")));
    // In a small picture a wall stays a pixel wide, as long as that leaves a corridor open.
    let ink = format!("stroke=\"#000\" stroke-width=\"{}\"", px((1.0 / style.zoom).clamp(2.0, TILE / 4.0)));
    if style.is_detailed() {
        let (rock, round) = (format!("url(#{page}-rock)"), "stroke-linejoin=\"round\"");
        svg +=
            &band(&rock, SWELL, &format!("{round} stroke-linecap=\"round\" stroke-dasharray=\"{SWELLS}\""));
        svg += &band(&rock, TILE, round);
        svg += &band("#000", SHADOW, &format!("{round} stroke-opacity=\".25\""));
        svg += &walls("fill=\"#fff\"");
        svg += &water(sheet).path(WATER);
        svg += &walls(&format!("fill=\"url(#{page}-grid)\" {ink}"));
        svg += &brinks(sheet, |edge| sheet.plan.rise(edge) >= -RISE).path("fill=\"none\" stroke=\"#333\"");
        svg += &brinks(sheet, |edge| sheet.plan.rise(edge) < -RISE)
            .path("fill=\"none\" stroke=\"#000\" stroke-width=\"1.6\"");
        svg += &brinks(sheet, |edge| sheet.plan.has_rail(edge))
            .path("fill=\"none\" stroke=\"#000\" stroke-width=\"3.6\" stroke-dasharray=\"2 3\"");
        svg += &ticks(sheet).path("fill=\"none\" stroke=\"#555\" stroke-width=\"2\"");
    } else {
        svg += &band("#999", TILE, "stroke-linejoin=\"bevel\"");
        svg += &walls(&format!("fill=\"#fff\" {ink}"));
    }
    svg
}

fn outlines(sheet: &MapSheet) -> Pen {
    let mut pen = Pen::default();
    for ring in sheet.rings(|_| true) {
        let ring: Vec<Point> = ring.into_iter().map(|wall| sheet.plan.points[wall]).collect();
        pen.ring(bends(&ring).into_iter().map(|corner| sheet.point(corner)));
    }
    pen
}

/// The edges of steps and ledges inside a level, of those that it `holds`.
fn brinks(sheet: &MapSheet, holds: impl Fn(usize) -> bool) -> Pen {
    let (plan, mut pen) = (sheet.plan, Pen::default());
    let edges = sheet.sectors().flat_map(|sector| plan.sectors[sector].edges.clone());
    for edge in edges.filter(|&edge| plan.is_brink(edge) && holds(edge)) {
        pen.line(plan.ends(edge).map(|end| sheet.point(end)));
    }
    pen
}

fn water(sheet: &MapSheet) -> Pen {
    let mut pen = Pen::default();
    for sector in sheet.sectors().filter(|&sector| sheet.plan.sectors[sector].is_wet) {
        pen.ring(sheet.plan.outline(sector).iter().map(|&corner| sheet.point(corner)));
    }
    pen
}

/// Leaves out the points that lie on a straight wall but for their rounding to millimetres.
fn bends(ring: &[Point]) -> Vec<Point> {
    let is_bend = |&[a, b, c]: &[Point; 3]| {
        let (arriving, leaving) = (b.metres() - a.metres(), c.metres() - b.metres());
        arriving.dot(leaving) <= 0.0
            || arriving.perp_dot(leaving).abs() > 0.002 * (arriving + leaving).length()
    };
    geom::corners(ring).filter(is_bend).map(|[_, corner, _]| corner).collect()
}

/// An L inside each corner where two long walls of a room meet. A room whose walls are mostly small
/// steps, as in a cave, has none.
fn ticks(sheet: &MapSheet) -> Pen {
    let (plan, mut pen) = (sheet.plan, Pen::default());
    let sharp = libm::cos(LEAST_TURN.to_radians());
    let rooms = plan.spaces[sheet.level.spaces.clone()].iter().filter(|space| space.is_room());
    for ring in rooms.flat_map(|room| &room.rings) {
        let openings = ring.iter().filter(|&&edge| plan.twin(edge).is_some());
        let open: BTreeSet<Point> = openings.flat_map(|&edge| plan.ends(edge)).collect();
        let points: Vec<Point> = ring.iter().map(|&edge| plan.points[edge]).collect();
        let (corners, steps): (Vec<_>, Vec<_>) = geom::corners(&bends(&points))
            .filter(|&[a, b, c]| geom::turn(a, b, c) > 0 && !open.contains(&b))
            .map(|corner| corner.map(|point| sheet.point(point)))
            .partition(|&[a, b, c]| a.distance(b).min(b.distance(c)) >= LEAST_SIDE);
        if steps.len() > corners.len() {
            continue;
        }
        for [a, b, c] in corners {
            let (back, ahead) = ((a - b).normalize(), (c - b).normalize());
            if back.dot(ahead).abs() < sharp {
                pen.line(tick(b, back, ahead));
            }
        }
    }
    pen
}

/// Takes the directions of the two walls from the corner.
fn tick(corner: DVec2, back: DVec2, ahead: DVec2) -> [DVec2; 3] {
    let elbow = corner + (back + ahead) * 5.0 / back.perp_dot(ahead).abs();
    [elbow + back * 5.0, elbow, elbow + ahead * 5.0]
}
