//! Props that were put by hand come first, and those that were rolled give way to them.
//!
//! One that was put by hand may stand in a lane, if a route is left all round it.

use glam::DVec2;

use super::floor::Floor;
use super::{Prop, lanes};
use crate::base::geom::Point;
use crate::stages::furnish::shape::Footprint;
use crate::stages::furnish::{Contents, MarkerKind};
use crate::stages::plan::Plan;
use crate::stages::sketch::Ground;
use crate::stages::walk::Spot;
use crate::theme::props::PropKind;

/// The floor that is left round such a prop, in metres.
const MOAT: f64 = 1.2;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Standing {
    Rolled,
    ByHand,
    /// By hand, and in a lane.
    InALane,
}

impl Floor<'_> {
    /// The prop, and how it would stand, if it can when it is asked for.
    pub fn allow(&mut self, kind: &PropKind, at: DVec2, along: DVec2) -> Option<(Prop, Standing)> {
        if let Some(prop) = self.fit(kind, at, along, 0.0) {
            return Some((prop, Standing::ByHand));
        }
        let (shape, moat) = (Footprint::of(kind, at, along), if kind.blocks() { MOAT } else { 0.0 });
        let lanes = std::mem::take(&mut self.kept);
        let prop = self.fit(kind, at, along, moat);
        self.kept = lanes;
        let special = self
            .sectors
            .iter()
            .map(|&sector| &self.plan.sectors[sector])
            .filter(|it| !matches!(it.ground, Ground::Floor | Ground::Step));
        let edges = special
            .flat_map(|sector| sector.edges.clone())
            .map(|edge| Footprint::line(self.plan.ends(edge).map(Point::metres), 0.0));
        prop.filter(|_| !edges.chain(self.rims.iter().copied()).any(|rim| shape.is_within(moat, &rim)))
            .map(|prop| (prop, Standing::InALane))
    }

    fn admit(&mut self, prop: &Prop) -> Option<Standing> {
        let kind = &self.library[prop.kind];
        let (prop, standing) = self.allow(kind, prop.at, prop.along)?;
        self.put(Some(prop));
        let has_moat = standing == Standing::InALane && kind.blocks();
        self.kept.extend(
            has_moat.then(|| Footprint::new(prop.at, prop.along, kind.footprint.0, kind.footprint.1 + MOAT)),
        );
        Some(standing)
    }
}

/// How each of a room's props stands from now on, if it can stay.
pub(super) fn settle(
    plan: &Plan,
    contents: &Contents,
    room: usize,
    standings: &[Standing],
) -> Vec<Option<Standing>> {
    let (mut floor, props) = (lanes::clear(plan, contents, room).0, &contents.spaces[room].props);
    let mut settled = vec![None; props.len()];
    for index in (0..props.len()).filter(|&index| standings[index] != Standing::Rolled) {
        // The moat of one before it is no lane to stand in.
        let shape = Footprint::of(&contents.library[props[index].kind], props[index].at, props[index].along);
        let crowds = |other: usize| {
            let kinds = [index, other].map(|prop| &contents.library[props[prop].kind]);
            settled[other] == Some(Standing::InALane)
                && kinds.iter().all(|kind| kind.blocks())
                && shape.is_within(MOAT, &Footprint::of(kinds[1], props[other].at, props[other].along))
        };
        settled[index] = (!(0..index).any(crowds)).then(|| floor.admit(&props[index])).flatten();
    }
    for (index, prop) in props.iter().enumerate().filter(|&(index, _)| standings[index] == Standing::Rolled) {
        let kind = &contents.library[prop.kind];
        let has_room = floor.has_room(kind, &Footprint::of(kind, prop.at, prop.along), 0.0);
        settled[index] = floor.put(has_room.then_some(*prop)).then_some(Standing::Rolled);
    }
    settled
}

/// Moves the room's centre, its markers and the start from under a prop that stands in a lane, into its moat.
pub(super) fn step_aside(plan: &Plan, contents: &mut Contents, room: usize, prop: Prop) {
    let kind = &contents.library[prop.kind];
    let (shape, reach) = (Footprint::of(kind, prop.at, prop.along), kind.half() + MOAT / 2.0);
    let around =
        [DVec2::Y, DVec2::X, DVec2::NEG_X, DVec2::NEG_Y].map(|way| prop.at + prop.along.rotate(way * reach));
    let spot_at = |at: DVec2| {
        plan.sectors_at(Point::near(at))
            .find(|&sector| plan.sectors[sector].space == room)
            .map(|sector| Spot { sector, at })
    };
    let mut places = around.into_iter().filter_map(spot_at).collect::<Vec<_>>().into_iter().cycle();

    let mut shift = |spot: &mut Spot| {
        if plan.sectors[spot.sector].space == room
            && shape.is_within(MOAT / 2.0 - 0.05, &Footprint::disc(spot.at, 0.0))
        {
            *spot = places.next().unwrap_or(*spot);
        }
    };
    for marker in &mut contents.markers {
        shift(&mut marker.spot);
        if marker.kind == MarkerKind::Exit {
            contents.exit = marker.spot;
        }
    }
    shift(&mut contents.start);

    shift(&mut contents.spaces[room].centre);
}
