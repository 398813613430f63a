//! The passage from a stair's landing through the rock to a wall, with a door at its end.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec2, IVec2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::adit::{Adit, SQUAREST, quad};
use super::site::{Site, Wall};
use crate::base::geom::{self, Bounds, Point, metres};
use crate::stages::sketch::{DOORWAY_DEPTH, Ground, Label, Patch, ROCK, SpaceKind, Uid, WAY_IN};

/// In the order of a tile's edges.
pub(super) const WAYS: [IVec2; 4] = [IVec2::NEG_Y, IVec2::X, IVec2::Y, IVec2::NEG_X];

/// How far from a shared corner the rock between two passages may be thinner than [`ROCK`], in metres.
const LONGEST_WEDGE: f64 = 2.0;

/// Just under the cosine of 45°, which is the most that a wall is turned from the nearer axis.
const DIAGONAL: f64 = 0.7;

/// How many tiles a search looks at, besides those on its way to the floor.
const NEAR: i32 = 30;
const FAR: i32 = 400;

/// How far a tunnel may run.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Length {
    /// A few tiles, by the shortest way.
    Short,
    /// As far as the nearest floor is, heading for that.
    Any,
    /// The same, but it keeps a tile further off the walls until it turns to one. A tunnel that runs
    /// close along a wall leaves too little rock beside its own door.
    HeadOn,
}

#[derive(Clone)]
pub(super) struct Tunnel {
    /// From the breach to the landing.
    pub tiles: Vec<IVec2>,
    pub breach: Breach,
}

/// The last stretch, which leaves the lattice to meet a wall at any angle.
#[derive(Clone, Copy)]
pub(super) struct Breach {
    pub wall: Wall,
    /// Pairs of corners across the passage: in the wall, at the doorway's two faces, and on the tile.
    sections: [[Point; 2]; 4],
}

/// A site with what has been found out about its tiles. The search for one stair asks for thousands of tunnels, most
/// of which pass through the same rock.
pub(super) struct Prospect<'a> {
    pub site: &'a Site,
    /// Where each tile that has been met is in `tiles`.
    places: FxHashMap<IVec2, u32>,
    tiles: Vec<Sounding>,
    /// How many tunnels have been looked for.
    searches: u32,
}

/// A tile. What is missing has not been asked yet.
#[derive(Default)]
struct Sounding {
    tile: IVec2,
    /// The places of its neighbours, by [`WAYS`].
    around: Option<[u32; 4]>,
    is_solid: Option<bool>,
    is_by_wall: Option<bool>,
    breaches: Option<Vec<Breach>>,
    nearest_floor: Option<IVec2>,
    /// The last search that met it.
    search: u32,
}

impl<'a> Prospect<'a> {
    pub fn new(site: &'a Site) -> Self {
        Self { site, places: FxHashMap::default(), tiles: Vec::new(), searches: 0 }
    }

    fn place(&mut self, tile: IVec2) -> u32 {
        *self.places.entry(tile).or_insert_with(|| {
            self.tiles.push(Sounding { tile, ..Sounding::default() });
            self.tiles.len() as u32 - 1
        })
    }

    fn around(&mut self, place: usize) -> [u32; 4] {
        let Sounding { tile, around, .. } = self.tiles[place];
        let around = around.unwrap_or_else(|| WAYS.map(|way| self.place(tile + way)));
        *self.tiles[place].around.insert(around)
    }

    /// A way from `landing` to a wall. It keeps off the flight, which ends beside the landing.
    pub fn tunnel(&mut self, landing: IVec2, flight: Bounds, length: Length) -> Option<Tunnel> {
        let (site, first) = (self.site, self.place(landing) as usize);
        self.searches += 1;
        let start = &mut self.tiles[first];
        start.search = self.searches;
        let aim = (length != Length::Short)
            .then(|| *start.nearest_floor.get_or_insert_with(|| site.nearest_floor(landing)));
        // It outweighs the way so far, and one axis outweighs the other, so long tunnels run straight.
        let rest = |tile: IVec2| aim.map_or(0, |aim| (aim - tile).abs().dot(IVec2::new(2, 3)));
        let is_free = |next: &mut Sounding| {
            let bounds = site.span(next.tile, next.tile);
            let beside_landing =
                (next.tile - landing).abs().element_sum() == 1 && !bounds.grown(-1).meets(flight);
            (beside_landing || !bounds.meets(flight))
                && *next.is_solid.get_or_insert_with(|| site.is_solid(&bounds.outline()))
        };
        // Each free tile that has been met, with its place, the steps to it and the one before it.
        let mut met = vec![(landing, first, 0, None)];
        let mut waiting = BinaryHeap::from([Reverse(0_u64)]);
        for _ in 0..aim.map_or(NEAR, |_| FAR + rest(landing)) {
            let index = waiting.pop()?.0 as u32 as usize;
            let (tile, place, steps, _) = met[index];
            let Sounding { breaches, is_by_wall, .. } = &mut self.tiles[place];
            let find = || (0..4).filter_map(|side| Breach::find(site, tile, side)).collect();
            for &breach in breaches.get_or_insert_with(find).iter().filter(|it| it.keeps_off(flight)) {
                let back =
                    std::iter::successors(Some(index), |&index| met[index].3).map(|index| met[index].0);
                if back.clone().skip(1).all(|tile| breach.keeps_off(site.span(tile, tile)))
                    && let tiles = Vec::from_iter(back)
                    && !touches_itself(&tiles)
                {
                    return Some(Tunnel { tiles, breach });
                }
            }
            let look = || !site.is_solid(&site.span(tile - 1, tile + 1).outline());
            if length == Length::HeadOn && tile != landing && *is_by_wall.get_or_insert_with(look) {
                continue;
            }
            for place in self.around(place).map(|place| place as usize) {
                let next = &mut self.tiles[place];
                if std::mem::replace(&mut next.search, self.searches) != self.searches && is_free(next) {
                    // The cheapest comes first, and of those the one that was met first.
                    waiting.push(Reverse(((steps + rest(next.tile)) as u64) << 32 | met.len() as u64));
                    met.push((next.tile, place, steps + 1, Some(index)));
                }
            }
        }
        None
    }
}

