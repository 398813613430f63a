//! Turns the models that a theme names into meshes, and gathers their materials.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec4Swizzles};

use super::keys::{MODEL, PieceKeys};
use crate::base::error::{Error, Result};
use crate::base::files::model::{Coat, Hull};
use crate::base::files::paths::bare_name;
use crate::base::files::typed::TomlFile;
use crate::base::params::Bundle;
use crate::theme::mesh::{Layer, Mesh, ModelOrigin, Part, Vertex};
use crate::theme::texture::{Material, MaterialId, Texels};

/// In all the models of one theme.
const MOST_MATERIALS: usize = 2000;

/// A model at its scale, and with its front towards +z if the theme says where that is.
#[derive(Clone)]
pub(super) struct Blank {
    /// As the theme names it.
    pub path: String,
    pub whole: Mesh,
    /// The same in two, if some of it is named as the leaf of a door.
    pub frame_and_leaf: Option<[Mesh; 2]>,
}

pub(super) struct Shelf<'a> {
    pub file: &'a mut Bundle,
    pub materials: Vec<Arc<Material>>,
    pub notes: Vec<String>,
    /// By the digests of their images.
    samples: BTreeMap<u64, Arc<Texels>>,
}

/// The table that a mistake or a note is about.
#[derive(Clone, Copy)]
pub(super) struct Heading<'a> {
    pub source: &'a TomlFile<'a>,
    pub keys: [&'a str; 2],
}

impl Heading<'_> {
    pub fn name(self) -> String {
        self.keys.join(".")
    }

    pub fn refuse(self, key: &str, error: Error) -> Error {
        self.source.at(&[self.keys[0], self.keys[1], key], error.at(format_args!("{}.{key}", self.name())))
    }
}

/// To two digits, as one would type it.
pub(super) fn rounded(number: f32) -> f32 {
    format!("{number:.1e}").parse().unwrap_or(number)
}

impl<'a> Shelf<'a> {
    pub fn new(file: &'a mut Bundle) -> Self {
        Self { file, materials: Vec::new(), notes: Vec::new(), samples: BTreeMap::new() }
    }

    fn material(&mut self, coat: &Coat, path: &str) -> Result<MaterialId> {
        if let Some(known) = self.materials.iter().position(|known| known.coat() == Some(coat)) {
            return Ok(MaterialId::own(known));
        } else if self.materials.len() == MOST_MATERIALS {
            return Err(Error::input(format_args!(
                "takes the models over their limit of {MOST_MATERIALS} materials"
            )));
        }
        let mut samples = [const { None }; 5];
        for (sample, map) in samples.iter_mut().zip(&coat.maps) {
            let Some(image) = map.as_ref().map(|map| &map.image) else { continue };
            if let Entry::Vacant(place) = self.samples.entry(image.digest) {
                let own = Texels::of(image).map_err(|error| error.at("has a texture that cannot be used"))?;
                place.insert(Arc::new(own));
            }
            *sample = self.samples.get(&image.digest).cloned();
        }
        let stem = bare_name(path).split('.').next().unwrap_or_default();
        self.materials.push(Arc::new(Material::of_model(&format!("{stem}_surface"), coat.clone(), samples)));
        Ok(MaterialId::own(self.materials.len() - 1))
    }

    /// As it is in its file.
    pub fn take(&mut self, path: &str) -> Result<Blank> {
        let (sculpt, place) = (self.file.model(path)?, self.file.place_of(path));
        let ids: Result<Vec<MaterialId>> =
            sculpt.coats.iter().map(|coat| self.material(coat, path)).collect();
        let ids = ids.map_err(|error| error.in_file(&place))?;
        let mesh = |holds: fn(&Hull) -> bool| {
            let (file, matrix) = (bare_name(path).to_owned(), Affine3A::IDENTITY);
            let mut mesh = Mesh {
                source: Some(Box::new(ModelOrigin { file, matrix, shape: 0, stretch: Vec3::ONE })),
                ..Mesh::default()
            };
            for hull in sculpt.hulls.iter().filter(|hull| holds(hull)) {
                add(&mut mesh, hull, ids[hull.coat], sculpt.coats[hull.coat].maps[1].is_some());
            }
            mesh
        };
        let note = format!("{} is used without {}", bare_name(path), sculpt.left_out.join(", "));
        if !sculpt.left_out.is_empty() && !self.notes.contains(&note) {
            self.notes.push(note);
        }
        let is_mixed = sculpt.hulls.iter().any(|hull| hull.is_leaf != sculpt.hulls[0].is_leaf);
        let frame_and_leaf = is_mixed.then(|| [mesh(|hull| !hull.is_leaf), mesh(|hull| hull.is_leaf)]);
        Ok(Blank { path: path.to_owned(), whole: mesh(|_| true), frame_and_leaf })
    }

    pub fn variants(&mut self, heading: Heading, keys: &PieceKeys) -> Result<Vec<Blank>> {
        let pose = keys.facing.unwrap_or_default().turn()
            * Affine3A::from_scale(Vec3::splat(keys.scale.unwrap_or(1.0)));
        let blank =
            |path: &String| Ok(self.take(path).map_err(|error| heading.refuse(MODEL, error))?.posed(pose));
        keys.model.iter().map(blank).collect()
    }

    /// Tells of a model that is `times` as large as would suit it.
    pub fn misfit(&mut self, heading: Heading, keys: &PieceKeys, blank: &Blank, times: f32) {
        let ([wide, high, deep], scale) =
            (blank.whole.size().to_array().map(rounded), keys.scale.unwrap_or(1.0));
        self.notes.push(format!(
            "{}: {} is {wide} m wide, {high} m high and {deep} m deep, which is too {}; scale = {} would fit",
            heading.name(),
            bare_name(&blank.path),
            if times > 1.0 { "large" } else { "small" },
            rounded(scale / times)
        ));
    }
}

impl Blank {
    pub fn posed(self, by: Affine3A) -> Self {
        let frame_and_leaf = self.frame_and_leaf.map(|both| both.map(|mesh| mesh.posed(by)));
        Self { path: self.path, whole: self.whole.posed(by), frame_and_leaf }
    }
}

/// Only under a normal map does it matter which triangles have their texture mirrored.
fn add(mesh: &mut Mesh, hull: &Hull, material: MaterialId, has_normals: bool) {
    for is_mirrored in [false, true] {
        let mut part =
            Part { material, layer: Layer::Low, is_mirrored, vertices: Vec::new(), indices: Vec::new() };
        let mut places = vec![None; hull.corners.len()];
        let is_own = |triangle: &&[u32; 3]| {
            (has_normals && hull.corners[triangle[0] as usize].tangent.w < 0.0) == is_mirrored
        };
        for &index in hull.indices.as_chunks().0.iter().filter(is_own).flatten() {
            let place = *places[index as usize].get_or_insert_with(|| {
                let own = hull.corners[index as usize];
                let (position, normal, uv, colour) = (own.position, own.normal, own.uv, own.colour);
                part.vertices.push(Vertex { position, normal, tangent: own.tangent.xyz(), uv, colour });
                part.vertices.len() as u32 - 1
            });
            part.indices.push(place);
        }
        mesh.absorb(Mesh {
            parts: Vec::from_iter((!part.indices.is_empty()).then_some(part)),
            ..Mesh::default()
        });
    }
}
