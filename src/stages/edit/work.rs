//! Makes one edit on its level.

use glam::DVec2;

use super::change::{Change, Edit, aim_of};
use super::join::LooseDoor;
use super::pins::{annotate, purpose_named};
use super::quarry::{Quarry, Worked, refuse, require};
use super::rooms::outline_of;
use crate::base::geom::{self, Point, mm};
use crate::base::words::legible;
use crate::stages::sketch::{Belonging, CLAIMS, DoorKind, GONE, SpaceKind, Touch, Uid, WAY_IN};

impl Quarry {
    /// A length that an edit gives.
    pub fn length(&self, pair: [f64; 2]) -> Point {
        Point::near(DVec2::from(pair) * self.unit())
    }

    fn whole_tiles(&self, pair: [f64; 2]) -> Worked<Point> {
        require(
            !self.is_tiled || pair.iter().all(|count| count.fract() == 0.0),
            "on this layout a room changes by whole tiles",
        )?;
        Ok(self.length(pair))
    }

    fn room_named(&self, target: &str) -> Worked<usize> {
        let uid = Uid::parse(target).ok_or("what it leads to is not in this dungeon")?;
        require(uid.level() == self.level, "its two ends are on different levels")?;
        Ok(self.space(uid).ok_or("what it leads to is not in this dungeon")?)
    }

    /// `index` is its place in the recipe.
    pub fn work(&mut self, index: usize, edit: &Edit) -> Worked {
        let aim = aim_of(&edit.target);
        match (&edit.change, aim) {
            (Change::Dig { tiles }, _) => self.dig_tiles(tiles),
            (Change::Fill { tiles }, _) => self.fill_tiles(tiles),
            (_, None) => refuse(GONE),
            (Change::Draw { outline, shape, doors }, Some((uid, _))) => {
                let corners = Vec::from_iter(
                    outline.iter().map(|&corner| (self.sketch.origin + self.length(corner)).metres()),
                );
                self.draw(uid, outline_of(&corners, shape.is_some()), doors.unwrap_or(2))
            }
            (change, Some((uid, None))) if uid.is("door") => {
                self.work_on_door(self.door(uid.key()).ok_or(GONE)?, change)
            }
            (change, Some((uid, thing))) => {
                let space = self.space(uid).ok_or(GONE)?;
                match thing {
                    Some((thing, number)) => {
                        self.work_on_thing(space, (thing.to_owned(), number), index, change)
                    }
                    None if self.sketch.spaces[space].kind == SpaceKind::Room => {
                        self.work_on_room(space, index, change)
                    }
                    None => self.work_on_space(space, index, change),
                }
            }
        }
    }

    /// Sends the key of a door's lock to a room of this level.
    pub fn hide_key(&mut self, index: usize, door: Uid, room: Uid) -> Worked {
        let room = self.space(room).filter(|&room| self.sketch.spaces[room].kind == SpaceKind::Room);
        self.sketch.spaces[room.ok_or("the room for its key is not in this dungeon")?]
            .hand_mut()
            .keys
            .push((index, door));
        Ok(())
    }

    fn work_on_door(&mut self, door: usize, change: &Change) -> Worked {
        match change {
            Change::Door { kind, at: None } => {
                self.sketch.patches[door].chosen =
                    Some(kind.as_deref().and_then(DoorKind::named).unwrap_or(DoorKind::Plain));
                Ok(())
            }
            Change::Remove => self.take_door(door).map(drop),
            &Change::Move { by, .. } => {
                let (space, at) =
                    (self.patch(door).space, geom::centroid(self.outline(door)) + self.length(by).metres());
                let door = self.take_door(door)?;
                self.put_door(space, at, &door)
            }
            _ => refuse("that cannot be done to a door"),
        }
    }

