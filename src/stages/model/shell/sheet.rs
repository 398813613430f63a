//! Triangles over some sectors of a space, with inner points that know how far the rim is. Floors
//! and ceilings are both made from one.

use std::ops::Range;

use glam::DVec2;
use rayon::prelude::*;

use super::TO_A_THREAD;
use super::form::{Form, mitre};
use super::rim::{Rim, RimLine};
use crate::base::geom::{Bounds, HalfEdges, Point, edges, mm, triangulate, triangulate_rings, turn};
use crate::stages::plan::Plan;

/// Distances are measured up to this many metres.
pub(super) const FAR: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Provenance {
    /// A corner of the plan, where this edge starts.
    Corner(usize),
    /// Between the ends of this edge.
    Station(usize),
    Inner,
}

#[derive(Clone, Copy)]
pub(super) struct SheetPoint {
    pub origin: Provenance,
    pub is_on_border: bool,
    /// The edges of the rim that end and start here.
    pub rim: [Option<usize>; 2],
    /// How far the rim is, in metres.
    pub depth: f64,
    /// For a point of the rim, the inner point that lies straight in from it.
    pub target: Option<usize>,
}

impl SheetPoint {
    fn new(origin: Provenance, depth: f64) -> Self {
        Self { origin, is_on_border: false, rim: [None; 2], depth, target: None }
    }
}

pub(super) struct Sheet {
    pub net: HalfEdges,
    /// One for each point of the net.
    pub nodes: Vec<SheetPoint>,
    pub rim: Rim,
}

/// A way in from a point of the rim.
pub(super) struct Spoke {
    pub node: usize,
    pub step: DVec2,
    /// How far off the rim it can get, in metres.
    pub room: f64,
}

/// Whether one sector lies behind both an edge and the next. Since all are convex, those two are then in line.
fn meets_one_twice(plan: &Plan, edge: usize) -> bool {
    plan.across(edge).is_some_and(|other| plan.across(edge + 1) == Some(other))
}

