//! The rooms, doors and markers of a dungeon, as library users get them.

use super::Dungeon;
use crate::base::geom::Point;
use crate::stages::furnish::{MarkerKind, TrapKind, key_id};
use crate::stages::plan::door_id;
use crate::stages::sketch::DoorKind;

/// A room of a [`Dungeon`].
#[derive(Clone, Copy, Debug)]
pub struct Room<'a> {
    pub(crate) dungeon: &'a Dungeon,
    pub(crate) space: usize,
}

impl<'a> Room<'a> {
    /// Such as `room_012`. Exports use the same ids.
    pub fn id(&self) -> String {
        self.dungeon.plan.spaces[self.space].id()
    }

    /// Who it is, such as `1/point/3,4`. Unlike its id, that stays the same while it exists, whatever slider moves.
    pub fn uid(&self) -> String {
        self.dungeon.plan.spaces[self.space].uid.to_string()
    }

    /// Its name for people.
    pub fn name(&self) -> &'a str {
        &self.dungeon.contents.spaces[self.space].name
    }

    /// What the user, or the author of its map, wrote about it.
    pub fn note(&self) -> Option<&'a str> {
        self.dungeon.plan.spaces[self.space].label.note.as_deref()
    }

    /// A spot `[x, y, z]` on its free floor.
    pub fn centre(&self) -> [f64; 3] {
        self.dungeon.contents.spaces[self.space].centre.position(&self.dungeon.plan).to_array()
    }

    /// What it is for, such as `"library"`.
    pub fn purpose(&self) -> &'a str {
        self.dungeon.contents.spaces[self.space].purpose.map_or("", |purpose| &purpose.name)
    }

    /// From 0 on the safe route to 1 in the room that is furthest from it, and at the climax.
    pub fn danger(&self) -> f64 {
        (self.dungeon.contents.spaces[self.space].danger * 1000.0).ceil() / 1000.0
    }

    /// Its corners, clockwise on a map.
    pub fn outline(&self) -> Vec<[f64; 2]> {
        let outline = self.dungeon.plan.rings(self.space).into_iter().next().unwrap_or_default();
        outline.into_iter().map(|corner| Point::metres(corner).to_array()).collect()
    }
}

/// A door of a [`Dungeon`].
#[derive(Clone, Copy, Debug)]
pub struct Door<'a> {
    pub(crate) dungeon: &'a Dungeon,
    pub(crate) doorway: usize,
}

impl Door<'_> {
    /// Such as `door_012`. Exports use the same ids.
    pub fn id(&self) -> String {
        door_id(self.doorway)
    }

    /// Who it is, such as `1/door/5f0c…`. Unlike its id, that stays the same while it exists, whatever slider moves.
    pub fn uid(&self) -> String {
        self.dungeon.plan.doorways[self.doorway].uid.to_string()
    }

    /// What kind of door it is.
    pub fn kind(&self) -> DoorKind {
        self.dungeon.contents.doors[self.doorway].kind
    }

    /// The id of the key that opens it, if it is locked.
    pub fn key(&self) -> Option<String> {
        self.dungeon.contents.doors[self.doorway].lock.map(key_id)
    }

    /// A point `[x, z]` on the side that opens it, if it is a one-way door.
    pub fn opens_from(&self) -> Option<[f64; 2]> {
        self.dungeon.contents.doors[self.doorway].opens_from.map(|side| Point::near(side).metres().to_array())
    }

    /// What the map that it was drawn on says of it.
    pub fn note(&self) -> Option<&str> {
        self.dungeon.plan.doorways[self.doorway].note.as_deref()
    }

    /// The two points where it meets the walls.
    pub fn span(&self) -> [[f64; 2]; 2] {
        self.dungeon.plan.doorways[self.doorway].span.map(|end| Point::near(end).metres().to_array())
    }

    /// The ids of the rooms or corridors on its two sides.
    pub fn between(&self) -> [String; 2] {
        let plan = &self.dungeon.plan;
        plan.doorways[self.doorway].between.map(|space| plan.spaces[space].id())
    }
}

/// A place of a [`Dungeon`] where a game puts something.
#[derive(Clone, Copy, Debug)]
pub struct Marker<'a> {
    pub(crate) dungeon: &'a Dungeon,
    pub(crate) index: usize,
}

impl Marker<'_> {
    /// Who it is, such as `1/point/3,4/monster/2`. Unlike its id, that stays the same while it exists, whatever slider moves.
    pub fn uid(&self) -> String {
        let marker = &self.dungeon.contents.markers[self.index];
        format!("{}/{}/{}", self.dungeon.plan.spaces[marker.space].uid, marker.kind.name(), marker.number)
    }

    /// What it stands for.
    pub fn kind(&self) -> MarkerKind {
        self.dungeon.contents.markers[self.index].kind
    }

    /// Its spot `[x, y, z]` on the floor.
    pub fn position(&self) -> [f64; 3] {
        let (plan, marker) = (&self.dungeon.plan, &self.dungeon.contents.markers[self.index]);
        [marker.spot.at.x, crate::base::geom::metres(plan.ground_level(marker.spot.sector)), marker.spot.at.y]
    }

    /// What a trap does, unless a map drew it and says that in its [note](Self::note).
    pub fn trap(&self) -> Option<TrapKind> {
        self.dungeon.contents.markers[self.index].trap
    }

    /// What the map that it was drawn on calls it.
    pub fn note(&self) -> Option<&str> {
        self.dungeon.contents.markers[self.index].note.as_deref()
    }

    /// How strong a monster or how rich a treasure is, from 1 to 5.
    pub fn rank(&self) -> Option<u32> {
        self.dungeon.contents.markers[self.index].rank
    }

    /// The id of a key, such as `key_2`. Several may have one id, and then the lock needs them all.
    pub fn key(&self) -> Option<String> {
        self.dungeon.contents.markers[self.index].lock.map(key_id)
    }
}
