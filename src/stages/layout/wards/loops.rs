//! Digs secret ways and plain loops. None leads into the goal or behind a secret door.

use rustc_hash::FxHashMap;

use super::growth::Complex;
use super::kinds::{Contour, Threshold};
use super::precinct::Cutting;
use super::routes::{self, DEAREST, WardRoute};
use super::space::WardPort;
use crate::base::seed::Seed;

/// Each pass joins spaces that are more than so many moves apart, at up to such a cost.
const PASSES: [(u32, f64); 6] = [(5, 12.0), (3, 8.0), (5, DEAREST), (3, DEAREST), (2, 12.0), (1, 2.0)];
const SECRET_PASSES: [u32; 3] = [7, 5, 3];
const DEAREST_SECRET: f64 = 16.0;
/// A map has a secret way, and one more for each so many rooms.
const ROOMS_TO_A_SECRET: usize = 40;
/// A plain loop joins spaces whose moves from the entrance differ by at most this.
const STEEPEST: u32 = 3;

/// Which spaces are one move apart.
struct Moves {
    beside: Vec<Vec<usize>>,
    /// From the entrance, before any loop.
    depths: Vec<u32>,
    /// How many moves some pairs are apart at most. Digging only brings them nearer.
    known: FxHashMap<[usize; 2], u32>,
    /// For each space, the last search that met it.
    met: Vec<u32>,
    searches: u32,
    queue: Vec<(usize, u32)>,
}

impl Moves {
    /// Visits the spaces within `most` moves, the nearest first, until `is_it`. Gives the moves to that.
    fn search(&mut self, from: usize, most: u32, mut is_it: impl FnMut(usize, u32) -> bool) -> Option<u32> {
        self.searches += 1;
        self.met[from] = self.searches;
        self.queue.splice(.., [(from, 0)]);
        for index in 0.. {
            let &(space, moves) = self.queue.get(index)?;
            if is_it(space, moves) {
                return Some(moves);
            }
            for &next in self.beside[space].iter().filter(|_| moves < most) {
                if std::mem::replace(&mut self.met[next], self.searches) != self.searches {
                    self.queue.push((next, moves + 1));
                }
            }
        }
        None
    }

    fn are_apart(&mut self, ends: [usize; 2], moves: u32) -> bool {
        if self.known.get(&ends).is_some_and(|&known| known <= moves) {
            return false;
        }
        let found = self.search(ends[0], moves, |space, _| space == ends[1]);
        self.known.extend(found.map(|found| (ends, found)));
        found.is_none()
    }

    /// Takes in the links from the `first` on.
    fn update(&mut self, complex: &Complex, first: usize) {
        let count = complex.site.spaces.len();
        self.beside.resize(count, Vec::new());
        self.met.resize(count, 0);
        self.depths.resize(count, u32::MAX);
        for &[one, other] in complex.site.links[first..].iter().map(|link| &link.ends) {
            self.beside[one].push(other);
            self.beside[other].push(one);
        }
    }

    fn climb(&self, [one, other]: [usize; 2]) -> u32 {
        self.depths[one].abs_diff(self.depths[other])
    }
}

