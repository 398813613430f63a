//! Godot's editor makes bodies and occluders of nodes whose names end in a hint.

use glam::DVec2;

use super::{collider, mark_solids};
use crate::base::geom::Point;
use crate::export::gltf::scene::{NodeKind, Scene};
use crate::stages::model::{Layer, Mesh, Role, lift};
use crate::stages::plan::Plan;
use crate::stages::sketch::{RISE, SpaceKind};
use crate::theme::texture::MaterialId;

pub(super) fn adapt(scene: &mut Scene, plan: &Plan) {
    let is_shell = |scene: &Scene, shape: usize| scene.shapes[shape].members[0].solid.is_shell();
    // A node takes one hint only, so each occluder is a second node on the mesh of a shell.
    let shells: Vec<(usize, String)> = (scene.nodes.iter().enumerate())
        .filter(|(_, node)| node.shape.is_some_and(|shape| is_shell(scene, shape)))
        .map(|(index, node)| (index, format!("{}_occluder-occonly", node.name)))
        .collect();
    mark_solids(scene, "-col", "-convcol");
    for (shell, name) in shells {
        scene.add(shell, name, NodeKind::Added("occluder"), scene.nodes[shell].shape);
    }
    for index in 0..scene.nodes.len() {
        let NodeKind::Model(Role::Shell(space)) = scene.nodes[index].kind else { continue };
        let ramp = if plan.spaces[space].label.kind == SpaceKind::Stair {
            ramp(plan, space)
        } else {
            wedges(plan, space)
        };
        if ramp.parts.iter().any(|part| !part.indices.is_empty()) {
            scene.add_shape(index, "collider", collider(ramp)).name.to_mut().push_str("-colonly");
        }
    }
}

/// The same before each step inside a room or a corridor.
fn wedges(plan: &Plan, space: usize) -> Mesh {
    let mut mesh = Mesh::new(format!("{}_ramp", plan.spaces[space].id()));
    let edges = plan.spaces[space].sectors.clone().flat_map(|sector| plan.sectors[sector].edges.clone());
    for edge in edges.filter(|&edge| plan.is_brink(edge) && plan.rise(edge) >= -RISE) {
        let ([a, b], high) = (plan.ends(edge).map(Point::metres), plan.sectors[plan.sector_of(edge)].floor);
        let (out, low) = (-(b - a).normalize().perp() * 0.3, high + plan.rise(edge));
        mesh.part(MaterialId::MATTE, Layer::Low).face(
            &[(a, high), (b, high), (b + out, low), (a + out, low)].map(|(at, height)| lift(at, height)),
        );
    }
    mesh
}

/// A slope over the edges of the steps, since a `CharacterBody3D` does not climb steps.
fn ramp(plan: &Plan, stair: usize) -> Mesh {
    let mut mesh = Mesh::new(format!("{}_ramp", plan.spaces[stair].id()));
    let part = mesh.part(MaterialId::MATTE, Layer::Low);
    let mut slope = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2], high: i32, low: i32| {
        part.face(&[(d, low), (c, low), (b, high), (a, high)].map(|(at, height)| lift(at, height)));
    };
    let beyond = |edge: usize| plan.sectors[plan.across(edge).unwrap_or(plan.sector_of(edge))].floor;
    for tread in &plan.sectors[plan.spaces[stair].sectors.clone()] {
        let (top, foot) = (tread.edges.start, tread.edges.start + 2);
        let [[a, b], [c, d]] = [top, foot].map(|edge| plan.ends(edge).map(Point::metres));
        slope([a, b], [c, d], beyond(top), tread.floor);
        if foot == plan.stair_ends(stair)[1] {
            slope([d, c], [c + (c - b), d + (d - a)], tread.floor, beyond(foot));
        }
    }
    mesh
}
