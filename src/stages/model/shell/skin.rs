//! Turns a roof into triangles. Each triangle of its sheet is a piece of a cylinder: it is cut along
//! the courses and unrolled, so masonry runs along the walls and does not stretch.

use std::ops::Range;

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};

use super::form::Form;
use super::paint::CORNER;
use super::peg::Peg;
use super::roof::Roof;
use super::sheet::Provenance;
use super::{extend_mapped, lift};
use crate::base::geom::Point;
use crate::stages::model::{Layer, Mesh, Part, Vertex};
use crate::theme::Ceiling;
use crate::theme::texture::{SPAN, Surface};

/// A dome with this many points on its rim shows no facets.
const SMOOTH_DOME: usize = 11;
/// How far the texture of rough rock is let out at the rim, where it is steep, in metres.
const SLACK: f32 = 0.4;

struct Skin<'a> {
    roof: &'a Roof,
    /// The roof's own, and then those on the edges of its sheet.
    pegs: Vec<Peg>,
    /// For each half-edge, the pegs between its ends, from low to high.
    between: Vec<Range<usize>>,
}

pub(super) fn cover(form: &Form, roof: &Roof, mesh: &mut Mesh) {
    let part = mesh.part(form.styles[roof.space].material(Surface::Ceiling), Layer::High);
    let sectors = form.plan.spaces[roof.space].sectors.clone();
    for sector in sectors.filter(|&sector| !form.is_roofed(sector) && !form.is_under_pit(sector)) {
        let outline = form.plan.outline(sector);
        let corners = outline.iter().map(|corner| lift(corner.metres(), form.tops[sector]));
        // Doorways and treads have four corners.
        part.flat(corners, [[0, 1, 2], [0, 2, 3]], -Vec3::Y);
    }
    let skin = Skin::new(form, roof);
    if roof.kind == Ceiling::Rough { skin.rock(form, part) } else { skin.masonry(form, part) }
}

impl<'a> Skin<'a> {
    fn new(form: &Form, roof: &'a Roof) -> Self {
        let (net, nodes) = (&roof.sheet.net, &roof.sheet.nodes);
        let mut pegs = Vec::with_capacity(roof.pegs.len() + net.edge_count() * 3 / 2);
        pegs.extend(&roof.pegs);
        let mut between = vec![0..0; net.edge_count()];
        for edge in (0..net.edge_count()).filter(|_| roof.kind != Ceiling::Flat) {
            let ([a, b, _], first) = (net.corners(edge), pegs.len());
            let [low, high] = if roof.pegs[a].share < roof.pegs[b].share { [a, b] } else { [b, a] };
            let is_rough = match (net.twin(edge), nodes[high].origin) {
                (Some(twin), _) if twin < edge => {
                    between[edge] = between[twin].clone();
                    continue;
                }
                (None, Provenance::Station(border)) => form.ends_rough(border),
                // Too short to have a station, and so to need courses.
                (None, _) => continue,
                _ => roof.kind == Ceiling::Rough,
            };
            pegs.extend(roof.pegs[low].towards(roof.pegs[high], is_rough));
            between[edge] = first..pegs.len();
        }
        Self { roof, pegs, between }
    }

    /// Calls `add` with the pegs of each piece of a triangle of the sheet.
    fn pieces(&self, triangle: usize, mut add: impl FnMut([usize; 3])) {
        let corners = self.roof.sheet.net.corners(triangle * 3);
        let mut order = [0, 1, 2];
        for at in [0, 1, 0] {
            if self.pegs[corners[order[at]]].share > self.pegs[corners[order[at + 1]]].share {
                order.swap(at, at + 1);
            }
        }
        let on =
            |a: usize, b: usize| self.between[triangle * 3 + if (a + 1) % 3 == b { a } else { b }].clone();
        let is_mirrored = (order[0] + 1) % 3 != order[1];
        let mut add = |[a, b, c]: [usize; 3]| add(if is_mirrored { [a, c, b] } else { [a, b, c] });
        let [low, middle, high] = order.map(|corner| corners[corner]);
        let (mut long, lower, upper) =
            (on(order[0], order[2]), on(order[0], order[1]), on(order[1], order[2]));
        let Some(mut left) = long.next() else {
            let pivot = lower.fold(low, |last, next| {
                add([last, next, high]);
                next
            });
            upper.chain([high]).fold(middle, |last, next| {
                add([pivot, last, next]);
                next
            });
            return;
        };
        let mut bent = lower.chain([middle]).chain(upper).peekable();
        let mut right = bent.next().unwrap_or(middle);
        add([low, right, left]);
        loop {
            let is_due =
                |&next: &usize| long.is_empty() || self.pegs[next].share <= self.pegs[long.start].share;
            if let Some(next) = bent.next_if(is_due) {
                add([left, right, next]);
                right = next;
            } else if let Some(next) = long.next() {
                add([left, right, next]);
                left = next;
            } else {
                return add([left, right, high]);
            }
        }
    }

    /// Each peg on an edge adds a piece on either side of it.
    fn most_indices(&self) -> usize {
        self.roof.sheet.net.edge_count() + 6 * (self.pegs.len() - self.roof.pegs.len())
    }

    /// How the share grows over a triangle of the sheet, for each metre.
    fn slope(&self, triangle: usize) -> DVec2 {
        let [a, b, c] = self.roof.sheet.net.corners(triangle * 3).map(|corner| self.pegs[corner]);
        let (u, v) = (b.at - a.at, c.at - a.at);
        let slope = (u.perp() * (c.share - a.share) - v.perp() * (b.share - a.share)) / u.perp_dot(v);
        if self.roof.kind == Ceiling::Flat || !slope.is_finite() { DVec2::ZERO } else { slope }
    }

