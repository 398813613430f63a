//! A pinned room keeps its name and what it holds. Under another seed it is carved anew, into whatever lies there.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cells::{Retiling, key};
use super::change::Keepsake;
use super::gates::Gate;
use super::join::LooseDoor;
use super::mend::Remedy;
use super::quarry::{Quarry, Worked, require, sides};
use crate::base::digest::digest_pair;
use crate::base::geom::{self, Bounds, Point, metres, mm};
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

    fn openings(&self, origin: Point) -> Vec<[Point; 2]> {
        self.doors.iter().map(|door| door.0.map(|end| origin + point(end))).collect()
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

/// A cave's chamber opens on the next along the sides of tiles, which would show as walls. So the corners within its
/// `openings` are cut off, by up to `most` millimetres. Gives nothing if there are none, or if its box would change.
fn bevelled(patches: &[Patch], openings: &[[Point; 2]], most: i32) -> Option<Vec<Patch>> {
    let edges = FxHashSet::from_iter(patches.iter().flat_map(|patch| sides(&patch.outline)));
    let border = patches.iter().flat_map(|patch| geom::edges(&patch.outline));
    let mut onward = FxHashMap::from_iter(border.filter(|&(from, to)| !edges.contains(&[to, from])));
    let mut open = FxHashSet::default();
    for &[mut at, end] in openings {
        while let Some(next) = onward.remove(&at) {
            open.insert([at, next]);
            at = next;
            if at == end {
                break;
            }
        }
    }
    let cut = |[before, corner, after]: [Point; 3]| {
        let is_cut = open.contains(&[before, corner]) && open.contains(&[corner, after]);
        let is_end = openings.iter().any(|ends| ends.contains(&corner));
        let towards = |other: Point| {
            let half = Point::new(other.x.midpoint(corner.x), other.z.midpoint(corner.z)) - corner;
            corner + Point::near(half.metres().clamp_length_max(metres(most)))
        };
        if is_cut && !is_end && geom::turn(before, corner, after) != 0 {
            [before, after].map(towards)
        } else {
            [corner; 2]
        }
    };
    let patch = |patch: &Patch| {
        let mut outline = Vec::from_iter(geom::corners(&patch.outline).flat_map(cut));
        outline.dedup();
        let first = outline[0];
        outline.pop_if(|last| *last == first);
        let is_sound = patch.ground == Ground::Floor && geom::is_simple(&outline);
        if is_sound { Patch { outline, ..*patch } } else { patch.clone() }
    };
    let bounds = |patches: &[Patch]| Bounds::of(patches.iter().flat_map(|patch| &patch.outline).copied());
    let smooth = Vec::from_iter(patches.iter().map(patch));
    (smooth != patches && bounds(&smooth) == bounds(patches)).then_some(smooth)
}

/// The place of a pin among the edits, and its room.
pub(super) type PinnedRoom<'a> = (usize, Uid, &'a Keepsake);

/// Where a pinned room had an opening: its room, its gate, and the uid and the kind of its door.
type OldDoor<'a> = (usize, Gate, &'a str, &'a str);

