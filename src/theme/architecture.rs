//! The shapes that a theme gives its spaces. None of them changes a floor plan.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Architecture {
    pub corridor_ceiling: Ceiling,
    pub room_ceiling: Ceiling,
    /// How uneven the walls are, from 0 to 1.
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
