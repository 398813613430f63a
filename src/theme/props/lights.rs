//! The meshes of a torch and of a shaft of daylight, which many nodes share.

use glam::Vec3;

use super::kit::{Kit, Paint};
use super::{IRON, OAK};
use crate::theme::mesh::{Layer, Mesh};
use crate::theme::texture::MaterialId;

/// Where a torch's light is, from the foot of its wall. It is a little out from the flame, which
/// spares the wall a glaring spot.
pub(crate) const TORCH_LIGHT: Vec3 = Vec3::new(0.0, 2.05, 0.8);

/// A torch in an iron bracket. The wall is at z = 0, and the floor at y = 0. The bracket reaches
/// into the wall, so that it meets rough rock too, and holds the torch clear of a pilaster.
pub(crate) fn torch() -> Mesh {
    let mut kit = Kit::new("torch");
    kit.paint(IRON).cuboid([0.0, 1.5, -0.085], [0.09, 0.26, 0.23]);
    kit.rod([0.0, 1.72, 0.0], [0.0, 1.72, 0.27], 0.014, 4).rod([0.0, 1.53, 0.0], [0.0, 1.53, 0.21], 0.014, 4);
    kit.turned([0.0, 1.8, 0.3], &[(0.0, 0.0), (0.035, 0.0), (0.08, 0.13), (0.0, 0.1)], 6);
    kit.paint(OAK).rod([0.0, 1.46, 0.19], [0.0, 1.83, 0.3], 0.026, 5);
    kit.flame([0.0, 1.9, 0.3], 0.3);
    kit.finish()
}

/// A flame for a model that has none.
pub(in crate::theme) fn fire(foot: Vec3, height: f32) -> Mesh {
    let mut kit = Kit::new("fire");
    kit.flame(foot, height);
    kit.hung()
}

/// An iron peg from the back of a model, which holds it on a wall that recedes.
pub(in crate::theme) fn peg(model: &Mesh, length: f32) -> Mesh {
    let (mut kit, [min, max]) = (Kit::new("peg"), model.corners());
    let back = Vec3::new(0.0, min.y.midpoint(max.y).min(1.75).max(min.y + 0.02), min.z + 0.005);
    kit.paint(IRON).rod(back, back - Vec3::Z * length, 0.015, 4);
    kit.hung()
}

/// A round grate that is `height` metres over the floor, with the sky behind it and dust in its light. The green
/// of that falls from 1 at the grate to 0 on the floor.
pub(crate) fn daylight(height: f32) -> Mesh {
    let mut kit = Kit::new("daylight");
    // It hangs low enough to hide the boss of a dome.
    let grate = height - 0.38;
    kit.layer(Layer::High).paint(Paint::Plain(MaterialId::COOL, [1.0; 3])).turned(
        [0.0, grate + 0.05, 0.0],
        &[(0.0, 0.0), (0.62, 0.0)],
        12,
    );
    kit.paint(IRON).turned([0.0, grate, 0.0], &[(0.6, 0.06), (0.6, 0.0), (0.7, 0.0), (0.8, 0.9)], 12);
    for (off, half) in [(-0.3, 0.55), (0.0, 0.62), (0.3, 0.55)] {
        kit.rod([off, grate, -half], [off, grate, half], 0.022, 3).rod(
            [-half, grate + 0.02, off],
            [half, grate + 0.02, off],
            0.022,
            3,
        );
    }
    kit.paint(Paint::Plain(MaterialId::BEAM, [1.0; 3])).turned(
        [0.0; 3],
        &[(0.62 + 0.11 * grate, 0.03), (0.6, grate)],
        16,
    );
    let mut mesh = kit.hung();
    mesh.part(MaterialId::BEAM, Layer::High)
        .vertices
        .iter_mut()
        .for_each(|vertex| vertex.colour.y = (vertex.position.y / grate).min(1.0));
    mesh
}