    /// Triangles that slope alike share their vertices and their piece of the texture.
    fn masonry(&self, form: &Form, part: &mut Part) {
        let net = &self.roof.sheet.net;
        let slopes: Vec<DVec2> = (0..net.edge_count() / 3).map(|triangle| self.slope(triangle)).collect();
        let rise = self.roof.pegs.iter().map(|peg| peg.rise).fold(0.0, f64::max) / 1000.0;
        let (mut is_done, mut waiting) = (vec![false; slopes.len()], Vec::with_capacity(32));
        // For each peg, its newest vertex, counted from 1.
        let (mut made, mut corners) = (vec![0; self.pegs.len()], Vec::with_capacity(128));
        // The peg and the cylinder of each vertex. Vertices are large, so they are made last, when their
        // number is known.
        let mut cylinders = Vec::with_capacity(slopes.len());
        let (mut sources, base) = (Vec::with_capacity(self.pegs.len() * 3), part.vertices.len() as u32);
        part.indices.reserve(self.most_indices());
        for (seed, &slope) in slopes.iter().enumerate() {
            if std::mem::replace(&mut is_done[seed], true) {
                continue;
            }
            let first = sources.len() as u32;
            waiting.push(seed);
            while let Some(triangle) = waiting.pop() {
                self.pieces(triangle, |piece| corners.extend_from_slice(&piece));
                for other in (0..3).filter_map(|side| net.twin(triangle * 3 + side)).map(|twin| twin / 3) {
                    if !is_done[other]
                        && slopes[other].distance_squared(slope) <= 0.04 * slope.length_squared()
                    {
                        is_done[other] = true;
                        waiting.push(other);
                    }
                }
            }
            for &peg in &corners {
                if made[peg] <= first {
                    sources.push((peg as u32, cylinders.len() as u32));
                    made[peg] = sources.len() as u32;
                }
            }
            part.indices.extend(corners.drain(..).map(|peg| base + made[peg] - 1));
            let width = slope.length_recip();
            cylinders.push((slope * width, Vec2::new(width as f32, rise as f32)));
        }
        // Creases add a few more.
        part.vertices.reserve(sources.len() * 9 / 8);
        let mut levels = Vec::new();
        extend_mapped(&mut levels, &self.pegs, |peg| self.level(form, peg));
        extend_mapped(&mut part.vertices, &sources, |&(peg, cylinder)| {
            let (peg, (inward, size)) = (peg as usize, cylinders[cylinder as usize]);
            self.unrolled(levels[peg], &self.pegs[peg], inward, size)
        });
    }

    /// The position and colour of a peg.
    fn level(&self, form: &Form, peg: &Peg) -> [Vec3; 2] {
        let light = CORNER + 0.15 + (0.85 - CORNER) * peg.lifted() as f32;
        [peg.position(self.roof.spring), form.paint.stain(peg.at) * light]
    }

    /// Its vertex on a cylinder that climbs towards `inward`, if anywhere, with the half-axes `size`.
    #[inline]
    fn unrolled(&self, [position, colour]: [Vec3; 2], peg: &Peg, inward: DVec2, size: Vec2) -> Vertex {
        let uv = Vec2::new(position.x, -position.z) / SPAN;
        let vertex = Vertex { position, normal: -Vec3::Y, tangent: Vec3::X, uv, colour };
        if !inward.is_finite() {
            return vertex;
        }
        let (share, lifted) = (peg.share as f32, peg.lifted() as f32);
        // The chord, and what the arc adds to it.
        let arc = (size * Vec2::new(share, lifted)).length() * (1.0 + 0.11 * share);
        let uv = Vec2::new(peg.at.perp_dot(inward) as f32, -arc) / SPAN;
        let apex = self.roof.apex.filter(|&apex| apex >= SMOOTH_DOME);
        let inward = apex.map_or(inward, |apex| (self.pegs[apex].at - peg.at).normalize_or(inward)).as_vec2();
        let level = inward * (1.0 - share) * size.y;
        let normal = Vec3::new(level.x, -lifted * size.x, level.y).normalize_or(-Vec3::Y);
        Vertex { normal, tangent: Vec3::new(inward.y, 0.0, -inward.x), uv, ..vertex }
    }

    /// One smooth surface.
    fn rock(&self, form: &Form, part: &mut Part) {
        let positions: Vec<Vec3> = self.pegs.iter().map(|peg| peg.position(self.roof.spring)).collect();
        part.indices.reserve(self.most_indices());
        let (mut normals, first) = (vec![Vec3::ZERO; positions.len()], part.vertices.len());
        for triangle in 0..self.roof.sheet.net.edge_count() / 3 {
            self.pieces(triangle, |piece| {
                let [a, b, c] = piece.map(|peg| positions[peg]);
                piece.iter().for_each(|&peg| normals[peg] += (b - a).cross(c - a));
                part.indices.extend(piece.map(|peg| (first + peg) as u32));
            });
        }
        part.vertices.extend(self.pegs.iter().zip(positions).zip(normals).map(
            |((peg, position), normal)| {
                let normal = normal.normalize_or(-Vec3::Y);
                let at = position.xz() - normal.xz() * if peg.share == 0.0 { SLACK } else { 0.0 };
                let tangent = Vec3::new(-normal.y, normal.x, 0.0).normalize_or(Vec3::X);
                Vertex {
                    position,
                    normal,
                    tangent,
                    uv: Vec2::new(at.x, -at.y) / SPAN,
                    colour: form.paint.stain(peg.at)
                        * (0.8 + 0.2 * form.paint.grains(Point::near(peg.at), 0)[1] as f32),
                }
            },
        ));
    }
}
