//! Joins patches that lie side by side, and checks that new walls leave rock behind them and a way between them.

use glam::DVec2;
use rustc_hash::FxHashSet;

use super::quarry::{Former, Quarry, Worked, box_of, require, sides};
use crate::base::geom::{self, Bounds, Point, mm};
use crate::stages::sketch::{Ground, Patch, ROCK};

/// The least floor between two walls, in metres.
const WAY: f64 = 1.04;
/// Two walls that meet within this many metres along the wall are one as to rock, and make a nook as to floor.
const ONE_WALL: f64 = 1.2;
const NOOK: f64 = 2.6;
/// Even the shortest wall has this much rock behind it, in metres.
const SKIN: f64 = 0.01;
/// The cosine of the sharpest corner, of floor or of rock.
const SHARPEST: f64 = 0.93;

const THIN: &str = "it would leave too little rock between two walls";

fn length([from, to]: [Point; 2]) -> f64 {
    from.metres().distance(to.metres())
}

fn way([from, to]: [Point; 2]) -> DVec2 {
    (to - from).metres().normalize()
}

/// The point of each of two lines that is nearest to the other.
fn closest(one: [Point; 2], other: [Point; 2]) -> [DVec2; 2] {
    let [one, other] = [one, other].map(|ends| ends.map(Point::metres));
    let pairs = one.map(|end| [end, geom::nearest_on(other, end)]).into_iter();
    let pairs = pairs.chain(other.map(|end| [geom::nearest_on(one, end), end]));
    pairs
        .min_by(|[a, b], [c, d]| a.distance_squared(*b).total_cmp(&c.distance_squared(*d)))
        .unwrap_or_default()
}

impl Quarry {
    /// Opens patches on whatever floor they lie against, by giving each the other's corners.
    pub fn stitch(&mut self, patches: &[usize]) {
        for &patch in patches {
            for other in
                Vec::from_iter(self.near(box_of(self.outline(patch))).filter(|&other| other != patch))
            {
                self.take_corners(patch, other);
                self.take_corners(other, patch);
            }
        }
    }

    fn take_corners(&mut self, patch: usize, other: usize) {
        if !matches!(self.patch(patch).ground, Ground::Floor | Ground::Pillar | Ground::Step) {
            return;
        }
        let mut outline = Vec::new();
        for edge @ [from, to] in sides(self.outline(patch)) {
            let is_inside = |&&corner: &&Point| geom::lies_on(edge, corner) && !edge.contains(&corner);
            let mut inside = Vec::from_iter(self.outline(other).iter().filter(is_inside).copied());
            inside.sort_unstable_by(|a, b| if from < to { a.cmp(b) } else { b.cmp(a) });
            outline.push(from);
            outline.extend(inside.into_iter().filter(|_| self.behind(edge).is_none()));
        }
        if outline.len() > self.outline(patch).len() {
            self.redraw(patch, outline);
        }
    }

    /// Checks that new patches open on older ones only along the `mouths` that were meant.
    pub fn check_mouths(&self, new: &[usize], mouths: &[[Point; 2]]) -> Worked {
        let mut open = new
            .iter()
            .flat_map(|&patch| sides(self.outline(patch)))
            .filter(|&edge| self.behind(edge).is_some_and(|other| !new.contains(&other)));
        let is_meant =
            |edge: [Point; 2]| mouths.iter().any(|&mouth| edge.iter().all(|&end| geom::lies_on(mouth, end)));
        require(open.all(is_meant), "it would leave no wall between it and its neighbour")
    }

    /// The wall that starts where one ends.
    fn next_wall(&self, mut edge: [Point; 2]) -> Option<[Point; 2]> {
        // No corner has this many patches.
        for _ in 0..64 {
            let next = sides(self.outline(self.owner(edge)?)).find(|next| next[0] == edge[1])?;
            if self.behind(next).is_none() {
                return Some(next);
            }
            edge = [next[1], next[0]];
        }
        None
    }

