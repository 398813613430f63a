//! Maps in every format, drawn at random for `audit --random`. Each can be finished as it is drawn.

use std::collections::BTreeMap;

use glam::IVec2;
use serde_json::{Value, json};

use super::plot::{Sign, places};
use crate::base::seed::Stream;
use crate::base::tiles::Rect;
use crate::stages::sketch::DoorKind;

/// From the middle of one room to that of the next, in tiles.
const PITCH: i32 = 10;
const MOST_ACROSS: f64 = 12.0;
const DOORS: [DoorKind; 6] = [
    DoorKind::Plain,
    DoorKind::Plain,
    DoorKind::Arch,
    DoorKind::Portcullis,
    DoorKind::Secret,
    DoorKind::Locked,
];

/// Rooms on a lattice, each joined to one before it.
struct RandomMap {
    size: IVec2,
    rooms: Vec<Rect>,
    /// Every tile that is in no room, with the number of the room that it leads to.
    passages: BTreeMap<[i32; 2], (Sign, usize)>,
}

fn middle(room: Rect) -> IVec2 {
    IVec2::new(room.x + room.width / 2, room.y + room.height / 2)
}

/// The name and the text of a map of about so many tiles.
pub(crate) fn any_map(tiles: f64, random: &mut Stream) -> (&'static str, String) {
    let most = (tiles.sqrt() / f64::from(PITCH)).clamp(1.0, MOST_ACROSS) as i32;
    let count = IVec2::new(random.between(1, most + 1), random.between(1, most));
    let room = |place: IVec2| {
        let half = random.between(1, 3);
        let half = IVec2::new(half, if random.chance(0.5) { half } else { random.between(1, 3) });
        Rect::spanning((place * PITCH + 6 - half).into(), (place * PITCH + 6 + half).into())
    };
    let rooms: Vec<Rect> = places(Rect::new(0, 0, count.x, count.y)).map(room).collect();
    let draft = RandomMap::new(count, rooms, random);
    match random.below(4) {
        0 => ("watabou.json", draft.watabou(random).to_string()),
        1 => ("donjon.json", draft.donjon(random).to_string()),
        2 => ("donjon.tsv", draft.table()),
        _ if random.chance(0.5) => ("map.txt", draft.text(true, random)),
        _ => {
            let lower = RandomMap::new(count, draft.rooms.clone(), random);
            ("map.txt", [draft.text(true, random), lower.text(false, random)].join("\n"))
        }
    }
}

impl RandomMap {
    fn new(count: IVec2, rooms: Vec<Rect>, random: &mut Stream) -> Self {
        let mut passages = BTreeMap::new();
        for (index, place) in places(Rect::new(0, 0, count.x, count.y)).enumerate() {
            let goes_west = place.y == 0 || place.x > 0 && random.chance(0.5);
            for (way, step, is_needed) in
                [(IVec2::NEG_X, 1, goes_west), (IVec2::NEG_Y, count.x as usize, !goes_west)]
            {
                if (place + way).min_element() < 0 || !is_needed && random.chance(0.75) {
                    continue;
                }
                let is_outside =
                    |at: &IVec2| [index, index - step].iter().all(|&room| !rooms[room].contains(at.x, at.y));
                let tiles: Vec<IVec2> =
                    (0..PITCH).map(|far| middle(rooms[index]) + way * far).filter(is_outside).collect();
                for (far, at) in tiles.iter().enumerate() {
                    let is_door = (far == 0 || far + 1 == tiles.len()) && random.chance(0.7);
                    let sign =
                        if is_door { Sign::Door(DOORS[random.below(DOORS.len())]) } else { Sign::Floor };
                    passages.insert(at.to_array(), (sign, index));
                }
            }
        }
        let (first, last) = (rooms[0], rooms[rooms.len() - 1]);
        passages.insert([first.x - 1, middle(first).y], (Sign::Up, 0));
        if random.chance(0.8) {
            passages.insert([last.right(), middle(last).y], (Sign::Down, 0));
        }
        Self { size: count * PITCH + 3, rooms, passages }
    }

    /// Each tile's sign, and the number of its room if it has one.
    fn rows<T>(&self, mut cell: impl FnMut(IVec2, Sign, Option<usize>) -> T) -> Vec<Vec<T>> {
        let mut tile = |at: IVec2| match self.rooms.iter().position(|room| room.contains(at.x, at.y)) {
            Some(room) => cell(at, Sign::Floor, Some(room)),
            None => cell(at, self.passages.get(&at.to_array()).map_or(Sign::Rock, |tile| tile.0), None),
        };
        (0..self.size.y).map(|y| (0..self.size.x).map(|x| tile(IVec2::new(x, y))).collect()).collect()
    }

