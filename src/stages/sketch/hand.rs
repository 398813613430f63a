//! What hand edits leave on a space, for the stages that come after them.

use super::uid::Uid;
use crate::base::geom::Point;

/// An edit that was not made, by its place in the recipe, and why.
pub(crate) type Lapse = (usize, String);

/// The most common of those reasons.
pub(crate) const GONE: &str = "its target is not in this dungeon";

/// The claim to the exit of the room that has it without any edit, and that of a pinned one that had it. To the
/// last, an edit that chooses a room adds its own place.
pub(crate) const CLAIMS: [usize; 3] = [1, 2, 3];

/// Numbers are places of edits in the recipe.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Handwork {
    pub name: Option<String>,
    pub purpose: Option<&'static str>,
    pub theme: Option<String>,
    /// Set if its note was typed: the one that it had before, which still tells its purpose.
    pub first_note: Option<Option<String>>,
    /// The room with the strongest of the [`CLAIMS`] has the exit.
    pub exit_claim: usize,
    /// Whether it has the start and the exit without any edit. No other entrance may claim the exit.
    pub has_both_ends: bool,
    /// A door of each lock whose key lies in it.
    pub keys: Vec<(usize, Uid)>,
    /// How high its floor is to be, in millimetres. Without an edit to answer to, it takes what it can get.
    pub floor: Option<(Option<usize>, i32)>,
    /// Whether an edit has made it.
    pub is_dug: bool,
    /// Whether it comes from a pin, with all its floors.
    pub is_sculpted: bool,
    /// Where its lanes meet, from the corner of its box.
    pub centre: Option<Point>,
    /// How often its contents have been rolled again.
    pub rolls: usize,
    pub touches: Vec<(usize, Touch)>,
}

pub(super) static UNTOUCHED: Handwork = Handwork {
    name: None,
    purpose: None,
    theme: None,
    first_note: None,
    exit_claim: 0,
    has_both_ends: false,
    keys: Vec::new(),
    floor: None,
    is_dug: false,
    is_sculpted: false,
    centre: None,
    rolls: 0,
    touches: Vec::new(),
};

/// A change to the props, torches and markers of a space. A number counts among those of one name, from 1.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Touch {
    Put(Belonging),
    Shift {
        thing: String,
        number: u32,
        by: Point,
        turn: f64,
    },
    Take {
        thing: String,
        number: u32,
    },
    /// All that a pinned room holds, from the corner of its box, as long as that box has this size.
    Restock {
        size: Point,
        things: Vec<Belonging>,
    },
}

/// A prop, a torch, a monster, a treasure or a trap.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Belonging {
    pub thing: String,
    pub at: Point,
    /// Clockwise on the map, in degrees. At 0 a prop faces south.
    pub turn: f64,
    pub rank: Option<u32>,
    /// The kind of a trap, or else a marker's note.
    pub text: String,
}
