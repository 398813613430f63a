//! Furnishes a room. Each piece comes in at a density of its own and is placed after those that
//! came in before it, so a higher density only adds.

use glam::DVec2;

use super::floor::Floor;
use super::{Prop, lanes};
use crate::base::geom::{self, heading};
use crate::base::seed::{Seed, Stream};
use crate::stages::furnish::{Contents, MarkerKind};
use crate::stages::plan::Plan;
use crate::stages::sketch::Axis;
use crate::stages::walk::Spot;
use crate::theme::furnishing::{Placement, SetItem};
use crate::theme::props::Bulk;
use crate::theme::props::{PropId, PropKind};
use crate::theme::{Make, ThemeId};

/// The room that the counts in the sets are meant for, in square metres.
const USUAL_AREA: f64 = 60.0;
/// The most times that those counts are multiplied, which bounds the work on one room.
const MOST_SCALE: f64 = 16.0;
/// Any room of this many square metres has pillars.
const NEEDS_PILLARS: f64 = 150.0;
/// And one of this many has groups of furniture on its open floor.
const NEEDS_GROUPS: f64 = 110.0;

pub(super) struct RoomFloor<'a> {
    pub floor: Floor<'a>,
    pub mouths: Vec<Spot>,
    pub centre: DVec2,
    pub area: f64,
    pub theme: ThemeId,
    pub make: Make,
    pub pillar: &'a PropKind,
    /// The way that one looks in it: to its head, or along its longest wall.
    pub axis: DVec2,
    /// Set if the layout has planned that.
    pub planned: Option<Axis>,
    /// The middle of its dais, to which the axis leads.
    pub dais: Option<DVec2>,
}

impl<'a> RoomFloor<'a> {
    /// With its lanes, and its chests.
    fn new(plan: &'a Plan, contents: &'a Contents, space: usize) -> Self {
        let (furnished, (floor, mouths)) = (&contents.spaces[space], lanes::clear(plan, contents, space));
        let area: f64 =
            plan.spaces[space].sectors.clone().map(|sector| geom::area(plan.outline(sector))).sum();
        let longest = floor.walls.iter().max_by(|a, b| a.line.half.x.total_cmp(&b.line.half.x));
        let (planned, library) = (plan.spaces[space].label.axis, &*contents.library);
        let axis = planned
            .map(|axis| axis.way(DVec2::Y))
            .or(plan.spaces[space].label.dais.map(|(_, way)| way.as_dvec2()))
            .or(longest.map(|wall| wall.line.along))
            .unwrap_or(DVec2::X);
        let (make, pillar) =
            (library[furnished.theme].architecture.make(), library.pillar_of(furnished.theme));
        let mut room = Self {
            floor,
            mouths,
            centre: furnished.centre.at,
            area,
            theme: furnished.theme,
            make,
            pillar,
            axis,
            planned,
            dais: plan.spaces[space].label.dais.map(|(middle, _)| middle.metres()),
        };
        for (_, marker) in
            contents.markers_in(space).filter(|(_, marker)| marker.kind == MarkerKind::Treasure)
        {
            room.hoard(marker.spot.at, marker.rank > Some(1));
        }
        room
    }
}

/// Furnishes the first of some `twins` so that all can be alike, and gives the props of `space`, which is one of them.
pub(super) fn furnish(
    plan: &Plan,
    contents: &Contents,
    (space, twins): (usize, &[usize]),
    clutter: &[&PropKind],
    density: f64,
    seed: Seed,
) -> Vec<Prop> {
    let (mut first, mut own) = (RoomFloor::new(plan, contents, twins[0]), None);
    for &twin in &twins[1..] {
        let other = RoomFloor::new(plan, contents, twin);
        let Some((from, to)) = other.planned.zip(first.planned) else { continue };
        first.floor.heed(&other.floor, from, to);
        own = own.or((twin == space).then_some((other.floor, to, from)));
    }
    let chests = first.floor.props.len();
    arrange(&mut first, contents, twins[0], clutter, density, seed);
    let Some((mut floor, from, to)) = own else { return first.floor.props };
    for prop in &first.floor.props[chests..] {
        floor.put(floor.counterpart(prop, from, to));
    }
    floor.props
}

