//! Gives a room another place or size. Passages that still meet its walls stay, and the others are dug anew, as
//! far as they have to be and with the doors that they had.

use glam::DVec2;

use super::cells::{Retiling, key};
use super::gates::Gate;
use super::join::DoorPair;
use super::mend::Remedy;
use super::quarry::{Quarry, Worked, box_of, require, sides};
use super::tethers::Tether;
use crate::base::geom::{self, Bounds, Point, metres, mm};
use crate::stages::sketch::{Ground, Patch, ROCK, Touch, WAY_IN};

/// The least and the greatest side of a room, in metres.
pub(super) const SIDES: [f64; 2] = [2.4, 300.0];
/// What it costs to shift a mouth along a wall, as a share of that much passage.
const SHIFT: f64 = 0.45;

pub(super) type Carry<'a> = &'a dyn Fn(Point) -> Point;

/// A passage that has been taken off a room.
struct CutTether {
    space: Option<usize>,
    /// Where it met the room, and the gate at which it was cut.
    mouth: DVec2,
    end: Gate,
    doors: DoorPair,
    is_blind: bool,
}

pub(super) fn check_size(size: Point) -> Worked {
    let size = size.metres();
    require(size.min_element() >= SIDES[0], "it would be too small")?;
    require(size.max_element() <= SIDES[1], "it would be over 300 m long")
}

/// Without corners that are doubled, or that lie in a straight wall and belong to no other patch.
fn tidied(mut patches: Vec<Patch>) -> Vec<Patch> {
    for patch in &mut patches {
        patch.outline =
            geom::edges(&patch.outline).filter(|(from, to)| from != to).map(|edge| edge.0).collect();
    }
    patches.retain(|patch| patch.outline.len() > 2 && geom::area(&patch.outline) > 0.0);
    for index in
        (0..patches.len()).filter(|&index| patches[index].ground == Ground::Floor).collect::<Vec<_>>()
    {
        let is_shared = |corner: Point| {
            patches.iter().enumerate().any(|(other, patch)| other != index && patch.outline.contains(&corner))
        };
        let corners = geom::corners(&patches[index].outline)
            .filter(|&[a, b, c]| geom::turn(a, b, c) != 0 || is_shared(b));
        patches[index].outline = corners.map(|[_, corner, _]| corner).collect();
    }
    patches
}

impl Quarry {
    /// `is_west` and `is_north` say which sides move.
    pub fn resize(&mut self, room: usize, by: Point, [is_west, is_north]: [bool; 2]) -> Worked {
        let Bounds { min, max } = self.bounds_of(room);
        check_size(max - min + by)?;
        let patches = self.patches_of(room);
        let is_square =
            self.is_tiled && patches.iter().all(|&patch| self.is_of_tiles(patch) || self.is_door(patch));
        let columns = Vec::from_iter(
            patches
                .iter()
                .filter(|&&it| self.patch(it).ground != Ground::Floor)
                .map(|&it| box_of(self.outline(it))),
        );
        // On tiles, rows are put in or taken out near the middle, where no column stands.
        let along = |axis: fn(Point) -> i32, is_low: bool| {
            let ([low, high, by], cell) = ([min, max, by].map(axis), self.cell);
            let lines = (low..=high - cell.max(-by)).step_by(cell as usize);
            let hits = |line: i32| {
                columns.iter().filter(|it| axis(it.min) < line + cell.max(-by) && axis(it.max) > line).count()
            };
            let cut = lines
                .min_by_key(|&line| (hits(line), (line + cell.max(-by) / 2 - low.midpoint(high)).abs()))
                .unwrap_or(low)
                + cell / 2;
            move |at: i32| {
                let grown = match at {
                    _ if !is_square => {
                        low + mm(metres(at - low) * f64::from(high - low + by) / f64::from(high - low))
                    }
                    _ if at < cut => at,
                    _ => (at + by).max(cut - cell / 2),
                };
                grown - if is_low { by } else { 0 }
            }
        };
        let (x, z) = (along(|at| at.x, is_west), along(|at| at.z, is_north));
        let label = self.relabel(room);
        label.axis.iter_mut().for_each(|axis| axis.pattern = axis.pattern.rotate_left(1));
        let hand = label.hand_mut();
        hand.touches.retain(|(_, touch)| !matches!(touch, Touch::Restock { .. }));
        (hand.is_sculpted, hand.centre) = (false, None);
        self.reshape(room, &|at| Point::new(x(at.x), z(at.z)))
    }

