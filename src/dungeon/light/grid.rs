//! The baked light, in square pages of cells. There are pages only where there is floor.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{DVec3, IVec2, Vec2, Vec3, Vec3Swizzles};

use super::page::{CELL, LightCell, PageWindow, SIDE};
use super::sight::Lamp;
use crate::base::geom::{Bounds, Buckets, Point, metres};
use crate::base::progress::Progress;
use crate::dungeon::Dungeon;
use crate::stages::sketch::Ground;

/// How far under its lowest floor a level ends, in metres.
const UNDERSIDE: f32 = 0.5;

#[derive(Default)]
pub(crate) struct LightGrid {
    /// The height at which each level ends.
    bottoms: Vec<f32>,
    /// By level and place, row by row.
    pages: BTreeMap<(usize, [i32; 2]), Vec<[u8; 8]>>,
}

fn page_at(at: Vec2) -> IVec2 {
    (at / (CELL * SIDE as f32)).floor().as_ivec2()
}

impl LightGrid {
    /// With a place, it bakes only a range of the pages, counted from the nearest. It is none if it is cancelled.
    pub fn bake(
        dungeon: &Dungeon,
        lamps: &[Lamp],
        nearest: Option<(DVec3, Range<usize>)>,
        progress: &Progress,
    ) -> Option<Self> {
        let (plan, contents) = (&*dungeon.plan, &*dungeon.contents);
        // A flight belongs to both of its levels.
        let is_on = |sector: usize, level: usize| {
            let (own, is_flight) = (plan.level_of(sector), plan.sectors[sector].ground == Ground::Tread);
            own == level
                || own + 1 == level && is_flight && plan.sectors[sector].floor < plan.levels[own].elevation
        };
        let mut pages = Vec::new();
        for sector in 0..plan.sectors.len() {
            let Bounds { min, max } = Bounds::of(plan.outline(sector).iter().copied());
            let ([min, max], own) =
                ([min, max].map(|corner| page_at(corner.metres().as_vec2())), plan.level_of(sector));
            for level in (own..plan.levels.len().min(own + 2)).filter(|&level| is_on(sector, level)) {
                pages.extend((min.y..=max.y).flat_map(|z| (min.x..=max.x).map(move |x| (level, [x, z]))));
            }
        }
        pages.sort_unstable();
        pages.dedup();
        let bottoms =
            Vec::from_iter(plan.levels.iter().map(|level| metres(level.floors[0]) as f32 - UNDERSIDE));
        if let Some((focus, range)) = nearest {
            let distance = |&(level, page): &(usize, [i32; 2])| {
                (page_at(focus.xz().as_vec2()) - IVec2::from(page))
                    .as_vec2()
                    .extend((bottoms[level] - focus.y as f32) / 2.0)
                    .length()
            };
            pages.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
            pages = pages.into_iter().take(range.end).skip(range.start).collect();
        }
        let buckets: Buckets = lamps.iter().map(Lamp::bounds).collect();
        let stones = Vec::from_iter(
            lamps.iter().map(|lamp| contents.library[contents.spaces[lamp.space].theme].stone_colour()),
        );
        let bake = |index: usize| {
            let (level, page) = (pages[index].0, IVec2::from(pages[index].1));
            let mut sectors = Vec::from_iter(
                plan.sectors_near(PageWindow::bounds(page)).filter(|&sector| is_on(sector, level)),
            );
            let is_near = |&lamp: &usize| plan.spaces[lamps[lamp].space].level.abs_diff(level) < 2;
            let mut near = Vec::from_iter(buckets.meeting(PageWindow::bounds(page)).filter(is_near));
            sectors.sort_unstable();
            near.sort_unstable();
            PageWindow::new(dungeon, page, &sectors)
                .bake(&Vec::from_iter(near.into_iter().map(|lamp| (&lamps[lamp], stones[lamp]))))
        };
        // The plan builds its index on first use, and no thread should wait for another to do so.
        _ = plan.sectors_at(Point::default()).next();
        let baked = progress.each(pages.len(), bake)?;
        Some(Self { bottoms, pages: pages.into_iter().zip(baked).collect() })
    }

    /// Adds other pages of the same dungeon, and tells how many it has then.
    #[cfg(feature = "viewer")]
    pub fn join(&mut self, more: Self) -> usize {
        self.bottoms = more.bottoms;
        self.pages.extend(more.pages);
        self.pages.len()
    }

    /// Blends the cells around a place that are not rock.
    pub(super) fn at(&self, at: Vec2, height: f32) -> LightCell {
        let level = self
            .bottoms
            .iter()
            .position(|&bottom| bottom <= height)
            .unwrap_or(self.bottoms.len().saturating_sub(1));
        let (first, share) = ((at / CELL - 0.5).floor(), (at / CELL - 0.5).fract_gl());
        let taps = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].into_iter().filter_map(|step| {
            let (cell, side) = (first.as_ivec2() + step, IVec2::splat(SIDE));
            let (page, within) =
                (self.pages.get(&(level, cell.div_euclid(side).to_array()))?, cell.rem_euclid(side));
            Some((
                LightCell::unpack(page[(within.y * SIDE + within.x) as usize])?,
                (1.0 - (share - step.as_vec2()).abs()).element_product() + 1e-4,
            ))
        });
        let blend = |(one, before): (LightCell, f32), (other, weight): (LightCell, f32)| {
            let share = weight / (before + weight);
            let [corner, shade, contact] = Vec3::new(one.corner, one.shade, one.contact)
                .lerp(Vec3::new(other.corner, other.shade, other.contact), share)
                .to_array();
            (
                LightCell {
                    bounce: one.bounce.lerp(other.bounce, share),
                    corner,
                    shade,
                    contact,
                    floor: one.floor.max(other.floor),
                },
                before + weight,
            )
        };
        taps.reduce(blend).map_or(LightCell::UNKNOWN, |(cell, _)| cell)
    }

    /// As the shader reads it, in words: the first page and the number of pages in x and z, and the number of
    /// levels; the bottom of each level; where each page of each level starts, or 0; and two for each cell.
    pub fn bytes(&self) -> Vec<u8> {
        let places = || self.pages.keys().map(|&(_, page)| IVec2::from(page));
        let first = places().reduce(IVec2::min).unwrap_or_default();
        let count = places().reduce(IVec2::max).map_or(IVec2::ZERO, |last| last - first + 1);
        let mut words = Vec::from(
            [first.x, first.y, count.x, count.y, self.bottoms.len() as i32].map(i32::cast_unsigned),
        );
        words.extend(self.bottoms.iter().map(|bottom| bottom.to_bits()));
        let table = words.len();
        words.resize(table + count.element_product() as usize * self.bottoms.len(), 0);
        for (index, &(level, page)) in self.pages.keys().enumerate() {
            let page = IVec2::from(page) - first;
            words[table + ((level as i32 * count.y + page.y) * count.x + page.x) as usize] =
                (words.len() + index * 2 * (SIDE * SIDE) as usize) as u32;
        }
        let mut bytes = Vec::from_iter(words.into_iter().flat_map(u32::to_le_bytes));
        self.pages.values().for_each(|page| bytes.extend_from_slice(page.as_flattened()));
        bytes
    }
}
