//! A level that is being edited. It knows what lies behind each edge, and can take back what was begun.
//!
//! A patch that is removed keeps its number, and has no outline. One that is taken back leaves no trace.

use glam::{DVec2, IVec2};
use rustc_hash::FxHashMap;

use crate::base::geom::{self, Bounds, Buckets, Owners, Point, metres, mm};
use crate::base::limits::LONGEST_SIDE;
use crate::base::tiles::Cell;
use crate::stages::sketch::{Ground, Label, Patch, ROCK, Remark, Sketch, SpaceKind, Uid, WAY_IN};
use crate::stages::stack;

/// The error says why an edit cannot be made.
pub(super) type Worked<T = ()> = Result<T, String>;

pub(super) fn refuse<T>(why: &str) -> Worked<T> {
    Err(why.to_owned())
}

pub(super) fn require(holds: bool, why: &str) -> Worked {
    if holds { Ok(()) } else { refuse(why) }
}

pub(super) fn sides(outline: &[Point]) -> impl Iterator<Item = [Point; 2]> + Clone {
    geom::edges(outline).map(|(from, to)| [from, to])
}

pub(super) fn box_of(outline: &[Point]) -> Bounds {
    Bounds::of(outline.iter().copied())
}

/// What something was before it changed.
pub(super) enum Former {
    Patch(usize, Patch),
    /// The last patch was not there.
    Rock,
    Label(usize, Box<Label>),
    Arrival(usize, Option<[Point; 2]>),
    Remarks(Vec<Remark>),
}

pub(super) struct Quarry {
    pub sketch: Sketch,
    pub level: usize,
    /// The width of a tile, or else of a stair, in millimetres.
    pub cell: i32,
    pub is_tiled: bool,
    /// The space of the flights that come down to it, which are here only to be kept clear of.
    pub flights: usize,
    /// That of the way in, if it has one.
    pub way_in: Option<usize>,
    pub journal: Vec<Former>,
    /// Of the patches. Both are empty until [`Self::survey`].
    boxes: Buckets,
    owners: Owners,
    /// The patches of each space.
    members: Vec<Vec<usize>>,
    /// By the words of their uids.
    spaces: FxHashMap<u64, usize>,
    doors: FxHashMap<u64, usize>,
    /// Where tiles may have changed.
    touched: Vec<Bounds>,
}

impl Quarry {
    /// `treads` are those that come down to it.
    pub fn new(mut sketch: Sketch, level: usize, (cell, is_tiled): (i32, bool), treads: Vec<Patch>) -> Self {
        let flights = sketch.spaces.len();
        sketch.spaces.push(Label::new(SpaceKind::Stair));
        sketch.patches.extend(treads.into_iter().map(|tread| Patch { space: flights, ..tread }));
        let mut members = vec![Vec::new(); flights + 1];
        sketch.patches.iter().enumerate().for_each(|(index, patch)| members[patch.space].push(index));
        // Namesakes get the uids that the plan would give them.
        let (mut spaces, mut doors) = (FxHashMap::default(), FxHashMap::default());
        for (index, label) in sketch.spaces[..flights].iter_mut().enumerate() {
            let mut uid = label.uid.unwrap_or(Uid::nth("space", index)).on_level(level, sketch.salt);
            while spaces.contains_key(&uid.unplaced().word()) {
                uid = uid.twin();
            }
            spaces.insert(uid.unplaced().word(), index);
            label.uid = label.uid.or(Some(uid.unplaced()));
            for &index in &members[index] {
                let patch = &mut sketch.patches[index];
                if matches!(patch.ground, Ground::Doorway(_)) {
                    while doors.contains_key(&patch.key) {
                        patch.key = Uid::derived("door", patch.key).on_level(level, sketch.salt).word();
                    }
                    doors.insert(patch.key, index);
                }
            }
        }
        let (boxes, owners, journal, touched) = Default::default();
        let way_in = sketch.spaces.iter().position(|label| label.tags.contains(&WAY_IN));
        Self {
            sketch,
            level,
            cell,
            is_tiled,
            flights,
            way_in,
            journal,
            boxes,
            owners,
            members,
            spaces,
            doors,
            touched,
        }
    }

