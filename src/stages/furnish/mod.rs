//! Gives a plan its meaning: themes, the way from entrance to exit, kinds of door, keys, monsters,
//! treasure, traps, names, torches and props. Nothing here changes the floor plan.

mod zones;

mod climax;

mod course;

mod traits;
mod unique;

mod marker;
mod names;
mod shape;
mod swings;
mod torches;

mod doors;
mod recesses;
mod spots;
mod traps;

mod markers;
mod props;

use std::sync::Arc;

use glam::DVec2;

pub(crate) use self::climax::Climax;
use self::course::Course;
pub(crate) use self::doors::{Fitting, Snag, key_id};
pub(crate) use self::marker::PlacedMarker;
pub use self::marker::{MarkerKind, TrapKind};
pub(crate) use self::names::Purpose;
pub(crate) use self::props::{Prop, TORCH};

pub(crate) use self::recesses::Recess;
#[cfg(test)]
pub(crate) use self::recesses::find as recesses_of;
pub(crate) use self::torches::Torch;
use crate::base::geom;
use crate::base::params::{Bundle, Note, parameters};
use crate::base::progress::Progress;
use crate::base::seed::Seed;
use crate::stages::plan::Plan;
use crate::stages::sketch::{CLAIMS, Dice, Ground, Lapse};
use crate::stages::stack::Access;
use crate::stages::walk::{Blocker, Spot};
use crate::theme::{self, Family, Library, Make, ThemeId};

/// A room of this many square metres may have a cool light, as that of the exit always has.
const KEY_ROOM: f64 = 70.0;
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
        /// A theme file of your own. One with a look of its own wins over `look.theme`, and one with only models adds to it.
        theme_file as "Your theme file": Bundle = Bundle::default(), File(theme::read_file);
        /// Length of wall between torches in a room. Corridors have fewer.
        torch_spacing as "Wall between torches": f64 = 10.0, Real(3.0, 40.0, "m");
        /// Strength of one torch.
        torch_strength as "Torch brightness": f64 = 24.0, Real(2.0, 100.0, "cd");
        /// How densely furniture, clutter and pillars stand. 0 leaves the rooms bare.
        props as "Furniture and clutter": f64 = 0.5, Real(0.0, 1.0, "of the most");
        /// How much has fallen in or grown over: stones and broken columns where there are props, and roots and cobwebs where there is trim.
        ruin as "Ruin": f64 = 0.25, Real(0.0, 1.0, "of the most");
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
        /// Monsters in the most dangerous room. There are none on the safe route, but for those of the climax.
        monsters as "Most monsters in a room": f64 = 3.0, Real(0.0, 10.0, "a room");
        /// Treasures in the most dangerous room. Locked and hidden rooms have more.
        treasure as "Most treasure in a room": f64 = 1.5, Real(0.0, 10.0, "a room");

        /// How many traps there are. Up to half of them are lids that hide the pits between levels.
        traps as "Traps": u32 = 3, Whole(0, 60, "traps");
    }
}

/// All that decides how a plan is played.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Terms {
    pub seed: Seed,
    pub dice: Dice,
    pub play: Play,
    pub access: Access,
}

impl Terms {
    /// The seed of all that `play.seed` rerolls.
    fn rolled(&self) -> Seed {
        self.seed.child("play").child(&self.play.seed)
    }
}

/// All that furnishing reads, but for the plan.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Furnishing {
    pub terms: Terms,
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
    /// Those before its secret doors.
    pub recesses: Vec<Recess>,
    /// For each level, from 0 to 1.
    pub ruin: Vec<f64>,
    /// In the order of their spaces. One is the exit, and each lock has one key or more.
    pub markers: Vec<PlacedMarker>,
    /// Where the player arrives, in the plan's entrance.
    pub start: Spot,
    pub facing: DVec2,
    pub exit: Spot,
    /// The rooms on the safe route, from the entrance to the exit.
    pub route: Vec<usize>,
    pub climax: Option<Climax>,
    /// Why it cannot be finished, if it cannot.
    pub snag: Option<Snag>,
    pub notes: Vec<Note>,
    pub lapses: Vec<Lapse>,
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
    /// From 0 on the safe route to 1 in the room that is furthest from it, and at the climax.
    pub danger: f64,
    /// How far its centre is from the start with every door open, in metres.
    pub walk: f64,
    /// How tall its purpose would have it, as a share of the usual.
    pub loftiness: f64,
    /// Where daylight falls into it. A room that wants cool light and has no sky has crystals.
    pub shaft: Option<Spot>,
    pub has_crystals: bool,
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

    /// Whether a sector is a pit that is hidden under a lid.
    pub fn has_lid(&self, plan: &Plan, sector: usize) -> bool {
        plan.sectors[sector].ground == Ground::Pit
            && self.markers_in(plan.sectors[sector].space).any(|(_, marker)| marker.spot.sector == sector)
    }

    /// The markers in a space, and the index of each.
    pub fn markers_in(&self, space: usize) -> impl Iterator<Item = (usize, &PlacedMarker)> {
        let first = self.markers.partition_point(|marker| marker.space < space);
        (first..).zip(&self.markers[first..]).take_while(move |(_, marker)| marker.space == space)
    }
}

/// The course, and the strongrooms and doors that go with it.
fn fit_doors(plan: &Plan, terms: &Terms, progress: &Progress) -> Option<(Course, Vec<bool>, doors::Doors)> {
    let course = Course::new(plan, terms.dice, terms.access.climax);
    let strongrooms = traits::strongrooms(plan, &course, terms.dice, terms.rolled());
    let doors = progress.go_on().map(|()| doors::fit(plan, &course, &strongrooms, terms))?;
    Some((course, strongrooms, doors))
}

