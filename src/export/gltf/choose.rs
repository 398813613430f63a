//! Makes the scene that the options ask for.

use std::collections::BTreeMap;

use super::scene::{GltfMesh, GltfNode, Member, NodeKind, Scene, Solid};
use super::{baked, engines, levels, lights, names, runs, stretches};
use crate::dungeon::Dungeon;
use crate::export::{ExportOptions, Target};
use crate::stages::model::{Layer, Role};

pub(super) fn scene<'a>(dungeon: &'a Dungeon, options: &ExportOptions) -> Scene<'a> {
    let mut scene = Scene::of(&dungeon.model);
    if !options.levels.is_empty() {
        levels::pick(&mut scene, dungeon, options);
    }
    if let Some(most) =
        if options.lights { options.max_lights.or(options.target.usual_lights()) } else { Some(0) }
    {
        lights::thin(&mut scene, &dungeon.plan, most);
    }
    if !options.props {
        leave_props_out(&mut scene);
    }
    if !options.ceilings {
        cut_open(&mut scene);
    }
    if options.bake_light {
        baked::light(&mut scene, dungeon);
    }
    if options.merge_meshes {
        merge(&mut scene);
    }
    // The bodies of a physics engine take no scale, and what is cut open differs by more than one.
    if options.ceilings && !matches!(options.target, Target::Godot | Target::Unity | Target::Unreal) {
        stretches::share(&mut scene);
    }
    scene.prune(|_| true);
    runs::measure(&mut scene.shapes);
    // glTF allows no mesh without a triangle.
    scene.prune(|shape| !shape.measures.is_empty());
    // Not even an empty node is left of what was cut away or merged, unless it has more to say.
    let is_bare = |node: &GltfNode| match node.kind {
        NodeKind::Model(role) => {
            matches!(
                role,
                Role::Bay(_)
                    | Role::Trim
                    | Role::Water
                    | Role::Column
                    | Role::Arch
                    | Role::Rail
                    | Role::Obstacle
                    | Role::Prop
                    | Role::Cladding { .. }
                    | Role::Gate
                    | Role::Lid
            )
        }
        NodeKind::Added(_) => true,
    };
    scene.retain(|_, node| node.shape.is_some() || !is_bare(node));
    names::make_unique(scene.shapes.iter_mut().map(|shape| &mut shape.name));
    engines::adapt(&mut scene, dungeon, options);
    runs::measure(&mut scene.shapes);
    scene
}

/// The water of a pool goes with it, but lights stay.
fn leave_props_out(scene: &mut Scene) {
    let is_prop =
        |node: &GltfNode| matches!(node.kind, NodeKind::Model(Role::Prop | Role::Obstacle | Role::Trim));
    for index in 0..scene.nodes.len() {
        let node = &scene.nodes[index];
        if is_prop(node) || node.parent.is_some_and(|parent| is_prop(&scene.nodes[parent])) {
            scene.nodes[index].shape = None;
        }
    }
}

fn cut_open(scene: &mut Scene) {
    for member in scene.shapes.iter_mut().flat_map(|shape| &mut shape.members) {
        member.layers = if member.solid.is_shell() { &[Layer::Low] } else { &[Layer::Low, Layer::Cap] };
    }
    for index in 0..scene.nodes.len() {
        if scene.nodes[index].kind == NodeKind::Model(Role::Cladding { is_high: true }) {
            scene.nodes[index].shape = None;
        }
        if let GltfNode {
            kind: NodeKind::Model(Role::Shell(_) | Role::Bay(_)),
            shape: Some(shell),
            ref name,
            ..
        } = scene.nodes[index]
        {
            let caps =
                Member { layers: &[Layer::Cap], solid: Solid::No, ..scene.shapes[shell].members[0].clone() };
            let shape = GltfMesh::of(format!("{name}_cap").into(), vec![caps]);
            scene.add_shape(index, "cap", shape);
        }
    }
}

/// Gives each level one mesh for each role. Door leaves and markers keep their own, since they move or go.
fn merge(scene: &mut Scene) {
    let mut merged: BTreeMap<(usize, &'static str), Vec<Member>> = BTreeMap::new();
    let placements = scene.placements();
    for (node, pose) in scene.nodes.iter_mut().zip(placements) {
        if let (Some(level), Some(role)) =
            (node.level, node.kind.role().filter(|role| !["door", "marker"].contains(role)))
            && let Some(shape) = node.shape.take()
        {
            let members = scene.shapes[shape].members.iter().map(|member| Member { pose, ..member.clone() });
            merged.entry((level, role)).or_default().extend(members);
        }
    }
    for ((level, role), members) in merged {
        let Some(parent) = scene.find(Role::Level(level)) else { continue };
        let name = format!("{}_{role}", scene.nodes[parent].name).into();
        scene.add_shape(parent, role, GltfMesh::of(name, members));
    }
}
