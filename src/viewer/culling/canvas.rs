//! Paints the flat picture of each level that stands for a large dungeon from afar.

use std::collections::HashMap;

use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use rayon::prelude::*;

use crate::base::geom;
use crate::base::limits::IS_WEB;
use crate::dungeon::Dungeon;
use crate::plugin::with_mips;
use crate::stages::model::Role;
use crate::stages::sketch::Ground;
use crate::theme::texture::{MaterialId, Surface};
use crate::theme::{Colour, Library};

/// The pixels of all levels together, and along one side. A browser paints them between two frames, and may take no
/// longer texture.
const MOST_PIXELS: f32 = if IS_WEB { 2_097_152.0 } else { 16_777_216.0 };
const LONGEST_SIDE: u32 = if IS_WEB { 2048 } else { 8192 };
/// The least width of a pixel in metres, which is about that of a wall's top.
const FINEST: f32 = 0.35;
/// The light of a torch on the floor under it, as a share of the daylight, for each candela.
const GLOW: f32 = 0.16;

pub(super) struct Backdrop {
    pub image: Image,
    /// Where it lies, in x and z.
    pub area: Rect,
    /// The height of the lowest floor, in metres.
    pub floor: f32,
}

/// Linear colours, where rock has none.
struct FloorPainter {
    area: Rect,
    size: UVec2,
    pixels: Vec<Vec3>,
}

impl Backdrop {
    /// One for each level of a large dungeon.
    pub fn all(dungeon: &Dungeon) -> Vec<Self> {
        let count = dungeon.plan.levels.len();
        let mut canvases: Vec<FloorPainter> =
            (0..count).into_par_iter().map(|level| FloorPainter::of(dungeon, level)).collect();
        let mut level = 0;
        for (node, placement) in dungeon.model.nodes.iter().zip(dungeon.model.placements()) {
            match node.role {
                Role::Level(next) => level = next,
                Role::Light(light) => {
                    canvases[level]
                        .light(placement.translation.xz(), Vec3::from(light.colour) * light.candela * GLOW);
                }
                _ => {}
            }
        }
        let floors = dungeon.plan.levels.iter().map(|level| geom::metres(level.floors[0]) as f32);
        canvases.into_iter().zip(floors).map(|(canvas, floor)| canvas.finish(floor)).collect()
    }
}

impl FloorPainter {
    /// The floors of a level.
    fn of(dungeon: &Dungeon, level: usize) -> Self {
        let (plan, level) = (&*dungeon.plan, &dungeon.plan.levels[level]);
        let floors =
            Rect::from_corners(level.bounds.min.metres().as_vec2(), level.bounds.max.metres().as_vec2());
        let pixel =
            (floors.size().element_product() * plan.levels.len() as f32 / MOST_PIXELS).sqrt().max(FINEST);
        let area = floors.inflate(pixel * 4.0);
        let size = (area.size() / pixel)
            .as_uvec2()
            .map(|side| (side * 2 / 3).next_power_of_two().clamp(4, LONGEST_SIDE));
        let mut canvas = Self { area, size, pixels: vec![Vec3::ZERO; size.element_product() as usize] };
        let mut colours = HashMap::new();
        for sector in plan.sectors_on(level).filter(|&sector| plan.sectors[sector].ground != Ground::Pillar) {
            let floor =
                MaterialId::of(dungeon.contents.spaces[plan.sectors[sector].space].theme, Surface::Floor);
            let colour = *colours
                .entry(floor)
                .or_insert_with(|| dungeon.library()[floor].mean_colour().max(Vec3::splat(0.001)));
            let corners: Vec<Vec2> =
                plan.outline(sector).iter().map(|at| canvas.place(at.metres().as_vec2())).collect();
            canvas.fill(&corners, colour);
        }
        canvas
    }

    /// In pixels, whose middles are at whole numbers.
    fn place(&self, at: Vec2) -> Vec2 {
        (at - self.area.min) / self.area.size() * self.size.as_vec2() - 0.5
    }

