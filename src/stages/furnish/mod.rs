//! Gives a plan its meaning: themes, the way from entrance to exit, kinds of door, keys, monsters,
//! treasure, names, torches and props. Nothing here changes the floor plan.

mod course;
mod traits;
mod unique;
mod names;
mod shape;
mod swings;
mod torches;
mod zones;
mod doors;
mod markers;
mod props;

use std::sync::Arc;

use glam::DVec2;

use self::course::Course;
pub(crate) use self::doors::{Fitting, Snag, key_id};
pub use self::markers::MarkerKind;
pub(crate) use self::markers::PlacedMarker;
pub(crate) use self::names::Purpose;
pub(crate) use self::props::Prop;

pub(crate) use self::torches::Torch;
use crate::base::params::{Bundle, Note, parameters};
use crate::base::progress::Progress;
use crate::base::seed::Seed;
use crate::stages::plan::Plan;
use crate::stages::sketch::Dice;
use crate::stages::walk::{Blocker, Spot};
use crate::theme::{self, Family, Library, ThemeId};

/// The choice of `look.theme` that leaves it to the layout.
const AUTOMATIC: &str = "auto";

const THEME_CHOICES: [&str; theme::NAMES.len() + 1] = {
    let mut choices = [AUTOMATIC; theme::NAMES.len() + 1];
    choices.split_at_mut(1).1.copy_from_slice(&theme::NAMES);
    choices
};

parameters! {
    pub(crate) struct Look in "look" {
        /// What walls and floors are made of. `auto` takes what suits the layout.
        theme as "Theme": String = AUTOMATIC.to_owned(), Choice(&THEME_CHOICES);
        /// A theme file of your own, which wins over `look.theme`. Start from a copy of a shipped one.
        theme_file as "Your theme file": Bundle = Bundle::default(), File(theme::read_file);
        /// Length of wall between torches in a room. Corridors have fewer.
        torch_spacing as "Wall between torches": f64 = 10.0, Real(3.0, 40.0, "m");
        /// Strength of one torch.
        torch_strength as "Torch brightness": f64 = 24.0, Real(2.0, 100.0, "cd");
        /// How densely furniture, clutter and pillars stand. 0 leaves the rooms bare.
        props as "Furniture and clutter": f64 = 0.5, Real(0.0, 1.0, "of the most");
    }
}

parameters! {
    pub(crate) struct Play in "play" {
        /// A second seed. It rerolls doors, keys, monsters, treasure and names, and keeps the floor plan.
        seed as "Reroll the contents": String = String::new(), Text;
        /// How many keys there are. Each opens one door, or all the doors into one part.
        locks as "Locks, each with a key": u32 = 1, Whole(0, 12, "locks");
        /// How many doors look like wall. They hide side rooms and short cuts.
        secret_doors as "Secret doors": u32 = 1, Whole(0, 40, "doors");
        /// Chance that any other doorway is an open arch.
        arches as "Open arches": f64 = 0.15, Real(0.0, 1.0, "chance");
        /// Chance that a doorway which is no arch has a portcullis.
        portcullises as "Portcullises": f64 = 0.1, Real(0.0, 1.0, "chance");
        /// Monsters in the most dangerous room. There are none on the safe route.
        monsters as "Most monsters in a room": f64 = 3.0, Real(0.0, 10.0, "a room");
        /// Treasures in the most dangerous room. Locked and hidden rooms have more.
        treasure as "Most treasure in a room": f64 = 1.5, Real(0.0, 10.0, "a room");
    }
}

/// All that furnishing reads, but for the plan.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Furnishing {
    pub seed: Seed,
    pub dice: Dice,
    pub play: Play,
    /// For each level, its look and its layout's own theme.
    pub looks: Vec<(Look, &'static str)>,
    /// It has the theme files of those looks.
    pub library: Arc<Library>,
}

#[derive(Clone, Debug)]
pub(crate) struct Contents {
    /// What its themes, materials and props are.
    pub library: Arc<Library>,
    /// One for each space of the plan.
    pub spaces: Vec<Furnished>,
    /// One for each doorway of the plan.
    pub doors: Vec<Fitting>,
    /// In the order of their spaces. One is the exit, and each lock has one key or more.
    pub markers: Vec<PlacedMarker>,
    /// Where the player arrives, in the plan's entrance.
    pub start: Spot,
    pub facing: DVec2,
    pub exit: Spot,
    /// Why it cannot be finished, if it cannot.
    pub snag: Option<Snag>,
    pub notes: Vec<Note>,
}

