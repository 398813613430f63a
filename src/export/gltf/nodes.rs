//! The node tree, with what each node means in its `extras`.

use std::io;

use glam::{Quat, Vec3};
use serde_json::{Value, json};

use super::document::{List, short};
use crate::dungeon::{Dungeon, Marker, Room};
use crate::export::Target;
use crate::furnish::key_id;
use crate::model::{Light, Role};
use crate::plan::door_id;

/// The nodes, and the lights that they use.
pub(super) fn lists(dungeon: &Dungeon, target: Target) -> io::Result<(List, List)> {
    let model = &dungeon.model;
    let mut children = vec![Vec::new(); model.nodes.len()];
    for (index, node) in model.nodes.iter().enumerate() {
        node.parent.into_iter().for_each(|parent| children[parent].push(index));
    }
    let (mut nodes, mut lights, mut kinds_of_light) = (List::default(), List::default(), Vec::<Light>::new());
    for (node, children) in model.nodes.iter().zip(children) {
        let mut entry = json!({"name": node.name});
        if node.translation != Vec3::ZERO {
            entry["translation"] = json!(short(node.translation.to_array()));
        }
        if node.rotation != Quat::IDENTITY {
            entry["rotation"] = json!(short(node.rotation.to_array()));
        }
        if let Some(mesh) = node.mesh {
            entry["mesh"] = json!(mesh);
        }
        if !children.is_empty() {
            entry["children"] = json!(children);
        }
        if let Role::Light(light) = node.role {
            let index =
                kinds_of_light.iter().position(|known| *known == light).unwrap_or(kinds_of_light.len());
            if index == kinds_of_light.len() {
                kinds_of_light.push(light);
                let (intensity, range) = (
                    short([light.candela * if target == Target::Blender { 683.0 } else { 1.0 }])[0],
                    short([light.range])[0],
                );
                lights.push(&json!({"name": "torch", "type": "point", "color": short(light.colour), "intensity": intensity, "range": range}))?;
            }
            entry["extensions"] = json!({"KHR_lights_punctual": {"light": index}});
        }
        if let Some(Value::Object(mut extras)) = extras(dungeon, node.role) {
            // Blender has no null for a custom property.
            extras.retain(|_, value| !value.is_null());
            entry["extras"] = extras.into();
        }
        nodes.push(&entry)?;
    }
    Ok((nodes, lights))
}

fn extras(dungeon: &Dungeon, role: Role) -> Option<Value> {
    let (plan, contents) = (&dungeon.plan, &dungeon.contents);
    Some(match role {
        Role::Root => json!({"seed": dungeon.recipe.seed()}),
        Role::Level(level) => json!({"layout": dungeon.recipe.layout(Some(level as u32 + 1)).name}),
        Role::Shell(space) => json!({
            "role": "shell",
            "id": plan.spaces[space].id(),
            "theme": contents.spaces[space].theme.name(),
            "tags": plan.spaces[space].label.tags.join(" "),
        }),
        Role::Frame(doorway) => {
            json!({"role": "obstacle", "id": door_id(doorway), "kind": contents.doors[doorway].kind.name()})
        }
        Role::Leaf { doorway, open_angle, lift } => json!({
            "role": "door",
            "id": door_id(doorway),
            "kind": contents.doors[doorway].kind.name(),
            "key": contents.doors[doorway].lock.map(key_id),
            "open_angle": open_angle.to_degrees().round(),
            "lift": (lift > 0.0).then(|| short([lift])[0]),
        }),
        Role::Marker(index) => {
            let marker = Marker { dungeon, index };
            json!({"role": "marker", "kind": marker.kind().name(), "rank": marker.rank(), "key": marker.key()})
        }
        Role::Column | Role::Obstacle => json!({"role": "obstacle"}),
        Role::Prop | Role::Trim => json!({"role": "prop"}),
        Role::Water => json!({"role": "water"}),
        Role::Light(_) => return None,
        Role::Start => json!({"role": "start"}),
        Role::Room(space) => {
            let room = Room { dungeon, space };
            json!({"role": "room", "id": room.id(), "name": room.name(), "purpose": room.purpose(), "danger": room.danger()})
        }
    })
}
