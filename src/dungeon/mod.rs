//! A finished dungeon.

mod views;
mod way;

pub(crate) mod figures;

pub(crate) mod search;

pub(crate) mod pipeline;
pub(crate) mod light;
#[cfg(any(test, feature = "viewer"))]
pub(crate) mod game;
pub(crate) mod audit;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use glam::DVec3;

pub use self::views::{Door, Marker, Room};
use crate::base::params::Note;
use crate::base::words::legible;
use crate::recipe::{Recipe, STORY, TITLE};
use crate::stages::furnish::Contents;
use crate::stages::model::Model;
use crate::stages::plan::Plan;
use crate::stages::walk::{Parts, Spot, avoid};
use crate::theme::{Library, Theme};

/// A generated dungeon, which is cheap to clone.
///
/// Lengths are metres. +Y is up and north is −Z, so a point on a floor is `[x, z]`.
///
/// ```
/// use undercroft::{DoorKind, MarkerKind, Recipe};
///
/// let dungeon = Recipe::new("wards")?.set("play.locks", 1)?.generate()?;
/// for room in dungeon.rooms() {
///     println!("{}: {}, at {:?}", room.id(), room.name(), room.centre());
/// }
/// let lock = dungeon.doors().find(|door| door.kind() == DoorKind::Locked).unwrap();
/// let key = dungeon.markers().find(|marker| marker.kind() == MarkerKind::Key).unwrap();
/// assert_eq!(key.key(), lock.key());
/// assert!(dungeon.route(dungeon.start(), key.position()).is_some());
/// # Ok::<(), undercroft::Error>(())
/// ```
#[derive(Clone)]
pub struct Dungeon {
    pub(crate) recipe: Recipe,
    pub(crate) plan: Arc<Plan>,
    pub(crate) contents: Arc<Contents>,
    pub(crate) model: Arc<Model>,
    /// Built on first use.
    pub(crate) walk: Arc<OnceLock<Parts>>,
    pub(crate) timings: Vec<(&'static str, Duration)>,
}

/// A summary, since the whole may be gigabytes.
impl fmt::Debug for Dungeon {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Dungeon")
            .field("seed", &self.recipe.seed())
            .field("levels", &self.plan.levels.len())
            .field("rooms", &self.rooms().count())
            .finish_non_exhaustive()
    }
}

