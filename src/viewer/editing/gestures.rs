//! Follows the pointer from a press to its release.

use bevy::prelude::*;
use glam::DVec2;

use super::Editor;
use super::pick::{Pick, Subject};
use super::proposal::Proposal;
use super::wishes::{Easel, Hold, Tool};
use crate::dungeon::Dungeon;
use crate::recipe::Recipe;
use crate::stages::sketch::SpaceKind;
use crate::viewer::camera::Pose;
use crate::viewer::intent::{Intent, Layering};
use crate::viewer::levels::{Stack, on_plane};

/// How near the pointer has to come to a small thing, in halves of the view's height.
const REACH: f32 = 0.024;
/// The most tiles in one stroke of a brush, and corners of a polygon.
const LONGEST: usize = 390;
/// How far from its start a gesture may lead, in metres.
const FURTHEST: f64 = 900.0;

/// The pointer over a dungeon.
pub(super) struct Hand<'a> {
    pub intent: &'a mut Intent,
    pub pose: Pose,
    pub stack: &'a Stack,
    pub dungeon: &'a Dungeon,
}

pub(super) struct Gesture {
    level: usize,
    hold: Hold,
    /// Where it began and where it has come to, in metres.
    span: [DVec2; 2],
    /// The dungeon when it began. The one on screen changes under it.
    dungeon: Dungeon,
    is_over: bool,
}

impl Gesture {
    pub fn close(&mut self) {
        self.is_over |= matches!(&self.hold, Hold::Corners(corners) if corners.len() > 2);
    }
}

impl Hand<'_> {
    /// The level that is seen at a place in the view.
    fn level_at(&self, at: Vec2) -> usize {
        let (ray, plan) = (self.pose.ray(at), &self.dungeon.plan);
        let beside = || match self.stack.layering() {
            Layering::Together => 0,
            _ => self.stack.level_under(on_plane(ray, 0.0).unwrap_or_default()),
        };
        self.stack
            .floor_hit(plan, ray)
            .map_or_else(beside, |spot| plan.level_of(spot.sector))
            .min(plan.levels.len() - 1)
    }

    fn on_level(&self, level: usize, at: Vec2) -> Option<DVec2> {
        let ground = (on_plane(self.pose.ray(at), self.stack.elevation(level))? - self.stack.shift(level))
            .xz()
            .as_dvec2();
        (ground.abs().max_element() < 7000.0).then_some(ground)
    }

    /// In metres.
    fn reach(&self) -> f64 {
        (REACH * self.pose.distance * self.pose.slope()).min(5.0).into()
    }
}

