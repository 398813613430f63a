//! A pinned room keeps its name and what it holds. Under another seed it is carved anew, into whatever lies there.

use super::cells::{Retiling, key};
use super::change::Keepsake;
use super::gates::Gate;
use super::join::LooseDoor;
use super::mend::Remedy;
use super::quarry::{Quarry, Worked, box_of, require};
use crate::base::digest::digest_pair;
use crate::base::geom::{self, Bounds, Point, mm};
use crate::base::words::legible;
use crate::stages::sketch::{
    Belonging, CLAIMS, DoorKind, Ground, Label, Leaning, PURPOSES, Patch, ROCK, SpaceKind, Touch, Uid,
};

fn point([x, z]: [i32; 2]) -> Point {
    Point::new(x, z)
}

pub(super) fn purpose_named(name: &str) -> Option<&'static str> {
    PURPOSES.iter().find(|purpose| *purpose == name).map(String::as_str)
}

pub(super) fn annotate(label: &mut Label, note: Option<String>) {
    let first = std::mem::replace(&mut label.note, note);
    label.hand_mut().first_note.get_or_insert(first);
}

impl Keepsake {
    fn patches(&self, origin: Point) -> Vec<Patch> {
        let patch = |(kind, height, corners): &(String, i32, Vec<[i32; 2]>)| {
            let has = |word: &str| kind.split(' ').any(|own| own == word);
            let ground =
                [("step", Ground::Step), ("column", Ground::Pillar)].into_iter().find(|known| has(known.0));
            let floor = Patch::dry(
                0,
                ground.map_or(Ground::Floor, |known| known.1),
                corners.iter().map(|&corner| origin + point(corner)).collect(),
            );
            Patch { height: *height, is_wet: has("wet"), is_railed: has("railed"), is_carved: true, ..floor }
        };
        self.floors.iter().map(patch).collect()
    }

    fn bounds(&self, origin: Point) -> Bounds {
        Bounds::of(self.floors.iter().flat_map(|floor| &floor.2).map(|&corner| origin + point(corner)))
    }

    /// Gives a room all but its shape.
    pub(super) fn endow(&self, label: &mut Label, edit: usize) {
        annotate(label, self.note.as_deref().and_then(|note| legible(note, true)));
        let belonging = |(thing, at, turn, rank, text): &(String, [i32; 2], f64, u32, String)| Belonging {
            thing: thing.clone(),
            at: point(*at),
            turn: *turn,
            rank: (*rank > 0).then_some(*rank),
            text: text.clone(),
        };
        let (hand, Bounds { min, max }) = (label.hand_mut(), self.bounds(Point::default()));
        (hand.name, hand.purpose, hand.theme) =
            (legible(&self.name, false), purpose_named(&self.purpose), self.theme.clone());
        hand.touches.push((
            edit,
            Touch::Restock { size: max - min, things: self.things.iter().map(belonging).collect() },
        ));
    }
}

impl Quarry {
    pub fn carve_pin(&mut self, edit: usize, uid: Uid, kept: &Keepsake) -> Worked {
        let (patches, bounds) = (kept.patches(self.sketch.origin), kept.bounds(self.sketch.origin));
        require(patches.iter().all(|patch| geom::is_simple(&patch.outline)), "its walls cross")?;
        // A map is the same under any seed, and there the room keeps the ways that the map has.
        let namesake = self.space(uid);
        let is_same = |&room: &usize| {
            self.sketch.spaces[room].kind == SpaceKind::Room
                && (self.bounds_of(room) == bounds || self.sketch.is_as_drawn)
        };
        let room =
            match namesake.filter(is_same).filter(|&room| self.replace(room, &patches, &|at| at).is_ok()) {
                Some(room) => room,
                None => {
                    namesake.into_iter().for_each(|other| self.disown(other));
                    self.inlay(uid, kept, &patches)?
                }
            };
        let label = self.relabel(room);
        kept.endow(label, edit);
        (label.is_closed, label.axis, label.theme) = (true, None, kept.usual_theme.clone());
        let hand = label.hand_mut();
        (hand.is_sculpted, hand.centre, hand.floor) =
            (true, Some(point(kept.centre)), Some((None, kept.height)));
        hand.exit_claim = if kept.is_exit { CLAIMS[1] } else { 0 };
        if kept.is_entrance && room != self.sketch.entrance {
            self.arrive(room, None);
        }
        Ok(())
    }

