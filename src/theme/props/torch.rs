//! The mesh of a torch, which many nodes share.

use glam::Vec3;

use super::kit::Kit;
use super::{IRON, OAK};
use crate::theme::mesh::Mesh;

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
