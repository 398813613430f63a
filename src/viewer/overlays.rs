//! Lines over the dungeon that show how it was made and how it plays.

use bevy::prelude::*;
use glam::{DVec2, DVec3};

use super::Step;
use super::landmarks::{Landmark, lock_colour};
use super::levels::Stack;
use super::selection::Selection;
use super::shown::Shown;
use crate::base::geom::metres;
use crate::dungeon::Dungeon;
use crate::plugin::Level;
use crate::stages::sketch::MarkKind;

/// Of the selection and of a route, and of the way where it has all its keys.
pub(super) const CHOSEN: [u8; 3] = [120, 255, 255];
pub(super) const TO_THE_EXIT: [u8; 3] = [255, 255, 255];
/// A selected room is outlined at its floor and at this height, in metres.
const WALL_TOP: f64 = 1.8;
/// How far apart the arrows on the way are, in metres.
const ARROWS: f32 = 7.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        draw_lines.in_set(Step::Present).run_if(resource_exists::<Shown>.and_then(is_stale)),
    );
}

/// All that the lines are drawn from, but for the dungeon.
pub(super) type Inked = (Overlays, Stack, Option<usize>, Option<Vec<Vec3>>);

pub(super) fn is_stale(
    (shown, overlays, selection, stack): (Res<Shown>, Res<Overlays>, Res<Selection>, Res<Stack>),
    mut last: Local<Option<Inked>>,
) -> bool {
    let now = Some((overlays.clone(), stack.clone(), selection.space(), selection.ends.clone()));
    std::mem::replace(&mut *last, now) != *last || shown.is_changed()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Overlay {
    Signs,
    Way,
    Locked,
    Marks(MarkKind),
    Outlines,
    Doors,
    WalkGraph,
    Danger,
    Markers,
}

impl Overlay {
    /// Each with its name, what it shows, and its colour. The colours stay apart for colour-blind eyes
    /// (Okabe and Ito).
    pub const ALL: [(Self, &str, &str, [u8; 3]); 13] = [
        (
            Self::Signs,
            "Signs",
            "The entrance, the exit, locks, keys, stairs and secret doors",
            [255, 255, 255],
        ),
        (Self::Way, "Way through", "From the entrance by the keys to the exit", TO_THE_EXIT),
        (Self::Locked, "Locked areas", "The floor behind each lock, in its colour", [255, 255, 255]),
        (Self::Markers, "Monsters and treasure", "A token on each marker", [255, 255, 255]),
        (Self::Danger, "Danger", "How far each room is from the safe route", [255, 255, 255]),
        (Self::Outlines, "Outlines", "Edge of a room or corridor", [255, 255, 255]),
        (Self::Doors, "Doors", "Door", [0, 200, 140]),
        (
            Self::WalkGraph,
            "Walk graph",
            "Walk graph: small rings are doors, large ones join its parts",
            [204, 121, 167],
        ),
        (Self::Marks(MarkKind::Grid), "Grid", "Grid that it grew on", [130, 130, 130]),
        (Self::Marks(MarkKind::Point), "Points", "Where a point moved", [240, 228, 66]),
        (Self::Marks(MarkKind::Link), "Links", "Link between points", [86, 180, 233]),
        (Self::Marks(MarkKind::Spine), "Spine", "Safe trunk", [230, 159, 0]),
        (Self::Marks(MarkKind::HardRock), "Hard rock", "Hard rock, which corridors avoid", [225, 50, 20]),
    ];

    /// Whether it has anything to show.
    pub fn applies_to(self, dungeon: &Dungeon) -> bool {
        match self {
            Self::Marks(kind) => {
                dungeon.plan.levels.iter().flat_map(|level| &level.marks).any(|mark| mark.kind == kind)
            }
            Self::Locked => dungeon.contents.doors.iter().any(|door| door.lock.is_some()),
            Self::Doors => !dungeon.plan.doorways.is_empty(),
            _ => true,
        }
    }

    fn draw(self, shown: &Shown, pens: &mut Pens) {
        let (dungeon, plan) = (&shown.dungeon, &shown.dungeon.plan);
        let on = |at: DVec2, level: usize| DVec3::new(at.x, metres(plan.levels[level].elevation), at.y);
        match self {
            Self::Marks(kind) => {
                let marks = plan
                    .levels
                    .iter()
                    .enumerate()
                    .flat_map(|(index, level)| level.marks.iter().map(move |mark| (index, mark)));
                for (level, mark) in marks.filter(|(_, mark)| mark.kind == kind) {
                    let [from, to] = [mark.from, mark.to].map(|end| on(end.metres(), level));
                    match kind {
                        MarkKind::HardRock => pens.circle(from, from.distance(to)),
                        MarkKind::Point => {
                            pens.line([from, to]);
                            pens.circle(to, 0.6);
                        }
                        _ => pens.line([from, to]),
                    }
                }
            }
            Self::Outlines => (0..plan.spaces.len()).for_each(|space| pens.outline(dungeon, space, 0.0)),
            Self::Doors => {
                for span in plan
                    .doorways
                    .iter()
                    .map(|doorway| doorway.span.map(|end| on(end, plan.level_of(doorway.sector))))
                {
                    pens.line(span);
                    span.into_iter().for_each(|end| pens.circle(end, 0.3));
                }
            }
            Self::WalkGraph => {
                let (walk, graph) = (dungeon.walk(), &dungeon.walk().graph);
                graph.links().for_each(|link| pens.line(link.map(|node| graph.nodes[node as usize].at)));
                for (index, node) in (0..).zip(&graph.nodes) {
                    let is_opening = walk.parts_at(index)[0] != walk.parts_at(index)[1];
                    let radii = [node.doorway.map(|_| 0.35), is_opening.then_some(0.9)];
                    radii.into_iter().flatten().for_each(|radius| pens.circle(node.at, radius));
                }
            }
            Self::Way => pens.way(shown),
            Self::Signs | Self::Locked | Self::Danger | Self::Markers => {}
        }
    }
}

/// Which of [`Overlay::ALL`] are on.
#[derive(Resource, Clone, PartialEq)]
pub(super) struct Overlays(pub [bool; Overlay::ALL.len()]);

impl Default for Overlays {
    fn default() -> Self {
        Self(Overlay::ALL.map(|known| known.0 == Overlay::Signs))
    }
}

impl Overlays {
    pub fn shows(&self, overlay: Overlay) -> bool {
        Overlay::ALL.iter().zip(self.0).any(|(known, is_on)| is_on && known.0 == overlay)
    }
}

/// Lines for each level, so that they move and hide with it.
struct Pens<'a> {
    lines: Vec<GizmoAsset>,
    stack: &'a Stack,
    colour: Color,
}

