//! Draws, removes and links spaces, and digs and fills with a brush.

use std::f64::consts::TAU;

use glam::{DVec2, IVec2};

use super::cells::{Retiling, key};
use super::join::LooseDoor;
use super::mend::Remedy;
use super::quarry::{Quarry, Worked, box_of, refuse, require};
use super::reshape::check_size;
use crate::base::digest::digest_pair;
use crate::base::geom::{self, Bounds, Point, heading};
use crate::base::tiles::STEPS;
use crate::stages::sketch::{Ground, Label, Patch, SpaceKind, Uid, WAY_IN};

/// The length of a side of a round room, in metres.
const FACET: f64 = 2.0;

/// The outline that some corners stand for. Two are those of a box, which a round room fills.
pub(crate) fn outline_of(corners: &[DVec2], is_round: bool) -> Vec<Point> {
    let bounds = Bounds::of(corners.iter().copied().map(Point::near));
    if is_round {
        let half = (bounds.max - bounds.min).metres() / 2.0;
        let facets = (TAU * half.element_sum() / 2.0 / FACET / 4.0).round().clamp(2.0, 16.0) * 4.0;
        let corner = |step: u32| bounds.middle() + heading(TAU * (f64::from(step) + 0.5) / facets) * half;
        return (0..facets as u32).map(corner).map(Point::near).collect();
    }
    let mut outline = if corners.len() == 2 {
        bounds.outline().to_vec()
    } else {
        corners.iter().copied().map(Point::near).collect()
    };
    outline.dedup();
    outline.pop_if(|last| corners.len() > 2 && *last == Point::near(corners[0]));
    if outline.len() > 2 && geom::area(&outline) < 0.0 {
        outline.reverse();
    }
    outline
}

/// That of the door of a room that was drawn.
pub(crate) fn first_door(room: Uid) -> Uid {
    Uid::derived("door", room.unplaced().word()).on_level(room.level(), 0)
}

impl Quarry {
    /// It is joined to what is nearest, and by its further `doors` to other rooms that are close by.
    pub fn draw(&mut self, uid: Uid, outline: Vec<Point>, doors: usize) -> Worked {
        require(self.space(uid).is_none(), "another room has its uid")?;
        let bounds = box_of(&outline);
        check_size(bounds.max - bounds.min)?;
        require(geom::is_simple(&outline), "its walls would cross")?;
        let beside = self.near(bounds.grown(8000)).min().map(|patch| self.label_of(patch).theme.clone());
        let room =
            self.found(Label { theme: beside.flatten(), ..Label::born(SpaceKind::Room, uid.unplaced()) });
        let floor = Patch::dry(room, Ground::Floor, Vec::new());
        let patches = self.soundly(|quarry| {
            if !quarry.is_tiled {
                return Ok(vec![quarry.add(Patch { outline, ..floor })?]);
            }
            let tiles = Vec::from_iter(quarry.tiles_under(&outline));
            require(tiles.len() > 3, "it would be too small")?;
            require(
                tiles.iter().all(|&tile| quarry.is_solid(&quarry.square(tile).outline())),
                "it needs a tile of rock all round it",
            )?;
            quarry.retile(&mut tiles.into_iter().map(|tile| (key(tile), Some(floor.clone()))).collect(), true)
        })?;
        require(
            self.flood(patches[0], |_, _| true, Some(&patches)).len() >= patches.len(),
            "it would be in pieces",
        )?;
        require(
            patches.iter().map(|&patch| geom::area(self.outline(patch))).sum::<f64>() >= 6.0,
            "it would be too small",
        )?;
        let mut taken = vec![room];
        for door in 0..doors {
            let near =
                self.near(bounds.grown(12_000)).filter(|&patch| !taken.contains(&self.patch(patch).space));
            let mut aims = Vec::from_iter(near.map(|patch| box_of(self.outline(patch)).middle()));
            aims.sort_by_cached_key(|aim| geom::mm(aim.distance(bounds.middle())));
            let from = self.gates(
                self.patches_of(room),
                &aims[..aims.len().min(4)],
                self.usual_width(bounds.middle()),
            );
            let (space, mut pair) = self.corridor(uid.unplaced().with(door as u64), room);
            if door == 0 {
                pair = [
                    Some(LooseDoor::new(first_door(uid).key(), false)),
                    pair[1].take().filter(|_| doors > 1),
                ];
            }
            let suits = |quarry: &Self, patch: usize| {
                !taken.contains(&quarry.patch(patch).space)
                    && (door == 0 || quarry.is_in_room(patch) && !quarry.label_of(patch).is_closed)
            };
            match self.join_nearest(&from, (suits, &[]), space, &pair, if door == 0 { 3 } else { 1 }) {
                Ok(gates) => taken.push(self.patch(gates[1].patch).space),
                Err(why) if door == 0 => return Err(why),
                Err(_) => break,
            }
        }
        Ok(())
    }

