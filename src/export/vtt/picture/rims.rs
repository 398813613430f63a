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
#[derive(Clone, Copy)]
pub(super) struct WallRun {
    pub ends: [Vec2; 2],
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
        let [from, to] = self.ends;
        ((at - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0)
    }

    pub fn nearest(&self, at: Vec2) -> Vec2 {
        self.ends[0].lerp(self.ends[1], self.share_at(at))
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
            all.extend(starts.iter().enumerate().map(|(index, &edge)| WallRun {
                ends: ends(index).map(|end| map.place(end.metres())),
                outward: [starts.len() - 1, 0, 1].map(|step| outward(ends(index + step)).as_vec2()),
                stone: MaterialId::of(theme(edge), Surface::Wall),
                colour: Vec3A::ZERO,
                is_built: contents.library[theme(edge)].architecture.make() == Make::Built,
            }));
        }
        Self { buckets: all.iter().map(|rim| bounds(rim.ends)).collect(), all }
    }

    pub fn materials(&self) -> impl Iterator<Item = MaterialId> {
        self.all.iter().map(|rim| rim.stone)
    }

    /// Those that reach into an area, in one order for every area.
    fn near(&self, area: Bounds) -> Vec<&WallRun> {
        let mut found: Vec<usize> = self.buckets.meeting(area.grown(mm(REACH.into()))).collect();
        found.sort_unstable();
        found.into_iter().map(|index| &self.all[index]).collect()
    }

    /// For each sample, the nearest within [`REACH`].
    pub fn nearest(&self, window: Window) -> Vec<Option<&WallRun>> {
        let (mut nearest, mut squares) = (window.filled(None), window.filled(REACH * REACH));
        let (middle, half) =
            (window.middle_of(window.corner + window.size / 2), window.size.as_vec2() / 2.0 + 1.0);
        let is_near =
            |rim: &&WallRun| rim.nearest(middle).distance(middle) < REACH + half.length() / window.scale;
        for rim in self.near(window.bounds()).into_iter().filter(is_near) {
            let [from, to] = rim.ends;
            window.visit_box(from.min(to) - REACH, from.max(to) + REACH, |index, at| {
                let square = rim.nearest(at).distance_squared(at);
                // At a corner the first of the two keeps the sample, whatever the rounding.
                if square < squares[index] - 1e-5 {
                    (nearest[index], squares[index]) = (Some(rim), square);
                }
            });
        }
        nearest
    }
}
