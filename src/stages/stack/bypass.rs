//! A short cut needs a loop. A level with too few gets straight passages between rooms that face each other.

use glam::DVec2;
use pathfinding::prelude::dijkstra_reach;
use rustc_hash::FxHashMap;

use super::adit::{Adit, SQUAREST, STUB, quad};
use super::site::{Site, Wall};
use crate::base::geom::{self, Bounds, Point, metres};

use crate::base::tiles::Sets;
use crate::stages::sketch::{DOORWAY_DEPTH, DoorKind, Ground, Label, Patch, ROCK, SpaceKind, Uid};

/// The longest passage, in tiles, and the shortest, in metres.
const LONGEST: f64 = 16.0;
const SHORTEST: f64 = 1.39;
/// The most places that are tried along one wall.
const PLACES: usize = 9;
/// A passage is worth digging if the way round is twice as long, or this many tiles longer.
const SAVING: f64 = 14.0;
/// How many rooms are tried for each passage.
const TRIES: usize = 24;

/// Which patches of a level open on which.
struct PatchNet {
    beside: Vec<Vec<usize>>,
    /// For each patch, how many doors there are to the floor that it is part of.
    doors: Vec<usize>,
    /// How many doors close a loop.
    loops: usize,
}

struct Bypass {
    adit: Adit,
    far_wall: Wall,
    /// How far each of its sides runs to that wall, in metres.
    lengths: [f64; 2],
}

impl PatchNet {
    fn of(patches: &[Patch]) -> Self {
        let is_door = |patch: usize| matches!(patches[patch].ground, Ground::Doorway(_));
        let (mut sets, mut open, mut pairs) = (Sets::new(patches.len()), FxHashMap::default(), Vec::new());
        for (index, patch) in patches.iter().enumerate() {
            for (from, to) in geom::edges(&patch.outline) {
                match open.remove(&(to, from)) {
                    None => _ = open.insert((from, to), index),
                    Some(other) => pairs.push(if is_door(other) { [other, index] } else { [index, other] }),
                }
            }
        }
        pairs.iter().filter(|pair| !is_door(pair[0])).for_each(|&[one, other]| _ = sets.join(one, other));
        let (parts, mut doors) =
            (Vec::from_iter((0..patches.len()).map(|patch| sets.find(patch))), vec![0; patches.len()]);
        let (mut beside, mut loops) = (vec![Vec::new(); patches.len()], 0);
        for [one, other] in pairs {
            beside[one].push(other);
            beside[other].push(one);
            doors[parts[other]] += usize::from(is_door(one));
            if is_door(one)
                && patches[one].leaning.is_none_or(|leaning| leaning.kind != Some(DoorKind::Secret))
            {
                loops += usize::from(sets.find(one) == sets.find(other));
                sets.join(one, other);
            }
        }
        Self { beside, doors: parts.into_iter().map(|part| doors[part]).collect(), loops }
    }

    /// The walks from a patch in tiles, as far as they could keep a passage from being dug.
    fn walks(&self, site: &Site, from: usize) -> FxHashMap<usize, f64> {
        let middle = |patch: usize| geom::centroid(&site.sketch.patches[patch].outline) / metres(site.cell);
        let onward = |&patch: &usize| {
            let at = middle(patch);
            self.beside[patch]
                .iter()
                .map(move |&next| (next, (at.distance(middle(next)) * 100.0).round() as u32))
        };
        let walks = dijkstra_reach(&from, onward)
            .map(|reached| (reached.node, f64::from(reached.total_cost) / 100.0));
        walks.take_while(|&(_, walk)| walk < 2.0 * LONGEST + SAVING).collect()
    }
}

fn may_have_one(label: &Label) -> bool {
    label.kind == SpaceKind::Room
        && !label.is_closed
        && !label.tags.iter().any(|tag| ["unreachable", "ending"].contains(tag))
}

