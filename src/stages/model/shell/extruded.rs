//! The bare dungeon. Its meshes are made bay by bay: all at once if it is small, and else when they are asked for.
//!
//! A bay is a space, or a square of a corridor that is as large as a maze.

use std::ops::Range;
use std::sync::Arc;

use super::build::{BayMeshes, Fabric, build, ceiling_of, floor_of};
use super::form::Form;
use super::kept::{self, BaySlot, KeptMeshes};
use super::paving::Paving;
use super::roof::Roof;
use super::{Dressing, Shell, floor, lowered};
use crate::base::geom;
use crate::base::params::Note;
use crate::base::progress::Progress;
use crate::stages::plan::Plan;
use crate::theme::mesh::Mesh;
use crate::theme::texture::{MaterialId, Surface};

/// The meshes of a dungeon that is likely to have no more triangles than this are made at once. Every preset has fewer.
pub(crate) const AT_ONCE: usize = 1_000_000;
/// A corridor with more sectors and likely triangles than this is cut into bays. No preset has one.
const LARGEST: [usize; 2] = [50, 250_000];
/// The usual number of triangles for a metre of wall, and for a square metre of floor.
const TRIANGLES: [f64; 2] = [30.0, 2.0];

pub(crate) struct Extruded {
    pub(super) form: Form,
    /// The same in bays, if any space is cut, with the bay of each sector.
    cut: Option<(Form, Vec<usize>)>,
    /// For each space and one more, its first bay.
    first_bays: Vec<usize>,
    slots: Vec<Arc<BaySlot>>,
    /// Whether all its meshes were made at once.
    is_whole: bool,
    pub(in crate::stages::model) notes: Vec<Note>,
    /// How many of the bays are as they were in the build before.
    kept: usize,
}

fn likely_triangles(form: &Form, space: usize) -> usize {
    let (plan, own) = (&form.plan, &form.plan.spaces[space]);
    let walls: f64 = own.rings.iter().flatten().map(|&edge| form.length(edge)).sum();
    let floor: f64 = own.sectors.clone().map(|sector| geom::area(plan.outline(sector))).sum();
    (walls * TRIANGLES[0] + floor * TRIANGLES[1]) as usize
}

impl Extruded {
    /// `shells` has the parameters of each level. `store` only saves time.
    pub fn new(
        (plan, dressing, shells): (&Arc<Plan>, &Dressing, &[Shell]),
        at_once: usize,
        store: Option<&mut KeptMeshes>,
        progress: &Progress,
    ) -> Option<Self> {
        let form = Form::new(plan, dressing, shells);
        // The floor of a cave would be level along each cut.
        let is_huge = |space: usize| {
            let own = &plan.spaces[space];
            own.sectors.len() > LARGEST[0]
                && !own.is_room()
                && form.styles[space].roll == 0.0
                && likely_triangles(&form, space) > LARGEST[1]
        };
        let mut first_bays = Vec::from_iter(0..=plan.spaces.len());
        let cut = (0..plan.spaces.len()).any(is_huge).then(|| {
            let (bayed, mut bays) = (plan.in_bays(is_huge), vec![0; plan.sectors.len()]);
            bayed.sectors.iter().zip(&bayed.plan.sectors).for_each(|(&old, new)| bays[old] = new.space);
            first_bays.iter_mut().for_each(|space| *space = bayed.spaces.partition_point(|it| it < space));
            (form.in_bays(bayed), bays)
        });
        let notes = lowered::notes(plan, shells);
        let mut extruded = Self { form, cut, first_bays, slots: Vec::new(), is_whole: false, notes, kept: 0 };
        let count = extruded.bayed().styles.len();
        (extruded.slots, extruded.kept) = match store {
            Some(store) => store.slots(&kept::keys(extruded.bayed())),
            None => (Vec::from_iter((0..count).map(|_| Arc::default())), 0),
        };
        let add =
            |sum: usize, bay: usize| Some(sum + extruded.likely_triangles(bay)).filter(|&sum| sum <= at_once);
        extruded.is_whole = (0..count).try_fold(0, add).is_some();
        if extruded.is_whole {
            // Corridors come last, and one may be most of the work, so they are begun first.
            let due = Vec::from_iter((0..count).rev().filter(|&bay| extruded.slots[bay].all.get().is_none()));
            progress.expect(due.len());
            progress.each_in_turn(due.len(), |step| _ = extruded.made(due[step]))?;
        }
        Some(extruded)
    }

    fn bayed(&self) -> &Form {
        self.cut.as_ref().map_or(&self.form, |(form, _)| form)
    }

    /// How many of its bays differ from those of the build before, and how many it has.
    pub fn news(&self) -> [usize; 2] {
        [self.slots.len() - self.kept, self.slots.len()]
    }
}

