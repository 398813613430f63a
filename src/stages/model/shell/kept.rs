//! Keeps the meshes of spaces from one build to the next, by a digest of all that they are made from.
//!
//! That is the space's own sectors, each sector that shares a corner with them, and the walls that a
//! ceiling measures its distance to. It holds no number of a space, a sector or an edge, since those
//! change whenever a room comes or goes.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::build::BayMeshes;
use super::form::{Form, Style};
use super::sheet::FAR;
use crate::base::digest::digest;
use crate::base::geom::{Bounds, mm};
use crate::stages::plan::Sector;
use crate::stages::sketch::Ground;
use crate::theme::mesh::Mesh;
use crate::theme::texture::Surface;

/// Fewer sectors or spaces than this are not worth another thread.
const TO_A_THREAD: usize = 256;

/// Where the meshes of a bay are, once they are made.
#[derive(Default)]
pub(in crate::stages::model) struct BaySlot {
    pub all: OnceLock<BayMeshes>,
    /// If that was needed first, to stand things on.
    pub(super) floor: OnceLock<Arc<Mesh>>,
}

#[derive(Default)]
pub(crate) struct KeptMeshes(FxHashMap<u64, Arc<BaySlot>>);

impl KeptMeshes {
    /// One for each key, and how many of them it had. It lets go of all others, so that new meshes can have their memory.
    pub(super) fn slots(&mut self, keys: &[u64]) -> (Vec<Arc<BaySlot>>, usize) {
        let before = self.0.len();
        let slots = Vec::from_iter(keys.iter().map(|key| self.0.remove(key).unwrap_or_default()));
        let wanted = keys.iter().copied().zip(slots.iter().cloned()).collect();
        let others = Vec::from_iter(std::mem::replace(&mut self.0, wanted).into_values());
        let kept = before - others.len();
        others.into_par_iter().with_min_len(TO_A_THREAD).for_each(drop);
        (slots, kept)
    }
}

/// Numbers that are gathered for a digest.
#[derive(Default)]
struct Ingredients(Vec<[u8; 8]>);

impl Ingredients {
    fn add(&mut self, word: u64) {
        self.0.push(word.to_le_bytes());
    }

    fn add_pair(&mut self, one: i32, other: i32) {
        self.add(u64::from(one as u32) << 32 | u64::from(other as u32));
    }
}

/// The digest of what `gather` adds, for each index up to `count`.
fn digests(count: usize, gather: impl Fn(usize, &mut Ingredients) + Sync) -> Vec<u64> {
    let each = |all: &mut Ingredients, index: usize| {
        all.0.clear();
        gather(index, all);
        digest(all.0.as_flattened())
    };
    (0..count).into_par_iter().with_min_len(TO_A_THREAD).map_init(Ingredients::default, each).collect()
}

/// One for each space.
pub(super) fn keys(form: &Form) -> Vec<u64> {
    let styles = digests(form.styles.len(), |space, all| add_style(form, space, all));
    let sectors = digests(form.plan.sectors.len(), |sector, all| add_sector(form, &styles, sector, all));
    digests(form.styles.len(), |space, all| add_space(form, &sectors, space, all))
}

fn add_style(form: &Form, space: usize, all: &mut Ingredients) {
    all.add(form.plan.threshold(space) as u64);
    let (style, space) = (&form.styles[space], &form.plan.spaces[space]);
    // The theme and whether it is hewn show in the materials.
    let Style {
        theme: _,
        is_hewn: _,
        ceiling,
        recess,
        ribs,
        has_skirting,
        is_flooded,
        is_pictured,
        has_trim,
        make,
        family,
        roll,
        dips,
        ruin,
        is_clad,
        has_steps,
        paving,
    } = *style;
    all.add_pair(is_clad.into(), has_steps.into());
    let grid = paving.iter().flat_map(|it| [it.corner, it.along, it.cell, it.piece.as_dvec2()]);
    grid.flat_map(|pair| pair.to_array()).for_each(|length| all.add(length.to_bits()));
    all.add_pair(
        make as i32 * 4 + i32::from(has_trim) * 2 + i32::from(dips && roll > 0.0),
        family.index() as i32,
    );
    all.add(roll.to_bits());
    all.add(ruin.to_bits());
    let switches = [has_skirting, is_flooded, is_pictured, space.is_room()];
    all.add_pair(style.material(Surface::Wall).index() as i32, form.plan.levels[space.level].elevation);
    all.add_pair(ceiling as i32, ribs as i32);
    all.add(u32::from_le_bytes(switches.map(u8::from)).into());
    all.add(recess.to_bits());
}

fn add_sector(form: &Form, styles: &[u64], sector: usize, all: &mut Ingredients) {
    let Sector { space, ground, is_wet, is_railed: _, floor, ref edges } = form.plan.sectors[sector];
    // A rail, and what stands in a doorway, are no part of the shell.
    let ground = match ground {
        Ground::Floor => 0,
        Ground::Doorway(_) => 1,
        Ground::Pillar => 2,
        Ground::Tread => 3,
        Ground::Pit => 4,
        Ground::UnderPit => 5,
        Ground::Step => 6,
    };
    all.add(styles[space]);
    all.add_pair(ground * 2 + i32::from(is_wet), floor);
    all.add_pair(form.tops[sector], form.ceilings[sector]);
    for edge in edges.clone() {
        let (corner, torches) = (form.plan.points[edge], form.torches_on(edge));
        all.add_pair(corner.x, corner.z);
        all.add_pair(form.plan.twin(edge).is_some().into(), torches.len() as i32);
        torches.iter().flat_map(|at| at.to_array()).for_each(|along| all.add(along.to_bits()));
    }
}

fn add_space(form: &Form, sectors: &[u64], space: usize, all: &mut Ingredients) {
    let (plan, own) = (&*form.plan, form.plan.spaces[space].sectors.clone());
    for sector in own.clone() {
        all.add(sectors[sector]);
        for [from, to] in &form.courses[plan.sectors[sector].edges.clone()] {
            all.add_pair(from.to_bits() as i32, to.to_bits() as i32);
        }
    }
    for (middle, radius) in &form.ponds[space] {
        [middle.x, middle.y, *radius].into_iter().for_each(|length| all.add(length.to_bits()));
    }
    // Other spaces meet it only on its border.
    for &edge in plan.spaces[space].rings.iter().flatten() {
        plan.around_start(edge, |other| {
            if !own.contains(&other) {
                all.add(sectors[other]);
            }
        });
        let Some(other) = plan.across(edge) else { continue };
        // Of two spaces, the first lays the threshold.
        all.add((other < own.start && form.style(other).theme != form.styles[space].theme).into());
        if !(form.starts_at_wall(edge) && form.starts_at_wall(plan.next(edge))) {
            let near = plan.sectors_near(Bounds::of(plan.ends(edge)).grown(mm(FAR)));
            let level = near.filter(|&other| plan.level_of(other) == plan.spaces[space].level);
            all.add(level.fold(0, |sum, other| sectors[other].wrapping_add(sum)));
        }
    }
}
