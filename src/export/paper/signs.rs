//! Finds the signs for what stands on a level's floor.

use glam::DVec2;

use super::inks::Inks;
use super::sheet::MapSheet;
use super::sign::{Meaning, PaperSign};
use super::{PaperStyle, TILE};
use crate::base::geom::{Point, centroid};
use crate::stages::furnish::MarkerKind;
use crate::stages::sketch::Ground;

/// The gate, the entrance, the exit, the steps, the keys and the traps that are in a space.
pub(super) fn in_space(sheet: &MapSheet, space: usize) -> Vec<PaperSign> {
    let contents = &sheet.dungeon.contents;
    let mut signs = Vec::new();
    if space == sheet.plan.entrance {
        let start = sheet.place(contents.start.at);
        signs.push(PaperSign::between(
            Meaning::Entrance,
            [start - contents.facing, start + contents.facing],
            0.0,
        ));
    }
    let is_level = || {
        sheet.plan.spaces[space]
            .sectors
            .clone()
            .all(|sector| sheet.plan.sectors[sector].ground != Ground::Step)
    };
    if sheet.plan.spaces[space].has_tag("steps")
        && is_level()
        && let [one, other] = &sheet.plan.openings(space)[..]
    {
        signs.push(PaperSign::between(Meaning::Steps, [one.at, other.at].map(|end| sheet.place(end)), TILE));
    }
    if let Some(wall) =
        sheet.plan.gate.filter(|&wall| sheet.plan.sectors[sheet.plan.sector_of(wall)].space == space)
    {
        signs.push(PaperSign::between(
            Meaning::Gate,
            sheet.plan.ends(wall).map(|end| sheet.point(end)),
            1.9 * TILE,
        ));
    }
    for (_, marker) in contents.markers_in(space) {
        let mut sign = match (marker.kind, marker.lock) {
            (MarkerKind::Exit, _) => PaperSign::new(Meaning::Exit, sheet.place(marker.spot.at)),
            (MarkerKind::Trap, _) if !sheet.plan.sectors[marker.spot.sector].ground.is_walkable() => continue,
            (MarkerKind::Trap, _) => {
                // That on a door stands beside it, where it hides nothing.
                let door =
                    sheet.plan.doorway_at(marker.spot.sector).map(|door| sheet.plan.doorways[door].span);
                let aside = door
                    .map_or(DVec2::ZERO, |[from, to]| (to - from).normalize_or_zero().perp() * TILE / 2.0);
                PaperSign::new(Meaning::Trap(marker.trap), sheet.place(marker.spot.at) + aside)
            }
            (_, Some(lock)) => {
                PaperSign { number: lock + 1, ..PaperSign::new(Meaning::Key, sheet.place(marker.spot.at)) }
            }
            _ => continue,
        };
        // A sign is larger than what it stands for, so it may have to make way for another.
        let covers = |one: &PaperSign, other: &PaperSign| {
            (one.frame.middle - other.frame.middle).abs().cmplt(one.half_size() + other.half_size()).all()
        };
        while signs.iter().any(|other| covers(&sign, other)) {
            sign.frame.middle.y += 3.0;
        }
        signs.push(sign);
    }
    signs
}

fn of_sector(sheet: &MapSheet, sector: usize) -> Option<PaperSign> {
    let (plan, outline) = (sheet.plan, sheet.plan.outline(sector));
    let (meaning, half) = match plan.sectors[sector].ground {
        Ground::Doorway(_) => {
            let doorway = plan.doorway_at(sector)?;
            let (fitting, [from, to]) = (sheet.dungeon.contents.doors[doorway], plan.doorways[doorway].span);
            let span = if fitting.is_barred(&plan.doorways[doorway], from - (to - from).perp()) {
                [to, from]
            } else {
                [from, to]
            };
            let sign = PaperSign::between(Meaning::Door(fitting.kind), span.map(|end| sheet.place(end)), 0.0);
            return Some(PaperSign { number: fitting.lock.map_or(0, |lock| lock + 1), ..sign });
        }
        Ground::Pillar => (Meaning::Column, sheet.length(plan.column_radius(sector)).round().max(4.0)),
        Ground::Pit if sheet.dungeon.contents.has_lid(plan, sector) => {
            (Meaning::Lid, apart(sheet, outline).max(10.0) / 2.0)
        }
        Ground::Pit => (Meaning::Pit, apart(sheet, outline).max(10.0) / 2.0),
        Ground::UnderPit => (Meaning::UnderPit, apart(sheet, outline).max(10.0) / 2.0),
        Ground::Floor | Ground::Tread | Ground::Step => return None,
    };
    Some(PaperSign { half: DVec2::splat(half), ..PaperSign::new(meaning, sheet.place(centroid(outline))) })
}

/// How far apart the first two corners of an outline are drawn.
fn apart(sheet: &MapSheet, outline: &[Point]) -> f64 {
    sheet.point(outline[0]).distance(sheet.point(outline[1]))
}

pub(super) fn on_flights(sheet: &MapSheet) -> impl Iterator<Item = PaperSign> {
    sheet.flights.iter().map(|flight| {
        let meaning = if flight.is_down { Meaning::StairsDown } else { Meaning::StairsUp };
        let sign = PaperSign::between(
            meaning,
            flight.ends().map(|end| sheet.place(end)),
            apart(sheet, &flight.outline),
        );
        PaperSign { number: flight.leads_to(sheet.plan).unwrap_or(0), ..sign }
    })
}

pub(super) fn all(sheet: &MapSheet) -> impl Iterator<Item = PaperSign> {
    let in_spaces = sheet.level.spaces.clone().flat_map(|space| in_space(sheet, space));
    sheet.sectors().filter_map(|sector| of_sector(sheet, sector)).chain(on_flights(sheet)).chain(in_spaces)
}

pub(super) fn draw(sheet: &MapSheet, style: PaperStyle) -> String {
    // A sign of less than a pixel or two would only blur the floor.
    if style.zoom * TILE < 2.0 {
        return String::new();
    }
    let mut inks = Inks::default();
    all(sheet).for_each(|sign| inks.draw(sign));
    inks.svg()
}
