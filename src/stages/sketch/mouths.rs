//! Gives the corridors and doors of a tile map their uids, from where they open on rooms.

use super::uid::Uid;
use super::{Ground, Label, Patch, SpaceKind};
use crate::base::tiles::{STEPS, Tiles};

/// `tiles` are labelled with indices into `spaces`, and are `size` millimetres wide.
pub(super) fn identify(tiles: &Tiles, spaces: &mut [Label], patches: &mut [Patch], size: i32) {
    // The north-west corner of each space, and its first tile.
    let (mut corners, mut firsts) = (vec![[i32::MAX; 2]; spaces.len()], vec![None; spaces.len()]);
    for (x, y) in tiles.places() {
        if let Some(space) = tiles.label(x, y) {
            corners[space] = [corners[space][0].min(x), corners[space][1].min(y)];
            firsts[space].get_or_insert((x, y));
        }
    }
    // The room beside a tile, and a key for that place in its wall, which moves with the room.
    let mouth = |x: i32, y: i32| {
        STEPS.into_iter().zip(0..).find_map(|((dx, dy), side)| {
            let room = tiles.label(x + dx, y + dy).filter(|&room| spaces[room].kind == SpaceKind::Room)?;
            let along = if dx == 0 { x - corners[room][0] } else { y - corners[room][1] };
            Some((spaces[room].uid?, Uid::at("mouth", side, along).word()))
        })
    };
    let mut least = vec![None::<u64>; spaces.len()];
    for (x, y) in tiles.places() {
        if let Some(space) = tiles.label(x, y).filter(|&space| spaces[space].uid.is_none())
            && let Some((room, place)) = mouth(x, y)
        {
            least[space] = Some(room.with(place).min(least[space].unwrap_or(u64::MAX)));
        }
    }
    for door in patches.iter_mut().filter(|patch| matches!(patch.ground, Ground::Doorway(_))) {
        let twice = door.outline[0] + door.outline[2];
        let (x, y) = (twice.x / 2 / size, twice.z / 2 / size);
        door.key = match (mouth(x, y), spaces[door.space].uid) {
            (Some((room, _)), Some(corridor)) => room.with(corridor.word()),
            (Some((room, place)), None) => room.with(place),
            (None, _) => Uid::at("tile", x, y).word(),
        };
    }
    for ((label, least), first) in spaces.iter_mut().zip(least).zip(firsts) {
        let by_tile = first.map(|(x, y)| Uid::at("tile", x, y));
        label.uid = label.uid.or(least.map(|key| Uid::derived("corridor", key))).or(by_tile);
    }
}
