//! Digs a passage with its doors between two sets of gates.

use glam::DVec2;

use super::bends::{self, PassagePiece};
use super::gates::Gate;
use super::quarry::{Quarry, Worked, box_of, refuse};
use crate::base::geom::{self, Bounds, Point, metres};
use crate::stages::sketch::{DoorKind, Ground, Label, Patch, Remark, SpaceKind, Topic, Uid};

/// How many routes through the tiles are tried, and how many pairs of other gates.
const ROUTES: usize = 4;
const PAIRS: usize = 40;
/// How many gates at each end are paired.
const GATES: usize = 48;
/// A shorter passage has only one door, in metres.
const TWO_DOORS: f64 = 3.9;
/// How far a new passage looks for something to open on, in metres.
const REACHES: [f64; 3] = [7.0, 22.0, 70.0];

/// A door that is off its doorway.
#[derive(Clone)]
pub(super) struct LooseDoor {
    /// Without an outline.
    pub patch: Patch,
    /// What a map's author wrote about it.
    pub note: Option<String>,
    /// Whether it is hung only before a room.
    pub is_optional: bool,
}

impl LooseDoor {
    pub fn new(key: u64, is_optional: bool) -> Self {
        Self {
            patch: Patch { key, ..Patch::dry(0, Ground::Doorway(None), Vec::new()) },
            note: None,
            is_optional,
        }
    }
}

pub(super) type DoorPair = [Option<LooseDoor>; 2];

impl Quarry {
    /// The door in a doorway, with its note.
    pub fn unhang(&mut self, door: usize) -> LooseDoor {
        let is_its = |remark: &Remark| {
            remark.topic == Topic::Door && geom::gap(self.outline(door), &[remark.at]) < 0.01
        };
        let note =
            self.sketch.remarks.iter().position(is_its).map(|remark| self.remarks().remove(remark).text);
        LooseDoor { patch: Patch { outline: Vec::new(), ..*self.patch(door) }, note, is_optional: false }
    }

    /// Adds a doorway with a door in it.
    pub fn hang(
        &mut self,
        door: &LooseDoor,
        Patch { space, outline, is_carved, .. }: Patch,
    ) -> Worked<usize> {
        if let Some(text) = door.note.clone() {
            self.remarks().push(Remark {
                at: Point::near(geom::centroid(&outline)),
                topic: Topic::Door,
                text,
            });
        }
        self.add(Patch { space, outline, is_carved, ..door.patch })
    }

    /// That of its passages near a place, in metres.
    pub fn usual_width(&self, at: DVec2) -> f64 {
        let door = (!self.is_tiled).then(|| {
            self.near(Bounds::around(at, 20.0))
                .filter(|&it| self.is_door(it) && !self.patch(it).is_carved)
                .min()
        });
        door.flatten().map_or(metres(self.cell), |door| {
            (self.outline(door)[1] - self.outline(door)[0]).metres().length().clamp(1.5, 4.0)
        })
    }

    /// A new corridor, and the doors that it has before rooms. Those of a cave have none.
    pub fn corridor(&mut self, key: u64, beside: usize) -> (usize, DoorPair) {
        let theme = self.sketch.spaces[beside].theme.clone();
        let space =
            self.found(Label { theme, ..Label::born(SpaceKind::Corridor, Uid::derived("link", key)) });
        let (uid, has_doors) =
            (self.sketch.spaces[space].uid.filter(|_| self.sketch.natural.is_none()), [0, 1]);
        (space, has_doors.map(|end| Some(LooseDoor::new(uid?.with(end), true))))
    }

    /// Gives the gates that it has taken.
    pub fn join(&mut self, from: &[Gate], to: &[Gate], space: usize, doors: &DoorPair) -> Worked<[Gate; 2]> {
        let mut from = from.to_vec();
        for _ in 0..if self.is_tiled { ROUTES } else { 0 } {
            let Some(route) = self.tile_route(&from, to) else { break };
            let doors = self.suiting(doors, route.gates, route.tiles.len() as f64 * metres(self.cell));
            let outlines = self.tile_outlines(&route, doors.map(|door| door.is_some()));
            if self.dig(route.gates, outlines, space, doors, false).is_ok() {
                return Ok(route.gates);
            }
            from.retain(|gate| *gate != route.gates[0]);
        }
        let best = |gates: &[Gate], others: &[Gate]| {
            let aim = Bounds::of(others.iter().map(|gate| gate.ends[0]));
            let far = |gate: &Gate| {
                gate.middle().clamp(aim.min.metres(), aim.max.metres()).distance(gate.middle())
                    + gate.middle().distance(aim.middle()) * 0.2
            };
            let mut gates = gates.to_vec();
            gates.sort_by_cached_key(|gate| geom::mm(far(gate) + gate.toll));
            gates.into_iter().take(GATES).collect::<Vec<_>>()
        };
        let (from, to) = (best(&from, to), best(to, &from));
        // Between two gates on tiles, only a way on tiles will do.
        let [is_from_tile, is_to_tile] = [&from, &to]
            .map(|gates| Vec::from_iter(gates.iter().map(|gate| self.tile_behind(gate).is_some())));
        let suit = |one: usize, other: usize| {
            from[one].patch != to[other].patch && !(is_from_tile[one] && is_to_tile[other])
        };
        let mut obstacle = None;
        for gates in bends::likeliest([&from, &to], PAIRS, suit) {
            let doors = self.suiting(doors, gates, gates[0].middle().distance(gates[1].middle()) - 0.6);
            for pieces in bends::ways(gates, doors.map(|door| door.is_some())) {
                let met = self.obstacle(&pieces, gates, obstacle);
                if met.is_none() && self.dig(gates, pieces, space, doors, true).is_ok() {
                    return Ok(gates);
                }
                obstacle = met.or(obstacle);
            }
        }
        refuse("the rock has no room for its passage")
    }

