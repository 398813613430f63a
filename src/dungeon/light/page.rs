//! Bakes one square of one level. All that it reads lies within a margin around that, so squares need not know
//! of each other, and neither their order nor the number of threads matters.

use glam::{DVec2, IVec2, Vec2, Vec3, Vec3A, Vec3Swizzles};

use super::sight::{Lamp, Lights};
use crate::base::geom::{self, Bounds, Point, metres};
use crate::dungeon::Dungeon;
use crate::stages::sketch::Ground;
use crate::theme::props::Bulk;

/// The width of a cell in metres, and of a page in cells.
pub(crate) const CELL: f32 = 0.25;
pub(crate) const SIDE: i32 = 64;
/// How many cells light spreads in each of its two rounds.
const SPREAD: i32 = 8;
const MARGIN: i32 = 2 * SPREAD;
const WIDE: usize = (SIDE + 2 * MARGIN) as usize;
/// How much of the light that meets stone comes back, for each share of that stone's colour.
const BOUNCE: f32 = 0.55;
/// The light that has bounced is at most this bright.
const BRIGHTEST: f32 = 2.0;
/// How many cells long a shadow on the floor is at most, and how much of the light it takes.
const LONGEST_SHADOW: i32 = 11;
const SHADOW: f32 = 0.9;
/// The cells that tell how deep in a corner one is.
const AROUND: [[isize; 2]; 20] = [
    [2, 0],
    [0, 2],
    [-2, 0],
    [0, -2],
    [1, 1],
    [1, -1],
    [-1, 1],
    [-1, -1],
    [3, 1],
    [1, 3],
    [-3, 1],
    [-1, 3],
    [3, -1],
    [1, -3],
    [-3, -1],
    [-1, -3],
    [3, 3],
    [3, -3],
    [-3, 3],
    [-3, -3],
];
/// In place of the height of a floor.
const ROCK: f32 = f32::MIN;

/// The light at a place.
#[derive(Clone, Copy)]
pub(super) struct LightCell {
    pub bounce: Vec3,
    /// How much light gets into its corner, past props and steps to its floor, and to the foot of those.
    pub corner: f32,
    pub shade: f32,
    pub contact: f32,
    pub floor: f32,
}

impl LightCell {
    pub const UNKNOWN: Self = Self { bounce: Vec3::ZERO, corner: 1.0, shade: 1.0, contact: 1.0, floor: 0.0 };

    /// As the shader reads it. Rock is all zeros.
    fn pack(self) -> [u8; 8] {
        let byte = |share: f32| (share * 255.0 + 0.5) as u8;
        let [red, green, blue] = self.bounce.to_array().map(|light| byte((light / BRIGHTEST).sqrt()));
        let [low, high] = ((self.floor * 64.0 + 32768.5) as u16).to_le_bytes();
        [red, green, blue, byte(self.corner), byte(self.shade), byte(self.contact), low, high]
    }

    pub fn unpack(bytes: [u8; 8]) -> Option<Self> {
        let (floor, [red, green, blue, corner, shade, contact, ..]) =
            (u16::from_le_bytes([bytes[6], bytes[7]]), bytes.map(|byte| f32::from(byte) / 255.0));
        let bounce = Vec3::new(red, green, blue);
        (floor > 0).then(|| Self {
            bounce: bounce * bounce * BRIGHTEST,
            corner,
            shade,
            contact,
            floor: (f32::from(floor) - 32768.0) / 64.0,
        })
    }
}

/// A page with its margin.
pub(super) struct PageWindow {
    /// In cells.
    corner: IVec2,
    floors: Vec<f32>,
    /// With what stands on them.
    tops: Vec<f32>,
}

impl PageWindow {
    pub fn bounds(page: IVec2) -> Bounds {
        Bounds::of(
            [page * SIDE - MARGIN, (page + 1) * SIDE + MARGIN]
                .map(|cell| Point::near((cell.as_vec2() * CELL).as_dvec2())),
        )
    }

    /// Calls `visit` with the index and the middle of each cell in a box.
    fn each(&self, [min, max]: [Vec2; 2], mut visit: impl FnMut(usize, Vec2)) {
        let [min, max] = [min, max].map(|corner| {
            ((corner / CELL + 0.5).floor().as_ivec2() - self.corner)
                .clamp(IVec2::ZERO, IVec2::splat(WIDE as i32))
        });
        for z in min.y..max.y {
            (min.x..max.x).for_each(|x| {
                visit(
                    z as usize * WIDE + x as usize,
                    ((IVec2::new(x, z) + self.corner).as_vec2() + 0.5) * CELL,
                )
            });
        }
    }

