//! The outline of a hub: its mouths, and the walls in the wedges between them.

use std::f64::consts::{PI, TAU};

use glam::DVec2;

use super::fit::{End, Fit, rim};
use super::{HubWalls, Network, SLIVER};
use crate::base::geom::{Point, angle_of, edges, heading};
use crate::stages::sketch::ROCK;

pub(super) fn of(network: &Network, fit: &Fit, hub: usize) -> Vec<Point> {
    let (centre, radius) = (network.hubs[hub].at, fit.radii[hub]);
    let facet = match network.hubs[hub].walls() {
        Some(HubWalls::Given(corners)) => return with_mouths(network, fit, hub, corners),
        Some(HubWalls::Round { facet, .. }) => Some(facet.to_radians()),
        None => None,
    };
    let on_circle = |angle| Point::near(centre + heading(angle) * radius);
    let mut outline = Vec::new();
    if let (Some(facet), true) = (facet, fit.around[hub].is_empty()) {
        outline.extend(steps(0.0, TAU, facet).chain([TAU]).map(on_circle));
    }
    for (end, next) in edges(&fit.around[hub]) {
        let (end, next) = (&fit.ends[end], &fit.ends[next]);
        outline.extend(end.section(network, end.mouth));
        let Some(facet) = facet else {
            outline.extend(behind_bend(network, end, next));
            continue;
        };
        let half = network.corridor_width / 2.0;
        let mouth_angle = libm::asin((half / radius).min(1.0));
        let (from, arc) = (end.angle + mouth_angle, end.wedge - 2.0 * mouth_angle);
        if arc * radius >= ROCK {
            let set_back = |end: &End| end.mouth > rim(radius, half) + SLIVER;
            outline.extend(set_back(end).then(|| on_circle(from)));
            outline.extend(steps(from, arc, facet).map(on_circle));
            outline.extend(set_back(next).then(|| on_circle(from + arc)));
        }
    }
    outline
}

/// Puts each mouth between the corners of its wall.
fn with_mouths(network: &Network, fit: &Fit, hub: usize, corners: &[DVec2]) -> Vec<Point> {
    let centre = network.hubs[hub].at;
    let mouths = fit.around[hub].iter().flat_map(|&end| fit.ends[end].section(network, fit.ends[end].mouth));
    let mut outline: Vec<Point> =
        corners.iter().map(|&corner| Point::near(centre + corner)).chain(mouths).collect();
    outline.sort_by(|a, b| angle_of(a.metres() - centre).total_cmp(&angle_of(b.metres() - centre)));
    outline
}

/// The angles strictly inside an arc that cut it into equal steps of at most `longest`.
fn steps(from: f64, arc: f64, longest: f64) -> impl Iterator<Item = f64> {
    let count = (arc / longest - 1e-9).ceil() as i32;
    (1..count).map(move |step| from + arc * f64::from(step) / f64::from(count))
}

/// The corners on the outside of a bend, on the lines of its two walls.
fn behind_bend(network: &Network, end: &End, next: &End) -> Vec<Point> {
    let half = network.corridor_width / 2.0;
    let both = |back: f64| vec![end.section(network, -back)[1], next.section(network, -back)[0]];
    let bend = end.wedge - PI;
    match end.wedge.to_degrees() {
        ..=186.0 => Vec::new(),
        // A little over 270, so that rounding treats every right angle alike.
        ..=270.001 => vec![end.section(network, -half * libm::tan(bend / 2.0))[1]],
        ..=281.0 => both(half * libm::tan(bend / 4.0)),
        _ => both(half),
    }
}