impl Complex<'_> {
    /// The independent ways round, with those of rings.
    pub fn loops(&self) -> usize {
        let rings = self.site.spaces.iter().filter(|space| space.contour() == Some(Contour::Ring)).count();
        self.site.links.len() + 1 + rings - self.site.spaces.len()
    }

    /// Digs until there are `wanted` loops, or no passage is left that is worth it.
    pub fn close_loops(&mut self, wanted: usize, symmetry: f64, seed: Seed) {
        let mut left = wanted.saturating_sub(self.loops());
        if left == 0 {
            return;
        }
        let mut moves = Moves {
            beside: Vec::new(),
            depths: Vec::new(),
            known: FxHashMap::default(),
            met: Vec::new(),
            searches: 0,
            queue: Vec::new(),
        };
        moves.update(self, 0);
        let mut depths = vec![0; self.site.spaces.len()];
        moves.search(self.entrance, u32::MAX, |space, depth| {
            depths[space] = depth;
            false
        });
        moves.depths = depths;
        let routes = routes::list(&self.site, self.front, seed);
        left -= self.dig_secret_ways(
            &routes,
            (1 + self.site.rooms / ROOMS_TO_A_SECRET).min(left / 2),
            &mut moves,
        );
        for (apart, dearest) in PASSES {
            for route in routes.iter().take_while(|route| route.cost < dearest) {
                if left == 0 {
                    return;
                }
                if self.dig_loop(route.ends, &route.cutting, apart, &mut moves) {
                    let start = route.cutting.ends[0].tile;
                    let is_mirrored = left > 1 && seed.child("twin").at(start.x, start.y).unit() < symmetry;
                    left -= 1 + usize::from(is_mirrored && self.dig_twin(route, &mut moves));
                }
            }
        }
    }

    /// Each leads into a private room, or skips some depths. Gives how many there are.
    fn dig_secret_ways(&mut self, routes: &[WardRoute], count: usize, moves: &mut Moves) -> usize {
        let mut joined = Vec::new();
        let routes = routes.iter().take_while(|route| route.cost < DEAREST_SECRET);
        for (apart, route) in
            SECRET_PASSES.into_iter().flat_map(|apart| routes.clone().map(move |route| (apart, route)))
        {
            if joined.len() == count {
                break;
            }
            let [from, to] = route.ends.map(|end| &self.site.spaces[end]);
            let (wards, is_turned) = ([from.ward.min(to.ward), from.ward.max(to.ward)], from.is_private());
            // A tunnel of three or four tiles would be all door.
            let suits = (is_turned || to.is_private() || moves.climb(route.ends) >= STEEPEST)
                && !(3..=4).contains(&route.cutting.length());
            if suits
                && moves.are_apart(route.ends, apart)
                && !joined.contains(&wards)
                && self.site.can_dig(&route.cutting)
            {
                let (ends, cutting) = if is_turned {
                    ([route.ends[1], route.ends[0]], route.cutting.reversed())
                } else {
                    (route.ends, route.cutting)
                };
                self.site.dig(ends, &cutting, Threshold::Secret);
                // Nobody counts on it, so it brings nothing nearer.
                moves.update(self, self.site.links.len());
                joined.push(wards);
            }
        }
        joined.len()
    }

    fn dig_loop(&mut self, ends: [usize; 2], cutting: &Cutting, apart: u32, moves: &mut Moves) -> bool {
        let is_public = ends.iter().all(|&end| !self.site.spaces[end].is_private());
        let suits = is_public
            && moves.climb(ends) <= STEEPEST
            && moves.are_apart(ends, apart)
            && self.site.can_dig(cutting);
        if suits {
            let (first, has_room) = (self.site.links.len(), ends.map(|end| self.site.spaces[end].is_room()));
            let (ends, cutting) =
                if has_room[1] { (ends, *cutting) } else { ([ends[1], ends[0]], cutting.reversed()) };
            self.site.dig(
                ends,
                &cutting,
                if has_room.contains(&true) { Threshold::Plain } else { Threshold::Open },
            );
            moves.update(self, first);
        }
        suits
    }

    /// The mirror image of a loop, across the axis of the older of its wards.
    fn dig_twin(&mut self, route: &WardRoute, moves: &mut Moves) -> bool {
        let axis = self.wards[self.site.spaces[route.ends[0]].ward.min(self.site.spaces[route.ends[1]].ward)];
        let Cutting { ends, bends } = route.cutting;
        let cutting = Cutting {
            ends: ends.map(|end| axis.mirror(end)),
            bends: bends.map(|tile| axis.mirror(WardPort { tile, ..ends[0] }).tile),
        };
        let [Some((one, _)), Some((other, _))] = cutting.ends.map(|end| self.site.host_at(end)) else {
            return false;
        };
        cutting.bends.iter().all(|bend| bend.y <= self.front)
            && self.dig_loop([one, other], &cutting, 1, moves)
    }
}
