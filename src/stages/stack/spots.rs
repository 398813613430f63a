//! The tiles beside a level's walls at which a stair may start, in the order in which they are tried.

use glam::{DVec2, IVec2};
use rustc_hash::FxHashSet;

use super::site::Site;
use crate::base::geom::{self, Bounds, Point, metres};
use crate::base::seed::{Seed, Stream};
use crate::stages::sketch::{Label, SpaceKind, WAY_IN};

/// How many random walls are drawn.
const WALLS: usize = 160;
/// How many spaces are tried in turn, and how many tiles beside each.
const SPACES: usize = 14;
const TILES: usize = 24;

#[derive(Clone, Copy)]
pub(super) struct StairSpot {
    pub tile: IVec2,
    /// The space whose wall it lies behind.
    pub space: usize,
    /// Which way down is tried first.
    pub way: usize,
}

fn may_have_stair(label: &Label) -> bool {
    label.kind != SpaceKind::Stair
        && !label.hand().is_sculpted
        && !label.tags.iter().any(|tag| ["landing", "unreachable", WAY_IN].contains(tag))
}

/// The tile that lies `depth` tiles behind a place on a wall.
fn behind(site: &Site, [from, to]: [DVec2; 2], share: f64, depth: f64) -> IVec2 {
    site.tile_at(from.lerp(to, share) - (to - from).normalize().perp() * (metres(site.cell) * depth))
}

/// Behind walls that are drawn by their numbers, the cheapest first.
pub(super) fn drawn(site: &Site, random: &mut Stream, cost: impl Fn(StairSpot) -> f64) -> Vec<StairSpot> {
    let draw = |_| {
        let patch = site.sketch.patches.get(random.below(site.sketch.patches.len()))?;
        let corner = random.below(patch.outline.len());
        let ends = [corner, (corner + 1) % patch.outline.len()].map(|corner| patch.outline[corner]);
        let (tile, space) = (behind(site, ends.map(Point::metres), random.unit(), 1.7), patch.space);
        (may_have_stair(&site.sketch.spaces[space]) && site.is_wall(ends)).then(|| StairSpot {
            tile,
            space,
            way: random.below(4),
        })
    };
    let mut spots: Vec<(f64, StairSpot)> =
        (0..WALLS).filter_map(draw).map(|spot| (cost(spot), spot)).collect();
    spots.sort_by(|a, b| a.0.total_cmp(&b.0));
    spots.into_iter().map(|(_, spot)| spot).collect()
}

/// Around the rooms that are far from `shunned`, then around the corridors, and there by a roll of each
/// tile's own. So the order of two spots hardly depends on what else there is.
pub(super) fn ranked(site: &Site, shunned: &[DVec2], seed: Seed) -> impl Iterator<Item = StairSpot> {
    let mut boxes = vec![None; site.sketch.spaces.len()];
    for patch in &site.sketch.patches {
        let known = boxes[patch.space].into_iter().flat_map(|Bounds { min, max }| [min, max]);
        boxes[patch.space] = Some(Bounds::of(known.chain(patch.outline.iter().copied())));
    }
    let measure = |(space, (label, bounds)): (usize, (&Label, Option<Bounds>))| {
        let bounds = bounds.filter(|_| may_have_stair(label))?;
        let middle = bounds.min.metres().midpoint(bounds.max.metres());
        Some((shunned.iter().map(|other| other.distance(middle)).fold(f64::MAX, f64::min), space, bounds))
    };
    let labels = &site.sketch.spaces;
    let mut spaces: Vec<_> = labels.iter().zip(boxes).enumerate().filter_map(measure).collect();
    let is_room = |space: usize| labels[space].kind == SpaceKind::Room;
    let furthest = spaces.iter().filter(|found| is_room(found.1)).map(|found| found.0).fold(1.0, f64::max);
    for (rank, space, _) in &mut spaces {
        *rank = labels[*space].rank_as_far_end(*rank / furthest, shunned.len() == 1)
            + if is_room(*space) { 0.0 } else { 4.0 };
    }
    spaces.sort_by(|a, b| a.0.total_cmp(&b.0));
    spaces.truncate(SPACES);
    spaces.into_iter().flat_map(move |(_, space, bounds)| around(site, space, bounds, seed))
}

fn around(site: &Site, space: usize, bounds: Bounds, seed: Seed) -> impl Iterator<Item = StairSpot> {
    let mut tiles = FxHashSet::default();
    for (_, patch) in site.patches_near(bounds).filter(|(_, patch)| patch.space == space) {
        for ends in geom::edges(&patch.outline).map(|(from, to)| [from.metres(), to.metres()]) {
            let steps = (ends[0].distance(ends[1]) / metres(site.cell) * 2.0).ceil();
            let shares = (0..steps as u32).map(|step| (f64::from(step) + 0.5) / steps);
            tiles.extend(
                shares.flat_map(|share| [1.2, 1.9, 2.6].map(|depth| behind(site, ends, share, depth))),
            );
        }
    }
    let roll = move |tile: &IVec2| seed.at(tile.x, tile.y);
    let mut tiles = Vec::from_iter(tiles);
    tiles.sort_by_cached_key(|tile| (roll(tile).unit().to_bits(), tile.to_array()));
    let in_rock = tiles.into_iter().filter(|&tile| site.is_solid(&site.span(tile, tile).outline()));
    in_rock.take(TILES).map(move |tile| StairSpot {
        tile,
        space,
        way: (roll(&tile).nth(0).unit() * 4.0) as usize,
    })
}
