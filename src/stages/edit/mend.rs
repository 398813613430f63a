//! Tidies up after floor is gone, and sees that all which was joined still is.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::quarry::{Quarry, Worked, box_of, refuse};
use crate::base::geom;
use crate::stages::sketch::{Ground, Label, Patch, RISE, SpaceKind};

/// How many of a part's patches, the nearest to the cut, are tried for a new passage.
const NEAREST: usize = 60;

/// What is done about a part with rooms that has been cut off. One without is filled.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Remedy {
    Refuse,
    Join,
    /// If no passage can be dug, it is filled.
    JoinOrFill,
}

impl Quarry {
    /// Those that one gets to from a patch, in the order of a search that ends when it has found all `sought`.
    pub fn flood(
        &self,
        first: usize,
        passes: impl Fn(usize, usize) -> bool,
        sought: Option<&[usize]>,
    ) -> Vec<usize> {
        let (mut seen, mut order, mut waiting) =
            (FxHashSet::from_iter([first]), Vec::new(), VecDeque::from([first]));
        let mut sought = sought.map(|sought| FxHashSet::from_iter(sought.iter().copied()));
        while let Some(patch) = waiting.pop_front() {
            order.push(patch);
            if sought.as_mut().is_some_and(|sought| sought.remove(&patch) && sought.is_empty()) {
                break;
            }
            waiting.extend(self.neighbours(patch).filter(|&next| passes(patch, next) && seen.insert(next)));
        }
        order
    }

    fn is_step(&self, from: usize, to: usize) -> bool {
        let [from, to] = [from, to].map(|patch| self.patch(patch));
        to.ground.is_walkable()
            && ([from.ground, to.ground].contains(&Ground::Tread) || (from.height - to.height).abs() <= RISE)
    }

    /// Fills the corridors that now lead nowhere, back to their next fork. Gives the patches that they ended at.
    pub fn trim(&mut self, mut waiting: Vec<usize>, only_doors: bool) -> Vec<usize> {
        let mut ends = Vec::new();
        while let Some(patch) = waiting.pop() {
            let beside = FxHashSet::from_iter(self.neighbours(patch)).len();
            let is_stub = || geom::area(self.outline(patch)) < geom::metres(self.cell).powi(2) * 0.6;
            let is_blind = self.is_there(patch) && beside < 2 && !self.is_fixed(patch);
            if is_blind && (self.is_door(patch) || !self.is_in_room(patch) && (!only_doors || is_stub())) {
                waiting.extend(self.remove(&[patch]));
            } else {
                ends.push(patch);
            }
        }
        ends.retain(|&patch| self.is_there(patch));
        ends
    }

    /// Of a space that is in pieces, the largest stays, and each other becomes a corridor. Gives the patches of those.
    fn split(&mut self, space: usize) -> Worked<Vec<usize>> {
        let (mut seen, mut parts, mut renewed) = (FxHashSet::default(), Vec::new(), Vec::new());
        for patch in self.patches_of(space) {
            if !seen.contains(&patch) {
                let part = self.flood(patch, |_, next| self.patch(next).space == space, None);
                seen.extend(part.iter().copied());
                parts.push(part);
            }
        }
        parts.sort_by_cached_key(|part| {
            geom::mm(part.iter().map(|&patch| geom::area(self.outline(patch))).sum::<f64>().sqrt())
        });
        parts.pop();
        for part in parts {
            let old = &self.sketch.spaces[space];
            let label = match old.kind {
                SpaceKind::Room => {
                    Label { uid: old.uid, theme: old.theme.clone(), ..Label::new(SpaceKind::Corridor) }
                }
                _ => Label { hand: None, keys: 0, stock: None, ..old.clone() },
            };
            let (space, patches) =
                (self.found(label), Vec::from_iter(part.iter().map(|&patch| self.patch(patch).clone())));
            self.remove(&part);
            if patches.iter().any(|patch| patch.ground.is_walkable()) {
                for patch in patches {
                    renewed.push(self.add(Patch { space, ..patch })?);
                }
            }
        }
        Ok(renewed)
    }

    /// `severed` are the patches beside what has changed.
    pub fn mend(&mut self, mut severed: Vec<usize>, remedy: Remedy) -> Worked {
        let mut spaces = Vec::from_iter(severed.iter().map(|&patch| self.patch(patch).space));
        spaces.sort_unstable();
        spaces.dedup();
        for space in spaces.into_iter().filter(|&space| space != self.flights).collect::<Vec<_>>() {
            severed.extend(self.split(space)?);
        }
        loop {
            severed.retain(|&patch| {
                self.is_there(patch)
                    && self.patch(patch).ground.is_walkable()
                    && !self.label_of(patch).tags.contains(&"unreachable")
            });
            let (mut parts, mut left) = (Vec::new(), severed.clone());
            while let Some(&first) = left.first() {
                let part =
                    self.flood(first, |from, to| self.is_step(from, to), parts.is_empty().then_some(&left));
                let members = FxHashSet::from_iter(part.iter().copied());
                left.retain(|patch| !members.contains(patch));
                parts.push((part, members));
            }
            if parts.len() < 2 {
                return Ok(());
            }
            let matters =
                |part: &[usize]| part.iter().any(|&patch| self.is_in_room(patch) || self.is_fixed(patch));
            let is_vital = |part: &[usize]| {
                part.iter().any(|&patch| self.is_fixed(patch) || self.label_of(patch).hand().is_sculpted)
            };
            parts.sort_by_key(|(part, _)| (matters(part), part.len()));
            let (part, members) = parts.swap_remove(0);
            let (matters, is_vital) = (matters(&part), is_vital(&part));
            if matters && remedy != Remedy::Refuse && self.rejoin(&part, &members).is_ok() {
                continue;
            }
            if matters && (is_vital || remedy != Remedy::JoinOrFill) {
                return refuse("it would cut off a part of the dungeon");
            }
            // With the columns that stand in it.
            let whole = self.flood(
                part[0],
                |_, to| members.contains(&to) || !self.patch(to).ground.is_walkable(),
                None,
            );
            self.soundly(|quarry| Ok(quarry.remove(&whole)))?;
        }
    }

    fn rejoin(&mut self, part: &[usize], members: &FxHashSet<usize>) -> Worked {
        let (at, beside) = (box_of(self.outline(part[0])).middle(), self.patch(part[0]).space);
        let (space, doors) = self.corridor(self.label_of(part[0]).word(), beside);
        let mut joined = refuse("");
        for count in [NEAREST / 6, NEAREST] {
            let from = self.gates(part.iter().copied().take(count), &[at], self.usual_width(at));
            joined = self
                .join_nearest(&from, (|_: &Self, patch| !members.contains(&patch), &[]), space, &doors, 3)
                .map(drop);
            if joined.is_ok() || part.len() <= count {
                break;
            }
        }
        joined
    }
}