#[derive(Clone, Debug)]
pub(crate) struct Furnished {
    pub theme: ThemeId,
    /// Empty for a corridor that the layout did not name.
    pub name: String,
    /// Only a room has one.
    pub purpose: Option<&'static Purpose>,
    /// A spot on free floor.
    pub centre: Spot,
    /// From 0 on the safe route to 1 in the room that is furthest from it.
    pub danger: f64,
    pub torches: Vec<Torch>,
    /// The strength of a brazier or a camp fire, in candela.
    pub fire: f64,
    pub props: Vec<Prop>,
    pub blockers: Vec<Blocker>,
}

impl Contents {
    /// What the props of a space put in the way. All are over a metre from every other space.
    pub fn blockers_in(&self, space: usize) -> &[Blocker] {
        &self.spaces[space].blockers
    }

    /// The markers in a space, and the index of each.
    pub fn markers_in(&self, space: usize) -> impl Iterator<Item = (usize, &PlacedMarker)> {
        let first = self.markers.partition_point(|marker| marker.space < space);
        (first..).zip(&self.markers[first..]).take_while(move |(_, marker)| marker.space == space)
    }
}

#[cfg(test)]
pub(crate) fn furnish(plan: &Plan, furnishing: &Furnishing) -> Contents {
    furnish_watched(plan, furnishing, &Progress::default()).unwrap()
}

pub(crate) fn furnish_watched(plan: &Plan, furnishing: &Furnishing, progress: &Progress) -> Option<Contents> {
    // Each space is visited for its torches, and again for its props.
    progress.expect(2 * plan.spaces.len());
    let Furnishing { seed, dice, ref play, ref looks, ref library } = *furnishing;
    let (rolled, torch_seed) = (seed.child("play").child(&play.seed), seed.child("torches"));
    let ways = || {
        let course = Course::new(plan, dice);
        let strongrooms = traits::strongrooms(plan, &course, dice, rolled);
        progress
            .go_on()
            .map(|()| (doors::fit(plan, &course, &strongrooms, play, dice, rolled), course, strongrooms))
    };
    let hang = |space: usize| torches::place(plan, space, &looks[plan.spaces[space].level].0, torch_seed);
    let (ways, torches) = rayon::join(ways, || progress.each(plan.spaces.len(), hang));
    let (doors, course, strongrooms) = ways?;
    let treasuries = if dice == Dice::ByUid { &strongrooms } else { &doors.guarded };
    let shipped = |name: &str| Family::named(name).map(ThemeId::from);
    let chosen_themes: Vec<Option<ThemeId>> =
        looks.iter().map(|(look, _)| library.theme_in(&look.theme_file).or(shipped(&look.theme))).collect();
    let furnish_space = |(index, torches): (usize, Vec<Torch>)| {
        let space = &plan.spaces[index];
        let (look, layout_theme) = &looks[space.level];
        let drawn_theme = space.label.theme.as_deref().unwrap_or(layout_theme);
        Furnished {
            theme: chosen_themes[space.level].or_else(|| shipped(drawn_theme)).unwrap_or_default(),
            name: space.label.name.clone().unwrap_or_default(),
            purpose: None,
            centre: course.centres[index],
            danger: course.dangers[index],
            torches,
            fire: look.torch_strength * 0.6,
            props: Vec::new(),
            blockers: Vec::new(),
        }
    };
    let mut spaces: Vec<Furnished> = torches?.into_iter().enumerate().map(furnish_space).collect();
    let ((), markers) = rayon::join(
        || {
            names::give(
                plan,
                library,
                &traits::of_rooms(plan, &course, dice, treasuries),
                &mut spaces,
                dice,
                rolled,
            )
        },
        || markers::place(plan, &course, &doors, play, dice, rolled),
    );
    let mut contents = Contents {
        library: Arc::clone(library),
        spaces,
        doors: doors.fittings,
        markers,
        start: course.start,
        facing: course.facing,
        exit: course.exit,
        snag: doors.snag,
        notes: doors.notes,
    };
    props::place(plan, &mut contents, looks, dice, rolled.child("props"), progress)?;
    Some(contents)
}