    pub fn reshape(&mut self, room: usize, carry: Carry) -> Worked {
        let (old, is_sculpted) = (self.patches_of(room), self.sketch.spaces[room].hand().is_sculpted);
        require(old.iter().all(|&patch| !self.is_fixed(patch)), "a pit that its map draws holds it")?;
        let carried = |&patch: &usize| {
            let patch = Patch {
                outline: self.outline(patch).iter().copied().map(carry).collect(),
                ..*self.patch(patch)
            };
            let ground = if patch.ground == Ground::Step { Ground::Floor } else { patch.ground };
            if is_sculpted {
                patch
            } else {
                Patch {
                    ground,
                    height: 0,
                    is_railed: false,
                    is_wet: patch.is_wet && patch.height == 0,
                    ..patch
                }
            }
        };
        let new = Vec::from_iter(old.iter().map(carried));
        let is_inside = |at: Point| old.iter().any(|&patch| geom::covers(self.outline(patch), at));
        let inside = Vec::from_iter(
            (0..self.sketch.remarks.len()).filter(|&remark| is_inside(self.sketch.remarks[remark].at)),
        );
        let (old_box, new_box) =
            (self.bounds_of(room), Bounds::of(new.iter().flat_map(|patch| patch.outline.iter().copied())));
        // What a shrinking room would press into a wall is lost.
        let has_place = |at: Point| {
            let is_floor = |corner: &Point| new.iter().any(|patch| geom::covers(&patch.outline, *corner));
            old_box.max - old_box.min == new_box.max - new_box.min
                || Bounds::of([at]).grown(550).outline().iter().all(is_floor)
        };
        for remark in inside.into_iter().rev() {
            let at = carry(self.sketch.remarks[remark].at);
            if has_place(at) {
                self.remarks()[remark].at = at;
            } else {
                self.remarks().remove(remark);
            }
        }
        // With a way in, one arrives wherever that is.
        if room == self.sketch.entrance && self.way_in.is_none() {
            self.arrive(
                room,
                self.sketch.arrival.map(|spots| spots.map(carry)).filter(|&[at, _]| has_place(at)),
            );
        }
        let label = self.relabel(room);
        label
            .axis
            .iter_mut()
            .for_each(|axis| axis.middle = axis.middle + Point::near(new_box.middle() - old_box.middle()));
        for (_, touch) in &mut label.hand_mut().touches {
            if let Touch::Put(thing) = touch {
                thing.at = carry(thing.at);
            }
        }
        match self.sketch.natural.is_some() && old.iter().all(|&patch| !self.patch(patch).is_carved) {
            true => self.recut(room, &new, carry),
            false => self.replace(room, &tidied(new), carry),
        }
    }

    /// A chamber of a cave takes the rock of its new place, and opens on whatever it comes to touch.
    fn recut(&mut self, room: usize, new: &[Patch], carry: Carry) -> Worked {
        let old = self.patches_of(room);
        let mut changes = Retiling::from_iter(
            old.iter().flat_map(|&patch| self.tiles_under(self.outline(patch))).map(|at| (key(at), None)),
        );
        let entry = self
            .tethers(room)
            .into_iter()
            .find(|tether| self.label_of(tether.patches[0]).tags.contains(&WAY_IN))
            .map(|tether| tether.entries[0]);
        let lifted = if entry.is_some() { self.lift_way_in() } else { Vec::new() };
        let count = changes.len();
        for patch in new {
            for at in self.tiles_under(&patch.outline) {
                let is_clear = || {
                    self.near(self.square(at).grown(500))
                        .all(|other| !self.patch(other).is_carved && !self.is_door(other))
                };
                if changes.contains_key(&key(at)) || self.on_tile(at).is_none() && is_clear() {
                    changes.insert(
                        key(at),
                        Some(Patch { outline: Vec::new(), ground: Ground::Floor, ..*patch }),
                    );
                }
            }
        }
        require(
            changes.len() > count || changes.values().any(Option::is_none),
            "there is no free rock there",
        )?;
        require(changes.values().flatten().count() >= count.min(6), "it would run into another room")?;
        let severed = self.soundly(|quarry| {
            let severed = quarry.retile(&mut changes, true)?;
            Ok(quarry.trim(severed, true))
        })?;
        entry.into_iter().try_for_each(|entry| self.seat_way_in(room, &lifted, carry(entry[0]).metres()))?;
        self.mend(severed, Remedy::Join)
    }

