//! Finds places for the set pieces, before any other room takes them.

use super::Vaults;
use super::place::{MARGIN, Plots, Vault, are_needed_in_step};
use super::rock::Rock;
use crate::base::params::Conflict;
use crate::base::seed::Seed;
use crate::stages::layout::shapes::{NamedShape, PieceRole, SetPiece, places};
use crate::theme::Family;

impl Vaults {
    /// Makes sure that each of the pieces that are due would fit by itself.
    pub(super) fn admit(&self, pieces: &[SetPiece]) -> Result<(), Conflict> {
        let mut sides = [("vaults.width", self.width), ("vaults.height", self.height)];
        sides.sort_by_key(|&(_, given)| -given);
        for SetPiece { entry, .. } in pieces {
            let needed =
                [entry.shape.size.max_element(), entry.shape.size.min_element()].map(|side| side + MARGIN);
            if let Some(((param, given), least)) =
                sides.into_iter().zip(needed).find(|&((_, given), least)| given < least)
            {
                let problem = format!(
                    "the set piece {:?} needs a map of {} by {} tiles, so {param} = {given} has to be enlarged",
                    entry.name, needed[0], needed[1]
                );
                return Err(Conflict::new(problem).or_set(param, least));
            }
        }
        let has_needed = pieces.iter().any(|piece| piece.entry.shape.exits.iter().any(|exit| exit.is_needed));
        match pieces.len().max(2 * usize::from(has_needed)) as u32 {
            least if least <= self.rooms => Ok(()),
            least => {
                let problem = format!(
                    "the set pieces need {least} rooms, so vaults.rooms = {} has to be enlarged",
                    self.rooms
                );
                Err(Conflict::new(problem).or_set("vaults.rooms", least))
            }
        }
    }

    /// The rooms of the pieces, with their plots taken. They are strewn over the map, or packed into it if they
    /// do not fit so. The last is the first that is due and finds no place even then.
    pub(super) fn set_out<'a>(
        &self,
        pieces: &[SetPiece<'a>],
        themes: &[Family],
        rock: &'a Rock,
        seed: Seed,
    ) -> (Plots<'a>, Vec<Vault>, Option<&'a str>) {
        let everywhere = if pieces.is_empty() { Vec::new() } else { places(rock.size).collect() };
        let attempt = |is_packed: bool| {
            let (mut plots, mut rooms) = (Plots::new(rock), Vec::new());
            for (index, piece) in pieces.iter().enumerate().take(self.rooms as usize) {
                let (entry, mut random) = (piece.entry, seed.keyed(piece.uid.word()).stream());
                // An entrance and an exit stay upright if they can, and no piece is mirrored.
                let first = if entry.role.is_some() || is_packed { 0 } else { random.below(4) };
                let found = (first..first + 2).find_map(|turns| {
                    let shape = entry.shape.turned(turns % 4);
                    let strewn = (entry.role.is_none() && !is_packed)
                        .then(|| plots.settle(&shape, &everywhere, &mut random));
                    let place = strewn
                        .flatten()
                        .or_else(|| plots.pack(&shape, entry.role == Some(PieceRole::Exit)))?;
                    Some((shape, place))
                });
                let turn = match entry.role {
                    Some(PieceRole::Entrance) => 0,
                    Some(PieceRole::Exit) => themes.len() - 1,
                    None => index % themes.len(),
                };
                match found {
                    Some((shape, place)) => rooms.push(Vault::new(
                        piece.uid,
                        entry,
                        piece.theme.unwrap_or(themes[turn]),
                        shape,
                        place,
                    )),
                    None if piece.is_due => return (plots, rooms, Some(entry.name.as_str())),
                    None => {}
                }
            }
            (plots, rooms, None)
        };
        Some(attempt(false)).filter(|strewn| strewn.2.is_none()).unwrap_or_else(|| attempt(true))
    }
}

/// Corridors run on every second row and column, so exits that must be used have to agree on which.
pub(super) fn check_exits(entry: &NamedShape) -> Result<(), Conflict> {
    if are_needed_in_step(&entry.shape) {
        return Ok(());
    }
    Err(Conflict::new(format!(
        "vaults.shapes: not every * of {:?}, from line {}, can be used; keep those in the north and south walls an even \
         number of columns apart, and those in the east and west walls an even number of rows",
        entry.name, entry.line.0
    )))
}
