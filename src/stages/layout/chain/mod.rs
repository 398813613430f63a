//! A string of rooms from west to east, with side rooms.

#[cfg(test)]
mod tests;

use super::{Draw, Layout, Size, boxes, read};
use crate::base::params::{Conflict, Group, parameters};
use crate::base::seed::{Seed, Stream};
use crate::base::tiles::{Bits, Rect, Side, TileMap};
use crate::stages::sketch::{Dice, Label, Sketch, SpaceKind, Uid};

pub(super) const LAYOUT: Layout = Layout {
    name: "chain",
    help: "A string of rooms from west to east, with side rooms",
    theme: "crypt",
    tiled: true,
    params: Chain::PARAMS,
    read: read::<Chain>,
};

const SMALLEST_ROOM: i32 = 2;

parameters! {
    struct Chain in "chain" {
        /// Size of the map from west to east. A wider map holds a longer chain.
        width as "Map west to east": i32 = 46, Whole(6, 1000, "tiles");
        /// Size of the map from north to south.
        height as "Map north to south": i32 = 30, Whole(4, 1000, "tiles");
        /// The shortest corridor on the main route.
        corridor_min_length as "Shortest corridor": i32 = 2, Whole(2, 30, "tiles");
        /// The longest corridor on the main route.
        corridor_max_length as "Longest corridor": i32 = 5, Whole(2, 30, "tiles");
        /// The shortest side of a room on the main route.
        room_min_size as "Smallest room side": i32 = 3, Whole(SMALLEST_ROOM as i64, 30, "tiles");
        /// The longest side of a room on the main route.
        room_max_size as "Largest room side": i32 = 6, Whole(SMALLEST_ROOM as i64, 30, "tiles");
        /// Chance of a side room to the north of each room, and of one to the south, if it fits.
        branch_chance as "Side rooms": i32 = 50, Whole(0, 100, "%");
        /// The shortest corridor to a side room.
        branch_min_length as "Shortest side corridor": i32 = 2, Whole(2, 30, "tiles");
        /// The longest corridor to a side room.
        branch_max_length as "Longest side corridor": i32 = 5, Whole(2, 30, "tiles");
        /// The shortest side of a side room.
        side_room_min_size as "Smallest side room": i32 = 2, Whole(SMALLEST_ROOM as i64, 30, "tiles");
        /// The longest side of a side room.
        side_room_max_size as "Largest side room": i32 = 5, Whole(SMALLEST_ROOM as i64, 30, "tiles");
    }
}

/// A corridor and the room at its far end.
type Link = [Rect; 2];

struct DrawnChain {
    map: TileMap,
    /// For each room, the corridor that leads to it and its uid. Those of the main route come first.
    ways_in: Vec<(Rect, Uid)>,
    on_route: usize,
}

impl Chain {
    fn draw(&self, seed: Seed) -> DrawnChain {
        let mut floor = Bits::new(self.width, self.height);
        let links = self.route(seed.child("chain.room"));
        links.iter().flatten().for_each(|&rect| floor.fill(rect));
        let mut rooms: Vec<Rect> = links.iter().map(|&[_, room]| room).collect();
        let mut ways_in =
            Vec::from_iter(links.iter().zip(0..).map(|(link, index)| (link[0], Uid::nth("route", index))));
        // The whole route comes first, so that side rooms can keep clear of what lies east of them.
        let seed = seed.child("chain.branch");
        for (index, &[_, room]) in links.iter().enumerate() {
            for side in [Side::North, Side::South] {
                let mut random = seed.nth(index).nth(side as usize).stream();
                if random.between(0, 99) < self.branch_chance
                    && let Some([corridor, side_room]) = self.branch(&floor, room, side, &mut random)
                {
                    floor.fill(corridor);
                    floor.fill(side_room);
                    rooms.push(side_room);
                    ways_in.push((
                        corridor,
                        Uid::nth(if side == Side::North { "north" } else { "south" }, index),
                    ));
                }
            }
        }
        DrawnChain { map: TileMap::with_rooms(floor, &rooms), ways_in, on_route: links.len() }
    }

    fn route(&self, seed: Seed) -> Vec<Link> {
        let (mut x, mut y, mut links) = (1, self.height / 2, Vec::new());
        while x + self.corridor_max_length + self.room_max_size < self.width {
            let mut random = seed.nth(links.len()).stream();
            let length = random.between(self.corridor_min_length, self.corridor_max_length);
            let [width, height] = [(); 2].map(|()| random.between(self.room_min_size, self.room_max_size));
            let top = (y - random.between(0, height - 1)).clamp(1, self.height - 1 - height);
            let room = Rect::new(x + length, top, width, height);
            links.push([Rect::new(x, y, length, 1), room]);
            (x, y) = (room.right(), top + random.between(0, height - 1));
        }
        links
    }

