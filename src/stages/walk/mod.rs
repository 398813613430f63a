//! Getting about: the graph of walkable places, routes through it, and a body that walks.

mod detour;
mod funnel;
mod graph;
#[cfg(any(test, feature = "viewer"))]
mod body;
mod part;
mod parts;
mod footways;
mod reach;

#[cfg(any(test, feature = "viewer"))]
pub(crate) use self::body::{Body, RADIUS};
pub(crate) use self::detour::{Blocker, avoid};
pub(crate) use self::footways::Footways;
pub(crate) use self::graph::{Graph, Spot, Waypoint};
pub(crate) use self::parts::Parts;
pub(crate) use self::reach::Reach;
