//! Which way a door opens and how far, so that its leaves strike nothing.

use std::f64::consts::FRAC_PI_4;

use glam::{DVec2, Vec2};

use super::ROUTE;
use super::doors::{Hinge, JAMB};
use crate::base::geom::{self, Point, heading};
use crate::stages::plan::{Doorway, Plan};
use crate::stages::sketch::Ground;

/// The angles that a leaf is tried at, in degrees. Under the first, it is still in its doorway.
const FIRST: i32 = 30;
const STEP: usize = 5;
const FULL: i32 = 90;
/// A leaf that reaches no further than this into something only touches it, in metres.
const TOUCH: f64 = 0.008;

pub(super) struct Swing {
    /// Each with the radians that it turns about +Y.
    pub leaves: Vec<(Hinge, f32)>,
    /// Whether there is no room to turn as far the other way.
    pub swings_one_way: bool,
}

impl Swing {
    /// Of the ways to hang a door that leave room to pass, takes the first that opens widest. `springs` is as in [`super::Model`].
    pub fn widest(plan: &Plan, springs: &[i32], doorway: &Doorway, hangings: Vec<Vec<Hinge>>) -> Self {
        let reach = hangings
            .iter()
            .flatten()
            .map(|hinge| Vec2::new(hinge.x, hinge.length).length())
            .fold(0.0, f32::max);
        let obstacles = obstacles(plan, springs, doorway, f64::from(reach) + 0.2);
        let (mut best, mut widest) = (Self { leaves: Vec::new(), swings_one_way: true }, (false, -1));
        for hinges in hangings {
            let sides = [1.0, -1.0].map(|side| {
                let angles: Vec<i32> =
                    hinges.iter().map(|hinge| hinge.free_angle(side, &obstacles)).collect();
                let mean = angles.iter().sum::<i32>() / angles.len() as i32;
                (side as f32, (mean == FULL || clear_width(&hinges, &angles) >= ROUTE, mean), angles)
            });
            let swings_one_way = sides[0].2 != sides[1].2;
            for (side, merit, angles) in sides {
                if merit > widest {
                    let turned = |(&hinge, angle): (&Hinge, i32)| {
                        (hinge, (angle as f32).to_radians() * side * hinge.direction())
                    };
                    (best, widest) = (
                        Self { leaves: hinges.iter().zip(angles).map(turned).collect(), swings_one_way },
                        merit,
                    );
                }
            }
            if widest == (true, FULL) {
                break;
            }
        }
        best
    }
}

/// How far it is from a leaf that has turned by some degrees to the other leaf, or else to the far wall, in metres.
fn clear_width(hinges: &[Hinge], angles: &[i32]) -> f64 {
    let taken = hinges.iter().zip(angles).map(|(hinge, &angle)| {
        heading(f64::from(angle).to_radians()).dot(Vec2::new(hinge.length, hinge.half_depth).as_dvec2())
    });
    f64::from(2.0 * hinges[0].x.abs() + if hinges.len() == 1 { JAMB } else { 0.0 }) - taken.sum::<f64>()
}

/// The lines within `reach` of a doorway's middle that a leaf cannot pass, as the door's x and z.
fn obstacles(plan: &Plan, springs: &[i32], doorway: &Doorway, reach: f64) -> Vec<[DVec2; 2]> {
    let (own, [from, to]) = (doorway.sector, doorway.span);
    let (middle, along) = (from.midpoint(to), (to - from).normalize_or(DVec2::X));
    let local = |at: DVec2| DVec2::new(along.dot(at - middle), along.perp_dot(at - middle));
    let is_open = |&sector: &usize| {
        plan.sectors[sector].floor <= plan.sectors[own].floor
            && springs[sector] >= springs[own]
            && (sector == own || !matches!(plan.sectors[sector].ground, Ground::Doorway(_)))
    };
    let (mut sectors, mut done, mut lines) = (vec![own], 0, Vec::new());
    while let Some(&sector) = sectors.get(done) {
        done += 1;
        if plan.sectors[sector].ground == Ground::Pillar {
            // An octagon around the column.
            let (foot, radius) =
                (local(geom::centroid(plan.outline(sector))), plan.column_radius(sector) * 1.09);
            let corner = |index: u32| foot + heading(f64::from(index) * FRAC_PI_4) * radius;
            lines.extend((0..8).map(|index| [corner(index), corner(index + 1)]));
        }
        for edge in plan.sectors[sector].edges.clone() {
            let ends = plan.ends(edge).map(Point::metres);
            if geom::nearest_on(ends, middle).distance(middle) > reach {
                continue;
            }
            match plan.across(edge).filter(is_open) {
                Some(next) if !sectors.contains(&next) => sectors.push(next),
                None if sector != own || plan.twin(edge).is_some() => lines.push(ends.map(local)),
                _ => {}
            }
        }
    }
    lines
}

impl Hinge {
    /// How many degrees its leaf can turn towards -z, or with a `side` of -1, towards +z.
    fn free_angle(&self, side: f64, obstacles: &[[DVec2; 2]]) -> i32 {
        let (length, half) = (f64::from(self.length) - TOUCH, f64::from(self.half_depth) - TOUCH);
        // From the hinge, with the shut leaf along x and the open one along y.
        let own =
            |at: DVec2| DVec2::new((at.x - f64::from(self.x)) * f64::from(self.direction()), -at.y * side);
        let swept = [DVec2::splat(-half), DVec2::splat(DVec2::new(length, half).length())];
        let near: Vec<_> =
            obstacles.iter().map(|line| line.map(own)).filter(|&line| crosses(line, swept)).collect();
        if near.is_empty() {
            return FULL;
        }
        let is_free = |&angle: &i32| {
            let (back, leaf) =
                (heading(-f64::from(angle).to_radians()), [DVec2::new(0.0, -half), DVec2::new(length, half)]);
            !near.iter().any(|line| crosses(line.map(|end| back.rotate(end)), leaf))
        };
        (FIRST..=FULL).step_by(STEP).take_while(is_free).last().unwrap_or(0)
    }
}

/// Whether a line meets the box between two corners.
fn crosses([from, to]: [DVec2; 2], [min, max]: [DVec2; 2]) -> bool {
    let (way, half) = (to - from, (max - min) / 2.0);
    from.max(to).cmpge(min).all()
        && from.min(to).cmple(max).all()
        && way.perp_dot(min + half - from).abs() <= way.perp().abs().dot(half)
}
