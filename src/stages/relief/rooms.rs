//! Chooses what each room gets.

use glam::{DVec2, IVec2};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::features::RoomPlot;
use super::joints::{Behind, Joints};
use super::plot::{Parcels, extent};
use super::{Latitude, STEP};
use crate::base::geom::{self, Point};
use crate::base::tiles::STEPS;
use crate::stages::sketch::{Ground, Label, Patch, Sketch, SpaceKind};

/// A smaller room stays level, and a larger one always gets what fits, in square metres.
const SMALL: f64 = 30.0;
const GREAT: f64 = 170.0;
/// A room with more corners than this is no place for anything regular.
const MOST_CORNERS: usize = 400;
/// The purposes of planned rooms that call for a dais.
const SOLEMN: [&str; 7] = ["temple", "sanctuary", "sanctum", "shrine", "hall", "burial", "tomb"];

#[derive(Clone, Copy, PartialEq)]
enum Feature {
    Gallery,
    Channel,
    Dais,
    Sunken,
    Pool,
    Platform,
}

/// How likely each is to be tried before the others. Few rooms have a place for the first two.
const FEATURES: [(Feature, f64); 6] = [
    (Feature::Gallery, 3.0),
    (Feature::Channel, 1.6),
    (Feature::Dais, 2.6),
    (Feature::Sunken, 1.0),
    (Feature::Pool, 0.8),
    (Feature::Platform, 0.3),
];

/// A room's new patches, and its dais if it has one.
type Recut = (Vec<Patch>, Option<(Point, IVec2)>);

/// The old patches of a room that changes are left without an outline.
pub(super) fn shape(sketch: &mut Sketch, joints: &Joints, latitude: Latitude) {
    let mut rooms = vec![Vec::new(); sketch.spaces.len()];
    sketch.patches.iter().enumerate().for_each(|(index, patch)| rooms[patch.space].push(index));
    let shape = |(room, own): (usize, &Vec<usize>)| {
        let label = &sketch.spaces[room];
        (label.kind == SpaceKind::Room && !label.tags.contains(&"set_piece") && !label.hand().is_sculpted)
            .then(|| shaped(sketch, joints, label, own, latitude))?
    };
    let shaped: Vec<Option<Recut>> = rooms.par_iter().with_max_len(8).enumerate().map(shape).collect();
    for (room, (mut patches, dais)) in
        shaped.into_iter().enumerate().filter_map(|(room, new)| Some((room, new?)))
    {
        rooms[room].iter().for_each(|&patch| sketch.patches[patch].outline.clear());
        sketch.patches.append(&mut patches);
        sketch.spaces[room].dais = dais;
    }
}

/// A pinned room brings its own floors, and loses them if the levels leave no height for those.
pub(super) fn fit_pinned(sketch: &mut Sketch, Latitude { range: [low, high], .. }: Latitude) {
    let is_beyond = |patch: &&Patch| {
        sketch.spaces[patch.space].hand().is_sculpted && !(low * STEP..=high * STEP).contains(&patch.height)
    };
    let rooms = Vec::from_iter(sketch.patches.iter().filter(is_beyond).map(|patch| patch.space));
    for patch in sketch.patches.iter_mut().filter(|patch| rooms.contains(&patch.space)) {
        (patch.height, patch.is_railed) = (sketch.spaces[patch.space].floor, false);
        patch.ground = if patch.ground == Ground::Step { Ground::Floor } else { patch.ground };
    }
}

