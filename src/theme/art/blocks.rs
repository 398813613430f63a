//! Kits that are made of boxes, for `audit --random`, the benchmark and the tests.

use glam::{Affine3A, Vec2, Vec3};

use super::keys::Facing;
use crate::base::files::model::{Coat, Hull, HullCorner, Sculpt, glb};
use crate::base::params::{Bundle, ModelFile};
use crate::base::seed::Stream;
use crate::theme::NAMES;
use crate::theme::mesh::{Layer, Mesh};
use crate::theme::texture::MaterialId;

/// The least and the greatest corner of each box, and whether it is the leaf of a door.
pub(crate) struct Blocks(pub Vec<([Vec3; 2], bool)>);

impl Blocks {
    pub fn of(boxes: impl IntoIterator<Item = [[f32; 3]; 2]>) -> Self {
        Self(boxes.into_iter().map(|corners| (corners.map(Vec3::from), false)).collect())
    }

    pub fn sculpt(&self, pose: Affine3A) -> Sculpt {
        let hull = |&([min, max], is_leaf): &([Vec3; 2], bool)| {
            let mut mesh = Mesh::default();
            mesh.part(MaterialId::MATTE, Layer::Low).block(min.truncate(), max.truncate(), max.z - min.z);
            let part = mesh.shifted(Vec3::Z * min.z.midpoint(max.z)).posed(pose).parts.swap_remove(0);
            let corners = part.vertices.iter().map(|own| HullCorner {
                position: own.position,
                normal: own.normal,
                tangent: own.tangent.extend(1.0),
                uv: own.uv,
                colour: own.colour,
            });
            Hull { coat: 0, is_leaf, corners: corners.collect(), indices: part.indices }
        };
        let coat = Coat { colour: [0.3, 0.32, 0.4, 1.0].into(), ..Coat::default() };
        Sculpt { hulls: self.0.iter().map(hull).collect(), coats: vec![coat], left_out: Vec::new() }
    }
}

/// The pieces of a kit with a module of this width and height, by the names of their tables.
pub(crate) fn plain_kit(Vec2 { x: wide, y: high }: Vec2, relief: f32) -> Vec<(&'static str, Blocks)> {
    let (half, jamb, lintel) = (wide / 2.0, wide * 0.28, high * 0.7);
    let wall =
        [[[-half, 0.0, -0.3], [half, high, 0.3]], [[-half, 0.0, 0.3], [half, high * 0.1, 0.3 + relief]]];
    let corner = [[[0.0, 0.0, -0.3], [half + 0.3, high, 0.0]], [[-0.3, 0.0, -0.3], [0.0, high, half + 0.3]]];
    let mut doorway = Blocks::of([
        [[-half, 0.0, -0.3], [-jamb, high, 0.3]],
        [[jamb, 0.0, -0.3], [half, high, 0.3]],
        [[-jamb, lintel, -0.3], [jamb, high, 0.3]],
    ]);
    doorway.0.push(([Vec3::new(-jamb, 0.0, -0.05), Vec3::new(jamb, lintel, 0.05)], true));
    let steps = [0.0, 1.0, 2.0, 3.0]
        .map(|nth: f32| [[-half, 0.0, -0.4 * (nth + 1.0)], [half, 0.3 * (nth + 1.0), -0.4 * nth]]);
    vec![
        ("wall", Blocks::of(wall)),
        ("corner", Blocks::of(corner)),
        ("doorway", doorway),
        (
            "floor",
            Blocks::of([
                [[0.0, -0.2, 0.0], [half, 0.0, half]],
                [[0.1, 0.0, 0.1], [half - 0.1, relief, half - 0.1]],
            ]),
        ),
        ("stairs", Blocks::of(steps)),
    ]
}

/// A theme with some pieces and props of any size, pivot and facing. It is still to be checked.
pub(crate) fn any_kit(random: &mut Stream) -> Bundle {
    let mut file = Bundle::default();
    file.path = "kit.toml".to_owned();
    if random.chance(0.6) {
        file.text = format!("based_on = \"{}\"\n", NAMES[random.below(NAMES.len())]);
    }
    let mut add = |heading: String, blocks: Blocks, keys: &str, random: &mut Stream| {
        let pivot = Vec3::from([0; 3].map(|_| random.real(-3.0, 3.0) as f32));
        let pose = Affine3A::from_translation(pivot) * Facing::ALL[random.below(4)].turn();
        file.text += &format!("[{heading}]\nmodel = \"{heading}.glb\"\n{keys}\n");
        file.models.insert(format!("{heading}.glb"), ModelFile::new(blocks.sculpt(pose)));
    };
    let module = Vec2::new(random.real(1.0, 6.0) as f32, random.real(1.0, 6.0) as f32);
    for (index, (name, blocks)) in plain_kit(module, random.real(0.01, 0.4) as f32).into_iter().enumerate() {
        if index == 0 || random.chance(0.8) {
            add(format!("kit.{name}"), blocks, "", random);
        }
    }
    let places = ["wall", "corner", "middle", "strewn", "hung", "ceiling"];
    let placed = places.map(|place| {
        (format!("new_{place}"), format!("place = \"{place}\"\ntimes = 3\nchance = 0.7\nlight = {{}}"))
    });
    let replacing = [
        "barrel",
        "crate",
        "rubble",
        "chest",
        "coins",
        "banner",
        "rug",
        "brazier",
        "table",
        "column",
        "torch",
        "key",
        "locked_door",
    ];
    for (name, keys) in replacing.map(|name| (name.to_owned(), String::new())).into_iter().chain(placed) {
        let [x, y, z] = [0; 3].map(|_| libm::exp(random.real(-3.0, 1.5)) as f32);
        // A foot, and something wider or narrower on it.
        let boxes = [[[0.0; 3], [x, y / 2.0, z]], [[x * 0.3, y / 2.0, z * -0.1], [x * 0.7, y, z * 1.1]]];
        if random.chance(0.5) {
            add(format!("props.{name}"), Blocks::of(boxes), &keys, random);
        }
    }
    file
}

/// The names and the bytes of a theme with all the pieces of a kit, and then of those pieces.
pub fn kit_of_boxes() -> Vec<(String, Vec<u8>)> {
    let pieces = plain_kit(Vec2::splat(4.0), 0.2);
    let tables = pieces.iter().map(|(name, _)| format!("[kit.{name}]\nmodel = \"{name}.glb\"\n"));
    let theme = ("kit.toml".to_owned(), String::from_iter(tables).into_bytes());
    let files =
        pieces.iter().map(|(name, blocks)| (format!("{name}.glb"), glb(&blocks.sculpt(Affine3A::IDENTITY))));
    [theme].into_iter().chain(files).collect()
}
