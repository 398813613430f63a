//! The walk graph as JSON.

use glam::Vec3Swizzles;
use serde_json::{Value, json};

use super::{point, space_id};
use crate::dungeon::Dungeon;
use crate::export::ExportOptions;
use crate::stages::plan::door_id;

/// For each index, the one that it has among those that are kept.
fn renumbered(kept: impl Iterator<Item = bool>) -> Vec<Option<u32>> {
    let mut next = 0..;
    kept.map(|is_kept| is_kept.then(|| next.next()).flatten()).collect()
}

/// Of the levels that `options` has. A node on the border of another level is left out with that level.
pub(in crate::export) fn walk_graph(dungeon: &Dungeon, options: &ExportOptions) -> Value {
    let (plan, walk) = (&dungeon.plan, dungeon.walk());
    let is_kept = |sector: &u32| options.has_level(plan.level_of(*sector as usize));
    let nodes = renumbered(walk.graph.nodes.iter().map(|node| node.sectors.iter().all(is_kept)));
    let number = |node: u32| nodes[node as usize];
    let kept = || (0..).zip(&walk.graph.nodes).filter(|&(index, _)| number(index).is_some());
    let mut is_used = vec![options.levels.is_empty(); walk.summaries().count()];
    kept().flat_map(|(index, _)| walk.parts_at(index)).for_each(|part| is_used[part as usize] = true);
    let parts = renumbered(is_used.iter().copied());
    let node = |(index, node): (u32, &crate::stages::walk::Waypoint)| {
        let [x, z] = point(node.at.xz());
        json!({
            "at": [x, node.at.y, z],
            "spaces": node.sectors.map(|sector| space_id(plan, sector as usize)),
            "parts": walk.parts_at(index).map(|part| parts[part as usize]),
            "door": node.doorway.map(|doorway| door_id(doorway as usize)),
        })
    };
    let summaries =
        walk.summaries().zip(is_used).filter(|(_, is_used)| *is_used).map(|((openings, costs), _)| {
            let openings: Vec<u32> = openings.iter().copied().filter_map(number).collect();
            let costs = costs.iter().filter_map(|&(from, to, cost)| Some((number(from)?, number(to)?, cost)));
            json!({"openings": openings, "costs": Vec::from_iter(costs)})
        });
    json!({
        "nodes": kept().map(node).collect::<Value>(),
        "links": Vec::from_iter(walk.graph.links().filter_map(|[from, to]| Some([number(from)?, number(to)?]))),
        "parts": summaries.collect::<Value>(),
    })
}
