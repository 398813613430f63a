//! What a gesture asks for, as edits.

use glam::{DVec2, IVec2};

use super::pick::{Pick, Subject, footprint, ring_around};
use crate::base::geom::{self, Point, angle_of, heading, metres};
use crate::dungeon::Dungeon;
use crate::recipe::Recipe;
use crate::stages::edit::{Change, Edit, first_door, outline_of};
use crate::stages::furnish::MarkerKind;
use crate::stages::sketch::{DoorKind, SpaceKind};

#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::viewer) enum Tool {
    #[default]
    Select,
    Rectangle,
    Circle,
    Polygon,
    Link,
    Door,
    Dig,
    Fill,
    /// The name of a prop, a torch or a marker.
    Place(String),
    /// Puts down a room like this one.
    Copy(Box<Pick>),
}

/// What a gesture has hold of.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Hold {
    Thing(Pick),
    /// A room, and the side of its handle.
    Handle(Pick, DVec2),
    /// The space that a link starts in.
    Link(Pick),
    /// The tiles of a brush, or the corners of a polygon, so far.
    Tiles(Vec<IVec2>),
    Corners(Vec<DVec2>),
    /// Only the tool.
    Tool,
}

#[derive(Clone, Debug, Default)]
pub(in crate::viewer) struct Request {
    pub edits: Vec<Edit>,
    /// The room that is pinned once they are made, and what is selected then.
    pub pins: Option<String>,
    pub selects: Option<String>,
    /// Closed outlines that show it, in metres.
    pub ghost: Vec<Vec<DVec2>>,
}

impl Request {
    pub fn of(change: Change, target: &str) -> Self {
        Self { edits: vec![Edit::new(change, target)], ..Self::default() }
    }

    /// Reshaping a room pins it.
    pub fn pinning(change: Change, room: &str) -> Self {
        Self { pins: Some(room.to_owned()), ..Self::of(change, room) }
    }
}

/// A level as the pointer works on it.
pub(super) struct Easel<'a> {
    pub dungeon: &'a Dungeon,
    pub recipe: &'a Recipe,
    pub level: usize,
    pub tool: &'a Tool,
    pub snaps: bool,
    /// Whether a room that is drawn is a secret one.
    pub is_secret: bool,
    /// Of what is placed, in degrees.
    pub turn: f64,
}

fn rounded(pair: DVec2) -> [f64; 2] {
    ((pair * 100.0).round() / 100.0 + 0.0).to_array()
}

