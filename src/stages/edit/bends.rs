//! The ways from one gate to another that know no tiles: straight, or with a bend near either.

use glam::DVec2;

use super::gates::Gate;
use crate::base::geom::{self, Point, metres};
use crate::stages::sketch::DOORWAY_DEPTH;
use crate::stages::stack::quad;

/// The longest of these passages, in metres.
const LONGEST: f64 = 250.0;
/// From a gate to its door, in metres.
const STUB: f64 = 0.3;
/// The cosines of the most that a passage leaves a gate aslant, and of its sharpest bend.
const ASLANT: f64 = 0.92;
const SHARPEST: f64 = -0.2;
/// How much further than it must a passage may run straight before it bends, in metres.
const LEADS: [f64; 2] = [0.5, 3.5];

/// An outline of a passage, with the end whose doorway it is, if any.
pub(super) type PassagePiece = ([Point; 4], Option<usize>);

/// The `count` pairs of gates that `suit`, and whose passages are likely to cost least, the cheapest first.
pub(super) fn likeliest(
    [from, to]: [&[Gate]; 2],
    count: usize,
    suit: impl Fn(usize, usize) -> bool,
) -> Vec<[Gate; 2]> {
    let [starts, ends] =
        [from, to].map(|gates| Vec::from_iter(gates.iter().map(|it| (it.middle(), it.outward()))));
    let (mut best, aslant) = (Vec::<(i32, usize, usize)>::new(), |cosine: f64| (1.0 - cosine) * 9.0);
    for (one, &(start, out)) in starts.iter().enumerate() {
        for (other, &(end, back)) in ends.iter().enumerate() {
            let (way, length) = (end - start).normalize_and_length();
            let cost =
                length + aslant(out.dot(way)) + aslant(-back.dot(way)) + from[one].toll + to[other].toll;
            let pair = (geom::mm(cost), one, other);
            if best.get(count - 1).is_none_or(|&last| pair < last)
                && (0.5..LONGEST).contains(&length)
                && suit(one, other)
            {
                best.insert(best.partition_point(|&known| known < pair), pair);
                best.truncate(count);
            }
        }
    }
    best.into_iter().map(|(_, one, other)| [from[one], to[other]]).collect()
}

/// The plainest comes first.
pub(super) fn ways(gates: [Gate; 2], has_door: [bool; 2]) -> impl Iterator<Item = Vec<PassagePiece>> {
    let depths = has_door.map(|has_one| if has_one { STUB + metres(DOORWAY_DEPTH) } else { 0.0 });
    let ([start, end], [out, back]) = (
        [0, 1].map(|end| gates[end].middle() + gates[end].outward() * depths[end]),
        gates.map(|gate| gate.outward()),
    );
    let (width, straight) = (gates[0].width().min(gates[1].width()), (end - start).normalize_or_zero());
    let mut lines = vec![Vec::new()];
    let across = out.perp_dot(back);
    let reaches = [(end - start).perp_dot(back) / across, (end - start).perp_dot(out) / across];
    lines.extend(
        reaches.iter().all(|reach| (0.5..200.0).contains(reach)).then(|| vec![start + out * reaches[0]]),
    );
    for lead in LEADS {
        let bend = |from: DVec2, way: DVec2, toward: DVec2| {
            from + way * (lead + width * 0.6 * (1.0 - way.dot(toward)).sqrt())
        };
        let [near, far] = [bend(start, out, straight), bend(end, back, -straight)];
        lines.extend([vec![near], vec![far], vec![near, far]]);
    }
    let outlines = move |bends: Vec<DVec2>| {
        let line = [&[start], &bends[..], &[end]].concat();
        let legs = Vec::from_iter(line.windows(2).map(|pair| (pair[1] - pair[0]).normalize_or_zero()));
        let is_fair = legs[0].dot(out) > ASLANT && -legs[legs.len() - 1].dot(back) > ASLANT;
        (is_fair && legs.windows(2).all(|pair| pair[0].dot(pair[1]) > SHARPEST)).then_some(())?;
        let mitres = bends.iter().zip(legs.windows(2)).map(|(&at, pair)| {
            let mitre = (pair[0] + pair[1]).perp() / (1.0 + pair[0].dot(pair[1])) * width / 2.0;
            [at - mitre, at + mitre].map(Point::near)
        });
        let [left, right] = gates[1].section(depths[1]);
        let sections =
            Vec::from_iter([gates[0].section(depths[0])].into_iter().chain(mitres).chain([[right, left]]));
        let mut outlines = Vec::from_iter(sections.windows(2).map(|pair| (quad(pair[0], pair[1]), None)));
        let is_roomy = |quad: &[Point]| {
            geom::corners(quad).all(|[a, b, c]| geom::turn(a, b, c) > 0)
                && geom::gap(&quad[..2], &quad[2..]) > 0.15
        };
        outlines.iter().all(|(quad, _)| is_roomy(quad)).then_some(())?;
        for end in (0..2).filter(|&end| has_door[end]) {
            let [mouth, front, rear] = [0.0, STUB, depths[end]].map(|depth| gates[end].section(depth));
            outlines.extend([(quad(mouth, front), None), (quad(front, rear), Some(end))]);
        }
        Some(outlines)
    };
    lines.into_iter().filter_map(outlines)
}
