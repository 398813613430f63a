//! The ways out of a space.

use std::f64::consts::FRAC_PI_4;

use glam::DVec2;

use super::Plan;
use crate::base::geom::{Point, angle_of};
use crate::stages::sketch::Ground;

/// An unbroken stretch of a space's border that opens on one other space.
#[derive(Clone, Debug)]
pub(crate) struct Opening {
    /// Its middle, in metres.
    pub at: DVec2,
    pub outward: DVec2,
    /// The space behind it.
    pub to: usize,
    /// The doorway that guards it, if any.
    pub doorway: Option<usize>,
}

impl Opening {
    pub fn compass(&self) -> &'static str {
        const NAMES: [&str; 8] =
            ["east", "south-east", "south", "south-west", "west", "north-west", "north", "north-east"];
        NAMES[((angle_of(self.outward) / FRAC_PI_4).round() as i32).rem_euclid(8) as usize]
    }
}

impl Plan {
    /// Clockwise around the outline, then around any holes.
    pub fn openings(&self, space: usize) -> Vec<Opening> {
        let behind = |edge: usize| self.across(edge).map(|sector| self.sectors[sector].space);
        let continues = |edge: usize, next: usize| behind(edge) == behind(next) && !self.starts_at_rock(next);
        let mut openings = Vec::new();
        for ring in &self.spaces[space].rings {
            // Start at a change, so that no opening is cut in two.
            let start = (1..ring.len()).find(|&index| !continues(ring[index - 1], ring[index])).unwrap_or(0);
            let ring = [&ring[start..], &ring[..start]].concat();
            for run in ring.chunk_by(|&a, &b| continues(a, b)) {
                let middle = run[run.len() / 2];
                let Some(near) = self.across(middle) else { continue };
                let [from, to] = [self.points[run[0]], self.ends(run[run.len() - 1])[1]].map(Point::metres);
                let guards = |&doorway: &usize| self.doorways[doorway].between.contains(&space);
                let [_, stub] = self.past_steps([self.sector_of(middle), near]);
                let sectors = std::iter::once(near).chain(self.neighbours(stub));
                openings.push(Opening {
                    at: (from + to) / 2.0,
                    outward: -(to - from).perp().normalize_or(DVec2::X),
                    to: self.sectors[near].space,
                    doorway: sectors.filter_map(|sector| self.doorway_at(sector)).find(guards),
                });
            }
        }
        openings
    }

    /// Goes from one sector into the next, and on to the end of that stretch if steps have cut it up. Gives the last two.
    pub(super) fn past_steps(&self, [mut last, mut at]: [usize; 2]) -> [usize; 2] {
        loop {
            let mut onward = self.neighbours(at).filter(|&next| next != last);
            let (Some(next), None) = (onward.next(), onward.next()) else { return [last, at] };
            let is_cut = matches!(
                [at, next].map(|sector| self.sectors[sector].ground),
                [Ground::Floor | Ground::Step, Ground::Step] | [Ground::Step, Ground::Floor]
            );
            if !is_cut
                || self.sectors[next].space != self.sectors[at].space
                || self.spaces[self.sectors[at].space].is_room()
            {
                return [last, at];
            }
            (last, at) = (at, next);
        }
    }

    /// Whether a space is a room with one opening, other than the entrance.
    pub fn is_dead_end(&self, space: usize) -> bool {
        self.spaces[space].is_room() && space != self.entrance && self.openings(space).len() == 1
    }

    /// Whether any wall has a corner where `edge` starts.
    fn starts_at_rock(&self, edge: usize) -> bool {
        let mut at = edge;
        while let Some(twin) = self.twin(at) {
            at = self.next(twin);
            if at == edge {
                return false;
            }
        }
        true
    }

    /// For each space, the two spaces that it joins if it is a passage that does not branch.
    pub fn passages(&self) -> Vec<Option<[usize; 2]>> {
        let joined = |space: usize| match self.openings(space).as_slice() {
            [one, other] => Some([one.to, other.to]),
            _ => None,
        };
        (0..self.spaces.len()).map(|space| (!self.spaces[space].is_room()).then(|| joined(space))?).collect()
    }

    /// The room that an opening of `room` leads to, unless the way there branches or ends.
    pub fn destination(
        &self,
        passages: &[Option<[usize; 2]>],
        room: usize,
        opening: &Opening,
    ) -> Option<usize> {
        let (mut from, mut at) = (room, opening.to);
        while !self.spaces[at].is_room() {
            let [one, other] = passages[at]?;
            (from, at) = (at, if one == from { other } else { one });
        }
        Some(at)
    }
}
