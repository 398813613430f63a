//! Which parameters the panel lists under which heading, and which of them at first.

use super::widgets::matches;
use crate::base::params::{Param, Scope};
use crate::recipe::{LAYOUT, Recipe, all_layouts, all_params, params_of};
use crate::stages::import;

/// What people come to do, but for exporting.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Chapter {
    Shape,
    Look,
    Play,
}

/// Those that are shown at first, and the rest on request.
const MAIN: &[&str] = &[
    "layout",
    "columns",
    "rows",
    "width",
    "height",
    "rooms",
    "max_rooms",
    "per_row",
    "room_size",
    "room_max_size",
    "jitter",
    "plan",
    "symmetry",
    "corridor_width",
    "room_radius_max",
    "loops",
    "fill",
    "linking",
    "branch_chance",
    "keep_dead_end_chance",
    "relief",
    "theme",
    "props",
    "count",
    "locks",
    "secret_doors",
    "monsters",
];

pub(super) fn is_main(param: &Param) -> bool {
    (MAIN.contains(&param.split().1) && param.name != "levels.height")
        || param.split().0 == import::LAYOUT.name
}

pub(super) fn is_of_a_layout(param: &Param) -> bool {
    all_layouts().any(|layout| layout.name == param.split().0)
}

impl Chapter {
    pub const ALL: [Self; 3] = [Self::Shape, Self::Look, Self::Play];

    pub fn of(param: &Param) -> Self {
        match param.split() {
            ("play", _) => Self::Play,
            ("shell", "cell_size") => Self::Shape,
            ("look" | "shell", _) => Self::Look,
            _ => Self::Shape,
        }
    }
}

/// Those that have an effect on a level, or on any. A search finds those of other layouts too, after them.
pub(super) fn listed(recipe: &Recipe, scope: Scope, search: &str) -> Vec<&'static Param> {
    let layouts = Vec::from_iter(
        recipe.levels().filter(|level| scope.is_none() || *level == scope).map(|level| recipe.layout(level)),
    );
    let is_used = |param: &Param| {
        param.name == LAYOUT.name
            || layouts.iter().any(|layout| params_of(layout).any(|used| used.name == param.name))
    };
    // The help is searched only if no label will do.
    let is_named = |param: &Param| matches(search, &format!("{} {}", param.label, param.name));
    let has_name = [&LAYOUT].into_iter().chain(all_params()).any(is_named);
    let is_found = |param: &Param| match search.trim() {
        "" => is_used(param),
        _ if has_name => is_named(param),
        search => {
            matches(search, &format!("{} {} {} {}", param.label, param.name, param.help(), param.allowed()))
        }
    };
    let mut params =
        Vec::from_iter([&LAYOUT].into_iter().chain(all_params()).filter(|param| is_found(param)));
    let is_first =
        |param: &Param| [LAYOUT.name, "levels.count"].contains(&param.name) || param.split().0 == "look";
    // Layouts come in the order of their levels, and before what they share.
    let turn = |param: &Param| {
        layouts.iter().position(|layout| layout.name == param.split().0).unwrap_or(layouts.len())
    };
    params.sort_by_key(|param| (!is_used(param), !is_first(param), turn(param)));
    params
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_layout_shows_a_few_parameters_first() {
        assert!(
            all_layouts()
                .all(|layout| (2..=6).contains(&layout.params.iter().filter(|param| is_main(param)).count()))
        );
        assert!(MAIN[1..].iter().all(|name| all_params().any(|param| param.split().1 == *name)));
    }

    #[test]
    fn a_search_finds_labels_names_and_choices_of_any_layout() {
        let found = |search: &str| {
            Vec::from_iter(listed(&Recipe::default(), None, search).iter().map(|param| param.name))
        };
        assert_eq!(found("Torch  BRIGHT"), ["look.torch_strength"]);
        assert_eq!(found("crypt"), ["look.theme", "vaults.themes"]);
        assert_eq!(found("cave.fill"), ["cave.fill"]);
        assert!(!found("").contains(&"cave.fill"));
    }
}
