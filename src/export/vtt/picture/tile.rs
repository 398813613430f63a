//! Paints one tile of the picture: rock, then the floor in its light and shadow, then the walls.

use glam::{IVec2, UVec2, Vec2, Vec3A, Vec4};

use super::raster::Window;
use super::scene::Diorama;
use super::shade::{Sighting, Surfaces};
use super::srgb;
use super::tops::Top;
use crate::base::geom::{Bounds, Point};
use crate::theme::texture::MaterialId;

/// How far the shade of a wall spreads, and that of a prop, in metres.
const WIDE: f32 = 1.0;
const CLOSE: f32 = 0.24;
/// How far shadows fall to the south-east, in metres.
const CAST: f32 = 0.16;
/// The light that is everywhere. It is cool, so that fire looks warm.
const AMBIENT: Vec3A = Vec3A::new(0.72, 0.77, 0.88);
/// What water mirrors.
const SHEEN: Vec3A = Vec3A::new(0.01, 0.032, 0.042);

struct PaintedTile<'a> {
    scene: &'a Diorama<'a>,
    /// With a border, for what casts a shadow into it.
    window: Window,
    is_floor: Vec<bool>,
    surfaces: Surfaces<'a>,
    /// The share of floor around each pixel in x, and that times its mean height in y.
    wide: Vec<Vec4>,
    close: Vec<Vec4>,
    glow: Vec<Vec4>,
}

/// Gives its rows as sRGB.
pub(super) fn paint(scene: &Diorama, corner: UVec2, size: UVec2) -> Vec<u8> {
    let window = Window { corner: corner.as_ivec2(), size: size.as_ivec2(), scale: scene.scale };
    let is_empty =
        scene.rims.near(window.bounds()).is_empty() && floors(scene, window.bounds()).next().is_none();
    let tile = (!is_empty).then(|| (PaintedTile::new(scene, window), scene.rims.nearest(window)));
    let mut bytes = Vec::with_capacity(size.element_product() as usize * 3);
    for pixel in pixels(window) {
        let mut colour = scene.rock.texel(pixel.x as usize, pixel.y as usize);
        if let Some((tile, rims)) = &tile {
            let is_floor = tile.is_floor[tile.window.index(pixel)];
            let seen = if is_floor { tile.surfaces.seen(pixel) } else { Sighting::default() };
            if is_floor {
                colour = tile.lit(pixel, &seen);
            }
            if let Some(rim) = rims[window.index(pixel)] {
                let top = Top::new(rim, window.middle_of(pixel), is_floor, scene);
                colour = top.over(colour, scene.looks[&rim.stone].colour).lerp(colour, seen.raised);
            }
        }
        bytes.extend_from_slice(&[srgb(colour.x), srgb(colour.y), srgb(colour.z)]);
    }
    bytes
}

fn pixels(window: Window) -> impl Iterator<Item = IVec2> {
    (0..window.size.y).flat_map(move |y| (0..window.size.x).map(move |x| window.corner + IVec2::new(x, y)))
}

/// The outlines of the sectors that show in an area.
fn floors<'a>(scene: &'a Diorama, area: Bounds) -> impl Iterator<Item = &'a [Point]> {
    let (map, corner) = (scene.map, Point::near(scene.map.grid.corner));
    let sectors = map.sheet.plan.sectors_near(Bounds { min: area.min + corner, max: area.max + corner });
    let shown = sectors.filter(|&sector| map.sheet.shows(sector) && !map.secrets.hides(sector));
    shown.map(|sector| map.sheet.plan.outline(sector))
}

impl<'a> PaintedTile<'a> {
    fn new(scene: &'a Diorama, inner: Window) -> Self {
        let window = inner.grown(((WIDE + CAST) * scene.scale) as i32 + 4);
        let mut is_floor = window.filled(false);
        for outline in floors(scene, window.bounds()) {
            let corners: Vec<Vec2> = outline.iter().map(|corner| scene.map.place(corner.metres())).collect();
            window.visit_convex(&corners, |index, _| is_floor[index] = true);
        }
        let surfaces = Surfaces::new(scene, window);
        let ground = |(pixel, &is_floor): (IVec2, &bool)| {
            if is_floor { Vec4::new(1.0, surfaces.height(pixel), 0.0, 0.0) } else { Vec4::ZERO }
        };
        let ground: Vec<Vec4> = pixels(window).zip(&is_floor).map(ground).collect();
        Self {
            scene,
            window,
            wide: window.blurred(&ground, WIDE),
            close: window.blurred(&ground, CLOSE),
            glow: window.blurred(&scene.glows.cast(window), CLOSE),
            is_floor,
            surfaces,
        }
    }

    fn lit(&self, pixel: IVec2, seen: &Sighting) -> Vec3A {
        let (at, height) = (self.window.middle_of(pixel), self.surfaces.height(pixel));
        // Slow stains, which hide that the textures repeat.
        let mut colour = seen.colour * (1.0 + seen.floor * (0.2 * self.scene.noise.at(at, 3.7) - 0.08));
        if seen.wet > 0.0 {
            colour = colour.lerp(self.under_water(colour, at), seen.wet);
        }
        let glow = Vec3A::from_vec4(self.glow[self.window.index(pixel)]);
        let light = AMBIENT + glow * 2.6 / (1.0 + 0.5 * glow.x);
        let depth = if height < 0.0 { 1.0 / (1.0 - 0.2 * height + 0.3 * height * height) } else { 1.0 };
        let colour = colour * light * self.shadow(pixel, height) * depth * (1.0 + 0.1 * height.max(0.0));
        // What is brighter than half rolls off, and keeps its hue.
        let over = (colour.max_element() - 0.5).max(0.0);
        colour / (1.0 + over) + seen.emitted * 1.6
    }

    /// How much of the light gets past the walls and the things that stand higher.
    fn shadow(&self, pixel: IVec2, height: f32) -> f32 {
        let here = self.window.index(pixel);
        let sunward = self.window.index(pixel - (CAST * self.scene.scale) as i32);
        let rise = |around: Vec4| (around.y - around.x * height).max(0.0);
        let things =
            1.3 * rise(self.wide[sunward]) + 1.5 * rise(self.close[sunward]) + rise(self.close[here]);
        let open = (self.wide[sunward].x * self.wide[here].x).clamp(0.0, 1.0);
        (0.14 + 0.86 * open * open) * (0.22 + 0.78 / (1.0 + 2.6 * things))
    }

    fn under_water(&self, floor: Vec3A, at: Vec2) -> Vec3A {
        let water = &self.scene.map.sheet.dungeon.library()[MaterialId::WATER];
        let swell = self.scene.noise.at(at, 1.9);
        let ripple = (1.0 - self.scene.noise.at(at + swell * 0.5, 0.6).abs() * 5.0).max(0.0);
        let surface = Vec3A::from(water.colour) + SHEEN * (1.0 + 0.5 * swell + 0.9 * ripple * ripple);
        // Clearer than it is from the side, so that the floor can be made out.
        floor.lerp(surface, water.opacity * 0.85)
    }
}
