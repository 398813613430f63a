//! Doors that are open.

use std::sync::Arc;

use super::{few_rooms, typed};
use crate::dungeon::Dungeon;
use crate::dungeon::audit::Flaw;
use crate::stages::model::Role;
use crate::stages::sketch::DoorKind;
use crate::tests::{recipe, sound};

/// The angle in degrees and the lift of each leaf.
fn openings(dungeon: &Dungeon) -> Vec<(f32, f32)> {
    let opening = |role| match role {
        Role::Leaf { open_angle, lift, .. } => Some((open_angle.to_degrees().round(), lift)),
        _ => None,
    };
    dungeon.model.nodes.iter().filter_map(|node| opening(node.role)).collect()
}

/// The flaws once each leaf's angle and lift have been changed.
fn flaws(dungeon: &Dungeon, change: impl Fn(&mut f32, &mut f32)) -> Vec<Flaw> {
    let mut dungeon = dungeon.clone();
    for node in &mut Arc::make_mut(&mut dungeon.model).nodes {
        if let Role::Leaf { open_angle, lift, .. } = &mut node.role {
            change(open_angle, lift);
        }
    }
    let mut flaws: Vec<Flaw> = dungeon.audit().iter().map(|fault| fault.flaw).collect();
    flaws.dedup();
    flaws
}

#[test]
fn a_raised_portcullis_stays_under_the_level_above() {
    for (storey, walls) in [(4.0, 3.8), (3.6, 8.0), (5.0, 2.6), (5.2, 3.8), (6.0, 5.0)] {
        let mut recipe = few_rooms(
            1,
            &[
                "levels.count=2",
                "play.portcullises=1",
                "play.arches=0",
                "play.locks=0",
                "play.secret_doors=0",
            ],
        );
        recipe.set("levels.height", storey).unwrap().set("shell.wall_height", walls).unwrap();
        let dungeon = sound(&recipe);
        let (model, mut tops) = (&dungeon.model, Vec::new());
        for (node, place) in model.nodes.iter().zip(model.placements()) {
            if let (Role::Leaf { lift: lift @ 0.01.., .. }, ..0.0) = (node.role, place.translation.y) {
                let vertices = model.meshes[node.mesh.unwrap()].parts.iter().flat_map(|part| &part.vertices);
                tops.extend(vertices.map(|vertex| place.translation.y + vertex.position.y + lift));
            }
        }
        assert!(tops.into_iter().reduce(f32::max).unwrap() < 0.0, "{storey} m");
    }
}

#[test]
fn the_audit_finds_a_portcullis_that_rises_too_far_or_too_little() {
    let dungeon = sound(&few_rooms(
        1,
        &[
            "levels.count=2",
            "levels.height=4",
            "play.portcullises=1",
            "play.arches=0",
            "play.locks=0",
            "play.secret_doors=0",
        ],
    ));
    assert_eq!(flaws(&dungeon, |_, lift| *lift *= 3.0), [Flaw::LeafStrikes]);
    assert_eq!(flaws(&dungeon, |_, lift| *lift *= 0.6), [Flaw::LeafInTheWay]);
}

#[test]
fn an_open_secret_door_lies_along_its_wall() {
    for cell in ["shell.cell_size=1.4", "shell.cell_size=2"] {
        let dungeon = sound(&recipe("rooms", &[cell, "play.secret_doors=4"]));
        assert!(dungeon.doors().any(|door| door.kind() == DoorKind::Secret));
        assert!(openings(&dungeon).iter().all(|&(angle, lift)| angle.abs() == 90.0 || lift > 0.0));
    }
}

#[test]
fn a_door_before_a_bend_opens_the_way_in_which_there_is_room() {
    let wide = ["spine.columns=4", "spine.rows=4", "spine.corridor_width=6", "spine.door_position=0.5"];
    let mut turned_round = 0;
    for seed in 0..6 {
        let dungeon = sound(recipe("spine", &[&wide[..], &["levels.count=2"]].concat()).set_seed(seed));
        turned_round +=
            usize::from(flaws(&dungeon, |angle, _| *angle = -*angle).contains(&Flaw::LeafStrikes));
    }
    assert!(turned_round > 0);
}

#[test]
fn the_audit_finds_a_leaf_that_turns_too_far_or_too_little() {
    let dungeon = sound(&typed("#########\n#...#...#\n#...+...#\n#...#...#\n#########\n"));
    assert_eq!(flaws(&dungeon, |angle, _| *angle *= 1.5), [Flaw::LeafStrikes]);
    assert_eq!(flaws(&dungeon, |angle, _| *angle *= 0.5), [Flaw::LeafInTheWay]);
}

#[test]
fn a_door_with_no_room_for_one_leaf_has_two() {
    let mut recipe = typed("#######\n####+##\n#...+.#\n#...###\n#######\n");
    let dungeon = sound(recipe.set("shell.cell_size", 1.4).unwrap());
    let angles: Vec<f32> = openings(&dungeon).iter().map(|(angle, _)| angle.abs()).collect();
    assert_eq!((dungeon.doors().count(), angles), (2, vec![90.0; 3]));
}
