//! Takes the way in off its wall, and puts it on another.

use glam::DVec2;

use super::quarry::{Quarry, Worked, refuse};
use crate::base::geom::{self, Point};
use crate::stages::sketch::Patch;
use crate::stages::stack::quad;

/// How many places are tried.
const PLACES: usize = 40;

impl Quarry {
    /// Its patches from the gate inwards. There are none if the level has no way in.
    pub fn lift_way_in(&mut self) -> Vec<Patch> {
        let patches = self.way_in.map(|space| self.patches_of(space)).unwrap_or_default();
        let lifted = patches.iter().map(|&patch| self.patch(patch).clone()).collect();
        self.remove(&patches);
        lifted
    }

    /// Makes a room the entrance, with the way in as near as can be to `aim`.
    pub fn seat_way_in(&mut self, room: usize, lifted: &[Patch], aim: DVec2) -> Worked {
        let [gate, .., mouth] = [&lifted[0].outline[..2], &lifted[lifted.len() - 1].outline[2..]];
        let (length, steps) = (geom::gap(gate, mouth), lifted.len() as f64);
        let mut gates = self.gates(self.patches_of(room), &[aim], geom::metres(self.cell));
        gates.sort_by_cached_key(|gate| geom::mm(gate.middle().distance(aim) + gate.toll * 0.2));
        for gate in gates.into_iter().take(PLACES) {
            let section = |step: usize| gate.section(length * step as f64 / steps);
            let seated = self.soundly(|quarry| {
                quarry.open(&gate);
                let add = |(step, patch): (usize, &Patch)| {
                    let mut outline = quad(section(step), section(step + 1)).to_vec();
                    outline.rotate_left(2);
                    quarry.add(Patch { outline, ..*patch })
                };
                let new = (0..lifted.len()).rev().zip(lifted).map(add).collect::<Worked<Vec<_>>>()?;
                quarry.check_mouths(&new, &[gate.ends])
            });
            if seated.is_ok() {
                self.arrive(
                    room,
                    Some([0.7, 2.0].map(|depth| Point::near(gate.middle() - gate.outward() * depth))),
                );
                return Ok(());
            }
        }
        refuse("no wall of it has rock enough behind it for the way in")
    }
}
