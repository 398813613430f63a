//! Finds the rooms of a map that does not say which floor is room and which is corridor.

use glam::IVec2;

use crate::base::tiles::Rect;
use crate::stages::import::plot::{Plot, Sign, WAYS, places};
use crate::stages::sketch::{Label, SpaceKind};

/// The most tiles of a nook, which belongs to the only room that it opens on, and of a room that
/// is only two tiles wide.
const LARGEST_NOOK: usize = 12;

/// Floor that is three tiles wide is a room, and so is a small place that is two wide.
pub(super) fn find(plot: &mut Plot) {
    let [wide, broad] = [3, 2].map(|side| covered(plot, side));
    let has = |plot: &Plot, tiles: &[bool], at: IVec2| {
        is_floor(plot, at) && plot.index(at).is_some_and(|index| tiles[index])
    };
    for room in plot.groups(|at| has(plot, &wide, at).then_some(())) {
        claim(plot, &room, None);
    }
    let is_left = |plot: &Plot, at: IVec2| is_floor(plot, at) && !plot.is_room(at);
    for place in plot.groups(|at| (is_left(plot, at) && has(plot, &broad, at)).then_some(())) {
        match rooms_beside(plot, &place)[..] {
            [] if place.len() <= LARGEST_NOOK => claim(plot, &place, None),
            [room] if place.len() <= LARGEST_NOOK => claim(plot, &place, Some(room)),
            _ => {}
        }
    }
    for nook in plot.groups(|at| is_left(plot, at).then_some(())) {
        let leads_on = |&at: &IVec2| {
            matches!(plot.sign(at), Sign::Up | Sign::Down)
                || WAYS.iter().any(|&way| matches!(plot.sign(at + way), Sign::Door(_)))
        };
        if let [room] = rooms_beside(plot, &nook)[..]
            && nook.len() <= LARGEST_NOOK / 4
            && !nook.iter().any(leads_on)
        {
            claim(plot, &nook, Some(room));
        }
    }
}

fn is_floor(plot: &Plot, at: IVec2) -> bool {
    !matches!(plot.sign(at), Sign::Rock | Sign::Door(_))
}

/// For each tile, whether it is in a square of floor. A lone tile of rock is a pillar in its room.
fn covered(plot: &Plot, side: i32) -> Vec<bool> {
    let ring = |at: IVec2| places(Rect::new(at.x, at.y, 1, 1).grown(1)).filter(move |&other| other != at);
    let counts = |at: IVec2| {
        is_floor(plot, at) || plot.sign(at) == Sign::Rock && ring(at).all(|at| is_floor(plot, at))
    };
    let counted: Vec<bool> = places(plot.rect).map(counts).collect();
    let mut covered = vec![false; counted.len()];
    for corner in places(plot.rect) {
        let square = || places(Rect::new(corner.x, corner.y, side, side)).map(|at| plot.index(at));
        if square().all(|index| index.is_some_and(|index| counted[index])) {
            square().flatten().for_each(|index| covered[index] = true);
        }
    }
    covered
}

fn rooms_beside(plot: &Plot, tiles: &[IVec2]) -> Vec<u32> {
    let beside = tiles.iter().flat_map(|&at| WAYS.map(|way| at + way)).filter(|&at| plot.is_room(at));
    let mut rooms: Vec<u32> = beside.map(|at| plot.tile(at).area).collect();
    rooms.sort_unstable();
    rooms.dedup();
    rooms
}

/// Gives tiles to a room, or to a new one.
fn claim(plot: &mut Plot, tiles: &[IVec2], room: Option<u32>) {
    let area = room.unwrap_or_else(|| plot.add_area(Label::new(SpaceKind::Room)));
    tiles.iter().for_each(|&at| plot.change(at, |tile| tile.area = area));
}
