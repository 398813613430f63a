//! The way in from outside: a short passage or a flight up from the entrance, which ends at a shut gate.

use glam::DVec2;

use super::adit::{Adit, NARROWEST, quad};
use super::annex::Annex;
use super::site::{Site, Wall};
use crate::base::geom::{self, Bounds, Point, metres};
use crate::base::params::Note;
use crate::base::seed::Seed;
use crate::stages::sketch::{Ground, Label, Patch, Sketch, SpaceKind, Uid, WAY_IN};

/// The least length of a flight, in metres, and how many treads it has.
const FLIGHT: f64 = 3.6;
const TREADS: i32 = 11;
/// In millimetres.
const STEP: i32 = 170;
/// How many tiles of rock a gate has before it at least, if it is to count as facing out of the dungeon.
const OPEN_GROUND: f64 = 12.0;

/// `is_stair` says which kind it has to be, if the user minds.
pub(super) fn carve(site: &mut Site, is_stair: Option<bool>, seed: Seed) {
    let leads_out = |patch: &Patch| patch.ground == Ground::Tread && patch.height > 0;
    if site.sketch.patches.iter().any(leads_out) {
        return;
    }
    let own = |site: &Site| {
        Vec::from_iter(
            (0..site.sketch.patches.len())
                .filter(|&patch| site.sketch.patches[patch].space == site.sketch.entrance),
        )
    };
    let choose = |site: &Site| {
        let adits = adits(site, &own(site));
        let first =
            |length: f64| adits.iter().copied().find(|adit| adit.is_solid_to(site, adit.section(length)));
        let (stair, gate) =
            (|| Some((first(length(site, true))?, true)), |length| Some((first(length)?, false)));
        let near_gate = || gate(length(site, false));
        match (is_stair, site.sketch.is_buried.unwrap_or(seed.unit() < 0.5)) {
            (Some(true), _) => stair(),
            (Some(false), _) => gate(metres(site.cell) * OPEN_GROUND).or_else(near_gate),
            (None, true) => stair().or_else(near_gate),
            (None, false) => gate(metres(site.cell) * OPEN_GROUND).or_else(stair).or_else(near_gate),
        }
    };
    let found = choose(site).or_else(|| {
        site.flatten(own(site).into_iter(), NARROWEST);
        choose(site)
    });
    let found = found.or_else(|| {
        site.sketch.entrance =
            porch(site, own(site)[0])?.carve(site, Label::born(SpaceKind::Room, Uid::nth("porch", 0)));
        choose(site)
    });
    match found {
        Some((adit, is_stair)) => build(site, adit, is_stair),
        None => site.sketch.notes.push(Note {
            param: "play.way_in",
            text: "there is none, because no wall of the entrance has rock enough behind it".to_owned(),
        }),
    }
}

/// A new entrance for a level whose own is walled in, as near to the patch `inside` as there is open ground.
fn porch(site: &Site, inside: usize) -> Option<Annex> {
    let (Sketch { patches, spaces, arrival, .. }, cell) = (&site.sketch, metres(site.cell));
    if arrival.is_some() || spaces[site.sketch.entrance].tags.contains(&"set_piece") {
        return None;
    }
    let at = patches[inside].outline[0].metres();
    let is_open = |label: &Label| {
        !label.is_closed && !label.tags.contains(&"ending") && !label.tags.contains(&"unreachable")
    };
    let mut near = Vec::from_iter((0..patches.len()).filter(|&patch| is_open(&spaces[patches[patch].space])));
    near.sort_by_cached_key(|&patch| {
        (patches[patch].outline[0].metres().distance(at) / cell * 100.0).round() as i64
    });
    site.walls_of(near.into_iter()).filter_map(|wall| Adit::on_tile(site, wall, 0.0)).find_map(|adit| {
        let ([left, right], side) = (adit.section(cell), adit.outward.perp() * cell);
        let corners = |depth: f64| {
            [adit.mouth[0] - side, adit.mouth[1] + side].map(|end| Point::near(end + adit.outward * depth))
        };
        let [near, far] = [corners(cell), corners(4.0 * cell)];
        let porch = Annex { adit, neck: cell, outline: vec![right, left, near[0], far[0], far[1], near[1]] };
        let is_square = adit.outward.abs().min_element() == 0.0;
        (is_square && porch.fits(site) && adit.is_solid_to(site, adit.section(OPEN_GROUND * cell)))
            .then_some(porch)
    })
}

/// In metres, and in whole tiles.
fn length(site: &Site, is_stair: bool) -> f64 {
    let cell = metres(site.cell);
    if is_stair { (FLIGHT / cell).ceil() * cell } else { cell }
}

/// The places in the entrance's walls, the best first: behind whoever arrives, or across from the ways on.
fn adits(site: &Site, patches: &[usize]) -> Vec<Adit> {
    let edges = || patches.iter().flat_map(|&patch| geom::edges(&site.sketch.patches[patch].outline));
    let Bounds { min, max } = Bounds::of(edges().map(|edge| edge.0));
    let (middle, walls) =
        (min.metres().midpoint(max.metres()), Vec::from_iter(site.walls_of(patches.iter().copied())));
    let (at, facing) = site.sketch.arrival.map_or_else(
        || {
            // The normals of a closed outline cancel, so those of its walls point away from its openings.
            let side = |wall: &Wall| wall.ends[1].metres() - wall.ends[0].metres();
            (middle, Point::near(walls.iter().map(side).sum::<DVec2>()).metres().perp().normalize_or_zero())
        },
        |[at, toward]| (at.metres(), (toward.metres() - at.metres()).normalize_or_zero()),
    );
    let places = walls.iter().flat_map(|&wall| {
        let [from, to] = wall.ends.map(Point::metres);
        let nearest = (at - from).dot((to - from).normalize_or_zero());
        [nearest, 0.0, from.distance(to)]
            .into_iter()
            .filter_map(move |ahead| Adit::on_tile(site, wall, ahead))
    });
    let cost = |adit: &Adit| {
        let aside = adit.outward.perp_dot(adit.middle() - at).abs() / metres(site.cell);
        // Whole numbers, so that rounding decides no tie.
        ((adit.outward.dot(facing) + aside * 0.6) * 100.0).round() as i64
    };
    let mut adits = Vec::from_iter(places);
    adits.sort_by_key(cost);
    adits
}

fn build(site: &mut Site, adit: Adit, is_stair: bool) {
    let (space, length) = (site.sketch.spaces.len(), length(site, is_stair));
    let kind = if is_stair { SpaceKind::Stair } else { SpaceKind::Corridor };
    let theme = site.label(adit.wall).theme.clone();
    site.sketch.spaces.push(Label { theme, ..Label::born(kind, Uid::nth(WAY_IN, 0)).tagged(WAY_IN) });
    // From the gate inwards.
    let steps = if is_stair { TREADS } else { 1 };
    let depth = |step: i32| length * f64::from(step) / f64::from(steps);
    for step in (0..steps).rev() {
        let mut outline = quad(adit.section(depth(step)), adit.section(depth(step + 1))).to_vec();
        outline.rotate_left(2);
        let (ground, height) = if is_stair { (Ground::Tread, STEP * (step + 1)) } else { (Ground::Floor, 0) };
        site.add(Patch { height, ..Patch::dry(space, ground, outline) });
    }
    site.open(adit.wall, adit.section(0.0));
    let inside = [0.7, 2.0].map(|depth| Point::near(adit.middle() - adit.outward * depth));
    site.sketch.arrival.get_or_insert(inside);
}
