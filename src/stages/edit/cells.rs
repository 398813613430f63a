//! Digs and fills whole tiles.

use std::collections::{BTreeMap, BTreeSet};

use glam::IVec2;

use super::quarry::{Quarry, Worked, box_of, refuse, require, sides};
use crate::base::geom::{self, Bounds, Point, metres};
use crate::stages::sketch::{Ground, Patch};

/// What each of some tiles is to be, by row and column: rock, or a floor that has no outline yet.
pub(super) type Retiling = BTreeMap<[i32; 2], Option<Patch>>;

/// How many times mending one corner may call for mending the next.
const ROUNDS: usize = 12;

pub(super) fn key(tile: IVec2) -> [i32; 2] {
    [tile.y, tile.x]
}

fn tile([y, x]: [i32; 2]) -> IVec2 {
    IVec2::new(x, y)
}

impl Quarry {
    /// Those whose middles are in an outline.
    pub fn tiles_under(&self, outline: &[Point]) -> impl Iterator<Item = IVec2> {
        self.tiles_in(box_of(outline))
            .filter(|&tile| geom::contains(outline, Point::near(self.square(tile).middle())))
    }

    /// Whether it is made of whole tiles, but for corners that are cut off.
    pub fn is_of_tiles(&self, patch: usize) -> bool {
        let (outline, cell) = (self.outline(patch), metres(self.cell));
        let area = self.tiles_under(outline).count() as f64 * cell * cell;
        area > 0.0
            && (area - geom::area(outline)).abs() < 0.2
            && self.patch(patch).height == 0
            && !self.is_fixed(patch)
    }

    fn floor_of(&self, patch: usize) -> Patch {
        Patch { outline: Vec::new(), ..*self.patch(patch) }
    }

    /// The patches that have to be cut anew: those on the tiles, and those with a corner cut off beside them.
    fn involved(&self, changes: &Retiling) -> BTreeSet<usize> {
        let mut involved = BTreeSet::new();
        for square in changes.keys().map(|&at| self.square(tile(at))) {
            let is_bevel = |[from, to]: [Point; 2]| {
                from.x != to.x && from.z != to.z && Bounds::of([from, to]).meets(square.grown(1))
            };
            involved.extend(self.near(square.grown(1)).filter(|&patch| {
                geom::share_area(&square.outline(), self.outline(patch))
                    || sides(self.outline(patch)).any(is_bevel) && self.is_of_tiles(patch)
            }));
        }
        involved
    }

    /// Where two floors would touch only at a corner, one more tile is dug, or else filled.
    fn unpinch(&self, changes: &mut Retiling, is_digging: bool) -> Worked {
        for _ in 0..ROUNDS {
            let recut =
                self.involved(changes).into_iter().flat_map(|patch| box_of(self.outline(patch)).outline());
            let corners = changes.keys().flat_map(|&at| self.square(tile(at)).outline()).chain(recut);
            let mut is_sound = true;
            for corner in BTreeSet::from_iter(
                corners.filter(|corner| corner.x % self.cell == 0 && corner.z % self.cell == 0),
            ) {
                let last = IVec2::new(corner.x, corner.z) / self.cell;
                let around = [last - 1, last - IVec2::Y, last, last - IVec2::X];
                let floors = around.map(|at| {
                    changes
                        .get(&key(at))
                        .cloned()
                        .unwrap_or_else(|| self.on_tile(at).map(|patch| self.floor_of(patch)))
                });
                let [a, b, c, d] = floors.each_ref().map(Option::is_some);
                if a == c && b == d && a != b {
                    let own = (0..4)
                        .filter(|&at| floors[at].is_some())
                        .max_by_key(|&at| changes.contains_key(&key(around[at])));
                    let floor = own
                        .and_then(|at| floors[at].clone())
                        .map(|floor| Patch { ground: Ground::Floor, ..floor });
                    let is_free = |&at: &usize| {
                        self.near(self.square(around[at]).grown(400))
                            .all(|patch| !self.patch(patch).is_carved && !self.is_door(patch))
                    };
                    let other = (0..4)
                        .filter(|&at| floors[at].is_some() != is_digging)
                        .max_by_key(is_free)
                        .unwrap_or_default();
                    changes.insert(key(around[other]), floor.filter(|_| is_digging));
                    is_sound = false;
                }
            }
            if is_sound {
                return Ok(());
            }
        }
        refuse("two floors would touch only at a corner")
    }

    /// Gives the patches that are new, and those beside what is gone. It adds to `changes` the tiles that have to go with them.
    pub fn retile(&mut self, changes: &mut Retiling, is_digging: bool) -> Worked<Vec<usize>> {
        self.unpinch(changes, is_digging)?;
        let involved = Vec::from_iter(self.involved(changes));
        let mut floors = BTreeMap::new();
        for &patch in &involved {
            require(!self.is_fixed(patch), "stairs, pits and the way in have to stay")?;
            if self.is_of_tiles(patch) {
                floors
                    .extend(self.tiles_under(self.outline(patch)).map(|at| (key(at), self.floor_of(patch))));
            } else {
                let mut own = self.tiles_in(box_of(self.outline(patch)).grown(-1));
                require(
                    own.all(|at| changes.contains_key(&key(at))),
                    "it would cut floor that does not follow the tiles",
                )?;
            }
        }
        for (&at, floor) in &*changes {
            floors.remove(&at);
            floors.extend(floor.clone().map(|floor| (at, floor)));
        }
        let (severed, mut new) = (self.remove(&involved), Vec::new());
        while let Some((first, floor)) = floors.pop_first() {
            let (first, mut last) = (tile(first), tile(first));
            let is_same = |at: IVec2| floor.ground == Ground::Floor && floors.get(&key(at)) == Some(&floor);
            while is_same(last + IVec2::X) {
                last.x += 1;
            }
            while (first.x..=last.x).all(|x| is_same(IVec2::new(x, last.y + 1))) {
                last.y += 1;
            }
            let block = Bounds { min: self.square(first).min, max: self.square(last).max };
            self.tiles_in(block.grown(-1)).for_each(|at| _ = floors.remove(&key(at)));
            new.push(self.add(Patch { outline: block.outline().to_vec(), ..floor })?);
        }
        self.stitch(&new);
        let is_breached =
            |patch: usize| self.patch(patch).ground == Ground::Tread && !severed.contains(&patch);
        require(
            !new.iter().flat_map(|&patch| self.neighbours(patch)).any(is_breached),
            "it would break into stairs",
        )?;
        Ok([new, severed].concat())
    }
}
