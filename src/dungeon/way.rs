//! The way from the start to the exit that fetches the keys it needs.

use glam::DVec2;

use crate::stages::furnish::Contents;
use crate::stages::plan::Plan;
use crate::stages::sketch::DoorKind;
use crate::stages::walk::{Graph, Spot};

/// From one spot to another, through these nodes of the walk graph.
pub(crate) type Leg = ([Spot; 2], Vec<u32>);

/// A key to a lock that is not among the markers that are `taken`.
pub(crate) fn lacking(contents: &Contents, lock: usize, taken: &[usize]) -> Option<usize> {
    let markers = &contents.markers;
    (0..markers.len()).find(|index| markers[*index].lock == Some(lock) && !taken.contains(index))
}

/// It uses no pit, and a secret door only where a map leaves no other way.
pub(crate) fn legs(plan: &Plan, contents: &Contents, graph: &Graph) -> Vec<Leg> {
    let (mut at, mut taken, mut held, mut legs) = (contents.start, Vec::new(), Vec::new(), Vec::new());
    let mut is_open = vec![false; plan.doorways.len()];
    let doors = |nodes: &[u32]| {
        Vec::from_iter(nodes.iter().filter_map(|&node| Some(graph.nodes[node as usize].doorway? as usize)))
    };
    // What is still to be reached, the next last, each with the marker of the key that lies there.
    let mut goals: Vec<(Spot, Option<usize>)> = vec![(contents.exit, None)];
    while let Some(&(goal, marker)) = goals.last() {
        let search = |has_key: &dyn Fn(usize) -> bool| {
            [false, true].into_iter().find_map(|searches| {
                graph.search(plan, [at, goal], |index, from: DVec2| {
                    let (door, doorway) = (&contents.doors[index], &plan.doorways[index]);
                    let is_found = door.kind != DoorKind::Secret || searches && doorway.kind.is_some();
                    is_open[index]
                        || is_found && door.lock.is_none_or(has_key) && !door.is_barred(doorway, from)
                })
            })
        };
        let key = marker.and_then(|marker| contents.markers[marker].lock);
        if let Some(nodes) = search(&|lock| held.contains(&lock)) {
            doors(&nodes)
                .into_iter()
                .for_each(|door| is_open[door] |= contents.doors[door].kind == DoorKind::OneWay);
            legs.push(([at, goal], nodes));
            taken.extend(marker);
            held.extend(key.filter(|&lock| lacking(contents, lock, &taken).is_none()));
            at = goal;
            goals.pop();
            continue;
        }
        // A key lies behind earlier locks only, so asking for earlier ones comes to an end.
        let with_keys = search(&|lock| held.contains(&lock) || key.is_none_or(|key| lock < key));
        let mut locks =
            doors(&with_keys.unwrap_or_default()).into_iter().filter_map(|door| contents.doors[door].lock);
        let Some(marker) = locks.find_map(|lock| lacking(contents, lock, &taken)) else { break };
        goals.push((contents.markers[marker].spot, Some(marker)));
    }
    legs
}