fn arrange(
    room: &mut RoomFloor,
    contents: &Contents,
    space: usize,
    clutter: &[&PropKind],
    density: f64,
    seed: Seed,
) {
    let (furnished, library, area) = (&contents.spaces[space], &*contents.library, room.area);
    let architecture = library[furnished.theme].architecture;
    let (pillars, strewn) = (
        SetItem::plain(Placement::Pillars, 1.0, 0.05),
        SetItem::plain(Placement::Strewn, if room.make == Make::Built { 4.0 } else { 7.0 }, 0.2),
    );
    let (theme, purpose) = (furnished.theme, furnished.purpose.map(|purpose| purpose.name.as_str()));
    let (art, set) = (library.art(theme), library.art(theme).set_for(purpose));
    let lacks_pillars = area >= NEEDS_PILLARS && set.iter().all(|piece| piece.at != Placement::Pillars);
    let is_drowned = |&kind: &PropId| {
        architecture.flooded
            && (library.prop(theme, kind).bulk == Bulk::Flat
                || matches!(kind, PropId::CAMPFIRE | PropId::BEDROLL))
    };
    let suits = |piece: &&SetItem| piece.only.is_empty() || piece.only.contains(&room.make);
    let lacks_focus = (room.dais.is_some() || area >= NEEDS_PILLARS)
        && set.iter().filter(suits).all(|piece| piece.at != Placement::Head);
    let more =
        [("focus", lacks_focus), ("crystals", furnished.has_crystals), ("groups", area >= NEEDS_GROUPS)];
    let more = more.into_iter().filter(|&(_, is_due)| is_due).flat_map(|(name, _)| art.set_for(Some(name)));
    let pieces = set
        .iter()
        .chain([&strewn])
        .chain(lacks_pillars.then_some(&pillars))
        .chain(more)
        .chain(art.rules_for(purpose))
        .filter(suits);
    let pieces = Vec::from_iter(pieces.filter(|piece| !piece.props.iter().any(is_drowned)));
    let (scale, mut wishes) = ((area / USUAL_AREA).min(MOST_SCALE), Vec::with_capacity(16));
    for (index, piece) in pieces.into_iter().enumerate() {
        if piece.chance < 1.0 && seed.child("chance").nth(index).unit() >= piece.chance {
            continue;
        }
        let times = match piece.at {
            Placement::Head | Placement::Centre | Placement::Rows | Placement::Pillars => 1.0,
            Placement::Wall | Placement::Corner | Placement::Group => piece.times * scale.sqrt(),
            Placement::Open | Placement::Strewn => piece.times * (scale + scale.sqrt()) / 2.0,
        };
        let times = if piece.times == 0.0 { 1 } else { times.round() as usize };
        let comes_at = |time: usize| piece.from + (1.0 - piece.from) * time as f64 / times as f64;
        wishes.extend(
            (0..times)
                .map(|time| (comes_at(time), piece, seed.nth(index).nth(time)))
                .take_while(|wish| wish.0 < density),
        );
    }
    wishes.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut own = Vec::new();
    for (_, piece, seed) in wishes {
        own.clear();
        // What hangs is of no use in a heap or in rows.
        let may_be = |&(index, kind): &(usize, &PropKind)| match kind.bulk {
            Bulk::Hung => piece.at == Placement::Wall || piece.at == Placement::Head && index > 0,
            Bulk::Overhead => piece.at == Placement::Open,
            _ => true,
        };
        let named =
            piece.props.iter().filter(|&&kind| !art.is_ruled(kind)).map(|&kind| library.prop(theme, kind));
        own.extend(named.enumerate().filter(may_be).map(|(_, kind)| kind));
        if piece.at == Placement::Head && own.first().is_some_and(|first| !first.stands()) {
            continue;
        }
        let kinds = if piece.props.is_empty() { clutter } else { &own };
        room.grant(piece, kinds, scale, &mut seed.stream());
    }
    let fallen: &[PropId] = match room.make {
        Make::Built => &[PropId::RUBBLE, PropId::FALLEN, PropId::RUBBLE, PropId::STUMP],
        _ => &[PropId::RUBBLE, PropId::BOULDER],
    };
    let (ruin, mut random) =
        (contents.ruin[room.floor.plan.spaces[space].level], seed.child("ruin").stream());
    for _ in 0..(ruin * ruin.sqrt() * 4.5 * (scale + scale.sqrt()) + random.unit()) as usize {
        let kind = fallen[random.below(fallen.len())];
        if !art.is_ruled(kind) {
            room.strew(library.prop(theme, kind), &mut random);
        }
    }
}

