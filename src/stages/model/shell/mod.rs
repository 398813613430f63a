//! Extrudes each space into its floor, walls and ceiling, and dresses it as its theme asks.

mod heights;
mod lowered;
mod paint;
mod paving;
mod form;
mod caps;
mod peg;
mod rim;
mod sheet;
mod kept;
mod border;
mod courses;
mod roll;
mod floor;
mod roof;
mod skin;
mod springs;
mod strips;
mod walls;
mod trim;
mod ribs;
mod frames;
mod walling;
mod screens;
mod workbench;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use glam::{DVec2, Vec3};
use rayon::prelude::*;

#[cfg(test)]
pub(super) use self::floor::WATER_DEPTH;
pub(super) use self::floor::lid;
use self::form::{Form, Style};
pub(crate) use self::kept::KeptMeshes;
pub(super) use self::kept::SpaceMeshes;
pub(super) use self::paving::Paving;
use self::roof::Roof;
pub(super) use self::walls::SMOOTH;
use super::Mesh;
use crate::base::geom::metres;
use crate::base::params::{Note, parameters};
use crate::base::progress::Progress;
use crate::stages::furnish::Contents;
use crate::stages::plan::Plan;

use crate::theme::mesh::CUT;
use crate::theme::texture::{MaterialId, Surface};
use crate::theme::{Ceiling, Library, ThemeId};

/// The floor, walls and ceiling of a space with this many sectors are worth a thread each.
const LARGE: usize = 100;
/// This many points of one surface are worth another thread.
const TO_A_THREAD: usize = 1 << 13;
/// How far a rough wall recedes into the rock at most, in metres.
pub(crate) const ROUGHEST: f64 = 0.13;

/// How far the floor of a cave rolls at most, in metres.
pub(crate) const ROLL: f64 = 0.4;
const FLAT: &str = "flat";

parameters! {
    pub(crate) struct Shell in "shell" {
        /// Height of the corridors, to the crown of their vaults. Under another level, ceilings are lowered to fit.
        wall_height as "Corridor ceiling height": f64 = 3.8, Real(2.6, 8.0, "m");
        /// How much taller the rooms are than the corridors. With relief, halls get more and small rooms less. Under another level, `levels.height` has to leave room for it.
        room_rise as "Extra height of rooms": f64 = 2.2, Real(0.2, 8.0, "m");
        /// `theme` gives the theme's vaults and rough rock. `flat` ceilings have far fewer triangles.
        ceilings as "Ceilings": String = "theme".to_owned(), Choice(&["theme", FLAT]);
        /// Whether there are ribs, arches, niches, posts, beams and skirting, where the theme has them.
        trim as "Ribs and skirting": bool = true, Switch;
    }
}

pub(crate) fn lift(at: DVec2, height: i32) -> Vec3 {
    Vec3::new(at.x as f32, metres(height) as f32, at.y as f32)
}

/// All that the shells take from the contents. While it stays the same, so do they.
#[derive(PartialEq)]
pub(crate) struct Dressing {
    library: Arc<Library>,
    /// One for each space.
    themes: Vec<ThemeId>,
    /// For each space, how tall its purpose would have it.
    loftiness: Vec<f64>,
    /// For each level, from 0 to 1.
    ruin: Vec<f64>,
    /// Each torch with its wall, in the order of the walls.
    torches: Vec<(usize, DVec2)>,
}

impl Dressing {
    pub fn of(contents: &Contents) -> Self {
        let torches = contents.spaces.iter().flat_map(|space| &space.torches);
        let mut torches: Vec<_> = torches.map(|torch| (torch.edge, torch.at)).collect();
        torches.sort_by_key(|&(edge, _)| edge);
        Self {
            library: Arc::clone(&contents.library),
            themes: contents.spaces.iter().map(|space| space.theme).collect(),
            loftiness: contents.spaces.iter().map(|space| space.loftiness).collect(),
            ruin: contents.ruin.clone(),
            torches,
        }
    }
}

/// The bare dungeon.
pub(crate) struct Extruded {
    pub(super) spaces: Vec<SpaceMeshes>,
    /// As in [`super::Model`].
    pub(super) ceilings: Vec<i32>,
    pub(super) springs: Vec<i32>,
    pub(super) notes: Vec<Note>,
    /// One for each space.
    styles: Vec<Style>,
    /// As in a [`Form`].
    courses: Vec<[f32; 2]>,
    /// How many of the spaces had their meshes from the build before.
    pub kept: usize,
}

