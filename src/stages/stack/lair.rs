//! A cave lies too open for any large chamber to be locked, so its climax gets a lair: one more chamber, dug
//! behind a door at its far end.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::DVec2;

use super::adit::Adit;
use super::annex::Annex;
use super::site::Site;
use crate::base::geom::{self, Point, heading, metres};
use crate::base::seed::Seed;
use crate::stages::sketch::{Label, Patch, SpaceKind, Uid};

/// Its radius as a share of the level's shorter side, and the least and the greatest in tiles.
const SHARE: f64 = 0.15;
const RADII: [f64; 2] = [2.5, 8.0];
/// How far its wall strays from a circle, as a share of the radius.
const BULGE: f64 = 0.22;
/// The lengths that its neck is tried at, in tiles.
const NECKS: [f64; 3] = [2.0, 4.0, 7.0];
/// How many patches are tried, the furthest first.
const TRIES: usize = 80;

/// `arrival` is where one comes to the level.
pub(super) fn dig(site: &mut Site, arrival: DVec2, seed: Seed) {
    let (cell, size) = (metres(site.cell), site.drawn.max.metres() - site.drawn.min.metres());
    let radius = (size.min_element() / cell * SHARE).clamp(RADII[0], RADII[1]).round() * cell;
    let is_drawn = |patch: &Patch| site.sketch.spaces[patch.space].kind == SpaceKind::Room;
    let far = |patch: &Patch| -(geom::centroid(&patch.outline).distance(arrival) / cell * 100.0) as i64;
    let mut patches = Vec::from_iter(
        (0..)
            .zip(&site.sketch.patches)
            .filter(|(_, patch)| is_drawn(patch))
            .map(|(index, patch)| (far(patch), index)),
    );
    patches.sort_unstable();
    let walls = site.walls_of(patches.into_iter().take(TRIES).map(|(_, patch)| patch));
    let mut adits = walls.filter_map(|wall| {
        Adit::on_tile(site, wall, wall.ends[0].metres().distance(wall.ends[1].metres()) / 2.0)
    });
    let fit = |adit: Adit, neck: f64| {
        Some(Annex { adit, neck, outline: outline(&adit, neck, radius, seed) }).filter(|lair| lair.fits(site))
    };
    let found = adits.find_map(|adit| NECKS.into_iter().find_map(|tiles| fit(adit, tiles * cell)));
    drop(adits);
    if let Some(lair) = found {
        lair.carve(
            site,
            Label { is_closed: true, ..Label::born(SpaceKind::Room, Uid::nth("lair", 0)).tagged("ending") },
        );
    }
}

/// A wavy circle that starts with the end of the neck.
fn outline(adit: &Adit, neck: f64, radius: f64, seed: Seed) -> Vec<Point> {
    let ([left, right], width) = (adit.section(neck), adit.mouth[0].distance(adit.mouth[1]));
    let (middle, facets) =
        (adit.middle() + adit.outward * (neck + radius), (TAU * radius / width * 1.3).round());
    let corner = |step: u32| {
        let way = heading(TAU * f64::from(step) / facets);
        // It is true to the circle near the neck.
        let sway = seed.noise(way * 1.7 + 0.37) * BULGE * 1.5 * ((1.0 - way.x) * FRAC_PI_2).min(1.0);
        Point::near(middle - adit.outward.rotate(way) * radius * (1.0 + sway))
    };
    [right, left].into_iter().chain((2..facets as u32 - 1).map(corner)).collect()
}
