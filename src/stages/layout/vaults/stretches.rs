//! Cuts the corridors into stretches, each of one theme and either hewn or not.

use std::collections::VecDeque;

use glam::IVec2;

use super::place::Vault;
use super::rock::Rock;
use super::themes::Themes;
use crate::base::tiles::{Cell, STEPS, Tiles};

/// How long a go-between theme lasts where there is space, in tiles.
const TRANSITION: i32 = 6;
/// A shorter stretch is not worth a change of material, in tiles.
const SHORTEST: usize = 3;

/// What one corridor tile is like.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stretch {
    /// Its theme, as a place in the row of themes.
    pub place: i32,
    pub hewn: bool,
}

struct Corridors {
    /// The corridor tiles next to each.
    beside: Vec<[Option<usize>; 4]>,
    /// Each door with its room's place in the row of themes.
    doors: Vec<(usize, i32)>,
}

/// One for each of `dug`. `tiles` holds the corridors alone, each labelled with its place in `dug`.
pub(super) fn of(
    tiles: &Tiles,
    dug: &[IVec2],
    rooms: &[Vault],
    themes: &Themes,
    rock: &Rock,
) -> Vec<Stretch> {
    let doors = rooms.iter().flat_map(|room| {
        let doors = room.ports.iter().map(|port| port.exit.door);
        let used = doors.filter(|door| tiles.cell(door.x, door.y) == Cell::Door);
        used.filter_map(|door| Some((tiles.label(door.x, door.y)?, themes.place_of(room.theme))))
    });
    let corridors = Corridors {
        beside: dug.iter().map(|at| STEPS.map(|(dx, dy)| tiles.label(at.x + dx, at.y + dy))).collect(),
        doors: doors.collect(),
    };
    let stretch = |(place, &at)| Stretch { place, hewn: rock.is_hard_tile(at) };
    let mut stretches: Vec<Stretch> = corridors.places().into_iter().zip(dug).map(stretch).collect();
    // Short gaps in hewn rock are closed, and then short scraps of it are dropped.
    corridors.flip_short_runs(&mut stretches, false);
    corridors.flip_short_runs(&mut stretches, true);
    stretches
}

impl Corridors {
    /// For each tile the least, over all rooms, of `scale` times the room's place plus the steps to it.
    fn cone(&self, scale: i32) -> Vec<i32> {
        let mut least = vec![i32::MAX; self.beside.len()];
        let mut doors: Vec<(i32, usize)> =
            self.doors.iter().map(|&(door, place)| (place * scale + 1, door)).collect();
        doors.sort_unstable();
        for alike in doors.chunk_by(|a, b| a.0 == b.0) {
            let mut waiting = VecDeque::from(alike.to_vec());
            while let Some((value, tile)) = waiting.pop_front() {
                if value < least[tile] {
                    least[tile] = value;
                    waiting.extend(self.beside[tile].iter().flatten().map(|&next| (value + 1, next)));
                }
            }
        }
        least
    }

    /// Themes change half way between rooms, and sooner where the table demands it.
    ///
    /// No cone changes by more than one from a tile to the next, so neither does their blend. The
    /// bounds keep each door within one place of its room.
    fn places(&self) -> Vec<i32> {
        let [rising, falling, highest, lowest] =
            [TRANSITION, -TRANSITION, 1, -1].map(|scale| self.cone(scale));
        let place = |tile: usize| {
            let blend = (rising[tile] - falling[tile] + TRANSITION).div_euclid(2 * TRANSITION);
            blend.min(highest[tile]).max(-lowest[tile])
        };
        (0..self.beside.len()).map(place).collect()
    }

    fn flip_short_runs(&self, stretches: &mut [Stretch], hewn: bool) {
        let (mut seen, mut run) = (vec![false; stretches.len()], Vec::new());
        for first in 0..stretches.len() {
            if stretches[first].hewn != hewn || std::mem::replace(&mut seen[first], true) {
                continue;
            }
            run.clear();
            run.push(first);
            let mut done = 0;
            while let Some(&tile) = run.get(done) {
                let alike = self.beside[tile]
                    .into_iter()
                    .flatten()
                    .filter(|&next| stretches[next] == stretches[first]);
                run.extend(alike.filter(|&next| !std::mem::replace(&mut seen[next], true)));
                done += 1;
            }
            if run.len() < SHORTEST {
                run.iter().for_each(|&tile| stretches[tile].hewn = !hewn);
            }
        }
    }
}