    /// Puts other patches in the place of a room's.
    pub fn replace(&mut self, room: usize, new: &[Patch], carry: Carry) -> Worked {
        let mut tried = |is_thorough| self.attempt(|quarry| quarry.refit(room, new, carry, is_thorough));
        tried(false).or_else(|why| tried(true).map_err(|_| why))
    }

    /// If it `is_thorough`, a passage that has to change is dug anew from end to end.
    fn refit(&mut self, room: usize, new: &[Patch], carry: Carry, is_thorough: bool) -> Worked {
        let border = Vec::from_iter(
            new.iter()
                .filter(|patch| patch.ground == Ground::Floor && patch.height == 0)
                .flat_map(|patch| sides(&patch.outline)),
        );
        let is_met = |[from, to]: [Point; 2]| {
            let runs_back = |edge: &&[Point; 2]| {
                (edge[0] < edge[1]) != (from < to)
                    && geom::turn(edge[0], edge[1], from) == 0
                    && geom::turn(edge[0], edge[1], to) == 0
            };
            [from, to]
                .iter()
                .all(|&end| border.iter().filter(runs_back).any(|&edge| geom::lies_on(edge, end)))
        };
        let (mut cut, mut way_in) = (Vec::new(), None);
        let mut severed = self.soundly(|quarry| {
            let (mut tethers, mut severed) = (quarry.tethers(room), Vec::new());
            let is_struck = |tether: &Tether| {
                is_thorough && tether.loose().iter().skip(4).any(|&patch| quarry.clearance(patch, new) < ROCK)
            };
            let kept = Vec::from_iter(
                tethers
                    .extract_if(.., |tether| is_met(tether.entries[0]) && !is_struck(tether))
                    .map(|tether| tether.entries[0]),
            );
            for tether in tethers {
                let (first, mouth) = (tether.patches[0], carry(Point::near(tether.at(0))).metres());
                if !quarry.is_there(first) {
                    continue;
                } else if quarry.label_of(first).tags.contains(&WAY_IN) {
                    way_in = Some((quarry.lift_way_in(), mouth));
                } else {
                    require(
                        quarry.patch(first).ground != Ground::Tread,
                        "stairs that its map draws hold it",
                    )?;
                    // Its other end may have been cut by now.
                    cut.extend(quarry.cut(
                        &quarry.tether(room, first),
                        new,
                        mouth,
                        is_thorough,
                        &mut severed,
                    ));
                }
            }
            severed.extend(quarry.remove(&quarry.patches_of(room)));
            let added = new
                .iter()
                .map(|patch| quarry.add(Patch { space: room, ..patch.clone() }))
                .collect::<Worked<Vec<_>>>()?;
            quarry.stitch(&added);
            quarry.check_mouths(&added, &kept)?;
            Ok([added, severed].concat())
        })?;
        way_in.into_iter().try_for_each(|(lifted, mouth)| self.seat_way_in(room, &lifted, mouth))?;
        // Spaces that lay open to it along several patches are joined once.
        let mut joined = Vec::new();
        for tether in cut {
            let far = self.patch(tether.end.patch).space;
            if tether.space.is_some() || !joined.contains(&far) {
                joined.push(far);
                // As a last resort, one that leads nowhere is given up.
                let may_go = is_thorough && tether.is_blind;
                self.retie(room, tether).or_else(|why| may_go.then_some(()).ok_or(why))?;
            }
        }
        severed = self.soundly(|quarry| Ok(quarry.trim(severed, true)))?;
        self.mend(severed, Remedy::Join)
    }

