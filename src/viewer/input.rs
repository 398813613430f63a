//! Turns the mouse and keys over the 3D view into an [`Intent`].
//!
//! The pointer comes through egui, so a drag belongs to whatever it began on and the panel never
//! moves the camera. Keys come by their place on the keyboard, so WASD works in any layout.

use bevy::prelude::*;
use bevy_egui::egui::{self, PointerButton};

/// What the user asked of the camera in the last frame. Drags are in heights of the view.
#[derive(Resource, Default)]
pub(super) struct Intent {
    pub orbit: Vec2,
    pub pan: Vec2,
    pub look: Vec2,
    /// In notches.
    pub wheel: f32,
    /// Right, up and back, each from -1 to 1.
    pub travel: Vec3,
    pub fast: bool,
    /// Left and up, each from -1 to 1.
    pub turn: Vec2,
    /// Tries the doors and walls within reach.
    pub tries: bool,
    /// A place in the window.
    pub click: Option<Vec2>,
    pub jump: Option<Jump>,
}

#[derive(Clone, Copy)]
pub(super) enum Jump {
    Overview,
    /// The overview of the dungeon that is being built, once it is there.
    NextOverview,
    Start,
    Walk,
    Tour,
    /// A place on the paper map of a level.
    To {
        level: usize,
        at: glam::DVec2,
    },
}

impl Intent {
    /// `zoom` is how many of the window's points make one of egui's.
    pub fn read_pointer(&mut self, view: &egui::Response, zoom: f32) {
        self.click =
            view.interact_pointer_pos().filter(|_| view.clicked()).map(|at| Vec2::new(at.x, at.y) * zoom);
        let drag = Vec2::new(view.drag_delta().x, view.drag_delta().y) / view.rect.height().max(1.0);
        let shift = view.ctx.input(|input| input.modifiers.shift);
        if view.dragged_by(PointerButton::Secondary) {
            self.look += drag;
        } else if view.dragged_by(PointerButton::Middle) || shift {
            self.pan += drag;
        } else {
            self.orbit += drag;
        }
        if view.hovered() {
            let notches = |event: &egui::Event| match event {
                egui::Event::MouseWheel { unit: egui::MouseWheelUnit::Point, delta, .. } => delta.y / 50.0,
                egui::Event::MouseWheel { delta, .. } => delta.y,
                _ => 0.0,
            };
            self.wheel += view.ctx.input(|input| input.events.iter().map(notches).sum::<f32>());
        }
    }

    pub fn read_keys(&mut self, keys: &ButtonInput<KeyCode>) {
        use KeyCode::*;
        let commands = [ControlLeft, ControlRight, SuperLeft, SuperRight];
        if keys.any_pressed(commands) || keys.any_just_released(commands) {
            return;
        }
        // A tap can begin and end within one slow frame.
        let down = |key| f32::from(keys.pressed(key) || keys.just_pressed(key));
        self.travel = Vec3::new(down(KeyD) - down(KeyA), down(KeyE) - down(KeyQ), down(KeyS) - down(KeyW));
        self.turn = Vec2::new(down(ArrowLeft) - down(ArrowRight), down(ArrowUp) - down(ArrowDown));
        self.tries = down(Space) > 0.0;
        self.fast = keys.any_pressed([ShiftLeft, ShiftRight]);
        for (key, jump) in
            [(KeyF, Jump::Overview), (KeyG, Jump::Start), (KeyV, Jump::Walk), (KeyT, Jump::Tour)]
        {
            if keys.just_pressed(key) {
                self.jump = Some(jump);
            }
        }
    }
}
