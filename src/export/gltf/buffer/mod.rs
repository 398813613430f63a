//! The binary data: for each run of meshes, the vertices of each material and then their indices; and last the images.
//! It is made as it is written, and is never whole in memory unless it is compressed or has lightmap UVs.

mod write;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use glam::Vec2;
use rayon::prelude::*;

use super::baked::gain;
use super::compress::{Compressed, LaidOut};
use super::json::{List, Object};
use super::materials::{Used, model_images};
use super::primitive::{Primitive, VertexLayout};
use super::runs::{RUN, runs};
use super::scene::{GltfMesh, Measure, Member, MeshRef, Scene};
use super::{
    ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER, FLOAT, UNSIGNED_BYTE, UNSIGNED_INT, UNSIGNED_SHORT, lightmap,
};
use crate::export::{ExportOptions, Target};
use crate::theme::Library;
use crate::theme::texture::{Maps, MaterialId};

pub(super) struct Buffer<'a> {
    pub shapes: &'a [GltfMesh<'a>],
    /// Each has its own views, so that its meshes are needed only once.
    runs: Vec<Range<usize>>,
    /// The primitives of each mesh, if they had to be worked on.
    held: Vec<Vec<Primitive<'a>>>,
    /// The side of each mesh's lightmap, in texels, if it has one.
    pub lightmaps: Vec<Option<u32>>,
    pub materials: Vec<Used<'a>>,
    /// A layout for each material. It has only one, because importers copy a material that is used
    /// both with and without vertex colours. The last is for what is not drawn, if there is any.
    layouts: Vec<(Option<MaterialId>, VertexLayout)>,
    /// It stands for the views of vertices and indices.
    pub compressed: Option<Compressed>,
    has_textures: bool,
    is_baked: bool,
}

/// A primitive, with its place among all, and where its vertices and its indices are: each a view, and an offset in it.
pub(super) struct Stowed {
    measure: Measure,
    number: usize,
    places: [[usize; 2]; 2],
}

