//! Works through the meshes of a scene a few at a time, so that those which are due are never all in memory.

use std::ops::Range;

use rayon::prelude::*;

use super::primitive::Primitive;
use super::scene::{GltfMesh, Member, MeshRef};

/// About how many triangles are in hand at a time.
pub(super) const RUN: usize = 1 << 18;

/// Cuts a list where its weights add up to `most`.
pub(super) fn runs(weights: impl Iterator<Item = usize>, most: usize) -> Vec<Range<usize>> {
    let (mut runs, mut sum) = (Vec::<Range<usize>>::new(), 0);
    for (index, weight) in weights.enumerate() {
        match runs.last_mut() {
            Some(run) if sum < most => (run.end, sum) = (index + 1, sum + weight),
            _ => {
                runs.push(index..index + 1);
                sum = weight;
            }
        }
    }
    runs
}

/// Copies that hold all their triangles, for as long as they live.
pub(super) fn in_hand<'a>(shapes: &[GltfMesh<'a>]) -> Vec<GltfMesh<'a>> {
    let due = |member: &Member<'a>| {
        if let MeshRef::Due(all, mesh) = member.mesh { Some((all, mesh)) } else { None }
    };
    let (models, meshes): (Vec<_>, Vec<_>) =
        shapes.iter().flat_map(|shape| &shape.members).filter_map(due).unzip();
    let (mut copies, lent) =
        (shapes.to_vec(), models.first().map(|all| all.lend(&meshes)).unwrap_or_default());
    let members =
        copies.iter_mut().flat_map(|shape| &mut shape.members).filter(|member| due(member).is_some());
    members.zip(lent).for_each(|(member, mesh)| member.mesh = MeshRef::Held(mesh));
    copies
}

/// Gives each shape its measures, unless it has them.
pub(super) fn measure(shapes: &mut [GltfMesh]) {
    let first = shapes.partition_point(|shape| !shape.measures.is_empty());
    let shapes = &mut shapes[first..];
    let weight = |shape: &GltfMesh| shape.members.iter().map(|member| member.mesh.due_triangles()).sum();
    for run in runs(shapes.iter().map(weight), RUN) {
        let held = in_hand(&shapes[run.clone()]);
        shapes[run].par_iter_mut().zip(held).for_each(|(shape, held)| {
            shape.measures = Primitive::all_of(&held).iter().map(Primitive::measure).collect();
        });
    }
}