impl Pens<'_> {
    fn line(&mut self, ends: [DVec3; 2]) {
        let [from, to] = ends.map(|end| end.as_vec3());
        self.lines[self.stack.level_at(from.y.max(to.y))].line(
            from + Vec3::Y * 0.1,
            to + Vec3::Y * 0.1,
            self.colour,
        );
    }

    fn circle(&mut self, centre: DVec3, radius: f64) {
        let rim = |step: i32| {
            centre
                + DVec2::from_angle(f64::from(step) * std::f64::consts::TAU / 10.0).extend(0.0).xzy() * radius
        };
        (0..10).for_each(|step| self.line([rim(step), rim(step + 1)]));
    }

    fn dip(&mut self, [red, green, blue]: [u8; 3]) {
        self.colour = Color::srgb_u8(red, green, blue);
    }

    /// Each leg has the colour of what it leads to. It keeps to the right, so that the way back shows too.
    fn way(&mut self, shown: &Shown) {
        let key_at = |at: Vec3| {
            shown.landmarks.posts.iter().find_map(|post| match post.landmark {
                Landmark::Key(lock) if post.at.distance(at) < 0.01 => Some(lock),
                _ => None,
            })
        };
        let (mut to_arrow, mut next) = (ARROWS / 2.0, None);
        self.dip(TO_THE_EXIT);
        for pair in shown.way().windows(2).rev() {
            key_at(pair[1]).into_iter().for_each(|lock| self.dip(lock_colour(lock)));
            let (ahead, length) = ((pair[1] - pair[0]).normalize_or_zero(), pair[0].distance(pair[1]));
            let right = ahead.cross(Vec3::Y);
            let [from, to] = [pair[0], pair[1]].map(|end| end + right * 0.3);
            self.line([from.as_dvec3(), to.as_dvec3()]);
            next.replace(from).into_iter().for_each(|next| self.line([to.as_dvec3(), next.as_dvec3()]));
            while to_arrow < length {
                let tip = to - ahead * to_arrow;
                for side in [-0.6, 0.6] {
                    self.line([tip.as_dvec3(), (tip - ahead + right * side).as_dvec3()]);
                }
                to_arrow += ARROWS;
            }
            to_arrow -= length;
        }
    }

    fn outline(&mut self, dungeon: &Dungeon, space: usize, height: f64) {
        let plan = &dungeon.plan;
        for &edge in plan.spaces[space].rings.iter().flatten() {
            let floor = metres(plan.sectors[plan.sector_of(edge)].floor);
            let [from, to] =
                plan.ends(edge).map(|end| end.metres().extend(floor + height + 0.1).xzy().as_vec3());
            self.lines[plan.spaces[space].level].line(from, to, self.colour);
        }
    }
}

fn draw_lines(
    mut commands: Commands,
    (shown, overlays, selection, stack): (Res<Shown>, Res<Overlays>, Res<Selection>, Res<Stack>),
    levels: Query<(Entity, &Level)>,
    mut gizmos: ResMut<Assets<GizmoAsset>>,
) {
    let dungeon = &shown.dungeon;
    let mut pens = Pens {
        lines: dungeon.plan.levels.iter().map(|_| GizmoAsset::new()).collect(),
        stack: &stack,
        colour: Color::WHITE,
    };
    for (overlay, _, _, colour) in Overlay::ALL.into_iter().filter(|(overlay, ..)| overlays.shows(*overlay)) {
        pens.dip(colour);
        overlay.draw(&shown, &mut pens);
    }
    pens.dip(CHOSEN);
    // Inside, the selection is the room that one stands in.
    selection.space().into_iter().filter(|_| !stack.is_entered).for_each(|space| {
        [0.0, WALL_TOP].into_iter().for_each(|height| pens.outline(dungeon, space, height))
    });
    selection.ends.iter().flatten().for_each(|end| pens.circle(end.as_dvec3(), 0.7));
    selection.route.windows(2).for_each(|pair| pens.line([pair[0].as_dvec3(), pair[1].as_dvec3()]));
    for (entity, level) in &levels {
        // Retained lines are drawn whether or not their entity is visible.
        let lines = if stack.offset(level.0).is_some() {
            std::mem::take(&mut pens.lines[level.0])
        } else {
            GizmoAsset::new()
        };
        commands.entity(entity).insert(Gizmo {
            handle: gizmos.add(lines),
            line_config: GizmoLineConfig {
                width: if overlays.shows(Overlay::Way) { 4.0 } else { 2.5 },
                ..default()
            },
            depth_bias: if stack.is_entered { -0.002 } else { -1.0 },
        });
    }
}
