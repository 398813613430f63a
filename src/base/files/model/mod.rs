//! A user's glTF model as plain triangles and materials.

mod accessors;
mod materials;
mod shading;
mod read;
mod write;
#[cfg(test)]
pub(crate) mod tests;

use glam::{Vec2, Vec3, Vec4};

pub(crate) use self::read::read;
pub(crate) use self::write::glb;
use super::images::ImageFile;
use crate::base::error::Error;

/// The most triangles and materials in one model.
pub(crate) const MOST_TRIANGLES: usize = 500_000;
const MOST_MATERIALS: usize = 256;

pub(crate) const TRANSFORM: &str = "KHR_texture_transform";
pub(crate) const STRENGTH: &str = "KHR_materials_emissive_strength";
pub(crate) const UNLIT: &str = "KHR_materials_unlit";

/// All that stands in its scene, with the transforms of its nodes and of its textures applied.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Sculpt {
    pub hulls: Vec<Hull>,
    pub coats: Vec<Coat>,
    /// What the file has that is not read, in words.
    pub left_out: Vec<String>,
}

/// Triangles of one material.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Hull {
    pub coat: usize,
    /// Whether its node is named as the leaf of a door, and so may be the part of a doorway that moves.
    pub is_leaf: bool,
    pub corners: Vec<HullCorner>,
    pub indices: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct HullCorner {
    pub position: Vec3,
    pub normal: Vec3,
    /// With its handedness in w.
    pub tangent: Vec4,
    pub uv: Vec2,
    pub colour: Vec3,
}

/// A material, as glTF has it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Coat {
    pub colour: Vec4,
    pub metal: f32,
    pub roughness: f32,
    /// It may be over 1.
    pub emission: Vec3,
    pub alpha: Alpha,
    pub is_two_sided: bool,
    pub is_unlit: bool,
    pub normal_scale: f32,
    /// Colour, normals, roughness with metal, emission and occlusion.
    pub maps: [Option<CoatMap>; 5],
}

impl Default for Coat {
    fn default() -> Self {
        Self {
            colour: Vec4::ONE,
            metal: 0.0,
            roughness: 0.8,
            emission: Vec3::ZERO,
            alpha: Alpha::Opaque,
            is_two_sided: false,
            is_unlit: false,
            normal_scale: 1.0,
            maps: [const { None }; 5],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Alpha {
    Opaque,
    /// What has less than this is cut away.
    Mask(f32),
    Blend,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CoatMap {
    pub image: ImageFile,
    pub sampling: Sampling,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Sampling {
    /// Along u and v.
    pub wraps: [gltf::texture::WrappingMode; 2],
    /// Whether it is magnified without blending.
    pub is_sharp: bool,
}

impl Sculpt {
    pub fn triangles(&self) -> usize {
        self.hulls.iter().map(|hull| hull.indices.len() / 3).sum()
    }

    pub fn images(&self) -> impl Iterator<Item = &ImageFile> {
        self.coats.iter().flat_map(|coat| coat.maps.iter().flatten()).map(|map| &map.image)
    }

    pub fn without_maps(&self) -> Self {
        let bare = |coat: &Coat| Coat { maps: [const { None }; 5], ..*coat };
        Self { coats: self.coats.iter().map(bare).collect(), ..self.clone() }
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::input(format_args!("is a damaged model: {cause}"))
}
