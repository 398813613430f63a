//! Tells the air of a dungeon from its rock.

use bevy::prelude::*;

use crate::base::geom::{self, Bounds, Point, metres};
use crate::dungeon::Dungeon;

/// The sector whose air holds a true place. Close under a vault, it may take air for rock.
pub(super) fn air_at(dungeon: &Dungeon, eye: Vec3) -> Option<usize> {
    let (plan, model, at, height) = (&*dungeon.plan, &*dungeon.model, eye.xz().as_dvec2(), f64::from(eye.y));
    let mut sectors = (at.length() < 1e6).then(|| plan.sectors_at(Point::near(at)))?;
    let sector = sectors
        .find(|&sector| (plan.sectors[sector].floor..=model.ceilings[sector]).contains(&geom::mm(height)))?;
    // A vault rises from its walls at least this steeply.
    let reach = (height - metres(model.springs[sector])).max(0.0);
    let near = plan
        .sectors_near(Bounds::around(at, reach))
        .filter(|&other| plan.level_of(other) == plan.level_of(sector));
    let mut walls =
        near.flat_map(|other| plan.sectors[other].edges.clone()).filter(|&edge| plan.twin(edge).is_none());
    let is_under_it =
        !walls.any(|wall| geom::nearest_on(plan.ends(wall).map(Point::metres), at).distance(at) < reach);
    is_under_it.then_some(sector)
}
