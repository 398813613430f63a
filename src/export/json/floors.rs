//! The parts of a space that have one height.

use serde_json::{Value, json};

use crate::base::geom::{self, Point, metres, mm};
use crate::dungeon::Dungeon;
use crate::stages::model::Terrain;

/// From the lowest up. Together they cover the space, and a pit counts with the floor around it.
pub(super) fn of(dungeon: &Dungeon, space: usize) -> Vec<Value> {
    let (plan, own) = (&*dungeon.plan, &dungeon.plan.spaces[space]);
    let terrain =
        dungeon.rolling(space).map(|material| Terrain::of(&dungeon.model.meshes.with_floor(space), material));
    let mut heights = Vec::from_iter(own.sectors.clone().map(|sector| plan.ground_level(sector)));
    heights.sort_unstable();
    heights.dedup();
    let corners = |ring: &Vec<Point>| Vec::from_iter(ring.iter().map(|corner| corner.metres().to_array()));
    let mut floors = Vec::new();
    for height in heights {
        let rings = plan
            .trace(space, |sector| plan.ground_level(sector) == height)
            .into_iter()
            .map(|ring| plan.bends(&ring));
        let (outlines, holes): (Vec<_>, Vec<_>) = rings.partition(|ring| geom::area(ring) > 0.0);
        for outline in &outlines {
            let is_inside = |hole: &&Vec<Point>| outlines.len() == 1 || geom::contains(outline, hole[0]);
            let holes = Vec::from_iter(holes.iter().filter(is_inside));
            let holds = |at| {
                geom::contains(outline, Point::near(at))
                    && !holes.iter().any(|hole| geom::contains(hole, Point::near(at)))
            };
            let mean = terrain.as_ref().and_then(|terrain| terrain.mean(holds)).map_or(height, mm);
            let holes = Vec::from_iter(holes.into_iter().map(corners));
            floors.push(json!({"height": metres(mean - plan.levels[own.level].elevation), "outline": corners(outline), "holes": holes}));
        }
    }
    floors
}