    /// Whether the wall leads from a point of one to a point of another within `most` metres.
    fn leads_to(
        &self,
        (mut wall, from): ([Point; 2], DVec2),
        (other, to): ([Point; 2], DVec2),
        most: f64,
    ) -> bool {
        let mut gone = from.distance(wall[1].metres()) + other[0].metres().distance(to);
        while let Some(next) = self.next_wall(wall).filter(|_| gone <= most) {
            if next == other {
                return true;
            }
            (wall, gone) = (next, gone + length(next));
        }
        false
    }

    /// Does the work, unless the walls that it makes are unsound.
    pub fn soundly<T>(&mut self, work: impl FnOnce(&mut Self) -> Worked<T>) -> Worked<T> {
        self.attempt(|quarry| {
            let mark = quarry.journal.len();
            let result = work(quarry)?;
            quarry.new_walls(mark).into_iter().try_for_each(|wall| quarry.check_wall(wall))?;
            Ok(result)
        })
    }

    /// Those that were none at a `mark` of the journal.
    fn new_walls(&self, mark: usize) -> Vec<[Point; 2]> {
        let (mut changed, mut old, mut edges) = (FxHashSet::default(), FxHashSet::default(), Vec::new());
        for former in &self.journal[mark..] {
            if let Former::Patch(index, patch) = former
                && changed.insert(*index)
            {
                old.extend(sides(&patch.outline));
                edges.extend(
                    sides(&patch.outline).map(|[from, to]| [to, from]).chain(sides(self.outline(*index))),
                );
            }
        }
        let was_edge =
            |edge| old.contains(&edge) || self.owner(edge).is_some_and(|patch| !changed.contains(&patch));
        edges.retain(|&edge @ [from, to]| {
            self.owner(edge).is_some()
                && self.behind(edge).is_none()
                && (!was_edge(edge) || was_edge([to, from]))
        });
        edges
    }

    fn has_skin(&self, wall: [Point; 2]) -> bool {
        let behind = Point::near(wall[0].metres().midpoint(wall[1].metres()) - way(wall).perp() * SKIN);
        let grazes = |side: [Point; 2]| {
            Bounds::of(side).grown(mm(SKIN)).meets(Bounds::of([behind]))
                && geom::nearest_on(side.map(Point::metres), behind.metres()).distance(behind.metres())
                    < SKIN / 4.0
        };
        let is_there = |patch: usize| {
            geom::contains(self.outline(patch), behind) || sides(self.outline(patch)).any(grazes)
        };
        !self.near(Bounds::of([behind])).any(is_there)
    }

    fn check_wall(&self, wall: [Point; 2]) -> Worked {
        let (reach, own) = (Bounds::of(wall).grown(mm(WAY)), self.owner(wall).unwrap_or_default());
        require(self.has_skin(wall), THIN)?;
        for patch in self.near(reach) {
            let is_near = |&other: &[Point; 2]| {
                other != wall && Bounds::of(other).meets(reach) && self.behind(other).is_none()
            };
            for other in sides(self.outline(patch)).filter(is_near) {
                let [here, there] = closest(wall, other);
                let gap = here.distance(there);
                let meet = |most| {
                    self.leads_to((wall, here), (other, there), most)
                        || self.leads_to((other, there), (wall, here), most)
                };
                let is_floor = || {
                    let middle = Point::near(here.midpoint(there));
                    self.near(Bounds::of([middle])).any(|patch| geom::covers(self.outline(patch), middle))
                };
                // It may cut in behind a short wall that was there before.
                require(gap > SKIN || length(other) > ROCK || self.has_skin(other), THIN)?;
                if wall[1] == other[0] || other[1] == wall[0] {
                    require(meet(0.01) && wall[0] != other[0], THIN)?;
                    require(way(wall).dot(way(other)) > -SHARPEST, "it would have too sharp a corner")?;
                } else if gap < ROCK - 0.002 && (gap < 0.003 || !is_floor()) {
                    // A map may draw a thin partition within a room.
                    let is_partition = gap > 0.05
                        && self.is_in_room(own)
                        && self.patch(own).space == self.patch(patch).space;
                    require(is_partition || meet(ONE_WALL), THIN)?;
                } else if gap < WAY {
                    require(meet(NOOK) || !is_floor(), "it would leave a way under a metre wide")?;
                }
            }
        }
        Ok(())
    }

