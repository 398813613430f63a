//! Edit mode. The panel records where the pointer is and what was ordered, and this turns that into edits. It needs no window.

mod pick;
mod wishes;
mod proposal;
mod gestures;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use bevy::prelude::*;
use glam::DVec2;

use self::gestures::{Gesture, Hand};
pub(super) use self::pick::{Pick, Subject};
use self::proposal::Proposal;
pub(super) use self::wishes::{Request, Tool};
use super::Step;
use super::builder::Builder;
use super::camera::Rig;
use super::intent::Intent;
use super::levels::Stack;
use super::redraw::Redraw;
use super::shown::{Draft, Shown};
use crate::dungeon::Dungeon;
use crate::recipe::Recipe;
use crate::stages::edit::Change;

/// How far a thing turns at a stroke, in degrees.
pub(super) const TURN: f64 = 45.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Editor>()
        .add_systems(Update, edit.after(Step::Build).before(Step::Move).run_if(resource_exists::<Shown>));
}

/// What a key or a button asks for.
#[derive(Clone, Debug)]
pub(super) enum Order {
    Make(Request),
    /// These are for what is selected.
    Remove,
    Turn(f64),
    Duplicate,
    Pin,
    /// Closes a polygon.
    Finish,
    /// These are for an edit in the list.
    Switch(usize),
    Forget(usize),
}

#[derive(Resource, Default)]
pub(super) struct Editor {
    pub is_on: bool,
    pub tool: Tool,
    /// Whether rooms move by whole metres where there are no tiles.
    pub snaps: bool,
    /// Whether a room that is drawn is a secret one.
    pub is_secret: bool,
    pub orders: VecDeque<Order>,
    pub hovered: Option<Pick>,
    pub picked: Option<Pick>,
    /// The level and the outlines of what a gesture would do.
    pub ghost: (usize, Vec<Vec<DVec2>>),
    /// Why that, or else the last edit, cannot be made.
    pub objection: Option<String>,
    /// Of what is placed, in degrees.
    turn: f64,
    gesture: Option<Gesture>,
    proposal: Option<Proposal>,
    /// The draft that those two, and what is selected, started from.
    base: Recipe,
}

impl Editor {
    pub fn is_busy(&self) -> bool {
        self.gesture.is_some() || self.proposal.is_some() || !self.orders.is_empty()
    }

    pub fn is_in_gesture(&self) -> bool {
        self.gesture.is_some()
    }

    pub fn take_up(&mut self, tool: Tool) {
        (self.tool, self.gesture, self.objection) = (tool, None, None);
        self.proposal.take_if(|proposal| !proposal.is_final);
    }

    /// Lets go of one thing, the foremost, and tells whether there was any.
    pub fn cancel(&mut self) -> bool {
        if self.gesture.is_some() {
            self.take_up(self.tool.clone());
        } else if self.tool != Tool::Select {
            self.take_up(Tool::Select);
        } else {
            return self.objection.take().is_some() | self.picked.take().is_some();
        }
        true
    }

    fn is_waiting(&self) -> bool {
        self.proposal.as_ref().is_some_and(|proposal| proposal.is_final)
    }

    fn obey(&mut self, order: Order, draft: &mut Recipe) {
        let picked = self.picked.clone();
        let request = match (order, picked) {
            (Order::Make(request), _) => request,
            (Order::Switch(index), _) => return self.proposal = Proposal::without(draft, index, false),
            (Order::Forget(index), _) => return self.proposal = Proposal::without(draft, index, true),
            (Order::Finish, _) => return self.gesture.iter_mut().for_each(Gesture::close),
            (Order::Turn(by), _) if matches!(self.tool, Tool::Place(_)) => {
                return self.turn = (self.turn + by).rem_euclid(360.0);
            }
            (Order::Turn(by), Some(Pick { subject: Subject::Prop(_), target, .. })) => {
                Request::of(Change::Move { by: [0.0; 2], turn: Some(by) }, &target)
            }
            (Order::Remove, Some(Pick { subject: Subject::Start, .. })) => {
                return self.objection = Some("the dungeon needs its start".to_owned());
            }
            // The next of its kind takes its number.
            (Order::Remove, Some(pick)) => {
                Request { selects: Some(String::new()), ..Request::of(Change::Remove, &pick.target) }
            }
            (Order::Duplicate, Some(room)) if room.is_room() => {
                return self.take_up(Tool::Copy(Box::new(room)));
            }
            (Order::Pin, Some(room)) if draft.is_pinned(&room.target) => {
                return draft.edits.retain(|edit| !(edit.is_pin() && edit.target == room.target));
            }
            (Order::Pin, Some(room)) if room.is_room() => Request { pins: Some(room.target), ..default() },
            _ => return,
        };
        self.proposal = Some(Proposal::of(draft, request, true));
    }