impl Extruded {
    /// `shells` has the parameters of each level. `store` only saves time.
    pub fn new(
        plan: &Plan,
        dressing: &Dressing,
        shells: &[Shell],
        mut store: Option<&mut KeptMeshes>,
        progress: &Progress,
    ) -> Option<Self> {
        let (count, ceilings) = (plan.spaces.len(), heights::ceilings(plan, dressing, shells));
        progress.expect(count);
        let form = Form::new(plan, dressing, shells, &ceilings);
        let keys = store.as_ref().map_or_else(Vec::new, |_| kept::keys(&form));
        store.iter_mut().for_each(|store| store.keep_only(&keys));
        // Corridors come last, and one may be most of the work, so they are begun first.
        let known = |step: usize| store.as_ref()?.get(keys[count - 1 - step]);
        let mut spaces =
            progress.each_in_turn(count, known, |step| build(&form, count - 1 - step, progress))?;
        spaces.reverse();
        let kept = store.as_ref().map_or(0, |store| store.count());
        store.into_iter().for_each(|store| store.add(&keys, &spaces));
        let spaces = spaces.into_iter().collect::<Option<_>>()?;
        let Form { tops: springs, styles, courses, .. } = form;
        Some(Self { spaces, springs, ceilings, notes: lowered::notes(plan, shells), styles, courses, kept })
    }

    pub(super) fn has_trim(&self, space: usize) -> bool {
        self.styles[space].has_trim
    }

    pub(super) fn is_clad(&self, space: usize) -> bool {
        self.styles[space].is_clad
    }

    /// The height on which the pieces of a sector's walls stand, in millimetres.
    pub(super) fn foot(&self, plan: &Plan, sector: usize) -> i32 {
        self.styles[plan.sectors[sector].space].datum(plan, sector)
    }

    pub(super) fn has_steps(&self, space: usize) -> bool {
        self.styles[space].has_steps
    }

    pub(super) fn paving(&self, space: usize) -> Option<Paving> {
        self.styles[space].paving
    }

    /// The material of a space's floor, if that rolls.
    pub(super) fn rolling(&self, space: usize) -> Option<MaterialId> {
        (self.styles[space].roll > 0.0).then(|| self.styles[space].material(Surface::Floor))
    }
}

/// Does two things, on two threads if `is_worth_it`.
fn both<A: Send, B: Send>(
    is_worth_it: bool,
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    if is_worth_it { rayon::join(a, b) } else { (a(), b()) }
}

/// Adds what `make` gives for each item, on all threads if there are many.
fn extend_mapped<A: Sync, B: Send>(made: &mut Vec<B>, items: &[A], make: impl Fn(&A) -> B + Send + Sync) {
    if items.len() > TO_A_THREAD {
        made.par_extend(items.par_iter().with_min_len(TO_A_THREAD).map(make));
    } else {
        made.extend(items.iter().map(make));
    }
}

/// Leaves pieces out once the build is cancelled.
fn build(form: &Form, space: usize, progress: &Progress) -> SpaceMeshes {
    let (style, is_large) = (&form.styles[space], form.plan.spaces[space].sectors.len() >= LARGE);
    let piece = |is_creased: bool, fill: &dyn Fn(&mut Mesh)| {
        workbench::make(|mesh| {
            if progress.go_on().is_some() {
                fill(mesh);
                mesh.parts.iter_mut().filter(|_| is_creased).for_each(paint::crease);
            }
        })
    };
    let above = || {
        let roof = Roof::new(form, space);
        let dress = |mesh: &mut Mesh| {
            trim::mouldings(form, &roof, mesh);
            trim::thresholds(form, space, mesh);
            ribs::raise(form, &roof, mesh);
            frames::raise(form, &roof, mesh);
            walling::dress(form, &roof, mesh);
        };
        both(
            is_large,
            || piece(roof.kind != Ceiling::Flat, &|mesh| skin::cover(form, &roof, mesh)),
            || piece(false, &dress),
        )
    };
    let sides = || {
        let walls = piece(style.recess > 0.0, &|mesh| walls::raise(form, space, mesh));
        (walls, piece(false, &|mesh| caps::cut(form, space, mesh)))
    };
    let below = || both(is_large, || piece(style.roll > 0.0, &|mesh| floor::lay(form, space, mesh)), sides);
    let ((ceiling, trim), (floor, (walls, caps))) = both(is_large, above, below);
    let water = piece(false, &|mesh| floor::flood(form, space, mesh));
    let mut shell = Mesh { parts: Vec::with_capacity(6), ..Mesh::default() };
    [floor, ceiling, walls, caps].into_iter().for_each(|piece| shell.absorb(piece));
    SpaceMeshes { shell: shell.into(), trim: trim.into(), water: water.into() }
}
