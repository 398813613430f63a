//! Checks a finished dungeon's plan and meshes, trusting nothing about how they were made.

mod arc;
mod cladding;
mod doors;
mod leaves;
mod plan;
mod play;
mod props;
mod seams;
mod shell;
mod uids;
mod ways;

use std::fmt;

use glam::DVec2;

use crate::dungeon::Dungeon;
use crate::stages::sketch::SpaceKind;
use crate::theme::Make;
use crate::theme::texture::{MaterialId, Surface};

/// The least width and height of any route, in metres.
const ROUTE_WIDTH: f64 = 1.0;
const ROUTE_HEIGHT: f64 = 2.2;
/// In millimetres.
const HIGHEST_STEP: i32 = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    BadSector,
    Overlap,
    ThinWall,
    Unreachable,
    LowCeiling,
    HighStep,
    NarrowWay,
    OpenShell,
    BadTriangle,
    WrongVolume,
    DoorGap,
    NarrowDoor,
    LeafStrikes,
    LeafInTheWay,
    NoWayOn,
    KeyOutOfReach,
    LockBypassed,
    PitStrands,
    NeverOpens,
    ExitUnguarded,
    NoWayIn,
    NoClimax,
    PropFloats,
    PropInWall,
    PropsCollide,
    PropInSwing,
    PropInTheWay,
    PieceAstray,
    SharedUid,
    SharedName,
}

#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub flaw: Flaw,
    /// The id of a space, a door, a key, a pit or a prop.
    pub id: String,
    pub at: DVec2,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match self.flaw {
            Flaw::BadSector => "a piece of floor is not a convex polygon",
            Flaw::Overlap => "two spaces overlap",
            Flaw::ThinWall => "a wall has no rock behind it",
            Flaw::Unreachable => "it cannot be reached from the entrance",
            Flaw::LowCeiling => "a route is under 2.2 m high",
            Flaw::HighStep => "a step is over 0.2 m high, and no steps lead round it",
            Flaw::NarrowWay => "a way is under 1 m wide between its walls",
            Flaw::OpenShell => "the shell has a hole, a T-junction or a doubled face",
            Flaw::BadTriangle => "a triangle has no area, or faces against its normals",
            Flaw::WrongVolume => "the shell does not hold the floor and air that the plan has",
            Flaw::DoorGap => "a door does not span its passage",
            Flaw::NarrowDoor => "a door frame leaves under 1 m by 2.2 m",
            Flaw::LeafStrikes => "an open leaf cuts into rock, a column, another door or another level",
            Flaw::LeafInTheWay => "a leaf opens too little to leave 1 m by 2.2 m",
            Flaw::NoWayOn => "it cannot be reached without a secret door, a fall or a missing key",
            Flaw::KeyOutOfReach => "the key cannot be reached before its lock",
            Flaw::LockBypassed => "the lock can be walked around",
            Flaw::PitStrands => "whoever falls down it may be unable to finish",
            Flaw::NeverOpens => "the side that opens this one-way door cannot be reached",
            Flaw::ExitUnguarded => "the exit can be reached without the last key",
            Flaw::NoWayIn => "the entrance has no outer gate or stair",
            Flaw::NoClimax => {
                "the exit lacks the strongest monster, the best treasure or a quiet room before it"
            }
            Flaw::PieceAstray => "a piece of a kit is off its wall or its floor, or too near it",
            Flaw::SharedUid => "two things have this uid",
            Flaw::SharedName => "two rooms have this name",
            Flaw::PropFloats => "a prop neither stands on the floor nor hangs on a wall",
            Flaw::PropInWall => "a prop cuts into a wall or the ceiling",
            Flaw::PropsCollide => "two props cut into each other",
            Flaw::PropInSwing => "a prop is where a door swings",
            Flaw::PropInTheWay => {
                "a prop leaves under 1 m to an opening, a pit's ledge, a marker or the centre"
            }
        };
        write!(f, "{} at x {:.2}, z {:.2}: {what}", self.id, self.at.x, self.at.y)
    }
}

impl Dungeon {
    /// The material of a space's floor, if that may roll.
    pub(crate) fn rolling(&self, space: usize) -> Option<MaterialId> {
        let own = &self.plan.spaces[space];
        let may_roll = self.plan.levels[own.level].relief > 0.0
            && self.theme_of(space).architecture.make() == Make::Natural;
        (may_roll && !own.has_tag("hewn") && own.label.kind != SpaceKind::Stair)
            .then(|| MaterialId::of(self.contents.spaces[space].theme, Surface::Floor))
    }
    /// Everything that is wrong with it.
    pub(crate) fn audit(&self) -> Vec<Fault> {
        self.make_meshes();
        [
            plan::faults(self),
            ways::faults(self),
            shell::faults(self),
            doors::faults(self),
            leaves::faults(self),
            play::faults(self),
            arc::faults(self),
            props::faults(self),
            cladding::faults(self),
            uids::faults(self),
        ]
        .concat()
    }
}
