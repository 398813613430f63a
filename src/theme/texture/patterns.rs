//! What each pattern looks like at one place. Blots are kept small and faint, so that nothing
//! catches the eye each time a map repeats.

use glam::{FloatExt, Vec2, Vec3A};

use super::SPAN;
use super::grain::{NoiseSheet, bulges, chips, facets, grain, runs, turned};
use super::pieces::{Pieces, UnitSpot};
use crate::base::seed::Seed;
use crate::theme::{Colour, Finish, Pattern, Stain, StainKind};

#[derive(Clone, Copy, Default)]
pub(super) struct Texel {
    /// sRGB, from 0 to 1.
    pub colour: Vec3A,
    /// In metres.
    pub height: f32,
    pub roughness: f32,
    /// From 0 on a face to 1 in a joint or a crack.
    hollow: f32,
}

/// How the pieces of a pattern are shaped, in metres.
struct Masonry {
    /// Half the width of a joint.
    joint: f32,
    /// The width of the worn edge.
    edge: f32,
    /// From the face to the joint.
    depth: f32,
    /// How rough a face is.
    relief: f32,
    /// How much lighter one piece may be than another, as a share.
    variety: f32,
}

const BLOCKS: Masonry = Masonry { joint: 0.006, edge: 0.022, depth: 0.011, relief: 0.02, variety: 0.07 };
const BRICKS: Masonry = Masonry { joint: 0.006, edge: 0.011, depth: 0.007, relief: 0.011, variety: 0.3 };
const COBBLES: Masonry = Masonry { joint: 0.006, edge: 0.05, depth: 0.02, relief: 0.022, variety: 0.12 };

pub(super) struct Painter<'a> {
    finish: &'a Finish,
    /// Its two colours and the joint's.
    colours: [Vec3A; 3],
    pieces: Pieces,
    /// Only rock has any.
    facets: Option<NoiseSheet<Vec3A>>,
    /// Only flowstone has any.
    bulges: Option<NoiseSheet<f32>>,
    /// Keeps two surfaces of one pattern from having the same blots.
    offset: Vec2,
}

fn smooth(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) * (1.0 / (to - from))).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

fn rgb(colour: Colour) -> Vec3A {
    Vec3A::from(colour.0.map(f32::from)) * (1.0 / 255.0)
}

impl<'a> Painter<'a> {
    pub fn new(finish: &'a Finish, seed: Seed) -> Self {
        let [width, height] = finish.size;
        // Planks are courses that stand upright.
        let size = if finish.pattern == Pattern::Planks { [height, width] } else { [width, height] };
        let pieces = Pieces::new(size.into(), seed);
        let facets = (finish.pattern == Pattern::Rock).then(|| facets(pieces.counts, seed));
        let bulges = (finish.pattern == Pattern::Flowstone).then(|| bulges(pieces.counts, seed));
        let offset = Vec2::from([0, 1].map(|axis| seed.nth(axis).unit() as f32 * SPAN));
        let colours = [finish.colours[0], finish.colours[1], finish.joint].map(rgb);
        Self { finish, colours, pieces, facets, bulges, offset }
    }

    /// The surface at a place in metres.
    pub fn at(&self, at: Vec2) -> Texel {
        let own = at + self.offset;
        let wobble = Vec2::new(grain(own), grain(own + Vec2::new(1.7, 2.3)));
        let mut texel = match self.finish.pattern {
            Pattern::Blocks => self.masonry(own, self.pieces.course(at + wobble * 0.008, 1.0), BLOCKS),
            Pattern::Bricks => self.masonry(own, self.pieces.course(at + wobble * 0.006, 0.15), BRICKS),
            Pattern::Cobbles => self.masonry(own, self.pieces.cell(at + wobble * 0.025), COBBLES),
            Pattern::Planks => self.plank(at),
            Pattern::Dressed => self.dressed(own, wobble),
            Pattern::Rock => self.rock(own, wobble),
            Pattern::Flowstone => self.flowstone(own, wobble),
            Pattern::Earth => self.earth(own, wobble),
        };
        if let Some(stain) = self.finish.stain {
            texel.stain(stain, own);
        }
        Texel { height: texel.height * self.finish.relief, ..texel }
    }

    /// A texel of bare material, between the two colours by `hue` and going over to the joint's by `hollow`.
    fn texel(&self, hue: f32, light: f32, hollow: f32, height: f32) -> Texel {
        let ([one, other, joint], roughness) = (self.colours, self.finish.roughness);
        Texel {
            colour: one.lerp(other, hue.clamp(0.0, 1.0)).lerp(joint, hollow) * light,
            height,
            roughness: (roughness + (light - 1.0) * 0.7).lerp(roughness.max(0.9), hollow),
            hollow,
        }
    }