    /// What a room parted is joined again. A corridor may go only if there is another way.
    pub fn remove_space(&mut self, space: usize) -> Worked {
        let (patches, is_room) = (self.patches_of(space), self.sketch.spaces[space].kind == SpaceKind::Room);
        require(self.level > 0 || space != self.sketch.entrance, "it is the entrance; move the start first")?;
        require(patches.iter().all(|&patch| !self.is_fixed(patch)), "stairs, pits and the way in need it")?;
        let rooms = (0..self.sketch.spaces.len()).filter(|&other| {
            self.sketch.spaces[other].kind == SpaceKind::Room && !self.patches_of(other).is_empty()
        });
        require(!is_room || rooms.take(2).count() > 1, "it is the only room of its level")?;
        let severed = self.soundly(|quarry| {
            quarry.forget_remarks(&patches);
            let severed = quarry.remove(&patches);
            Ok(quarry.trim(severed, quarry.sketch.natural.is_some()))
        })?;
        self.mend(severed, if is_room { Remedy::Join } else { Remedy::Refuse })
    }

    pub fn link(&mut self, ends: [usize; 2]) -> Worked {
        require(ends[0] != ends[1], "it needs two different rooms")?;
        let (middles, words) = (
            ends.map(|space| self.bounds_of(space).middle()),
            ends.map(|space| self.sketch.spaces[space].word()),
        );
        let width = self.usual_width(middles[0]);
        let [from, to] = [0, 1].map(|end| {
            self.gates(
                self.patches_of(ends[end]),
                &[middles[1 - end], middles[0].midpoint(middles[1])],
                width,
            )
        });
        let (space, doors) = self.corridor(digest_pair(words[0], words[1]), ends[0]);
        let gates = self.join(&from, &to, space, &doors)?;
        self.open_up(gates[0].patch);
        Ok(())
    }

    /// A part that a map drew out of reach is no longer so if it has been joined to one that is not.
    fn open_up(&mut self, patch: usize) {
        let is_apart = |label: &Label| label.tags.contains(&"unreachable");
        if self.sketch.spaces.iter().any(is_apart) {
            let spaces = Vec::from_iter(
                self.flood(patch, |_, to| self.patch(to).ground.is_walkable(), None)
                    .into_iter()
                    .map(|patch| self.patch(patch).space),
            );
            let is_reached = spaces.contains(&self.sketch.entrance);
            for space in spaces {
                if is_apart(&self.sketch.spaces[space]) == is_reached {
                    let tags = &mut self.relabel(space).tags;
                    tags.retain(|&tag| tag != "unreachable");
                    tags.extend((!is_reached).then_some("unreachable"));
                }
            }
        }
    }

    fn own_tiles(&self, tiles: &[[i32; 2]]) -> Worked<Vec<IVec2>> {
        let origin = self.tile_at(self.sketch.origin.metres() + 0.001);
        require(self.is_tiled, "a brush needs a layout that draws on tiles")?;
        Ok(tiles.iter().map(|&tile| origin + IVec2::from(tile)).collect())
    }

