//! Leaves a little clutter along the walls of a corridor.

use glam::DVec2;

use super::Prop;
use super::floor::{Border, Floor, OFF_WALL, ROUTE, near};
use super::walls::askew;
use crate::base::geom::{Bounds, Buckets, Point, mm};
use crate::base::seed::Seed;
use crate::stages::furnish::shape::Footprint;
use crate::stages::furnish::swings::swings;
use crate::stages::furnish::{Contents, Recess, Torch};
use crate::stages::plan::Plan;
use crate::stages::sketch::Ground;
use crate::theme::Library;
use crate::theme::props::PropKind;

/// The length of wall for each try at the highest density, in metres.
const SPACING: f64 = 14.0;
/// The least distance between the middles of two props, which leaves a route between any, in metres.
pub(super) const APART: f64 = 2.8;

pub(super) fn furnish(
    plan: &Plan,
    contents: &Contents,
    space: usize,
    clutter: &[&PropKind],
    density: f64,
    seed: Seed,
) -> Vec<Prop> {
    let (mut props, mut taken) = (Vec::new(), Buckets::default());
    let mut lit: Vec<Torch> = contents.spaces[space].torches.clone();
    lit.sort_by_key(|torch| torch.edge);
    let is_own = |recess: &&Recess| plan.sectors[plan.doorways[recess.doorway].sector].space == space;
    let screens =
        Vec::from_iter(contents.recesses.iter().filter(is_own).filter_map(|recess| recess.swing(plan)));
    for &edge in plan.spaces[space].rings.iter().flatten() {
        let sector = plan.sector_of(edge);
        if plan.twin(edge).is_some() || plan.sectors[sector].ground != Ground::Floor || clutter.is_empty() {
            continue;
        }
        let (line, Point { x, z }) =
            (Footprint::line(plan.ends(edge).map(Point::metres), 0.0), plan.points[edge]);
        let tries = line.half.x * 2.0 / SPACING;
        for index in 0..tries.ceil() as usize {
            let seed = seed.at(x, z).nth(index);
            if seed.unit() * tries.ceil() >= density * tries {
                continue;
            }
            let mut random = seed.stream();
            let kind = clutter[random.below(clutter.len())];
            if kind.footprint.0.length() + kind.footprint.1 > (APART - ROUTE) / 2.0 {
                continue;
            }
            let offset = (line.half.x - kind.half().x).max(0.0) * random.real(-1.0, 1.0);
            let at = line.at + line.along.rotate(DVec2::new(offset, kind.half().y + OFF_WALL + 0.07));
            let place = Bounds::of([Point::near(at)]);
            if taken.meeting(place.grown(mm(APART))).next().is_none()
                && let Some(prop) = fit(
                    plan,
                    &contents.library,
                    &lit,
                    Border { line, sector },
                    kind,
                    &Footprint::of(kind, at, askew(kind, line.along, &mut random)),
                )
                && !screens
                    .iter()
                    .any(|swing| swing.is_within(0.0, &Footprint::of(kind, prop.at, prop.along)))
            {
                taken.push(place);
                props.push(prop);
            }
        }
    }
    props
}

/// The prop, if a route is left in front of it. `torches` are in the order of their edges.
pub(super) fn fit(
    plan: &Plan,
    library: &Library,
    torches: &[Torch],
    wall: Border,
    kind: &PropKind,
    shape: &Footprint,
) -> Option<Prop> {
    let (space, reach) = (plan.sectors[wall.sector].space, kind.half().length() + ROUTE);
    let mut sectors = near(plan, wall.sector, shape.at, reach);
    sectors.retain(|&sector| plan.sectors[sector].space == space);
    let from_edge = |edge: usize| torches.partition_point(|torch| torch.edge < edge);
    let edges = sectors.iter().map(|&sector| &plan.sectors[sector].edges);
    let torches: Vec<Torch> =
        edges.flat_map(|edges| &torches[from_edge(edges.start)..from_edge(edges.end)]).copied().collect();
    let mut floor = Floor::new(plan, library, sectors.clone(), &torches);
    for edge in sectors.into_iter().flat_map(|sector| plan.sectors[sector].edges.clone()) {
        let ends = plan.ends(edge).map(Point::metres);
        match plan.across(edge) {
            None => {
                floor.walls.push(Border { line: Footprint::line(ends, 0.0), sector: plan.sector_of(edge) })
            }
            Some(next) if plan.sectors[next].space != space => floor.open(ends),
            Some(_) => {}
        }
    }
    floor.swept.extend(swings(plan, wall.sector, Bounds::around(shape.at, reach)));
    let is_behind = |line: &Footprint| {
        line.ends().iter().all(|&end| wall.line.along.perp_dot(end - shape.at) < -kind.half().y / 2.0)
    };
    let mut borders = floor.walls.iter().map(|wall| &wall.line).chain(&floor.rims);
    let leaves_route = !kind.blocks()
        || wall.line.half.x >= kind.half().x
            && borders.all(|line| is_behind(line) || !shape.is_within(ROUTE, line));
    leaves_route.then(|| floor.fit(kind, shape.at, shape.along, 0.0))?
}
