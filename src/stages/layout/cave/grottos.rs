//! Digs small side chambers, each behind a neck with a door. An open cave has few other places
//! that a lock or a secret door could shut off.

use super::TilePlace;
use crate::base::seed::Stream;
use crate::base::tiles::{Bits, Rect, STEPS};

/// How many places are tried for each grotto.
const TRIES: u32 = 600;
/// In tiles.
const LONGEST_NECK: i32 = 3;

pub(super) struct Grotto {
    pub heart: TilePlace,
    /// The last tile of the neck.
    pub door: TilePlace,
}

/// Digs up to `count`.
pub(super) fn dig(floor: &mut Bits, count: u32, random: &mut Stream) -> Vec<Grotto> {
    let mut grottos = Vec::new();
    for _ in 0..count * TRIES {
        if grottos.len() == count as usize {
            break;
        }
        let heart = (random.between(2, floor.width() - 3), random.between(2, floor.height() - 3));
        if floor.get(heart.0, heart.1) || floor.any_in(around(heart, 2)) {
            continue;
        }
        let first = random.below(4);
        let mut ways = (first..first + 4).map(|way| STEPS[way % 4]);
        let Some((way, neck)) = ways.find_map(|way| Some((way, neck(floor, heart, way)?))) else { continue };
        bulges(floor, heart, way, random).into_iter().for_each(|(x, y)| floor.set(x, y, true));
        floor.fill(around(heart, 1));
        floor.fill(neck);
        grottos.push(Grotto { heart, door: beyond(heart, way, 2, 0) });
    }
    grottos
}

fn around((x, y): TilePlace, reach: i32) -> Rect {
    Rect::new(x, y, 1, 1).grown(reach)
}

fn beyond((x, y): TilePlace, (dx, dy): TilePlace, ahead: i32, aside: i32) -> TilePlace {
    (x + dx * ahead - dy * aside, y + dy * ahead + dx * aside)
}

/// The straight way from the core to the cave, if it is short and has rock on both sides.
fn neck(floor: &Bits, heart: TilePlace, way: TilePlace) -> Option<Rect> {
    let is_floor = |ahead, aside| {
        let (x, y) = beyond(heart, way, ahead, aside);
        floor.get(x, y)
    };
    let end = (3..3 + LONGEST_NECK).find(|&ahead| (-1..=1).any(|aside| is_floor(ahead, aside)))?;
    is_floor(end, 0).then(|| Rect::spanning(beyond(heart, way, 2, 0), beyond(heart, way, end - 1, 0)))
}

/// A row of tiles beside each side of the 3 × 3 core, but not its neck's, as far as there is rock all round.
fn bulges(floor: &Bits, heart: TilePlace, neck: TilePlace, random: &mut Stream) -> Vec<TilePlace> {
    let sides = STEPS.into_iter().filter(|&way| way != neck);
    let inner = floor.bounds().grown(-1);
    sides
        .flat_map(|way| {
            (random.between(-1, 0)..=random.between(0, 1)).map(move |aside| beyond(heart, way, 2, aside))
        })
        .filter(|&(x, y)| inner.contains(x, y) && !floor.any_in(around((x, y), 1)))
        .collect()
}
