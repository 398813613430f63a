//! Reads a `.glb` or a `.gltf`.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{Affine3A, DVec4, Mat4, Quat, Vec3, Vec4, Vec4Swizzles};
use gltf::json::image::Image;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{Index, Node, Root};
use serde::Deserialize;
use serde_json::Value;

use super::accessors::{GltfData, item, known, too_large};
use super::materials::{Mapping, coat};
use super::shading::unit;
use super::{Coat, Hull, HullCorner, MOST_MATERIALS, MOST_TRIANGLES, Sculpt, TRANSFORM, damaged};
use crate::base::error::{Error, Result};
use crate::base::files::images::ImageFile;
use crate::base::files::{broken_json, kinds};
use crate::base::words::words_of;

/// No corner is further than this from the origin, which keeps all sums of them finite.
const FURTHEST: f32 = 1e7;
/// The most numbers that are read from one model, which bounds the work on one that uses a mesh again and again.
const MOST_ELEMENTS: usize = 9 * MOST_TRIANGLES;

/// Gives the bytes of a file that a model names, by its path from the model's folder.
type Outside<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>>;

pub(crate) fn read(bytes: &[u8], outside: Outside) -> Result<Sculpt> {
    let (root, mut chunk) = parse(bytes)?;
    let mut buffers = Vec::new();
    for buffer in &root.buffers {
        let bytes = match &buffer.uri {
            Some(uri) => fetch(uri, outside)?,
            None => chunk.take().unwrap_or_default(),
        };
        if let Some(uri) = buffer.uri.as_ref().filter(|_| (bytes.len() as u64) < buffer.byte_length.0) {
            let name = if uri.starts_with("data:") { "its buffer" } else { uri };
            return Err(Error::input(format_args!("needs {name}, which was cut short")));
        }
        buffers.push(bytes);
    }
    let mut reader = SceneReader {
        contents: GltfData { root: &root, buffers },
        outside,
        sculpt: Sculpt::default(),
        coats: BTreeMap::new(),
        images: BTreeMap::new(),
        elements: 0,
    };
    reader.walk()?;
    let mut sculpt = reader.sculpt;
    let is_moving = !root.animations.is_empty() || !root.skins.is_empty();
    sculpt.left_out.extend(is_moving.then(|| "its animation".to_owned()));
    sculpt.left_out.sort();
    sculpt.left_out.dedup();
    match sculpt.triangles() {
        0 => Err(empty()),
        1..=MOST_TRIANGLES => Ok(sculpt),
        _ => Err(too_large()),
    }
}

fn empty() -> Error {
    Error::input("has no triangle in its scene")
}

/// Its JSON, and the binary chunk of a `.glb`.
fn parse(bytes: &[u8]) -> Result<(Root, Option<Vec<u8>>)> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Demands {
        #[serde(default)]
        asset: Value,
        #[serde(default)]
        extensions_required: Vec<String>,
        #[serde(default)]
        scenes: Value,
    }
    let older = || Error::input("is not glTF 2.0; export it again as that");
    let (json, chunk) = match bytes.as_chunks::<4>().0 {
        [[b'g', b'l', b'T', b'F'], version, length, ..] => {
            match [version, length].map(|word| u32::from_le_bytes(*word)) {
                [2, length] if length as usize > bytes.len() => {
                    return Err(Error::input("is a .glb that was cut short"));
                }
                [2, length @ (20..)] => {
                    let glb = gltf::Glb::from_slice(&bytes[..length as usize]).map_err(damaged)?;
                    (glb.json, glb.bin.map(|chunk| chunk.into_owned()))
                }
                [2, _] => return Err(damaged("its header gives no length")),
                _ => return Err(older()),
            }
        }
        _ if b"glTF".starts_with(&bytes[..bytes.len().min(4)]) => {
            return Err(Error::input("is empty, or was cut short"));
        }
        _ => (bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes).into(), None),
    };
    if !json.trim_ascii_start().starts_with(b"{") {
        let kind = kinds::of_bytes(bytes).unwrap_or("a file of another kind");
        return Err(Error::input(format_args!("is not a .glb or .gltf model, but {kind}")));
    }
    let demands: Demands = serde_json::from_slice(&json).map_err(|broken| broken_json(&broken))?;
    demands.asset["version"].as_str().filter(|version| version.starts_with("2.")).ok_or_else(older)?;
    let is_harmless = |name: &str| {
        name.starts_with("KHR_materials_")
            || [TRANSFORM, "KHR_mesh_quantization", "KHR_lights_punctual"].contains(&name)
    };
    match demands.extensions_required.iter().find(|name| !is_harmless(name)) {
        Some(name)
            if ["_compression", "_basisu", "_webp", "_avif"].iter().any(|kind| name.ends_with(kind)) =>
        {
            Err(Error::input(format_args!(
                "is compressed with {name}, which cannot be read; export it without that"
            )))
        }
        Some(name) => Err(Error::input(format_args!("needs the extension {name}; export it without that"))),
        // The crate would call a scene without nodes damaged.
        None if demands.scenes.get(0).is_some_and(|scene| scene["nodes"].is_null()) => Err(empty()),
        None => Ok((Root::from_slice(&json).map_err(damaged)?, chunk)),
    }
}

