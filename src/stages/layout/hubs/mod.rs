//! Turns a network of points and straight links into patches. Each point owns a hub, which is a
//! room or a bend, and each link the corridor between two mouths. A corner is rounded to a
//! millimetre once and then shared, so nothing is ever clipped.

mod fit;
mod outline;

use glam::DVec2;
use pathfinding::prelude::bfs_reach;

use self::fit::Fit;
use crate::base::geom::{Point, metres};
use crate::stages::sketch::{DOORWAY_DEPTH, DoorKind, Ground, Label, Patch, Sketch, SpaceKind, Uid};

/// Two doorways and a scrap of corridor, in metres.
pub(super) const SHORTEST_LINK: f64 = 0.9;
/// A piece of corridor shorter than this is left out, in metres.
const SLIVER: f64 = 0.15;
/// Two doorways nearer than this get one door between them, in metres.
const DOOR_GAP: f64 = 2.0;

/// Hubs near the points of a square grid. The first is the entrance, and must be a room.
pub(super) struct Network {
    /// Line after line of the grid. The last line may be short.
    pub hubs: Vec<Hub>,
    /// Hubs in a line.
    pub stride: usize,
    /// Pairs of neighbouring hubs. No two cross, and a hub that is no room has one or two.
    pub links: Vec<[usize; 2]>,
    pub spacing: f64,
    pub corridor_width: f64,
    /// How far along its link a door would like to stand, from 0 to 0.5.
    pub door_position: f64,
}

pub(super) struct Hub {
    /// For its room. Corridors and doors derive theirs from those of the hubs of their links.
    pub uid: Uid,
    pub at: DVec2,
    pub room: Option<HubRoom>,
    /// For its space. A corridor takes the tag of its last hub.
    pub tag: Option<&'static str>,
}

pub(super) struct HubRoom {
    pub walls: HubWalls,
    pub name: Option<String>,
}

pub(super) enum HubWalls {
    Round {
        /// What it would like; it is cut to fit.
        radius: f64,
        /// The largest angle that one wall spans, in degrees.
        facet: f64,
    },
    /// Corners from the hub, clockwise and all in sight of it. Nothing is cut to fit, and each link
    /// must leave at a right angle through a wall that is wider than the corridor.
    Given(Vec<DVec2>),
}

impl Network {
    pub fn sketch(&self) -> Sketch {
        let fit = Fit::new(self);
        let mut sketch = Sketch::default();
        let mut hub_spaces = vec![0; self.hubs.len()];
        for (index, hub) in self.hubs.iter().enumerate() {
            let Some(room) = &hub.room else { continue };
            hub_spaces[index] = sketch.spaces.len();
            sketch.spaces.push(Label {
                uid: Some(hub.uid),
                name: room.name.clone(),
                ..hub.label(SpaceKind::Room)
            });
        }
        // Links that meet in bends make one corridor.
        let mut drawn = vec![false; self.links.len()];
        for first in 0..self.links.len() {
            if drawn[first] {
                continue;
            }
            let bends =
                |link: usize| self.links[link].into_iter().filter(|&hub| self.hubs[hub].room.is_none());
            let (space, mut last_hub) = (sketch.spaces.len(), 0);
            for link in bfs_reach(first, |&link| {
                bends(link).flat_map(|hub| fit.around[hub].iter().map(|end| end / 2))
            }) {
                drawn[link] = true;
                bends(link).for_each(|hub| hub_spaces[hub] = space);
                last_hub = self.links[link].into_iter().fold(last_hub, usize::max);
                self.draw_link(&fit, link, space, &mut sketch.patches);
            }
            let uid = Some(Uid::derived("corridor", self.key(self.links[first])));
            sketch.spaces.push(Label { uid, ..self.hubs[last_hub].label(SpaceKind::Corridor) });
        }
        for (hub, space) in hub_spaces.into_iter().enumerate() {
            sketch.patches.push(Patch::dry(space, Ground::Floor, outline::of(self, &fit, hub)));
        }
        sketch
    }

    fn key(&self, [from, to]: [usize; 2]) -> u64 {
        self.hubs[from].uid.with(self.hubs[to].uid.word())
    }

    /// The corridor between a link's two mouths, with a doorway at each end that meets a room.
    fn draw_link(&self, fit: &Fit, link: usize, space: usize, patches: &mut Vec<Patch>) {
        let ends = [&fit.ends[2 * link], &fit.ends[2 * link + 1]];
        let depth = metres(DOORWAY_DEPTH);
        let doors = ends.map(|end| {
            let at = (self.door_position * end.length).min(end.farthest);
            self.hubs[end.hub].room.as_ref().map(|_| if at < end.mouth + SLIVER { end.mouth } else { at })
        });
        let crowded = matches!(doors, [Some(a), Some(b)] if ends[0].length - a - b - 2.0 * depth < DOOR_GAP);
        let mut quad = |[right, left]: [Point; 2], far: [Point; 2], ground, key| {
            patches.push(Patch { key, ..Patch::dry(space, ground, vec![left, right, far[0], far[1]]) });
            far
        };
        let [near, far] = [0, 1].map(|side| {
            let (end, mut edge) = (ends[side], ends[side].section(self, ends[side].mouth));
            if let Some(at) = doors[side] {
                if at > end.mouth {
                    edge = quad(edge, end.section(self, at), Ground::Floor, 0);
                }
                let kind = (crowded && side == 1).then_some(DoorKind::Arch);
                edge = quad(
                    edge,
                    end.section(self, at + depth),
                    Ground::Doorway(kind),
                    self.key([end.hub, ends[1 - side].hub]),
                );
            }
            edge
        });
        quad(near, [far[1], far[0]], Ground::Floor, 0);
    }
}

impl Hub {
    fn walls(&self) -> Option<&HubWalls> {
        self.room.as_ref().map(|room| &room.walls)
    }

    fn label(&self, kind: SpaceKind) -> Label {
        self.tag.into_iter().fold(Label::new(kind), Label::tagged)
    }
}
