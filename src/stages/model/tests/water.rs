//! Water that a map drew.

use glam::Vec3;

use crate::base::geom;
use crate::dungeon::Dungeon;
use crate::stages::model::{Part, Role};
use crate::tests::sound;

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
