//! Makes a plan from sketches.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Doorway, DrawnMarker, Edge, Pit, Plan, Sector, Space, Storey};
use crate::base::geom::{self, Bounds, Point};
use crate::stages::sketch::{Ground, Label, Leaning, Patch, Remark, Sketch, Topic, Uid, WAY_IN};

/// Fewer patches or spaces than this are not worth another thread.
const TO_A_THREAD: usize = 128;
/// How far below its room's floor a pit's sector ends and the shaft begins, in millimetres.
pub(super) const PIT_RIM: i32 = 400;

/// Numbers the things of all levels, and sees that no two have one uid.
#[derive(Default)]
struct Register {
    /// How many spaces of each kind there are.
    numbers: [usize; 3],
    taken: FxHashSet<u64>,
    /// Those of doorways and pits, by their sectors.
    uids: FxHashMap<usize, Uid>,
    leanings: FxHashMap<usize, Leaning>,
    chosen: FxHashSet<usize>,
}

impl Register {
    fn enter(&mut self, mut uid: Uid) -> Uid {
        while !self.taken.insert(uid.word()) {
            uid = uid.twin();
        }
        uid
    }
}

impl Plan {
    pub fn new(sketches: &[Sketch]) -> Self {
        let mut plan = Self { entrance: sketches.first().map_or(0, |top| top.entrance), ..Self::default() };
        plan.arrival = sketches.first().and_then(|top| top.arrival);
        let (mut register, mut feet) = (Register::default(), Vec::new());
        for (level, sketch) in sketches.iter().enumerate() {
            let first_edge = plan.edges.len();
            plan.add_level(sketch, &mut register);
            // The foot of a stair opens on the level below its own.
            plan.pair_edges(
                feet.into_par_iter().chain(first_edge..plan.edges.len()).with_min_len(8 * TO_A_THREAD),
            );
            feet = plan
                .stairs()
                .filter(|&stair| plan.spaces[stair].level == level)
                .map(|stair| plan.stair_ends(stair)[1])
                .filter(|&foot| plan.twin(foot).is_none())
                .collect();
        }
        let of_ground = |ground| {
            (0..plan.sectors.len())
                .filter(|&sector| plan.sectors[sector].ground == ground)
                .collect::<Vec<_>>()
        };
        let bottoms = of_ground(Ground::UnderPit);
        let pit = |top: usize| {
            let is_below = |&&bottom: &&usize| {
                plan.level_of(bottom) == plan.level_of(top) + 1 && plan.outline(bottom) == plan.outline(top)
            };
            bottoms.iter().find(is_below).map(|&bottom| Pit { uid: register.uids[&top], top, bottom })
        };
        plan.pits = of_ground(Ground::Pit).into_iter().filter_map(pit).collect();
        let spaces = (0..plan.spaces.len()).into_par_iter().with_min_len(TO_A_THREAD);
        let rings: Vec<_> = spaces.map(|space| plan.trace(space, |_| true)).collect();
        plan.spaces.iter_mut().zip(rings).for_each(|(space, rings)| space.rings = rings);
        let sectors = (0..plan.sectors.len()).into_par_iter().with_min_len(8 * TO_A_THREAD);
        plan.doorways = sectors.filter_map(|sector| plan.doorway(sector, &register)).collect();
        plan.doorway_buckets =
            plan.doorways.iter().map(|doorway| Bounds::of(doorway.span.map(Point::near))).collect();
        for (level, sketch) in sketches.iter().enumerate() {
            sketch.remarks.iter().for_each(|remark| plan.add_remark(level, remark));
        }
        plan.drawn.sort_by_key(|marker| marker.sector);
        let way_in = plan.spaces.iter().find(|space| space.has_tag(WAY_IN));
        plan.gate = way_in.map(|space| plan.sectors[space.sectors.start].edges.start);
        plan
    }

    /// A marker in the place of a pit or a column moves to the middle of its space.
    fn add_remark(&mut self, level: usize, Remark { at, topic, text }: &Remark) {
        let Some(sector) = self.sectors_at(*at).find(|&sector| self.level_of(sector) == level) else {
            return;
        };
        match (topic, self.doorway_at(sector)) {
            (Topic::Door, Some(doorway)) => self.doorways[doorway].note = Some(text.clone()),
            (Topic::Door, None) => {}
            (&topic, _) => {
                let Sector { ground, space, .. } = self.sectors[sector];
                let (sector, at, _) =
                    if ground.is_walkable() { (sector, at.metres(), 0.0) } else { self.centre(space) };
                self.drawn.push(DrawnMarker { topic, sector, at, text: text.clone() });
            }
        }
    }

