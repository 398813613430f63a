//! Fits the pieces of a kit to the shell, whatever their pivots and facings. Of a wall or a floor only the side
//! that shows is kept, and its relief is pressed until it is in nobody's way.

use glam::{Affine3A, Mat3, UVec2, Vec2, Vec3, Vec3Swizzles};

use super::keys::Facing;
use crate::theme::mesh::Mesh;
use crate::theme::scan::Scan;

/// How far a wall's piece stands out of the shell at most, and a floor's but for its pebbles, in metres.
pub(crate) const WALL_RELIEF: f32 = 0.1;
pub(crate) const FLOOR_RELIEF: f32 = 0.02;
const PEBBLES: f32 = 0.08;
/// How far the face of a wall and of a floor is from the shell. Nothing is nearer than the last, or it would flicker.
const LIFTS: [f32; 2] = [0.015, 0.006];
const NEAREST: f32 = 0.005;
/// The width, the rise and the going of a step's mesh, in metres.
pub(super) const STEP: Vec3 = Vec3::new(2.0, 0.18, 0.3);
const RAYS: UVec2 = UVec2::splat(96);

/// Why a model is not the piece that it is given as.
pub(super) type Judged<T> = Result<T, &'static str>;

/// What is on top faces +z, and what lay towards -z is at the top.
pub(super) fn from_above(mesh: &Mesh) -> Mesh {
    mesh.clone().posed(Affine3A::from_mat3(Mat3::from_cols(Vec3::X, Vec3::Z, Vec3::NEG_Y)))
}

/// The first facing that is about as good as any.
fn best(mesh: &Mesh, merit: impl Fn(&Mesh) -> f32) -> Facing {
    let merits = Facing::ALL.map(|facing| merit(&mesh.clone().posed(facing.turn())));
    let most = merits.into_iter().fold(f32::MIN, f32::max);
    Facing::ALL
        .into_iter()
        .find(|&facing| merits[facing as usize] >= most - most.abs() * 0.15)
        .unwrap_or_default()
}

/// The way in which something flat shows most of itself.
pub(super) fn broadside(mesh: &Mesh) -> Facing {
    best(mesh, |mesh| Scan::of(mesh, RAYS / 3).cover() * mesh.size().x)
}

/// The z of the face that the rays meet, behind which are only joints and holes.
fn face(scan: &Scan) -> Judged<f32> {
    let [deepest, usual] = scan.depths([0.02, 0.5]).ok_or("has no face on its front; set facing")?;
    Ok(deepest.max(usual - WALL_RELIEF))
}

/// How much a relief is pressed to stay within `most`.
fn pressure(relief: f32, most: f32) -> f32 {
    (most / relief.max(1e-6)).min(1.0)
}

/// It runs along x from its middle, and stands on y = 0 before a shell at z = 0.
pub(super) fn wall(mesh: Mesh) -> Judged<Mesh> {
    let mesh = mesh.stood();
    let face = face(&Scan::of(&mesh, RAYS))?;
    let squeeze = pressure(mesh.corners()[1].z - face, WALL_RELIEF - LIFTS[0]);
    let mesh = mesh.shifted(Vec3::Z * -face).pressed(Affine3A::from_scale(Vec3::ONE.with_z(squeeze)));
    Ok(mesh.shifted(Vec3::Z * LIFTS[0]).beyond(Vec3::Z, NEAREST))
}

/// The share of the floor that is free in the corner of its box towards +x and +z.
fn hollow(mesh: &Mesh) -> f32 {
    let above = from_above(mesh);
    let [min, max] = above.corners().map(Vec3::xy);
    let quarter = (max - min) * 0.2;
    1.0 - Scan::through(
        &above,
        [Vec2::new(max.x - quarter.x, min.y), Vec2::new(max.x, min.y + quarter.y)],
        RAYS / 8,
    )
    .cover()
}

pub(super) fn corner_facing(mesh: &Mesh) -> Facing {
    best(mesh, hollow)
}

