//! Extrudes each space into its floor, walls and ceiling, and dresses it as its theme asks.

mod border;
mod caps;
mod floor;
mod form;
mod frames;
mod paint;
mod ribs;
mod rim;
mod roof;
mod sheet;
mod skin;
mod springs;
mod strips;
#[cfg(test)]
mod tests;
mod trim;
mod walls;

use glam::{DVec2, Vec3};

use self::form::Form;
use self::roof::Roof;
use super::Mesh;
use crate::furnish::Contents;
use crate::geom::{metres, mm};
use crate::params::parameters;
use crate::plan::Plan;
use crate::progress::Progress;
use crate::sketch::Ground;
use crate::texture::Surface;

/// The height over the floor at which the view from above cuts the walls, in millimetres.
pub(super) const CUT: i32 = 1800;
/// The height of the ceiling over each tread, in millimetres.
const STAIR_HEIGHT: i32 = 3000;
/// The least rock between a ceiling and the floor above, in millimetres.
const SLAB: i32 = 600;
/// How far a rough wall recedes into the rock at most, in metres.
pub(crate) const ROUGHEST: f64 = 0.13;

const FLAT: &str = "flat";

parameters! {
    pub(crate) struct Shell in "shell" {
        /// Height of the corridors, to the crown of their vaults. Under another level, ceilings are lowered to fit.
        wall_height: f64 = 3.8, Real(2.6, 8.0, "m");
        /// How much taller the rooms are than the corridors.
        room_rise: f64 = 2.2, Real(0.2, 8.0, "m");
        /// `theme` gives the theme's vaults and rough rock. `flat` ceilings have far fewer triangles.
        ceilings: String = "theme".to_owned(), Choice(&["theme", FLAT]);
        /// Whether there are ribs, posts, beams and skirting, where the theme has them.
        trim: bool = true, Switch;
    }
}

impl Shell {
    /// The greatest height of the ceiling over a sector, in millimetres.
    fn ceiling(&self, plan: &Plan, index: usize) -> i32 {
        let (sector, level) = (&plan.sectors[index], plan.level_of(index));
        let height = match sector.ground {
            Ground::Doorway(_) => (self.wall_height - 1.0).clamp(2.6, 3.6),
            Ground::Tread(_) => return sector.floor + STAIR_HEIGHT,
            _ if plan.spaces[sector.space].is_room() => self.wall_height + self.room_rise,
            _ => self.wall_height,
        };
        let elevation = plan.levels[level].elevation;
        let highest = level.checked_sub(1).map_or(i32::MAX, |above| plan.levels[above].elevation - SLAB);
        // Whole centimetres, so that no header is a sliver.
        highest.min(elevation + mm(height) / 10 * 10)
    }
}

/// The greatest height of the ceiling over each sector, in millimetres. `shells` has each level's parameters.
pub(super) fn ceilings(plan: &Plan, shells: &[Shell]) -> Vec<i32> {
    let mut ceilings: Vec<i32> =
        (0..plan.sectors.len()).map(|sector| shells[plan.level_of(sector)].ceiling(plan, sector)).collect();
    // The air under a pit reaches up to it, so the headers around that air are the shaft.
    plan.pits.iter().for_each(|pit| ceilings[pit.bottom] = plan.sectors[pit.top].floor);
    ceilings
}

pub(crate) fn lift(at: DVec2, height: i32) -> Vec3 {
    Vec3::new(at.x as f32, metres(height) as f32, at.y as f32)
}

/// The meshes of one space. The last two may have no parts.
pub(super) struct Built {
    pub shell: Mesh,
    pub trim: Mesh,
    pub water: Mesh,
}

/// Every space in order, and the height from which the ceiling over each sector springs.
pub(super) fn extrude(
    plan: &Plan,
    contents: &Contents,
    shells: &[Shell],
    ceilings: &[i32],
    progress: &Progress,
) -> Option<(Vec<Built>, Vec<i32>)> {
    progress.expect(plan.spaces.len());
    let form = Form::new(plan, contents, shells, ceilings);
    Some((progress.each(plan.spaces.len(), |space| build(&form, space))?, form.tops))
}

fn build(form: &Form, space: usize) -> Built {
    let id = form.plan.spaces[space].id();
    let [mut trim, mut water] = ["trim", "water"].map(|what| Mesh::new(format!("{id}_{what}")));
    let mut shell = Mesh::new(id);
    floor::lay(form, space, &mut shell);
    let roof = Roof::new(form, space);
    skin::cover(form, &roof, &mut shell);
    walls::raise(form, space, &mut shell);
    shell.parts.retain(|part| !part.indices.is_empty());
    let (style, ceiling) = (&form.styles[space], form.styles[space].material(Surface::Ceiling));
    shell
        .parts
        .iter_mut()
        .filter(|part| style.recess > 0.0 || part.material == ceiling)
        .for_each(paint::crease);
    caps::cut(form, space, &mut shell);
    trim::mouldings(form, &roof, &mut trim);
    trim::thresholds(form, space, &mut trim);
    ribs::raise(form, &roof, &mut trim);
    frames::raise(form, &roof, &mut trim);
    trim.parts.retain(|part| !part.indices.is_empty());
    floor::flood(form, space, &mut water);
    Built { shell, trim, water }
}