    /// `sectors` are those of its level that may reach into it.
    pub fn new(dungeon: &Dungeon, page: IVec2, sectors: &[usize]) -> Self {
        let (plan, contents) = (&*dungeon.plan, &*dungeon.contents);
        let (mut window, mut floors) = (
            Self { corner: page * SIDE - MARGIN, floors: Vec::new(), tops: Vec::new() },
            vec![ROCK; WIDE * WIDE],
        );
        let around = |at: DVec2, reach: f64| [at - reach, at + reach].map(|corner| corner.as_vec2());
        for &sector in sectors {
            let (outline, floor) = (plan.outline(sector), metres(plan.ground_level(sector)) as f32);
            let Bounds { min, max } = Bounds::of(outline.iter().copied());
            window.each([min, max].map(|corner| corner.metres().as_vec2()), |index, at| {
                let at = Point::near(at.as_dvec2());
                if floors[index] == ROCK && geom::encloses(outline, at) {
                    floors[index] = floor;
                }
            });
        }
        // No light crosses a shut door, and none comes near the back of a screen.
        let leaves = sectors
            .iter()
            .filter_map(|&sector| Lights::leaf_in(dungeon, sector))
            .map(|doorway| (plan.doorways[doorway].span, 0.0));
        let recesses = contents
            .recesses
            .iter()
            .filter(|recess| sectors.binary_search(&plan.sector_of(recess.face)).is_ok());
        for ([from, to], back) in
            leaves.chain(recesses.filter_map(|recess| Some((recess.screen(plan)?, 0.19))))
        {
            let line = [from, to].map(|end| end - (to - from).normalize().perp() * back);
            window.each(around(from.midpoint(to), from.distance(to) / 2.0 + 0.5), |index, at| {
                if geom::nearest_on(line, at.as_dvec2()).distance(at.as_dvec2()) < 0.19 {
                    floors[index] = ROCK;
                }
            });
        }
        let mut tops = floors.clone();
        let mut stand = |at: DVec2, along: DVec2, (half, radius): (DVec2, f64), height: f32| {
            window.each(around(at, half.length() + radius), |index, cell| {
                let own = DVec2::new(along.dot(cell.as_dvec2() - at), along.perp_dot(cell.as_dvec2() - at));
                if floors[index] != ROCK
                    && (own.abs() - half * 0.9).max(DVec2::ZERO).length() <= radius * 0.85
                {
                    tops[index] = floors[index] + height;
                }
            });
        };
        let mut spaces = Vec::from_iter(sectors.iter().map(|&sector| plan.sectors[sector].space));
        spaces.dedup();
        for prop in spaces.into_iter().flat_map(|space| &contents.spaces[space].props) {
            let kind = &contents.library[prop.kind];
            if kind.blocks() || kind.bulk == Bulk::Low {
                // A fire is not hidden by what it burns in.
                stand(
                    prop.at,
                    prop.along,
                    kind.footprint,
                    kind.height.min(if kind.light.is_some() { 0.25 } else { 1.6 }),
                );
            }
        }
        for &sector in sectors.iter().filter(|&&sector| plan.sectors[sector].ground == Ground::Pillar) {
            stand(
                geom::centroid(plan.outline(sector)),
                DVec2::X,
                (DVec2::ZERO, plan.column_radius(sector)),
                1.6,
            );
        }
        (window.floors, window.tops) = (floors, tops);
        window
    }

    /// Averages over `reach` cells to each side, along the rows and then along the columns, but never across rock.
    fn blur(&self, values: &mut [Vec3A], reach: i32) {
        let mut sums = [Vec3A::ZERO; WIDE + 1];
        for (along, across) in [(1, WIDE), (WIDE, 1)] {
            for first in (0..WIDE).map(|line| line * across) {
                let mut start = 0;
                for end in 0..=WIDE {
                    if end < WIDE && self.floors[first + end * along] != ROCK {
                        sums[end + 1] = sums[end] + values[first + end * along];
                        continue;
                    }
                    for at in start..end {
                        let [from, to] = [
                            at.saturating_sub(reach as usize).max(start),
                            (at + reach as usize + 1).min(end),
                        ];
                        values[first + at * along] = (sums[to] - sums[from]) / (to - from) as f32;
                    }
                    start = end + 1;
                    sums[start.min(WIDE)] = Vec3A::ZERO;
                }
            }
        }
    }