    /// Checks that each door and stair beside what has changed still has its walls, that each column has a way round
    /// it, and that no two rooms have come to meet only at a corner, where their ceilings would.
    pub fn check_fixtures(&self) -> Worked {
        let changed = self.journal.iter().filter_map(|former| match former {
            Former::Patch(index, old) => Some((*index, old)),
            _ => None,
        });
        let mut columns = FxHashSet::default();
        for (index, old) in changed {
            let before = sides(&old.outline).filter_map(|edge| self.behind(edge));
            for patch in
                self.neighbours(index).chain(before).chain([index]).filter(|&patch| self.is_there(patch))
            {
                let open = || sides(self.outline(patch)).map(|edge| self.behind(edge).is_some());
                match self.patch(patch).ground {
                    Ground::Doorway(_) => {
                        require(open().eq([true, false, true, false]), "a door would lose its wall")?
                    }
                    Ground::Tread => {
                        require(!open().skip(1).step_by(2).any(|it| it), "stairs would lose their wall")?
                    }
                    Ground::Pillar if columns.insert(patch) => {
                        require(self.has_way_round(patch), "a column would stand in the way")?
                    }
                    _ => {}
                }
            }
            if old.outline.is_empty() {
                let own = self.patch(index);
                let is_ledge = |other: &Patch| {
                    other.space != own.space
                        && other.height != own.height
                        && ![own.ground, other.ground].contains(&Ground::Tread)
                };
                require(
                    !self.neighbours(index).any(|other| is_ledge(self.patch(other))),
                    "it would open on a floor at another height",
                )?;
                let is_pinched = sides(self.outline(index)).any(|edge| self.rooms_at_end(edge) > 1);
                require(!is_pinched, "two rooms would meet only at a corner")?;
            }
        }
        let Some(way_in) = self.way_in.filter(|_| !self.journal.is_empty()) else { return Ok(()) };
        let beside = self.patches_of(way_in).into_iter().flat_map(|patch| self.neighbours(patch));
        let inside = beside.map(|patch| self.patch(patch).space).filter(|&space| space != way_in);
        require(
            inside.eq([self.sketch.entrance]),
            "the way in has to open on the entrance, and on nothing else",
        )
    }

    /// Whether all floor beside a column, and those that touch it, is joined without a door. Routes never pass
    /// through their patches, but a player can, and so could get round a lock.
    fn has_way_round(&self, column: usize) -> bool {
        let columns = self.flood(column, |_, to| self.patch(to).ground == Ground::Pillar, None);
        let is_floor = |patch: usize| self.patch(patch).ground.is_walkable();
        let beside =
            Vec::from_iter(columns.into_iter().flat_map(|it| self.neighbours(it)).filter(|&it| is_floor(it)));
        let Some(&first) = beside.iter().find(|&&patch| !self.is_door(patch)) else {
            return beside.len() < 2;
        };
        let reached = self.flood(first, |from, to| !self.is_door(from) && is_floor(to), Some(&beside));
        beside.iter().all(|patch| reached.contains(patch))
    }

    /// How many stretches of room lie around the corner where an edge ends.
    fn rooms_at_end(&self, edge: [Point; 2]) -> usize {
        let near = self.near(Bounds::of([edge[1]])).filter(|&patch| self.is_in_room(patch));
        let ending = near.flat_map(|patch| sides(self.outline(patch))).filter(|other| other[1] == edge[1]);
        ending.filter(|&other| self.behind(other).is_none_or(|patch| !self.is_in_room(patch))).count()
    }
}
