//! A piece of floor with all that a prop has to keep off, and the props put on it so far.

use glam::DVec2;

use super::Prop;
use crate::base::geom::{self, Point};
use crate::stages::furnish::Torch;
use crate::stages::furnish::shape::Footprint;
use crate::stages::plan::{Plan, Sector};
use crate::stages::sketch::{Axis, Ground, RISE};
use crate::theme::Library;
pub(super) use crate::theme::props::OFF_WALL;
use crate::theme::props::{BRACKET, Bulk, PropId, PropKind};

/// The width that is left for a route, with a little to spare, in metres.
pub(super) const ROUTE: f64 = 1.1;
/// How far props keep from a step or a ledge, in metres.
const OFF_STEP: f64 = 0.25;
/// The least gap between two props, in metres.
const APART: f64 = 0.03;
/// How far tall props keep from the foot of a torch, in metres.
pub(super) const TORCH: f64 = 0.48;
impl Footprint {
    pub fn of(kind: &PropKind, at: DVec2, along: DVec2) -> Self {
        let (half, radius) = kind.footprint;
        Self::new(at, along, half, radius)
    }
}

/// What holds something that hangs, from there into the wall.
fn brackets(hung: &Footprint) -> Footprint {
    let middle = hung.at - hung.along.perp() * BRACKET / 2.0;
    Footprint::new(middle, hung.along, hung.half.with_y(BRACKET / 2.0), 0.0)
}

/// A straight stretch of a border. The floor is towards `line.along.perp()`.
#[derive(Clone, Copy)]
pub(super) struct Border {
    pub line: Footprint,
    pub sector: usize,
}

pub(super) struct Floor<'a> {
    pub plan: &'a Plan,
    pub library: &'a Library,
    /// The sectors that props may stand in, if they are plain floor.
    pub sectors: Vec<usize>,
    pub walls: Vec<Border>,
    /// Where it opens on other spaces, and the edges of pits and of the patches of pillars.
    pub rims: Vec<Footprint>,
    /// Lanes, ledges and the floor before openings. Only flat things lie there.
    pub kept: Vec<Footprint>,
    /// What doors sweep, and the lips of steps.
    pub swept: Vec<Footprint>,
    /// The feet of its torches.
    torches: Vec<DVec2>,
    pub props: Vec<Prop>,
    taken: Vec<Footprint>,
}

/// The sectors that one comes to from `sector` by edges that are within `reach` of `at`.
pub(super) fn near(plan: &Plan, sector: usize, at: DVec2, reach: f64) -> Vec<usize> {
    let (mut sectors, mut index) = (Vec::with_capacity(32), 0);
    sectors.push(sector);
    while let Some(&sector) = sectors.get(index) {
        index += 1;
        for (edge, next) in
            plan.sectors[sector].edges.clone().filter_map(|edge| Some((edge, plan.across(edge)?)))
        {
            if !sectors.iter().rev().any(|&known| known == next)
                && geom::nearest_on(plan.ends(edge).map(Point::metres), at).distance_squared(at)
                    < reach * reach
            {
                sectors.push(next);
            }
        }
    }
    sectors
}

impl<'a> Floor<'a> {
    /// So far it knows of no border.
    pub fn new(plan: &'a Plan, library: &'a Library, sectors: Vec<usize>, torches: &[Torch]) -> Self {
        let mut floor = Self {
            plan,
            library,
            sectors,
            walls: Vec::with_capacity(32),
            rims: Vec::new(),
            kept: Vec::with_capacity(16),
            swept: Vec::new(),
            torches: torches.iter().map(|torch| torch.at).collect(),
            props: Vec::with_capacity(16),
            taken: Vec::with_capacity(16),
        };
        for &sector in &floor.sectors {
            let ground = plan.sectors[sector].ground;
            let edges = plan.sectors[sector].edges.clone().map(|edge| plan.ends(edge).map(Point::metres));
            if !ground.is_walkable() {
                floor.rims.extend(edges.clone().map(|ends| Footprint::line(ends, 0.0)));
            }
            match ground {
                Ground::Floor | Ground::Pillar | Ground::Step => {}
                Ground::UnderPit => floor.kept.extend(edges.map(|ends| Footprint::line(ends, ROUTE / 2.0))),
                _ => floor.kept.extend(edges.map(|ends| Footprint::line(ends, ROUTE))),
            }
            for edge in plan.sectors[sector].edges.clone().filter(|&edge| plan.is_brink(edge)) {
                let ends = plan.ends(edge).map(Point::metres);
                floor.swept.push(Footprint::line(ends, OFF_STEP));
                if plan.rise(edge) < -RISE {
                    floor.rims.push(Footprint::line(ends, 0.0));
                    floor.kept.push(Footprint::line(ends, ROUTE + OFF_STEP));
                }
            }
        }
        floor
    }

    /// Adds a stretch where it opens on another space.
    pub fn open(&mut self, ends: [DVec2; 2]) {
        self.rims.push(Footprint::line(ends, 0.0));
        self.kept.push(Footprint::line(ends, ROUTE));
        self.swept.push(Footprint::line(ends, ROUTE * 0.7));
    }

    pub fn sector_at(&self, at: DVec2) -> Option<usize> {
        let point = Point::near(at);
        self.sectors.iter().copied().find(|&sector| geom::encloses(self.plan.outline(sector), point))
    }

