//! What a click in the view picks: a room to describe, or the ends of a route.

use bevy::prelude::*;
use glam::DVec3;

use super::Step;
use super::camera::Rig;
use super::input::Intent;
use super::levels::Stack;
use super::shown::Shown;
use crate::base::geom::{Point, metres};
use crate::stages::plan::Plan;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Selection>()
        .add_systems(Update, pick.in_set(Step::Move).run_if(resource_exists::<Shown>));
}

#[derive(Resource, Default)]
pub(super) struct Selection {
    /// A space of the plan.
    pub space: Option<usize>,
    /// The ends of a route so far, while clicks pick those.
    pub ends: Option<Vec<DVec3>>,
    pub route: Vec<DVec3>,
}

/// The first floor that a ray meets: its sector, and the true place on it.
fn hit(plan: &Plan, stack: &Stack, ray: Ray3d) -> Option<(usize, DVec3)> {
    stack.floors().find_map(|(level, height)| {
        let at =
            ray.get_point(ray.intersect_plane(Vec3::Y * height, InfinitePlane3d::new(Vec3::Y))?).as_dvec3();
        let mut sectors = (at.length() < 1e6).then(|| plan.sectors_at(Point::near(at.xz())))?;
        let sector = sectors.find(|&sector| plan.level_of(sector) == level)?;
        Some((sector, at.with_y(metres(plan.sectors[sector].floor))))
    })
}

fn pick(
    intent: Res<Intent>,
    shown: Res<Shown>,
    stack: Res<Stack>,
    camera: Single<(&Camera, &GlobalTransform), With<Rig>>,
    mut selection: ResMut<Selection>,
) {
    if intent.click.is_none() && !shown.is_changed() {
        return;
    }
    let ray = intent.click.and_then(|click| camera.0.viewport_to_world(camera.1, click).ok());
    let (dungeon, selection) = (&shown.dungeon, &mut *selection);
    let hit = ray.and_then(|ray| hit(&dungeon.plan, &stack, ray));
    selection.space =
        hit.filter(|_| selection.ends.is_none()).map(|(sector, _)| dungeon.plan.sectors[sector].space);
    let Some(ends) = &mut selection.ends else { return };
    if let Some((_, at)) = hit.filter(|&(sector, _)| dungeon.plan.sectors[sector].ground.is_walkable()) {
        ends.truncate(ends.len() % 2);
        ends.push(at);
    }
    let route = if let [from, to] = ends[..] { dungeon.route(from.into(), to.into()) } else { None };
    selection.route = route.into_iter().flatten().map(DVec3::from).collect();
}
