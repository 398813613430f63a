//! The JSON of a glTF file: what holds its nodes, meshes and materials together.

use std::collections::BTreeSet;
use std::io::{self, Write};

use glam::Mat4;

use super::buffer::Buffer;
use super::json::{List, Object};
use super::scene::Scene;
use super::{compress, materials, nodes};
use crate::dungeon::Dungeon;
use crate::export::ExportOptions;

/// The JSON without the `buffers` and the closing brace, in pieces, since the long ones are not worth copying. The
/// [accessors] belong after the first piece, and only their length is given, since they are most of it.
pub(super) fn pieces(
    dungeon: &Dungeon,
    options: &ExportOptions,
    scene: &Scene,
    buffer: &Buffer,
) -> (Vec<Vec<u8>>, usize) {
    let mut length = 0;
    let ((nodes, lights), meshes) = rayon::join(
        || nodes::lists(scene, dungeon, options.target),
        || meshes(buffer, |accessors| length += accessors.len()),
    );
    let materials::Lists { materials, samplers, textures, images, extensions } =
        materials::lists(&buffer.materials, options, buffer.first_image_view());
    let mut pieces = vec![head(dungeon, options, &lights, extensions)];
    let lists = [
        ("nodes", nodes),
        ("meshes", meshes),
        ("materials", materials),
        ("samplers", samplers),
        ("textures", textures),
        ("images", images),
        ("bufferViews", buffer.views()),
    ];
    // glTF allows no empty array.
    for (key, list) in lists.into_iter().filter(|(_, list)| list.count > 0) {
        pieces.push(format!(r#","{key}":"#).into_bytes());
        pieces.extend(list.into_pieces());
    }
    (pieces, length)
}

pub(super) fn accessors(buffer: &Buffer, out: &mut dyn Write) -> io::Result<()> {
    let mut result = Ok(());
    meshes(buffer, |text| {
        if result.is_ok() {
            result = out.write_all(text);
        }
    });
    result
}

fn head(dungeon: &Dungeon, options: &ExportOptions, lights: &List, of_materials: BTreeSet<&str>) -> Vec<u8> {
    let required = options.compress.then_some(compress::EXTENSIONS);
    let used = (lights.count > 0).then_some("KHR_lights_punctual").into_iter().chain(of_materials);
    let used: Vec<&str> = used.chain(required.into_iter().flatten()).collect();
    let mut text = Vec::new();
    Object::write(&mut text, |root| {
        root.object("asset", |asset| {
            asset.put("version", "2.0").put("generator", "Undercroft").object("extras", |extras| {
                let embedded = dungeon.recipe.embedded(options);
                extras.maybe("recipe", embedded.text()).maybe("lacks", embedded.lacks);
                extras.maybe(
                    "walk_graph",
                    options.walk_graph.then(|| crate::export::json::walk_graph(dungeon, options)),
                );
            });
        });
        root.put("scene", 0).put("scenes", serde_json::json!([{"name": "dungeon", "nodes": [0]}]));
        root.maybe("extensionsUsed", (!used.is_empty()).then_some(used))
            .maybe("extensionsRequired", required);
        if lights.count > 0 {
            root.object("extensions", |all| {
                _ = all.object("KHR_lights_punctual", |it| _ = it.list("lights", lights))
            });
        }
    });
    text.pop();
    text
}

/// `take` is given the text of the accessors that they use.
fn meshes(buffer: &Buffer, mut take: impl FnMut(&[u8])) -> List {
    take(br#","accessors":"#);
    let (mut meshes, mut accessors) = (List::default(), List::default());
    buffer.each_mesh(|index, primitives| {
        let (shape, mut entries) = (&buffer.shapes[index], List::default());
        for primitive in primitives {
            entries.push(|entry| buffer.describe(primitive, entry, &mut accessors));
        }
        accessors.take_full().for_each(|text| take(&text));
        meshes.push(|mesh| {
            mesh.put("name", &shape.name).list("primitives", &entries);
            let side = buffer.lightmaps.get(index).copied().flatten();
            let matrix = shape.source().map(|source| Mat4::from(source.matrix).to_cols_array());
            if side.is_some() || matrix.is_some() {
                mesh.object("extras", |extras| {
                    _ = extras.maybe("lightmap_size", side).maybe("model_matrix", matrix)
                });
            }
        });
    });
    accessors.into_pieces().for_each(|text| take(&text));
    meshes
}