impl Contents {
    /// With no spaces yet.
    fn new(course: Course, doors: doors::Doors, (markers, note): (Vec<PlacedMarker>, Option<Note>)) -> Self {
        let Course { start, facing, exit, route, climax, .. } = course;
        let doors::Doors { fittings, snag, mut notes, lapses, .. } = doors;
        notes.extend(note);
        Self {
            library: Arc::default(),
            spaces: Vec::new(),
            doors: fittings,
            recesses: Vec::new(),
            ruin: Vec::new(),
            markers,
            start,
            facing,
            exit,
            route,
            climax,
            snag,
            notes,
            lapses,
        }
    }
}

/// Only what a play-through needs: the contents with no spaces, and with markers only if they are wanted.
pub(crate) fn rig(plan: &Plan, terms: &Terms, has_markers: bool) -> Option<Contents> {
    let (course, _, doors) = fit_doors(plan, terms, &Progress::default())?;
    let markers = if has_markers { markers::place(plan, &course, &doors, terms) } else { Default::default() };
    Some(Contents::new(course, doors, markers))
}

/// The room that has the exit.
pub(crate) fn exit_of(plan: &Plan, dice: Dice, access: &Access) -> usize {
    plan.sectors[Course::new(plan, dice, access.climax).exit.sector].space
}

/// The middle of a room, if that is open floor.
fn middle(plan: &Plan, room: usize) -> Option<Spot> {
    let at = geom::centroid(&plan.bends(plan.spaces[room].rings.first()?));
    Some(Spot { sector: plan.open_floor(room, at, 0.5)?, at })
}

#[cfg(test)]
pub(crate) fn furnish(plan: &Plan, furnishing: &Furnishing) -> Contents {
    furnish_watched(plan, furnishing, &Progress::default()).unwrap()
}

pub(crate) fn furnish_watched(plan: &Plan, furnishing: &Furnishing, progress: &Progress) -> Option<Contents> {
    // Each space is visited for its torches, and again for its props.
    progress.expect(2 * plan.spaces.len());
    let Furnishing { terms, looks, library } = furnishing;
    let (dice, rolled, torch_seed) = (terms.dice, terms.rolled(), terms.seed.child("torches"));
    let ways = || fit_doors(plan, terms, progress);
    let hang = |space: usize| torches::place(plan, space, &looks[plan.spaces[space].level].0, torch_seed);
    let (ways, torches) = rayon::join(ways, || progress.each(plan.spaces.len(), hang));
    let (course, strongrooms, doors) = ways?;
    let treasuries = if dice == Dice::ByUid { &strongrooms } else { &doors.guarded };
    let furnish_space = |(index, torches): (usize, Vec<Torch>)| {
        let space = &plan.spaces[index];
        let (look, layout_theme) = &looks[space.level];
        let drawn_theme = space.label.theme.as_deref().unwrap_or(layout_theme);
        let usual = Family::named(&look.theme).or(Family::named(drawn_theme)).unwrap_or_default();
        Furnished {
            theme: match space.label.hand().theme.as_deref().and_then(Family::named) {
                Some(picked) if theme::has_own_look(&look.theme_file) => picked.into(),
                picked => library.theme_in(&look.theme_file, picked.unwrap_or(usual)),
            },
            name: space.label.name.clone().unwrap_or_default(),
            purpose: None,
            centre: course.centres[index],
            danger: course.dangers[index],
            walk: course.from_start.distance(course.centres[index].sector).unwrap_or(f64::MAX),
            loftiness: 1.0,
            shaft: None,
            has_crystals: false,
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
        || markers::place(plan, &course, &doors, terms),
    );
    let exit = plan.sectors[course.exit.sector].space;
    for room in plan.rooms() {
        let (own, furnished) = (&plan.spaces[room], &mut spaces[room]);
        if plan.levels[own.level].relief > 0.0 {
            furnished.loftiness = furnished.purpose.map_or(1.0, |purpose| purpose.loftiness);
        }
        let area: f64 = own.sectors.clone().map(|sector| geom::area(plan.outline(sector))).sum();
        let is_key = room == exit
            || area >= KEY_ROOM
                && terms.seed.child("cool").keyed(own.uid.word()).unit() < area / KEY_ROOM * 0.25;
        let has_sky = own.level == 0 && library[furnished.theme].architecture.make() == Make::Built;
        furnished.shaft = (is_key && has_sky).then(|| middle(plan, room).unwrap_or(furnished.centre));
        furnished.has_crystals = is_key && !has_sky;
    }
    let (recesses, ruin) =
        (recesses::find(plan, &doors.fittings), looks.iter().map(|(look, _)| look.ruin).collect());
    for recess in &recesses {
        let space = plan.sectors[plan.doorways[recess.doorway].sector].space;
        recess.swing(plan).into_iter().for_each(|swing| torches::clear(&mut spaces[space].torches, &swing));
    }
    let mut contents = Contents {
        library: Arc::clone(library),
        spaces,
        recesses,
        ruin,
        ..Contents::new(course, doors, markers)
    };
    let notes = library.arts().flat_map(|art| &art.notes);
    contents.notes.extend(notes.map(|text| Note { param: "look.theme_file", text: text.clone() }));
    props::place(plan, &mut contents, looks, dice, rolled.child("props"), progress)?;
    props::touch_up(plan, &mut contents, looks);
    let claims = plan
        .rooms()
        .filter_map(|room| Some((plan.spaces[room].label.hand().exit_claim.checked_sub(CLAIMS[2])?, room)));
    let lost = claims.max().filter(|&(_, room)| room != exit);
    contents.lapses.extend(
        lost.map(|(edit, _)| (edit, "the exit cannot be in the entrance, or out of reach".to_owned())),
    );
    Some(contents)
}