    fn inlay(&mut self, uid: Uid, kept: &Keepsake, patches: &[Patch]) -> Worked<usize> {
        let room = self.found(Label::born(SpaceKind::Room, uid.unplaced()));
        let (mut severed, own) = self.soundly(|quarry| {
            let severed = quarry.clear_for(patches, kept.bounds(quarry.sketch.origin))?;
            Ok((
                severed,
                patches
                    .iter()
                    .map(|patch| quarry.add(Patch { space: room, ..patch.clone() }))
                    .collect::<Worked<Vec<_>>>()?,
            ))
        })?;
        self.relabel(room).hand_mut().is_sculpted = true;
        let mut taken = vec![room];
        for (number, (ends, door, kind)) in kept.doors.iter().enumerate() {
            let ends = ends.map(|end| self.sketch.origin + point(end));
            let is_its = |&&patch: &&usize| {
                self.patch(patch).ground == Ground::Floor
                    && self.patch(patch).height == 0
                    && ends.iter().all(|end| self.outline(patch).contains(end))
            };
            let Some(gate) = own
                .iter()
                .find(is_its)
                .map(|&patch| Gate::whole(patch, ends))
                .filter(|gate| (1.3..6.1).contains(&gate.width()))
            else {
                continue;
            };
            let (space, mut doors) = self.corridor(uid.unplaced().with(number as u64), room);
            doors[0] = Uid::parse(door).map(|door| {
                self.door(door.key())
                    .into_iter()
                    .for_each(|other| self.rekey(other, digest_pair(door.key(), 1)));
                let kind = DoorKind::named(kind).filter(|kind| {
                    matches!(kind, DoorKind::Plain | DoorKind::Arch | DoorKind::Portcullis | DoorKind::Secret)
                });
                let mut door = LooseDoor::new(door.key(), false);
                door.patch.leaning = Some(Leaning { kind, invites_lock: false, pattern: door.patch.key });
                door
            });
            let suits = |quarry: &Self, patch: usize| !taken.contains(&quarry.patch(patch).space);
            if let Ok(gates) = self.join_nearest(&[gate], suits, space, &doors, 2) {
                taken.extend([space, self.patch(gates[1].patch).space]);
            }
        }
        severed.extend(own);
        // It may touch nothing that was there before.
        let anchor = (0..self.sketch.patches.len()).find(|&patch| {
            self.is_there(patch)
                && self.is_in_room(patch)
                && !self.label_of(patch).tags.contains(&"unreachable")
        });
        severed.extend(anchor);
        self.mend(severed, Remedy::JoinOrFill)?;
        Ok(room)
    }

    /// Fills what lies in the way of some patches, and gives what that was joined to.
    fn clear_for(&mut self, patches: &[Patch], bounds: Bounds) -> Worked<Vec<usize>> {
        let margin = if self.sketch.natural.is_some() { 1.3 } else { ROCK + 0.02 };
        let is_near = |outline: &[Point]| {
            patches.iter().any(|own| {
                box_of(&own.outline).grown(mm(margin)).meets(box_of(outline))
                    && geom::gap(&own.outline, outline) < margin
            })
        };
        let reach = bounds.grown(mm(margin));
        let mut shafts = self.sketch.shafts.iter().flat_map(|shaft| [shaft.flight, shaft.beyond]);
        let is_in_the_way = |quarry: &Self, patch: usize| {
            is_near(quarry.outline(patch)) && !quarry.label_of(patch).hand().is_sculpted
        };
        let is_free = !shafts.any(|shaft| is_near(&shaft.outline()))
            && self.near(reach).all(|patch| !is_in_the_way(self, patch) || !self.is_fixed(patch));
        require(is_free, "stairs that a map draws are in its way")?;
        let is_cave =
            |quarry: &Self, patch: usize| quarry.sketch.natural.is_some() && !quarry.patch(patch).is_carved;
        let mut gone = Vec::new();
        for patch in self.near(reach).filter(|&patch| is_in_the_way(self, patch) && !is_cave(self, patch)) {
            gone.extend(if self.is_in_room(patch) {
                self.patches_of(self.patch(patch).space)
            } else {
                vec![patch]
            });
        }
        gone.sort_unstable();
        gone.dedup();
        let mut severed = self.remove(&gone);
        let is_floor = |&tile: &_| {
            self.on_tile(tile).is_some_and(|patch| is_cave(self, patch))
                && is_near(&self.square(tile).outline())
        };
        let tiles = Retiling::from_iter(self.tiles_in(reach).filter(is_floor).map(|tile| (key(tile), None)));
        severed.extend(self.retile(tiles, false)?);
        Ok(self.trim(severed, self.sketch.natural.is_some()))
    }
}
