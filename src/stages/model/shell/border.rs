//! How a ceiling ends, and its heights where it meets others. Both sides of an edge ask here.

use glam::{DVec2, Vec3};

use super::form::Form;
use super::peg::Peg;
use super::sheet::{FAR, Provenance};
use crate::base::geom::{Bounds, Point, mm, nearest_on};
use crate::stages::sketch::Ground;
use crate::theme::Ceiling;

/// In millimetres.
pub(super) const MOST_SWELL: i32 = 1100;

/// How a ceiling ends over an edge.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ending {
    /// It comes down to the height that it springs from.
    Rim,
    /// It runs on into the next space.
    Seam,
    /// It is cut off, as an arch.
    Gable,
    /// It is at its full height, around a pit's shaft.
    Shaft,
}

impl Form {
    pub fn ending(&self, edge: usize) -> Ending {
        let (plan, own) = (&*self.plan, self.plan.sector_of(edge));
        let Some(other) = plan.across(edge).filter(|_| self.is_curved(own)) else { return Ending::Rim };
        let is_passage =
            |sector: usize| self.is_curved(sector) && !plan.spaces[plan.sectors[sector].space].is_room();
        if self.is_under_pit(other) {
            Ending::Shaft
        } else if self.is_curved(other) && self.tops[other] == self.tops[own] {
            Ending::Seam
        } else if is_passage(own)
            && !is_passage(other)
            && !(self.tops[own] + 1..self.ceilings[own] + 50).contains(&self.tops[other])
            && self.length(edge) > 0.9
            && self.starts_at_wall(edge)
            && self.starts_at_wall(plan.next(edge))
        {
            Ending::Gable
        } else {
            Ending::Rim
        }
    }

    pub fn is_rough(&self, sector: usize) -> bool {
        self.is_curved(sector) && self.style(sector).ceiling == Ceiling::Rough
    }

    /// How far a wall goes on over its top at a point, in millimetres, so that it meets rough rock in
    /// no straight line.
    pub fn swell(&self, origin: Provenance, at: DVec2) -> i32 {
        let (Provenance::Corner(edge) | Provenance::Station(edge)) = origin else { return 0 };
        let own = self.plan.sector_of(edge);
        if !self.is_rough(own) {
            return 0;
        }
        let mut most = MOST_SWELL.min((self.ceilings[own] - self.tops[own]) / 2);
        if let Provenance::Corner(_) = origin {
            self.plan.around_start(edge, |other| {
                let is_alike = self.is_rough(other) && self.tops[other] == self.tops[own];
                most = if is_alike { most.min((self.ceilings[other] - self.tops[own]) / 2) } else { 0 };
            });
        }
        (f64::from(most) * self.paint.noise(at, 2.3)) as i32
    }

    /// Whether the ceiling over an edge of a border has the few courses of rough rock.
    pub fn ends_rough(&self, edge: usize) -> bool {
        let is_rough = |sector: usize| self.is_rough(sector);
        is_rough(self.plan.sector_of(edge))
            || (self.ending(edge) == Ending::Seam && self.plan.across(edge).is_some_and(is_rough))
    }

    /// The line of a gable, from the start of its edge to the end.
    pub fn arch(&self, edge: usize) -> Vec<Vec3> {
        let mut middle = Vec::new();
        self.divide(edge, 2, &mut middle);
        let (crown, is_rough) = (self.station_peg(edge, middle[0]), self.ends_rough(edge));
        let [from, to] = self.plan.ends(edge).map(|end| Peg::rim(end.metres(), 0));
        let down = to.towards(crown, is_rough).rev();
        let pegs =
            [from].into_iter().chain(from.towards(crown, is_rough)).chain([crown]).chain(down).chain([to]);
        let mut line = Vec::with_capacity(9);
        pegs.for_each(|peg| line.push(peg.position(self.tops[self.plan.sector_of(edge)])));
        line
    }

    /// A point between the ends of a seam or a gable.
    pub fn station_peg(&self, edge: usize, point: Point) -> Peg {
        let (plan, own) = (&*self.plan, self.plan.sector_of(edge));
        let other = plan.across(edge).filter(|_| self.ending(edge) == Ending::Seam).unwrap_or(own);
        let (at, full) = (point.metres(), self.ceilings[own].min(self.ceilings[other]) - self.tops[own]);
        let depth = if self.starts_at_wall(edge) && self.starts_at_wall(plan.next(edge)) {
            plan.ends(edge).map(|end| end.metres().distance(at)).into_iter().fold(FAR, f64::min)
        } else {
            self.wall_distance(point, own)
        };
        Peg::inner(at, 1.0, self.rise(at, depth, full, self.ends_rough(edge)))
    }

    /// A corner of the plan where no wall stands, unless it is for its own space alone to place.
    pub fn corner_peg(&self, edge: usize) -> Option<Peg> {
        let (plan, own, point) = (&*self.plan, self.plan.sector_of(edge), self.plan.points[edge]);
        let (mut is_rim, mut is_shared, mut is_held, mut is_rough) =
            (self.starts_at_wall(edge), false, false, false);
        let mut ceiling = i32::MAX;
        plan.around_start(edge, |sector| {
            is_rim |= !(self.is_under_pit(sector)
                || (self.is_curved(sector) && self.tops[sector] == self.tops[own]));
            is_shared |= plan.sectors[sector].space != plan.sectors[own].space;
            is_held |= matches!(plan.sectors[sector].ground, Ground::Pillar | Ground::UnderPit);
            is_rough |= self.style(sector).ceiling == Ceiling::Rough;
            ceiling = ceiling.min(self.ceilings[sector]);
        });
        let (at, full) = (point.metres(), ceiling - self.tops[own]);
        match (is_rim, is_held, is_shared) {
            (true, ..) => Some(Peg::rim(at, self.swell(Provenance::Corner(edge), at))),
            (_, true, _) => Some(Peg::inner(at, 1.0, full.into())),
            (_, _, true) => {
                Some(Peg::inner(at, 1.0, self.rise(at, self.wall_distance(point, own), full, is_rough)))
            }
            _ => None,
        }
    }

    /// The distance to the nearest wall on the floor of `sector`, of any space, up to [`FAR`].
    fn wall_distance(&self, point: Point, sector: usize) -> f64 {
        let (plan, at) = (&*self.plan, point.metres());
        let near = plan.sectors_near(Bounds::of([point]).grown(mm(FAR)));
        let edges = near
            .filter(|&other| plan.level_of(other) == plan.level_of(sector))
            .flat_map(|other| plan.sectors[other].edges.clone());
        let distance = |wall: usize| nearest_on(plan.ends(wall).map(Point::metres), at).distance(at);
        edges.filter(|&edge| plan.twin(edge).is_none()).map(distance).fold(FAR, f64::min)
    }

    /// How much of `full` a ceiling rises where the walls are `depth` metres away.
    pub fn rise(&self, at: DVec2, depth: f64, full: i32, is_rough: bool) -> f64 {
        let smooth = (depth * (f64::from(full) / 3.0).max(1000.0)
            + if is_rough { f64::from(full) * 0.3 } else { 0.0 })
        .min(f64::from(full));
        let sag = || {
            0.3 * self.paint.noise(at, 3.1) * smooth
                + self.paint.grains(Point::near(at), 0)[0] * (0.3 * smooth).min(550.0)
        };
        if is_rough { smooth - sag() } else { smooth }
    }
}
