//! A finished dungeon, and the views of it that library users get.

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

use crate::base::geom::Point;
use crate::base::params::Note;
use crate::base::words::legible;
use crate::recipe::{Recipe, STORY, TITLE};
use crate::stages::furnish::{Contents, MarkerKind, TrapKind, key_id};
use crate::stages::model::Model;
use crate::stages::plan::{Plan, door_id};
use crate::stages::sketch::DoorKind;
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

/// A room of a [`Dungeon`].
#[derive(Clone, Copy, Debug)]
pub struct Room<'a> {
    pub(crate) dungeon: &'a Dungeon,
    pub(crate) space: usize,
}

impl<'a> Room<'a> {
    /// Such as `room_012`. Exports use the same ids.
    pub fn id(&self) -> String {
        self.dungeon.plan.spaces[self.space].id()
    }

    /// Who it is, such as `1/point/3,4`. Unlike its id, that stays the same while it exists, whatever slider moves.
    pub fn uid(&self) -> String {
        self.dungeon.plan.spaces[self.space].uid.to_string()
    }

    /// Its name for people.
    pub fn name(&self) -> &'a str {
        &self.dungeon.contents.spaces[self.space].name
    }

    /// What the user, or the author of its map, wrote about it.
    pub fn note(&self) -> Option<&'a str> {
        self.dungeon.plan.spaces[self.space].label.note.as_deref()
    }

    /// A spot `[x, y, z]` on its free floor.
    pub fn centre(&self) -> [f64; 3] {
        self.dungeon.contents.spaces[self.space].centre.position(&self.dungeon.plan).to_array()
    }

    /// What it is for, such as `"library"`.
    pub fn purpose(&self) -> &'a str {
        self.dungeon.contents.spaces[self.space].purpose.map_or("", |purpose| &purpose.name)
    }

    /// From 0 on the safe route to 1 in the room that is furthest from it, and at the climax.
    pub fn danger(&self) -> f64 {
        (self.dungeon.contents.spaces[self.space].danger * 1000.0).ceil() / 1000.0
    }

    /// Its corners, clockwise on a map.
    pub fn outline(&self) -> Vec<[f64; 2]> {
        let outline = self.dungeon.plan.rings(self.space).into_iter().next().unwrap_or_default();
        outline.into_iter().map(|corner| Point::metres(corner).to_array()).collect()
    }
}

/// A door of a [`Dungeon`].
#[derive(Clone, Copy, Debug)]
pub struct Door<'a> {
    pub(crate) dungeon: &'a Dungeon,
    pub(crate) doorway: usize,
}

impl Door<'_> {
    /// Such as `door_012`. Exports use the same ids.
    pub fn id(&self) -> String {
        door_id(self.doorway)
    }

    /// Who it is, such as `1/door/5f0c…`. Unlike its id, that stays the same while it exists, whatever slider moves.
    pub fn uid(&self) -> String {
        self.dungeon.plan.doorways[self.doorway].uid.to_string()
    }

    /// What kind of door it is.
    pub fn kind(&self) -> DoorKind {
        self.dungeon.contents.doors[self.doorway].kind
    }

    /// The id of the key that opens it, if it is locked.
    pub fn key(&self) -> Option<String> {
        self.dungeon.contents.doors[self.doorway].lock.map(key_id)
    }

    /// A point `[x, z]` on the side that opens it, if it is a one-way door.
    pub fn opens_from(&self) -> Option<[f64; 2]> {
        self.dungeon.contents.doors[self.doorway].opens_from.map(|side| Point::near(side).metres().to_array())
    }

    /// What the map that it was drawn on says of it.
    pub fn note(&self) -> Option<&str> {
        self.dungeon.plan.doorways[self.doorway].note.as_deref()
    }

    /// The two points where it meets the walls.
    pub fn span(&self) -> [[f64; 2]; 2] {
        self.dungeon.plan.doorways[self.doorway].span.map(|end| Point::near(end).metres().to_array())
    }

    /// The ids of the rooms or corridors on its two sides.
    pub fn between(&self) -> [String; 2] {
        let plan = &self.dungeon.plan;
        plan.doorways[self.doorway].between.map(|space| plan.spaces[space].id())
    }
}

/// A place of a [`Dungeon`] where a game puts something.
#[derive(Clone, Copy, Debug)]
pub struct Marker<'a> {
    pub(crate) dungeon: &'a Dungeon,
    pub(crate) index: usize,
}

impl Marker<'_> {
    /// Who it is, such as `1/point/3,4/monster/2`. Unlike its id, that stays the same while it exists, whatever slider moves.
    pub fn uid(&self) -> String {
        let marker = &self.dungeon.contents.markers[self.index];
        format!("{}/{}/{}", self.dungeon.plan.spaces[marker.space].uid, marker.kind.name(), marker.number)
    }

    /// What it stands for.
    pub fn kind(&self) -> MarkerKind {
        self.dungeon.contents.markers[self.index].kind
    }

    /// Its spot `[x, y, z]` on the floor.
    pub fn position(&self) -> [f64; 3] {
        let (plan, marker) = (&self.dungeon.plan, &self.dungeon.contents.markers[self.index]);
        [marker.spot.at.x, crate::base::geom::metres(plan.ground_level(marker.spot.sector)), marker.spot.at.y]
    }

    /// What a trap does, unless a map drew it and says that in its [note](Self::note).
    pub fn trap(&self) -> Option<TrapKind> {
        self.dungeon.contents.markers[self.index].trap
    }

    /// What the map that it was drawn on calls it.
    pub fn note(&self) -> Option<&str> {
        self.dungeon.contents.markers[self.index].note.as_deref()
    }

    /// How strong a monster or how rich a treasure is, from 1 to 5.
    pub fn rank(&self) -> Option<u32> {
        self.dungeon.contents.markers[self.index].rank
    }

    /// The id of a key, such as `key_2`. Several may have one id, and then the lock needs them all.
    pub fn key(&self) -> Option<String> {
        self.dungeon.contents.markers[self.index].lock.map(key_id)
    }
}
