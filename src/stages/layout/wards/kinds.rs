//! The kinds of room and corridor that plans are made of. `assets/plans.toml` explains their keys.

use serde::{Deserialize, Deserializer};

use crate::base::files::typed::checked;
use crate::stages::sketch::PURPOSES;

/// In tiles. A grand room is 2 more, which one patch of a tile map still covers.
const LARGEST: i32 = 13;

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(super) enum Contour {
    #[default]
    Box,
    Round,
    Octagon,
    Cross,
    Apse,
    Niches,
    Ring,
    Cave,
}

/// What a way through a wall is like.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(super) enum Threshold {
    #[default]
    Plain,
    Arch,
    Bars,
    Steps,
    Open,
    Wide,
    /// A chain gives it with `~`.
    #[serde(skip)]
    Secret,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(super) enum Interior {
    Colonnade,
    Forest,
    Peristyle,
    Pool,
    Well,
}

/// One of the [`PURPOSES`], unless the name is to tell.
type PlannedPurpose = Option<&'static str>;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct RoomKind {
    /// Its key, unless it has one.
    pub name: String,
    #[serde(deserialize_with = "purpose")]
    pub purpose: PlannedPurpose,
    /// Empty if it only stands in a ring.
    #[serde(deserialize_with = "sizes")]
    pub width: Vec<i32>,
    #[serde(deserialize_with = "sizes")]
    pub depth: Vec<i32>,
    pub shape: Contour,
    pub door: Threshold,
    pub inside: Option<Interior>,
    pub private: bool,
    pub grand: bool,
}

/// One value, or a list of them.
#[derive(Deserialize)]
#[serde(untagged)]
pub(super) enum Several<T> {
    One(T),
    List(Vec<T>),
}

impl<T> Several<T> {
    pub fn into_list(self) -> Vec<T> {
        match self {
            Self::One(one) => vec![one],
            Self::List(list) => list,
        }
    }
}

fn sizes<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<i32>, D::Error> {
    let is_allowed =
        |sizes: &Vec<i32>| !sizes.is_empty() && sizes.iter().all(|size| (1..=LARGEST).contains(size));
    let allowed = format_args!("a list of whole numbers from 1 to {LARGEST}, such as [3, 5]");
    checked(from, allowed, |sizes: Several<i32>| Some(sizes.into_list()).filter(is_allowed))
}

fn purpose<'de, D: Deserializer<'de>>(from: D) -> Result<PlannedPurpose, D::Error> {
    let known =
        |name: String| PURPOSES.iter().find(|known| **known == name).map(|known| Some(known.as_str()));
    checked(from, format_args!("one of {}", PURPOSES.join(", ")), known)
}

impl RoomKind {
    /// Whether it is one at any of its sizes, and not a corridor.
    pub fn is_room(&self) -> bool {
        !self.width.contains(&1) && self.shape != Contour::Ring
    }

    /// Why its sizes do not suit its shape, if they do not.
    pub fn misfit(&self) -> Option<&'static str> {
        let are_odd = |sizes: &[i32]| sizes.iter().all(|size| size % 2 == 1 && *size >= 3);
        let (widest, shallowest) =
            (self.width.iter().max().unwrap_or(&0), self.depth.iter().min().unwrap_or(&LARGEST));
        match self.shape {
            Contour::Box => None,
            _ if !are_odd(&self.width) => {
                Some("any shape but box needs odd widths from 3, so that it has a middle")
            }
            Contour::Round | Contour::Ring if !self.depth.is_empty() => {
                Some("it is as deep as it is wide; leave its depth out")
            }
            Contour::Niches | Contour::Cave if !are_odd(&self.depth) => {
                Some("niches and caves need odd depths from 3")
            }
            Contour::Apse if shallowest * 2 <= *widest => {
                Some("an apse has to be deeper than half its width")
            }
            _ => (*shallowest < 3).then_some("any shape but box needs depths from 3"),
        }
    }
}