/// The inside of an L, whose arms run along +x and +z from the shell's corner.
pub(super) fn corner(mesh: Mesh) -> Judged<Mesh> {
    let mut mesh = mesh.stood();
    if hollow(&mesh) < 0.5 {
        return Err("is not shaped as an L, with two arms at a right angle");
    }
    let mut folds = [[0.0; 2]; 2];
    // The end of each arm tells where its face is, and how far that stands out.
    for (fold, facing) in folds.iter_mut().zip([Facing::East, Facing::South]) {
        let turned = mesh.clone().posed(facing.turn());
        let [min, max] = turned.corners().map(Vec3::xy);
        let end = (max.x - min.x) * 0.15;
        let window = if facing == Facing::East {
            [min, max.with_x(min.x + end)]
        } else {
            [min.with_x(max.x - end), max]
        };
        let scan = Scan::through(&turned, window, RAYS);
        *fold = [face(&scan)?, scan.depths([1.0]).unwrap_or_default()[0]];
    }
    let far = mesh.corners()[1].xz();
    let bend = |at: f32, [face, proud]: [f32; 2], end: f32| {
        let squeeze = pressure(proud - face, WALL_RELIEF - LIFTS[0]);
        let pressed = LIFTS[0] + (at.min(proud) - face) * squeeze;
        pressed + (at - proud).max(0.0) / (end - proud).max(1e-6) * (end - face - pressed).max(0.0)
    };
    for vertex in mesh.parts.iter_mut().flat_map(|part| &mut part.vertices) {
        let Vec3 { x, y, z } = vertex.position;
        vertex.position = Vec3::new(bend(x, folds[0], far.x), y, bend(z, folds[1], far.y));
    }
    let back = Affine3A::from_translation(Vec3::new(-folds[0][0], 0.0, -folds[1][0]));
    mesh.source.iter_mut().for_each(|source| source.matrix = back * source.matrix);
    Ok(mesh.beyond(Vec3::X, NEAREST).beyond(Vec3::Z, NEAREST))
}

/// It lies around the origin, on a shell at y = 0.
pub(super) fn floor(mesh: Mesh) -> Judged<Mesh> {
    let mesh = mesh.stood();
    let scan = Scan::of(&from_above(&mesh), RAYS);
    let [low, high] = scan.depths([0.02, 0.75]).filter(|_| scan.cover() > 0.5).ok_or("has no face on top")?;
    let squeeze = pressure(high - low, FLOOR_RELIEF - LIFTS[1]).min(pressure(mesh.size().y - low, PEBBLES));
    let mesh = mesh.shifted(Vec3::Y * -low).pressed(Affine3A::from_scale(Vec3::ONE.with_y(squeeze)));
    Ok(mesh.shifted(Vec3::Y * LIFTS[1]).beyond(Vec3::Y, NEAREST))
}

/// The way in which one goes down it.
pub(super) fn downwards(mesh: &Mesh) -> Facing {
    best(mesh, |mesh| {
        let scan = Scan::of(&from_above(mesh), UVec2::splat(9));
        (0..3)
            .map(|row| scan.depth(4, 8 - row).unwrap_or_default() - scan.depth(4, row).unwrap_or_default())
            .sum()
    })
}

/// One step from the middle of a flight, of the size of [`STEP`], with the middle of its lip at the origin.
pub(super) fn step(mesh: Mesh) -> Judged<Mesh> {
    let (mesh, size) = (mesh.stood(), UVec2::new(64, 256));
    let (scan, slack) = (Scan::of(&from_above(&mesh), size), mesh.size().y * 0.012);
    let heights =
        Vec::from_iter((0..size.y).rev().map(|row| (row, scan.depth(size.x / 2, row).unwrap_or(0.0))));
    let mut treads: Vec<(u32, f32)> = Vec::new();
    for level in heights.chunk_by(|a, b| (a.1 - b.1).abs() < slack / 8.0).filter(|level| level.len() > 3) {
        treads.extend(treads.last().is_none_or(|last| last.1 - level[0].1 > 2.0 * slack).then_some(level[0]));
    }
    let [(back, top), (front, foot)] = *treads[treads.len().saturating_sub(1) / 2..]
        .first_chunk()
        .ok_or("has no two steps that go down towards its front")?;
    let is_tread =
        |&column: &u32| scan.depth(column, back - 1).is_some_and(|height| (height - top).abs() < 2.0 * slack);
    let [left, right] = [
        (0..size.x / 2).rev().take_while(is_tread).count(),
        (size.x / 2..size.x).take_while(is_tread).count(),
    ];
    let [near, far] =
        [scan.place(size.x / 2 - left as u32, front), scan.place(size.x / 2 + right as u32, back + 1)];
    let [min, max] = [Vec3::new(near.x, foot + slack, -far.y), Vec3::new(far.x, top + slack, -near.y)];
    let cut = Vec3::AXES
        .into_iter()
        .fold(mesh, |mesh, axis| mesh.beyond(axis, min.dot(axis)).beyond(-axis, -max.dot(axis)));
    let [min, max] = cut.corners();
    if (max - min).min_element() < 1e-6 {
        return Err("has no step with both a tread and a riser");
    }
    Ok(cut.shifted(-max.with_x(min.midpoint(max).x)).scaled(STEP / (max - min)))
}
