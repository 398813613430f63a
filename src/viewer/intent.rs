//! What the user asked of the camera in the last frame. The panel records it, and `camera/` acts on what `editing/` leaves of it.
//!
//! Places and drags count from the middle of the view, rightwards and up, in halves of its height.

use bevy::prelude::*;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Mode {
    #[default]
    Overview,
    Top,
    Fly,
    Walk,
    Tour,
}

impl Mode {
    pub fn is_overhead(self) -> bool {
        matches!(self, Self::Overview | Self::Top)
    }
}

/// How the levels are shown from above.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Layering {
    Together,
    /// Side by side.
    #[default]
    Apart,
    /// Counted from 0.
    One(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Jump {
    Mode(Mode),
    /// Fills the view with what is selected, or else with everything.
    Frame,
    /// Fills it with a space, which is not selected by that.
    FrameSpace(usize),
    Everything,
    /// The overview of the dungeon that is being built, once it is there.
    NextOverview,
    Entrance,
    /// Selects a space and goes there.
    Space(usize),
    /// To where one comes into a space.
    Into(usize),
    /// A place on the paper map of a level.
    To {
        level: usize,
        at: Vec2,
    },
    Layering(Layering),
}

#[derive(Resource, Default)]
pub(super) struct Intent {
    pub pointer: Vec2,
    /// Whether that is over the view, or drags from there.
    pub is_over_view: bool,
    /// Whether a drag is with the first button alone, and whether that is still down.
    pub is_plain_drag: bool,
    pub is_held: bool,
    /// Where a drag has just begun.
    pub grip: Option<Vec2>,
    pub look: Vec2,
    pub pan: Vec2,
    /// In notches.
    pub wheel: f32,
    /// Right, up and back, each from -1 to 1.
    pub travel: Vec3,
    pub fast: bool,
    /// Left and up, each from -1 to 1.
    pub turn: Vec2,
    /// Tries the doors and walls within reach.
    pub tries: bool,
    /// Stops the tour, or lets it go on.
    pub pauses: bool,
    /// How many metres along its way the tour is to be.
    pub seek: Option<f32>,
    pub click: Option<Vec2>,
    pub jump: Option<Jump>,
}

/// The shape of the view, and what lies over it.
#[derive(Resource, Clone, Debug, PartialEq)]
pub(super) struct ViewArea {
    /// Its width over its height.
    pub aspect: f32,
    pub covers: Vec<Rect>,
}

impl ViewArea {
    pub fn whole(&self) -> Rect {
        Rect::from_center_half_size(Vec2::ZERO, Vec2::new(self.aspect, 1.0))
    }
}
