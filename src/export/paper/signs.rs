//! Finds the signs for what stands on a level's floor.

use glam::DVec2;

use super::inks::{Frame, Inks};
use super::sheet::Sheet;
use super::{Style, TILE};
use crate::furnish::MarkerKind;
use crate::geom::{Point, centroid};
use crate::sketch::{DoorKind, Ground};

/// In the order of the legend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Meaning {
    Entrance,
    Exit,
    Door(DoorKind),
    Key,
    Trap,
    StairsDown,
    StairsUp,
    /// A few, which a map shows without their height.
    Steps,
    Pit,
    UnderPit,
    Column,
    /// Only the legend has a sign for it. On the map it is part of the floor.
    Water,
}

#[derive(Clone, Copy)]
pub(super) struct Sign {
    pub meaning: Meaning,
    /// Its x axis runs across a door, away from the landing along a flight, and into the dungeon
    /// at the entrance.
    pub frame: Frame,
    /// How far it reaches along each of those axes, if the plan decides that.
    pub half: DVec2,
    /// A key's number, or the level that a flight leads to; 0 if it leads out.
    pub number: usize,
}

impl Sign {
    fn new(meaning: Meaning, middle: DVec2) -> Self {
        Self { meaning, frame: Frame { middle, x_axis: DVec2::X }, half: DVec2::ZERO, number: 0 }
    }

    fn between(meaning: Meaning, [from, to]: [DVec2; 2], width: f64) -> Self {
        let frame = Frame { middle: from.midpoint(to), x_axis: (to - from).normalize_or(DVec2::X) };
        Self { meaning, frame, half: DVec2::new(from.distance(to), width) / 2.0, number: 0 }
    }

    /// Half the box that a label has to keep off.
    pub fn half_size(&self) -> DVec2 {
        if self.meaning == Meaning::Key { DVec2::new(14.0, 6.0) } else { DVec2::splat(8.0) }
    }
}

/// The entrance, the exit, the steps, the keys and the traps that are in a space.
pub(super) fn in_space(sheet: &Sheet, space: usize) -> Vec<Sign> {
    let contents = &sheet.dungeon.contents;
    let mut signs = Vec::new();
    if space == sheet.plan.entrance {
        let start = sheet.place(contents.start.at);
        signs.push(Sign::between(Meaning::Entrance, [start - contents.facing, start + contents.facing], 0.0));
    }
    if sheet.plan.spaces[space].has_tag("steps")
        && let [one, other] = &sheet.plan.openings(space)[..]
    {
        signs.push(Sign::between(Meaning::Steps, [one.at, other.at].map(|end| sheet.place(end)), TILE));
    }
    for (_, marker) in contents.markers_in(space) {
        let mut sign = match (marker.kind, marker.lock) {
            (MarkerKind::Exit, _) => Sign::new(Meaning::Exit, sheet.place(marker.spot.at)),
            (MarkerKind::Trap, _) => {
                // That on a door stands beside it, where it hides nothing.
                let door =
                    sheet.plan.doorway_at(marker.spot.sector).map(|door| sheet.plan.doorways[door].span);
                let aside = door
                    .map_or(DVec2::ZERO, |[from, to]| (to - from).normalize_or_zero().perp() * TILE / 2.0);
                Sign::new(Meaning::Trap, sheet.place(marker.spot.at) + aside)
            }
            (_, Some(lock)) => {
                Sign { number: lock + 1, ..Sign::new(Meaning::Key, sheet.place(marker.spot.at)) }
            }
            _ => continue,
        };
        // A sign is larger than what it stands for, so it may have to make way for another.
        let covers = |one: &Sign, other: &Sign| {
            (one.frame.middle - other.frame.middle).abs().cmplt(one.half_size() + other.half_size()).all()
        };
        while signs.iter().any(|other| covers(&sign, other)) {
            sign.frame.middle.y += 3.0;
        }
        signs.push(sign);
    }
    signs
}

fn of_sector(sheet: &Sheet, sector: usize) -> Option<Sign> {
    let (plan, outline) = (sheet.plan, sheet.plan.outline(sector));
    let (meaning, half) = match plan.sectors[sector].ground {
        Ground::Doorway(_) => {
            let doorway = plan.doorway_at(sector)?;
            let (fitting, span) = (sheet.dungeon.contents.doors[doorway], plan.doorways[doorway].span);
            let sign = Sign::between(Meaning::Door(fitting.kind), span.map(|end| sheet.place(end)), 0.0);
            return Some(Sign { number: fitting.lock.map_or(0, |lock| lock + 1), ..sign });
        }
        Ground::Pillar => (Meaning::Column, sheet.length(plan.column_radius(sector)).round().max(4.0)),
        Ground::Pit => (Meaning::Pit, apart(sheet, outline).max(10.0) / 2.0),
        Ground::UnderPit => (Meaning::UnderPit, apart(sheet, outline).max(10.0) / 2.0),
        Ground::Floor | Ground::Tread(_) => return None,
    };
    Some(Sign { half: DVec2::splat(half), ..Sign::new(meaning, sheet.place(centroid(outline))) })
}

/// How far apart the first two corners of an outline are drawn.
fn apart(sheet: &Sheet, outline: &[Point]) -> f64 {
    sheet.point(outline[0]).distance(sheet.point(outline[1]))
}

pub(super) fn on_flights(sheet: &Sheet) -> impl Iterator<Item = Sign> {
    sheet.flights.iter().map(|flight| {
        let meaning = if flight.is_down { Meaning::StairsDown } else { Meaning::StairsUp };
        let sign =
            Sign::between(meaning, flight.ends().map(|end| sheet.place(end)), apart(sheet, &flight.outline));
        Sign { number: flight.leads_to(sheet.plan).unwrap_or(0), ..sign }
    })
}

pub(super) fn all(sheet: &Sheet) -> impl Iterator<Item = Sign> {
    let in_spaces = sheet.level.spaces.clone().flat_map(|space| in_space(sheet, space));
    sheet.sectors().filter_map(|sector| of_sector(sheet, sector)).chain(on_flights(sheet)).chain(in_spaces)
}

pub(super) fn draw(sheet: &Sheet, style: Style) -> String {
    // A sign of less than a pixel or two would only blur the floor.
    if style.zoom * TILE < 2.0 {
        return String::new();
    }
    let mut inks = Inks::default();
    all(sheet).for_each(|sign| inks.draw(sign));
    inks.svg()
}