impl Dungeon {
    /// The recipe that made it.
    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// Its rooms, level by level.
    pub fn rooms(&self) -> impl Iterator<Item = Room<'_>> {
        self.plan.rooms().map(|space| Room { dungeon: self, space })
    }

    /// Its doors, level by level.
    pub fn doors(&self) -> impl Iterator<Item = Door<'_>> {
        (0..self.plan.doorways.len()).map(|doorway| Door { dungeon: self, doorway })
    }

    /// Its exit, keys, monsters, treasure and traps.
    pub fn markers(&self) -> impl Iterator<Item = Marker<'_>> {
        (0..self.contents.markers.len()).map(|index| Marker { dungeon: self, index })
    }

    /// The spot `[x, y, z]` where the player arrives.
    pub fn start(&self) -> [f64; 3] {
        self.contents.start.position(&self.plan).to_array()
    }

    /// The corners of a short walk between two spots `[x, y, z]`, each on or over a floor. It takes
    /// every door for open, and goes around pits and props. There is none if a spot is in rock.
    ///
    /// The first call builds the walk graph; later ones search only the parts of it on their way.
    pub fn route(&self, from: [f64; 3], to: [f64; 3]) -> Option<Vec<[f64; 3]>> {
        self.route_by(from, to, |spots| self.walk().search(&self.plan, spots))
    }

    /// [`Self::route`] by plain A* over the whole graph, which the benchmark compares it with.
    #[doc(hidden)]
    pub fn route_flat(&self, from: [f64; 3], to: [f64; 3]) -> Option<Vec<[f64; 3]>> {
        self.route_by(from, to, |spots| self.walk().graph.search(&self.plan, spots, |_, _| true))
    }

    fn route_by(
        &self,
        from: [f64; 3],
        to: [f64; 3],
        search: impl Fn([Spot; 2]) -> Option<Vec<u32>>,
    ) -> Option<Vec<[f64; 3]>> {
        let spots = [Spot::under(&self.plan, from.into())?, Spot::under(&self.plan, to.into())?];
        Some(self.path(spots, &search(spots)?).iter().map(DVec3::to_array).collect())
    }

    /// The corners of a walk through nodes of the walk graph, and around the props on the way.
    pub(crate) fn path(&self, spots: [Spot; 2], nodes: &[u32]) -> Vec<DVec3> {
        let (plan, graph) = (&*self.plan, &self.walk().graph);
        let sectors =
            nodes.iter().flat_map(|&node| graph.nodes[node as usize].sectors).map(|sector| sector as usize);
        let mut spaces: Vec<usize> =
            sectors.chain([spots[0].sector]).map(|sector| plan.sectors[sector].space).collect();
        spaces.dedup();
        let in_space = |space: usize| {
            let level = plan.spaces[space].level;
            self.contents.blockers_in(space).iter().map(move |&blocker| (level, blocker))
        };
        avoid(
            plan,
            &spaces.into_iter().flat_map(in_space).collect::<Vec<_>>(),
            graph.path(plan, spots, nodes),
        )
    }

    pub(crate) fn library(&self) -> &Library {
        &self.contents.library
    }

    pub(crate) fn theme_of(&self, space: usize) -> &Theme {
        &self.library()[self.contents.spaces[space].theme]
    }

    pub(crate) fn walk(&self) -> &Parts {
        self.walk.get_or_init(|| Parts::new(&self.plan))
    }

    /// Where it differs from what the recipe asked for, such as a spacing that had to be raised.
    pub fn warnings(&self) -> Vec<String> {
        let sleeps = |(index, why): (usize, &str)| {
            format!("edit {} ({}) sleeps: {why}", index + 1, self.recipe.edits[index].outline())
        };
        self.remarks().chain(self.sleeping_edits().into_iter().map(sleeps)).collect()
    }

    /// The warnings that are about parameters.
    pub(crate) fn remarks(&self) -> impl Iterator<Item = String> {
        self.notes().map(|note| format!("{}: {}", note.param, note.text))
    }

    /// The edits that it does not show, by their places in [`Recipe::edits`], and why. They are among its warnings too.
    pub fn sleeping_edits(&self) -> BTreeMap<usize, &str> {
        self.plan
            .lapses
            .iter()
            .chain(&self.contents.lapses)
            .map(|(edit, why)| (*edit, why.as_str()))
            .collect()
    }

    /// Makes the meshes that a large dungeon leaves until they are needed, and keeps them.
    #[doc(hidden)]
    pub fn make_meshes(&self) {
        self.model.meshes.make(0..self.model.meshes.count());
    }

    /// The name and time of each stage that ran to make it.
    #[doc(hidden)]
    pub fn timings(&self) -> &[(&'static str, Duration)] {
        &self.timings
    }

    /// The first of its themes that has props of its own, or else that of its entrance.
    #[cfg(feature = "viewer")]
    pub(crate) fn leading_theme(&self) -> crate::theme::ThemeId {
        let mut all = self.contents.spaces.iter().map(|space| space.theme);
        let has_props = |&theme: &_| self.library().art(theme).has_props();
        all.find(has_props).unwrap_or(self.contents.spaces[self.plan.entrance].theme)
    }

    pub(crate) fn notes(&self) -> impl Iterator<Item = &Note> {
        let is_asked = |note: &&Note| self.recipe.why_drawn(note.param).is_none();
        self.plan.notes.iter().chain(self.contents.notes.iter().filter(is_asked)).chain(&self.model.notes)
    }

    /// The title that the user gave it, or else that of the map that it was drawn from.
    pub fn title(&self) -> Option<String> {
        let own = legible(&self.recipe.get(None, &TITLE).to_string(), false);
        own.or_else(|| self.recipe.levels().find_map(|level| self.recipe.map(level)?.title.clone()))
    }

    /// What the user, or else that map, tells of the whole dungeon.
    pub fn story(&self) -> Option<String> {
        let own = legible(&self.recipe.get(None, &STORY).to_string(), true);
        own.or_else(|| self.recipe.levels().find_map(|level| self.recipe.map(level)?.story.clone()))
    }
}