impl RoomFloor<'_> {
    fn grant(&mut self, piece: &SetItem, kinds: &[&PropKind], scale: f64, random: &mut Stream) {
        let run = (piece.run * scale.sqrt().clamp(1.0, 1.7)) as usize;
        match (piece.at, kinds.get(random.below(kinds.len()))) {
            (Placement::Pillars, _) => self.pillars(random),
            (_, None) => {}
            (Placement::Head, _) => self.head(kinds[0], &kinds[1..]),
            (Placement::Centre, _) => self.rug(),
            (Placement::Corner, _) => self.heap(kinds, run, random),
            (Placement::Wall, Some(&kind)) => {
                let first = self.floor.props.len();
                self.line_wall(
                    kind,
                    if self.planned.is_some() { run.div_ceil(2) } else { run },
                    piece.gap,
                    random,
                );
                self.mirror(first);
            }
            (Placement::Rows, Some(&kind)) => {
                self.rows(kind, (piece.run * scale.max(1.0)) as usize, piece.gap)
            }
            (Placement::Group, _) => self.group(kinds, random),
            (Placement::Open, Some(&kind)) => self.stand_free(kind, random),
            (Placement::Strewn, Some(&kind)) => self.strew(kind, random),
        }
    }

    /// Repeats the props from the `first` on across a planned axis.
    fn mirror(&mut self, first: usize) {
        let Some(axis) = self.planned else { return };
        for index in first..self.floor.props.len() {
            self.floor.put(self.floor.counterpart(&self.floor.props[index], axis, axis.mirrored()));
        }
    }

    /// A chest that faces a treasure's marker, by preference from the side of the nearest wall. For the least
    /// treasure, and where lanes leave no room for one, coins lie there.
    fn hoard(&mut self, marker: DVec2, has_chest: bool) {
        let back = self.nearest_wall(marker).map_or(DVec2::X, |wall| -wall.line.along.perp());
        let turns =
            [0.0, 2.0, -2.0, 4.0, 1.0, -1.0, 3.0, -3.0].map(|eighths| eighths * std::f64::consts::FRAC_PI_4);
        let beside = |kind, distances: [f64; 3]| {
            distances.into_iter().flat_map(|distance| turns.map(|turn| (distance, turn))).find_map(
                |(distance, turn)| {
                    let away = back.rotate(heading(turn));
                    let kind =
                        Some(self.floor.library.prop(self.theme, kind)).filter(|kind| kind.stands())?;
                    self.floor.fit(kind, marker + away * distance, away.perp(), 0.0)
                },
            )
        };
        let chest = has_chest.then(|| beside(PropId::CHEST, [0.9, 1.4, 2.0])).flatten();
        let found = chest
            .or_else(|| beside(PropId::COINS, [0.0, 0.9, 1.8]))
            .or_else(|| beside(PropId::COINS, [0.45, 1.35, 2.05]));
        self.floor.put(found);
    }
}
