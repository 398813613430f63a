//! Takes the camera into another mode or to another place.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use glam::DVec2;

use super::framing::{Framed, drawn_corners};
use super::pose::{INSIDE_FOV, OVERHEAD_FOV, OVERVIEW_PITCH, Pose};
use super::rig::Rig;
use crate::base::geom;
use crate::stages::plan::Plan;
use crate::stages::sketch::Ground;
use crate::stages::sketch::SpaceKind;
use crate::stages::walk::Spot;
use crate::viewer::air::air_at;
use crate::viewer::intent::{Jump, Layering, Mode, ViewArea};
use crate::viewer::levels::Stack;
use crate::viewer::selection::Selection;
use crate::viewer::shown::Shown;

/// From above, a click on the map comes at least this near, in metres.
const MAP_DISTANCE: f32 = 90.0;

/// All that a jump reads and moves.
pub(super) struct Pilot<'a> {
    pub rig: &'a mut Rig,
    pub stack: &'a mut Stack,
    pub selection: &'a mut Selection,
    pub shown: &'a Shown,
    pub area: &'a ViewArea,
}

/// The place itself if it is floor, and else the middle of the nearest floor of its level.
fn nearest_floor(plan: &Plan, level: usize, at: DVec2) -> Option<Spot> {
    let sectors = plan.sectors_on(plan.levels.get(level)?);
    let spots = sectors.filter(|&sector| plan.sectors[sector].ground == Ground::Floor).map(|sector| {
        let outline = plan.outline(sector);
        Spot { sector, at: if geom::depth_in(outline, at) > 0.4 { at } else { geom::centroid(outline) } }
    });
    spots.min_by(|a, b| a.at.distance(at).total_cmp(&b.at.distance(at)))
}

