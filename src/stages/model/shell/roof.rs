//! The shape of a space's ceiling: a height field that is zero at the rim. Each point knows how far
//! it is from the rim to the crown, and an ellipse turns that share into a height.

use glam::DVec2;

use super::border::Ending;
use super::form::{BAY, Form};
use super::peg::Peg;
use super::rim::RimLine;
use super::sheet::{FAR, Provenance, Sheet};
use crate::base::geom::{Bounds, Point, metres};
use crate::stages::sketch::Ground;
use crate::theme::Ceiling;

/// How far from its walls rough rock levels off, and how far apart its points are, in metres.
const SHOULDER: f64 = 1.2;
const ROUGH_SPACING: f64 = 1.4;
/// A convex room is round if its furthest corner is at most this many times as far from its middle
/// as its nearest wall.
const ROUND: f64 = 1.8;
/// The same for a hall, whose walls are over [`HALL`] metres from its middle. A square one gets a
/// cove instead, whose level top its pillars reach.
const ROUND_HALL: f64 = 1.25;
const HALL: f64 = 5.5;
/// The slope of rough rock, away from its walls.
const STEEPEST: f64 = 0.9;

pub(super) struct Roof {
    pub space: usize,
    /// [`Ceiling::Flat`] too where there is no height for more.
    pub kind: Ceiling,
    /// In millimetres.
    pub spring: i32,
    pub sheet: Sheet,
    /// One for each point of the sheet.
    pub pegs: Vec<Peg>,
    /// The point in the middle of a dome.
    pub apex: Option<usize>,
}

impl Roof {
    pub fn new(form: &Form, space: usize) -> Self {
        let (plan, is_room) = (&*form.plan, form.plan.spaces[space].is_room());
        let roofed = plan.spaces[space].sectors.clone().find(|&sector| form.is_roofed(sector));
        let (spring, full) =
            roofed.map_or((0, 0), |sector| (form.tops[sector], form.ceilings[sector] - form.tops[sector]));
        let kind = if full > 0 { form.styles[space].ceiling } else { Ceiling::Flat };
        let border = |edge: usize, points: &mut Vec<Point>| {
            let (ending, length) = (form.ending(edge), form.length(edge));
            match ending {
                Ending::Rim if plan.twin(edge).is_none() => form.stations(edge, points),
                Ending::Gable => form.divide(edge, 2, points),
                Ending::Seam if length > 0.9 => {
                    let spacing = if form.ends_rough(edge) { ROUGH_SPACING } else { metres(BAY) };
                    form.divide(edge, ((length / spacing) as i32).max(2), points);
                }
                _ => {}
            }
            ending == Ending::Rim
        };
        // A vault takes no notice of the steps under it.
        let is_floor = |sector: usize| matches!(plan.sectors[sector].ground, Ground::Floor | Ground::Step);
        let is_stepped = || {
            plan.spaces[space]
                .sectors
                .clone()
                .any(|sector| plan.ground_level(sector) != plan.threshold(space))
        };
        let melts = (kind == Ceiling::Vaulted && is_room && is_stepped())
            .then_some(&is_floor as &dyn Fn(usize) -> bool);
        let mut sheet = Sheet::new(form, space, |sector| form.is_roofed(sector), melts, border);
        let mut placed = Vec::with_capacity(sheet.nodes.len());
        for (index, &point) in sheet.net.points().iter().enumerate() {
            let node = &mut sheet.nodes[index];
            let peg = match node.origin {
                _ if kind == Ceiling::Flat || node.depth == 0.0 => None,
                Provenance::Corner(edge) => form.corner_peg(edge),
                Provenance::Station(edge) => Some(form.station_peg(edge, point)),
                Provenance::Inner => None,
            };
            if peg.is_some_and(|peg| peg.share == 0.0) {
                node.depth = 0.0;
            }
            placed.push(peg);
        }
        let apex = (kind == Ceiling::Vaulted && is_room).then(|| dome(&mut sheet)).flatten();
        let reach = match apex {
            Some(apex) => sheet.nodes[apex].depth,
            None => cove(form, &mut sheet, if kind == Ceiling::Vaulted { FAR } else { SHOULDER }, is_room),
        };
        if kind == Ceiling::Rough {
            sheet.scatter(form, plan.spaces[space].sectors.clone(), ROUGH_SPACING, SHOULDER * 1.4);
        }
        sheet.finish();
        let peg = |index: usize| {
            let (at, depth) = (sheet.at(index), sheet.nodes[index].depth);
            let share = if depth > reach * 0.93 { 1.0 } else { depth / reach };
            let (share, rise) = match kind {
                _ if depth == 0.0 => return Peg::rim(at, form.swell(sheet.nodes[index].origin, at)),
                Ceiling::Rough => (1.0, form.rise(at, depth, full, true)),
                _ if is_room => (share, f64::from(full)),
                _ => (share, form.rise(at, reach, full, false)),
            };
            Peg::inner(at, share, rise)
        };
        placed.resize(sheet.nodes.len(), None);
        let mut pegs: Vec<Peg> =
            placed.iter().enumerate().map(|(index, known)| known.unwrap_or_else(|| peg(index))).collect();
        if kind == Ceiling::Rough {
            ease(&sheet, &mut pegs, |index| placed[index].is_none());
        }
        Self { space, kind, spring, pegs, sheet, apex }
    }
}

