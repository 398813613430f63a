//! The pieces that clad a theme's shell.

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

use super::entries::Surround;
use super::keys::{Facing, KitKeys, MODEL, PieceKeys};
use super::likeness::{Semblance, mean};
use super::pieces::{self, Judged};
use super::shelf::{Blank, Heading, Shelf};
use crate::base::error::{Error, Result};
use crate::base::files::typed::TomlFile;
use crate::theme::mesh::Mesh;
use crate::theme::scan::Scan;

/// A piece is placed thousands of times.
pub(super) const MOST_TRIANGLES: usize = 20_000;
/// The least and the most that a piece may measure, and what suits a wall's height and a floor's width, in metres.
const SIZES: [f32; 2] = [0.45, 12.0];
const USUAL_WALL: f32 = 4.0;
const USUAL_FLOOR: f32 = 2.0;

#[derive(Clone, Debug)]
pub(crate) struct KitPiece {
    pub mesh: Mesh,
    /// How far it reaches along each axis, in metres.
    pub size: Vec3,
}

/// Each list holds variants, and may be empty.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cladding {
    /// The first gives the height of all.
    pub walls: Vec<KitPiece>,
    pub corners: Vec<KitPiece>,
    /// The first gives the size of all.
    pub floors: Vec<KitPiece>,
    pub steps: Vec<KitPiece>,
    pub doorways: Vec<Surround>,
}

/// A kit, and what follows from it.
#[derive(Default)]
pub(super) struct KitParts {
    pub cladding: Cladding,
    /// Of its first wall and its first floor.
    pub likenesses: [Option<Semblance>; 2],
    /// Those that its doorways hold.
    pub leaves: Vec<Mesh>,
}

impl Cladding {
    /// The size of a floor's piece.
    pub fn tile(&self) -> Option<Vec2> {
        self.floors.first().map(|floor| floor.size.xz())
    }

    pub(super) fn meshes(&mut self) -> impl Iterator<Item = &mut Mesh> {
        let panels =
            [&mut self.walls, &mut self.corners, &mut self.floors, &mut self.steps].into_iter().flatten();
        panels.map(|panel| &mut panel.mesh).chain(self.doorways.iter_mut().map(|doorway| &mut doorway.mesh))
    }
}

/// How one kind of piece is made.
struct Craft {
    name: &'static str,
    /// Tells its facing, if the theme does not.
    facing: fn(&Mesh) -> Facing,
    /// How many times as large as would suit it a model of this size is, if it cannot be used so.
    misfit: fn(Vec3) -> Option<f32>,
}

fn upright(size: Vec3) -> Option<f32> {
    (size.x.min(size.y) < SIZES[0] || size.x.max(size.y) > SIZES[1]).then_some(size.y / USUAL_WALL)
}

fn level(size: Vec3) -> Option<f32> {
    (size.x.min(size.z) < SIZES[0] || size.x.max(size.z) > SIZES[1]).then_some(size.x / USUAL_FLOOR)
}

impl Shelf<'_> {
    fn pieces<T>(
        &mut self,
        (source, keys): (&TomlFile, &Option<PieceKeys>),
        craft: Craft,
        mut fit: impl FnMut(&Self, Blank) -> Judged<T>,
    ) -> Result<Vec<T>> {
        let (Some(keys), mut all) = (keys, Vec::new()) else { return Ok(Vec::new()) };
        let heading = Heading { source, keys: ["kit", craft.name] };
        for blank in self.variants(heading, keys)? {
            let place = self.file.place_of(&blank.path);
            let refuse = |why: &str| heading.refuse(MODEL, Error::input(why).in_file(&place));
            if blank.whole.triangle_count() > MOST_TRIANGLES {
                return Err(refuse(&format!(
                    "has more than the limit of {MOST_TRIANGLES} triangles for a piece of a kit"
                )));
            }
            let facing = if keys.facing.is_some() { Facing::South } else { (craft.facing)(&blank.whole) };
            let blank = blank.posed(facing.turn());
            match (craft.misfit)(blank.whole.size()) {
                Some(times) => self.misfit(heading, keys, &blank, times.max(1e-6)),
                None => all.push(fit(self, blank).map_err(refuse)?),
            }
        }
        Ok(all)
    }

    pub(super) fn kit(&mut self, source: &TomlFile, keys: &KitKeys) -> Result<KitParts> {
        let panel = |name: &str, mesh: Mesh, size: Vec3| KitPiece {
            mesh: Mesh { name: format!("kit_{name}"), ..mesh },
            size,
        };
        let (mut likenesses, mut leaves) = ([None, None], Vec::new());
        let craft = Craft { name: "wall", facing: pieces::broadside, misfit: upright };
        let walls = self.pieces((source, &keys.wall), craft, |shelf, Blank { whole, .. }| {
            likenesses[0].get_or_insert_with(|| Semblance::of(whole.clone(), &shelf.materials));
            let size = whole.size();
            Ok(panel("wall", pieces::wall(whole)?.layered(), size))
        })?;
        let craft = Craft { name: "corner", facing: pieces::corner_facing, misfit: upright };
        let corners = self.pieces((source, &keys.corner), craft, |_, Blank { whole, .. }| {
            let (height, mesh) = (whole.size().y, pieces::corner(whole)?);
            let size = mesh.corners()[1].with_y(height);
            Ok(panel("corner", mesh.layered(), size))
        })?;
        let craft = Craft { name: "floor", facing: |_| Facing::South, misfit: level };
        let floors = self.pieces((source, &keys.floor), craft, |shelf, Blank { whole, .. }| {
            likenesses[1].get_or_insert_with(|| Semblance::of(pieces::from_above(&whole), &shelf.materials));
            let size = whole.size();
            Ok(panel("floor", pieces::floor(whole)?, size))
        })?;
        let craft = Craft { name: "stairs", facing: pieces::downwards, misfit: |_| None };
        let steps = self.pieces((source, &keys.stairs), craft, |_, Blank { whole, .. }| {
            Ok(panel("step", pieces::step(whole)?, pieces::STEP))
        })?;
        let craft = Craft { name: "doorway", facing: pieces::broadside, misfit: |_| None };
        let doorways = self.pieces((source, &keys.doorway), craft, |shelf, blank| {
            let [frame, leaf] = blank.frame_and_leaf.unwrap_or([blank.whole, Mesh::default()]);
            leaves.extend((!leaf.parts.is_empty()).then_some(leaf));
            let colour = mean(&Scan::of(&frame, UVec2::splat(32)), &shelf.materials);
            Surround::new(Mesh { name: "kit_doorway".to_owned(), ..frame }, colour)
        })?;
        if walls.is_empty() && !corners.is_empty() {
            self.notes.push("kit.corner is not used, since there is no kit.wall for it to join".to_owned());
        }
        Ok(KitParts { cladding: Cladding { walls, corners, floors, steps, doorways }, likenesses, leaves })
    }
}