    /// Slides a side room along its corridor's end, and that along the wall, until they touch nothing.
    fn branch(&self, floor: &Bits, room: Rect, side: Side, random: &mut Stream) -> Option<Link> {
        let length = random.between(self.branch_min_length, self.branch_max_length);
        let [width, height] =
            [(); 2].map(|()| random.between(self.side_room_min_size, self.side_room_max_size));
        let (corridor_top, top) = match side {
            Side::North => (room.y - length, room.y - length - height),
            _ => (room.bottom(), room.bottom() + length),
        };
        let [columns, shifts] = [room.width, width].map(|count| {
            let mut order: Vec<i32> = (0..count).collect();
            random.shuffle(&mut order);
            order
        });
        let inner = floor.bounds().grown(-1);
        let is_free = |rect: &Rect| {
            inner.contains(rect.x, rect.y)
                && inner.contains(rect.right() - 1, rect.bottom() - 1)
                && !floor.any_in(rect.grown(1))
        };
        let columns = columns.into_iter().map(|column| room.x + column);
        columns.filter(|&x| !floor.any_in(Rect::new(x - 1, corridor_top, 3, length))).find_map(|x| {
            let side_room =
                shifts.iter().map(|shift| Rect::new(x - shift, top, width, height)).find(is_free)?;
            Some([Rect::new(x, corridor_top, 1, length), side_room])
        })
    }
}

impl Draw for Chain {
    fn check(&self) -> Result<(), Conflict> {
        let corridor = ("chain.corridor_max_length", self.corridor_max_length);
        let room = ("chain.room_max_size", self.room_max_size);
        Conflict::ordered(("chain.corridor_min_length", self.corridor_min_length), corridor)?;
        Conflict::ordered(("chain.room_min_size", self.room_min_size), room)?;
        Conflict::ordered(
            ("chain.branch_min_length", self.branch_min_length),
            ("chain.branch_max_length", self.branch_max_length),
        )?;
        Conflict::ordered(
            ("chain.side_room_min_size", self.side_room_min_size),
            ("chain.side_room_max_size", self.side_room_max_size),
        )?;
        boxes::fits(corridor, ("chain.width", self.width), 2 + SMALLEST_ROOM)?;
        boxes::fits(room, ("chain.width", self.width), 2 + self.corridor_max_length)?;
        boxes::fits(room, ("chain.height", self.height), 2)
    }

    fn size(&self, cell: f64) -> Size {
        let mean = |least: i32, most: i32| f64::from(least + most) / 2.0 * cell;
        let corridor = mean(self.corridor_min_length, self.corridor_max_length);
        let room = mean(self.room_min_size, self.room_max_size);
        let links = f64::from(self.width) * cell / (corridor + room);
        let branches = links * f64::from(self.branch_chance) / 50.0;
        Size::of_map(&["chain.width", "chain.height"], [self.width, self.height], cell)
            .with_rooms(links, [room; 2])
            .with_rooms(branches, [mean(self.side_room_min_size, self.side_room_max_size); 2])
            .with_corridors(links * corridor, cell)
            .with_corridors(branches * mean(self.branch_min_length, self.branch_max_length), cell)
    }

    fn sketch(&self, seed: Seed, cell: i32, _dice: Dice) -> Sketch {
        let DrawnChain { map, ways_in, on_route } = self.draw(seed);
        let label = |kind, uid, room: usize| {
            Label::born(kind, uid).tagged(if room < on_route { "spine" } else { "branch" })
        };
        let mut labels =
            Vec::from_iter((0..).zip(&ways_in).map(|(room, &(_, uid))| label(SpaceKind::Room, uid, room)));
        let (mut tiles, mut corridors) = (boxes::paint(&map, |_, _| 0), Vec::from_iter((0..).zip(ways_in)));
        corridors.sort_by_key(|&(room, (rect, _))| (room >= on_route, rect.y, rect.x));
        for (room, (rect, uid)) in corridors {
            rect.places().for_each(|(x, y)| tiles.set(x, y, tiles.cell(x, y), labels.len()));
            labels.push(label(SpaceKind::Corridor, Uid::derived("corridor", uid.word()), room));
        }
        Sketch::from_tiles(&tiles, &labels, 0, cell)
    }

    fn tile_map(&self, seed: Seed, _dice: Dice) -> Option<TileMap> {
        Some(self.draw(seed).map)
    }
}