fn shaped(
    sketch: &Sketch,
    joints: &Joints,
    label: &Label,
    own: &[usize],
    latitude: Latitude,
) -> Option<Recut> {
    let patches = || own.iter().map(|&patch| &sketch.patches[patch]);
    let is_plain = |patch: &Patch| patch.ground == Ground::Floor && !patch.is_wet;
    let (area, is_wet) =
        (patches().map(|patch| geom::area(&patch.outline)).sum::<f64>(), patches().any(|patch| patch.is_wet));
    let seed = latitude.seed.child("rooms").keyed(label.axis.map_or(label.word(), |axis| axis.pattern));
    let is_solemn = label.purpose.is_some_and(|purpose| SOLEMN.contains(&purpose));
    let chance = latitude.relief
        * (0.7 + 1.3 * (area / GREAT).min(1.0))
        * if label.axis.is_some() && !is_solemn { 0.5 } else { 1.0 };
    let is_chosen = is_wet || area >= SMALL && (is_solemn || seed.unit() < chance);
    (is_chosen && patches().all(|patch| matches!(patch.ground, Ground::Floor | Ground::Pillar)))
        .then_some(())?;

    // The rings round its plain floor, unless two of them touch.
    let (mut onward, mut openings, mut shore) = (FxHashMap::default(), Vec::new(), Vec::new());
    let mut starts = Vec::new();
    for (from, to) in patches().filter(|patch| is_plain(patch)).flat_map(|patch| geom::edges(&patch.outline))
    {
        match joints.behind((from, to)) {
            Behind::Patch(other) if own.binary_search(&other).is_ok() && is_plain(&sketch.patches[other]) => {
                continue;
            }
            Behind::Patch(other) if own.binary_search(&other).is_ok() => shore.push(from),
            Behind::Rock => {}
            _ => openings.push([from, to]),
        }
        starts.push(from);
        (onward.insert(from, to).is_none() && starts.len() <= MOST_CORNERS).then_some(())?;
    }
    let ring = |start: Point| {
        Vec::from_iter(std::iter::successors(onward.remove(&start), |corner| onward.remove(corner)))
    };
    let rings = starts.into_iter().map(ring).filter(|ring| !ring.is_empty());
    let (outlines, holes): (Vec<_>, Vec<_>) = rings.partition(|ring| geom::area(ring) > 0.0);
    let [outline] = <[Vec<Point>; 1]>::try_from(outlines).ok()?;
    shore.iter().all(|corner| !outline.contains(corner)).then_some(())?;
    let floor = Patch { outline, ..*patches().find(|patch| is_plain(patch))? };
    let plot = RoomPlot { parcels: Parcels { all: vec![floor], holes }, openings: &openings };

    let [down, up] = [label.floor / STEP - latitude.range[0], latitude.range[1] - label.floor / STEP];
    let few = latitude.steps.min(3);
    let finish = |plot: RoomPlot, dais| {
        // What stands in a hole takes the height of the floor around that.
        let parcels = &plot.parcels.all;
        let around = |patch: &Patch| {
            parcels
                .iter()
                .rfind(|parcel| geom::contains(&parcel.outline, Point::near(geom::centroid(&patch.outline))))
        };
        let standing = patches().filter(|patch| !is_plain(patch)).filter_map(|patch| {
            around(patch)
                .filter(|parcel| !parcel.is_wet)
                .map(|parcel| Patch { height: parcel.height, ..patch.clone() })
        });
        let standing = Vec::from_iter(standing);
        Some(([plot.parcels.into_patches()?, standing].concat(), dais))
    };
    if is_wet {
        let is_pool = |hole: &Vec<Point>| {
            let within = || {
                patches().filter(|patch| {
                    !is_plain(patch) && geom::contains(hole, Point::near(geom::centroid(&patch.outline)))
                })
            };
            let water: f64 = within()
                .filter(|patch| patch.is_wet && patch.ground == Ground::Floor)
                .map(|patch| geom::area(&patch.outline))
                .sum();
            (water + geom::area(hole)).abs() < 1e-6
        };
        let (hole, mut plot) = (plot.parcels.holes.iter().position(is_pool).filter(|_| down > 0)?, plot);
        plot.pool(hole, few.min(down))?;
        return finish(plot, None);
    }

    let (mut random, wild) = (seed.child("order").stream(), sketch.natural.map(|_| seed));
    let mut order = FEATURES.map(|(feature, weight)| {
        (feature, if is_solemn && feature == Feature::Dais { f64::MAX } else { weight * random.unit() })
    });
    order.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut ways = STEPS.map(IVec2::from);
    ways.rotate_left(random.below(4));
    // A dais is best as far as can be from the ways in.
    let nearness = |way: &IVec2| {
        openings
            .iter()
            .map(|opening| {
                geom::mm(
                    opening[0].metres().dot(way.as_dvec2())
                        - extent(&plot.parcels.all[0].outline, way.as_dvec2())[1],
                )
            })
            .max()
    };
    ways.sort_by_cached_key(nearness);
    let attempt = |feature: Feature, way: IVec2| {
        let (mut plot, along, is_first): (_, DVec2, _) = (plot.clone(), way.as_dvec2(), way == ways[0]);
        let is_ahead = label.axis.is_none_or(|axis| axis.ahead == way);
        let dais = match feature {
            Feature::Sunken | Feature::Pool if is_first && down > 0 => plot
                .island(
                    -few.min(down).min(if wild.is_some() { 2 } else { 3 }),
                    feature == Feature::Pool,
                    wild,
                )
                .map(|()| None),
            Feature::Platform | Feature::Gallery
                if wild.is_some() && is_first && up > 0 && seed.child("shelf").unit() < 0.6 =>
            {
                plot.island(few.min(up).min(2), false, wild).map(|()| None)
            }
            _ if wild.is_some() => None,
            Feature::Gallery if latitude.steps > 1 && up >= 5 => {
                plot.gallery(along, (latitude.steps + 3).min(up).min(8)).map(|()| None)
            }
            Feature::Channel if latitude.steps > 1 && down >= 3 && is_ahead => {
                plot.channel(along, (latitude.steps + 1).min(down)).map(|()| None)
            }
            Feature::Dais if up > 0 && is_ahead && (is_solemn || label.axis.is_none()) => {
                plot.dais(along, few.min(up)).map(|middle| Some((Point::near(middle), way)))
            }
            Feature::Platform if is_first && up > 0 => {
                plot.island(few.min(up).min(2), false, None).map(|()| None)
            }
            _ => None,
        };
        finish(plot, dais?)
    };
    order.into_iter().find_map(|(feature, _)| ways.into_iter().find_map(|way| attempt(feature, way)))
}
