//! The lamps, and which of them reach each place, as the words that `shaders/torchlight.wgsl` reads.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::{Image, Resource};
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use glam::{DVec3, UVec2, Vec2};

use crate::dungeon::light::Lamp;

/// The least width of a cell of the grid, in metres, and the most cells along a side.
const CELL: f32 = 4.0;
const MOST_CELLS: f32 = 1500.0;
/// The longest side of a texture that any WebGL2 takes. A square of it has 64 MiB.
const TEXELS: u32 = 2048;

#[derive(Resource, Default)]
pub(in crate::viewer) struct Torchlight {
    /// It has this many lights, which are all those within `reach` of `focus`.
    pub count: usize,
    pub focus: DVec3,
    pub reach: f64,
    pub corner: Vec2,
    pub cell: f32,
    pub cells: UVec2,
    /// The torches, the lists and the rays, and the words at which the last two begin.
    pub bytes: Vec<u8>,
    pub starts: UVec2,
}

/// Words, four to a texel.
pub(super) fn texture_of(bytes: &[u8]) -> Image {
    let row = TEXELS as usize * 16;
    let (mut texels, rows) = (bytes.to_vec(), bytes.len().div_ceil(row).max(1));
    texels.resize(rows * row, 0);
    let size = Extent3d { width: TEXELS, height: rows as u32, depth_or_array_layers: 1 };
    Image::new(size, TextureDimension::D2, texels, TextureFormat::Rgba32Uint, RenderAssetUsages::RENDER_WORLD)
}

fn record(&Lamp { at, range, colour, heights: [low, high], .. }: &Lamp) -> [f32; 12] {
    // Only fire flickers.
    let (phase, flicker) = ((at.x * 7.1 + at.z * 13.7).rem_euclid(160.0), f32::from(colour.x >= colour.z));
    [at.x, at.y, at.z, range, colour.x, colour.y, colour.z, 0.0, low, high, phase, flicker]
}

impl Torchlight {
    pub(super) fn of(lamps: &[Lamp]) -> Self {
        let boxes = lamps.iter().map(|lamp| lamp.seen);
        let [corner, far] = boxes.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default();
        let cell = CELL.max((far - corner).max_element() / MOST_CELLS);
        let cells = ((far - corner) / cell).as_uvec2() + 1;
        let covered = |lamp: &Lamp| {
            let [min, max] = lamp.seen.map(|at| ((at - corner) / cell).as_uvec2());
            (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| (y * cells.x + x) as usize))
        };
        // Each start first counts up to its list's end, and comes back down as the list is filled.
        let mut lists = vec![0u32; cells.element_product() as usize + 1];
        lamps.iter().flat_map(covered).for_each(|list| lists[list] += 1);
        let mut end = lists.len() as u32;
        for start in &mut lists {
            end += *start;
            *start = end;
        }
        lists.resize(end as usize, 0);
        for (list, index) in
            lamps.iter().zip(0..).flat_map(|(lamp, index)| covered(lamp).map(move |list| (list, index)))
        {
            lists[list] -= 1;
            let entry = lists[list] as usize;
            lists[entry] = index;
        }
        let mut bytes = Vec::from_iter(lamps.iter().flat_map(record).flat_map(f32::to_le_bytes));
        let starts = UVec2::new(0, lists.len() as u32) + bytes.len() as u32 / 4;
        bytes.extend(lists.into_iter().flat_map(u32::to_le_bytes));
        lamps.iter().for_each(|lamp| bytes.extend_from_slice(&lamp.sight));
        Self { count: lamps.len(), corner, cell, cells, bytes, starts, ..Self::default() }
    }
}
