//! The binary data: the vertices of each material, then all indices, then the images. It is made
//! from the model's meshes as it is written, and is never whole in memory unless it is compressed.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::Arc;

use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::baked::gain;
use super::compress::{Compressed, LaidOut};
use super::json::{List, Object};
use super::materials::{Used, model_images};
use super::primitive::{Primitive, VertexLayout};
use super::scene::Scene;
use super::{ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER, FLOAT, UNSIGNED_BYTE, UNSIGNED_INT, UNSIGNED_SHORT};
use crate::export::{ExportOptions, Target};
use crate::stages::model::Vertex;
use crate::theme::Library;
use crate::theme::texture::{Maps, MaterialId};

/// How many bytes are gathered for one write.
const BATCH: usize = 1 << 18;

pub(super) struct Buffer<'a> {
    /// The primitives of each mesh.
    pub meshes: Vec<Vec<Primitive<'a>>>,
    pub materials: Vec<Used<'a>>,
    /// A view for each material. It has one layout, because importers copy a material that is used
    /// both with and without vertex colours. The last is for what is not drawn, if there is any.
    views: Vec<(Option<MaterialId>, VertexLayout)>,
    /// It stands for the views of vertices and indices.
    pub compressed: Option<Compressed>,
    has_textures: bool,
    is_baked: bool,
}

/// How far each view is filled: those of vertices, and then that of indices. Then how many primitives are done.
pub(super) struct Cursors(Vec<usize>, usize);

impl<'a> Buffer<'a> {
    /// It has no images until it is [painted](Self::painted).
    pub fn new(scene: &'a Scene, library: &'a Library, options: &ExportOptions) -> Self {
        let meshes: Vec<Vec<Primitive>> = scene.shapes.par_iter().map(Primitive::all_of).collect();
        let (mut is_tinted, mut has_colliders) = (BTreeMap::<MaterialId, bool>::new(), false);
        for primitive in meshes.iter().flatten() {
            match primitive.material.map(|material| is_tinted.entry(material).or_default()) {
                Some(is_tinted) => *is_tinted = *is_tinted || !primitive.is_white(),
                None => has_colliders = true,
            }
        }
        let materials: Vec<Used> =
            is_tinted.keys().map(|&id| Used { id, material: &library[id], maps: None }).collect();
        // glTFast parts a mesh whose primitives differ in attributes, and only one part keeps the node's name.
        let are_alike = options.target == Target::Unity;
        let view = |used: &Used| {
            let (is_mapped, leans) = (
                options.textures && (are_alike || used.material.has_maps()),
                options.target == Target::Godot,
            );
            let (lightmap, colour) = (options.lightmap_uvs, are_alike || is_tinted[&used.id]);
            let is_bumpy = are_alike || used.material.coat().is_none_or(|coat| coat.maps[1].is_some());
            let (tangent, uv) = (is_mapped && is_bumpy || leans, is_mapped || lightmap);
            (
                Some(used.id),
                VertexLayout {
                    normal: true,
                    tangent,
                    leans,
                    is_mirrored: false,
                    uv,
                    lightmap,
                    colour,
                    is_fine: options.bake_light,
                },
            )
        };
        let views = materials
            .iter()
            .map(view)
            .chain(has_colliders.then_some((None, VertexLayout::default())))
            .collect();
        Self {
            meshes,
            materials,
            views,
            compressed: None,
            has_textures: options.textures,
            is_baked: options.bake_light,
        }
    }

    pub fn painted(mut self) -> Self {
        self.materials.par_iter_mut().for_each(|used| {
            let brightened = |maps: Arc<Maps>| {
                if self.is_baked { Arc::new(maps.brightened(gain(used.material))) } else { maps }
            };
            used.maps = used
                .material
                .maps()
                .map(brightened)
                .inspect(|maps| _ = self.has_textures.then(|| maps.files()));
        });
        self
    }

    /// No primitive may change after this.
    pub fn compress(&mut self) {
        let all = self.meshes.iter().flatten().map(|primitive| {
            let view = self.view_of(primitive);
            (primitive, primitive.layout(self.views[view].1), self.repeats(view))
        });
        self.compressed = Some(Compressed::new(&all.collect::<Vec<LaidOut>>()));
    }

    /// How often the texture of a view's material fits into one unit of the model's UVs.
    fn repeats(&self, view: usize) -> Vec2 {
        let maps = self.materials.get(view).and_then(|used| used.maps.as_ref());
        maps.map_or(Vec2::ONE, |maps| maps.repeats.as_vec2())
    }

    fn view_of(&self, primitive: &Primitive) -> usize {
        let found =
            primitive.material.and_then(|id| self.materials.binary_search_by_key(&id, |used| used.id).ok());
        found.unwrap_or(self.materials.len())
    }

    fn images(&self) -> impl Iterator<Item = &Vec<u8>> {
        let maps = self.materials.iter().filter_map(|used| used.maps.as_ref().filter(|_| self.has_textures));
        let of_models = model_images(&self.materials).into_iter().filter(|_| self.has_textures);
        maps.flat_map(|maps| maps.files()).chain(of_models.map(|image| &*image.bytes))
    }

    pub fn first_image_view(&self) -> usize {
        self.compressed.as_ref().map_or(self.views.len() + 1, Compressed::view_count)
    }

    pub fn cursors(&self) -> Cursors {
        Cursors(vec![0; self.views.len() + 1], 0)
    }

    /// Gives where a primitive's vertices and indices start in their views, and moves past them.
    fn advance(&self, Cursors(cursors, done): &mut Cursors, primitive: &Primitive) -> [usize; 2] {
        *done += 1;
        let (view, indices) = (self.view_of(primitive), self.views.len());
        let starts = [cursors[view], cursors[indices]];
        cursors[view] += primitive.vertex_count() * self.views[view].1.stride();
        cursors[indices] += (primitive.index_count() * primitive.index_width()).next_multiple_of(4);
        starts
    }

