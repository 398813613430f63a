//! Joins near rooms, the nearest first, by corridors on the lattice that touch no other room.

use super::neighbours::Nearest;
use crate::base::seed::{Seed, Stream};
use crate::base::tiles::{Bits, Rect, Sets};
use crate::stages::layout::lots::tile;

/// How many corridors between random points of two rooms are tried before the shortest.
const TRIES: usize = 3;

/// A corridor's start, bend and end, as points of the lattice.
type Elbow = [(i32, i32); 3];

/// The first and last lines of the lattice that cross a room's floor, along one axis.
type Lines = [i32; 2];

struct ElbowDigger<'a> {
    floor: &'a mut Bits,
    /// Each room's columns and rows.
    rooms: Vec<[Lines; 2]>,
    /// What each room's dice are keyed by.
    keys: &'a [i32],
    nearest: Nearest,
    joined: Sets,
    seed: Seed,
}

/// Joins all rooms. Each near pair that needs no corridor gets one with the chance `loops`.
pub(super) fn dig(floor: &mut Bits, rooms: &[Rect], keys: &[i32], loops: f64, seed: Seed) {
    let lines = |room: &Rect| {
        [[room.x, room.right() - 2], [room.y, room.bottom() - 2]].map(|ends| ends.map(|end| end / 2))
    };
    let mut digger = ElbowDigger {
        nearest: Nearest::new(floor.bounds(), rooms),
        rooms: rooms.iter().map(lines).collect(),
        joined: Sets::new(rooms.len()),
        keys,
        floor,
        seed,
    };
    let mut pairs = digger.nearest.pairs(rooms.len());
    pairs.sort_by_cached_key(|&pair| digger.distance(pair));
    let spare: Vec<_> = pairs.into_iter().filter(|&pair| !digger.join(pair)).collect();
    // The farther half would run past other rooms, beside the corridors that are there.
    for &pair in &spare[..spare.len().div_ceil(2)] {
        if digger.seed_of(pair).child("loop").unit() < loops {
            digger.link(pair);
        }
    }
}

impl ElbowDigger<'_> {
    fn seed_of(&self, pair: [usize; 2]) -> Seed {
        let [one, other] = pair.map(|room| self.keys[room]);
        self.seed.at(one.min(other), one.max(other))
    }

    fn distance(&self, [one, other]: [usize; 2]) -> i32 {
        let gap = |[a, b]: Lines, [c, d]: Lines| (c - b).max(a - d).max(0);
        (0..2).map(|axis| gap(self.rooms[one][axis], self.rooms[other][axis])).sum()
    }

    /// Makes a way between two rooms, and says whether they lacked one.
    ///
    /// A room that blocks their shortest corridor is joined to both instead. This ends, because it is
    /// nearer to each than they are to each other, or as near and more nearly in line.
    fn join(&mut self, [one, other]: [usize; 2]) -> bool {
        if self.joined.find(one) == self.joined.find(other) {
            return false;
        }
        if let Some(between) = self.link([one, other]) {
            self.join([one, between]);
            self.join([between, other]);
        }
        true
    }

    /// Digs a corridor between two rooms, or else gives a room that blocks the shortest one.
    fn link(&mut self, pair: [usize; 2]) -> Option<usize> {
        let mut random = self.seed_of(pair).stream();
        let mut blocker = None;
        for attempt in 0..=TRIES {
            for course in self.courses(pair, attempt == TRIES, &mut random) {
                let [start, bend, end] = course;
                // A bend in either room's wall would lead the corridor along that wall.
                if bend != start
                    && bend != end
                    && self.nearest.owner(bend).is_some_and(|room| pair.contains(&room))
                {
                    continue;
                }
                let points = [start, end].into_iter().flat_map(|from| Rect::spanning(from, bend).places());
                blocker =
                    points.filter_map(|point| self.nearest.owner(point)).find(|room| !pair.contains(room));
                if blocker.is_none() {
                    [start, end]
                        .into_iter()
                        .for_each(|from| self.floor.fill(Rect::spanning(tile(from), tile(bend))));
                    self.joined.join(pair[0], pair[1]);
                    return None;
                }
            }
        }
        blocker
    }

    /// The two ways around from a point of one room to a point of the other. They are straight if
    /// the rooms face each other.
    fn courses(&self, [one, other]: [usize; 2], shortest: bool, random: &mut Stream) -> [Elbow; 2] {
        let [(x, end_x), (y, end_y)] = [0, 1].map(|axis| {
            let ([a, b], [c, d]) = (self.rooms[one][axis], self.rooms[other][axis]);
            if a.max(c) <= b.min(d) {
                let shared = middling(a.max(c), b.min(d), random);
                (shared, shared)
            } else if shortest {
                (c.clamp(a, b), a.clamp(c, d))
            } else {
                (middling(a, b, random), middling(c, d, random))
            }
        });
        let mut bends = [(x, end_y), (end_x, y)];
        random.shuffle(&mut bends);
        bends.map(|bend| [(x, y), bend, (end_x, end_y)])
    }
}

/// A line between two, and neither of them if there are others, so that doors keep out of corners.
fn middling(first: i32, last: i32, random: &mut Stream) -> i32 {
    let margin = i32::from(last - first >= 2);
    random.between(first + margin, last - margin)
}