    /// The same to the nearest floor that `suits`, or to one of some `others` if that is nearer.
    pub fn join_nearest(
        &mut self,
        from: &[Gate],
        (suits, others): (impl Fn(&Self, usize) -> bool, &[Gate]),
        space: usize,
        doors: &DoorPair,
        reaches: usize,
    ) -> Worked<[Gate; 2]> {
        let around = box_of(&Vec::from_iter(from.iter().flat_map(|gate| gate.ends)));
        let mut joined = refuse("there is nothing near to join it to");
        // A closed room is the last resort.
        let rounds = REACHES[..reaches]
            .iter()
            .map(|&reach| (reach, false))
            .chain((reaches > 1).then_some((REACHES[1], true)));
        for (reach, is_closed) in rounds {
            let is_open = |&patch: &usize| {
                let label = self.label_of(patch);
                label.is_closed == is_closed && !label.tags.contains(&"unreachable") && suits(self, patch)
            };
            let reach = around.grown(geom::mm(reach));
            let mut to = self.gates(
                Vec::from_iter(self.near(reach).filter(is_open)),
                &[around.middle()],
                self.usual_width(around.middle()),
            );
            // A room is better than the side of a corridor.
            to.iter_mut().filter(|gate| !self.is_in_room(gate.patch)).for_each(|gate| gate.toll += 2.5);
            to.extend(others.iter().filter(|gate| box_of(&gate.ends).meets(reach)));
            joined = self.join(from, &to, space, doors);
            if joined.is_ok() {
                break;
            }
        }
        joined
    }

    /// A patch that a passage would run into, which is often the `last` that one did. Those of its gates may yet change.
    fn obstacle(&self, pieces: &[PassagePiece], gates: [Gate; 2], last: Option<usize>) -> Option<usize> {
        let meets = |piece: &PassagePiece, patch: usize| {
            gates.iter().all(|gate| gate.patch != patch) && geom::share_area(&piece.0, self.outline(patch))
        };
        let any =
            |piece: &PassagePiece| self.near(box_of(&piece.0).grown(-1)).find(|&patch| meets(piece, patch));
        last.filter(|&last| pieces.iter().any(|piece| meets(piece, last)))
            .or_else(|| pieces.iter().find_map(any))
    }

    /// The doors that a passage of some length has.
    fn suiting<'a>(&self, doors: &'a DoorPair, gates: [Gate; 2], length: f64) -> [Option<&'a LooseDoor>; 2] {
        let mut doors = [0, 1].map(|end| {
            doors[end].as_ref().filter(|door| !door.is_optional || self.is_in_room(gates[end].patch))
        });
        let worth = |door: &LooseDoor| {
            (
                door.patch.chosen.is_some(),
                !matches!(door.patch.ground, Ground::Doorway(None | Some(DoorKind::Arch))),
            )
        };
        if let [Some(near), Some(far)] = doors
            && length < TWO_DOORS
        {
            doors[usize::from(worth(near) >= worth(far))] = None;
        }
        doors
    }

    fn dig(
        &mut self,
        gates: [Gate; 2],
        outlines: Vec<PassagePiece>,
        space: usize,
        doors: [Option<&LooseDoor>; 2],
        is_carved: bool,
    ) -> Worked {
        self.soundly(|quarry| {
            gates.iter().for_each(|gate| quarry.open(gate));
            let add = |(outline, end): PassagePiece| {
                let floor = Patch { is_carved, ..Patch::dry(space, Ground::Floor, outline.to_vec()) };
                match end.and_then(|end| doors[end]) {
                    Some(door) => quarry.hang(door, floor),
                    None => quarry.add(floor),
                }
            };
            let new = outlines.into_iter().map(add).collect::<Worked<Vec<_>>>()?;
            quarry.check_mouths(&new, &gates.map(|gate| gate.ends))
        })
    }
}
