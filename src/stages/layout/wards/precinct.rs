//! Spaces and the links between them, on a grid of their own: one ward, or the whole map.
//!
//! Spaces keep a tile of rock between them, diagonally too, and a doorway has rock on both sides.

use glam::IVec2;

use super::claims::{Claims, DOORWAY, TileBox, spanning};
use super::kinds::Threshold;
use super::space::{Bearing, Mould, WardPort, WardSpace};
use crate::base::digest::digest_pair;

/// Tiles through a wall.
#[derive(Clone, Copy)]
pub(super) struct WardLink {
    pub ends: [usize; 2],
    /// A door stands on the first.
    pub tiles: [IVec2; 2],
    pub threshold: Threshold,
    /// Whether it is the way into a ward of several rooms.
    pub is_gateway: bool,
    /// Twins have one.
    pub pattern: u64,
}

/// A way to dig, from one port to another that faces it or lies round a bend or two.
#[derive(Clone, Copy)]
pub(super) struct Cutting {
    pub ends: [WardPort; 2],
    /// The same tile twice if it has one bend, and its first if it has none.
    pub bends: [IVec2; 2],
}

impl Cutting {
    /// `length` tiles straight on from a port.
    pub fn straight(from: WardPort, length: i32) -> Self {
        Self {
            ends: [from, WardPort { tile: from.out(length + 1), way: -from.way }],
            bends: [from.out(1); 2],
        }
    }

    pub fn reversed(self) -> Self {
        let ends = [self.ends[1], self.ends[0]];
        if self.bends[0] == self.ends[0].out(1) {
            Self::straight(ends[0], self.length())
        } else {
            Self { ends, bends: [self.bends[1], self.bends[0]] }
        }
    }

    pub fn length(&self) -> i32 {
        let corners = [self.ends[0].out(1), self.bends[0], self.bends[1], self.ends[1].out(1)];
        1 + corners.windows(2).map(|pair| (pair[1] - pair[0]).abs().element_sum()).sum::<i32>()
    }

    /// The straight runs between its first tile and its last, of which it must have at least three.
    fn runs(&self) -> impl Iterator<Item = TileBox> {
        let [first, last] = self.ends.map(|end| end.out(2));
        let [one, other] = self.bends.map(|bend| if bend == self.ends[0].out(1) { first } else { bend });
        [spanning(first, one), spanning(one, other), spanning(other, last)].into_iter()
    }
}

pub(super) struct Precinct<'a> {
    pub claims: Claims,
    pub spaces: Vec<WardSpace<'a>>,
    pub links: Vec<WardLink>,
    pub rooms: usize,
}

impl<'a> Precinct<'a> {
    /// `reach` is how far from the origin it is likely to come, in tiles.
    pub fn new(reach: i32) -> Self {
        Self { claims: Claims::new(reach), spaces: Vec::new(), links: Vec::new(), rooms: 0 }
    }

    pub fn is_free_for(&self, space: &WardSpace) -> bool {
        space.boxes().into_iter().all(|tiles| self.claims.is_all_free(tiles))
    }

    pub fn add(&mut self, space: WardSpace<'a>) -> usize {
        space.boxes().into_iter().for_each(|tiles| self.claims.take(tiles, self.spaces.len()));
        self.rooms += usize::from(space.is_room());
        self.spaces.push(space);
        self.spaces.len() - 1
    }

    pub fn link(&mut self, ends: [usize; 2], tiles: [IVec2; 2], threshold: Threshold) {
        let [one, other] = ends.map(|end| self.spaces[end].pattern);
        self.add_link(WardLink {
            ends,
            tiles,
            threshold,
            is_gateway: false,
            pattern: digest_pair(one.min(other), one.max(other)),
        });
    }

    fn add_link(&mut self, link: WardLink) {
        self.claims.take(spanning(link.tiles[0], link.tiles[1]), DOORWAY);
        self.links.push(link);
    }

    /// The space that has a port, and whether that is in the middle of its wall.
    pub fn host_at(&self, port: WardPort) -> Option<(usize, bool)> {
        let host = self.claims.owner(port.tile).filter(|&owner| owner != DOORWAY)?;
        Some((host, self.spaces[host].centring(port)?))
    }

    /// Whether the tile before a port would touch only the floor straight before and behind it.
    pub fn has_wall_at(&self, port: WardPort) -> bool {
        let (owner, aside) = (|at: IVec2| self.claims.owner(at), port.way.perp());
        let is_even = |row: IVec2| {
            [row + aside, row - aside]
                .into_iter()
                .all(|side| owner(side).is_none() || owner(side) == owner(row))
        };
        owner(port.out(1)).is_none() && (0..3).all(|steps| is_even(port.out(steps)))
    }

    pub fn can_dig(&self, cutting: &Cutting) -> bool {
        cutting.ends.into_iter().all(|end| self.has_wall_at(end))
            && (cutting.length() < 3 || cutting.runs().all(|run| self.claims.is_all_free(run)))
    }

