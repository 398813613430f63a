//! The heights at which walls end and vaults start.

use std::sync::Arc;

use rayon::prelude::*;

use super::form::Form;
use super::heights::Touching;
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
    pub fn spring(&mut self, touching: &Touching) {
        let plan = &*Arc::clone(&self.plan);
        let floors = &touching.floors;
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
        let edges = || 0..plan.edges.len();
        while let Some(first) =
            edges().into_par_iter().with_min_len(1024).find_first(|&it| self.notch(it).is_some())
        {
            edges().skip(first).for_each(|edge| self.raise_notch(edge));
        }
    }

    /// Two high ceilings on either side of a low one would touch in an upright line where `edge`
    /// starts. Gives the height of the lower of the two, if so.
    fn notch(&self, edge: usize) -> Option<i32> {
        let (plan, own) = (&*self.plan, self.plan.sector_of(edge));
        let is_high = |sector: usize| self.tops[sector] > self.tops[own];
        let first = plan.across(edge).filter(|&other| is_high(other) && self.is_curved(own))?;
        let onward = |&at: &usize| plan.twin(plan.previous(at)).filter(|&next| next != edge);
        let around = std::iter::successors(Some(edge), onward).map(|at| plan.sector_of(at));
        let mut highs = around.skip_while(|&sector| !is_high(sector)).take_while(|&sector| is_high(sector));
        let second = highs.next().filter(|&second| second != first && !highs.any(|high| high == first))?;
        Some(self.tops[first].min(self.tops[second]))
    }

    fn raise_notch(&mut self, edge: usize) {
        let (Some(top), own) = (self.notch(edge), self.plan.sector_of(edge)) else { return };
        let ceiling = self.ceilings[own];
        for sector in self.plan.spaces[self.plan.sectors[own].space].sectors.clone() {
            if self.is_roofed(sector) {
                self.tops[sector] = if ceiling - top < LEAST_RISE { ceiling } else { top };
            }
        }
    }
}