    /// Whether a prop would keep off all but the walls, and `moat` from props that block the way.
    pub fn has_room(&self, kind: &PropKind, shape: &Footprint, moat: f64) -> bool {
        let meets = |others: &[Footprint], margin| others.iter().any(|other| shape.is_within(margin, other));
        let crowds = |(taken, prop): (&Footprint, &Prop)| {
            let other = &self.library[prop.kind];
            let is_under = |low: Bulk, high: Bulk| {
                high == Bulk::Overhead && matches!(low, Bulk::Flat | Bulk::Low | Bulk::Solid)
            };
            let is_hung = [kind.bulk, other.bulk].map(|bulk| bulk == Bulk::Hung);
            shape.is_within(if other.blocks() { moat.max(APART) } else { APART }, taken)
                && !(is_under(kind.bulk, other.bulk) || is_under(other.bulk, kind.bulk))
                || is_hung == [true, false] && brackets(shape).is_within(0.0, taken)
                || is_hung == [false, true] && brackets(taken).is_within(0.0, shape)
        };
        let is_high = matches!(kind.bulk, Bulk::Tall | Bulk::Hung | Bulk::Overhead);
        let mut near = self.taken.iter().zip(&self.props).filter(|it| shape.is_near(moat.max(BRACKET), it.0));
        !(near.any(crowds)
            || !matches!(kind.bulk, Bulk::Flat | Bulk::Overhead) && meets(&self.kept, 0.0)
            || is_high
                && self.torches.iter().any(|&torch| shape.is_within(TORCH, &Footprint::disc(torch, 0.0)))
            || meets(&self.swept, 0.0)
            || kind.bulk == Bulk::Hung
                && self.swept.iter().any(|swing| brackets(shape).is_within(0.0, swing))
            || meets(&self.rims, OFF_WALL))
    }

    /// The prop, if it keeps `moat` from the walls and stands on plain floor.
    pub fn stand(&self, kind: &PropKind, shape: &Footprint, moat: f64) -> Option<Prop> {
        if self.walls.iter().any(|wall| shape.is_within(moat.max(OFF_WALL), &wall.line)) {
            return None;
        }
        let sector =
            self.sector_at(shape.at).filter(|&sector| self.plan.sectors[sector].ground == Ground::Floor)?;
        let Sector { space, floor, is_wet, .. } = self.plan.sectors[sector];
        // Nothing lies in a pool but coins.
        (!is_wet
            || kind.like == PropId::COINS
            || floor >= self.plan.threshold(space)
            || !self.plan.spaces[space].is_room())
        .then_some(())?;
        Some(Prop { kind: kind.id, sector, at: shape.at, along: shape.along })
    }

    /// The prop, if it fits with `moat` of open floor all round.
    pub fn fit(&self, kind: &PropKind, at: DVec2, along: DVec2, moat: f64) -> Option<Prop> {
        let shape = Footprint::of(kind, at, along);
        self.has_room(kind, &shape, moat).then(|| self.stand(kind, &shape, moat))?
    }

    /// The prop with its back to a wall, `offset` from the middle of that, or as near as a curve lets it.
    pub fn seat(&self, kind: &PropKind, wall: &Border, offset: f64) -> Option<Prop> {
        let (line, half) = (wall.line, kind.half());
        let at = line.at + line.along * offset + line.along.perp() * (half.y + OFF_WALL + 0.01);
        let pushes: &[f64] = match kind.bulk {
            Bulk::Hung => &[0.0, 0.05, 0.1],
            _ if line.half.x >= half.x + OFF_WALL => &[0.0],
            _ => &[0.04, 0.14, 0.3, 0.5],
        };
        let shapes = pushes.iter().map(|push| Footprint::of(kind, at + line.along.perp() * push, line.along));
        shapes
            .take_while(|shape| {
                self.has_room(kind, shape, 0.0) && (kind.bulk != Bulk::Hung || self.is_backed(shape, half.x))
            })
            .find_map(|shape| self.stand(kind, &shape, 0.0))
    }

    /// Whether there is wall behind both ends of something that hangs, and not the air past a corner.
    fn is_backed(&self, shape: &Footprint, half_width: f64) -> bool {
        let behind = shape.at - shape.along.perp() * (OFF_WALL + 0.3);
        [-half_width, half_width].iter().all(|&side| self.sector_at(behind + shape.along * side).is_none())
    }

    /// Whether something would hang here as [`Self::seat`] hangs it.
    pub fn holds(&self, kind: &PropKind, at: DVec2, along: DVec2) -> bool {
        let is_behind = |wall: &Border| {
            wall.line.along.dot(along) > 0.95
                && wall.line.nearest(at).distance(at) < kind.half().y + OFF_WALL + 0.12
        };
        self.walls.iter().any(is_behind) && self.is_backed(&Footprint::of(kind, at, along), kind.half().x)
    }

    /// Keeps free what has to stay free in a twin, too.
    pub fn heed(&mut self, twin: &Self, from: Axis, to: Axis) {
        let carried = |shape: &Footprint| shape.carried(from, to);
        self.kept.extend(twin.kept.iter().map(carried));
        self.swept.extend(twin.swept.iter().chain(&twin.taken).map(carried));
        self.torches.extend(twin.torches.iter().map(|&at| from.carry(at, to)));
    }

    /// The counterpart of a prop that stands in a twin or in this room's other half, if it fits.
    pub fn counterpart(&self, prop: &Prop, from: Axis, to: Axis) -> Option<Prop> {
        let (kind, facing) = (&self.library[prop.kind], to.way(from.own(prop.along.perp())));
        let (at, along) = (from.carry(prop.at, to), -facing.perp());
        let is_held = || self.is_backed(&Footprint::of(kind, at, along), kind.half().x);
        self.fit(kind, at, along, 0.0).filter(|_| kind.bulk != Bulk::Hung || is_held())
    }

    /// Gives whether there was one to put.
    pub fn put(&mut self, prop: Option<Prop>) -> bool {
        self.taken.extend(prop.map(|prop| Footprint::of(&self.library[prop.kind], prop.at, prop.along)));
        self.props.extend(prop);
        prop.is_some()
    }
}
