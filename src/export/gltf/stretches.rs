//! Holds a user's model once, though it was stretched to many doors and ceilings: its nodes get a scale instead.

use std::collections::HashMap;

use glam::Vec3;

use super::scene::{NodeKind, Scene};

pub(super) fn share(scene: &mut Scene) {
    let (mut first, mut is_parent) = (HashMap::new(), vec![false; scene.nodes.len()]);
    scene.nodes.iter().filter_map(|node| node.parent).for_each(|parent| is_parent[parent] = true);
    for (index, is_parent) in is_parent.into_iter().enumerate() {
        let Some(own) = scene.nodes[index].shape else { continue };
        let Some(source) = scene.shapes[own].source() else { continue };
        let (shape, stretch) = *first.entry(source.shape).or_insert((own, source.stretch));
        let (scale, node) = (source.stretch / stretch, &mut scene.nodes[index]);
        if scale == Vec3::ONE || !is_parent {
            (node.shape, node.scale) = (Some(shape), node.scale * scale);
            continue;
        }
        // Its children, such as the leaves in a frame, must not be stretched with it.
        let (name, kind, model) =
            (format!("{}_model", node.name), node.kind.role().map(NodeKind::Added), node.model.take());
        node.shape = None;
        let child = scene.add(index, name, kind.unwrap_or(NodeKind::Added("prop")), Some(shape));
        (child.scale, child.model) = (scale, model);
    }
}