    /// Makes it ready for changes of shape.
    pub fn survey(&mut self) {
        if self.owners.is_empty() {
            let patches = &self.sketch.patches;
            self.boxes = patches.iter().map(|patch| box_of(&patch.outline)).collect();
            self.owners = Owners::of(patches.iter().map(|patch| &patch.outline[..]).enumerate());
        }
    }

    /// The length that edits count in, in metres.
    pub fn unit(&self) -> f64 {
        if self.is_tiled { metres(self.cell) } else { 1.0 }
    }

    pub fn patch(&self, patch: usize) -> &Patch {
        &self.sketch.patches[patch]
    }

    pub fn outline(&self, patch: usize) -> &[Point] {
        &self.patch(patch).outline
    }

    pub fn is_there(&self, patch: usize) -> bool {
        !self.outline(patch).is_empty()
    }

    pub fn label_of(&self, patch: usize) -> &Label {
        &self.sketch.spaces[self.patch(patch).space]
    }

    pub fn is_in_room(&self, patch: usize) -> bool {
        self.label_of(patch).kind == SpaceKind::Room
    }

    pub fn is_door(&self, patch: usize) -> bool {
        matches!(self.patch(patch).ground, Ground::Doorway(_))
    }

    pub fn patches_of(&self, space: usize) -> Vec<usize> {
        self.members[space].iter().copied().filter(|&patch| self.is_there(patch)).collect()
    }

    pub fn bounds_of(&self, space: usize) -> Bounds {
        Bounds::of(self.members[space].iter().flat_map(|&patch| self.outline(patch)).copied())
    }

    pub fn space(&self, uid: Uid) -> Option<usize> {
        let found = self.spaces.get(&uid.unplaced().word()).copied();
        found.filter(|&space| self.members[space].iter().any(|&patch| self.is_there(patch)))
    }

    pub fn door(&self, key: u64) -> Option<usize> {
        let is_it = |&door: &usize| {
            door < self.sketch.patches.len()
                && self.is_there(door)
                && self.is_door(door)
                && self.patch(door).key == key
        };
        self.doors.get(&key).copied().filter(is_it)
    }

    pub fn near(&self, bounds: Bounds) -> impl Iterator<Item = usize> {
        self.boxes.meeting(bounds).filter(|&patch| self.is_there(patch))
    }

    pub fn owner(&self, edge: [Point; 2]) -> Option<usize> {
        self.owners.get(edge)
    }

    pub fn behind(&self, [from, to]: [Point; 2]) -> Option<usize> {
        self.owner([to, from])
    }

    pub fn neighbours(&self, patch: usize) -> impl Iterator<Item = usize> {
        sides(self.outline(patch)).filter_map(|edge| self.behind(edge))
    }

    /// Whether it belongs to a stair, to the tile before one, to a pit or to the way in.
    pub fn is_fixed(&self, patch: usize) -> bool {
        matches!(self.patch(patch).ground, Ground::Tread | Ground::Pit | Ground::UnderPit)
            || self.label_of(patch).tags.contains(&WAY_IN)
            || !self.is_in_room(patch)
                && self.neighbours(patch).any(|other| self.patch(other).ground == Ground::Tread)
    }

    /// Whether an outline has [`ROCK`] all round it.
    pub fn is_solid(&self, outline: &[Point]) -> bool {
        let mut near = self.near(box_of(outline).grown(mm(ROCK) - 1));
        near.all(|patch| stack::are_apart(outline, self.outline(patch)))
    }

    pub fn tile_at(&self, at: DVec2) -> IVec2 {
        stack::tile_at(at, self.cell)
    }

    pub fn square(&self, tile: IVec2) -> Bounds {
        stack::span(tile, tile, self.cell)
    }