impl Pilot<'_> {
    pub fn jump(&mut self, jump: Jump) {
        let (dungeon, mode) = (&self.shown.dungeon, self.rig.mode);
        match jump {
            Jump::Mode(wanted) if wanted.is_overhead() => {
                let is_whole =
                    self.rig.goal.shows_all(&drawn_corners(&self.shown.landmarks, self.stack), self.area);
                self.look_down(wanted);
                if is_whole || wanted == mode || !mode.is_overhead() {
                    self.rig.frame(Framed::Everything);
                }
            }
            Jump::Mode(Mode::Tour) => {
                self.stand_in(dungeon.plan.entrance);
                self.rig.mode = Mode::Tour;
            }
            Jump::Mode(Mode::Walk) if mode == Mode::Walk => self.rig.mode = Mode::Fly,
            Jump::Mode(wanted) => self.enter(wanted),
            Jump::Frame => self.frame(self.selection.space().map_or(Framed::Everything, Framed::Space)),
            Jump::FrameSpace(space) if space < dungeon.plan.spaces.len() => self.frame(Framed::Space(space)),
            Jump::Everything => self.frame(Framed::Everything),
            Jump::NextOverview => {
                self.selection.select(dungeon, None);
                self.frame(Framed::Everything);
            }
            Jump::Entrance => self.stand_in(dungeon.plan.entrance),
            Jump::Space(space) if space < dungeon.plan.spaces.len() => {
                self.selection.select(dungeon, Some(space));
                if mode.is_overhead() { self.frame(Framed::Space(space)) } else { self.stand_in(space) }
            }
            Jump::Into(space) if space < dungeon.plan.spaces.len() => self.come_into(space),
            Jump::FrameSpace(_) | Jump::Space(_) | Jump::Into(_) => {}
            Jump::To { level, at } if mode.is_overhead() => {
                let near = Pose { distance: self.rig.goal.distance.min(MAP_DISTANCE), ..self.rig.goal };
                self.rig.glide_to(
                    near.looking_at(at.extend(self.stack.elevation(level)).xzy() + self.stack.shift(level)),
                );
            }
            Jump::To { level, at } => {
                if let Some(spot) = nearest_floor(&dungeon.plan, level, at.as_dvec2()) {
                    self.stand(spot, self.rig.goal.forward().xz());
                }
            }
            Jump::Layering(chosen) => {
                let level = if let Layering::One(level) = chosen { level } else { 0 };
                self.rig.restack(self.stack, level, |stack| stack.chosen = chosen);
                self.frame(Framed::Everything);
            }
        }
    }

    /// From above, at the usual angle of a mode, and at what it looked at.
    fn look_down(&mut self, mode: Mode) {
        let (goal, is_flat) = (self.rig.goal, mode == Mode::Top);
        self.rig.restack(self.stack, self.stack.level_under(goal.eye), |stack| {
            (stack.is_entered, stack.top) = (false, 0)
        });
        let pitch = if is_flat { -FRAC_PI_2 } else { OVERVIEW_PITCH };
        let above = Pose { yaw: 0.0, pitch, fov: OVERHEAD_FOV, is_flat, ..goal };
        self.rig.mode = mode;
        self.rig.glide_to(above.looking_at(self.rig.goal.pivot()));
    }

    pub fn frame(&mut self, framed: Framed) {
        if !self.rig.mode.is_overhead() {
            self.look_down(Mode::Overview);
        }
        // No other level may hide it.
        if let Framed::Space(space) = framed
            && self.stack.layering() != Layering::Apart
        {
            let level = self.shown.dungeon.plan.spaces[space].level;
            if level > 0 || self.stack.layering() != Layering::Together {
                self.stack.chosen = Layering::One(level);
            }
        }
        self.rig.frame(framed);
    }

    /// In the room that is selected, or else where it is, or else at the entrance.
    fn enter(&mut self, mode: Mode) {
        let (dungeon, was_inside) =
            (&self.shown.dungeon, !self.rig.mode.is_overhead() && self.stack.is_entered);
        // Inside, the selection follows the camera.
        let here = air_at(dungeon, self.rig.goal.eye).filter(|_| was_inside);
        self.rig.mode = mode;
        match here.filter(|&sector| mode == Mode::Fly || dungeon.plan.sectors[sector].ground.is_walkable()) {
            Some(_) => self.rig.glide_to(Pose { fov: INSIDE_FOV, ..self.rig.goal }),
            None => self.stand_in(self.selection.space().unwrap_or(dungeon.plan.entrance)),
        }
    }

    /// It faces what there is to find, or else the furthest way out.
    pub fn stand_in(&mut self, space: usize) {
        let (plan, contents) = (&*self.shown.dungeon.plan, &*self.shown.dungeon.contents);
        if space == plan.entrance {
            return self.stand(contents.start, contents.facing.as_vec2());
        }
        let spot = contents.spaces[space].centre;
        let posts = self.shown.landmarks.posts.iter().filter(|post| post.space == space);
        let found = posts.map(|post| post.at.xz().as_dvec2()).find(|at| at.distance(spot.at) > 1.0);
        let ways_out = plan.openings(space).into_iter().map(|opening| opening.at);
        let sight =
            found.or_else(|| ways_out.max_by(|a, b| a.distance(spot.at).total_cmp(&b.distance(spot.at))));
        self.stand(spot, sight.map_or(Vec2::X, |at| (at - spot.at).as_vec2()));
    }

    /// It stands just inside the opening by which one first comes, and looks across the space. In a corridor it
    /// looks down the longest stretch.
    fn come_into(&mut self, space: usize) {
        let (plan, spaces) = (&*self.shown.dungeon.plan, &self.shown.dungeon.contents.spaces);
        let stretch = |sector: usize| {
            let open = plan.sectors[sector].edges.clone().filter(|&edge| plan.twin(edge).is_some());
            let mut ends =
                open.map(|edge| plan.ends(edge).map(geom::Point::metres)).map(|[a, b]| a.midpoint(b));
            let (at, far) = (ends.next()?, ends.last()?);
            let middle = geom::centroid(plan.outline(sector));
            let back = Some(middle - (far - at) * 0.4)
                .filter(|&back| geom::depth_in(plan.outline(sector), back) > 0.3);
            Some((Spot { sector, at: back.unwrap_or(middle) }, far - at))
        };
        let stretches = plan.spaces[space].sectors.clone().filter_map(stretch);
        let longest = stretches.max_by(|a, b| a.1.length().total_cmp(&b.1.length()));
        if let (SpaceKind::Corridor, Some((spot, way))) = (plan.spaces[space].label.kind, longest) {
            return self.stand(spot, way.as_vec2());
        }
        let first =
            plan.openings(space).into_iter().min_by(|a, b| spaces[a.to].walk.total_cmp(&spaces[b.to].walk));
        let Some((at, inward)) = first.map(|opening| (opening.at - opening.outward * 0.2, -opening.outward))
        else {
            return self.stand_in(space);
        };
        let geom::Bounds { min, max } = plan.bounds_of(space);
        let facing =
            if plan.spaces[space].is_room() { min.metres().midpoint(max.metres()) - at } else { inward };
        match plan.sectors_at(geom::Point::near(at)).find(|&sector| plan.sectors[sector].space == space) {
            Some(sector) => self.stand(Spot { sector, at }, facing.as_vec2()),
            None => self.stand_in(space),
        }
    }

    /// It goes on walking if it walked, and else flies.
    fn stand(&mut self, spot: Spot, facing: Vec2) {
        let plan = &self.shown.dungeon.plan;
        self.rig.restack(self.stack, plan.level_of(spot.sector), |stack| stack.is_entered = true);
        self.rig.glide_to(Pose::standing(spot.position(plan).as_vec3(), facing));
        (self.rig.was_put, self.rig.framed) = (true, None);
        if self.rig.mode != Mode::Walk {
            self.rig.mode = Mode::Fly;
        }
    }
}
