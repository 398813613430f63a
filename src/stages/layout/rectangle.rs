//! One room that fills the map.

use super::{Draw, Layout, Size, boxes, read};
use crate::base::params::{Conflict, Group, parameters};
use crate::base::seed::Seed;
use crate::base::tiles::{Bits, TileMap};
use crate::stages::sketch::{Dice, Sketch, Uid};

pub(super) const LAYOUT: Layout = Layout {
    name: "rectangle",
    help: "One room that fills the map",
    theme: "castle",
    tiled: true,
    params: Rectangle::PARAMS,
    read: read::<Rectangle>,
};

parameters! {
    struct Rectangle in "rectangle" {
        /// Size of the map from west to east, its border of rock included.
        width as "Map west to east": i32 = 80, Whole(3, 1000, "tiles");
        /// Size of the map from north to south, its border of rock included.
        height as "Map north to south": i32 = 50, Whole(3, 1000, "tiles");
    }
}

impl Rectangle {
    fn map(&self) -> TileMap {
        let mut floor = Bits::new(self.width, self.height);
        let room = floor.bounds().grown(-1);
        floor.fill(room);
        TileMap::with_rooms(floor, &[room])
    }
}

impl Draw for Rectangle {
    fn check(&self) -> Result<(), Conflict> {
        Ok(())
    }

    fn size(&self, cell: f64) -> Size {
        Size::of_map(&["rectangle.width", "rectangle.height"], [self.width, self.height], cell)
            .with_rooms(1.0, [self.width, self.height].map(|side| f64::from(side - 2) * cell))
    }

    fn sketch(&self, _seed: Seed, cell: i32, dice: Dice) -> Sketch {
        boxes::sketch(&self.map(), &[Uid::nth("room", 0)], cell, dice)
    }

    fn tile_map(&self, _seed: Seed, _dice: Dice) -> Option<TileMap> {
        Some(self.map())
    }
}

#[cfg(test)]
mod tests {
    use crate::tests::recipe;

    #[test]
    fn all_but_the_border_is_one_room() {
        let map = recipe("rectangle", &["rectangle.width=5", "rectangle.height=4"]).tile_map().unwrap();
        assert_eq!(map.to_string(), "#####\n#...#\n#...#\n#####\n");
        let rooms: Vec<_> = map.rooms().iter().map(|room| (room.corner(), room.size())).collect();
        assert_eq!(rooms, [([1, 1], [3, 2])]);
    }
}