impl Easel<'_> {
    /// The width of a tile, if it has those.
    fn tile(&self) -> Option<f64> {
        self.recipe.stacking().cell.filter(|_| self.recipe.canvas(self.level).is_tiled).map(metres)
    }

    fn unit(&self) -> f64 {
        self.tile().unwrap_or(1.0)
    }

    fn origin(&self) -> DVec2 {
        self.dungeon.plan.levels[self.level].origin.metres()
    }

    /// A length of a room, in metres.
    pub fn snapped(&self, length: DVec2) -> DVec2 {
        let step = self.tile().unwrap_or(if self.snaps { 1.0 } else { 0.1 });
        (length / step).round() * step
    }

    pub fn tile_at(&self, at: DVec2) -> IVec2 {
        ((at - self.origin()) / self.unit()).floor().as_ivec2()
    }

    fn space_at(&self, at: DVec2) -> Option<usize> {
        let plan = &self.dungeon.plan;
        let near = plan
            .sectors_near(geom::Bounds::around(at, 0.6))
            .filter(|&sector| plan.level_of(sector) == self.level);
        near.min_by_key(|&sector| geom::mm(geom::gap(plan.outline(sector), &[Point::near(at)])))
            .map(|sector| plan.sectors[sector].space)
    }

    /// The uid of a space, and a place as an edit gives it there.
    fn within(&self, space: usize, at: DVec2) -> (String, [f64; 2]) {
        let own = &self.dungeon.plan.spaces[space];
        (own.uid.to_string(), rounded((at - own.label.corner.metres()) / self.unit()))
    }

    fn draw(&self, corners: &[DVec2], is_round: bool) -> Request {
        let (uid, corners) = (
            self.recipe.next_drawn(self.level),
            Vec::from_iter(corners.iter().map(|&corner| self.snapped(corner))),
        );
        let outline = corners.iter().map(|&corner| rounded((corner - self.origin()) / self.unit())).collect();
        let draw = Change::Draw {
            outline,
            shape: is_round.then(|| "circle".to_owned()),
            doors: self.is_secret.then_some(1),
        };
        let mut request = Request::pinning(draw, &uid.to_string());
        let hide = Change::Door { kind: Some(DoorKind::Secret.name().to_owned()), at: None };
        request.edits.extend(self.is_secret.then(|| Edit::new(hide, first_door(uid))));
        Request {
            selects: Some(uid.to_string()),
            ghost: vec![outline_of(&corners, is_round).into_iter().map(Point::metres).collect()],
            ..request
        }
    }

    fn place(&self, thing: &str, at: DVec2, turn: f64, rank: Option<u32>) -> Request {
        let kind = self.dungeon.library().prop_named(self.dungeon.leading_theme(), thing);
        let along = heading(turn.to_radians());
        let ghost = kind.map_or_else(
            || vec![ring_around(at, 0.45)],
            |kind| {
                vec![footprint(at, along, kind.half()), vec![at, at + along.perp() * (kind.half().y + 0.4)]]
            },
        );
        let edit = self.space_at(at).map(|space| self.within(space, at)).map(|(target, at)| {
            Edit::new(
                Change::Place {
                    thing: thing.to_owned(),
                    at,
                    turn: kind.map(|_| turn).filter(|&turn| turn != 0.0),
                    rank,
                    text: None,
                },
                target,
            )
        });
        Request { edits: Vec::from_iter(edit), ghost, ..Request::default() }
    }

    /// `over` is the space under the pointer, on any level.
    fn carry(&self, pick: &Pick, by: DVec2, over: Option<usize>) -> Request {
        let (plan, contents) = (&self.dungeon.plan, &self.dungeon.contents);
        let by = if matches!(pick.subject, Subject::Space(_) | Subject::Pit) { self.snapped(by) } else { by };
        let (shift, to) = (Change::Move { by: rounded(by / self.unit()), turn: None }, pick.at + by);
        let elsewhere = over.filter(|&space| space != pick.space);
        let room = elsewhere
            .filter(|&space| plan.spaces[space].is_room())
            .map(|room| plan.spaces[room].uid.to_string());
        let marker =
            if let Subject::Marker(marker) = pick.subject { contents.markers.get(marker) } else { None };
        let lock = marker
            .and_then(|marker| marker.lock)
            .and_then(|lock| contents.doors.iter().position(|door| door.lock == Some(lock)));
        let request = match (pick.subject, room, lock, pick.thing()) {
            _ if by == DVec2::ZERO => Request::default(),
            (Subject::Space(SpaceKind::Room), ..) => Request::pinning(shift, &pick.target),
            (Subject::Start, ..) => over
                .map(|space| self.within(space, to))
                .map(|(room, at)| Request::of(Change::Start { at: Some(at) }, &room))
                .unwrap_or_default(),
            (_, Some(to), Some(door), _) => {
                Request::of(Change::Key { to }, &plan.doorways[door].uid.to_string())
            }
            (_, Some(room), _, Some(thing)) if thing == MarkerKind::Exit.name() => {
                Request::of(Change::Exit, &room)
            }
            (subject, _, None, Some(thing)) if elsewhere.is_some() && thing != MarkerKind::Exit.name() => {
                let prop = if let Subject::Prop(prop) = subject {
                    contents.spaces[pick.space].props.get(prop)
                } else {
                    None
                };
                let turn = prop.map_or(0.0, |prop| angle_of(prop.along).to_degrees().round());
                let mut request = self.place(thing, to, turn, marker.and_then(|marker| marker.rank));
                request
                    .edits
                    .extend((!request.edits.is_empty()).then(|| Edit::new(Change::Remove, &pick.target)));
                request
            }
            _ => Request::of(shift, &pick.target),
        };
        Request { ghost: vec![pick.outline.iter().map(|&corner| corner + by).collect()], ..request }
    }

    fn stretch(&self, room: &Pick, side: DVec2, drag: DVec2) -> Request {
        let (by, size) = (
            self.snapped(drag) * side,
            room.handles().map(|handle| handle.0).fold(DVec2::MIN, DVec2::max) - room.at,
        );
        let corner = format!(
            "{}-{}",
            if side.y < 0.0 { "north" } else { "south" },
            if side.x < 0.0 { "west" } else { "east" }
        );
        let fixed = room.at - size * DVec2::select(side.cmplt(DVec2::ZERO), DVec2::NEG_ONE, DVec2::ONE);
        let ghost = vec![
            room.outline.iter().map(|&corner| fixed + (corner - fixed) * (1.0 + by / size / 2.0)).collect(),
        ];
        let resize = Change::Resize {
            by: rounded(by / self.unit()),
            corner: (side.min_element() < 0.0).then_some(corner),
        };
        Request {
            ghost,
            ..if by == DVec2::ZERO { Request::default() } else { Request::pinning(resize, &room.target) }
        }
    }

    /// Of a gesture that began at `from` and has come to `to`, `over` a space.
    pub fn request(&self, hold: &Hold, [from, to]: [DVec2; 2], over: Option<usize>) -> Request {
        let plan = &self.dungeon.plan;
        match (hold, self.tool) {
            (Hold::Thing(pick), _) => self.carry(pick, to - from, over),
            (Hold::Handle(room, side), _) => self.stretch(room, *side, to - from),
            (Hold::Link(start), _) => {
                let end = over
                    .filter(|&space| space != start.space)
                    .map(|space| Pick::of_space(self.dungeon, space));
                let request = end
                    .as_ref()
                    .map(|end| Request::of(Change::Link { to: end.target.clone() }, &start.target));
                let ghost =
                    [vec![from, to], start.outline.clone()].into_iter().chain(end.map(|end| end.outline));
                Request { ghost: ghost.collect(), ..request.unwrap_or_default() }
            }
            (Hold::Tiles(tiles), tool) => {
                let square = |tile: &IVec2| {
                    footprint(
                        self.origin() + (tile.as_dvec2() + 0.5) * self.unit(),
                        DVec2::X,
                        DVec2::splat(self.unit() / 2.0),
                    )
                };
                let (ghost, tiles) =
                    (tiles.iter().map(square).collect(), tiles.iter().map(IVec2::to_array).collect());
                let change = if *tool == Tool::Dig { Change::Dig { tiles } } else { Change::Fill { tiles } };
                Request {
                    edits: vec![Edit { level: Some(self.level as u32 + 1), ..Edit::new(change, "") }],
                    ghost,
                    ..Request::default()
                }
            }
            (Hold::Corners(corners), _) if corners.len() > 2 => self.draw(corners, false),
            (Hold::Corners(corners), _) => Request { ghost: vec![corners.clone()], ..Request::default() },
            (_, Tool::Rectangle | Tool::Circle) if self.snapped(from).cmpne(self.snapped(to)).all() => {
                self.draw(&[from, to], *self.tool == Tool::Circle)
            }
            (_, Tool::Place(thing)) => self.place(thing, to, self.turn, None),
            (_, Tool::Door) => {
                let corridor = self
                    .space_at(to)
                    .filter(|&space| !plan.spaces[space].is_room())
                    .map(|space| self.within(space, to));
                let request = corridor
                    .map(|(target, at)| Request::of(Change::Door { kind: None, at: Some(at) }, &target));
                Request { ghost: vec![ring_around(to, 0.6)], ..request.unwrap_or_default() }
            }
            (_, Tool::Copy(room)) => {
                let by = self.snapped(to - room.at);
                let corners = Vec::from_iter(
                    room.outline.iter().step_by(room.outline.len().div_ceil(300)).map(|&corner| corner + by),
                );
                let mut request = Easel { snaps: false, is_secret: false, ..*self }.draw(&corners, false);
                if let (Change::Draw { outline, .. }, Some(original)) =
                    (&mut request.edits[0].change, Pick::named(self.dungeon, &room.target))
                {
                    *outline = corners
                        .iter()
                        .map(|&corner| rounded((corner - self.origin()) / self.unit()))
                        .collect();
                    let purpose = self.dungeon.contents.spaces[original.space]
                        .purpose
                        .map(|purpose| Change::Purpose { text: purpose.name.clone() });
                    let theme = plan.spaces[original.space]
                        .label
                        .hand()
                        .theme
                        .clone()
                        .map(|text| Change::Theme { text });
                    let target = request.edits[0].target.clone();
                    request
                        .edits
                        .extend(purpose.into_iter().chain(theme).map(|change| Edit::new(change, &target)));
                }
                request
            }
            _ => Request::default(),
        }
    }
}
