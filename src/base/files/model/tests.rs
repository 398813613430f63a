use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{Vec2, Vec3};
use serde_json::{Value, json};

use super::*;
use crate::base::error::Result;

/// A green pixel.
pub(crate) fn png() -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_pixel(1, 1, image::Rgb([0, 200, 0]))
        .write_to(&mut file, image::ImageFormat::Png)
        .unwrap();
    file.into_inner()
}

/// A square of two triangles, twice: once moved by its parent, and once mirrored. It has much of what glTF can say.
pub(crate) fn sample() -> Value {
    let floats = [0.0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0].map(f32::to_le_bytes);
    let bytes = [floats.as_flattened(), &[0, 255, 0, 0, 255, 255, 0, 0, 0, 0, 0, 0, 255, 0, 0, 0]].concat();
    let map = json!({"index": 0, "extensions": {TRANSFORM: {"offset": [0.5, 0], "scale": [2, 2]}}});
    json!({
        "asset": {"version": "2.0", "generator": "secret", "copyright": "secret"},
        "scenes": [{"nodes": [0, 2]}],
        "nodes": [
            {"name": "secret", "translation": [0, 0, 3], "children": [1]},
            {"name": "secret_door", "mesh": 0, "scale": [2, 2, 2]},
            {"mesh": 0, "scale": [-1, 1, 1], "extras": {"author": "secret"}},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1, "COLOR_0": 2}, "mode": 5, "material": 0}]}],
        "materials": [{
            "pbrMetallicRoughness": {"baseColorTexture": map, "metallicFactor": 0.5},
            "normalTexture": map, "emissiveFactor": [1, 0.5, 0], "alphaMode": "MASK", "doubleSided": true,
            "extensions": {STRENGTH: {"emissiveStrength": 3}, "KHR_materials_sheen": {}},
        }],
        "textures": [{"source": 0, "sampler": 0}],
        "samplers": [{"wrapS": 33071, "magFilter": 9728}],
        "images": [{"uri": "secret%20folder/green.png"}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
            {"bufferView": 1, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC2"},
            {"bufferView": 1, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC3"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 16, "byteStride": 4}],
        "buffers": [{"byteLength": 64, "uri": format!("data:;base64,{}", BASE64_STANDARD.encode(bytes))}],
    })
}

fn opened(file: &Value) -> Result<Sculpt> {
    read(file.to_string().as_bytes(), &mut |name| {
        (name == "secret folder/green.png").then(png).ok_or_else(|| Error::input("cannot be read"))
    })
}

#[test]
fn nodes_textures_and_materials_are_applied() {
    let Sculpt { hulls, coats, left_out } = opened(&sample()).unwrap();
    let last = |hull: &Hull| {
        *hull.corners.iter().max_by_key(|it| (it.position.abs().element_sum() * 9.0) as u32).unwrap()
    };
    assert_eq!(
        hulls.iter().map(|hull| last(hull).position).collect::<Vec<_>>(),
        [Vec3::new(2.0, 2.0, 3.0), Vec3::new(-1.0, 1.0, 0.0)]
    );
    assert_eq!((hulls[0].is_leaf, hulls[1].is_leaf), (true, false));
    assert_eq!((last(&hulls[0]).uv, last(&hulls[0]).colour), (Vec2::new(2.5, 0.0), Vec3::X));
    // A mirror turns no face round, but it does turn the texture's hand.
    assert!(hulls.iter().flat_map(|hull| &hull.corners).all(|corner| corner.normal == Vec3::Z));
    assert_eq!(
        [0, 1].map(|hull| last(&hulls[hull]).tangent.to_array()),
        [[1.0, 0.0, 0.0, 1.0], [-1.0, 0.0, 0.0, -1.0]]
    );
    let [Coat { metal: 0.5, alpha: Alpha::Mask(0.5), is_two_sided: true, emission, maps, .. }] = &coats[..]
    else {
        panic!("{coats:?}")
    };
    assert_eq!(*emission, Vec3::new(3.0, 1.5, 0.0));
    assert!(maps[..2].iter().all(|map| map.as_ref().is_some_and(|map| map.sampling.is_sharp)));
    assert_eq!(left_out, ["KHR_materials_sheen"]);
}

#[test]
fn a_bare_copy_is_the_same_model_and_tells_nothing_else() {
    let sculpt = Sculpt { left_out: Vec::new(), ..opened(&sample()).unwrap() };
    let copy = glb(&sculpt);
    assert_eq!(read(&copy, &mut |_| Ok(png())).unwrap(), sculpt);
    assert!(!copy.windows(6).any(|word| word == b"secret"));
    for length in 0..copy.len() {
        assert!(
            read(&copy[..length], &mut |_| Ok(png())).unwrap_err().to_string().contains("cut short"),
            "{length}"
        );
    }
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    for (pointer, value, cause) in [
        ("/asset/version", json!(1), "is not glTF 2.0"),
        ("/nodes/0/children", json!([0]), "node 0 is its own parent"),
        ("/nodes/1/mesh", json!(7), "it has no mesh 7"),
        ("/accessors/0/count", json!(5), "runs past the end of view 0"),
        ("/accessors/0/count", json!(9_000_000), "limit of 500000 triangles"),
        ("/accessors/1/count", json!(3), "differ in length"),
        ("/meshes/0/primitives/0/mode", json!(1), "has no triangle"),
        ("/scenes/0", json!({}), "has no triangle"),
        ("/buffers/0/byteLength", json!(65), "cut short"),
        ("/images/0/uri", json!("/home/green.png"), "by their path from its folder"),
        ("/images/0/uri", json!("gone.png"), "cannot be read"),
    ] {
        let mut file = sample();
        *file.pointer_mut(pointer).unwrap() = value;
        let error = opened(&file).unwrap_err().to_string();
        assert!(error.contains(cause), "{pointer}: {error}");
    }
    let mut file = sample();
    file["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    assert!(opened(&file).unwrap_err().to_string().contains("is compressed with KHR_draco_mesh_compression"));
}