    fn add_level(&mut self, sketch: &Sketch, register: &mut Register) {
        let (level, elevation) = (self.levels.len(), sketch.elevation);
        let (first_space, mut boxes) = (self.spaces.len(), Vec::with_capacity(sketch.spaces.len()));
        let mut patches: Vec<(usize, &Patch)> = sketch.patches.iter().enumerate().collect();
        patches.sort_by_key(|(_, patch)| patch.space);
        let cut = |patch: &Patch| {
            (!geom::is_convex(&patch.outline)).then(|| geom::convex_pieces(&[&patch.outline]))
        };
        let pieces: Vec<_> = sketch.patches.par_iter().with_min_len(TO_A_THREAD).map(cut).collect();
        let outlines = || {
            pieces
                .iter()
                .zip(&sketch.patches)
                .flat_map(|(pieces, patch)| pieces.as_deref().unwrap_or(std::slice::from_ref(&patch.outline)))
        };
        let corners = outlines().map(Vec::len).sum();
        self.spaces.reserve(sketch.spaces.len());
        self.sectors.reserve(outlines().count());
        self.edges.reserve(corners);
        self.points.reserve(corners);
        let mut patches = patches.into_iter().peekable();
        for (index, label) in sketch.spaces.iter().enumerate() {
            let (first_sector, first_edge) = (self.sectors.len(), self.edges.len());
            while let Some((number, patch)) = patches.next_if(|(_, patch)| patch.space == index) {
                for piece in pieces[number].as_deref().unwrap_or(std::slice::from_ref(&patch.outline)) {
                    let kind = match patch.ground {
                        Ground::Doorway(_) => Some("door"),
                        Ground::Pit => Some("pit"),
                        _ => None,
                    };
                    if let Some(kind) = kind {
                        let uid = register.enter(Uid::derived(kind, patch.key).on_level(level, sketch.salt));
                        register.uids.insert(self.sectors.len(), uid);
                        register.chosen.extend(patch.chosen.map(|_| self.sectors.len()));
                        register.leanings.extend(patch.leaning.map(|leaning| (self.sectors.len(), leaning)));
                    }
                    self.add_sector(piece, patch, elevation);
                }
            }
            let bounds = Bounds::of(self.points[first_edge..].iter().copied());
            let corner = if sketch.natural.is_some() { label.corner } else { bounds.min };
            boxes.extend((first_edge < self.edges.len()).then_some(bounds));
            register.numbers[label.kind as usize] += 1;
            self.spaces.push(Space {
                uid: register
                    .enter(label.uid.unwrap_or(Uid::nth("space", index)).on_level(level, sketch.salt)),
                label: Label { corner, ..label.clone() },
                level,
                number: register.numbers[label.kind as usize],
                sectors: first_sector..self.sectors.len(),
                rings: Vec::new(),
            });
        }
        self.notes.extend(sketch.notes.iter().cloned());
        self.lapses.extend(sketch.lapses.iter().cloned());
        let heights =
            sketch.patches.iter().filter(|patch| patch.ground != Ground::Tread).map(|patch| patch.height);
        let floors = heights.fold([0, 0], |[low, high], height| [height.min(low), height.max(high)]);
        self.levels.push(Storey {
            elevation,
            floors: floors.map(|height| elevation + height),
            relief: sketch.relief,
            spaces: first_space..self.spaces.len(),
            bounds: Bounds::of(boxes.into_iter().flat_map(|bounds| [bounds.min, bounds.max])),
            scale: sketch.scale.unwrap_or(1.0),
            is_as_drawn: sketch.is_as_drawn,
            building: sketch.building.clone(),
            tiles: sketch.tiles.clone(),
            origin: sketch.origin,
            marks: sketch.marks.clone(),
        });
    }

    fn add_sector(
        &mut self,
        outline: &[Point],
        &Patch { ground, height, is_wet, is_railed, chosen, .. }: &Patch,
        elevation: i32,
    ) {
        let ground = match ground {
            Ground::Doorway(kind) => Ground::Doorway(chosen.or(kind)),
            other => other,
        };
        let floor = elevation + height - if ground == Ground::Pit { PIT_RIM } else { 0 };
        let edges = self.edges.len()..self.edges.len() + outline.len();
        self.points.extend(outline);
        self.edges.resize(edges.end, Edge { sector: self.sectors.len() as u32, twin: None });
        self.sectors.push(Sector { space: self.spaces.len(), ground, is_wet, is_railed, floor, edges });
    }

    /// Joins those of `edges` that run between the same corners in opposite directions.
    fn pair_edges(&mut self, edges: impl ParallelIterator<Item = usize>) {
        // Two numbers sort much faster than four.
        let word = |p: Point| u64::from(p.x as u32) << 32 | u64::from(p.z as u32);
        let keyed = |edge: usize| {
            let [a, b] = self.ends(edge).map(word);
            ([a.min(b), a.max(b)], edge as u32)
        };
        let mut sorted: Vec<([u64; 2], u32)> = edges.map(keyed).collect();
        sorted.par_sort_unstable_by_key(|&([a, b], _)| u128::from(a) << 64 | u128::from(b));
        for same in sorted.chunk_by(|a, b| a.0 == b.0) {
            if let &[(_, one), (_, other)] = same
                && self.points[one as usize] != self.points[other as usize]
            {
                self.edges[one as usize].twin = Some(other);
                self.edges[other as usize].twin = Some(one);
            }
        }
    }

    fn doorway(&self, sector: usize, register: &Register) -> Option<Doorway> {
        let Sector { ground: Ground::Doorway(kind), space, ref edges, .. } = self.sectors[sector] else {
            return None;
        };
        let middle =
            |side: usize| self.ends(edges.start + side).map(Point::metres).iter().sum::<glam::DVec2>() / 2.0;
        let beyond = |side: usize| {
            let [last, near] = self.past_steps([sector, self.across(edges.start + side)?]);
            let mut onward =
                self.neighbours(near).filter(|&other| other != last).map(|other| self.sectors[other].space);
            match (self.sectors[near].space, onward.next(), onward.next()) {
                (own, Some(room), None) if own == space && self.spaces[room].is_room() => Some(room),
                (near_space, ..) => Some(near_space),
            }
        };
        Some(Doorway {
            uid: register.uids[&sector],
            sector,
            kind,
            is_chosen: register.chosen.contains(&sector),
            leaning: register.leanings.get(&sector).copied(),
            span: [middle(3), middle(1)],
            between: [0, 2].map(|side| beyond(side).unwrap_or(space)),
            note: None,
        })
    }
}
