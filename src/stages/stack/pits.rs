//! A pit is a square cut out of a room's floor and of the ceiling of the room below it.

use glam::DVec2;

use super::site::Site;
use crate::base::digest::digest_pair;
use crate::base::geom::{self, Bounds, Point, mm};
use crate::stages::sketch::{Cup, Ground, Patch, SpaceKind, Topic, Uid};

/// The floor that is left all round a pit, so that it blocks no route, in metres.
const LEDGE: f64 = 1.15;
/// How far a pit is at least from the edges of the patches that it is cut from, in metres.
const INSET: f64 = 0.24;
/// In millimetres.
const WIDEST: i32 = 1600;
/// The most tiles of one patch that are tried.
const TRIES: i32 = 40;

/// An edit of a pit.
pub(crate) struct PitWish {
    pub edit: usize,
    pub pit: Uid,
    /// In tiles. Without it, the pit is not dug.
    pub by: Option<glam::IVec2>,
}

/// Where a pit is after the `wishes` for its `key`, if anywhere: its patch, its square and the patch below.
/// It takes those that it has answered.
fn wished(
    upper: &mut Site,
    lower: &Site,
    (key, mut place): (u64, (usize, Bounds, usize)),
    wishes: &mut Vec<PitWish>,
) -> Option<(usize, Bounds, usize)> {
    for wish in wishes.extract_if(.., |wish| wish.pit.key() == key) {
        let tile = upper.tile_at(place.1.min.metres()) + wish.by?;
        let moved = upper.patches_near(upper.span(tile, tile)).find_map(|(patch, _)| {
            spot(upper, lower, patch, tile).map(|(square, under)| (patch, square, under))
        });
        let why = "a pit needs open floor all round, and a room below";
        upper.sketch.lapses.extend(moved.is_none().then(|| (wish.edit, why.to_owned())));
        place = moved.unwrap_or(place);
    }
    Some(place)
}

/// Digs up to `count` pits, and gives how many. It leaves the `wishes` whose pits are not among them.
pub(super) fn dig(
    upper: &mut Site,
    lower: &mut Site,
    count: u32,
    cup: &mut Cup,
    wishes: &mut Vec<PitWish>,
) -> usize {
    // Each is known by its room, and its place among the patches of that.
    let mut counts = vec![0; upper.sketch.spaces.len()];
    let known = |patch: usize| {
        let room = upper.sketch.patches[patch].space;
        counts[room] += 1;
        (patch, digest_pair(upper.sketch.spaces[room].word(), counts[room]))
    };
    let mut patches: Vec<(usize, u64)> =
        (0..upper.sketch.patches.len()).filter(|&patch| is_room_floor(upper, patch)).map(known).collect();
    cup.shuffle(&mut patches, |&(_, key)| key);
    // Nobody should arrive beside a pit if there is another room for it.
    patches.sort_by_key(|&(patch, _)| {
        upper.sketch.elevation == 0 && upper.sketch.patches[patch].space == upper.sketch.entrance
    });
    let mut dug = 0;
    for (patch, key) in patches {
        if dug == count as usize {
            break;
        }
        let Bounds { min, max } = Bounds::of(upper.sketch.patches[patch].outline.iter().copied());
        let [min, max] = [min, max].map(|corner| upper.tile_at(corner.metres()));
        let random = cup.pass(key);
        let found = (0..TRIES.min((max - min + 1).element_product() * 2)).find_map(|_| {
            let tile = glam::IVec2::new(random.between(min.x, max.x), random.between(min.y, max.y));
            spot(upper, lower, patch, tile)
        });
        let Some((square, under)) = found else { continue };
        dug += 1;
        if let Some((patch, square, under)) = wished(upper, lower, (key, (patch, square, under)), wishes) {
            cut(upper, patch, square, Ground::Pit, key);
            cut(lower, under, square, Ground::UnderPit, key);
        }
    }
    dug
}

/// Digs those pits of room shapes that have a room below them.
pub(super) fn dig_drawn(upper: &mut Site, lower: &mut Site) {
    let mut remarks = std::mem::take(&mut upper.sketch.remarks);
    remarks.retain(|remark| {
        let (tile, mut near) =
            (upper.tile_at(remark.at.metres()), upper.patches_near(Bounds::of([remark.at])));
        let is_pit = remark.topic == Topic::Pit;
        let found =
            is_pit.then(|| near.find_map(|(patch, _)| Some((patch, spot(upper, lower, patch, tile)?))));
        drop(near);
        let Some((patch, (square, under))) = found.flatten() else { return true };
        let key = upper.sketch.spaces[upper.sketch.patches[patch].space].word();
        cut(upper, patch, square, Ground::Pit, key);
        cut(lower, under, square, Ground::UnderPit, key);
        false
    });
    upper.sketch.remarks = remarks;
}

/// The square of a pit on a tile of a patch, and the patch below it, if one can be there.
fn spot(upper: &Site, lower: &Site, patch: usize, tile: glam::IVec2) -> Option<(Bounds, usize)> {
    let square = upper.span(tile, tile).grown(-((upper.cell - WIDEST) / 2).max(250));
    let under = lower.patches_near(square).find(|&(under, _)| holds(lower, under, square))?.0;
    let is_on_start = upper.sketch.arrival.is_some_and(|[at, _]| square.meets(Bounds::of([at])));
    (holds(upper, patch, square) && has_ledge(upper, square) && !is_on_start).then_some((square, under))
}

fn is_room_floor(site: &Site, patch: usize) -> bool {
    let patch = &site.sketch.patches[patch];
    let label = &site.sketch.spaces[patch.space];
    patch.ground == Ground::Floor
        && label.kind == SpaceKind::Room
        && !label.is_closed
        && !label.tags.contains(&"unreachable")
}

fn holds(site: &Site, patch: usize, square: Bounds) -> bool {
    let outline = &site.sketch.patches[patch].outline;
    let middle: DVec2 = square.min.metres().midpoint(square.max.metres());
    is_room_floor(site, patch)
        && geom::contains(outline, Point::near(middle))
        && geom::edges(outline).all(|(from, to)| !geom::is_within(INSET, &[from, to], &square.outline()))
}

fn has_ledge(site: &Site, square: Bounds) -> bool {
    let (reach, is_clear) =
        (square.grown(mm(LEDGE)), |other: &[Point]| !geom::is_within(LEDGE, other, &square.outline()));
    site.walls_near(reach).all(|wall| is_clear(&wall.ends))
        && site
            .patches_near(reach)
            .all(|(_, patch)| patch.ground == Ground::Floor || is_clear(&patch.outline))
}

fn cut(site: &mut Site, patch: usize, square: Bounds, ground: Ground, key: u64) {
    let floor = Patch { outline: Vec::new(), ..site.sketch.patches[patch] };
    let mut hole = square.outline();
    hole.reverse();
    let mut pieces = geom::convex_pieces(&[&site.sketch.patches[patch].outline, &hole]).into_iter();
    site.sketch.patches[patch].outline = pieces.next().unwrap_or_default();
    pieces.for_each(|outline| site.add(Patch { outline, ..floor }));
    site.add(Patch {
        ground,
        key,
        outline: square.outline().to_vec(),
        is_wet: floor.is_wet && ground != Ground::Pit,
        ..floor
    });
}
