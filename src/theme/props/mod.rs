//! The catalogue of props, and the meshes of the shipped ones. Each fits the footprint of its kind.

mod kit;
mod relics;
mod furniture;
mod masonry;
mod nature;
mod pillars;
mod stores;
mod lights;
mod ruins;
pub(crate) mod walling;
mod catalogue;
#[cfg(test)]
mod tests;

pub(super) use self::catalogue::shipped;
pub(crate) use self::catalogue::{Bulk, PropId, PropKind};
use self::kit::{Dye, Paint};
pub(crate) use self::lights::{TORCH_LIGHT, daylight, torch};
pub(super) use self::lights::{fire, peg};
use super::texture::MaterialId;

/// How far props keep from walls, which leaves room for pilasters and skirting, in metres.
pub(crate) const OFF_WALL: f64 = 0.17;
/// How far brackets reach back from the middle of what hangs on a wall, in metres.
pub(crate) const BRACKET: f64 = 0.5;
/// The radius of a column's base, unless its patch is smaller, in metres.
pub(crate) const COLUMN_RADIUS: f64 = 0.5;

const fn matte(red: f32, green: f32, blue: f32) -> Paint {
    Paint::Plain(MaterialId::MATTE, [red, green, blue])
}

const OAK: Paint = Paint::Plain(MaterialId::OAK, [1.0; 3]);
const IRON: Paint = Paint::Plain(MaterialId::IRON, [1.0; 3]);
const DARK_OAK: Paint = OAK.shade(0.55);
const BRASS: Paint = Paint::Plain(MaterialId::BRASS, [1.0; 3]);
/// Stands for the stone of a theme, which [`PropKind::mesh_in`] puts in its place.
const STONE: Paint = Paint::Plain(MaterialId::CUT, [1.0; 3]);
const STEEL: Paint = matte(0.36, 0.38, 0.42);
const BONE: Paint = matte(0.66, 0.6, 0.45);
const LINEN: Paint = matte(0.68, 0.63, 0.5);
/// Each kind of theme has its own cloth in three colours, and its own stuff for furniture.
const CLOTH: Paint = Paint::Dyed(Dye::Cloth, 1.0);
const BORDER: Paint = Paint::Dyed(Dye::Border, 1.0);
const BRAID: Paint = Paint::Dyed(Dye::Braid, 1.0);
const BOARD: Paint = Paint::Dyed(Dye::Board, 1.0);
const RED: Paint = matte(0.2, 0.02, 0.02);
const BLUE: Paint = matte(0.03, 0.055, 0.115);
const GREEN: Paint = matte(0.06, 0.095, 0.05);
const OCHRE: Paint = matte(0.4, 0.26, 0.075);
const SOOT: Paint = matte(0.015, 0.013, 0.012);
