//! The numbers that tell what a dungeon is like, and wishes for them.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

use super::Dungeon;
use super::way::legs;
use crate::base::error::{Error, Result, nearest};
use crate::base::geom::Bounds;
use crate::base::params::trimmed;
use crate::base::tiles::Sets;
use crate::stages::furnish::Contents;
use crate::stages::plan::Plan;
use crate::stages::sketch::DoorKind;
use crate::stages::walk::Graph;

/// Something that can be counted or measured in a dungeon, over all its levels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Figure {
    /// Its rooms.
    Rooms,
    /// Its locks, each of which may have several doors.
    Locks,
    /// Its secret doors.
    SecretDoors,
    /// The independent ways round, with every door open. One round a column or down a pit is none.
    Loops,
    /// The rooms with one opening, but for the entrance and the exit.
    DeadEnds,
    /// The rooms on the shortest way to the exit, with the entrance and the exit.
    Depth,
    /// The metres that it takes to finish, with the keys.
    Walk,
    /// The metres from west to east.
    Width,
    /// The metres from north to south.
    Height,
}

/// The last stage that a figure needs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    Sketches,
    Plan,
    Doors,
    Markers,
}

impl Figure {
    /// In the order in which they are listed.
    pub const ALL: [Self; 9] = [
        Self::Rooms,
        Self::Locks,
        Self::SecretDoors,
        Self::Loops,
        Self::DeadEnds,
        Self::Depth,
        Self::Walk,
        Self::Width,
        Self::Height,
    ];

    /// The name that wishes and exports give it, such as `secret_doors`.
    pub fn name(self) -> &'static str {
        ["rooms", "locks", "secret_doors", "loops", "dead_ends", "depth", "walk", "width", "height"]
            [self as usize]
    }

    pub(super) fn need(self) -> Need {
        match self {
            Self::Rooms => Need::Sketches,
            Self::Loops | Self::Width | Self::Height => Need::Plan,
            Self::Locks | Self::SecretDoors | Self::DeadEnds | Self::Depth => Need::Doors,
            Self::Walk => Need::Markers,
        }
    }

    /// It is 0 if it [needs](Self::need) contents, and has none.
    pub(super) fn of(self, plan: &Plan, contents: Option<&Contents>) -> u32 {
        let size = || {
            let Bounds { min, max } = Bounds::of(plan.levels.iter().flat_map(|level| level.bounds.outline()));
            (max.metres() - min.metres()).round()
        };
        let count = match (self, contents) {
            (Self::Rooms, _) => plan.rooms().count(),
            (Self::Loops, _) => loops(plan),
            (Self::Width, _) => size().x as usize,
            (Self::Height, _) => size().y as usize,
            (_, None) => 0,
            (Self::Locks, Some(contents)) => {
                contents.doors.iter().filter_map(|door| Some(door.lock? + 1)).max().unwrap_or(0)
            }
            (Self::SecretDoors, Some(contents)) => {
                contents.doors.iter().filter(|door| door.kind == DoorKind::Secret).count()
            }
            (Self::DeadEnds, Some(contents)) => {
                let exit = plan.sectors[contents.exit.sector].space;
                plan.rooms().filter(|&room| room != exit && plan.is_dead_end(room)).count()
            }
            (Self::Depth, Some(contents)) => contents.route.len(),
            (Self::Walk, Some(contents)) => walk(plan, contents).round() as usize,
        };
        count as u32
    }
}

fn loops(plan: &Plan) -> usize {
    let (mut joined, mut loops) = (Sets::new(plan.spaces.len()), 0);
    for (space, own) in plan.spaces.iter().enumerate() {
        loops += if own.is_room() { 0 } else { own.rings.len().saturating_sub(1) };
        for other in plan.openings(space).into_iter().map(|opening| opening.to).filter(|&other| other > space)
        {
            loops += usize::from(joined.find(space) == joined.find(other));
            joined.join(space, other);
        }
    }
    loops
}