impl Tunnel {
    /// The space that it opens on.
    pub fn label<'a>(&self, site: &'a Site) -> &'a Label {
        site.label(self.breach.wall)
    }

    /// `key` is that of the end of its stair.
    pub fn carve(&self, site: &mut Site, key: u64) {
        let (space, theme) = (site.sketch.spaces.len(), self.label(site).theme.clone());
        site.sketch.spaces.push(Label {
            theme,
            ..Label::born(SpaceKind::Corridor, Uid::derived("landing", key)).tagged("landing")
        });
        for &tile in &self.tiles {
            site.add(Patch::dry(space, Ground::Floor, site.span(tile, tile).outline().to_vec()));
        }
        let Breach { wall, sections } = self.breach;
        for (pair, ground) in sections.windows(2).zip([Ground::Floor, Ground::Doorway(None), Ground::Floor]) {
            site.add(Patch { key, ..Patch::dry(space, ground, quad(pair[0], pair[1]).to_vec()) });
        }
        site.open(wall, sections[0]);
    }
}

/// Whether two tiles meet at a corner and nowhere else.
fn touches_itself(tiles: &[IVec2]) -> bool {
    let all: FxHashSet<IVec2> = tiles.iter().copied().collect();
    let pinches = |tile: IVec2, way: IVec2| {
        [way + way.perp(), way, way.perp()].map(|step| all.contains(&(tile + step))) == [true, false, false]
    };
    tiles.iter().any(|&tile| WAYS.into_iter().any(|way| pinches(tile, way)))
}

impl Breach {
    /// A breach from one side of a tile, if a fit wall is a step or two beyond it.
    fn find(site: &Site, tile: IVec2, side: usize) -> Option<Self> {
        let (corners, way) = (site.span(tile, tile).outline(), WAYS[side]);
        let reach = site.span(tile + way, tile + way * 2);
        let mut walls = site.walls_near(reach.grown(-1));
        walls.find_map(|wall| {
            Self::through(site, wall, [corners[(side + 1) % 4], corners[side]], way.as_dvec2())
        })
    }

    /// `side` runs the same way as the wall, and `way` points from it at the wall.
    fn through(site: &Site, wall: Wall, side: [Point; 2], way: DVec2) -> Option<Self> {
        let [from, to] = wall.ends.map(Point::metres);
        let along = (to - from).normalize_and_length().0;
        let is_shunned = site.label(wall).tags.iter().any(|tag| ["unreachable", WAY_IN].contains(tag));
        if is_shunned || along.perp_dot(way) < if site.takes_slants { DIAGONAL } else { SQUAREST } {
            return None;
        }
        // The mouth is as near as the wall allows to straight ahead of the tile.
        let middle = side[0].metres().midpoint(side[1].metres());
        let adit = Adit::new(site, wall, (middle - from).perp_dot(way) / along.perp_dot(way))?;
        let section = |depth: f64| adit.section(depth);
        // On tiles this puts the door in the middle of its tile.
        let stub = metres((site.cell - DOORWAY_DEPTH) / 2);
        let breach = Self {
            wall,
            sections: [section(0.0), section(stub), section(stub + metres(DOORWAY_DEPTH)), side],
        };

        let [a, b, c, d] = quad(breach.sections[2], side);
        let is_roomy = geom::is_convex(&[a, b, c, d])
            && !geom::is_within(0.3, &[a, b], &[c, d])
            && !geom::is_within(1.2, &[b, c], &[d, a]);
        let is_solid = || adit.is_solid_to(site, breach.sections[2]) && site.is_solid(&[a, b, c, d]);
        (is_roomy && is_solid()).then_some(breach)
    }

    /// Whether there is rock between it and something else that is being carved. They may share a
    /// corner of the tile.
    fn keeps_off(&self, other: Bounds) -> bool {
        let ([wall, _, door, tile], other) = (self.sections, other.outline());
        let wedge_end = [0, 1].map(|side| {
            let (from, to) = (tile[side].metres(), door[side].metres());
            let is_long = from.distance(to) > 2.0 * LONGEST_WEDGE;
            Point::near(if is_long { from.move_towards(to, LONGEST_WEDGE) } else { to.midpoint(from) })
        });
        !geom::is_within(ROCK, &quad(wall, door), &other)
            && !geom::is_within(ROCK, &quad(door, wedge_end), &other)
            && !geom::overlap(&quad(door, tile), &other)
    }
}