    /// Takes in or turns down what has been proposed, once that is built. `error` is why the build failed, if it did.
    fn judge(&mut self, dungeon: &Dungeon, error: Option<String>, draft: &mut Recipe) {
        let Some(proposal) =
            self.proposal.as_ref().filter(|proposal| proposal.recipe == dungeon.recipe || error.is_some())
        else {
            return;
        };
        self.objection = error.or_else(|| proposal.objection(dungeon));
        if let Some(mut proposal) =
            self.proposal.take_if(|proposal| proposal.is_final).filter(|_| self.objection.is_none())
        {
            if let Some(target) = proposal.selects.take() {
                (self.picked, self.tool) = (
                    Some(target)
                        .filter(|target| !target.is_empty())
                        .and_then(|target| Pick::named(dungeon, &target)),
                    Tool::Select,
                );
            }
            *draft = proposal.accept(dungeon);
            self.base = draft.clone();
        }
    }

    /// Follows a change that was made elsewhere, as by a slider or by undo.
    fn rebase(&mut self, draft: &Recipe) {
        if self.base != *draft {
            self.picked.take_if(|pick| {
                self.base.canvas(pick.level) != draft.canvas(pick.level) && !draft.is_pinned(&pick.target)
            });
            (self.gesture, self.proposal, self.objection, self.base) = (None, None, None, draft.clone());
        }
    }

    /// One frame. It takes from the `hand`'s intent what the camera is not to act on.
    fn step(&mut self, hand: Hand, draft: &mut Recipe, error: Option<String>) {
        self.rebase(draft);
        self.judge(hand.dungeon, error, draft);
        while let Some(order) = (!self.is_waiting()).then(|| self.orders.pop_front()).flatten() {
            self.obey(order, draft);
        }
        self.follow(hand, draft);
    }
}

fn edit(
    (mut editor, mut intent, mut draft): (ResMut<Editor>, ResMut<Intent>, ResMut<Draft>),
    (shown, stack, rig): (Res<Shown>, Res<Stack>, Single<&Rig>),
    (mut builder, mut redraw): (ResMut<Builder>, ResMut<Redraw>),
) {
    if editor.is_on && !rig.mode.is_overhead() && intent.jump.is_none() {
        editor.is_on = false;
    }
    if !editor.is_on {
        if editor.is_busy() || editor.picked.is_some() {
            *editor = Editor { snaps: editor.snaps, ..default() };
        }
        builder.proposed = None;
        return;
    }
    if shown.is_changed() {
        editor.picked = editor.picked.take().and_then(|pick| Pick::named(&shown.dungeon, &pick.target));
    }
    let error = builder
        .error
        .as_ref()
        .filter(|_| builder.proposed.is_some() && !builder.is_busy(&draft))
        .map(ToString::to_string);
    editor.step(
        Hand { intent: &mut intent, pose: rig.now, stack: &stack, dungeon: &shown.dungeon },
        &mut draft.0,
        error,
    );
    builder.proposed = editor.proposal.as_ref().map(|proposal| proposal.recipe.clone());
    if editor.is_waiting() || !editor.orders.is_empty() {
        redraw.request();
    }
}
