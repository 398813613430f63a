//! What a search for seeds has seen, so that one that finds none can say why.

use super::figures::{Figure, Figures, Wish};
use crate::base::error::{Error, Result};

pub(crate) struct SeedSearch {
    /// Each with how many seeds it failed, and the least and the most that they had.
    wishes: Vec<(Wish, u64, [u32; 2])>,
    pub tried: u64,
    /// How many seeds gave no dungeon, and why the last gave none.
    refused: Option<(u64, Error)>,
}

impl SeedSearch {
    pub fn new(wishes: &[Wish]) -> Self {
        Self {
            wishes: wishes.iter().map(|&wish| (wish, 0, [u32::MAX, 0])).collect(),
            tried: 0,
            refused: None,
        }
    }

    /// Takes note of one seed, and tells whether it fits.
    pub fn add(&mut self, figures: Result<Figures>) -> bool {
        self.tried += 1;
        let figures = match figures {
            Ok(figures) => figures,
            Err(error) => {
                self.refused = Some((self.refused.as_ref().map_or(1, |before| before.0 + 1), error));
                return false;
            }
        };
        for (wish, failed, [least, most]) in &mut self.wishes {
            let value = figures.get(wish.figure());
            (*failed, *least, *most) =
                (*failed + u64::from(!wish.holds(&figures)), value.min(*least), value.max(*most));
        }
        self.wishes.iter().all(|(wish, ..)| wish.holds(&figures))
    }

    /// What failed most.
    pub fn obstacle(&self) -> String {
        let (worst, tried) = (self.wishes.iter().rev().max_by_key(|wish| wish.1), self.tried);
        match (worst, &self.refused) {
            (_, Some((count, error))) if worst.is_none_or(|worst| worst.1 < *count) => {
                format!("{count} of {tried} give no dungeon: {error}")
            }
            (Some(&(wish, failed, [least, most])), _) => {
                let (name, figure) = (wish.figure().name(), wish.figure());
                let seen = if least == most {
                    format!("was always {least}")
                } else {
                    format!("ran from {least} to {most}")
                };
                let is_set = matches!(figure, Figure::Locks | Figure::SecretDoors) && failed == tried;
                let hint = if is_set { format!(", and is set by play.{name}") } else { String::new() };
                format!("{wish} failed most, in {failed} of {tried}: {name} {seen}{hint}")
            }
            _ => String::new(),
        }
    }
}
