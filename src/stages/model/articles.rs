//! The meshes that come from a theme's own art, other than its props.

use glam::{Vec2, Vec3};

use super::Mesh;
use super::doors::{DoorSize, Fastening, JAMB, moved, padlock};
use crate::theme::art::Art;
use crate::theme::texture::MaterialId;

/// The first number of each is its variant.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Article {
    Torch(usize),
    Key(usize),
    Wall(usize),
    Corner(usize),
    Floor(usize),
    Step(usize),
    Frame(usize, DoorSize),
    /// With the number of leaves in its door, and whether that is locked.
    Leaf(usize, DoorSize, usize, bool),
    /// With its frame, if one suits, and else its stone.
    Gate(Result<usize, MaterialId>, DoorSize),
}

impl DoorSize {
    /// Half the width, and the height, of the way through it.
    pub fn opening(self) -> Vec2 {
        Vec2::new(self.half_opening(), self.top() - JAMB)
    }
}

/// Those of a locked door or of a plain one, and whether they need a padlock to tell.
pub(super) fn leaves_of(art: &Art, is_locked: bool) -> (&[[Mesh; 2]], bool) {
    match &art.leaves {
        [_, own] if is_locked && !own.is_empty() => (own, false),
        [plain, _] => (plain, is_locked),
    }
}

impl Article {
    pub fn mesh(self, art: &Art) -> Mesh {
        match self {
            Self::Torch(variant) => art.torches[variant].clone(),
            Self::Key(variant) => art.keys[variant].clone(),
            Self::Wall(variant) => art.cladding.walls[variant].mesh.clone(),
            Self::Corner(variant) => art.cladding.corners[variant].mesh.clone(),
            Self::Floor(variant) => art.cladding.floors[variant].mesh.clone(),
            Self::Step(variant) => art.cladding.steps[variant].mesh.clone(),
            Self::Frame(variant, size) => {
                art.cladding.doorways[variant].mesh.stretched(size.opening().extend(1.0))
            }
            Self::Leaf(variant, size, count, is_locked) => {
                let ((all, has_padlock), width) =
                    (leaves_of(art, is_locked), size.half_opening() * 2.0 / count as f32);
                let mut mesh = all[variant][count - 1].stretched(Vec3::new(width, size.opening().y, 1.0));
                if has_padlock {
                    padlock(&mut mesh, width, count);
                    mesh.source.iter_mut().for_each(|source| source.shape = !source.shape);
                    mesh.name.insert_str(0, "locked_");
                }
                mesh
            }
            Self::Gate(frame, size) => {
                let frame =
                    frame.map_or_else(|stone| size.frame(stone), |own| Self::Frame(own, size).mesh(art));
                let mut mesh = Mesh { name: "outer_gate".to_owned(), ..frame };
                mesh.source.iter_mut().for_each(|source| source.shape = !source.shape);
                for way in [1.0, -1.0] {
                    let leaf = match art.leaves[0].is_empty() {
                        true => size.leaf(2, Fastening::Latch),
                        false => Self::Leaf(0, size, 2, false).mesh(art),
                    };
                    mesh.absorb(moved(leaf, way, Vec3::X * -way * size.half_opening()));
                }
                mesh
            }
        }
    }
}
