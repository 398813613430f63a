//! Makes props, torches and keys of the user's models.

use glam::{DVec2, Vec3, Vec3Swizzles};

use super::keys::{LightKeys, Perch, PropKeys};
use super::shelf::{Blank, Heading, Shelf};
use crate::base::error::Result;
use crate::base::geom::box_around;
use crate::theme::mesh::{Layer, Mesh};
use crate::theme::props::{self, Bulk, COLUMN_RADIUS, OFF_WALL, PropId, PropKind};

/// Up to these heights a prop lies flat, is stepped over, and stays under a torch, in metres.
const HEIGHTS: [(f32, Bulk); 3] = [(0.06, Bulk::Flat), (0.3, Bulk::Low), (1.35, Bulk::Solid)];
/// What is flat lies this far over the floor, so that it does not flicker against it.
const FLOATING: f32 = 0.012;
/// How far the back of what hangs is from its wall, in metres.
const OFF_ITS_WALL: f32 = 0.04;
/// The most that a torch and a key measure, in metres.
const TORCH: Vec3 = Vec3::new(0.44, 0.9, 0.37);
const KEY: f32 = 0.6;
/// How far over the floor a torch starts, which is over all props that may stand under it, in metres.
const TORCH_FOOT: f32 = 1.46;
/// A prop gets a note if its longest side is outside of these, in metres.
const SIDES: [f32; 2] = [0.05, 9.0];
/// The widest pillar, in metres from its middle.
const THICKEST: f64 = 0.7;

fn named(mesh: Mesh, name: &str) -> Mesh {
    Mesh { name: format!("{name}_model"), ..mesh }
}

/// Where a fire on top of it starts.
fn top(mesh: &Mesh) -> Vec3 {
    let [min, max] = mesh.corners();
    let rim =
        mesh.vertices().map(|vertex| vertex.position).filter(|at| at.y >= max.y - (max.y - min.y) * 0.12);
    let [low, high] = box_around(rim);
    low.midpoint(high)
}

/// Half the sides of a box and how far the meshes reach beyond it. What is about round gets a circle.
fn footprint(meshes: &[Mesh]) -> (DVec2, f64) {
    let places = || meshes.iter().flat_map(Mesh::vertices).map(|vertex| vertex.position.xz().as_dvec2());
    let half = places().fold(DVec2::splat(0.02), |half, at| half.max(at.abs()));
    let radius = places().map(DVec2::length).fold(0.02, f64::max);
    let whole = |length: f64| (length * 100.0).ceil() / 100.0;
    if radius < half.min_element() * 1.15 { (DVec2::ZERO, whole(radius)) } else { (half.map(whole), 0.0) }
}

