//! No two faces that can be seen overlap in one plane, where they would flicker.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::{few_rooms, typed};
use crate::base::geom::{Bounds, Buckets, Point, edges};
use crate::dungeon::Dungeon;
use crate::stages::model::articles::Article;
use crate::stages::model::doors::{DoorSize, Fastening};
use crate::stages::model::shared::Shared;
use crate::stages::model::shell::WATER_DEPTH;
use crate::stages::model::{Mesh, Part};
use crate::tests::recipe;
use crate::theme::Library;
use crate::theme::texture::MaterialId;

/// Faces that are nearer to each other than this share a plane, in metres.
const APART: f64 = 0.0009;
/// A smaller overlap is a matter of rounding, in square metres.
const LEAST: f64 = 2e-4;
/// Buckets are made for rooms, so faces are enlarged by this to be sorted into them.
const ZOOM: f64 = 16.0;
/// How far aside it is looked for what hides a face, in metres.
const ASIDE: f64 = 0.15;

struct Face<'a> {
    owner: &'a str,
    corners: [DVec3; 3],
    normal: DVec3,
}

impl<'a> Face<'a> {
    fn all_of(mesh: &Mesh, owner: &'a str, place: glam::DAffine3) -> impl Iterator<Item = Self> {
        mesh.solid_parts().flat_map(Part::triangles).filter_map(move |triangle| {
            let [a, b, c] = triangle.map(|corner| place.transform_point3(corner.position.as_dvec3()));
            Some(Self { owner, corners: [a, b, c], normal: (b - a).cross(c - a).try_normalize()? })
        })
    }

    fn bounds(&self) -> Bounds {
        Bounds::of(self.corners.map(|corner| Point::near(corner.xz() * ZOOM))).grown(30)
    }

    /// The area and the middle of what it shares with another that faces the same way.
    fn overlap(&self, other: &Self) -> Option<(f64, DVec3)> {
        let is_off = |corner: &DVec3| (*corner - self.corners[0]).dot(self.normal).abs() > APART;
        if self.normal.dot(other.normal) < 0.9999 || other.corners.iter().any(is_off) {
            return None;
        }
        let mut shared = other.corners.to_vec();
        for (a, b) in edges(&self.corners) {
            // A hair inside the edge, so that faces which only meet there share nothing.
            let depth = |at: DVec3| self.normal.cross(b - a).normalize().dot(at - a) - APART;
            let kept = |(from, to): (DVec3, DVec3)| {
                let DVec2 { x: near, y: far } = DVec2::new(depth(from), depth(to));
                [(near > 0.0).then_some(from), (near * far < 0.0).then(|| from.lerp(to, near / (near - far)))]
            };
            shared = edges(&shared).flat_map(kept).flatten().collect();
        }
        let area =
            edges(&shared).map(|(a, b)| (a - shared[0]).cross(b - shared[0]).dot(self.normal) / 2.0).sum();
        (area > LEAST).then(|| (area, shared.iter().sum::<DVec3>() / shared.len() as f64))
    }

    /// How far along a ray it lies.
    fn hit(&self, from: DVec3, way: DVec3) -> Option<f64> {
        let far = (self.corners[0] - from).dot(self.normal) / way.dot(self.normal);
        let is_inside = |(a, b): (DVec3, DVec3)| (b - a).cross(from + way * far - a).dot(self.normal) >= 0.0;
        (far > 0.0 && edges(&self.corners).all(is_inside)).then_some(far)
    }
}

/// The area that flickers between each two owners, and a place where it does.
fn flickers(faces: &[Face], is_indoors: bool) -> Vec<String> {
    let buckets: Buckets = faces.iter().map(Face::bounds).collect();
    // From inside a solid or from the rock, one sees the back of a face, or nothing.
    let is_in_air = |at: DVec3, facing: DVec3| {
        let near: Vec<usize> = buckets.meeting(Bounds::around(at.xz() * ZOOM, ASIDE * ZOOM)).collect();
        let sees_front = |way: DVec3, reach: f64| {
            let way = way + facing * 0.005 + DVec3::new(0.0007, 0.0, 0.0003);
            let hits = near.iter().filter_map(|&face| Some((faces[face].hit(at, way)?, faces[face].normal)));
            // Where a front and a back lie together, the back is what closes the solid.
            let order = |&(far, normal): &(f64, DVec3)| far - 1e-5 * normal.dot(way).signum();
            let first = hits.filter(|hit| hit.0 < reach).min_by(|a, b| order(a).total_cmp(&order(b)));
            first.map(|(_, normal)| normal.dot(way) < 0.0)
        };
        [DVec3::Y, -DVec3::Y]
            .iter()
            .all(|&way| sees_front(way, f64::MAX).unwrap_or(!is_indoors && at.y > 0.0))
            && sees_front(facing, ASIDE) != Some(false)
    };
    let mut found: BTreeMap<_, (f64, DVec3)> = BTreeMap::new();
    for (index, face) in faces.iter().enumerate() {
        for other in buckets.meeting(face.bounds()).filter(|&other| other > index).map(|other| &faces[other])
        {
            if let Some((area, at)) =
                face.overlap(other).filter(|&(_, at)| is_in_air(at + face.normal * 0.002, face.normal))
            {
                found.entry((face.owner, other.owner)).or_insert((0.0, at)).0 += area;
            }
        }
    }
    found
        .iter()
        .map(|((one, other), (area, at))| format!("{one} and {other}: {area:.4} m² at {at:.3}"))
        .collect()
}

