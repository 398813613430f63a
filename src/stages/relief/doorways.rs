//! Two doors at the ends of a very short passage become one, whose doorway is all of that passage.

use super::joints::{Behind, Joints};
use crate::base::geom::{self, Point};
use crate::stages::sketch::{DoorKind, Ground, Patch, Sketch};

/// In metres.
const CLOSE: f64 = 1.2;
/// How far a corner that is dropped may lie from the wall that is left, in metres.
const STRAIGHT: f64 = 0.004;

/// Whether it is a doorway that nothing depends on. A layout makes an arch of one that has no room for a leaf.
fn is_free(ground: Ground) -> bool {
    matches!(ground, Ground::Doorway(None | Some(DoorKind::Arch)))
}

pub(super) fn merge(sketch: &mut Sketch) {
    let is_door = |patch: &Patch| is_free(patch.ground);
    let mut doors = vec![0; sketch.spaces.len()];
    sketch.patches.iter().filter(|patch| is_door(patch)).for_each(|door| doors[door.space] += 1);
    let patches = &mut sketch.patches;
    let small = |patch: &Patch| doors[patch.space] > 1 && patch.outline.len() == 4;
    let joints = Joints::among(patches, (0..patches.len()).filter(|&patch| small(&patches[patch])), &[]);
    for first in 0..patches.len() {
        for side in [0, 2] {
            if !(is_door(&patches[first]) && small(&patches[first])) {
                break;
            }
            let Some((passage, [c, d])) = passage(patches, &joints, first, side) else { continue };
            let [a, b] = [2 - side, 3 - side].map(|corner| patches[first].outline[corner]);
            let off = |corner: &Point| {
                let walls =
                    [[b, c], [d, a]].map(|wall| geom::nearest_on(wall.map(Point::metres), corner.metres()));
                walls.into_iter().map(|at| at.distance(corner.metres())).fold(f64::MAX, f64::min)
            };
            let other = passage[passage.len() - 1];
            let leaning = patches[first].leaning.or(patches[other].leaning);
            if patches[other].ground == Ground::Doorway(None) {
                patches[first].ground = Ground::Doorway(None);
            }
            if passage.iter().flat_map(|&patch| &patches[patch].outline).all(|corner| off(corner) < STRAIGHT)
            {
                passage.iter().for_each(|&patch| patches[patch].outline.clear());
                patches[first] = Patch { outline: vec![a, b, c, d], leaning, ..patches[first] };
            } else {
                (patches[first].leaning, patches[other].ground) = (leaning, Ground::Floor);
            }
            break;
        }
    }
    patches.retain(|patch| !patch.outline.is_empty());
}

/// The patches from one side of a door up to and with another door that is close, and the far edge of that.
fn passage(patches: &[Patch], joints: &Joints, door: usize, side: usize) -> Option<(Vec<usize>, [Point; 2])> {
    let near = [side, side + 1].map(|corner| patches[door].outline[corner]);
    let (mut edge, mut found) = ((near[0], near[1]), Vec::new());
    while geom::gap(&near, &[edge.0, edge.1]) < CLOSE {
        let Behind::Patch(next) = joints.behind(edge) else { return None };
        let Patch { space, ground, ref outline, .. } = patches[next];
        let entry =
            outline.iter().position(|&corner| corner == edge.1).filter(|_| space == patches[door].space)?;
        let length = |corner: usize| {
            outline[(entry + corner) % 4].metres().distance(outline[(entry + corner + 1) % 4].metres())
        };
        edge = (outline[(entry + 2) % 4], outline[(entry + 3) % 4]);
        found.push(next);
        match ground {
            _ if is_free(ground) => return Some((found, [edge.0, edge.1])),
            // No way is so narrow that it could open on a side as short as these.
            Ground::Floor if length(1).max(length(3)) < CLOSE => {}
            _ => return None,
        }
    }
    None
}