    /// Its first locked door is the gate, whose keys lie in rooms that come before it.
    fn watabou(&self, random: &mut Stream) -> Value {
        let origin = IVec2::new(self.rooms[0].x - 1, middle(self.rooms[0]).y);
        let (mut rects, mut doors, mut notes) = (Vec::new(), Vec::new(), Vec::new());
        for &Rect { x, y, width, height } in &self.rooms {
            let rotunda = width == height && random.chance(0.3);
            rects.push(
                json!({"x": x - origin.x, "y": y - origin.y, "w": width, "h": height, "rotunda": rotunda}),
            );
        }
        let mut note = |room: usize, text: &str| {
            let at = (middle(self.rooms[room]) - origin).as_dvec2() + 0.5;
            notes.push(json!({"text": text, "pos": {"x": at.x, "y": at.y}}));
        };
        let mut has_gate = false;
        for (&at, &(sign, room)) in &self.passages {
            let kind = match sign {
                Sign::Door(DoorKind::Locked) if !std::mem::replace(&mut has_gate, true) => {
                    note(room - 1, "A gate with keyholes.");
                    (0..random.below(4)).for_each(|_| note(random.below(room), "A chest holds a key."));
                    5
                }
                Sign::Door(DoorKind::Arch) => 2,
                Sign::Door(DoorKind::Portcullis) => 4,
                Sign::Door(DoorKind::Secret) => 6,
                Sign::Door(DoorKind::Locked) => 7,
                Sign::Door(_) => 1,
                Sign::Up => 3,
                Sign::Down => 8,
                _ => 0,
            };
            let at = IVec2::from(at) - origin;
            rects.push(json!({"x": at.x, "y": at.y, "w": 1, "h": 1}));
            doors.extend((kind > 0).then(|| json!({"x": at.x, "y": at.y, "type": kind})));
        }
        json!({"rects": rects, "doors": doors, "notes": notes})
    }

    fn donjon(&self, random: &mut Stream) -> Value {
        const BITS: [&str; 10] = [
            "room",
            "corridor",
            "arch",
            "door",
            "locked",
            "trapped",
            "secret",
            "portcullis",
            "stair_down",
            "stair_up",
        ];
        let bit = |name: &str| BITS.iter().position(|known| *known == name).map_or(0, |place| 1 << place);
        let cells = self.rows(|_, sign, room| match (sign, room) {
            (_, Some(room)) => bit("room") | (room + 1) << BITS.len(),
            (Sign::Rock, _) => 0,
            (Sign::Door(DoorKind::Plain), _) => bit("corridor") | bit("door"),
            (Sign::Door(kind), _) => bit("corridor") | bit(kind.name()),
            (Sign::Up, _) => bit("corridor") | bit("stair_up"),
            (Sign::Down, _) => bit("corridor") | bit("stair_down"),
            _ => bit("corridor"),
        });
        let mut masks: Value = BITS.into_iter().map(|name| (name, bit(name))).collect();
        masks["room_id"] = json!(0xFFFF << BITS.len());
        let room = |room: &Rect| {
            let shape = if room.width == room.height {
                ["square", "circle", "polygon"][random.below(3)]
            } else {
                "square"
            };
            let fight = [format!("{} x Rat; hard", random.between(1, 6)), "Treasure: 3 gp".to_owned()];
            let detail = [json!({}), json!({"monster": fight}), json!({"trap": ["Net Trap"]})];
            json!({"shape": shape, "polygon": random.between(3, 9), "contents": {"detail": detail[random.below(3)]}})
        };
        let rooms: Value = [Value::Null].into_iter().chain(self.rooms.iter().map(room)).collect();
        json!({"cell_bit": masks, "cells": cells, "rooms": rooms})
    }

    fn table(&self) -> String {
        let rows = self.rows(|_, sign, _| match sign {
            Sign::Rock => "",
            Sign::Door(DoorKind::Secret) => "DST",
            Sign::Door(DoorKind::Portcullis) => "DPT",
            Sign::Door(_) => "DT",
            Sign::Up => "SU",
            Sign::Down => "SD",
            _ => "F",
        });
        rows.iter().map(|row| row.join("\t") + "\n").collect()
    }

    /// The middle of a large room may have a column, water, or on the top level a pit.
    fn text(&self, is_top: bool, random: &mut Stream) -> String {
        let rows = self.rows(|at, sign, room| match (sign, room.map(|room| self.rooms[room])) {
            (_, Some(room)) if at == middle(room) && room.width.min(room.height) > 3 => {
                ['.', 'O', '~', if is_top { '^' } else { '.' }][random.below(4)]
            }
            (Sign::Rock, _) => '#',
            (Sign::Door(_), _) => '+',
            (Sign::Up, _) => '<',
            (Sign::Down, _) => '>',
            _ => '.',
        });
        rows.iter().map(|row| String::from_iter(row) + "\n").collect()
    }
}