impl<'a> Buffer<'a> {
    /// It has no images until it is [painted](Self::painted).
    pub fn new(scene: &'a Scene, library: &'a Library, options: &ExportOptions) -> Self {
        let (mut is_tinted, mut has_colliders) = (BTreeMap::<MaterialId, bool>::new(), false);
        for primitive in scene.shapes.iter().flat_map(|shape| &shape.measures) {
            match primitive.material.map(|material| is_tinted.entry(material).or_default()) {
                Some(is_tinted) => *is_tinted = *is_tinted || !primitive.is_white,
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
        let layouts = materials
            .iter()
            .map(view)
            .chain(has_colliders.then_some((None, VertexLayout::default())))
            .collect();
        let triangles = |shape: &GltfMesh| shape.measures.iter().map(|measure| measure.indices / 3).sum();
        Self {
            shapes: &scene.shapes,
            runs: runs(scene.shapes.iter().map(triangles), RUN),
            held: Vec::new(),
            lightmaps: Vec::new(),
            materials,
            layouts,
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

    fn hold(&mut self) {
        if self.held.is_empty() {
            self.held = self.shapes.par_iter().map(Primitive::all_of).collect();
        }
    }

    pub fn unwrap(&mut self) {
        self.hold();
        self.lightmaps = self.held.par_iter_mut().map(|primitives| lightmap::unwrap(primitives)).collect();
    }

    /// No primitive may change after this.
    pub fn compress(&mut self) {
        self.hold();
        let all = self.held.iter().flatten().map(|primitive| {
            let layout = self.layout_of(primitive.material);
            (primitive, primitive.layout(self.layouts[layout].1), self.repeats(layout))
        });
        self.compressed = Some(Compressed::new(&all.collect::<Vec<LaidOut>>()));
    }

    /// How often the texture of a layout's material fits into one unit of the model's UVs.
    fn repeats(&self, layout: usize) -> Vec2 {
        let maps = self.materials.get(layout).and_then(|used| used.maps.as_ref());
        maps.map_or(Vec2::ONE, |maps| maps.repeats.as_vec2())
    }

    fn layout_of(&self, material: Option<MaterialId>) -> usize {
        let found = material.and_then(|id| self.materials.binary_search_by_key(&id, |used| used.id).ok());
        found.unwrap_or(self.materials.len())
    }

    fn images(&self) -> impl Iterator<Item = &Vec<u8>> {
        let maps = self.materials.iter().filter_map(|used| used.maps.as_ref().filter(|_| self.has_textures));
        let of_models = model_images(&self.materials).into_iter().filter(|_| self.has_textures);
        maps.flat_map(|maps| maps.files()).chain(of_models.map(|image| &*image.bytes))
    }

    pub fn first_image_view(&self) -> usize {
        self.compressed.as_ref().map_or_else(|| self.lengths().count(), Compressed::view_count)
    }

    /// Those of a mesh. A lightmap's seams add vertices.
    fn measures(&self, shape: usize) -> impl Iterator<Item = Measure> {
        self.shapes[shape].measures.iter().enumerate().map(move |(index, &measure)| Measure {
            vertices: self.held.get(shape).map_or(measure.vertices, |held| held[index].vertex_count()),
            ..measure
        })
    }

    /// Gives where a primitive's vertices and indices start, and moves past them. `cursors` has one for each layout,
    /// and then one for indices.
    fn advance(&self, cursors: &mut [usize], measure: Measure) -> [[usize; 2]; 2] {
        let layout = self.layout_of(measure.material);
        let vertices = measure.vertices * self.layouts[layout].1.stride();
        let indices = (measure.indices * measure.index_width()).next_multiple_of(4);
        [(layout, vertices), (self.layouts.len(), indices)].map(|(cursor, length)| {
            cursors[cursor] += length;
            [cursor, cursors[cursor] - length]
        })
    }

    /// Where the cursors are after some meshes, such as a run.
    fn ends(&self, run: impl Iterator<Item = usize>) -> Vec<usize> {
        let mut cursors = vec![0; self.layouts.len() + 1];
        run.flat_map(|shape| self.measures(shape))
            .for_each(|measure| _ = self.advance(&mut cursors, measure));
        cursors
    }

    /// The cursor and the length of each view of vertices or indices, unless they are compressed.
    fn lengths(&self) -> impl Iterator<Item = (usize, usize)> {
        let all = self.runs.iter().flat_map(|run| self.ends(run.clone()).into_iter().enumerate());
        all.filter(|&(_, length)| length > 0)
    }

    /// Calls `visit` with the primitives of each mesh in turn.
    pub fn each_mesh(&self, mut visit: impl FnMut(usize, &[Stowed])) {
        let (mut views, mut numbers, mut stowed) = (0.., 0.., Vec::new());
        for run in &self.runs {
            let view = |length: usize| if length > 0 { views.next().unwrap_or_default() } else { 0 };
            let views = Vec::from_iter(self.ends(run.clone()).into_iter().map(view));
            let mut cursors = vec![0; views.len()];
            for shape in run.clone() {
                stowed.clear();
                stowed.extend(self.measures(shape).zip(&mut numbers).map(|(measure, number)| {
                    let places = self.advance(&mut cursors, measure).map(|[cursor, at]| [views[cursor], at]);
                    Stowed { measure, number, places }
                }));
                visit(shape, &stowed);
            }
        }
    }

    /// That of the meshes which any number of nodes may share, unless it is compressed.
    pub fn shared_length(&self) -> usize {
        let is_shared = |&shape: &usize| matches!(&self.shapes[shape].members[..], [Member { mesh: MeshRef::Held(mesh), .. }] if !mesh.name.is_empty());
        self.ends((0..self.shapes.len()).filter(|&shape| self.shapes[shape].is_drawn).filter(is_shared))
            .into_iter()
            .sum()
    }

    fn geometry_length(&self) -> usize {
        self.compressed
            .as_ref()
            .map_or_else(|| self.lengths().map(|(_, length)| length).sum(), Compressed::len)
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
        for (cursor, length) in self.lengths() {
            list.push(|view| {
                view.put("buffer", 0).put("byteOffset", offset).put("byteLength", length);
                match self.layouts.get(cursor) {
                    Some((_, layout)) => view.put("byteStride", layout.stride()).put("target", ARRAY_BUFFER),
                    None => view.put("target", ELEMENT_ARRAY_BUFFER),
                };
            });
            offset += length;
        }
        list
    }

    /// Fills in the entry of a primitive, and adds its accessors.
    pub fn describe(&self, stowed: &Stowed, entry: &mut Object, accessors: &mut List) {
        let &Stowed { measure, number, places: [[view, mut offset], [index_view, index_offset]] } = stowed;
        let (layout, Measure { vertices: count, bounds: [min, max], .. }) =
            (self.layout_of(measure.material), measure);
        if let Some(compressed) = &self.compressed {
            compressed.describe(number, entry, accessors);
            entry.maybe("material", measure.material.map(|_| layout));
            return;
        }
        entry.object("attributes", |attributes| {
            for attribute in self.layouts[layout].1.attributes() {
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
            accessor.put("bufferView", index_view).put("byteOffset", index_offset);
            accessor.put("count", measure.indices).put("type", "SCALAR");
            accessor
                .put("componentType", if measure.index_width() == 2 { UNSIGNED_SHORT } else { UNSIGNED_INT });
        });
        entry.put("indices", indices).maybe("material", measure.material.map(|_| layout));
    }
}
