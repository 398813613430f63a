//! The lamps, and which of them reach each place, as the buffers that `shaders/torchlight.wgsl` reads.

use bevy::prelude::Resource;
use glam::{DVec3, UVec2, Vec2};

use crate::dungeon::light::{Lamp, RAYS};

/// The least width of a cell of the grid, in metres, and the most cells along a side.
const CELL: f32 = 4.0;
const MOST_CELLS: f32 = 1500.0;

#[derive(Resource, Default)]
pub(in crate::viewer) struct Torchlight {
    /// It has this many lights, which are all those within `reach` of `focus`.
    pub count: usize,
    pub focus: DVec3,
    pub reach: f64,
    pub corner: Vec2,
    pub cell: f32,
    pub cells: UVec2,
    pub torches: Vec<u8>,
    pub lists: Vec<u8>,
    pub sight: Vec<u8>,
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
        // No buffer may be empty, so each has a spare record.
        let records = lamps.iter().map(record).chain([[0.0; 12]]);
        Self {
            count: lamps.len(),
            corner,
            cell,
            cells,
            torches: records.flatten().map(f32::to_ne_bytes).collect::<Vec<_>>().into_flattened(),
            lists: lists.into_iter().map(u32::to_ne_bytes).collect::<Vec<_>>().into_flattened(),
            sight: lamps
                .iter()
                .map(|lamp| lamp.sight)
                .chain([[0; RAYS]])
                .collect::<Vec<_>>()
                .into_flattened(),
            ..Self::default()
        }
    }
}
