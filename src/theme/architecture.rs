//! The shapes that a theme gives its spaces. None of them changes a floor plan.

use serde::Deserialize;

use super::allowed;

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Architecture {
    pub corridor_ceiling: Ceiling,
    pub room_ceiling: Ceiling,
    /// How uneven the walls are, from 0 to 1.
    #[serde(deserialize_with = "allowed::share")]
    pub roughness: f64,
    pub ribs: Ribs,
    pub skirting: bool,
    /// Whether water stands on the floors.
    pub flooded: bool,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Ceiling {
    Flat,
    /// Barrel vaults over long spaces, and domes over round ones.
    Vaulted,
    /// Uneven rock.
    Rough,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Ribs {
    None,
    /// Pilasters and arches.
    Stone,
    /// Posts and beams.
    Timber,
}

/// How a theme's spaces came to be.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Make {
    Built,
    Dug,
    Natural,
}

impl Architecture {
    pub fn make(&self) -> Make {
        match (self.ribs, self.room_ceiling) {
            (Ribs::Timber, _) => Make::Dug,
            (Ribs::None, Ceiling::Rough) => Make::Natural,
            _ => Make::Built,
        }
    }
}
