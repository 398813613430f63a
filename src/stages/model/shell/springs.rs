//! The heights at which walls end and vaults start.

use std::sync::Arc;

use super::form::Form;
use super::heights::{Touching, highest_floors};
use crate::stages::sketch::Ground;
use crate::theme::Ceiling;

/// The most that a vault rises over a corridor, and over a room, in millimetres.
const CORRIDOR_RISE: i32 = 1200;
const ROOM_RISE: i32 = 3000;
/// A ceiling that could rise less than this is flat, in millimetres.
const LEAST_RISE: i32 = 150;
/// The lowest that a vault springs over the floor, in millimetres.
const LOWEST_SPRING: i32 = 2600;

impl Form {
    /// Vaults spring over the door frames. A room's springs over the corridors' crowns if it can.
    pub fn spring(&mut self) {
        let plan = &*Arc::clone(&self.plan);
        let (floors, touching) = (highest_floors(plan), Touching::of(plan));
        // For each level, the height of its doorways and of its corridors.
        let (mut levels, mut roofs) =
            (vec![[LOWEST_SPRING; 2]; plan.levels.len()], vec![0; plan.spaces.len()]);
        for (index, sector) in plan.sectors.iter().enumerate() {
            let ([doors, corridors], ceiling) = (&mut levels[plan.level_of(index)], self.ceilings[index]);
            match sector.ground {
                Ground::Doorway(_) => *doors = (ceiling - sector.floor).max(*doors),
                Ground::Floor if !plan.spaces[sector.space].is_room() => {
                    (*corridors, roofs[sector.space]) =
                        ((ceiling - floors[sector.space]).max(*corridors), ceiling);
                }
                _ => {}
            }
        }
        // Where the vault of a corridor springs, and its crown. A room starts from one that would lie at its threshold.
        let passage = |space: usize| {
            let ([doors, corridors], is_room) =
                (levels[plan.spaces[space].level], plan.spaces[space].is_room());
            let floor = if is_room { plan.threshold(space) } else { floors[space] };
            let crown = if is_room { floor + corridors } else { roofs[space] };
            let low = (floor + doors).max(crown - CORRIDOR_RISE);
            (
                if crown - low < LEAST_RISE { crown.max(low) } else { low }
                    .max(floors[space] + LOWEST_SPRING),
                crown,
            )
        };
        let (mut lows, mut crowns): (Vec<i32>, Vec<i32>) = (0..plan.spaces.len()).map(passage).unzip();
        [&mut lows, &mut crowns].into_iter().for_each(|heights| touching.settle(heights, 0));
        for (index, sector) in plan.sectors.iter().enumerate() {
            let (low, crown, ceiling) = (lows[sector.space], crowns[sector.space], self.ceilings[index]);
            let high = (crown.max(low) + 250).max(ceiling - ROOM_RISE);
            let spring = match self.style(index).ceiling {
                Ceiling::Flat => ceiling,
                Ceiling::Vaulted if ceiling - high >= CORRIDOR_RISE => high,
                Ceiling::Vaulted | Ceiling::Rough => low,
            };
            if self.is_roofed(index) && ceiling - spring >= LEAST_RISE {
                self.tops[index] = spring;
            }
        }
        while (0..plan.edges.len()).filter(|&edge| self.raise_notch(edge)).count() > 0 {}
    }

    /// Two high ceilings on either side of a low one would touch in an upright line where `edge`
    /// starts. Raises the low one if so, and tells whether it did.
    fn raise_notch(&mut self, edge: usize) -> bool {
        let (plan, own) = (&*self.plan, self.plan.sector_of(edge));
        let is_high = |sector: usize| self.tops[sector] > self.tops[own];
        let Some(first) = plan.across(edge).filter(|&other| is_high(other) && self.is_curved(own)) else {
            return false;
        };
        let onward = |&at: &usize| plan.twin(plan.previous(at)).filter(|&next| next != edge);
        let around = std::iter::successors(Some(edge), onward).map(|at| plan.sector_of(at));
        let mut highs = around.skip_while(|&sector| !is_high(sector)).take_while(|&sector| is_high(sector));
        let Some(second) = highs.next().filter(|&second| second != first && !highs.any(|high| high == first))
        else {
            return false;
        };
        let (top, ceiling) = (self.tops[first].min(self.tops[second]), self.ceilings[own]);
        for sector in plan.spaces[plan.sectors[own].space].sectors.clone() {
            if self.is_roofed(sector) {
                self.tops[sector] = if ceiling - top < LEAST_RISE { ceiling } else { top };
            }
        }
        true
    }
}