    /// The length of each view of vertices or indices, unless they are compressed.
    fn lengths(&self) -> Vec<usize> {
        let mut cursors = self.cursors();
        self.meshes.iter().flatten().for_each(|primitive| _ = self.advance(&mut cursors, primitive));
        cursors.0
    }

    fn geometry_length(&self) -> usize {
        self.compressed.as_ref().map_or_else(|| self.lengths().iter().sum(), Compressed::len)
    }

    pub fn len(&self) -> usize {
        (self.geometry_length() + self.images().map(Vec::len).sum::<usize>()).next_multiple_of(4)
    }

    pub fn views(&self) -> List {
        let mut list = self.compressed.as_ref().map_or_else(|| self.plain_views(), Compressed::views);
        let mut offset = self.geometry_length();
        for image in self.images() {
            list.push(|view| {
                _ = view.put("buffer", 0).put("byteOffset", offset).put("byteLength", image.len())
            });
            offset += image.len();
        }
        list
    }

    fn plain_views(&self) -> List {
        let (mut list, mut offset) = (List::default(), 0);
        for (index, length) in self.lengths().into_iter().enumerate() {
            list.push(|view| {
                view.put("buffer", 0).put("byteOffset", offset).put("byteLength", length);
                match self.views.get(index) {
                    Some((_, layout)) => view.put("byteStride", layout.stride()).put("target", ARRAY_BUFFER),
                    None => view.put("target", ELEMENT_ARRAY_BUFFER),
                };
            });
            offset += length;
        }
        list
    }

    /// Fills in the entry of the next primitive, and adds its accessors.
    pub fn describe(
        &self,
        primitive: &Primitive,
        entry: &mut Object,
        cursors: &mut Cursors,
        accessors: &mut List,
    ) {
        let (view, index) = (self.view_of(primitive), cursors.1);
        let [mut offset, index_offset] = self.advance(cursors, primitive);
        if let Some(compressed) = &self.compressed {
            compressed.describe(index, entry, accessors);
            entry.maybe("material", primitive.material.map(|_| view));
            return;
        }
        let (mut min, mut max, count) = (Vec3::MAX, Vec3::MIN, primitive.vertex_count());
        primitive.each_vertex(|vertex, _| (min, max) = (min.min(vertex.position), max.max(vertex.position)));
        entry.object("attributes", |attributes| {
            for attribute in self.views[view].1.attributes() {
                let accessor = accessors.push(|accessor| {
                    accessor.put("bufferView", view).put("byteOffset", offset);
                    accessor.put("count", count).put("type", attribute.shape);
                    match attribute.name {
                        "COLOR_0" => accessor
                            .put("normalized", true)
                            .put("componentType", if self.is_baked { UNSIGNED_SHORT } else { UNSIGNED_BYTE }),
                        "POSITION" => accessor
                            .put("min", min.to_array())
                            .put("max", max.to_array())
                            .put("componentType", FLOAT),
                        _ => accessor.put("componentType", FLOAT),
                    };
                });
                attributes.put(attribute.name, accessor);
                offset += attribute.bytes;
            }
        });
        let indices = accessors.push(|accessor| {
            accessor.put("bufferView", self.views.len()).put("byteOffset", index_offset);
            accessor.put("count", primitive.index_count()).put("type", "SCALAR");
            accessor.put(
                "componentType",
                if primitive.index_width() == 2 { UNSIGNED_SHORT } else { UNSIGNED_INT },
            );
        });
        entry.put("indices", indices).maybe("material", primitive.material.map(|_| view));
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        match &self.compressed {
            Some(compressed) => compressed.write(out)?,
            None => self.write_plain(out)?,
        }
        self.images().try_for_each(|image| out.write_all(image))?;
        let images: usize = self.images().map(Vec::len).sum();
        out.write_all(&[0; 3][..images.next_multiple_of(4) - images])
    }

    fn write_plain(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut batch = Spool { out, bytes: Vec::with_capacity(BATCH + 64), result: Ok(()) };
        for (view, &(material, layout)) in self.views.iter().enumerate() {
            let repeats = self.repeats(view);
            for primitive in self.meshes.iter().flatten().filter(|primitive| primitive.material == material) {
                primitive.each_vertex(|vertex, lightmap| {
                    primitive.layout(layout).encode(
                        Vertex { uv: vertex.uv * repeats, ..vertex },
                        lightmap,
                        batch.room(),
                    )
                });
                batch.check()?;
            }
        }
        for primitive in self.meshes.iter().flatten() {
            match primitive.index_width() {
                2 => primitive.each_index(|index| batch.room().extend((index as u16).to_le_bytes())),
                _ => primitive.each_index(|index| batch.room().extend(index.to_le_bytes())),
            }
            let padding = primitive.index_count() * primitive.index_width() % 4;
            batch.room().extend_from_slice(&[0; 2][..padding]);
            batch.check()?;
        }
        batch.out.write_all(&batch.bytes)
    }
}

/// Gathers small pieces into large writes, and keeps a failure until it is asked for.
struct Spool<'a> {
    out: &'a mut dyn Write,
    bytes: Vec<u8>,
    result: io::Result<()>,
}

impl Spool<'_> {
    fn room(&mut self) -> &mut Vec<u8> {
        if self.bytes.len() >= BATCH {
            if self.result.is_ok() {
                self.result = self.out.write_all(&self.bytes);
            }
            self.bytes.clear();
        }
        &mut self.bytes
    }

    fn check(&mut self) -> io::Result<()> {
        std::mem::replace(&mut self.result, Ok(()))
    }
}