impl Sheet {
    /// Covers the sectors of `space` that `holds` accepts. For each edge of their border, `border`
    /// adds the points between its ends and tells whether it is part of the rim. Those sectors that it `melts`
    /// are covered as one, without the corners among them.
    pub fn new(
        form: &Form,
        space: usize,
        holds: impl Fn(usize) -> bool,
        melts: Option<&dyn Fn(usize) -> bool>,
        border: impl Fn(usize, &mut Vec<Point>) -> bool,
    ) -> Self {
        let (plan, all) = (&*form.plan, form.plan.spaces[space].sectors.clone());
        let sectors = all.clone().filter(|&sector| holds(sector));
        let most = all.clone().map(|sector| plan.sectors[sector].edges.len()).sum();
        let mut corners: Vec<usize> = Vec::with_capacity(most);
        sectors.clone().for_each(|sector| corners.extend(plan.sectors[sector].edges.clone()));
        let first = corners.first().copied().unwrap_or_default();
        let mut ids = vec![0; corners.last().map_or(0, |last| last + 1 - first)];
        let is_border =
            |&edge: &usize| !plan.across(edge).is_some_and(|other| all.contains(&other) && holds(other));
        let mut borders = Vec::with_capacity(most);
        borders.extend(corners.iter().copied().filter(is_border));
        // One number sorts much faster than a point and an edge.
        let keyed = |&edge: &usize| {
            let Point { x, z } = plan.points[edge];
            i128::from(x) << 96 | i128::from(z.cast_unsigned() ^ 1 << 31) << 64 | edge as i128
        };
        let mut sorted: Vec<i128> = corners.iter().map(keyed).collect();
        sorted.sort_unstable();
        corners.iter_mut().zip(sorted).for_each(|(corner, key)| *corner = key as usize);
        let (mut points, mut nodes) =
            (Vec::with_capacity(corners.len() * 3), Vec::with_capacity(corners.len() * 3));
        let is_melted = |sector: usize| melts.is_some_and(|melts| all.contains(&sector) && melts(sector));
        let is_within =
            |&edge: &usize| is_melted(plan.sector_of(edge)) && plan.across(edge).is_some_and(is_melted);
        for same in corners
            .chunk_by(|&a, &b| plan.points[a] == plan.points[b])
            .filter(|same| !same.iter().all(is_within))
        {
            same.iter().for_each(|edge| ids[edge - first] = points.len());
            points.push(plan.points[same[0]]);
            nodes.push(SheetPoint::new(Provenance::Corner(same[0]), FAR));
        }
        let id = |edge: usize| ids[edge - first];
        let mut fans = Vec::with_capacity(most * 4);
        if melts.is_some() {
            let rings = plan.trace(space, is_melted);
            let outlines = Vec::from_iter(
                rings.iter().map(|ring| Vec::from_iter(ring.iter().map(|&edge| plan.points[edge]))),
            );
            let (edges, triangles) =
                (rings.concat(), triangulate_rings(&Vec::from_iter(outlines.iter().map(Vec::as_slice))));
            fans.extend(
                triangles
                    .into_iter()
                    .map(|triangle| triangle.map(|corner| id(edges[corner as usize]) as u32)),
            );
        }
        for sector in sectors.filter(|&sector| !is_melted(sector)) {
            let Range { start, end } = plan.sectors[sector].edges;
            // Two neighbours could else both have a flat triangle there, and so the same edge twice.
            if meets_one_twice(plan, start) || meets_one_twice(plan, end - 2) {
                let triangles = triangulate(plan.outline(sector)).into_iter();
                fans.extend(
                    triangles.map(|corners| corners.map(|corner| id(start + corner as usize) as u32)),
                );
            } else {
                fans.extend(
                    (start + 2..end).map(|last| [id(start) as u32, id(last - 1) as u32, id(last) as u32]),
                );
            }
        }
        let mut net = HalfEdges::new(points, fans);
        net.improve();

        let (mut lines, mut stations, mut cuts) = (
            Vec::with_capacity(borders.len()),
            Vec::with_capacity(borders.len()),
            Vec::with_capacity(borders.len()),
        );
        for edge in borders {
            let (ends, before) = ([id(edge), id(plan.next(edge))], stations.len());
            let is_rim = border(edge, &mut stations);
            ends.iter().for_each(|&end| nodes[end].is_on_border = true);
            if is_rim {
                (nodes[ends[0]].rim[1], nodes[ends[1]].rim[0]) = (Some(edge), Some(edge));
                ends.iter().for_each(|&end| nodes[end].depth = 0.0);
                let from = plan.points[edge].metres();
                lines.push(RimLine { edge, from, inward: form.inward[edge], length: form.length(edge) });
            }
            cuts.extend((stations.len() > before).then_some((ends, edge, is_rim, before..stations.len())));
        }
        net.reserve(stations.len() * 2 + lines.len());
        cuts.sort_unstable_by_key(|cut| cut.0);
        let mut half = 0;
        while half < net.edge_count() {
            if net.twin(half).is_none()
                && let [from, to, _] = net.corners(half)
                && let Ok(found) = cuts.binary_search_by_key(&[from, to], |cut| cut.0)
            {
                let (_, edge, is_rim, ref range) = cuts[found];
                let node = SheetPoint::new(Provenance::Station(edge), if is_rim { 0.0 } else { FAR });
                stations[range.clone()].iter().fold(half, |rest, &station| net.split(rest, station));
                nodes.resize(
                    net.points().len(),
                    SheetPoint { is_on_border: true, rim: [is_rim.then_some(edge); 2], ..node },
                );
            }
            half += 1;
        }
        if !cuts.is_empty() {
            net.improve();
        }
        let rim = Rim::new(lines);
        for (node, point) in nodes.iter_mut().zip(net.points()).filter(|(node, _)| !node.is_on_border) {
            node.depth = rim.distance(point.metres(), FAR);
        }
        Self { net, nodes, rim }
    }

    pub fn at(&self, node: usize) -> DVec2 {
        self.net.points()[node].metres()
    }

    /// One for each point with rim on both sides, up to `limit` metres long. Corners come first.
    pub fn spokes(&self, form: &Form, limit: f64) -> Vec<Spoke> {
        let spoke = |node: usize| {
            let [before, after] = self.nodes[node].rim;
            let step = mitre(form.inward[before?], form.inward[after?]);
            Some(Spoke { node, step, room: self.rim.room_for(self.at(node), step, limit) })
        };
        let mut spokes = Vec::with_capacity(self.nodes.len());
        if self.nodes.len() > TO_A_THREAD {
            spokes.par_extend((0..self.nodes.len()).into_par_iter().filter_map(spoke));
        } else {
            spokes.extend((0..self.nodes.len()).filter_map(spoke));
        }
        spokes.sort_by_key(|spoke| spoke.step.length_squared() < 1.2);
        spokes
    }

