//! Paints one tile of the picture: rock, then the floor in its light and shadow, then the walls.

use std::cell::LazyCell;

use glam::{IVec2, Vec2, Vec3A};

use super::raster::Window;
use super::scene::Diorama;
use super::shade::{Sighting, Surfaces};
use super::shadows::{Shading, Shadows};
use super::tops::{OVERHANG, Top};
use super::{Pixel, encoded};
use crate::theme::texture::MaterialId;

/// The side of the blocks of a tile, in pixels. Most are all rock, and the samples of any other fit a processor's cache.
const BLOCK: usize = 80;
/// What water mirrors.
const SHEEN: Vec3A = Vec3A::new(0.01, 0.032, 0.042);

/// Gives its rows.
pub(super) fn paint(scene: &Diorama, tile: Window) -> Vec<Pixel> {
    let mut pixels = Vec::with_capacity(tile.size.element_product() as usize);
    for y in tile.corner.y..tile.corner.y + tile.size.y {
        let row = &scene.bare_rock[scene.rock.row(y)];
        let from = tile.corner.x as usize % row.len();
        let (mut rest, end) = (&row[from..], pixels.len() + tile.size.x as usize);
        while pixels.len() < end {
            pixels.extend_from_slice(&rest[..rest.len().min(end - pixels.len())]);
            rest = row;
        }
    }
    let shadows = LazyCell::new(|| Shadows::new(scene, tile));
    let [columns, rows] = tile.size.to_array().map(|side| (0..side).step_by(BLOCK));
    for offset in rows.flat_map(|y| columns.clone().map(move |x| IVec2::new(x, y))) {
        let size = (tile.size - offset).min(IVec2::splat(BLOCK as i32));
        let block = Window { corner: tile.corner + offset, size, ..tile };
        paint_block(scene, block, || &shadows, |pixel, colour| pixels[tile.index(pixel)] = encoded(colour));
    }
    pixels
}

/// Gives `put` each pixel that is not bare rock.
fn paint_block<'a>(
    scene: &Diorama,
    block: Window,
    shadows: impl FnOnce() -> &'a Shadows,
    mut put: impl FnMut(IVec2, Vec3A),
) {
    let (is_floor, rims) = (scene.floor_in(block), scene.rims.nearest(block));
    let floor = is_floor.contains(&true).then(|| (Surfaces::new(scene, block.grown(1)), shadows()));
    if floor.is_none() && rims.is_empty() {
        return;
    }
    block.samples().enumerate().for_each(|(index, pixel)| {
        let (at, is_floor) = (block.middle_of(pixel), is_floor[index]);
        let rim = rims.get(index).filter(|&&(_, square)| !is_floor || square < OVERHANG * OVERHANG);
        let rim = rim.and_then(|&(rim, _)| scene.rims.all.get(rim as usize));
        let (colour, raised) = match floor.as_ref().filter(|_| is_floor) {
            Some((surfaces, shadows)) => {
                let seen = surfaces.seen(pixel);
                (lit(scene, at, &seen, shadows.at(pixel, seen.height)), seen.raised)
            }
            None if rim.is_some() => (scene.rock.texel(pixel), 0.0),
            None => return,
        };
        let topped = |rim| Top::new(rim, at, is_floor, scene).over(colour).lerp(colour, raised);
        put(pixel, rim.map_or(colour, topped));
    });
}

fn lit(scene: &Diorama, at: Vec2, seen: &Sighting, Shading { light, stain }: Shading) -> Vec3A {
    let height = seen.height;
    let mut colour = seen.colour * (1.0 + seen.floor * (0.2 * stain - 0.08));
    if seen.wet > 0.0 {
        colour = colour.lerp(under_water(scene, colour, at), seen.wet);
    }
    let depth =
        if height < 0.0 { 1.0 / (1.0 - 0.2 * height + 0.3 * height * height) } else { 1.0 + 0.1 * height };
    let colour = colour * light * depth;
    // What is brighter than half rolls off, and keeps its hue.
    let over = (colour.max_element() - 0.5).max(0.0);
    colour / (1.0 + over) + seen.emitted * 1.6
}

fn under_water(scene: &Diorama, floor: Vec3A, at: Vec2) -> Vec3A {
    let water = &scene.map.sheet.dungeon.library()[MaterialId::WATER];
    let swell = scene.noise.at(at, 1.9);
    let ripple = (1.0 - scene.noise.at(at + swell * 0.5, 0.6).abs() * 5.0).max(0.0);
    let surface = Vec3A::from(water.colour) + SHEEN * (1.0 + 0.5 * swell + 0.9 * ripple * ripple);
    // Clearer than it is from the side, so that the floor can be made out.
    floor.lerp(surface, water.opacity * 0.85)
}
