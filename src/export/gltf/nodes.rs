//! The node tree, with what each node means in its `extras`.

use std::collections::HashMap;
use std::iter::successors;

use glam::{Quat, Vec3};

use super::engines::light_scale;
use super::json::{List, Object};
use super::scene::{GltfNode, NodeKind, Scene};
use crate::dungeon::{Door, Dungeon, Marker, Room};
use crate::export::Target;
use crate::stages::furnish::{TrapKind, key_id};
use crate::stages::model::{Light, Role};
use crate::stages::plan::{door_id, pit_id};

/// The nodes, and the lights that they use.
pub(super) fn lists(scene: &Scene, dungeon: &Dungeon, target: Target) -> (List, List) {
    let (mut first_child, mut next_sibling) = (vec![None; scene.nodes.len()], vec![None; scene.nodes.len()]);
    for (index, node) in scene.nodes.iter().enumerate().rev() {
        next_sibling[index] = node.parent.and_then(|parent| first_child[parent].replace(index as u32));
    }
    let (mut nodes, mut lights, mut known) = (List::default(), List::default(), HashMap::new());
    let mut light_index = |Light { colour, candela, range }: Light| {
        *known.entry((colour.map(f32::to_bits), candela.to_bits(), range.to_bits())).or_insert_with(|| {
            lights.push(|light| {
                light.put("name", "torch").put("type", "point").put("color", colour);
                light.put("intensity", candela * light_scale(target)).put("range", range);
            })
        })
    };
    for (node, first_child) in scene.nodes.iter().zip(first_child) {
        let children: Vec<u32> = successors(first_child, |&child| next_sibling[child as usize]).collect();
        nodes.push(|entry| {
            entry.put("name", &node.name);
            entry.maybe("translation", (node.translation != Vec3::ZERO).then(|| node.translation.to_array()));
            entry.maybe("rotation", (node.rotation != Quat::IDENTITY).then(|| node.rotation.to_array()));
            entry.maybe("scale", (node.scale != Vec3::ONE).then(|| node.scale.to_array()));
            entry.maybe("mesh", node.shape).maybe("children", (!children.is_empty()).then_some(children));
            match node.kind {
                NodeKind::Model(Role::Light(light)) => entry.object("extensions", |extensions| {
                    extensions
                        .object("KHR_lights_punctual", |used| _ = used.put("light", light_index(light)));
                }),
                _ => entry.object("extras", |extras| describe(extras, node, dungeon)),
            };
        });
    }
    (nodes, lights)
}

fn describe(extras: &mut Object, node: &GltfNode, dungeon: &Dungeon) {
    let (plan, contents) = (&dungeon.plan, &dungeon.contents);
    let has_lost_mesh =
        node.shape.is_none() && matches!(node.kind, NodeKind::Model(Role::Shell(_) | Role::Frame(_)));
    extras.maybe("role", node.kind.role().filter(|_| !has_lost_mesh));
    extras.maybe("model", node.model.filter(|_| node.shape.is_some()));
    let NodeKind::Model(role) = node.kind else { return };
    match role {
        Role::Root => extras
            .put("seed", dungeon.recipe.seed())
            .maybe("title", dungeon.title())
            .maybe("story", dungeon.story()),
        Role::Level(level) => extras.put("layout", dungeon.recipe.layout(Some(level as u32 + 1)).name),
        Role::Shell(space) => extras
            .put("id", plan.spaces[space].id())
            .put("uid", plan.spaces[space].uid.to_string())
            .put("theme", &dungeon.theme_of(space).name)
            .put("tags", plan.spaces[space].label.tags.join(" "))
            .maybe("note", plan.spaces[space].label.note.as_ref()),
        Role::Frame(doorway) => extras
            .put("id", door_id(doorway))
            .put("uid", plan.doorways[doorway].uid.to_string())
            .put("kind", contents.doors[doorway].kind.name())
            .maybe("opens_from", Door { dungeon, doorway }.opens_from())
            .maybe("note", plan.doorways[doorway].note.as_ref()),
        Role::Leaf { doorway, open_angle, lift, .. } => extras
            .put("id", door_id(doorway))
            .put("uid", plan.doorways[doorway].uid.to_string())
            .put("kind", contents.doors[doorway].kind.name())
            .maybe("key", contents.doors[doorway].lock.map(key_id))
            .maybe("opens_from", Door { dungeon, doorway }.opens_from())
            .maybe("note", plan.doorways[doorway].note.as_ref())
            .put("open_angle", open_angle.to_degrees().round())
            .maybe("lift", (lift > 0.0).then_some(lift)),
        Role::Marker(index) => {
            let marker = Marker { dungeon, index };
            extras
                .put("uid", marker.uid())
                .put("kind", marker.kind().name())
                .maybe("rank", marker.rank())
                .maybe("key", marker.key())
                .maybe("trap", marker.trap().map(TrapKind::name))
                .maybe("note", marker.note())
        }
        Role::Room(space) => {
            let room = Room { dungeon, space };
            extras
                .put("id", room.id())
                .put("uid", room.uid())
                .put("name", room.name())
                .maybe("note", plan.spaces[space].label.note.as_ref());
            extras.put("purpose", room.purpose()).put("danger", room.danger())
        }
        Role::Pit(pit) => extras.put("id", pit_id(pit)).put("uid", plan.pits[pit].uid.to_string()),
        _ => extras,
    };
}
