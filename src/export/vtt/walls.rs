//! What stops sight: walls, doors and columns, in metres.

use std::collections::{HashMap, HashSet};
use std::f64::consts::TAU;

use glam::DVec2;

use super::secrets::Secrets;
use crate::base::geom::{Point, centroid, heading, nearest_on};
use crate::export::paper::MapSheet;
use crate::export::{ExportOptions, Target};

use crate::stages::sketch::{DoorKind, Ground};

/// How far a line may stray from its wall, in metres. A tabletop slows down with each corner.
const TOLERANCE: f64 = 0.08;
/// The most corners that are simplified together, which bounds the cost of each.
const LONGEST_RUN: usize = 400;
/// The radius of a column's shaft, as a share of that of its foot.
const SHAFT: f64 = 0.55;
const COLUMN_SIDES: u32 = 6;
/// Foundry's importer thins out stretches of under 0.3 squares. This allows for rounding.
const SHORT: f64 = 0.301;

pub(super) struct Walls {
    /// End to end, they make rings around the floor and the columns.
    pub lines: Vec<Vec<DVec2>>,
    /// The columns alone. Each ends where it began.
    pub columns: Vec<Vec<DVec2>>,
    /// The ends of each, which are ends of lines too. An arch is only a gap.
    pub doors: Vec<[DVec2; 2]>,
    /// Those of them that look like wall.
    pub secret_doors: Vec<[DVec2; 2]>,
}

impl Walls {
    pub fn new(sheet: &MapSheet, secrets: &Secrets, options: &ExportOptions) -> Self {
        let (plan, mut doors, mut secret_doors) = (sheet.plan, Vec::new(), Vec::new());
        // A door meets a wall at a corner, or in the middle of an edge.
        let (mut at_corners, mut on_edges) = (HashSet::new(), HashMap::new());
        for index in sheet.sectors().filter_map(|sector| plan.doorway_at(sector)) {
            let doorway = &plan.doorways[index];
            if let Some(mouth) = secrets.mouth(index) {
                at_corners.extend(plan.ends(mouth));
                doors.push(plan.ends(mouth).map(Point::metres));
                secret_doors.extend(doors.last());
            } else if sheet.dungeon.contents.doors[index].kind != DoorKind::Arch {
                let first = plan.sectors[doorway.sector].edges.start;
                on_edges.extend([first + 3, first + 1].into_iter().zip(doorway.span));
                doors.push(doorway.span);
            }
        }
        let stops = |edge: usize| {
            let corner = (plan.points[edge].metres(), at_corners.contains(&plan.points[edge]));
            [corner].into_iter().chain(on_edges.get(&edge).map(|&at| (at, true)))
        };
        let rings = sheet.rings(|_| true).into_iter();
        let rings = rings.map(|ring| cut(ring.into_iter().flat_map(stops).collect()));
        let columns = columns(sheet, options);
        let rings = rings.chain(columns.iter().map(|ring| vec![ring.clone()]));
        let lines = match options.target {
            Target::MapTool => rings.flatten().collect(),
            _ => rings.flat_map(|ring| head_to_head(unthinned(&ring, SHORT * sheet.square))).collect(),
        };
        Self { lines, columns, doors, secret_doors }
    }
}

/// Foundry's importer spares the first and the last stretch of a line, so each short one is made one of those.
fn unthinned(lines: &[Vec<DVec2>], short: f64) -> Vec<Vec<DVec2>> {
    let mut pieces = Vec::new();
    for line in lines {
        let mut start = 0;
        for end in 1..line.len() {
            if end + 1 == line.len() || (end > start + 1 && line[end - 1].distance(line[end]) < short) {
                pieces.push(line[std::mem::replace(&mut start, end)..=end].to_vec());
            }
        }
    }
    pieces
}

/// Foundry's importer adds two walls without a length wherever one line ends and another starts, so every
/// other line of a ring is turned round.
fn head_to_head(mut ring: Vec<Vec<DVec2>>) -> Vec<Vec<DVec2>> {
    if ring.len() > 1 && ring.len() % 2 == 1 {
        if let [from, to] = ring[0][..] {
            ring[0].insert(1, from.midpoint(to));
        }
        let stretch = vec![ring[0].remove(0), ring[0][0]];
        ring.insert(0, stretch);
    }
    ring.iter_mut().skip(1).step_by(2).for_each(|line| line.reverse());
    ring
}

/// Cuts a ring into lines at the corners that are marked.
fn cut(mut ring: Vec<(DVec2, bool)>) -> Vec<Vec<DVec2>> {
    // Without a door it starts at an outermost corner, which is never on a straight wall.
    let outermost = || (0..ring.len()).min_by_key(|&index| Point::near(ring[index].0));
    let start = ring.iter().position(|&(_, is_cut)| is_cut).or_else(outermost).unwrap_or_default();
    ring.rotate_left(start);
    ring.extend(ring.first().map(|&(at, _)| (at, true)));
    let (mut lines, mut line) = (Vec::new(), Vec::new());
    for (at, is_cut) in ring {
        line.push(at);
        if is_cut && line.len() > 1 {
            lines.push(simplified(&std::mem::replace(&mut line, vec![at])));
        }
    }
    lines
}

/// By the method of Douglas and Peucker. It keeps both ends.
fn simplified(line: &[DVec2]) -> Vec<DVec2> {
    let (last, mut kept) = (line.len() - 1, vec![line[0]]);
    let mut waiting: Vec<(usize, usize)> =
        (0..last).step_by(LONGEST_RUN).map(|from| (from, last.min(from + LONGEST_RUN))).rev().collect();
    while let Some((from, to)) = waiting.pop() {
        let stray = |index: usize| nearest_on([line[from], line[to]], line[index]).distance(line[index]);
        let strays = (from + 1..to).map(|index| (index, stray(index)));
        match strays.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|&(_, stray)| stray > TOLERANCE) {
            Some((corner, _)) => waiting.extend([(corner, to), (from, corner)]),
            None => kept.push(line[to]),
        }
    }
    kept
}

/// Those of the plan, and those that were put up as props.
fn columns(sheet: &MapSheet, options: &ExportOptions) -> Vec<Vec<DVec2>> {
    let planned = sheet.sectors().filter(|&sector| sheet.plan.sectors[sector].ground == Ground::Pillar);
    let planned =
        planned.map(|sector| (centroid(sheet.plan.outline(sector)), sheet.plan.column_radius(sector)));
    let spaces = &sheet.dungeon.contents.spaces[sheet.level.spaces.clone()];
    let put_up = spaces.iter().filter(|_| options.props).flat_map(|space| {
        let pillar = sheet.dungeon.library().pillar_of(space.theme);
        space.props.iter().filter(|prop| prop.kind == pillar.id).map(|prop| (prop.at, pillar.footprint.1))
    });
    let ring = |(middle, radius): (DVec2, f64)| {
        let way = |side: u32| heading(TAU * f64::from(side % COLUMN_SIDES) / f64::from(COLUMN_SIDES));
        (0..=COLUMN_SIDES).map(|side| middle + way(side) * radius * SHAFT).collect()
    };
    planned.chain(put_up).map(ring).collect()
}
