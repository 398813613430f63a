//! The props that there are, and the floor that each takes.

use glam::DVec2;
use serde::Deserialize;

use crate::stages::sketch::COLUMN_RADIUS;
use crate::theme::{CLUTTER, Ceiling, Ribs, ThemeId};

/// How a prop meets whoever walks by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bulk {
    /// It may lie in a lane.
    Flat,
    /// One steps over it.
    Low,
    Solid,
    /// Solid, and high enough to reach a torch.
    Tall,
    /// It hangs on a wall.
    Hung,
}

macro_rules! kinds {
    ($($kind:ident $name:literal $bulk:ident [$x:expr, $z:expr] + $radius:expr;)*) => {
        #[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, Hash)]
        pub(crate) enum PropKind {
            $(#[serde(rename = $name)] $kind,)*
        }

        impl PropKind {
            pub const ALL: &[Self] = &[$(Self::$kind,)*];

            pub fn name(self) -> &'static str {
                const NAMES: &[&str] = &[$($name,)*];
                NAMES[self as usize]
            }

            pub(super) fn bulk(self) -> Bulk {
                const BULKS: &[Bulk] = &[$(Bulk::$bulk,)*];
                BULKS[self as usize]
            }

            /// Half the width and depth of a box, and how far the footprint reaches beyond that.
            pub fn footprint(self) -> (DVec2, f64) {
                const FOOTPRINTS: &[(DVec2, f64)] = &[$((DVec2::new($x, $z), $radius),)*];
                FOOTPRINTS[self as usize]
            }
        }
    };
}

kinds! {
    Altar "altar" Tall [1.4, 0.95] + 0.0;
    Anvil "anvil" Solid [0.0, 0.0] + 0.45;
    Banner "banner" Hung [0.46, 0.05] + 0.0;
    Barrel "barrel" Solid [0.0, 0.0] + 0.36;
    Bed "bed" Solid [0.5, 1.0] + 0.0;
    Bedroll "bedroll" Low [0.38, 0.9] + 0.0;
    Bones "bones" Low [0.0, 0.0] + 0.52;
    Boulder "boulder" Solid [0.0, 0.0] + 0.75;
    Brazier "brazier" Tall [0.0, 0.0] + 0.4;
    Cage "cage" Tall [0.6, 0.6] + 0.0;
    Campfire "campfire" Solid [0.0, 0.0] + 0.68;
    Candles "candles" Tall [0.0, 0.0] + 0.28;
    Carpet "carpet" Flat [3.2, 1.7] + 0.0;
    Cart "cart" Solid [1.3, 0.52] + 0.0;
    Cask "cask" Solid [0.55, 0.72] + 0.0;
    Chest "chest" Solid [0.47, 0.32] + 0.0;
    Coins "coins" Flat [0.0, 0.0] + 0.4;
    Column "column" Tall [0.0, 0.0] + COLUMN_RADIUS;
    Crate "crate" Solid [0.36, 0.36] + 0.0;
    Crates "crates" Solid [0.78, 0.44] + 0.0;
    Crystals "crystals" Solid [0.0, 0.0] + 0.5;
    Desk "desk" Solid [0.75, 0.65] + 0.0;
    Mushrooms "mushrooms" Low [0.0, 0.0] + 0.52;
    Pew "pew" Solid [0.95, 0.27] + 0.0;
    Pond "pond" Solid [0.0, 0.0] + 1.55;
    Pool "pool" Solid [0.0, 0.0] + 1.3;
    Post "post" Tall [0.0, 0.0] + 0.4;
    Rack "rack" Tall [0.8, 0.24] + 0.0;
    RockColumn "rock_column" Tall [0.0, 0.0] + 0.9;
    RoundRug "round_rug" Flat [0.0, 0.0] + 1.4;
    Rubble "rubble" Low [0.0, 0.0] + 0.58;
    Rug "rug" Flat [1.7, 1.05] + 0.0;
    Sacks "sacks" Solid [0.0, 0.0] + 0.52;
    Sarcophagus "sarcophagus" Solid [0.5, 1.08] + 0.0;
    Shelves "shelves" Tall [0.78, 0.21] + 0.0;
    Skulls "skulls" Solid [0.6, 0.3] + 0.0;
    Stalagmite "stalagmite" Tall [0.0, 0.0] + 0.58;
    Statue "statue" Tall [0.42, 0.42] + 0.0;
    Table "table" Solid [1.1, 0.88] + 0.0;
    Throne "throne" Tall [1.4, 1.05] + 0.0;
    Urn "urn" Solid [0.0, 0.0] + 0.29;
    Well "well" Tall [0.0, 0.0] + 0.95;
}

impl PropKind {
    pub fn blocks(self) -> bool {
        matches!(self.bulk(), Bulk::Solid | Bulk::Tall)
    }

    pub(super) fn clutter(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.name() == name && CLUTTER.contains(&name))
    }

    /// Half its whole width and depth.
    pub(super) fn half(self) -> DVec2 {
        let (half, radius) = self.footprint();
        half + radius
    }

    pub(super) fn is_round(self) -> bool {
        self.footprint().0 == DVec2::ZERO
    }
}

/// How a theme's spaces came to be.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Make {
    Built,
    Dug,
    Natural,
}

impl Make {
    pub fn of(theme: ThemeId) -> Self {
        let architecture = &theme.get().architecture;
        match (architecture.ribs, architecture.room_ceiling) {
            (Ribs::Timber, _) => Self::Dug,
            (Ribs::None, Ceiling::Rough) => Self::Natural,
            _ => Self::Built,
        }
    }

    /// What holds up its ceilings.
    pub fn pillar(self) -> PropKind {
        match self {
            Self::Built => PropKind::Column,
            Self::Dug => PropKind::Post,
            Self::Natural => PropKind::RockColumn,
        }
    }
}
