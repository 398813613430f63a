//! Sorts all that is painted by where it lies, so that each tile looks only at its own.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{Affine3A, DVec2, Vec2, Vec3, Vec3Swizzles};

use super::glow::Glows;
use super::looks::{Noise, Swatch, Texture};
use super::raster::Window;
use super::rims::Rims;
use super::{Pixel, bounds, encoded};
use crate::base::geom::{Bounds, Buckets, Point, centroid, edges, metres};
use crate::export::vtt::BattleMap;
use crate::stages::model::{Layer, Mesh, Part, Role, Vertex};
use crate::stages::sketch::Ground;
use crate::theme::texture::{MaterialId, Surface};

/// The most triangles in a piece, and the width in metres at which it takes no more.
const PIECE: (usize, f32) = (64, 8.0);
/// A door's leaf is drawn this many times as thick as it is, or it would be a hairline.
const LEAF_SWELL: f32 = 3.0;
/// What is higher than this in a door's frame is its arch, which would hide the door, in metres.
const UNDER_ARCH: f32 = 2.0;
/// How deep a pit looks in metres, and how wide its bottom as a share of its top.
const SHAFT: (f32, f64) = (5.0, 0.45);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sort {
    /// Its own shading is left out, because that has no wall where a secret door is.
    Floor,
    Thing,
    /// The side of a pit.
    Shaft,
    /// It is painted over the walls.
    Frame,
    Flame,
    Water,
}

/// Some triangles that lie near each other.
pub(super) struct Cluster<'a> {
    part: &'a Part,
    triangles: Range<usize>,
    place: Affine3A,
    pub sort: Sort,
}

impl Cluster<'_> {
    pub fn material(&self) -> MaterialId {
        self.part.material
    }

    fn corners(&self, triangle: usize) -> [&Vertex; 3] {
        std::array::from_fn(|corner| &self.part.vertices[self.part.indices[triangle * 3 + corner] as usize])
    }

    /// Where a triangle's corners are, if it can be seen from above.
    fn seen(&self, triangle: usize) -> Option<[Vec3; 3]> {
        let own = self.corners(triangle).map(|corner| corner.position);
        let is_arch = self.sort == Sort::Frame && own.iter().all(|corner| corner.y > UNDER_ARCH);
        let [a, b, c] = own.map(|corner| self.place.transform_point3(corner));
        ((b - a).cross(c - a).y > 1e-6 && !is_arch).then_some([a, b, c])
    }

    /// Those that are seen, and whose outlines it `wants`.
    pub fn triangles(&self, wants: impl Fn([Vec2; 3]) -> bool) -> impl Iterator<Item = [Vertex; 3]> {
        let placed = |(triangle, positions): (usize, [Vec3; 3])| {
            let own = self.corners(triangle);
            std::array::from_fn(|corner| Vertex {
                position: positions[corner],
                normal: self.place.transform_vector3(own[corner].normal).normalize_or(Vec3::Y),
                tangent: self.place.transform_vector3(own[corner].tangent),
                ..*own[corner]
            })
        };
        self.triangles
            .clone()
            .filter_map(|triangle| Some((triangle, self.seen(triangle)?)))
            .filter(move |(_, corners)| wants(corners.map(Vec3::xz)))
            .map(placed)
    }
}

pub(super) struct Diorama<'a> {
    pub map: &'a BattleMap<'a>,
    /// Pixels to a metre.
    pub scale: f32,
    pieces: Vec<Cluster<'a>>,
    buckets: Buckets,
    pub looks: BTreeMap<MaterialId, Swatch<'a>>,
    pub rock: Texture,
    /// Its texels as they are written.
    pub bare_rock: Vec<Pixel>,
    pub noise: Noise,
    pub rims: Rims,
    pub glows: Glows,
}

impl BattleMap<'_> {
    /// Where a place in the world is in the picture.
    pub(super) fn place(&self, world: DVec2) -> Vec2 {
        (world - self.grid.corner).as_vec2()
    }
}

/// From straight above a shaft has no sides, so each pit gets a funnel in its place.
pub(super) fn shafts(map: &BattleMap) -> Mesh {
    let (plan, mut mesh) = (map.sheet.plan, Mesh::new("shafts"));
    let is_open = |&sector: &usize| {
        plan.sectors[sector].ground == Ground::Pit && !map.sheet.dungeon.contents.has_lid(plan, sector)
    };
    for pit in map.sheet.sectors().filter(is_open) {
        let theme = map.sheet.dungeon.contents.spaces[plan.sectors[pit].space].theme;
        let (middle, floor) = (centroid(plan.outline(pit)), metres(plan.sectors[pit].floor) as f32);
        let lifted = |at: DVec2, height: f32| at.as_vec2().extend(height).xzy();
        let top = |corner: Point| lifted(corner.metres(), floor - 0.15);
        let bottom = |corner: Point| lifted(middle.lerp(corner.metres(), SHAFT.1), floor - SHAFT.0);
        for (a, b) in edges(plan.outline(pit)) {
            let side = [top(b), top(a), bottom(a), bottom(b)];
            mesh.part(MaterialId::of(theme, Surface::Wall), Layer::Low).face(&side);
        }
    }
    mesh
}