    fn masonry(&self, at: Vec2, UnitSpot { piece, from_middle, to_edge }: UnitSpot, shape: Masonry) -> Texel {
        let own = at + piece.shift * SPAN;
        let (mottle, grit) = (grain(turned(own, 2, 1)), grain(turned(at, 7, -4)));
        let (flake, chip) = (chips(own), chips(turned(own, 2, -2)));
        let bitten = smooth(0.45, 0.85, -chip.x) * smooth(-0.3, 0.4, mottle) * 0.9;
        let to_edge = to_edge + (grit * 0.12 - bitten) * shape.edge;
        let rise = 1.0 - ((to_edge - shape.joint * 0.5) / shape.edge).clamp(0.0, 1.0);
        let face = 1.0 - rise * rise;
        let hollow = 1.0 - smooth(shape.joint * 0.5, shape.joint * 1.4, to_edge);
        let pore = smooth(0.5, 0.8, grit - mottle * 0.3);
        let tone = (piece.shade - 0.5) * shape.variety + mottle * 0.075 + flake.z * 0.045 + chip.z * 0.03;
        let light = 1.0 + tone * (1.0 - hollow) + grit * 0.055 - pore * 0.09;
        let lean = from_middle.dot(piece.tilt - 0.5) * 0.03;
        let rough = (flake.x + 0.4) * (0.4 + piece.hue) + chip.x * 0.22 + mottle * 0.15;
        let height = face * (shape.depth * (0.8 + 0.5 * piece.shade) + lean + rough * shape.relief)
            + grit * 0.0005
            - pore * 0.001;
        let mut texel = self.texel(0.15 + piece.hue * 0.7 + mottle * 0.35, light, hollow, height);
        texel.hollow = 1.0 - smooth(0.0, shape.edge * 2.0, to_edge);
        texel
    }

    fn plank(&self, at: Vec2) -> Texel {
        let UnitSpot { piece, from_middle, to_edge } = self.pieces.course(Vec2::new(at.y, at.x), 0.8);
        let own = at + piece.shift * SPAN;
        // A plank is a slice through the rings of a trunk, and they wander along it.
        let drift = grain(own * Vec2::new(2.0, 0.0) + Vec2::Y * own.y);
        let rings = (from_middle.y * 22.0 + drift * 0.9 + piece.hue).rem_euclid(1.0);
        let late = smooth(0.3, 0.85, rings) - smooth(0.85, 1.0, rings);
        let (streak, fibre) = (grain(own * Vec2::new(11.0, 1.0)), grain(own * Vec2::new(37.0, 1.0)));
        let split = smooth(0.55, 0.8, fibre + streak * 0.3);
        let light = 0.97 + piece.shade * 0.14 + streak * 0.1 + fibre * 0.1 - late * 0.12;
        let hollow = (1.0 - smooth(0.002, 0.006, to_edge)).max(split * 0.45);
        let height = smooth(0.001, 0.011, to_edge) * 0.004 + fibre * 0.0006 + late * 0.0004 - split * 0.001;
        self.texel(piece.hue + streak * 0.4, light, hollow, height)
    }

    fn dressed(&self, at: Vec2, wobble: Vec2) -> Texel {
        let (mottle, grit) = (grain(turned(at, 3, 2)), grain(turned(at, 7, -4)));
        let (tooling, pore) = (chips(turned(at, 3, -1)), smooth(0.5, 0.8, grit - mottle * 0.3));
        let light = 1.0 + mottle * 0.04 + grit * 0.035 + tooling.z * 0.02;
        let height = tooling.x * 0.0035 + mottle * 0.001 + grit * 0.0003 - pore * 0.001;
        self.texel(0.5 + wobble.x * 0.35 + mottle * 0.25, light, pore * 0.25, height)
    }