impl Shelf<'_> {
    fn glows(&self, mesh: &Mesh) -> bool {
        mesh.parts
            .iter()
            .filter_map(|part| part.material.among(&self.materials))
            .any(|it| it.emissive != [0.0; 3])
    }

    /// Shrinks each that is larger than `most`. That gets a note if the theme set its scale, or is far off.
    fn within(&mut self, heading: Heading, keys: &PropKeys, most: Vec3) -> Result<Vec<Mesh>> {
        let blanks = self.variants(heading, &keys.piece())?;
        let fit = |blank: Blank| {
            let times = (blank.whole.size() / most).max_element();
            if !(0.05..=if keys.scale.is_some() { 1.0 } else { 3.0 }).contains(&times) {
                self.misfit(heading, &keys.piece(), &blank, (times * 1.1).max(1e-6));
            }
            named(blank.whole.stood().scaled(Vec3::splat(times.max(1.0).recip())), heading.keys[1])
        };
        Ok(blanks.into_iter().map(fit).collect())
    }

    /// Each as [`props::torch`] has it.
    pub(super) fn torches(&mut self, heading: Heading, keys: &PropKeys) -> Result<Vec<Mesh>> {
        let all = self.within(heading, keys, TORCH)?;
        let hang = |mesh: Mesh| {
            let size = mesh.size();
            let mut mesh = mesh.shifted(Vec3::new(0.0, (1.95 - size.y).max(TORCH_FOOT), size.z / 2.0 + 0.02));
            let fire = keys.flame.unwrap_or(!self.glows(&mesh)).then(|| props::fire(top(&mesh), 0.3));
            mesh.absorb(props::peg(&mesh, 0.2));
            mesh.absorb(fire.unwrap_or_default());
            mesh
        };
        Ok(all.into_iter().map(hang).collect())
    }

    /// Each floats where a hand would take it.
    pub(super) fn keys(&mut self, heading: Heading, keys: &PropKeys) -> Result<Vec<Mesh>> {
        Ok(self
            .within(heading, keys, Vec3::splat(KEY))?
            .into_iter()
            .map(|mesh| mesh.shifted(Vec3::Y))
            .collect())
    }

    /// `like` is the shipped prop that it replaces.
    pub(super) fn prop(
        &mut self,
        heading: Heading,
        keys: &PropKeys,
        id: PropId,
        like: Option<&PropKind>,
    ) -> Result<PropKind> {
        let (name, blanks) = (heading.keys[1], self.variants(heading, &keys.piece())?);
        let is_pillar = like.is_some_and(|like| like.id.is_pillar());
        for blank in blanks.iter().filter(|_| !is_pillar) {
            let (side, usual) =
                (blank.whole.size().max_element(), like.map_or(1.5, |like| like.mesh.size().max_element()));
            if !(SIDES[0]..=SIDES[1]).contains(&side)
                || like.is_some() && !(0.1..=4.0).contains(&(side / usual))
            {
                self.misfit(heading, &keys.piece(), blank, (side / usual).max(1e-6));
            }
        }
        let is_fire = like.is_some_and(|like| like.light.is_some() && like.id != PropId::GLOWSTONES);
        let lit = |blank: Blank| {
            let mut mesh = named(blank.whole.stood(), name);
            let fire =
                keys.flame.unwrap_or(is_fire && !self.glows(&mesh)).then(|| props::fire(top(&mesh), 0.4));
            mesh.absorb(fire.unwrap_or_default());
            mesh
        };
        let mut meshes = Vec::from_iter(blanks.into_iter().map(lit));
        let (mut footprint, mut height) =
            (footprint(&meshes), meshes.iter().map(|it| it.size().y).fold(0.0, f32::max));
        let by_height =
            HEIGHTS.into_iter().find(|&(most, _)| height <= most).map_or(Bulk::Tall, |(_, bulk)| bulk);
        let bulk = match (keys.place, like.map(|like| like.bulk)) {
            (Some(Perch::Hung), _) | (None, Some(Bulk::Hung)) => Bulk::Hung,
            (Some(Perch::Ceiling), _) => Bulk::Overhead,
            (_, Some(Bulk::Flat)) if height <= HEIGHTS[1].0 => Bulk::Flat,
            _ if is_pillar => Bulk::Tall,
            _ => by_height,
        };
        let (mut lowest, reach) = (0.0, footprint.0.length() + footprint.1);
        if bulk == Bulk::Hung {
            // Its middle is a little over the eye.
            lowest = (1.9 - height / 2.0).max(0.3);
            footprint = (footprint.0 + footprint.1, 0.0);
        } else if is_pillar {
            footprint = (DVec2::ZERO, reach.clamp(COLUMN_RADIUS / 2.0, THICKEST));
        }
        for mesh in &mut meshes {
            let back = OFF_ITS_WALL - mesh.corners()[0].z - (footprint.0.y + OFF_WALL + 0.01) as f32;
            *mesh = match bulk {
                // One metre high, and one from its middle.
                _ if is_pillar => mesh
                    .clone()
                    .scaled(Vec3::new(reach as f32, mesh.size().y.max(1e-6), reach as f32).recip()),
                // All variants hang from one height.
                Bulk::Overhead => mesh.clone().shifted(Vec3::Y * (height - mesh.size().y)),
                Bulk::Flat => mesh.clone().shifted(Vec3::Y * FLOATING),
                Bulk::Hung => mesh.clone().shifted(Vec3::new(0.0, lowest, back)),
                _ => mesh.clone(),
            };

            if bulk == Bulk::Hung {
                mesh.absorb(props::peg(mesh, 0.3));
                *mesh = mesh.clone().layered();
            }
            mesh.parts
                .iter_mut()
                .filter(|_| bulk == Bulk::Overhead)
                .for_each(|part| part.layer = Layer::High);
        }
        let glow = keys.light.or(like.and_then(|like| like.light).map(|_| LightKeys::default()));
        let glow = glow.filter(|glow| glow.strength != Some(0.0));
        let usual = if bulk == Bulk::Overhead { -0.2 } else { height + 0.15 };
        let light = glow.map(|glow| Vec3::Y * (lowest + glow.height.map_or(usual, |own| own as f32)));
        height = meshes.iter().map(|mesh| mesh.corners()[1].y).fold(0.0, f32::max);
        let glow = glow.map_or((None, None), |glow| (glow.colour, glow.strength));
        let like = like.map_or(id, |like| like.id);
        Ok(PropKind { id, like, bulk, footprint, height, light, glow, ..PropKind::of_models(name, meshes) })
    }
}