fn fetch(uri: &str, outside: Outside) -> Result<Vec<u8>> {
    if let Some(data) = uri.strip_prefix("data:") {
        let letters = data.split_once(";base64,").map_or(data, |(_, letters)| letters);
        return BASE64_STANDARD
            .decode(letters)
            .map_err(|_| damaged("a buffer or an image in it is not Base64"));
    }
    let path = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
    if path.starts_with('/') || path.contains(':') {
        return Err(Error::input(format_args!(
            "names {path}, but must name files by their path from its folder"
        )));
    }
    outside(&path)
}

struct SceneReader<'a> {
    contents: GltfData<'a>,
    outside: Outside<'a>,
    sculpt: Sculpt,
    /// By the index of their material.
    coats: BTreeMap<Option<usize>, (usize, Mapping)>,
    images: BTreeMap<usize, ImageFile>,
    elements: usize,
}

fn transform(node: &Node) -> Affine3A {
    let turn = node.rotation.and_then(|turn| Vec4::from(turn.0).try_normalize()).map(Quat::from_vec4);
    node.matrix.map_or_else(
        || {
            let [scale, shift] = [node.scale.unwrap_or([1.0; 3]), node.translation.unwrap_or_default()];
            Affine3A::from_scale_rotation_translation(scale.into(), turn.unwrap_or_default(), shift.into())
        },
        |matrix| Affine3A::from_mat4(Mat4::from_cols_array(&matrix)),
    )
}