impl Editor {
    fn easel<'a>(&'a self, dungeon: &'a Dungeon, recipe: &'a Recipe, level: usize) -> Easel<'a> {
        Easel {
            dungeon,
            recipe,
            level,
            tool: &self.tool,
            snaps: self.snaps,
            is_secret: self.is_secret,
            turn: self.turn,
        }
    }

    fn pick_at(&self, hand: &Hand, level: usize, at: DVec2) -> Option<Pick> {
        let pick = Pick::under(hand.dungeon, level, at, hand.reach(), |space| {
            self.picked.as_ref().is_some_and(|pick| pick.space == space)
        });
        match self.tool {
            Tool::Select => pick,
            Tool::Link => pick.map(|pick| Pick::of_space(hand.dungeon, pick.space)),
            _ => None,
        }
    }

    /// What a press takes hold of. Without anything, it turns the camera.
    fn hold_at(&self, hand: &Hand, draft: &Recipe, level: usize, at: DVec2) -> Option<Hold> {
        let room = self.picked.as_ref().filter(|pick| pick.level == level && self.tool == Tool::Select);
        let handle = room.and_then(|room| {
            room.handles()
                .find(|handle| handle.0.distance(at) < hand.reach() * 1.2)
                .map(|handle| Hold::Handle(room.clone(), handle.1))
        });
        handle.or_else(|| match self.tool {
            Tool::Select => self.pick_at(hand, level, at).and_then(|pick| match pick.subject {
                Subject::Space(SpaceKind::Corridor) => None,
                _ if pick.is_flat(hand.dungeon) && self.picked.as_ref() != Some(&pick) => {
                    Some(Hold::Thing(Pick::of_space(hand.dungeon, pick.space)))
                }
                _ => Some(Hold::Thing(pick)),
            }),
            Tool::Link => self.pick_at(hand, level, at).map(Hold::Link),
            Tool::Polygon => None,
            Tool::Dig | Tool::Fill => {
                Some(Hold::Tiles(vec![self.easel(hand.dungeon, draft, level).tile_at(at)]))
            }
            _ => Some(Hold::Tool),
        })
    }

    fn begin(&mut self, hand: &Hand, draft: &Recipe, press: Vec2, is_click: bool) -> Option<()> {
        let level = self.gesture.as_ref().map_or_else(|| hand.level_at(press), |gesture| gesture.level);
        let at = hand.on_level(level, press)?;
        let hold = match (&self.tool, &mut self.gesture) {
            (Tool::Select, None) if is_click => {
                (self.picked, self.objection) = (self.pick_at(hand, level, at), None);
                return None;
            }
            (Tool::Polygon, None) if is_click => Hold::Corners(vec![at]),
            (_, Some(Gesture { hold: Hold::Corners(corners), is_over, .. })) if is_click => {
                // A click on its first corner, or a second on its last, closes it.
                let is_old = [corners[0], corners[corners.len() - 1]]
                    .iter()
                    .any(|corner| corner.distance(at) < hand.reach());
                corners.extend((!is_old && corners.len() < LONGEST).then_some(at));
                *is_over = is_old && corners.len() > 2;
                return None;
            }
            (_, Some(_)) => return None,
            (_, None) => self.hold_at(hand, draft, level, at)?,
        };
        if let Hold::Thing(pick) = &hold {
            self.picked = Some(pick.clone());
        }
        (self.gesture, self.objection) = (
            Some(Gesture { level, hold, span: [at; 2], dungeon: hand.dungeon.clone(), is_over: false }),
            None,
        );
        Some(())
    }

    pub(super) fn follow(&mut self, hand: Hand, draft: &Recipe) {
        let (click, grip) =
            (hand.intent.click.take(), hand.intent.grip.filter(|_| hand.intent.is_plain_drag));
        // What is on screen has to be the draft, or a gesture would go by a dungeon that is no more.
        if let Some(press) = click.or(grip).filter(|_| {
            self.gesture.is_some()
                || hand.dungeon.recipe == *draft
                || self.tool != Tool::Select
                || click.is_some()
        }) {
            self.begin(&hand, draft, press, click.is_some());
        }
        let pointer = hand.intent.is_over_view.then_some(hand.intent.pointer);
        (self.hovered, self.ghost.1) = default();
        let Some(mut gesture) = self.gesture.take() else {
            let level = hand.level_at(hand.intent.pointer);
            if let Some(at) = pointer.and_then(|pointer| hand.on_level(level, pointer)) {
                let is_drawing = !matches!(self.tool, Tool::Select | Tool::Link);
                let hold = is_drawing.then(|| self.hold_at(&hand, draft, level, at)).flatten();
                self.ghost = (
                    level,
                    hold.map(|hold| {
                        self.easel(hand.dungeon, draft, level).request(&hold, [at; 2], None).ghost
                    })
                    .unwrap_or_default(),
                );
                self.hovered = self.pick_at(&hand, level, at);
            }
            return;
        };
        let is_polygon = matches!(gesture.hold, Hold::Corners(_));
        if !is_polygon {
            (hand.intent.grip, hand.intent.look) = default();
        }
        let to =
            pointer.filter(|_| !gesture.is_over).and_then(|pointer| hand.on_level(gesture.level, pointer));
        gesture.span[1] = to.map_or(gesture.span[1], |to| gesture.span[0].move_towards(to, FURTHEST));
        gesture.is_over |= !is_polygon && !hand.intent.is_held;
        let easel = self.easel(&gesture.dungeon, draft, gesture.level);
        if let Hold::Tiles(tiles) = &mut gesture.hold {
            // However far the pointer has leapt, each tile lies beside the last.
            let goal = easel.tile_at(gesture.span[1]);
            while let Some(&last) = tiles.last().filter(|&&last| last != goal && tiles.len() < LONGEST) {
                let way = goal - last;
                tiles.push(
                    last + if way.x.abs() >= way.y.abs() { way.with_y(0) } else { way.with_x(0) }.signum(),
                );
            }
        }
        let plan = &gesture.dungeon.plan;
        let over = hand
            .stack
            .floor_hit(plan, hand.pose.ray(hand.intent.pointer))
            .map(|spot| plan.sectors[spot.sector].space);
        let hold = match &gesture.hold {
            Hold::Corners(corners)
                if !gesture.is_over
                    && corners[corners.len() - 1].distance(gesture.span[1]) > hand.reach() =>
            {
                Hold::Corners([corners, &gesture.span[1..]].concat())
            }
            hold => hold.clone(),
        };
        let mut request = easel.request(&hold, gesture.span, over);
        self.ghost = (gesture.level, std::mem::take(&mut request.ghost));
        if self.is_waiting() {
            self.gesture = Some(gesture);
            return;
        }
        self.objection.take_if(|_| request.edits.is_empty());
        self.proposal = (!request.edits.is_empty()).then(|| Proposal::of(draft, request, gesture.is_over));
        self.gesture = (!gesture.is_over).then_some(gesture);
    }
}