    pub fn tiles_in(&self, Bounds { min, max }: Bounds) -> impl Iterator<Item = IVec2> + use<> {
        let [min, max] = [min, max].map(|corner| self.tile_at(corner.metres()));
        (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| IVec2::new(x, y)))
    }

    /// The patch that has the middle of a tile.
    pub fn on_tile(&self, tile: IVec2) -> Option<usize> {
        let middle = Point::near(self.square(tile).middle());
        self.near(Bounds::of([middle])).find(|&patch| geom::contains(self.outline(patch), middle))
    }

    fn swap(&mut self, index: usize, new: Patch) -> Patch {
        let old = std::mem::replace(&mut self.sketch.patches[index], new);
        self.owners.set(&old.outline, None);
        let new = &self.sketch.patches[index];
        self.owners.set(&new.outline, Some(index));
        if matches!(new.ground, Ground::Doorway(_)) && !new.outline.is_empty() {
            self.doors.insert(new.key, index);
        }
        old
    }

    /// Gives a patch other corners within those that it had.
    pub fn redraw(&mut self, index: usize, outline: Vec<Point>) {
        let old = self.swap(index, Patch { outline, ..*self.patch(index) });
        if self.sketch.natural.is_some() {
            self.touched.push(box_of(if old.outline.is_empty() {
                self.outline(index)
            } else {
                &old.outline
            }));
        }
        self.journal.push(Former::Patch(index, old));
    }

    /// Gives the patches that they opened on.
    pub fn remove(&mut self, patches: &[usize]) -> Vec<usize> {
        let mut severed = Vec::from_iter(patches.iter().flat_map(|&patch| self.neighbours(patch)));
        patches.iter().for_each(|&patch| self.redraw(patch, Vec::new()));
        severed.retain(|&patch| self.is_there(patch));
        severed
    }

    /// Fails unless it lies in rock.
    pub fn add(&mut self, mut patch: Patch) -> Worked<usize> {
        let bounds = box_of(&patch.outline);
        let is_within = |corner: Point| corner.metres().abs().max_element() <= LONGEST_SIDE;
        require(is_within(bounds.min) && is_within(bounds.max), "it would lie too far out")?;
        require(geom::is_simple(&patch.outline), "its walls would cross")?;
        if let Some(other) =
            self.near(bounds.grown(-1)).find(|&other| geom::share_area(&patch.outline, self.outline(other)))
        {
            return refuse(match self.label_of(other).kind {
                SpaceKind::Room => "it would run into a room",
                SpaceKind::Corridor => "it would run into a corridor",
                SpaceKind::Stair => "it would run into stairs",
            });
        }
        let (index, outline) = (self.sketch.patches.len(), std::mem::take(&mut patch.outline));
        self.boxes.push(bounds);
        self.members[patch.space].push(index);
        self.sketch.patches.push(patch);
        self.journal.push(Former::Rock);
        self.redraw(index, outline);
        Ok(index)
    }

    /// A space with no patches yet. If another has its uid, it gets a twin of that.
    pub fn found(&mut self, mut label: Label) -> usize {
        while let Some(uid) = label.uid.filter(|&uid| self.space(uid).is_some()) {
            label.uid = Some(uid.twin());
        }
        label.hand_mut().is_dug = true;
        self.spaces.insert(label.word(), self.sketch.spaces.len());
        self.sketch.spaces.push(label);
        self.members.push(Vec::new());
        self.members.len() - 1
    }

    /// Frees the uid of a space.
    pub fn disown(&mut self, space: usize) {
        self.spaces.remove(&self.sketch.spaces[space].word());
        let label = self.relabel(space);
        label.uid = label.uid.map(Uid::twin);
    }

    pub fn rekey(&mut self, door: usize, key: u64) {
        let old = self.swap(door, Patch { key, ..self.patch(door).clone() });
        self.journal.push(Former::Patch(door, old));
    }

    pub fn relabel(&mut self, space: usize) -> &mut Label {
        self.journal.push(Former::Label(space, Box::new(self.sketch.spaces[space].clone())));
        &mut self.sketch.spaces[space]
    }

    pub fn arrive(&mut self, entrance: usize, arrival: Option<[Point; 2]>) {
        self.journal.push(Former::Arrival(self.sketch.entrance, self.sketch.arrival));
        (self.sketch.entrance, self.sketch.arrival) = (entrance, arrival);
    }

    pub fn remarks(&mut self) -> &mut Vec<Remark> {
        self.journal.push(Former::Remarks(self.sketch.remarks.clone()));
        &mut self.sketch.remarks
    }

    /// Drops the monsters, treasure and traps that were drawn on some patches.
    pub fn forget_remarks(&mut self, patches: &[usize]) {
        let is_there =
            |remark: &Remark| patches.iter().any(|&patch| geom::covers(self.outline(patch), remark.at));
        let left = Vec::from_iter(self.sketch.remarks.iter().filter(|remark| !is_there(remark)).cloned());
        if left.len() < self.sketch.remarks.len() {
            *self.remarks() = left;
        }
    }

    /// If the work fails, all is as it was before.
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Worked<T>) -> Worked<T> {
        let mark = self.journal.len();
        let result = work(self);
        if result.is_err() {
            for former in self.journal.split_off(mark).into_iter().rev() {
                match former {
                    Former::Patch(index, patch) => _ = self.swap(index, patch),
                    Former::Rock => {
                        self.boxes.pop();
                        self.sketch
                            .patches
                            .pop()
                            .into_iter()
                            .for_each(|patch| _ = self.members[patch.space].pop());
                    }
                    Former::Label(space, label) => {
                        self.spaces.insert(label.word(), space);
                        self.sketch.spaces[space] = *label;
                    }
                    Former::Arrival(entrance, arrival) => {
                        (self.sketch.entrance, self.sketch.arrival) = (entrance, arrival)
                    }
                    Former::Remarks(remarks) => self.sketch.remarks = remarks,
                }
            }
        }
        result
    }

    /// From now on, nothing that has been done can be taken back.
    pub fn commit(&mut self) {
        for former in self.journal.drain(..) {
            if let Former::Patch(index, old) = former
                && !old.outline.is_empty()
                && self.sketch.patches[index].outline.is_empty()
            {
                self.boxes.forget(index);
                self.members[old.space].retain(|&patch| patch != index);
            }
        }
    }

    /// Without what was removed.
    pub fn into_sketch(mut self) -> Sketch {
        let origin = self.tile_at(self.sketch.origin.metres() + 0.001);
        for tile in Vec::from_iter(self.touched.iter().flat_map(|bounds| self.tiles_in(bounds.grown(-1)))) {
            let patch = self.on_tile(tile).map(|patch| self.patch(patch)).filter(|patch| !patch.is_carved);
            let cell = patch.map_or(Cell::Rock, |patch| match patch.ground {
                Ground::Doorway(_) => Cell::Door,
                Ground::Pillar => Cell::Pillar,
                _ => Cell::Floor,
            });
            self.sketch.retiled.insert((tile - origin).to_array(), cell);
        }
        let Self { mut sketch, flights, .. } = self;
        sketch.patches.retain(|patch| !patch.outline.is_empty() && patch.space != flights);
        let mut numbers = vec![None; sketch.spaces.len()];
        sketch.patches.iter().for_each(|patch| numbers[patch.space] = Some(0));
        numbers.iter_mut().flatten().enumerate().for_each(|(number, place)| *place = number);
        sketch.patches.iter_mut().for_each(|patch| patch.space = numbers[patch.space].unwrap_or_default());
        let mut kept = numbers.iter();
        sketch.spaces.retain(|_| kept.next().is_some_and(Option::is_some));
        let rooms = (0..sketch.spaces.len()).filter(|&space| sketch.spaces[space].kind == SpaceKind::Room);
        let first_room = rooms.min_by_key(|&room| {
            (sketch.spaces[room].tags.contains(&"unreachable"), sketch.spaces[room].is_closed)
        });
        sketch.arrival.take_if(|_| numbers[sketch.entrance].is_none());
        sketch.entrance = numbers[sketch.entrance].or(first_room).unwrap_or_default();
        sketch
    }
}