    fn rock(&self, at: Vec2, wobble: Vec2) -> Texel {
        let warped = at + wobble * Vec2::new(0.05, 0.035);
        let large = self.facets.as_ref().map_or(Vec3A::ZERO, |facets| facets.at(warped));
        // Each face breaks in its own way.
        let own = warped + large.z * 0.02;
        let (middle, small) =
            (chips(turned(own, 0, 1) * Vec2::new(2.0, 1.0) + large.x * 0.1), chips(turned(own, 3, 2)));
        let (beds, grit) =
            (runs(Vec2::new(at.y + wobble.x * 0.06 + large.z * 0.03, at.x)), grain(turned(at, 5, -3)));
        let broken = smooth(-0.5, 0.5, wobble.y - large.z);
        let crack = (1.0 - smooth(0.0, 0.05, large.y)) * smooth(-0.3, 0.3, wobble.x)
            + (1.0 - smooth(0.0, 0.09, middle.y)) * broken * broken * 0.45;
        let light = 1.0 + large.z * 0.1 + middle.z * 0.09 + small.z * 0.07 + grit * 0.08 + beds * 0.05;
        let height = large.x * self.pieces.size.min_element() * 0.3
            + middle.x * (0.014 + 0.026 * broken)
            + small.x * 0.008
            + beds * 0.003
            + grit * 0.001
            - crack * 0.004;
        self.texel(0.5 + beds * 0.35 + large.z * 0.35, light, crack.min(1.0) * 0.6, height)
    }

    fn flowstone(&self, at: Vec2, wobble: Vec2) -> Texel {
        let warped = at + wobble * Vec2::new(0.014, 0.05);
        let drape = self.bulges.as_ref().map_or(0.0, |bulges| bulges.at(warped));
        let (ledge, rill) = (chips(warped + Vec2::Y * drape * 0.2), runs(warped + Vec2::X * drape * 0.1));
        let (mottle, grit) = (grain(turned(at, 2, 1)), grain(turned(at, 5, -3)));
        let crease = 1.0 - smooth(0.12, 0.45, drape);
        let light = 1.0 + rill * 0.06 + mottle * 0.06 + grit * 0.06 + ledge.z * 0.05;
        let height =
            drape * self.pieces.size.min_element() * 0.15 + ledge.x * 0.045 + mottle * 0.004 + grit * 0.0006;
        self.texel(0.7 - drape * 0.45 + rill * 0.25 + wobble.y * 0.15, light, crease * 0.4, height)
    }

    fn earth(&self, at: Vec2, wobble: Vec2) -> Texel {
        let (clod, grit) = (grain(turned(at, 3, 1)), grain(turned(at, 7, -4)));
        let light = 1.0 + clod * 0.08 + grit * 0.1;
        let height = wobble.x * 0.012 + clod * 0.006 + grit * 0.0012;
        let mut texel = self.texel(0.5 + wobble.y * 0.4 + clod * 0.3, light, 0.0, height);
        for (x, y, scale) in [(3, 2, 0.28), (-1, 2, 0.45), (1, 0, 1.0)] {
            let UnitSpot { piece, from_middle, to_edge } =
                self.pieces.pebble(turned(at + Vec2::new(clod, -clod) * 0.012, x, y));
            let radius = to_edge + from_middle.length();
            let (on, dome) = (smooth(0.0, 0.006, to_edge * scale), (to_edge.max(0.0) * radius).sqrt());
            let stone = self.colours[2] * (0.8 + piece.shade * 0.35 + grit * 0.08);
            texel.colour = texel.colour.lerp(stone, on * (0.35 + 0.55 * piece.hue));
            texel.height += dome * scale * 0.45;
        }
        texel.hollow = smooth(0.1, -0.7, clod);
        texel
    }
}

impl Texel {
    fn stain(&mut self, Stain { kind, colour, cover }: Stain, at: Vec2) {
        let (blots, fuzz) = (grain(turned(at, 2, -1) + 0.7), grain(turned(at, 6, 5)));
        let (noise, softness, strength, roughness) = match kind {
            StainKind::Damp => (runs(at) * 0.8 + blots * 0.3 + self.hollow * 0.15, 0.55, 0.45, 0.35),
            StainKind::Moss => (blots * 0.65 + fuzz * 0.35 + self.hollow * 0.5 - 0.1, 0.2, 0.8, 1.0),
            StainKind::Slime => (runs(at) * 0.7 + blots * 0.45 + self.hollow * 0.3 - 0.1, 0.42, 0.85, 0.18),
        };
        let amount = smooth(-softness, softness, noise + (cover - 0.5) * 1.1) * smooth(0.0, 0.1, cover);
        self.colour = self.colour.lerp(rgb(colour) * (1.0 + fuzz * 0.22 + blots * 0.15), amount * strength);
        self.roughness = self.roughness.lerp(roughness, amount);
        if kind == StainKind::Moss {
            self.height += amount * (0.003 + fuzz * 0.001);
        }
    }
}
