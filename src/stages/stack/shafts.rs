//! Joins the stairs that a map drew to a level that another layout drew. The lower level moves as
//! little as it must for those flights to lie in rock, and a tunnel leads from each.

use glam::{DVec2, IVec2};

use super::adit::NARROWEST;
use super::site::Site;
use super::tunnel::{Length, Prospect};
use crate::base::geom::{Bounds, Point};
use crate::base::params::Note;
use crate::stages::sketch::{Ground, Label, Patch, Shaft, Sketch, SpaceKind};

/// How many places in rock are tried for one where the first tunnel is short.
const TRIES: usize = 400;
/// The most places along each side of a ring around the level's first place.
const PLACES: i32 = 48;

/// Those between two levels.
pub(super) fn between(upper: &Sketch, lower: &Sketch) -> Vec<Shaft> {
    let down = upper.shafts.iter().filter(|shaft| shaft.leads_down);
    down.chain(lower.shafts.iter().filter(|shaft| !shaft.leads_down)).cloned().collect()
}

fn moved(Bounds { min, max }: Bounds, by: IVec2) -> Bounds {
    Bounds { min: min + Point::new(by.x, by.y), max: max + Point::new(by.x, by.y) }
}

/// The flight with the landing that it lacks.
fn whole(shaft: &Shaft) -> Bounds {
    Bounds::of([shaft.flight, shaft.beyond].into_iter().flat_map(Bounds::outline))
}

fn landing(site: &Site, tile: Bounds) -> IVec2 {
    site.tile_at(tile.min.metres().midpoint(tile.max.metres()))
}

/// By how many tiles the lower level has to move.
pub(super) fn shift(upper: &Site, lower: &Site) -> IVec2 {
    let shafts = between(&upper.sketch, &lower.sketch);
    let Some(first) = shafts.first() else { return IVec2::ZERO };
    // The level that a shaft ends on, and how far the shaft moves against it.
    let far_end = |shaft: &Shaft, by: IVec2| {
        if shaft.leads_down { (lower, -by * lower.cell) } else { (upper, by * upper.cell) }
    };
    let is_in_rock = |&by: &IVec2| {
        shafts.iter().all(|shaft| {
            let (site, by) = far_end(shaft, by);
            site.is_solid(&moved(whole(shaft), by).outline())
        })
    };
    let mut prospect = Prospect::new(far_end(first, IVec2::ZERO).0);
    let is_near = |&by: &IVec2| {
        let (site, by) = far_end(first, by);
        let landing = landing(site, moved(first.beyond, by));
        prospect.tunnel(landing, moved(first.flight, by), Length::Short).is_some()
    };
    // Far enough out, the levels no longer lie over each other at all.
    let both = Bounds::of([upper, lower].into_iter().flat_map(|site| site.sketch.bounds().outline()));
    let furthest = (both.max.x - both.min.x).max(both.max.z - both.min.z) / upper.cell + PLACES;
    let rings = std::iter::successors(Some(0), |&out| (out < furthest).then_some(out + 1 + out / PLACES));
    let places = rings.flat_map(|out: i32| {
        let along = (0..=out).step_by(1 + (out / PLACES) as usize).flat_map(|along| [along, -along]);
        along.flat_map(move |along| {
            [(along, -out), (out, along), (-along, out), (-out, -along)].map(IVec2::from)
        })
    });
    let mut in_rock = places.filter(is_in_rock).take(TRIES).peekable();
    let nearest = in_rock.peek().copied();
    in_rock.find(is_near).or(nearest).unwrap_or_default()
}

/// Digs the tunnels, and gives the foot of each stair that one can walk to.
pub(super) fn join(upper: &mut Site, lower: &mut Site) -> Vec<DVec2> {
    let (shafts, mut feet) = (between(&upper.sketch, &lower.sketch), Vec::new());
    for shaft in &shafts {
        if shaft.leads_down { &mut *lower } else { &mut *upper }.reserve(whole(shaft));
    }
    for shaft in &shafts {
        let site = if shaft.leads_down { &mut *lower } else { &mut *upper };
        site.release(whole(shaft));
        let is_dug = dig(site, shaft);
        site.reserve(shaft.flight);
        if !is_dug {
            let text = "stairs that the map has find no way through the rock of the next level".to_owned();
            if shaft.leads_down { &mut *upper } else { &mut *lower }
                .sketch
                .notes
                .push(Note { param: "map.file", text });
        } else if shaft.is_reached {
            feet.push(if shaft.leads_down { shaft.beyond } else { shaft.flight }.min.metres());
        }
    }
    feet
}

fn dig(site: &mut Site, shaft: &Shaft) -> bool {
    let tile = landing(site, shaft.beyond);
    let find = |site: &Site| {
        let (lengths, mut prospect) = ([Length::Short, Length::Any, Length::HeadOn], Prospect::new(site));
        lengths.into_iter().find_map(|length| prospect.tunnel(tile, shaft.flight, length))
    };
    if !site.is_solid(&whole(shaft).outline()) {
        return false;
    }
    let found = find(site).or_else(|| {
        site.flatten_walls(NARROWEST);
        find(site)
    });
    let (Some(tunnel), [top, .., foot]) = (found, &shaft.treads[..]) else { return false };
    let theme = tunnel.label(site).theme.clone();
    tunnel.carve(site, shaft.uid.word());
    // A flight with walls of its own is narrower than its landing.
    let end =
        if shaft.leads_down { [foot.outline[3], foot.outline[2]] } else { [top.outline[1], top.outline[0]] };
    let is_landing =
        |patch: &&mut Patch| patch.ground == Ground::Floor && patch.outline == shaft.beyond.outline();
    if let Some(Patch { outline, .. }) = site.sketch.patches.iter_mut().rev().find(is_landing) {
        let holds = |&side: &usize| {
            let edge = Bounds::of([outline[side], outline[(side + 1) % 4]]);
            end.iter().all(|&corner| edge.meets(Bounds::of([corner])))
        };
        if let Some(side) = (0..4).find(holds) {
            let inner: Vec<Point> = end.into_iter().filter(|corner| !outline.contains(corner)).collect();
            outline.splice(side + 1..side + 1, inner);
        }
    }
    if !shaft.leads_down {
        let space = site.sketch.spaces.len();
        site.sketch.spaces.push(Label { theme, ..Label::born(SpaceKind::Stair, shaft.uid) });
        shaft.treads.iter().for_each(|tread| site.add(Patch { space, ..tread.clone() }));
    }
    true
}
