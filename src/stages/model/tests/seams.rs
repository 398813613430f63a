//! A texture runs on from face to face, wherever two lie in one plane.

use std::collections::HashMap;

use glam::Vec3;

use super::{few_rooms, typed};
use crate::dungeon::Dungeon;
use crate::stages::model::{Role, Vertex};
use crate::tests::recipe;
use crate::theme::texture::SPAN;

/// Each place where the texture jumps between upright faces of one material, and by how many metres.
fn jumps(dungeon: &Dungeon) -> Vec<(Vec3, f32)> {
    let (mut edges, mut jumps, mut joined) = (HashMap::new(), Vec::new(), 0);
    let key = |vertex: Vertex| (vertex.position + 0.0).to_array().map(f32::to_bits);
    for node in dungeon.model.nodes.iter().filter(|node| matches!(node.role, Role::Shell(_))) {
        for part in dungeon.model.meshes[node.mesh.unwrap()].solid_parts() {
            for [a, b, c] in part.triangles() {
                let facing = (b.position - a.position).cross(c.position - a.position).normalize();
                for (from, to) in [(a, b), (b, c), (c, a)].into_iter().filter(|_| facing.y.abs() < 1e-4) {
                    edges.insert((key(from), key(to), part.material), (facing, to.uv));
                    let beside = edges.get(&(key(to), key(from), part.material));
                    if let Some(&(_, uv)) = beside.filter(|(other, _)| other.dot(facing) > 0.999) {
                        let jump = ((uv - from.uv) - (uv - from.uv).round()).length() * SPAN;
                        jumps.extend((jump > 0.005).then_some((from.position, jump)));
                        joined += 1;
                    }
                }
            }
        }
    }
    assert!(joined > 20);
    jumps
}

#[test]
fn the_texture_runs_on_where_the_wall_of_a_corridor_continues_that_of_a_room() {
    let recipe = few_rooms(2, &["rooms.width=24", "rooms.height=24", "rooms.max_rooms=5"]);
    assert_eq!(jumps(&recipe.generate().unwrap()), []);
}

#[test]
fn the_texture_runs_on_over_a_door_between_posts() {
    let recipe = typed("#######\n#.....#\n#.+++.#\n#.....#\n#######\n");
    assert_eq!(jumps(&recipe.generate().unwrap()), []);
}

#[test]
fn the_texture_runs_on_in_every_layout_and_down_stairs_and_pits() {
    for layout in crate::stages::layout::LAYOUTS.iter().map(|layout| layout.name) {
        let dungeon =
            recipe(layout, &["levels.count=2", "look.theme=castle", "look.props=0"]).generate().unwrap();
        let jumps = jumps(&dungeon);
        assert!(jumps.is_empty(), "{layout}: {} such as {:?}", jumps.len(), &jumps[..jumps.len().min(8)]);
    }
}