impl SceneReader<'_> {
    fn walk(&mut self) -> Result<()> {
        let root = self.contents.root;
        let children = |node: &Node| node.children.clone().unwrap_or_default();
        let tops = match root.scene.or((!root.scenes.is_empty()).then(|| Index::new(0))) {
            Some(scene) => item(&root.scenes, scene)?.nodes.clone(),
            None => {
                let lower: std::collections::BTreeSet<_> = root.nodes.iter().flat_map(children).collect();
                (0..root.nodes.len() as u32).map(Index::new).filter(|node| !lower.contains(node)).collect()
            }
        };
        let mut waiting =
            Vec::from_iter(tops.into_iter().rev().map(|node| (node, Affine3A::IDENTITY, false)));
        let mut is_seen = vec![false; root.nodes.len()];
        while let Some((index, outer, is_leaf)) = waiting.pop() {
            let node = item(&root.nodes, index)?;
            if std::mem::replace(&mut is_seen[index.value()], true) {
                return Err(damaged(format_args!("node {} is its own parent, or has two", index.value())));
            }
            let last = words_of(node.name.as_deref().unwrap_or_default()).last().unwrap_or_default();
            let is_named =
                ["door", "leaf", "gate"].iter().any(|word| last.ends_with(word)) && !last.contains("wall");
            // A piece that is named for its door has the leaf as its child.
            let holds_leaf =
                children(node).iter().filter_map(|&child| root.get(child)).any(|child| child.mesh.is_some());
            let (place, is_leaf) = (outer * transform(node), is_leaf || is_named && !holds_leaf);
            if let Some(mesh) = node.mesh {
                // A skin puts its mesh in place by itself.
                let place = if node.skin.is_some() { Affine3A::IDENTITY } else { place };
                for primitive in &item(&root.meshes, mesh)?.primitives {
                    let hull = self.hull(primitive, place)?.map(|hull| Hull { is_leaf, ..hull });
                    self.sculpt.hulls.extend(hull);
                }
            }
            waiting.extend(children(node).into_iter().rev().map(|child| (child, place, is_leaf)));
        }
        Ok(())
    }

    fn image(&mut self, index: Index<Image>) -> Result<ImageFile> {
        if let Some(known) = self.images.get(&index.value()) {
            return Ok(known.clone());
        }
        let image = ImageFile::new(match item(&self.contents.root.images, index)? {
            Image { buffer_view: Some(view), .. } => self.contents.view(*view)?.to_vec(),
            Image { uri, .. } => {
                fetch(uri.as_ref().ok_or_else(|| damaged("an image has no data"))?, self.outside)?
            }
        });
        self.images.insert(index.value(), image.clone());
        Ok(image)
    }

    fn coat(&mut self, primitive: &Primitive) -> Result<(usize, Mapping)> {
        let (root, key) = (self.contents.root, primitive.material.map(|material| material.value()));
        if let Some(&known) = self.coats.get(&key) {
            return Ok(known);
        } else if self.coats.len() == MOST_MATERIALS {
            return Err(Error::input(format_args!("has more than the limit of {MOST_MATERIALS} materials")));
        }
        let mut left_out = Vec::new();
        let (coat, mapping) = match primitive.material {
            Some(own) => {
                coat(root, item(&root.materials, own)?, &mut |image| self.image(image), &mut left_out)?
            }
            None => (Coat::default(), Mapping::default()),
        };
        self.sculpt.left_out.extend(left_out);
        self.sculpt.coats.push(coat);
        Ok(*self.coats.entry(key).or_insert((self.sculpt.coats.len() - 1, mapping)))
    }

    /// The corners of its triangles, three by three, as indices among its `count` vertices.
    fn indices(&self, primitive: &Primitive, count: usize) -> Result<Vec<[u32; 3]>> {
        let order: Vec<u32> = match primitive.indices {
            Some(own) => self.contents.numbers(own, 1)?.into_iter().map(|[index, ..]| index as u32).collect(),
            None => (0..count as u32).collect(),
        };
        if order.iter().any(|&index| index as usize >= count) {
            return Err(damaged("a triangle has a corner that its mesh lacks"));
        }
        Ok(match known(&primitive.mode, "a kind of primitive")? {
            Mode::Triangles => order.as_chunks().0.to_vec(),
            Mode::TriangleStrip => order
                .windows(3)
                .enumerate()
                .map(|(nth, own)| [own[0], own[1 + nth % 2], own[2 - nth % 2]])
                .collect(),
            Mode::TriangleFan => order.windows(3).map(|own| [own[1], own[2], order[0]]).collect(),
            Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => Vec::new(),
        })
    }

    fn hull(&mut self, primitive: &Primitive, place: Affine3A) -> Result<Option<Hull>> {
        let accessor = |semantic: Semantic| primitive.attributes.get(&Checked::Valid(semantic)).copied();
        let Some(positions) = accessor(Semantic::Positions) else { return Ok(None) };
        let positions = self.contents.numbers(positions, 3)?;
        let mut triangles = self.indices(primitive, positions.len())?;
        self.elements += 16 + positions.len() + 3 * triangles.len();
        if self.elements > MOST_ELEMENTS {
            return Err(too_large());
        } else if triangles.is_empty() {
            self.sculpt.left_out.push("its points and lines".to_owned());
            return Ok(None);
        }
        let (coat, mapping) = self.coat(primitive)?;
        let column = |semantic: Semantic, least: usize, usual: f64| {
            let own = accessor(semantic).map(|own| self.contents.numbers(own, least)).transpose()?;
            let all = own.unwrap_or_else(|| vec![[usual; 4]; positions.len()]);
            let is_whole = all.len() == positions.len();
            is_whole.then_some(all).ok_or_else(|| damaged("the attributes of a mesh differ in length"))
        };
        let (normals, mut tangents) =
            (column(Semantic::Normals, 3, 0.0)?, column(Semantic::Tangents, 4, 0.0)?);
        if self.sculpt.coats[coat].maps[1].is_none() {
            tangents.fill([0.0; 4]);
        }
        let (uvs, colours) =
            (column(Semantic::TexCoords(mapping.set), 2, 0.0)?, column(Semantic::Colors(0), 3, 1.0)?);
        if self.sculpt.coats[coat].alpha != super::Alpha::Opaque
            && colours.iter().any(|colour| colour[3] < 0.99)
        {
            self.sculpt.left_out.push("the alpha of its vertex colours".to_owned());
        }
        let (hand, across) = (place.matrix3.determinant().signum(), place.matrix3.inverse().transpose());
        let corner = |index: usize| {
            let [position, normal, tangent, uv, colour] = [&positions, &normals, &tangents, &uvs, &colours]
                .map(|all| DVec4::from(all[index]).as_vec4());
            // Adding 0 leaves no zero that is negative.
            let tidy = |way: Vec3| unit(way).unwrap_or_default() + 0.0;
            HullCorner {
                position: place.transform_point3(position.xyz()) + 0.0,
                normal: tidy(across * normal.xyz()),
                tangent: tidy(place.matrix3 * tangent.xyz()).extend(tangent.w.signum() * hand),
                uv: mapping.transform.transform_point2(uv.xy()) + 0.0,
                colour: colour.xyz().clamp(Vec3::ZERO, Vec3::ONE),
            }
        };
        let all = Vec::from_iter((0..positions.len()).map(corner));
        let is_near = |corner: &HullCorner| {
            corner
                .position
                .to_array()
                .into_iter()
                .chain(corner.uv.to_array())
                .all(|part| part.abs() < FURTHEST)
        };
        if !all.iter().all(is_near) {
            return Err(damaged("a corner lies out of all reach"));
        }
        triangles.retain(|triangle| {
            let [a, b, c] = triangle.map(|index| all[index as usize].position);
            (b - a).cross(c - a) != Vec3::ZERO
        });
        triangles.iter_mut().filter(|_| hand < 0.0).for_each(|triangle| triangle.swap(1, 2));
        // Many meshes may share one list of corners.
        let (mut hull, mut places) = (Hull { coat, ..Hull::default() }, vec![None; all.len()]);
        for index in triangles.into_flattened() {
            let next = hull.corners.len() as u32;
            let place = *places[index as usize].get_or_insert(next);
            hull.corners.extend((place == next).then_some(all[index as usize]));
            hull.indices.push(place);
        }
        if hull.corners.iter().any(|corner| corner.normal == Vec3::ZERO) {
            hull.facet();
        }
        hull.comb();
        Ok(Some(hull).filter(|hull| !hull.indices.is_empty()))
    }
}
