//! Water that a map drew, and ponds.

use glam::{DVec2, Vec3, Vec3Swizzles};

use crate::base::geom;
use crate::dungeon::Dungeon;
use crate::stages::model::{Part, Role, Terrain};
use crate::tests::sound;
use crate::theme::texture::{MaterialId, Surface};

/// In square metres.
fn water(dungeon: &Dungeon) -> f64 {
    let floods = dungeon.model.nodes.iter().filter(|node| node.role == Role::Water);
    let parts = floods.flat_map(|node| &dungeon.model.meshes[node.mesh.unwrap()].parts);
    let area = |[a, b, c]: [Vec3; 3]| f64::from((b - a).cross(c - a).y) / 2.0;
    parts.flat_map(Part::triangles).map(|corners| area(corners.map(|corner| corner.position))).sum()
}

#[test]
fn a_pit_takes_only_its_own_square_out_of_the_water() {
    let hall = format!("{0}\n{1}{0}\n", "#".repeat(14), "#~~~~~~~~~~~~#\n".repeat(12));
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, hall).unwrap();
    for (map, is_above) in [("level.1", true), ("level.2", false)] {
        let mut recipe = crate::tests::recipe("rectangle", &["levels.count=2", "look.props=0"]);
        recipe.set(&format!("{map}.layout"), "map").unwrap();
        recipe.set(&format!("{map}.map.file"), file.path().display()).unwrap();
        let [whole, pierced] = [0, 2].map(|pits| sound(recipe.set("levels.pits", pits).unwrap()));
        let plan = &pierced.plan;
        let holes: f64 = plan.pits.iter().map(|pit| geom::area(plan.outline(pit.top))).sum();
        assert!(holes > 1.0 && water(&whole) > 500.0);
        let lost = water(&whole) - water(&pierced);
        assert!((lost - if is_above { holes } else { 0.0 }).abs() < 0.01, "{map} lost {lost} m²");
    }
}

#[test]
fn no_ground_shows_through_a_pond_in_a_cave_whose_floor_rolls() {
    let mut ponds = 0;
    for seed in 0..6 {
        let dungeon = sound(crate::tests::recipe("cave", &["shell.relief=1", "look.props=1"]).set_seed(seed));
        let (model, placements) = (&dungeon.model, dungeon.model.placements());
        for (pond, node) in model.nodes.iter().enumerate().filter(|(_, node)| node.name.contains("_pond_")) {
            let Some(holder) = node.parent.filter(|_| node.role == Role::Water) else { continue };
            let shell = &model.nodes[model.nodes[holder].parent.unwrap()];
            let Role::Shell(space) = shell.role else { panic!("{} stands in no shell", node.name) };
            let material = MaterialId::of(dungeon.contents.spaces[space].theme, Surface::Floor);
            let floor = Terrain::of(&model.meshes[shell.mesh.unwrap()], material).indexed();
            let surface = Vec3::from(placements[pond].translation);
            // The bank begins 1.1 m from the middle.
            for step in 0..60 {
                let off = DVec2::from_angle(f64::from(step) * 2.4) * 1.1 * (f64::from(step) / 59.0).sqrt();
                let (ground, _) = floor.at(surface.xz().as_dvec2() + off).unwrap();
                assert!(
                    ground < surface.y - 0.05,
                    "seed {seed}: {ground} m under {} at {surface}",
                    node.name
                );
            }
            ponds += 1;
        }
    }
    assert!(ponds >= 10, "only {ponds} ponds");
}