/// Lowers the inner points that are free, until rock is nowhere so steep that its texture stretches.
fn ease(sheet: &Sheet, pegs: &mut [Peg], is_free: impl Fn(usize) -> bool) {
    // The ends of each edge to a free point, and the most that it may climb.
    let mut climbs = Vec::with_capacity(sheet.net.edge_count());
    for edge in 0..sheet.net.edge_count() {
        let [from, to, _] = sheet.net.corners(edge);
        if is_free(to) && pegs[to].share > 0.0 {
            let (low, slope) = (pegs[from], if pegs[from].share > 0.0 { STEEPEST } else { STEEPEST * 1.6 });
            climbs.push((from as u32, to as u32, low.swell + low.at.distance(pegs[to].at) * slope * 1000.0));
        }
    }
    for _ in 0..3 {
        for &(from, to, most) in &climbs {
            pegs[to as usize].rise = pegs[to as usize].rise.min(pegs[from as usize].rise + most);
        }
    }
}

/// Joins the rim of a round room to one point in its middle, and gives that point.
fn dome(sheet: &mut Sheet) -> Option<usize> {
    let (count, lines) = (sheet.nodes.len(), &sheet.rim.lines);
    let Bounds { min, .. } = Bounds::of(sheet.net.points().iter().copied());
    let weight = |line: &RimLine| line.length * line.place(min.metres()).y;
    let moment: DVec2 = lines
        .iter()
        .map(|line| (min.metres() + line.from * 2.0 + line.along() * line.length) * weight(line))
        .sum();
    let middle = moment / (3.0 * lines.iter().map(weight).sum::<f64>());
    let nearest = lines.iter().map(|line| line.place(middle).y).fold(f64::MAX, f64::min);
    let is_round = |node: usize| {
        sheet.nodes[node].rim.iter().all(Option::is_some)
            && sheet.at(node).distance(middle) < nearest * if nearest > HALL { ROUND_HALL } else { ROUND }
    };
    let apex = (count > 0 && (0..count).all(is_round)).then(|| sheet.add(middle, 0, nearest, 0.0))??;
    sheet.nodes[..count].iter_mut().for_each(|node| node.target = Some(apex));
    Some(apex)
}

/// Adds the points at which the ceiling levels off, and gives how far from the rim that is: at most
/// `limit`, and down the middle of a long space, which makes a barrel.
fn cove(form: &Form, sheet: &mut Sheet, limit: f64, is_room: bool) -> f64 {
    let spokes = sheet.spokes(form, limit);
    let mut rooms: Vec<f64> = spokes.iter().map(|spoke| spoke.room).collect();
    rooms.sort_unstable_by(f64::total_cmp);
    let typical = rooms.get(rooms.len() * if is_room { 7 } else { 5 } / 10).copied();
    let half_width =
        |line: &RimLine| sheet.rim.room_for(line.from + line.along() * line.length / 2.0, line.inward, limit);
    let reach = typical.or_else(|| sheet.rim.lines.first().map(half_width)).unwrap_or(limit).max(0.3);
    for spoke in spokes.iter().filter(|spoke| spoke.room > (reach * 0.9).min(1.5)) {
        sheet.follow(spoke, spoke.room.min(reach), (reach * 0.6).min(0.9));
    }
    reach
}