impl<'a> Diorama<'a> {
    pub fn new(map: &'a BattleMap<'a>, shafts: &'a Mesh) -> Self {
        let (dungeon, scale) = (map.sheet.dungeon, map.grid.pixels_to_a_metre());
        let (theme, rims) = (dungeon.contents.spaces[map.sheet.level.spaces.start].theme, Rims::new(map));
        let rock = Texture::rock(&dungeon.library()[MaterialId::of(theme, Surface::Hewn)], scale);
        let mut scene = Self {
            map,
            scale,
            pieces: Vec::new(),
            buckets: Buckets::default(),
            looks: BTreeMap::new(),
            bare_rock: rock.texels.iter().copied().map(encoded).collect(),
            rock,
            noise: Noise::new(dungeon.recipe.root_seed().child("battle map")),
            glows: Glows::new(map, &rims),
            rims,
        };
        let corner = map.grid.corner.extend(metres(map.sheet.level.elevation)).xzy();
        let shift = Affine3A::from_translation(-corner.as_vec3());
        dungeon
            .model
            .meshes
            .make(map.things.nodes.iter().filter_map(|&(node, _)| dungeon.model.nodes[node].mesh));
        for &(node, place) in &map.things.nodes {
            let node = &dungeon.model.nodes[node];
            let Some(mesh) = node.mesh.map(|mesh| &dungeon.model.meshes[mesh]) else { continue };
            let swell = if matches!(node.role, Role::Leaf { .. }) { LEAF_SWELL } else { 1.0 };
            let place = shift * place * Affine3A::from_scale(Vec3::ONE.with_z(swell));
            for part in &mesh.parts {
                sort_of(node.role, part).into_iter().for_each(|sort| scene.add(part, place, sort));
            }
        }
        shafts.parts.iter().for_each(|part| scene.add(part, shift, Sort::Shaft));
        for id in scene.pieces.iter().map(Cluster::material).chain(scene.rims.materials()) {
            scene.looks.entry(id).or_insert_with(|| Swatch::new(&dungeon.library()[id], scale));
        }
        scene.rims.all.iter_mut().for_each(|rim| rim.colour = scene.looks[&rim.stone].colour);
        scene
    }

    /// For each sample, whether a sector shows there.
    pub fn floor_in(&self, window: Window) -> Vec<bool> {
        let (map, corner, area) = (self.map, Point::near(self.map.grid.corner), window.bounds());
        let sectors = map.sheet.plan.sectors_near(Bounds { min: area.min + corner, max: area.max + corner });
        let mut is_floor = window.filled(false);
        for sector in sectors.filter(|&sector| map.sheet.shows(sector) && !map.secrets.hides(sector)) {
            let corners =
                Vec::from_iter(map.sheet.plan.outline(sector).iter().map(|at| map.place(at.metres())));
            window.visit_spans(&corners, |span, _| is_floor[span].fill(true));
        }
        is_floor
    }

    fn add(&mut self, part: &'a Part, place: Affine3A, sort: Sort) {
        let (count, mut first) = (part.indices.len() / 3, 0);
        while first < count {
            let mut piece = Cluster { part, triangles: first..first, place, sort };
            let (mut min, mut max, mut seen) = (Vec2::MAX, Vec2::MIN, 0);
            while first < count && seen < PIECE.0 {
                if let Some([a, b, c]) = piece.seen(first).map(|corners| corners.map(Vec3::xz)) {
                    let grown = (min.min(a).min(b).min(c), max.max(a).max(b).max(c));
                    if seen > 0 && (grown.1 - grown.0).max_element() > PIECE.1 {
                        break;
                    }
                    ((min, max), seen) = (grown, seen + 1);
                }
                first += 1;
            }
            piece.triangles.end = first;
            if seen > 0 {
                self.buckets.push(bounds([min, max]));
                self.pieces.push(piece);
            }
        }
    }

    /// In one order for every tile, so that tiles agree on which of two at one height shows.
    pub fn pieces_in(&self, area: Bounds) -> impl Iterator<Item = &Cluster<'a>> {
        let mut found: Vec<usize> = self.buckets.meeting(area).collect();
        found.sort_unstable();
        found.into_iter().map(|index| &self.pieces[index])
    }
}

/// Walls and their tops are left out: they are painted from the plan, to be in register with it.
fn sort_of(role: Role, part: &Part) -> Option<Sort> {
    match (role, role.layer_of(part)) {
        // Players are not shown where a key lies.
        (_, Layer::High) | (Role::Shell(_) | Role::Bay(_), Layer::Cap) | (Role::Marker(_), _) => None,
        _ if part.material == MaterialId::BEAM => None,
        _ if part.material == MaterialId::WATER => Some(Sort::Water),
        _ if part.material == MaterialId::FLAME => Some(Sort::Flame),
        (Role::Shell(_) | Role::Bay(_) | Role::Lid | Role::Cladding { .. }, _) => Some(Sort::Floor),
        (Role::Frame(_) | Role::Gate, _) => Some(Sort::Frame),
        _ => Some(Sort::Thing),
    }
}
