//! Makes the meshes of one bay from its surfaces.

use std::sync::Arc;

use super::form::Form;
use super::roof::Roof;
use super::{caps, floor, frames, paint, ribs, skin, trim, walling, walls, workbench};
use crate::base::geom::Bounds;
use crate::theme::Ceiling;
use crate::theme::mesh::Mesh;

/// The floor, walls and ceiling of a bay with this many sectors, or as many millimetres across, are worth a thread each.
const LARGE: (usize, i32) = (100, 40_000);

/// Which of a bay's meshes.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::stages::model) enum Fabric {
    Shell,
    Trim,
    Water,
}

/// One for each [`Fabric`]. They have no names, and the last two may have no parts.
pub(in crate::stages::model) type BayMeshes = [Arc<Mesh>; 3];

/// Does two things, on two threads if `is_worth_it`.
fn both<A: Send, B: Send>(
    is_worth_it: bool,
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    if is_worth_it { rayon::join(a, b) } else { (a(), b()) }
}

fn piece(is_creased: bool, fill: &dyn Fn(&mut Mesh)) -> Mesh {
    workbench::make(|mesh| {
        fill(mesh);
        mesh.parts.iter_mut().filter(|_| is_creased).for_each(paint::crease);
    })
}

pub(super) fn floor_of(form: &Form, bay: usize) -> Mesh {
    piece(form.styles[bay].roll > 0.0, &|mesh| floor::lay(form, bay, mesh))
}

pub(super) fn ceiling_of(form: &Form, roof: &Roof) -> Mesh {
    piece(roof.kind != Ceiling::Flat, &|mesh| skin::cover(form, roof, mesh))
}

/// `floor` only saves time.
pub(super) fn build(form: &Form, bay: usize, floor: Option<&Mesh>) -> BayMeshes {
    let Bounds { min, max } = form.plan.bounds_of(bay);
    let is_large =
        form.plan.spaces[bay].sectors.len() >= LARGE.0 || (max.x - min.x).min(max.z - min.z) >= LARGE.1;
    let above = || {
        let roof = Roof::new(form, bay);
        let dress = |mesh: &mut Mesh| {
            trim::mouldings(form, &roof, mesh);
            trim::thresholds(form, bay, mesh);
            ribs::raise(form, &roof, mesh);
            frames::raise(form, &roof, mesh);
            walling::dress(form, &roof, mesh);
        };
        both(is_large, || ceiling_of(form, &roof), || piece(false, &dress))
    };
    let sides = || {
        let walls = piece(form.styles[bay].recess > 0.0, &|mesh| walls::raise(form, bay, mesh));
        (walls, piece(false, &|mesh| caps::cut(form, bay, mesh)))
    };
    let below = || both(is_large, || floor.cloned().unwrap_or_else(|| floor_of(form, bay)), sides);
    let ((ceiling, trim), (floor, (walls, caps))) = both(is_large, above, below);
    let water = piece(false, &|mesh| floor::flood(form, bay, mesh));
    let mut shell = Mesh { parts: Vec::with_capacity(6), ..Mesh::default() };
    [floor, ceiling, walls, caps].into_iter().for_each(|piece| shell.absorb(piece));
    [shell, trim, water].map(Arc::new)
}