/// Its meshes.
impl Extruded {
    pub(in crate::stages::model) fn is_whole(&self) -> bool {
        self.is_whole
    }

    pub(in crate::stages::model) fn bays_of(&self, space: usize) -> Range<usize> {
        self.first_bays[space]..self.first_bays[space + 1]
    }

    pub(in crate::stages::model) fn bay_at(&self, sector: usize) -> usize {
        self.cut.as_ref().map_or(self.form.plan.sectors[sector].space, |(_, bays)| bays[sector])
    }

    #[cfg(feature = "plugin")]
    pub(in crate::stages::model) fn bounds_of(&self, bay: usize) -> geom::Bounds {
        self.bayed().plan.bounds_of(bay)
    }

    #[cfg(any(test, feature = "plugin"))]
    pub(in crate::stages::model) fn slot(&self, bay: usize) -> &Arc<BaySlot> {
        &self.slots[bay]
    }

    /// They are made if need be, and kept.
    pub(in crate::stages::model) fn made(&self, bay: usize) -> &BayMeshes {
        // Not made under the lock, since a thread that waits for its helpers takes up other work, which may be this.
        self.slots[bay].all.get().unwrap_or_else(|| {
            let meshes = self.lend(bay);
            self.slots[bay].all.get_or_init(|| meshes)
        })
    }

    /// They are made if need be, and not kept.
    pub(in crate::stages::model) fn lend(&self, bay: usize) -> BayMeshes {
        let BaySlot { all, floor } = &*self.slots[bay];
        all.get().cloned().unwrap_or_else(|| build(self.bayed(), bay, floor.get().map(Arc::as_ref)))
    }

    /// A mesh that has the floor of a bay, and maybe more.
    pub(in crate::stages::model) fn with_floor(&self, bay: usize) -> Arc<Mesh> {
        let kept = &self.slots[bay].floor;
        self.shell(bay).or_else(|| kept.get().cloned()).unwrap_or_else(|| {
            let floor = floor_of(self.bayed(), bay).into();
            Arc::clone(kept.get_or_init(|| floor))
        })
    }

    pub(in crate::stages::model) fn with_ceiling(&self, bay: usize) -> Arc<Mesh> {
        self.shell(bay).unwrap_or_else(|| ceiling_of(self.bayed(), &Roof::new(self.bayed(), bay)).into())
    }

    fn shell(&self, bay: usize) -> Option<Arc<Mesh>> {
        self.slots[bay].all.get().map(|meshes| Arc::clone(&meshes[Fabric::Shell as usize]))
    }

    pub(in crate::stages::model) fn has_water(&self, bay: usize) -> bool {
        let form = self.bayed();
        form.plan.spaces[bay].sectors.clone().any(|sector| floor::is_wet(form, sector))
    }

    /// Those that it may have, but for the common ones.
    #[cfg(feature = "plugin")]
    pub(in crate::stages::model) fn materials_of(&self, bay: usize) -> [MaterialId; 4] {
        let style = &self.bayed().styles[bay];
        let [wall, floor, ceiling] =
            [Surface::Wall, Surface::Floor, Surface::Ceiling].map(|it| style.material(it));
        [wall, floor, ceiling, style.stone()]
    }

    pub(in crate::stages::model) fn likely_triangles(&self, bay: usize) -> usize {
        likely_triangles(self.bayed(), bay)
    }
}

/// What stands in a space goes by these.
impl Extruded {
    /// As in a [`Model`](crate::stages::model::Model).
    pub(in crate::stages::model) fn ceilings(&self) -> &[i32] {
        &self.form.ceilings
    }

    pub(in crate::stages::model) fn springs(&self) -> &[i32] {
        &self.form.tops
    }

    pub(in crate::stages::model) fn has_trim(&self, space: usize) -> bool {
        self.form.styles[space].has_trim
    }

    pub(in crate::stages::model) fn is_clad(&self, space: usize) -> bool {
        self.form.styles[space].is_clad
    }

    /// The height on which the pieces of a sector's walls stand, in millimetres.
    pub(in crate::stages::model) fn foot(&self, sector: usize) -> i32 {
        self.form.style(sector).datum(&self.form.plan, sector)
    }

    pub(in crate::stages::model) fn has_steps(&self, space: usize) -> bool {
        self.form.styles[space].has_steps
    }

    pub(in crate::stages::model) fn paving(&self, space: usize) -> Option<Paving> {
        self.form.styles[space].paving
    }

    /// The material of a space's floor, if that rolls.
    pub(in crate::stages::model) fn rolling(&self, space: usize) -> Option<MaterialId> {
        let style = &self.form.styles[space];
        (style.roll > 0.0).then(|| style.material(Surface::Floor))
    }
}
