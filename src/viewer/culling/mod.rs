//! Chooses what is drawn, so that a frame costs the same in a dungeon of any size. From inside, that
//! is what can be seen through the openings. From above, it is what is near, over a flat backdrop.

mod canvas;
mod portals;
mod inside;
mod backdrop;

use std::collections::HashSet;

use bevy::prelude::*;

pub(super) use self::inside::{FOG, Index};
use super::Step;
use super::camera::{Pose, Rig};
use super::intent::ViewArea;
use super::levels::Stack;
use super::redraw::Redraw;
use super::shown::Shown;
use super::vantage::{Vantage, find_vantage};
use crate::base::geom::metres;
use crate::plugin::{CHUNK_WIDTH, DungeonScene, Holds, Spawned, Wanted, cell_at};

/// Chunks this near, in metres, are kept ready for when a corner is turned.
const READY: f32 = 56.0;
/// From above, or from in the rock, chunks are drawn as far as this, in metres,
const DETAIL_RANGE: f32 = 420.0;
/// and until they have this many triangles.
const DETAIL_BUDGET: usize = 1_500_000;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<InSight>().add_plugins(backdrop::plugin).add_systems(
        Update,
        (choose.in_set(Step::Look).after(find_vantage), show.in_set(Step::Present))
            .run_if(resource_exists::<Shown>),
    );
}

/// What is drawn.
#[derive(Resource, Default)]
pub(super) struct InSight {
    /// The middle of it, at its true height.
    pub focus: Vec3,
    /// Nothing, if everything is.
    only: Option<HashSet<Holds>>,
    /// The props and doors of those, by their nodes. Nothing, if all are.
    details: Option<HashSet<usize>>,
    /// The props among those that are small, and far off in the fog.
    pub faint: HashSet<usize>,
    /// What it was chosen for.
    view: Option<(Pose, Stack, f32, bool)>,
}

fn choose(
    (shown, stack, vantage): (Res<Shown>, Res<Stack>, Res<Vantage>),
    index: Res<Index>,
    (rig, area): (Single<&Rig>, Res<ViewArea>),
    stage: Single<(&DungeonScene, &mut Wanted)>,
    mut in_sight: ResMut<InSight>,
) {
    let (pose, (scene, mut wanted)) = (&rig.now, stage.into_inner());
    let view = Some((*pose, stack.clone(), area.aspect, vantage.is_cut));
    if !shown.is_changed() && in_sight.view == view {
        return;
    }
    let (seen, details, faint) = match (!vantage.is_cut).then(|| index.sight(scene, pose.eye)).flatten() {
        Some(sight) => (Some(sight.pieces), Some(sight.details), sight.faint),
        None => default(),
    };
    let drawn: Vec<usize> = match &seen {
        Some(pieces) => {
            let chunk_of = |&piece: &usize| scene.chunks.partition_point(|chunk| chunk.pieces.end <= piece);
            pieces.iter().map(chunk_of).collect()
        }
        None if index.is_small => (0..scene.chunks.len()).collect(),
        None => chunks_ahead(scene, &stack, pose, pose.slope() * area.aspect.hypot(1.0)),
    };
    let pieces = seen
        .clone()
        .unwrap_or_else(|| drawn.iter().flat_map(|&chunk| scene.chunks[chunk].pieces.clone()).collect());
    let only = drawn.iter().map(|&chunk| Holds::Chunk(chunk)).chain(pieces.into_iter().map(Holds::Piece));
    let middle =
        || drawn.iter().map(|&chunk| middle_of(scene, chunk) / drawn.len() as f32).reduce(|a, b| a + b);
    *in_sight = InSight {
        focus: if seen.is_some() { pose.eye } else { middle().unwrap_or(in_sight.focus) },
        only: (seen.is_some() || !index.is_small).then(|| only.collect()),
        details,
        faint,
        view,
    };
    wanted.0 = match seen {
        _ if index.is_small => (0..scene.chunks.len()).collect(),
        Some(_) => {
            let level = stack.level_under(pose.eye);
            drawn.into_iter().chain(chunks_near(scene, level, pose.eye.xz(), READY)).collect()
        }
        None => drawn,
    };
}

fn middle_of(scene: &DungeonScene, chunk: usize) -> Vec3 {
    let chunk = &scene.chunks[chunk];
    let floor = metres(scene.dungeon().plan.levels[chunk.level].elevation) as f32;
    ((chunk.cell.as_vec2() + 0.5) * CHUNK_WIDTH).extend(floor).xzy()
}

/// The chunks of a level in a square around a place.
fn chunks_near(scene: &DungeonScene, level: usize, at: Vec2, reach: f32) -> impl Iterator<Item = usize> {
    let [min, max] = [at - reach, at + reach].map(cell_at);
    let before = move |cell: [i32; 2]| {
        scene.chunks.partition_point(|chunk| (chunk.level, chunk.cell.to_array()) < (level, cell))
    };
    (min.x..=max.x).flat_map(move |x| before([x, min.y])..before([x, max.y.saturating_add(1)]))
}

/// The nearest chunks in a cone ahead, which widens by `slope`.
fn chunks_ahead(scene: &DungeonScene, stack: &Stack, pose: &Pose, slope: f32) -> Vec<usize> {
    let (mut near, forward) = (Vec::new(), pose.forward());
    for (level, _) in stack.floors() {
        let eye = pose.eye - stack.shift(level);
        for chunk in chunks_near(scene, level, eye.xz(), DETAIL_RANGE) {
            let offset = middle_of(scene, chunk) - eye;
            let aside = offset.reject_from_normalized(forward).length();
            if offset.length() < DETAIL_RANGE && aside < offset.dot(forward) * slope + CHUNK_WIDTH * 2.0 {
                near.push((offset.length(), chunk));
            }
        }
    }
    near.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut spent = 0;
    let is_affordable = |&chunk: &usize| {
        let had_some_left = spent < DETAIL_BUDGET;
        spent += scene.chunks[chunk].weight;
        had_some_left
    };
    near.into_iter().map(|(_, chunk)| chunk).take_while(is_affordable).collect()
}

/// How far from the eye all that lies ahead has been spawned, in metres.
fn detail_reach(scene: &DungeonScene, wanted: &Wanted, spawned: &Spawned, stack: &Stack, eye: Vec3) -> f32 {
    let spent: usize = wanted.0.iter().map(|&chunk| scene.chunks[chunk].weight).sum();
    let last = spawned.missing.or(wanted.0.last().copied().filter(|_| spent >= DETAIL_BUDGET));
    let drawn_at = |chunk: usize| Some(middle_of(scene, chunk) + stack.offset(scene.chunks[chunk].level)?);
    // A piece can reach well out of its chunk.
    last.and_then(drawn_at).map_or(DETAIL_RANGE, |at| at.distance(eye)) - CHUNK_WIDTH * 1.5
}

fn show(
    in_sight: Res<InSight>,
    spawned: Single<&Spawned>,
    mut holders: Query<(&Holds, &mut Visibility)>,
    mut redraw: ResMut<Redraw>,
) {
    for (holds, mut visibility) in &mut holders {
        let is_drawn = match holds {
            Holds::Detail(node) => in_sight.details.as_ref().is_none_or(|details| details.contains(node)),
            _ => in_sight.only.as_ref().is_none_or(|only| only.contains(holds)),
        };
        visibility.set_if_neq(if is_drawn { Visibility::Inherited } else { Visibility::Hidden });
    }
    if spawned.missing.is_some() {
        redraw.request();
    }
}
