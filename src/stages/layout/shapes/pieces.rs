//! Which set pieces a level gets. A count is for the whole dungeon, so the levels that have one folder share it out.

use super::dictionary::Dictionary;
use super::format::{NamedShape, PieceRole};
use crate::base::digest::{digest, digest_pair};
use crate::base::params::{Group, Scope, Values};
use crate::base::seed::Seed;
use crate::stages::sketch::{Levels, Uid};
use crate::theme::Family;

/// A level's place among those that have its layout and its folder.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LevelShare {
    pub index: usize,
    pub levels: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct SetPiece<'a> {
    pub entry: &'a NamedShape,
    /// The theme that its file is named after, if any.
    pub theme: Option<Family>,
    pub uid: Uid,
    /// Whether the least of its count asks for it.
    pub is_due: bool,
}

impl LevelShare {
    /// `param` is the parameter that names the folder.
    pub fn of(values: &Values, scope: Scope, param: &'static str) -> Self {
        let (own, count) = (scope.unwrap_or(1), Levels::read(values, None).count);
        let given = |level: u32| ["layout", param].map(|name| values.set_for(Some(level), name));
        let is_alike = |&level: &u32| level == own || given(own)[1].is_some() && given(level) == given(own);
        Self {
            index: (1..own).filter(is_alike).count(),
            levels: (1..=count.max(own)).filter(is_alike).count(),
        }
    }
}

impl Dictionary {
    /// Those that are due come first, and among them those with a role and then the large ones. Without a
    /// seed there are no others.
    pub fn pieces(&self, share: LevelShare, seed: Option<Seed>) -> Vec<SetPiece<'_>> {
        let mut pieces = Vec::new();
        let counted =
            self.own.iter().filter_map(|(theme, entry)| Some((*theme, entry, entry.count.clone()?)));
        for (index, (theme, entry, count)) in counted.enumerate() {
            let level = |copy: usize| match entry.role {
                Some(PieceRole::Entrance) => 0,
                Some(PieceRole::Exit) => share.levels - 1,
                None => (index + copy) % share.levels,
            };
            let copies = Vec::from_iter((0..*count.end()).filter(|&copy| level(copy) == share.index));
            let (due, name) = (copies.partition_point(|copy| copy < count.start()), digest(&entry.name));
            let more = seed.map_or(0, |seed| seed.keyed(name).stream().below(copies.len() - due + 1));
            pieces.extend(copies[..due + more].iter().map(|&copy| SetPiece {
                entry,
                theme,
                uid: Uid::derived("piece", digest_pair(name, copy as u64)),
                is_due: copy < *count.start(),
            }));
        }
        pieces.sort_by_key(|piece| {
            (!piece.is_due, piece.entry.role.is_none(), -piece.entry.shape.size.element_product())
        });
        pieces
    }
}
