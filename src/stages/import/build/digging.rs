//! Finds a place in the rock for stairs that do not fit where they are drawn, and digs tunnels to them.

use std::collections::HashMap;

use glam::IVec2;
use pathfinding::prelude::{build_path, dijkstra_all};

use super::flight::{Flight, Leads};
use crate::base::tiles::Rect;
use crate::stages::import::plot::{Plot, Sign, Tile, WAYS, around, places};

/// What a step costs: over floor, through a door, and through rock.
const WALKING: u32 = 2;
const DOOR: u32 = 24;
const DIGGING: u32 = 3;
/// How far around the marks is searched at first, in tiles.
const NEARBY: i32 = 24;

/// The ways from a mark: for each tile the one before it, and the cost so far.
struct Diggings {
    start: IVec2,
    before: HashMap<IVec2, (IVec2, u32)>,
}

/// Digs a tunnel to each landing, and gives the flight. `marks` are on `level` and, if it leads there, on the next.
pub(super) fn dig(
    plots: &mut [Plot],
    level: usize,
    leads: Leads,
    marks: [IVec2; 2],
    length: i32,
) -> Option<Flight> {
    let both = &plots[level..=level + usize::from(leads == Leads::ToNextLevel)];
    let starts: Vec<IVec2> =
        both.iter().zip(marks).map(|(plot, mark)| nearest_floor(plot, mark)).collect::<Option<_>>()?;
    let search = |within: Rect| {
        let ways: Vec<Diggings> =
            both.iter().zip(&starts).map(|(plot, &start)| Diggings::from(plot, start, within)).collect();
        let flights = ways[0].before.keys().chain([&starts[0]]).flat_map(|&landing| {
            let top = move |way: IVec2| {
                if leads == Leads::UpToOther { landing - way * length } else { landing + way }
            };
            WAYS.map(|way| Flight { level, leads, mark: marks[0], top: top(way), way, length })
        });
        let cost = |flight: &Flight| {
            let ends = flight.landings().zip(&ways).map(|((level, landing, _), ways)| {
                ways.cost(landing).filter(|_| matches!(plots[level].sign(landing), Sign::Rock | Sign::Floor))
            });
            ends.sum::<Option<u32>>().filter(|_| both.iter().all(|plot| is_in_rock(plot, flight)))
        };
        let mut ranked: Vec<(u32, Flight)> =
            flights.filter_map(|flight| Some((cost(&flight)?, flight))).collect();
        ranked.sort_unstable_by_key(|(cost, flight)| (*cost, flight.top.to_array(), flight.way.to_array()));
        ranked.into_iter().find_map(|(_, flight)| {
            let paths: Vec<Vec<IVec2>> = flight
                .landings()
                .zip(&ways)
                .map(|((_, landing, _), ways)| build_path(&landing, &ways.before))
                .collect();
            let mut shaft = places(flight.rect()).chain(flight.beside(1)).chain(flight.beside(-1));
            (!shaft.any(|at| paths.iter().any(|path| path.contains(&at)))).then_some((flight, paths))
        })
    };
    let (flight, paths) =
        search(around(starts.iter().copied()).grown(NEARBY)).or_else(|| search(both[0].rect))?;
    for (plot, path) in plots[level..].iter_mut().zip(paths) {
        for at in path {
            plot.change(at, |tile| {
                if tile.sign == Sign::Rock {
                    *tile = Tile { sign: Sign::Floor, ..Tile::default() };
                }
            });
        }
    }
    Some(flight)
}

fn nearest_floor(plot: &Plot, to: IVec2) -> Option<IVec2> {
    places(plot.rect).filter(|&at| plot.sign(at) == Sign::Floor).min_by_key(|at| at.distance_squared(to))
}

fn is_in_rock(plot: &Plot, flight: &Flight) -> bool {
    let mut shaft = places(flight.rect()).chain(flight.beside(1)).chain(flight.beside(-1));
    shaft.all(|at| plot.sign(at) == Sign::Rock)
        && places(flight.rect().grown(1)).all(|at| plot.sign(at) != Sign::Steps)
}

impl Diggings {
    /// A tunnel leaves plain floor squarely, and then keeps a tile of rock around it.
    fn from(plot: &Plot, start: IVec2, within: Rect) -> Self {
        let step = |from: IVec2, way: IVec2| {
            let (to, is_dug) = (from + way, !plot.is_open(from));
            if !within.contains(to.x, to.y) || plot.index(to).is_none() {
                return None;
            }
            if plot.is_open(to) {
                return (!is_dug)
                    .then_some((to, if matches!(plot.sign(to), Sign::Door(_)) { DOOR } else { WALKING }));
            }
            let is_clear = |at: IVec2| match plot.sign(at) {
                Sign::Rock => true,
                Sign::Steps => false,
                _ => !is_dug && (at - to).dot(way) < 0,
            };
            let can_dig =
                (is_dug || plot.is_plain(from)) && places(Rect::new(to.x, to.y, 1, 1).grown(1)).all(is_clear);
            can_dig.then_some((to, DIGGING))
        };
        let before = dijkstra_all(&start, |&from| WAYS.into_iter().filter_map(move |way| step(from, way)));
        Self { start, before }
    }

    fn cost(&self, to: IVec2) -> Option<u32> {
        if to == self.start { Some(0) } else { self.before.get(&to).map(|&(_, cost)| cost) }
    }
}
