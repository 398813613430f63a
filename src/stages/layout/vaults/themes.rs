//! Puts themes in a row in which each may touch the next.
//!
//! Rooms and corridor tiles then each take a place in that row. Where the places of neighbours differ
//! by at most one, nothing breaks the table.

use pathfinding::prelude::bfs;

use crate::base::params::Conflict;
use crate::theme::Family;

/// Two rooms have at least three tiles of corridor between them, which is enough for a row this long.
const LONGEST_ROW: usize = 5;

/// The shortest row with all of `chosen`, and at most one go-between from one of them to the next. If
/// it can, it starts with the first.
fn shortest_row(chosen: &[Family]) -> Option<Vec<Family>> {
    let longer = |row: &Vec<Family>| {
        let next: Vec<Family> = match row.last() {
            None => chosen.to_vec(),
            Some(_) if row.len() == LONGEST_ROW => Vec::new(),
            Some(last) => Family::all()
                .filter(|next| next != last && last.may_touch(*next))
                .filter(|next| chosen.contains(last) || chosen.contains(next))
                .collect(),
        };
        next.into_iter().map(|theme| [row.as_slice(), &[theme]].concat()).collect::<Vec<_>>()
    };
    bfs(&Vec::new(), longer, |row| chosen.iter().all(|theme| row.contains(theme)))?.pop()
}

pub(super) struct Themes {
    pub row: Vec<Family>,
    /// Those that rooms take, in the order of the row.
    pub chosen: Vec<Family>,
}

impl Themes {
    pub fn arrange(names: &[String]) -> Result<Self, Conflict> {
        let mut chosen: Vec<Family> = Vec::new();
        for theme in names.iter().filter_map(|name| Family::named(name)) {
            chosen.extend((!chosen.contains(&theme)).then_some(theme));
        }
        let Some(row) = shortest_row(&chosen) else {
            let named =
                |themes: &[Family]| themes.iter().map(|theme| theme.name().to_owned()).collect::<Vec<_>>();
            let mut widened = Family::all().map(|extra| [chosen.as_slice(), &[extra]].concat());
            let mended = widened.find(|themes| shortest_row(themes).is_some()).unwrap_or(vec![chosen[0]]);
            let problem = format!(
                "vaults.themes has {}, which may not touch, and no theme may stand between them",
                named(&chosen).join(" and ")
            );
            return Err(Conflict::new(problem).or_set("vaults.themes", named(&mended)));
        };
        chosen.sort_by_key(|theme| row.iter().position(|other| other == theme));
        Ok(Self { row, chosen })
    }

    pub fn place_of(&self, theme: Family) -> i32 {
        self.row.iter().position(|&other| other == theme).unwrap_or_default() as i32
    }
}