    fn row(&mut self, y: usize, [left, right]: [f32; 2]) -> impl Iterator<Item = (usize, &mut Vec3)> {
        let (width, first) = (self.size.x as usize, left.ceil() as usize);
        let row = self.pixels.chunks_mut(width).nth(y);
        (first..)
            .zip(row.and_then(|row| row.get_mut(first..width.min(right as usize + 1))).unwrap_or_default())
    }

    /// `corners` are those of a convex polygon.
    fn fill(&mut self, corners: &[Vec2], colour: Vec3) {
        let span = |span: [f32; 2], value: f32| [span[0].min(value), span[1].max(value)];
        let [top, bottom] = corners.iter().map(|corner| corner.y).fold([f32::MAX, f32::MIN], span);
        for y in top.ceil() as usize..=bottom as usize {
            let crossing = geom::edges(corners).filter(|(a, b)| (a.y <= y as f32) != (b.y <= y as f32));
            let ends = crossing.map(|(a, b)| a.x.lerp(b.x, (y as f32 - a.y) / (b.y - a.y)));
            self.row(y, ends.fold([f32::MAX, f32::MIN], span)).for_each(|(_, pixel)| *pixel = colour);
        }
    }

    /// Brightens the floor around a light.
    fn light(&mut self, at: Vec2, glow: Vec3) {
        let (middle, scale) = (self.place(at), self.area.size() / self.size.as_vec2());
        let reach = 5.0 / scale;
        for y in (middle.y - reach.y).ceil() as usize..=(middle.y + reach.y) as usize {
            for (x, pixel) in self.row(y, [middle.x - reach.x, middle.x + reach.x]) {
                let distance = ((Vec2::new(x as f32, y as f32) - middle) * scale).length();
                *pixel *= 1.0 + glow * (1.0 - distance / 5.0).max(0.0).powi(2);
            }
        }
    }

    /// Adds the tops of the walls, which are fainter where a pixel is wider than they are.
    fn finish(self, floor: f32) -> Backdrop {
        let (width, cut) = (self.size.x as usize, Vec3::from(Library::default()[MaterialId::CUT].colour));
        let bytes = |colour: Vec3, alpha: f32| {
            let Colour([red, green, blue]) = Colour::of_linear(colour);
            [red, green, blue, (alpha * 255.0 + 0.5) as u8]
        };
        let share = (FINEST * width as f32 / self.area.width()).min(1.0);
        let (rock, wall) = (bytes(cut, 0.0), bytes(cut, share));
        let is_floor = |index: usize| self.pixels.get(index).is_some_and(|&pixel| pixel != Vec3::ZERO);
        let pixel =
            |index: usize| match [index.wrapping_sub(width), index.wrapping_sub(1), index + 1, index + width]
            {
                _ if is_floor(index) => bytes(self.pixels[index], 1.0),
                around if around.into_iter().any(is_floor) => wall,
                _ => rock,
            };
        let pixels = (0..self.pixels.len()).into_par_iter().map(pixel).collect();
        Backdrop {
            image: with_mips(pixels, self.size, TextureFormat::Rgba8UnormSrgb),
            area: self.area,
            floor,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::recipe;

    #[test]
    fn the_picture_has_as_much_floor_as_the_plan_and_in_the_same_places() {
        let dungeon = recipe("spine", &[]).generate().unwrap();
        let (plan, canvas) = (&dungeon.plan, FloorPainter::of(&dungeon, 0));
        let floors = (0..plan.sectors.len()).filter(|&sector| plan.sectors[sector].ground != Ground::Pillar);
        let area: f64 = floors.map(|sector| geom::area(plan.outline(sector))).sum();
        let share = canvas.pixels.iter().filter(|&&pixel| pixel != Vec3::ZERO).count() as f32
            / canvas.pixels.len() as f32;
        assert!((share * canvas.area.size().element_product() / area as f32 - 1.0).abs() < 0.02);
        for room in plan.rooms() {
            let at = canvas.place(dungeon.contents.spaces[room].centre.at.as_vec2()).round().as_uvec2();
            assert_ne!(canvas.pixels[(at.y * canvas.size.x + at.x) as usize], Vec3::ZERO);
        }
    }
}