    /// Adds an inner point unless another is within `apart` metres, and gives the one that is there.
    pub fn add(&mut self, at: DVec2, from: usize, depth: f64, apart: f64) -> Option<usize> {
        let nodes = &self.nodes;
        let apart = |old: usize| if nodes[old].depth == 0.0 { 0.15 } else { apart.max(0.15) };
        let node = self.net.insert(Point::near(at), from, apart)?;
        self.nodes.resize(self.net.points().len(), SheetPoint::new(Provenance::Inner, depth));
        (self.nodes[node].depth > 0.0).then_some(node)
    }

    /// Adds the point at which a spoke is `depth` metres off the rim.
    pub fn follow(&mut self, spoke: &Spoke, depth: f64, apart: f64) {
        self.nodes[spoke.node].target =
            self.add(self.at(spoke.node) + spoke.step * depth, spoke.node, depth, apart);
    }

    /// Scatters points about `spacing` metres apart over all that is `margin` or more off the rim.
    pub fn scatter(&mut self, form: &Form, sectors: impl Iterator<Item = usize>, spacing: f64, margin: f64) {
        let step = mm(spacing);
        for sector in sectors {
            let outline = form.plan.outline(sector);
            let Bounds { min, max } = Bounds::of(outline.iter().copied());
            let is_in_box = |point: Point| Bounds { min, max }.meets(Bounds { min: point, max: point });
            // The corners of the plan come first, in order.
            let corners = self.nodes.partition_point(|node| matches!(node.origin, Provenance::Corner(_)));
            let Ok(corner) = self.net.points()[..corners].binary_search(&outline[0]) else { continue };
            for z in min.z.div_euclid(step)..=max.z.div_euclid(step) {
                let mut from = corner;
                for x in min.x.div_euclid(step)..=max.x.div_euclid(step) {
                    let [east, south, _] = form.paint.grains(Point::new(x, z), step);
                    let at = (DVec2::new(x.into(), z.into()) + 0.2 + 0.6 * DVec2::new(east, south)) * spacing;
                    let point = Point::near(at);
                    if is_in_box(point) && edges(outline).all(|(a, b)| turn(a, b, point) >= 0) {
                        let depth = self.rim.distance(at, FAR);
                        if depth >= margin {
                            from = self.add(at, from, depth, spacing / 2.0).unwrap_or(from);
                        }
                    }
                }
            }
        }
    }

    /// Joins the rim to its targets, and leaves no inner edge that runs from rim to rim.
    pub fn finish(&mut self) {
        let nodes = &self.nodes;
        let is_chord = |[a, b]: [usize; 2]| nodes[a].depth == 0.0 && nodes[b].depth == 0.0;
        let is_spoke = |[a, b]: [usize; 2]| nodes[a].target == Some(b) || nodes[b].target == Some(a);
        let is_better = |old, new| (is_chord(old) && !is_chord(new)) || (is_spoke(new) && !is_spoke(old));
        if self.net.flip_where(is_better) {
            self.net.flip_where(is_better);
        }
        let mut edge = 0;
        while edge < self.net.edge_count() {
            if let Some(twin) = self.net.twin(edge).filter(|&twin| twin > edge)
                && let [a, b, c] = self.net.corners(edge)
                && self.nodes[a].depth == 0.0
                && self.nodes[b].depth == 0.0
            {
                let (middle, across) =
                    (self.at(a).midpoint(self.at(b)), (self.at(b) - self.at(a)).normalize());
                let is_thick = |apex: usize| across.perp_dot(self.at(apex) - middle).abs() > 0.05;
                let depth = self.rim.distance(middle, FAR);
                if depth > 0.15 && is_thick(c) && is_thick(self.net.corners(twin)[2]) {
                    self.net.split(edge, Point::near(middle));
                    self.nodes.push(SheetPoint::new(Provenance::Inner, depth));
                }
            }
            edge += 1;
        }
    }
}