    fn is_inside(index: usize, margin: i32) -> bool {
        [index % WIDE, index / WIDE].iter().all(|at| (margin as usize..WIDE - margin as usize).contains(at))
    }

    /// Whether something stands between a cell's floor and a lamp.
    fn is_shaded(&self, index: usize, at: Vec3, lamp: Vec3) -> bool {
        let (way, length) = (lamp - at).xz().normalize_and_length();
        let (cell, climb) =
            (Vec2::new((index % WIDE) as f32, (index / WIDE) as f32) + 0.5, (lamp.y - at.y) / length * CELL);
        (0..=LONGEST_SHADOW.min((length / CELL) as i32)).any(|step| {
            let on = (cell + way * step as f32).as_uvec2();
            self.tops[on.y as usize * WIDE + on.x as usize] > at.y + 0.03 + climb * step as f32
        })
    }

    /// `lamps` come with the colour of the stone around them.
    pub fn bake(&self, lamps: &[(&Lamp, Vec3)]) -> Vec<[u8; 8]> {
        // In x how high things stand, and in y how high the floor is, from that of one cell.
        let datum = self.floors.iter().copied().find(|&floor| floor != ROCK).unwrap_or_default();
        let height = |(&top, &floor): (&f32, &f32)| {
            if floor == ROCK { Vec3A::ZERO } else { Vec3A::new((top - floor).min(0.7), floor - datum, 0.0) }
        };
        let mut close = Vec::from_iter(self.tops.iter().zip(&self.floors).map(height));
        let mut far = close.clone();
        self.blur(&mut far, LONGEST_SHADOW);
        (0..2).for_each(|_| self.blur(&mut close, 1));

        let (mut bounce, mut shade) = (vec![Vec3A::ZERO; WIDE * WIDE], vec![Vec3A::ZERO; WIDE * WIDE]);
        for &(lamp, stone) in lamps {
            let (returned, strength) = (Vec3A::from(lamp.colour * stone * BOUNCE), lamp.colour.element_sum());
            self.each(lamp.seen, |index, at| {
                let (floor, seen) = (
                    self.floors[index],
                    if self.floors[index] == ROCK { return } else { lamp.seen_from(at) },
                );
                if seen < 1.0 {
                    return;
                }
                let at = at.extend(floor).xzy();
                bounce[index] += returned * lamp.fade(at + Vec3::Y * 1.5, 4.0);
                let is_plain = far[index].x < 1e-3 && (far[index].y - (floor - datum)).abs() < 1e-3;
                if !is_plain && Self::is_inside(index, MARGIN - 2) {
                    let light = strength * lamp.fade(at, 0.9);
                    shade[index] += Vec3A::new(
                        light,
                        if light > 0.0 && self.is_shaded(index, at, lamp.at) { light } else { 0.0 },
                        0.0,
                    );
                }
            });
        }
        (0..2).for_each(|_| self.blur(&mut bounce, SPREAD));
        shade.iter_mut().for_each(|light| light.z = light.y / light.x.max(1e-6));
        self.blur(&mut shade, 1);

        let cell = |index: usize| {
            let floor = self.floors[index];
            let is_air = |step: isize| self.floors[index.wrapping_add_signed(step)] != ROCK;
            // Beside a straight wall six in ten of these are air, and in a corner under four.
            let around = AROUND.into_iter().filter(|&[x, z]| is_air(x + z * WIDE as isize)).count() as f32
                / AROUND.len() as f32;
            let under = close[index].x + (close[index].y - (floor - datum)).max(0.0) * 2.0;
            let (corner, contact) = ((around * 1.9 - 0.2).clamp(0.3, 1.0), 1.0 / (1.0 + 3.2 * under));
            LightCell {
                bounce: Vec3::from(bounce[index]).min(Vec3::splat(BRIGHTEST)),
                corner,
                shade: 1.0 - SHADOW * shade[index].z,
                contact,
                floor,
            }
            .pack()
        };
        let inside = (0..WIDE * WIDE).filter(|&index| Self::is_inside(index, MARGIN));
        inside.map(|index| if self.floors[index] == ROCK { [0; 8] } else { cell(index) }).collect()
    }
}