/// In metres. It takes no notice of props, so that `look.props` does not change it.
fn walk(plan: &Plan, contents: &Contents) -> f64 {
    let graph = Graph::new(plan);
    let paths =
        legs(plan, contents, &graph).into_iter().map(|(spots, nodes)| graph.path(plan, spots, &nodes));
    paths.map(|path| path.windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f64>()).sum()
}

/// Every [`Figure`] of one dungeon.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Figures(pub(super) [u32; Figure::ALL.len()]);

impl Figures {
    /// One of them. Lengths are whole metres.
    pub fn get(&self, figure: Figure) -> u32 {
        self.0[figure as usize]
    }
}

/// A map from their names.
impl Serialize for Figures {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(Figure::ALL.map(|figure| (figure.name(), self.get(figure))))
    }
}

impl Dungeon {
    /// Counts and measures it.
    pub fn figures(&self) -> Figures {
        Figures(Figure::ALL.map(|figure| figure.of(&self.plan, Some(&self.contents))))
    }
}

/// A range for one [`Figure`], with both ends: `rooms=20-25`, `locks=2`, `secret_doors=1-` or `walk=-300`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wish {
    figure: Figure,
    least: Option<f64>,
    most: Option<f64>,
}

impl Wish {
    /// Reads any number of them, which commas or spaces part.
    pub fn parse_all(text: &str) -> Result<Vec<Self>> {
        let (mut wishes, mut rest) = (Vec::new(), text);
        let is_gap = |sign: char| sign.is_whitespace() || ",;".contains(sign);
        while !rest.trim_matches(is_gap).is_empty() {
            let value = rest.find('=').unwrap_or(rest.len());
            let next = rest[value..]
                .char_indices()
                .zip(rest[value..].chars().skip(1))
                .find(|&((_, sign), next)| is_gap(sign) && next.is_alphabetic());
            let (wish, others) = rest.split_at(next.map_or(rest.len(), |((at, _), _)| value + at));
            wishes.push(wish.trim_matches(is_gap).parse()?);
            rest = others;
        }
        Ok(wishes)
    }

    /// What it is about.
    pub fn figure(&self) -> Figure {
        self.figure
    }

    /// Whether it is granted.
    pub fn holds(&self, figures: &Figures) -> bool {
        let value = f64::from(figures.get(self.figure));
        self.least.is_none_or(|least| least <= value) && self.most.is_none_or(|most| value <= most)
    }
}

impl FromStr for Wish {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let refuse = |cause: &str| Error::input(format_args!("the wish {:?} {cause}", format!("{text:.60}")));
        let (name, range) =
            text.split_once('=').ok_or_else(|| refuse("has no value; write it as in rooms=20-25"))?;
        let (name, names) =
            (trimmed(name).to_lowercase().replace(['-', ' '], "_"), Figure::ALL.map(Figure::name));
        let figure = Figure::ALL.into_iter().find(|figure| figure.name() == name).ok_or_else(|| {
            refuse(&format!(
                "names no figure; the nearest is {}, of {}",
                nearest(&name, names).unwrap_or_default(),
                names.join(", ")
            ))
        })?;
        let (least, most) = range.split_once(['-', '–']).unwrap_or((range, range));
        let end = |text: &str| match trimmed(text) {
            "" => Some(None),
            text => text.parse().ok().filter(|end: &f64| end.is_finite() && *end >= 0.0).map(Some),
        };
        match (end(least), end(most)) {
            (Some(Some(least)), Some(Some(most))) if least > most => Err(refuse("has its higher end first")),
            (Some(least), Some(most)) if least.or(most).is_some() => Ok(Self { figure, least, most }),
            _ => Err(refuse(
                "has no range; write 3 for just that, 2-5 with both ends, 2- for at least, or -5 for at most",
            )),
        }
    }
}

impl fmt::Display for Wish {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [least, most] =
            [self.least, self.most].map(|end| end.map_or(String::new(), |end| end.to_string()));
        if least == most {
            write!(f, "{}={least}", self.figure.name())
        } else {
            write!(f, "{}={least}-{most}", self.figure.name())
        }
    }
}
