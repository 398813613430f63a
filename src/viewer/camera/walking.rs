//! Walking, with gravity, doors and keys.

use bevy::prelude::*;
use glam::DVec3;

use super::pose::EYE_HEIGHT;
use super::rig::Rig;
use crate::base::geom::{Bounds, Point};
use crate::dungeon::Dungeon;
use crate::dungeon::game::{Controls, Game, News};
use crate::stages::walk::Spot;
use crate::viewer::intent::{Intent, Mode};
use crate::viewer::redraw::Redraw;
use crate::viewer::shown::Shown;

/// Passing a torch, the eye keeps this far from its wall, in metres.
const PAST_A_TORCH: f32 = 0.6;
/// News is stale this far from where it happened, in metres.
const EARSHOT: f32 = 5.0;

#[derive(Resource, Default)]
pub(in crate::viewer) struct Walker {
    pub game: Option<Game>,
    /// The last thing that happened, and where.
    pub news: Option<(News, Vec3)>,
}

/// Leans the head aside. To stop the body instead would block narrow corridors.
pub(super) fn clear_of_torches(dungeon: &Dungeon, eye: Vec3) -> Vec3 {
    let plan = &*dungeon.plan;
    let near =
        plan.sectors_near(Bounds::around(eye.xz().as_dvec2(), 1.0)).map(|sector| &plan.sectors[sector]);
    let is_on_this_floor = |floor: i32| (0.0..3.0).contains(&(eye.y - floor as f32 / 1000.0));
    let mut spaces =
        Vec::from_iter(near.filter(|sector| is_on_this_floor(sector.floor)).map(|sector| sector.space));
    spaces.sort_unstable();
    spaces.dedup();
    spaces.iter().flat_map(|&space| &dungeon.contents.spaces[space].torches).fold(eye, |eye, torch| {
        let [from, to] = plan.ends(torch.edge).map(Point::metres);
        let (along, offset) = ((to - from).normalize().as_vec2(), eye.xz() - torch.at.as_vec2());
        let least = PAST_A_TORCH * (1.0 - (offset.dot(along).abs() - 0.25) / 1.2).min(1.0);
        let out = offset.dot(along.perp());
        eye + (along.perp() * (least - out).min(out).max(0.0)).extend(0.0).xzy()
    })
}

pub(super) fn walk(
    mut walker: ResMut<Walker>,
    (shown, intent, time): (Res<Shown>, Res<Intent>, Res<Time>),
    mut rig: Single<&mut Rig>,
    mut redraw: ResMut<Redraw>,
) {
    if rig.mode != Mode::Walk {
        return *walker = default();
    }
    let (dungeon, Walker { game, news }) = (&shown.dungeon, &mut *walker);
    // A new dungeon is a new game.
    game.take_if(|_| shown.is_changed());
    let is_new = game.is_none();
    let game = game.get_or_insert_with(|| Game::new(dungeon, dungeon.contents.start));
    if is_new || rig.was_put {
        let spot = Spot::under(&dungeon.plan, rig.goal.eye.as_dvec3() - DVec3::Y);
        game.skip_to(dungeon, spot.unwrap_or(dungeon.contents.start));
        *news = None;
    }
    let (way, seconds) =
        ((Quat::from_rotation_y(rig.goal.yaw) * intent.travel).xz().as_dvec2(), time.delta_secs());
    game.advance(dungeon, Controls { way, runs: intent.fast, tries: intent.tries }, seconds.into());
    let eye = clear_of_torches(dungeon, game.body.feet().as_vec3() + Vec3::Y * EYE_HEIGHT);
    *news = game.news.take().map(|news| (news, eye)).or(news.filter(|news| news.1.distance(eye) < EARSHOT));
    // The eye glides over steps, but never lags so far that it meets the ceiling.
    let glide = if game.body.is_falling() { 1.0 } else { (seconds * 14.0).min(1.0) };
    rig.goal.eye = eye.with_y(rig.goal.eye.y.lerp(eye.y, glide).clamp(eye.y - 0.3, eye.y + 0.3));
    if game.body.is_falling() || (rig.goal.eye.y - eye.y).abs() > 0.002 {
        redraw.request();
    }
}