/// Digs until the level has `loops` loops, or no room is left to try. Dead ends come first, and then the rooms
/// near the `entrance`, which no lock is likely to part.
pub(super) fn dig(site: &mut Site, loops: usize, entrance: DVec2) {
    let mut net = PatchNet::of(&site.sketch.patches);
    let (mut left, drawn) = (loops.saturating_sub(net.loops), site.sketch.patches.len());
    if left == 0 {
        return;
    }
    let mut rooms = vec![Vec::new(); site.sketch.spaces.len()];
    site.sketch.patches.iter().enumerate().for_each(|(index, patch)| rooms[patch.space].push(index));
    rooms.retain(|room| {
        room.first().is_some_and(|&patch| may_have_one(&site.sketch.spaces[site.sketch.patches[patch].space]))
    });
    let tiles = |length: f64| length / metres(site.cell);
    rooms.sort_by_cached_key(|room| {
        let far = tiles(site.sketch.patches[room[0]].outline[0].metres().distance(entrance));
        (
            net.doors[room[0]] != 1 || site.sketch.patches[room[0]].space == site.sketch.entrance,
            far.round() as i64,
        )
    });
    for room in rooms.into_iter().take(TRIES * left) {
        let cell = metres(site.cell);
        let adits = site.walls_of(room.iter().copied()).flat_map(|wall| {
            let length = wall.ends[0].metres().distance(wall.ends[1].metres());
            let places = ((length / cell).round() as usize).clamp(1, PLACES);
            let site = &*site;
            (0..places).filter_map(move |place| {
                Adit::on_tile(site, wall, length * (place as f64 + 0.5) / places as f64)
            })
        });
        let space = site.sketch.patches[room[0]].space;
        let found = Vec::from_iter(adits.filter_map(|adit| {
            Bypass::find(site, adit, |wall| {
                wall.patch < drawn && site.sketch.patches[wall.patch].space != space
            })
        }));
        let walks =
            if found.is_empty() { FxHashMap::default() } else { net.walks(site, room[room.len() / 2]) };
        let middle = |patch: usize| geom::centroid(&site.sketch.patches[patch].outline);
        let saves = |way: &Bypass| {
            let straight = middle(room[room.len() / 2]).distance(middle(way.far_wall.patch)) / cell;
            walks.get(&way.far_wall.patch).is_none_or(|&walk| walk >= straight + SAVING.min(straight))
        };
        let cost = |way: &Bypass| {
            (net.doors[way.far_wall.patch] != 1, (way.lengths[0] / cell * 10.0).round() as i64)
        };
        let Some(bypass) = found.into_iter().filter(saves).min_by_key(cost) else { continue };
        net.beside[bypass.adit.wall.patch].push(bypass.far_wall.patch);
        net.beside[bypass.far_wall.patch].push(bypass.adit.wall.patch);
        bypass.carve(site);
        left -= 1;
        if left == 0 {
            return;
        }
    }
}

impl Bypass {
    /// Straight on from an adit to a wall that `suits`.
    fn find(site: &Site, adit: Adit, suits: impl Fn(Wall) -> bool) -> Option<Self> {
        let longest = LONGEST * metres(site.cell);
        let reach = Bounds::of(quad(adit.section(SHORTEST), adit.section(longest)));
        let patches = site.patches_near(reach).filter(|(_, patch)| {
            patch.ground == Ground::Floor && may_have_one(&site.sketch.spaces[patch.space])
        });
        let walls = patches.flat_map(|(patch, near)| {
            geom::edges(&near.outline).map(move |(from, to)| Wall { patch, ends: [from, to] })
        });
        walls.filter(|&wall| suits(wall)).find_map(|far_wall| {
            let [from, to] = far_wall.ends.map(Point::metres);
            let (along, length) = (to - from).normalize_and_length();
            let facing = along.perp_dot(adit.outward);
            let lengths = adit.mouth.map(|end| along.perp_dot(from - end) / facing);
            let is_on_wall = |side: usize| {
                let at: f64 = along.dot(adit.mouth[side] + adit.outward * lengths[side] - from);
                let spare = at.min(length - at);
                (SHORTEST..=longest).contains(&lengths[side]) && (spare >= STUB || spare.abs() < 1e-4)
            };
            let bypass = Self { adit, far_wall, lengths };
            let is_solid = || adit.is_solid_to(site, bypass.end(ROCK / facing + 0.01));
            (facing >= SQUAREST && (0..2).all(is_on_wall) && site.is_wall(far_wall.ends) && is_solid())
                .then_some(bypass)
        })
    }

    /// The corners that are `short` metres before the far wall.
    fn end(&self, short: f64) -> [Point; 2] {
        let corner = |side: usize| -> DVec2 {
            self.adit.mouth[side] + self.adit.outward * (self.lengths[side] - short)
        };
        [0, 1].map(|side| Point::near(corner(side)))
    }

    fn carve(&self, site: &mut Site) {
        let Self { adit, far_wall, lengths } = *self;
        let [near, far] = [adit.wall, far_wall].map(|wall| site.label(wall).word());
        let (space, uid) = (site.sketch.spaces.len(), Uid::derived("bypass", near.wrapping_sub(far)));
        site.sketch.spaces.push(Label {
            theme: site.label(adit.wall).theme.clone(),
            ..Label::born(SpaceKind::Corridor, uid)
        });
        // On tiles this puts each door in the middle of its tile.
        let (length, depth) = (lengths[0].min(lengths[1]), metres(DOORWAY_DEPTH));
        let stub = (metres(site.cell).min(length) - depth) / 2.0;
        let mut depths = vec![0.0, stub, stub + depth];
        depths
            .extend([length - stub - depth, length - stub].into_iter().filter(|_| length > 2.0 * stub + 4.0));
        let sections =
            Vec::from_iter(depths.into_iter().map(|depth| adit.section(depth)).chain([self.end(0.0)]));
        for (index, pair) in (0..).zip(sections.windows(2)) {
            let ground = if index % 2 == 1 { Ground::Doorway(None) } else { Ground::Floor };
            site.add(Patch {
                key: uid.with(index),
                ..Patch::dry(space, ground, quad(pair[0], pair[1]).to_vec())
            });
        }
        let [left, right] = self.end(0.0);
        site.open(adit.wall, adit.section(0.0));
        site.open(far_wall, [right, left]);
    }
}
