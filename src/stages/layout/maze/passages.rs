//! Digs a maze around rooms, and trims its dead ends.

use crate::base::seed::Stream;
use crate::base::tiles::{Bits, Rect};

const ROCK: u8 = 0;
const FLOOR: u8 = 1;
/// A point of the lattice that the crawler has yet to reach.
const UNDUG: u8 = 2;

/// For each set of directions, twelve picks in which all its members come equally often.
const PICKS: [[u8; 12]; 16] = {
    let mut picks = [[0; 12]; 16];
    let mut set = 1;
    while set < 16 {
        let (mut pick, mut direction) = (0, 0);
        while pick < 12 {
            if set >> direction & 1 == 1 {
                picks[set][pick] = direction;
                pick += 1;
            }
            direction = (direction + 1) % 4;
        }
        set += 1;
    }
    picks
};

/// A byte for each tile. Rows are whole words of a [`Bits`] long, with a spare one above and below.
pub(super) struct Passages {
    width: i32,
    height: i32,
    stride: usize,
    tiles: Vec<u8>,
    /// Every dead end of the maze, and some tiles that doors have since opened.
    ends: Vec<u32>,
}

impl Passages {
    /// The rooms as floor, in rock.
    pub fn around(width: i32, height: i32, rooms: &[Rect]) -> Self {
        let stride = (width as usize).next_multiple_of(64);
        let tiles = vec![ROCK; stride * (height as usize + 2)];
        let mut passages = Self { width, height, stride, tiles, ends: Vec::new() };
        let row: Vec<u8> = (0..width - 1).map(|x| if x % 2 == 1 { UNDUG } else { ROCK }).collect();
        for y in (1..height - 1).step_by(2) {
            let start = passages.index(0, y);
            passages.tiles[start..][..row.len()].copy_from_slice(&row);
        }
        for room in rooms {
            for y in room.y..room.bottom() {
                let start = passages.index(room.x, y);
                passages.tiles[start..][..room.width as usize].fill(FLOOR);
            }
        }
        passages
    }

    pub fn open(&mut self, x: i32, y: i32) {
        let index = self.index(x, y);
        self.tiles[index] = FLOOR;
    }

    /// Digs one maze through every point outside the rooms. A free line of points runs all around
    /// each room, so no point is cut off and there are never separate mazes to join.
    pub fn crawl(&mut self, turn_increase: i32, random: &mut Stream) {
        let (steps, mut at) = (self.steps(), self.index(1, 1));
        let (tiles, mut trail) = (self.tiles.as_mut_slice(), Vec::new());
        // The heading is a set of one direction, or empty after backing up.
        let (mut heading, mut turn_chance) = (0, 0);
        tiles[at] = FLOOR;
        self.ends.push(at as u32);
        loop {
            let free = directions(tiles, at, steps.map(|step| 2 * step), UNDUG);
            if free == 0 {
                if heading != 0 {
                    self.ends.push(at as u32);
                }
                let Some(back) = trail.pop() else { return };
                (at, heading) = (back as usize, 0);
                continue;
            }
            // One word gives both the roll to turn and the pick of a way.
            let word = random.word();
            let turns = ((word >> 32) * 100) >> 32 < turn_chance;
            let wanted = free & if turns { !heading } else { heading };
            let pick = ((word & 0xFFFF_FFFF) * 12) >> 32;
            let direction = PICKS[if wanted == 0 { free } else { wanted }][pick as usize];
            turn_chance = if heading == 1 << direction { turn_chance + turn_increase as u64 } else { 0 };
            heading = 1 << direction;
            // Only a point with another way out is worth backing up to.
            trail.push(at as u32);
            trail.truncate(trail.len() - usize::from(free == heading));
            for _ in 0..2 {
                at = at.wrapping_add_signed(steps[direction as usize % 4]);
                tiles[at] = FLOOR;
            }
        }
    }

    /// Takes a tile off each dead end, pass by pass, until it is gone or `spare` says to keep it.
    /// A room's tile is never a dead end, as it has at least two neighbours in the room.
    pub fn trim(&mut self, passes: i32, mut spare: impl FnMut() -> bool) {
        let (steps, tiles) = (self.steps(), self.tiles.as_mut_slice());
        let only_way = |tiles: &[u8], at: usize| {
            let open = directions(tiles, at, steps, FLOOR);
            (open & open.wrapping_sub(1) == 0).then(|| at.wrapping_add_signed(steps[PICKS[open][0] as usize]))
        };
        // Each dead end, and the tile that leads to it.
        let mut ends: Vec<_> =
            self.ends.iter().filter_map(|&at| Some((at as usize, only_way(tiles, at as usize)?))).collect();
        for _ in 0..passes {
            ends.retain_mut(|(at, next)| {
                if spare() {
                    return false;
                }
                tiles[*at] = ROCK;
                only_way(tiles, *next).map(|beyond| (*at, *next) = (*next, beyond)).is_some()
            });
            if ends.is_empty() {
                return;
            }
        }
    }

    pub fn floor(&self) -> Bits {
        // The product gathers the lowest bits of eight bytes in its top byte.
        let gather = |&eight: &[u8; 8]| u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        let mut floor = Bits::new(self.width, self.height);
        for (word, tiles) in floor.words_mut().iter_mut().zip(self.tiles[self.stride..].as_chunks::<64>().0) {
            *word = tiles.as_chunks().0.iter().rev().fold(0, |word, eight| word << 8 | gather(eight));
        }
        floor
    }

    fn index(&self, x: i32, y: i32) -> usize {
        (y as usize + 1) * self.stride + x as usize
    }

    /// North, east, south and west, as changes of an index.
    fn steps(&self) -> [isize; 4] {
        [-(self.stride as isize), 1, self.stride as isize, -1]
    }
}

/// The set of `steps` that lead from `at` to a tile of one kind, with a bit for each.
#[inline]
fn directions(tiles: &[u8], at: usize, steps: [isize; 4], kind: u8) -> usize {
    let leads = |direction: usize| usize::from(tiles[at.wrapping_add_signed(steps[direction])] == kind);
    leads(0) | leads(1) << 1 | leads(2) << 2 | leads(3) << 3
}