impl Quarry {
    /// All rooms are laid before any is joined, so that those which were neighbours find each other again.
    pub fn carve_pins(&mut self, pins: &[PinnedRoom]) -> Worked {
        let (mut severed, mut doors) = (Vec::new(), Vec::new());
        for &(edit, uid, kept) in pins {
            let (origin, patches) = (self.sketch.origin, kept.patches(self.sketch.origin));
            let room = match self.keep_namesake(uid, &patches, kept.bounds(origin)) {
                Some(room) => {
                    severed.extend(self.patches_of(room));
                    room
                }
                None => {
                    let room = self.found(Label::born(SpaceKind::Room, uid.unplaced()));
                    let smooth = bevelled(&patches, &kept.openings(origin), self.cell);
                    let mut inlay = |patches: &[Patch]| self.inlay(room, patches, kept.bounds(origin));
                    let laid = smooth.and_then(|smooth| inlay(&smooth).ok());
                    severed.extend(laid.map_or_else(|| inlay(&patches), Ok)?);
                    for (ends, (_, door, kind)) in kept.openings(origin).into_iter().zip(&kept.doors) {
                        let gate = self.old_gate(room, ends);
                        doors.extend(
                            gate.map(|gate| (kept.doors.len(), (room, gate, door.as_str(), kind.as_str()))),
                        );
                    }
                    room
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
        }
        // A room with one door must not lose that to its neighbour's.
        doors.sort_by_key(|door| door.0);
        self.rehang(doors.into_iter().map(|door| door.1).collect());
        // One pin may have filled the place at which another had cut a room off.
        severed.extend((0..self.sketch.patches.len()).filter(|&patch| self.is_in_room(patch)));
        severed.retain(|&patch| self.is_there(patch));
        self.mend(severed, Remedy::JoinOrFill)
    }

    /// A map is the same under any seed, and there the room keeps the ways that the map has.
    fn keep_namesake(&mut self, uid: Uid, patches: &[Patch], bounds: Bounds) -> Option<usize> {
        let room = self.space(uid)?;
        let is_same = self.sketch.spaces[room].kind == SpaceKind::Room
            && (self.bounds_of(room) == bounds || self.sketch.is_as_drawn);
        // One with a pit that its map draws cannot have been reshaped.
        let has_pit = self.patches_of(room).into_iter().any(|patch| self.is_fixed(patch));
        if is_same && (has_pit || self.replace(room, patches, &|at| at).is_ok()) {
            return Some(room);
        }
        self.disown(room);
        None
    }

    /// Gives the new patches, and those beside what had to make way.
    fn inlay(&mut self, room: usize, patches: &[Patch], bounds: Bounds) -> Worked<Vec<usize>> {
        self.soundly(|quarry| {
            let mut severed = quarry.clear_for(patches, bounds)?;
            for patch in patches {
                severed.push(quarry.add(Patch { space: room, ..patch.clone() })?);
            }
            Ok(severed)
        })
    }

    fn old_gate(&self, room: usize, ends: [Point; 2]) -> Option<Gate> {
        let is_its = |&patch: &usize| {
            let own = self.patch(patch);
            own.ground == Ground::Floor && own.height == 0 && ends.iter().all(|end| own.outline.contains(end))
        };
        self.patches_of(room)
            .into_iter()
            .find(is_its)
            .map(|patch| Gate::whole(patch, ends))
            .filter(|gate| (1.3..6.1).contains(&gate.width()))
    }

    /// Joins each old opening to what is nearest now, or to one of another pinned room. One that finds nothing stays a wall.
    fn rehang(&mut self, mut waiting: VecDeque<OldDoor>) {
        let mut joined = Vec::new();
        while let Some((room, gate, door, kind)) = waiting.pop_front() {
            if sides(self.outline(gate.patch))
                .any(|edge| edge[0] == gate.ends[0] && self.behind(edge).is_some())
            {
                continue;
            }
            let (space, mut doors) =
                self.corridor(digest_pair(self.sketch.spaces[room].word(), waiting.len() as u64), room);
            doors[0] = Uid::parse(door).map(|door| {
                self.door(door.key())
                    .into_iter()
                    .for_each(|other| self.rekey(other, digest_pair(door.key(), 1)));
                let kind =
                    DoorKind::named(kind).filter(|kind| !matches!(kind, DoorKind::Locked | DoorKind::OneWay));
                let mut door = LooseDoor::new(door.key(), false);
                door.patch.leaning = Some(Leaning { kind, invites_lock: false, pattern: door.patch.key });
                door
            });
            let is_new = |other: usize| other != room && !joined.contains(&(room, other));
            let suits = |quarry: &Self, patch: usize| {
                is_new(quarry.patch(patch).space) && !quarry.label_of(patch).hand().is_sculpted
            };
            let others = Vec::from_iter(waiting.iter().filter(|other| is_new(other.0)).map(|other| other.1));
            if let Ok([_, far]) = self.join_nearest(&[gate], (suits, &others), space, &doors, 2) {
                let other = self.patch(far.patch).space;
                joined.extend([(room, space), (room, other), (other, space), (other, room)]);
            }
        }
    }

    /// Fills what lies in the way of some patches, and gives what that was joined to.
    fn clear_for(&mut self, patches: &[Patch], bounds: Bounds) -> Worked<Vec<usize>> {
        let margin = if self.sketch.natural.is_some() { 1.3 } else { ROCK + 0.02 };
        let is_near =
            |outline: &[Point]| patches.iter().any(|own| geom::is_within(margin, &own.outline, outline));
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
        self.forget_remarks(&gone);
        let mut severed = self.remove(&gone);
        let is_floor = |&tile: &_| {
            self.on_tile(tile).is_some_and(|patch| is_cave(self, patch))
                && is_near(&self.square(tile).outline())
        };
        let mut tiles =
            Retiling::from_iter(self.tiles_in(reach).filter(is_floor).map(|tile| (key(tile), None)));
        severed.extend(self.retile(&mut tiles, false)?);
        Ok(self.trim(severed, self.sketch.natural.is_some()))
    }
}
