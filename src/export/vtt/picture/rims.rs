//! The lines between floor and rock as players see them, and how far each pixel is from one.

use glam::{Vec2, Vec3A};

use super::bounds;
use super::raster::Window;
use crate::base::geom::{Bounds, Buckets, Point, corners, mm};
use crate::export::vtt::BattleMap;
use crate::theme::Make;
use crate::theme::texture::{MaterialId, Surface};

/// How far a wall's top and its shadow reach into the rock, in metres.
pub(super) const REACH: f32 = 1.2;

/// A straight stretch of wall. It runs on over a secret door, so no joint gives that away.
pub(super) struct WallRun {
    pub ends: [Vec2; 2],
    /// The way from the first to the second, over the square of its length.
    pace: Vec2,
    /// Into the rock, for the stretch before this, for this, and for the one after it.
    pub outward: [Vec2; 3],
    pub stone: MaterialId,
    /// The mean of that, once it is known.
    pub colour: Vec3A,
    pub is_built: bool,
}

impl WallRun {
    /// From 0 at its start to 1 at its end.
    pub fn share_at(&self, at: Vec2) -> f32 {
        (at - self.ends[0]).dot(self.pace).clamp(0.0, 1.0)
    }

    pub fn nearest(&self, at: Vec2) -> Vec2 {
        self.ends[0] + (self.ends[1] - self.ends[0]) * self.share_at(at)
    }
}

pub(super) struct Rims {
    pub all: Vec<WallRun>,
    buckets: Buckets,
}

impl Rims {
    pub fn new(map: &BattleMap) -> Self {
        let (plan, contents) = (map.sheet.plan, &map.sheet.dungeon.contents);
        let theme = |edge: usize| contents.spaces[plan.sectors[plan.sector_of(edge)].space].theme;
        let outward = |[from, to]: [Point; 2]| -(to.metres() - from.metres()).normalize_or_zero().perp();
        let is_corner = |&[before, edge, _]: &[usize; 3]| {
            theme(before) != theme(edge) || outward(plan.ends(before)).dot(outward(plan.ends(edge))) < 0.9999
        };
        let mut all = Vec::new();
        for ring in map.sheet.rings(|sector| !map.secrets.hides(sector)) {
            let starts: Vec<usize> = corners(&ring).filter(is_corner).map(|[_, edge, _]| edge).collect();
            let ends = |index: usize| [index, index + 1].map(|at| plan.points[starts[at % starts.len()]]);
            all.extend(starts.iter().enumerate().map(|(index, &edge)| {
                let [from, to] = ends(index).map(|end| map.place(end.metres()));
                WallRun {
                    ends: [from, to],
                    pace: (to - from) / from.distance_squared(to),
                    outward: [starts.len() - 1, 0, 1].map(|step| outward(ends(index + step)).as_vec2()),
                    stone: MaterialId::of(theme(edge), Surface::Wall),
                    colour: Vec3A::ZERO,
                    is_built: contents.library[theme(edge)].architecture.make() == Make::Built,
                }
            }));
        }
        Self { buckets: all.iter().map(|rim| bounds(rim.ends)).collect(), all }
    }

    pub fn materials(&self) -> impl Iterator<Item = MaterialId> {
        self.all.iter().map(|rim| rim.stone)
    }

    /// Those that reach into an area, in one order for every area.
    fn near(&self, area: Bounds) -> Vec<usize> {
        let mut found: Vec<usize> = self.buckets.meeting(area.grown(mm(REACH.into()))).collect();
        found.sort_unstable();
        found
    }

    /// For each sample, the nearest and the square of its distance, if that is within [`REACH`]. It has none, if no
    /// sample has.
    pub fn nearest(&self, window: Window) -> Vec<(u32, f32)> {
        let (middle, half) =
            (window.middle_of(window.corner + window.size / 2), window.size.as_vec2() / 2.0 + 1.0);
        let is_near = |&rim: &usize| {
            self.all[rim].nearest(middle).distance(middle) < REACH + half.length() / window.scale
        };
        let near = Vec::from_iter(self.near(window.bounds()).into_iter().filter(is_near));
        let mut nearest = if near.is_empty() { Vec::new() } else { window.filled((u32::MAX, REACH * REACH)) };
        for number in near {
            let (rim, [from, to]) = (&self.all[number], self.all[number].ends);
            window.visit_box(from.min(to) - REACH, from.max(to) + REACH, |index, at| {
                let square = rim.nearest(at).distance_squared(at);
                // At a corner the first of the two keeps the sample, whatever the rounding.
                if square < nearest[index].1 - 1e-5 {
                    nearest[index] = (number as u32, square);
                }
            });
        }
        nearest
    }
}