    fn clearance(&self, patch: usize, room: &[Patch]) -> f64 {
        room.iter().map(|own| geom::gap(&own.outline, self.outline(patch))).fold(f64::MAX, f64::min)
    }

    /// Fills a passage as far as it is in the way of the room's `new` patches, and of their door.
    fn cut(
        &mut self,
        tether: &Tether,
        new: &[Patch],
        mouth: DVec2,
        is_thorough: bool,
        severed: &mut Vec<usize>,
    ) -> Option<CutTether> {
        let (loose, last) = (tether.loose(), tether.patches.len() - 1);
        let doors = Vec::from_iter((0..loose.len()).filter(|&place| self.is_door(loose[place])));
        let is_own = |door: usize| {
            doors.len() > 1 && door == doors[0]
                || doors.len() == 1
                    && tether.at(door).distance(tether.at(0))
                        <= tether.at(door).distance(tether.at(last)) + 0.31
        };
        let room = if self.is_tiled { metres(self.cell) - 0.01 } else { 1.2 + mouth.distance(tether.at(0)) };
        let first = doors.iter().find(|&&door| is_own(door)).map_or(0, |door| door + 2);
        let suits = |place: usize| {
            let gate = Gate::whole(loose[place], tether.entries[place]);
            (!self.is_tiled || self.tile_behind(&gate).is_some())
                && loose[place..].iter().all(|&patch| self.clearance(patch, new) >= room)
        };
        let kept = (first..loose.len())
            .find(|&place| (!is_thorough || tether.is_blind) && suits(place))
            .unwrap_or(loose.len());
        let mut pair = [None, None];
        for &door in doors.iter().filter(|&&door| door < kept) {
            pair[usize::from(!is_own(door))] = Some(door);
        }
        let (space, doors) = (
            loose.first().map(|&patch| self.patch(patch).space),
            pair.map(|door| Some(self.unhang(loose[door?]))),
        );
        severed.extend(self.remove(&loose[..kept]));
        let end = Gate::whole(*tether.patches.get(kept)?, tether.entries[kept]);
        Some(CutTether { space, mouth, end, doors, is_blind: tether.is_blind })
    }

    fn retie(&mut self, room: usize, CutTether { space, mouth, end, doors, .. }: CutTether) -> Worked {
        if !self.is_there(end.patch) {
            return Ok(());
        }
        let (width, far) = (end.width().clamp(1.5, 6.0), self.patch(end.patch).space);
        let own = self.gates(self.patches_of(room), &[mouth, end.middle()], width);
        let from =
            Vec::from_iter(own.into_iter().map(|gate| gate.tolled(gate.middle().distance(mouth) * SHIFT)));
        // A corridor that was cut short goes on from its end, and a room may be entered elsewhere.
        let near =
            self.near(Bounds::around(end.middle(), 14.0)).filter(|&patch| self.patch(patch).space == far);
        let near = near.filter(|&patch| patch == end.patch || self.is_in_room(patch) || space != Some(far));
        let others = self
            .gates(Vec::from_iter(near), &[mouth], width)
            .into_iter()
            .filter(|gate| gate.leaves_outline() && gate.ends != end.ends);
        let mut to = Vec::from_iter(
            others.map(|gate| gate.tolled(2.0 + gate.middle().distance(end.middle()) * SHIFT)),
        );
        let is_shut =
            sides(self.outline(end.patch)).any(|edge| edge[0] == end.ends[0] && self.behind(edge).is_none());
        to.extend(
            (is_shut && (1.2..6.5).contains(&end.width()) && self.outline(end.patch).contains(&end.ends[1]))
                .then_some(end),
        );
        let (space, doors) = match space {
            Some(space) => (space, doors),
            None => (
                self.corridor(self.sketch.spaces[room].word() ^ self.sketch.spaces[far].word(), room).0,
                doors,
            ),
        };
        self.join(&from, &to, space, &doors)
            .map(drop)
            .map_err(|_| "the rock has no room for one of its passages".to_owned())
    }
}