    fn work_on_thing(
        &mut self,
        space: usize,
        (thing, number): (String, u32),
        index: usize,
        change: &Change,
    ) -> Worked {
        let touch = match *change {
            Change::Move { by, turn } => {
                Touch::Shift { thing, number, by: self.length(by), turn: turn.unwrap_or_default() }
            }
            Change::Remove => Touch::Take { thing, number },
            _ => return refuse("a prop, a torch or a marker can only be moved or removed"),
        };
        self.sketch.spaces[space].hand_mut().touches.push((index, touch));
        Ok(())
    }

    fn work_on_room(&mut self, room: usize, index: usize, change: &Change) -> Worked {
        match change {
            &Change::Move { by, turn } => {
                require(turn.is_none(), "a room cannot be turned")?;
                let by = self.whole_tiles(by)?;
                return if by == Point::default() { Ok(()) } else { self.reshape(room, &|at| at + by) };
            }
            Change::Resize { by, corner } => {
                let has = |side: &str| corner.as_ref().is_some_and(|corner| corner.contains(side));
                return self.resize(room, self.whole_tiles(*by)?, [has("west"), has("north")]);
            }
            Change::Start { at } => {
                return self.start_in(room, at.map(|at| self.bounds_of(room).min + self.length(at)));
            }
            _ => {}
        }
        let label = &mut self.sketch.spaces[room];
        match change {
            &Change::Raise { height } => label.hand_mut().floor = Some((Some(index), mm(height))),
            Change::Exit => label.hand_mut().exit_claim = CLAIMS[2] + index,
            Change::Name { text } => label.hand_mut().name = legible(text, false),
            Change::Purpose { text } => label.hand_mut().purpose = purpose_named(text),
            Change::Pin { room: Some(kept), .. } => kept.endow(label, index),
            Change::Pin { room: None, .. } => return refuse("its room was not there when it was pinned"),
            _ => return self.work_on_space(room, index, change),
        }
        Ok(())
    }

    fn work_on_space(&mut self, space: usize, index: usize, change: &Change) -> Worked {
        let label = &self.sketch.spaces[space];
        let (kind, is_way_in) = (label.kind, label.tags.contains(&WAY_IN));
        match change {
            Change::Note { text } => annotate(&mut self.sketch.spaces[space], legible(text, true)),
            Change::Theme { text } => self.sketch.spaces[space].hand_mut().theme = Some(text.clone()),
            _ if is_way_in => return refuse("the way in goes with the start"),
            _ if kind == SpaceKind::Stair => return refuse("stairs can only be moved"),
            Change::Remove => return self.remove_space(space),
            Change::Link { to } => return self.link([space, self.room_named(to)?]),
            Change::Door { kind: door_kind, at: Some(at) } if kind == SpaceKind::Corridor => {
                let mut door = LooseDoor::new(
                    label.uid.map_or(0, |uid| uid.with(Uid::at("door", mm(at[0]), mm(at[1])).word())),
                    false,
                );
                door.patch.chosen = door_kind.as_deref().and_then(DoorKind::named).or(Some(DoorKind::Plain));
                return self.put_door(space, (self.bounds_of(space).min + self.length(*at)).metres(), &door);
            }
            Change::Door { .. } => {
                return refuse("its target has to be a door, or a corridor with a place in it");
            }
            Change::Place { thing, at, turn, rank, text } => {
                let (at, text) =
                    (self.bounds_of(space).min + self.length(*at), text.clone().unwrap_or_default());
                let thing =
                    Belonging { thing: thing.clone(), at, turn: turn.unwrap_or_default(), rank: *rank, text };
                self.sketch.spaces[space].hand_mut().touches.push((index, Touch::Put(thing)));
            }
            Change::Roll => {
                let hand = self.sketch.spaces[space].hand_mut();
                hand.touches.retain(|(_, touch)| matches!(touch, Touch::Put(_)));
                hand.rolls += 1;
            }
            _ => return refuse("that can only be done to a room"),
        }
        Ok(())
    }
}