    /// What touches only one space becomes part of that, and all else a corridor.
    pub fn dig_tiles(&mut self, tiles: &[[i32; 2]]) -> Worked {
        let mut tiles = self.own_tiles(tiles)?;
        tiles.retain(|&tile| self.on_tile(tile).is_none());
        let beside = tiles
            .iter()
            .flat_map(|&tile| STEPS.map(|step| tile + IVec2::from(step)))
            .filter_map(|tile| self.on_tile(tile));
        let beside = Vec::from_iter(beside);
        let Some(&first) = beside.first() else {
            return refuse(if tiles.is_empty() {
                "there is no rock there"
            } else {
                "it has to start at some floor"
            });
        };
        require(
            beside
                .iter()
                .all(|&patch| !self.label_of(patch).tags.contains(&WAY_IN) && self.patch(patch).height == 0),
            "it would break into stairs or the way in",
        )?;
        let own = self.patch(first).space;
        let is_one = beside.iter().all(|&patch| self.patch(patch).space == own)
            && !self.label_of(first).hand().is_sculpted;
        let space =
            if is_one { own } else { self.corridor(Uid::at("tile", tiles[0].x, tiles[0].y).word(), own).0 };
        let mut changes = Retiling::from_iter(
            tiles.iter().map(|&tile| (key(tile), Some(Patch::dry(space, Ground::Floor, Vec::new())))),
        );
        let new = self.soundly(|quarry| quarry.retile(&mut changes, true))?;
        self.open_up(new[0]);
        let mut dug = Vec::from_iter(tiles.iter().filter_map(|&tile| self.on_tile(tile)));
        dug.sort_unstable();
        dug.dedup();
        let is_old = |patch: usize| {
            let mut own = self.tiles_under(self.outline(patch)).peekable();
            own.peek().is_none() || own.any(|tile| !changes.contains_key(&key(tile)))
        };
        let leads_on = |from: usize, to: usize| !is_old(from) && self.patch(to).ground.is_walkable();
        let is_joined = |&patch: &usize| self.flood(patch, leads_on, None).into_iter().any(is_old);
        require(dug.iter().all(is_joined), "it has to start at some floor that follows the tiles")?;
        self.mend(new, Remedy::Refuse)
    }

    pub fn fill_tiles(&mut self, tiles: &[[i32; 2]]) -> Worked {
        let floors = Vec::from_iter(
            self.own_tiles(tiles)?.into_iter().filter_map(|tile| Some((tile, self.on_tile(tile)?))),
        );
        require(!floors.is_empty(), "there is no floor there")?;
        let rooms = Vec::from_iter(
            floors.iter().filter(|floor| self.is_in_room(floor.1)).map(|floor| self.patch(floor.1).space),
        );
        let severed = self.soundly(|quarry| {
            let severed =
                quarry.retile(&mut floors.iter().map(|&(tile, _)| (key(tile), None)).collect(), false)?;
            Ok(quarry.trim(severed, true))
        })?;
        self.mend(severed, Remedy::Refuse)?;
        let area = |room: usize| {
            self.patches_of(room)
                .into_iter()
                .filter(|&it| self.patch(it).ground == Ground::Floor)
                .map(|it| geom::area(self.outline(it)))
                .sum::<f64>()
        };
        require(
            rooms.into_iter().all(|room| area(room) >= 6.0),
            "it would leave too little of a room; remove that instead",
        )?;
        let is_buried = self
            .sketch
            .arrival
            .is_some_and(|[at, _]| self.level == 0 && self.on_tile(self.tile_at(at.metres())).is_none());
        require(!is_buried, "the start is there")
    }

    /// With a way in, one arrives through the wall that is nearest to `at`.
    pub fn start_in(&mut self, room: usize, at: Option<Point>) -> Worked {
        require(self.level == 0, "the start has to be on the first level")?;
        require(!self.sketch.spaces[room].tags.contains(&"unreachable"), "its map draws no way to it")?;
        let middle = self.bounds_of(room).middle();
        let lifted = self.soundly(|quarry| Ok(quarry.lift_way_in()))?;
        if !lifted.is_empty() {
            return self.seat_way_in(room, &lifted, at.map_or(middle, Point::metres));
        }
        let holds = |patch: &usize, at: Point| {
            self.patch(*patch).ground == Ground::Floor && geom::covers(self.outline(*patch), at)
        };
        let is_open = |at: &Point| {
            geom::Bounds::of([*at])
                .grown(400)
                .outline()
                .into_iter()
                .all(|corner| self.patches_of(room).iter().any(|patch| holds(patch, corner)))
        };
        require(at.iter().all(is_open), "the start needs open floor")?;
        self.arrive(room, at.map(|at| [at, Point::near(middle + 0.01)]));
        Ok(())
    }
}
