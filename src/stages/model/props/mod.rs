//! The meshes of props. Each is built once for the process, and fits the footprint of its kind.

mod kit;
mod nature;
mod pillars;
mod relics;
mod furniture;
mod masonry;
mod stores;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

use glam::Vec3;

pub(super) use self::kit::Kit;
use self::kit::Paint;
pub(super) use self::pillars::pillar;
use super::Mesh;
use crate::stages::furnish::{Make, PropKind};
use crate::theme::ThemeId;
use crate::theme::texture::{MaterialId, Surface};

const fn matte(red: f32, green: f32, blue: f32) -> Paint {
    Paint(MaterialId::MATTE, [red, green, blue])
}

pub(super) const OAK: Paint = Paint(MaterialId::OAK, [1.0; 3]);
pub(super) const IRON: Paint = Paint(MaterialId::IRON, [1.0; 3]);
const DARK_OAK: Paint = OAK.shade(0.55);
const BRASS: Paint = Paint(MaterialId::BRASS, [1.0; 3]);
/// Stands for the stone of a theme, which [`mesh`] puts in its place.
const STONE: Paint = Paint(MaterialId::CUT, [1.0; 3]);
const STEEL: Paint = matte(0.36, 0.38, 0.42);
const BONE: Paint = matte(0.66, 0.6, 0.45);
const LINEN: Paint = matte(0.68, 0.63, 0.5);
const RED: Paint = matte(0.2, 0.02, 0.02);
const BLUE: Paint = matte(0.03, 0.055, 0.115);
const GREEN: Paint = matte(0.06, 0.095, 0.05);
const OCHRE: Paint = matte(0.4, 0.26, 0.075);
const SOOT: Paint = matte(0.015, 0.013, 0.012);

/// What a theme's stone props are made of.
pub(super) fn stone_of(theme: ThemeId) -> MaterialId {
    let surface = match Make::of(theme) {
        Make::Built => Surface::Trim,
        Make::Dug => Surface::Hewn,
        Make::Natural => Surface::Wall,
    };
    MaterialId::of(theme, surface)
}

pub(super) fn has_stone(kind: PropKind) -> bool {
    built(kind).parts.iter().any(|part| part.material == STONE.0)
}

pub(super) fn mesh(kind: PropKind, stone: Option<MaterialId>) -> Mesh {
    let mut mesh = built(kind).clone();
    for part in mesh.parts.iter_mut().filter(|part| part.material == STONE.0) {
        part.material = stone.unwrap_or(part.material);
    }
    mesh
}

/// Where a prop's light is, if it has one.
pub(super) fn light(kind: PropKind) -> Option<Vec3> {
    match kind {
        PropKind::Brazier => Some(Vec3::Y * 1.7),
        PropKind::Campfire => Some(Vec3::Y * 1.0),
        _ => None,
    }
}

/// How high the water stands in a prop that holds any.
pub(super) fn water_level(kind: PropKind) -> Option<f32> {
    match kind {
        PropKind::Pool => Some(0.3),
        PropKind::Pond => Some(0.13),
        PropKind::Well => Some(0.45),
        _ => None,
    }
}

/// It ends inside the kerb.
pub(super) fn water(kind: PropKind) -> Mesh {
    let mut kit = Kit::new(&format!("{}_water", kind.name()));
    kit.paint(Paint(MaterialId::WATER, [1.0; 3]));
    kit.turned(Vec3::ZERO, &[(kind.footprint().1 as f32 - 0.22, 0.0), (0.0, 0.0)], 12);
    kit.finish()
}

fn built(kind: PropKind) -> &'static Mesh {
    static MESHES: [OnceLock<Mesh>; PropKind::ALL.len()] = [const { OnceLock::new() }; PropKind::ALL.len()];
    MESHES[kind as usize].get_or_init(|| {
        let build: fn(&mut Kit) = match kind {
            PropKind::Column | PropKind::Post | PropKind::RockColumn => {
                return pillar(kind, STONE.0, [3.0, kind.footprint().1 as f32]);
            }
            PropKind::Altar => masonry::altar,
            PropKind::Anvil => stores::anvil,
            PropKind::Banner => relics::banner,
            PropKind::Barrel => stores::barrel,
            PropKind::Bed => furniture::bed,
            PropKind::Bedroll => furniture::bedroll,
            PropKind::Bones => relics::bones,
            PropKind::Boulder => nature::boulder,
            PropKind::Brazier => relics::brazier,
            PropKind::Cage => relics::cage,
            PropKind::Campfire => nature::campfire,
            PropKind::Candles => relics::candles,
            PropKind::Carpet => furniture::carpet,
            PropKind::Cart => stores::cart,
            PropKind::Cask => stores::cask,
            PropKind::Chest => stores::chest,
            PropKind::Coins => stores::coins,
            PropKind::Crate => stores::one_crate,
            PropKind::Crates => stores::crates,
            PropKind::Crystals => nature::crystals,
            PropKind::Desk => furniture::desk,
            PropKind::Mushrooms => nature::mushrooms,
            PropKind::Pew => furniture::pew,
            PropKind::Pond => nature::pond,
            PropKind::Pool => masonry::pool,
            PropKind::Rack => furniture::rack,
            PropKind::RoundRug => furniture::round_rug,
            PropKind::Rubble => nature::rubble,
            PropKind::Rug => furniture::rug,
            PropKind::Sacks => stores::sacks,
            PropKind::Sarcophagus => masonry::sarcophagus,
            PropKind::Shelves => furniture::shelves,
            PropKind::Skulls => relics::skulls,
            PropKind::Stalagmite => nature::stalagmite,
            PropKind::Statue => masonry::statue,
            PropKind::Table => furniture::table,
            PropKind::Throne => masonry::throne,
            PropKind::Urn => relics::urn,
            PropKind::Well => masonry::well,
        };
        let mut kit = Kit::new(kind.name());
        build(&mut kit);
        kit.finish()
    })
}