    /// Joins two spaces. `threshold` is at the second. Gives the passage, if it is long enough to be a space.
    pub fn dig(&mut self, [from, to]: [usize; 2], cutting: &Cutting, threshold: Threshold) -> Option<usize> {
        let [first, last] = cutting.ends.map(|end| end.out(1));
        let threshold = if threshold == Threshold::Wide { Threshold::Arch } else { threshold };
        if cutting.length() < 3 {
            self.link([from, to], [last, first], threshold);
            return None;
        }
        let [near, far] = [from, to].map(|end| &self.spaces[end]);
        let passage = WardSpace {
            ward: near.ward,
            is_sealed: near.is_sealed,
            is_hewn: threshold == Threshold::Secret,
            ..WardSpace::new(
                Mould::Dug(cutting.runs().collect()),
                Bearing::PLAIN,
                digest_pair(near.pattern, far.pattern),
                0,
            )
        };
        let mouth =
            if near.is_room() && threshold != Threshold::Open { Threshold::Plain } else { Threshold::Open };
        let threshold =
            if threshold == Threshold::Arch && !far.is_room() { Threshold::Open } else { threshold };
        let passage = self.add(passage);
        self.link([from, passage], [first; 2], mouth);
        self.link([passage, to], [last; 2], threshold);
        Some(passage)
    }

    /// Copies a ward into this. Gives the index that its first space gets. `salt` tells it from other copies.
    pub fn stamp(&mut self, ward: &Self, bearing: Bearing, number: usize, salt: u64) -> usize {
        let first = self.spaces.len();
        for space in &ward.spaces {
            self.add(WardSpace {
                bearing: bearing.of(space.bearing),
                key: digest_pair(space.key, salt),
                ward: number,
                ..space.clone()
            });
        }
        for link in &ward.links {
            self.add_link(WardLink {
                ends: link.ends.map(|end| first + end),
                tiles: link.tiles.map(|tile| bearing.tile(tile)),
                ..*link
            });
        }
        first
    }

    /// The least of some `gaps` at which a ward fits before a port, with its `right` that way and no tile further south than `front`.
    pub fn gap_for(
        &self,
        (ward, boxes): (&Self, &[TileBox]),
        port: WardPort,
        right: IVec2,
        gaps: impl Iterator<Item = i32>,
        front: i32,
    ) -> Option<i32> {
        for gap in gaps {
            let bearing = Bearing { at: port.out(gap + 1), ahead: port.way, right };
            if !self.claims.is_free(bearing.at) || !self.can_dig(&Cutting::straight(port, gap)) {
                return None;
            }
            let fits = |tiles: TileBox| tiles[1].y <= front && self.claims.is_all_free(tiles);
            if boxes.iter().all(|&tiles| fits(bearing.tiles(tiles))) {
                let is_clear = gap < 2 || ward.claims.is_all_free([IVec2::NEG_Y * gap, IVec2::NEG_Y * 2]);
                return (is_clear && ward.has_wall_at(WardPort { tile: IVec2::ZERO, way: IVec2::NEG_Y }))
                    .then_some(gap);
            }
        }
        None
    }

    pub fn boxes(&self) -> Vec<TileBox> {
        self.spaces.iter().flat_map(WardSpace::boxes).collect()
    }

    /// Stamps a ward where it [fits](Self::gap_for), and joins it to the space at the port. Gives its first space.
    pub fn attach(
        &mut self,
        ward: &Self,
        (port, right, gap): (WardPort, IVec2, i32),
        threshold: Threshold,
        (number, salt): (usize, u64),
    ) -> Option<usize> {
        let (host, _) = self.host_at(port)?;
        let first = self.stamp(ward, Bearing { at: port.out(gap + 1), ahead: port.way, right }, number, salt);
        let link = self.links.len();
        self.dig([host, first], &Cutting::straight(port, gap), threshold);
        self.links[link].is_gateway = ward.rooms >= 4;
        Some(first)
    }

    /// Without the corridors that lead nowhere. Their tiles stay claimed.
    pub fn pruned(mut self) -> Self {
        let mut counts = vec![0; self.spaces.len()];
        self.links.iter().flat_map(|link| link.ends).for_each(|end| counts[end] += 1);
        // Such a corridor was made after the one that leads to it.
        while let Some(last) =
            (1..self.spaces.len()).rev().find(|&space| counts[space] == 1 && !self.spaces[space].is_room())
        {
            for link in self.links.extract_if(.., |link| link.ends.contains(&last)) {
                link.ends.into_iter().for_each(|end| counts[end] -= 1);
            }
            self.links
                .iter_mut()
                .flat_map(|link| &mut link.ends)
                .for_each(|end| *end -= usize::from(*end > last));
            self.spaces.remove(last);
            counts.remove(last);
        }
        self
    }
}
