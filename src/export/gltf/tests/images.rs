//! A user's own images, as they arrive.

use glam::Vec2;
use image::{ImageFormat, Rgb, RgbImage};
use serde_json::Value;

use super::{ParsedGltf, index, list, name};
use crate::export::ExportOptions;
use crate::tests::recipe;

const NEAREST: u32 = 9728;
const LINEAR: u32 = 9729;

/// One map of the walls.
struct Arrived {
    format: ImageFormat,
    pixels: RgbImage,
    magnified_by: Value,
}

/// Exports a hall whose walls have `keys`, one of which names `file`.
fn export(keys: &str, file: &str, image: &RgbImage) -> ParsedGltf {
    let (folder, castle) =
        (tempfile::tempdir().unwrap(), include_str!("../../../../assets/themes/castle.toml"));
    image.save(folder.path().join(file)).unwrap();
    let theme = folder.path().join("own.toml");
    std::fs::write(&theme, castle.replace("[wall]", &format!("[wall]\n{keys}"))).unwrap();
    let setting = format!("look.theme_file={}", theme.display());
    ParsedGltf::new(
        &recipe("rectangle", &[&setting, "look.props=0"]).generate().unwrap(),
        ExportOptions::default(),
    )
}

fn map(ParsedGltf { json, data, .. }: &ParsedGltf, wanted: &str) -> Arrived {
    let image_of = |texture: &Value| &json["images"][index(&texture["source"])];
    let texture = list(&json["textures"]).iter().find(|texture| name(image_of(texture)) == wanted).unwrap();
    let view = &json["bufferViews"][index(&image_of(texture)["bufferView"])];
    let bytes = &data[index(&view["byteOffset"])..][..index(&view["byteLength"])];
    let format = image::guess_format(bytes).unwrap();
    assert_eq!(image_of(texture)["mimeType"], format.to_mime_type());
    let magnified_by = json["samplers"][index(&texture["sampler"])]["magFilter"].clone();
    Arrived { format, pixels: image::load_from_memory(bytes).unwrap().into_rgb8(), magnified_by }
}

/// The greatest u and v on the walls, whatever their signs.
fn reach_of_uvs(ParsedGltf { json, data, .. }: &ParsedGltf) -> Vec2 {
    let mut primitives = list(&json["meshes"]).iter().flat_map(|mesh| list(&mesh["primitives"]));
    let wall = primitives.find(|it| name(&json["materials"][index(&it["material"])]) == "own_wall").unwrap();
    let uvs = &json["accessors"][index(&wall["attributes"]["TEXCOORD_0"])];
    let view = &json["bufferViews"][index(&uvs["bufferView"])];
    let first = index(&view["byteOffset"]) + uvs["byteOffset"].as_u64().unwrap_or(0) as usize;
    let float = |at: usize| f32::from_le_bytes(data[at..].as_chunks().0[0]);
    let places = (first..).step_by(index(&view["byteStride"])).take(index(&uvs["count"]));
    places.map(|at| Vec2::new(float(at), float(at + 4)).abs()).fold(Vec2::ZERO, Vec2::max)
}

fn repeated(image: &RgbImage, across: u32, down: u32) -> RgbImage {
    let (width, height) = image.dimensions();
    RgbImage::from_fn(width * across, height * down, |x, y| image[(x % width, y % height)])
}

fn pixel_art(width: u32, height: u32) -> RgbImage {
    let colours = [[200, 30, 30], [20, 20, 20], [30, 90, 200], [240, 230, 180]].map(Rgb);
    RgbImage::from_fn(width, height, |x, y| colours[((x * x + y * 3) % 4) as usize])
}

fn many_colours() -> RgbImage {
    RgbImage::from_fn(100, 100, |x, y| Rgb([(78 + x) as u8, (78 + y) as u8, (200 + x * y % 50) as u8]))
}

#[test]
fn pixel_art_keeps_its_own_pixels_and_gets_a_sharp_sampler() {
    for (art, span, [across, down]) in
        [(pixel_art(16, 16), "2", [2, 2]), (pixel_art(24, 10), "[1.33, 0.8]", [3, 5])]
    {
        let file = export(&format!("colour_map = 'a.png'\nspan = {span}"), "a.png", &art);
        let wall = map(&file, "own_wall_colour");
        assert!(wall.pixels == art);
        let reach = reach_of_uvs(&file) / reach_of_uvs(&export("", "a.png", &art));
        assert_eq!(reach.round().as_uvec2().to_array(), [across, down]);
        assert_eq!(wall.magnified_by, NEAREST);
        assert_eq!(map(&file, "own_floor_colour").magnified_by, LINEAR);
    }
}

#[test]
fn a_photograph_is_smooth_and_a_theme_may_say_which_an_image_is() {
    for (image, key, filter) in [
        (many_colours(), "", LINEAR),
        (many_colours(), "pixel_art = true", NEAREST),
        (pixel_art(16, 16), "pixel_art = false", LINEAR),
    ] {
        let file = export(&format!("colour_map = 'a.png'\n{key}"), "a.png", &image);
        assert_eq!(map(&file, "own_wall_colour").magnified_by, filter, "{key}");
    }
}

#[test]
fn a_lossless_image_stays_lossless() {
    for kind in ["colour", "normal", "roughness"] {
        let file = export(&format!("{kind}_map = 'a.png'\nspan = [4, 2]"), "a.png", &many_colours());
        let arrived = map(&file, &format!("own_wall_{kind}"));
        // Beside a painted map, which covers 4 m, it is there twice.
        let copies = if kind == "colour" { 1 } else { 2 };
        assert!(
            arrived.format == ImageFormat::Png && arrived.pixels == repeated(&many_colours(), 1, copies),
            "{kind}"
        );
        assert_eq!(map(&file, "own_floor_colour").format, ImageFormat::Jpeg);
    }
}

#[test]
fn an_image_of_2048_pixels_keeps_them_all_at_any_span() {
    let image = RgbImage::from_fn(2048, 16, |x, y| Rgb([(x % 251) as u8, y as u8, 0]));
    let file = export("colour_map = 'a.png'\nspan = 0.5", "a.png", &image);
    assert!(map(&file, "own_wall_colour").pixels == image);
}

#[test]
fn a_jpeg_of_the_users_loses_next_to_nothing() {
    let mut saved = std::io::Cursor::new(Vec::new());
    many_colours().write_to(&mut saved, ImageFormat::Jpeg).unwrap();
    let given = image::load_from_memory(saved.get_ref()).unwrap().into_rgb8();
    let arrived = map(&export("normal_map = 'a.jpg'", "a.jpg", &many_colours()), "own_wall_normal");
    assert_eq!((arrived.format, arrived.pixels.dimensions()), (ImageFormat::Jpeg, (200, 200)));
    let given = repeated(&given, 2, 2);
    let error: f64 = given.iter().zip(&*arrived.pixels).map(|(a, b)| f64::from(a.abs_diff(*b))).sum();
    assert!(error / (given.len() as f64) < 1.5, "{}", error / given.len() as f64);
}