fn flickers_in(dungeon: &Dungeon) -> Vec<String> {
    let model = &dungeon.model;
    let placed = model.nodes.iter().zip(model.placements()).filter_map(|(node, place)| {
        Some(Face::all_of(&model.meshes[node.mesh?], &node.name, place.as_daffine3()))
    });
    flickers(&placed.flatten().collect::<Vec<_>>(), true)
}

#[test]
fn no_prop_or_door_flickers_by_itself_or_in_water() {
    let (mut all, library) = (vec![Shared::Torch], Library::default());
    all.extend(library.props().map(|kind| Shared::Prop(kind.id, None)));
    for size in [(140, 260), (200, 280), (500, 360)].map(|(width, height)| DoorSize {
        width,
        height,
        is_square: false,
    }) {
        all.extend([
            Shared::Frame(MaterialId::CUT, size),
            Shared::Leaf(size, 1, Fastening::Latch),
            Shared::Leaf(size, 2, Fastening::Lock),
            Shared::Leaf(size, 2, Fastening::Bar(true)),
            Shared::Article(Default::default(), Article::Gate(Err(MaterialId::CUT), size)),
        ]);
    }
    let mut flood = Mesh::new("flood");
    let square = [(-9.0, 9.0), (9.0, 9.0), (9.0, -9.0), (-9.0, -9.0)];
    let surface = square.map(|(x, z)| glam::Vec3::new(x, WATER_DEPTH as f32 / 1000.0, z));
    flood.part(MaterialId::WATER, crate::stages::model::Layer::Low).face(&surface);
    let mut found = Vec::new();
    for shared in all {
        let (mesh, place) = (shared.mesh(&library), glam::DAffine3::IDENTITY);
        let faces = Face::all_of(&mesh, &mesh.name, place).chain(Face::all_of(&flood, "water", place));
        found.extend(flickers(&faces.collect::<Vec<_>>(), false));
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
    let mut ponds = library.props().filter_map(|kind| kind.water_level);
    assert!(ponds.all(|level| f64::from((level - surface[0].y).abs()) > APART));
}

#[test]
fn nothing_flickers_in_a_flooded_sewer() {
    assert_eq!(flickers_in(&few_rooms(4, &["look.theme=sewer"]).generate().unwrap()), [""; 0]);
}

#[test]
fn nothing_flickers_in_a_mix_of_layouts_and_themes() {
    let small = |layout, size: [&str; 2]| recipe(layout, &size);
    let recipes = [
        small("spine", ["spine.columns=3", "spine.rows=2"]),
        small("rooms", ["rooms.width=24", "rooms.height=24"]),
        small("cave", ["cave.width=24", "cave.height=24"]),
        small("vaults", ["vaults.width=32", "vaults.height=32"]),
        typed("###########\n#~~..#....#\n#~~~.+..~.#\n#.~..#.~~.#\n#....#....#\n###########\n"),
    ];
    let mut found = Vec::new();
    for (index, mut recipe) in recipes.into_iter().enumerate() {
        for theme in crate::theme::NAMES.into_iter().skip(index % 2).step_by(2) {
            let settings = [("levels.count", "2"), ("level.2.layout", "rectangle"), ("look.theme", theme)];
            for (name, value) in
                settings.into_iter().chain([("play.portcullises", "0.4"), ("levels.height", "4.6")])
            {
                recipe.set(name, value).unwrap();
            }
            let flickers = flickers_in(&recipe.set_seed(theme).generate().unwrap());
            found.extend(
                flickers.iter().map(|flicker| format!("{} {theme}: {flicker}", recipe.layout(None).name)),
            );
        }
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn no_piece_of_a_kit_flickers_against_the_shell() {
    let (studio, two) = (crate::tests::models::Studio::new(), "levels.count=2");
    for own in [
        recipe("spine", &["spine.columns=3", "spine.rows=2", two]),
        recipe("rooms", &["rooms.width=24", "rooms.height=24"]),
    ] {
        let model = studio.dress(own).generate().unwrap().model;
        let placed = model.nodes.iter().zip(model.placements()).filter_map(|(node, place)| {
            let is_fabric = matches!(
                node.role,
                crate::stages::model::Role::Shell(_) | crate::stages::model::Role::Cladding { .. }
            );
            Some(Face::all_of(
                &model.meshes[node.mesh.filter(|_| is_fabric)?],
                &node.name,
                place.as_daffine3(),
            ))
        });
        let mut found = flickers(&placed.flatten().collect::<Vec<_>>(), true);
        found.retain(|pair| pair.matches("_kit_").count() == 1);
        assert!(found.is_empty(), "{}", found.join("\n"));
    }
}
