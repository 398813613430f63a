//! A place where a game puts something.

use crate::stages::walk::Spot;

/// What a marker stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MarkerKind {
    /// Something to fight.
    Monster,
    /// Something to take.
    Treasure,
    /// The key to one lock.
    Key,
    /// Where the dungeon ends.
    Exit,
    /// A trap in a room, in a corridor or on a door, or the lid of a pit.
    Trap,
}

impl MarkerKind {
    pub(crate) const ALL: [Self; 5] = [Self::Monster, Self::Treasure, Self::Trap, Self::Key, Self::Exit];
    /// The name that exports give it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Monster => "monster",
            Self::Treasure => "treasure",
            Self::Key => "key",
            Self::Exit => "exit",
            Self::Trap => "trap",
        }
    }
}

/// What a trap does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum TrapKind {
    /// It calls monsters.
    Alarm,
    /// A blade swings out of a wall.
    Blade,
    /// Darts fly from the walls.
    Darts,
    /// Flames rise from the floor.
    Fire,
    /// It lets out fumes.
    Gas,
    /// A lid gives way.
    Pit,
    /// Stones fall from the ceiling.
    Rockfall,
    /// Spikes spring from the floor.
    Spikes,
}

impl TrapKind {
    /// Those that need no hole.
    pub(super) const ROLLED: [Self; 7] =
        [Self::Alarm, Self::Blade, Self::Darts, Self::Fire, Self::Gas, Self::Rockfall, Self::Spikes];

    /// The name that exports give it.
    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// A sentence for the game master.
    pub(crate) fn text(self) -> &'static str {
        self.words().1
    }

    /// No two names have one initial, which is what a paper map shows.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Alarm => ("alarm", "A wire at ankle height runs to a row of bells."),
            Self::Blade => ("blade", "A groove runs across the ceiling, and a worn one across the floor."),
            Self::Darts => ("darts", "One slab sits loose, between two rows of small holes."),
            Self::Fire => ("fire", "The joints of the floor are black, and smell of oil."),
            Self::Gas => ("gas", "Dead moths lie in a ring around a brass vent."),
            Self::Pit => ("pit", "The floor here is a lid, and rings hollow."),
            Self::Rockfall => ("rockfall", "Grit trickles from a ceiling that one wedge holds up."),
            Self::Spikes => ("spikes", "The holes in this slab have rusty rims."),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct PlacedMarker {
    pub kind: MarkerKind,
    pub space: usize,
    /// Its place among those of its kind in its space, from 1.
    pub number: u32,
    /// That of a lid is on its pit, where nobody stands.
    pub spot: Spot,
    /// How strong a monster or how rich a treasure is, from 1 to 5.
    pub rank: Option<u32>,
    /// The lock that a key helps to open.
    pub lock: Option<usize>,
    /// A trap that a map drew has only its note.
    pub trap: Option<TrapKind>,
    /// What a map calls it.
    pub note: Option<String>,
}

impl PlacedMarker {
    pub fn new(kind: MarkerKind, space: usize, spot: Spot) -> Self {
        Self { kind, space, number: 0, spot, rank: None, lock: None, trap: None, note: None }
    }
}
