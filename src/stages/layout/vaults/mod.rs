//! Rooms from a dictionary of shapes, joined by corridors that find their way through the rock.

mod rock;

mod place;

mod dig;
mod pieces;
mod links;
mod themes;
mod stretches;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::IVec2;

use self::dig::Digger;
use self::links::LINKINGS;
use self::place::{MARGIN, Vault};
use self::rock::{Extent, Rock};
use self::themes::Themes;
use super::shapes::{Dictionary, LevelShare, SetPiece};
use super::{Draw, Layout, Size, boxes};
use crate::base::params::{self, Conflict, Group, Note, parameters};
use crate::base::seed::Seed;
use crate::base::tiles::{Rect, TileMap, Tiles};
use crate::base::words::titled;
use crate::stages::sketch::{Dice, Label, Sketch, SpaceKind};
use crate::theme::{self, Family};

pub(super) const LAYOUT: Layout = Layout {
    name: "vaults",
    help: "Shaped rooms in several themes, joined by corridors that snake through the rock",
    theme: "crypt",
    tiled: true,
    params: Vaults::PARAMS,
    read: |values, scope| {
        Arc::new(VaultsLevel {
            vaults: Vaults::read(values, scope),
            share: LevelShare::of(values, scope, SHAPES),
        })
    },
};

pub(super) const SHAPES: &str = "vaults.shapes";

parameters! {
    pub(crate) struct Vaults in "vaults" {
        /// Size of the map from west to east.
        width as "Map west to east": i32 = 80, Whole(16, 1000, "tiles");
        /// Size of the map from north to south.
        height as "Map north to south": i32 = 50, Whole(16, 1000, "tiles");
        /// How many rooms to place, if they fit.
        rooms as "Rooms on each level": u32 = 13, Whole(1, 10_000, "rooms");
        /// The usual length of a room. Shapes of the nearest size class are drawn most often.
        room_size as "Usual room length": i32 = 9, Whole(4, 16, "tiles");
        /// Whether shapes are also used in reflection.
        mirror as "Mirror room shapes": bool = true, Switch;
        /// Chance that two shapes overlap into one room.
        merge_chance as "Merged rooms": f64 = 0.2, Real(0.0, 1.0, "chance");
        /// How much of the rock is hard. Rooms and corridors avoid it.
        hard_rock as "Hard rock": f64 = 0.45, Real(0.0, 1.0, "of the rock");
        /// High gives small pockets of hard rock, which make corridors snake. Low gives large masses.
        granularity as "Pockets of hard rock": f64 = 14.0, Real(2.0, 40.0, "per 100 tiles");
        /// What it costs a corridor to go through hard rock. At 1 it goes straight through.
        hard_cost as "Avoid hard rock": f64 = 6.0, Real(1.0, 30.0, "× soft rock");
        /// Whether each room is joined to the next in order of nearness, to the first or to the last.
        linking as "Corridors lead to": String = LINKINGS[0].to_owned(), Choice(&LINKINGS);
        /// Chance that a room gets one more corridor to a room near it, if that can keep clear of the others.
        loops as "Loops": f64 = 0.35, Real(0.0, 1.0, "chance");
        /// The themes that rooms take. Each has its own shapes and its own part of the map.
        themes as "Themes of the rooms": Vec<String> = ["castle", "crypt", "mine", "cavern"].map(String::from).to_vec(), Choices(&theme::NAMES);
        /// A folder of your own room shapes in .txt files. Those with a count are set pieces, and join the shipped ones. Others replace them.
        shapes as "Your room shapes": params::Folder = params::Folder::default(), Folder;
    }
}

struct VaultsLevel {
    vaults: Vaults,
    share: LevelShare,
}

/// The map on bare tiles.
pub(crate) struct VaultMap {
    pub tiles: Tiles,
    /// The rooms, from the entrance on, and then the kinds of corridor.
    pub labels: Vec<Label>,
    /// The box of tiles around the floor of each room.
    pub rooms: Vec<Extent>,
    pub notes: Vec<Note>,
    rock: Rock,
    vaults: Vec<Vault>,
    /// Why it lacks a set piece that is due.
    refusal: Option<String>,
}

/// Those of a level that have no theme, or one that is in use.
fn pieces<'a>(
    shapes: &'a Dictionary,
    themes: &Themes,
    share: LevelShare,
    seed: Option<Seed>,
) -> Vec<SetPiece<'a>> {
    let mut pieces = shapes.pieces(share, seed);
    pieces.retain(|piece| piece.theme.is_none_or(|theme| themes.chosen.contains(&theme)));
    pieces
}

impl Vaults {
    /// Reads the shapes and arranges the themes, and makes sure that the map holds a room of each.
    fn prepare(&self, share: LevelShare) -> Result<(Dictionary, Themes), Conflict> {
        let (shapes, themes) = (Dictionary::read(&self.shapes, SHAPES)?, Themes::arrange(&self.themes)?);
        shapes.own().try_for_each(pieces::check_exits)?;
        self.admit(&pieces(&shapes, &themes, share, None))?;
        for &theme in &themes.chosen {
            let sides = shapes.of(theme).into_iter().map(|entry| entry.shape.size.max_element());
            let least = sides.min().unwrap_or_default() + MARGIN;
            for (param, given) in [("vaults.width", self.width), ("vaults.height", self.height)] {
                if given < least {
                    let problem = format!(
                        "{param} = {given} leaves no space for the smallest {} shape in vaults.shapes",
                        theme.name()
                    );
                    return Err(Conflict::new(problem).or_set(param, least));
                }
            }
        }
        Ok((shapes, themes))
    }

    /// Fails just where [`Draw::check`] does.
    fn map(&self, seed: Seed, dice: Dice, share: LevelShare) -> Result<VaultMap, Conflict> {
        let (shapes, themes) = self.prepare(share)?;
        let size = IVec2::new(self.width, self.height);
        let rock = Rock::new(size, self.hard_rock, self.granularity / 100.0, seed.child("vaults.rock"));
        let pieces = pieces(&shapes, &themes, share, Some(seed.child("vaults.counts")));
        let (plots, rooms, homeless) =
            self.set_out(&pieces, &themes.chosen, &rock, seed.child("vaults.pieces"));
        let refusal = homeless.map(|name| format!("the set piece {name:?} finds no place beside the {} before it; enlarge vaults.width or vaults.height", rooms.len()));
        let rooms = self.order(self.place(&shapes, &themes.chosen, (plots, rooms), seed));
        let blank = Tiles::new(self.width, self.height);
        let mut digger = Digger::new(blank, &rock, &rooms, self.hard_cost, seed.child("vaults.grain"));
        self.link(&rooms, &mut digger, seed, dice);

        let Digger { mut tiles, dug, .. } = digger;
        for (at, stretch) in dug.iter().zip(stretches::of(&tiles, &dug, &rooms, &themes, &rock)) {
            let label = rooms.len() + 2 * stretch.place as usize + usize::from(stretch.hewn);
            tiles.set(at.x, at.y, tiles.cell(at.x, at.y), label);
        }
        for (label, room) in rooms.iter().enumerate() {
            room.shape
                .tiles()
                .for_each(|(at, cell)| tiles.set(room.corner.x + at.x, room.corner.y + at.y, cell, label));
        }
        Ok(VaultMap {
            tiles,
            labels: labels(&rooms, &themes),
            rooms: rooms.iter().map(Vault::floor).collect(),
            notes: self.notes(rooms.len(), &shapes, &themes),
            refusal,
            vaults: rooms,
            rock,
        })
    }

    fn notes(&self, placed: usize, shapes: &Dictionary, themes: &Themes) -> Vec<Note> {
        let crowded = (placed < self.rooms as usize).then(|| Note {
            param: "vaults.rooms",
            text: format!(
                "only {placed} of {} rooms fit; enlarge the map or lower the room size",
                self.rooms
            ),
        });
        let unused =
            shapes.named_themes().into_iter().filter(|theme| !themes.chosen.contains(theme)).map(|theme| {
                Note {
                    param: "vaults.shapes",
                    text: format!("{0}.txt is not used, because vaults.themes has no {0}", theme.name()),
                }
            });
        crowded.into_iter().chain(unused).collect()
    }
}

/// An adjective of its own tells a room from others of its shipped shape, since a number would depend on those.
/// Any other room is numbered from the second of its name on.
fn tell_apart(labels: &mut [Label], dice: Dice) {
    for label in labels.iter_mut().filter(|label| label.takes_adjective) {
        label.takes_adjective = dice == Dice::ByUid;
        label.name = label.name.take().map(|name| if label.takes_adjective { titled(&name) } else { name });
    }
    let mut rooms = Vec::from_iter(
        labels
            .iter_mut()
            .filter(|label| !label.takes_adjective)
            .filter_map(|label| Some((label.uid?, label.name.as_mut()?))),
    );
    dice.line_up(&mut rooms, |room| room.0);
    let mut counts = BTreeMap::new();
    for (_, name) in rooms {
        let count = *counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
        if count > 1 {
            *name = format!("{name} {count}");
        }
    }
}

/// Rooms are named after their shapes.
fn labels(rooms: &[Vault], themes: &Themes) -> Vec<Label> {
    let themed = |kind, theme: Family| Label { theme: Some(theme.name().to_owned()), ..Label::new(kind) };
    let rooms = rooms.iter().map(|room| room.label.clone());
    let corridors = themes.row.iter().map(|&theme| themed(SpaceKind::Corridor, theme));
    rooms.chain(corridors.flat_map(|plain| [plain.clone(), plain.tagged("hewn")])).collect()
}

impl Draw for VaultsLevel {
    fn check(&self) -> Result<(), Conflict> {
        self.vaults.prepare(self.share).map(drop)
    }

    fn size(&self, cell: f64) -> Size {
        let vaults = &self.vaults;
        let map = Size::of_map(&["vaults.width", "vaults.height"], [vaults.width, vaults.height], cell);
        let side = f64::from(vaults.room_size) + 2.0;
        let rooms = boxes::that_fit(vaults.rooms.into(), [side; 2], map.tiles);
        Size { counts: &["vaults.rooms"], ..map }.with_rooms(rooms, [side * cell; 2]).with_corridors(
            boxes::corridors(rooms, side / 2.0, map.tiles) * (1.5 + vaults.loops) * cell,
            cell,
        )
    }

    fn surroundings(&self) -> Vec<i64> {
        vec![self.share.index as i64, self.share.levels as i64]
    }

    fn sketch(&self, seed: Seed, cell: i32, dice: Dice) -> Sketch {
        let mut map = self.vaults.map(seed, dice, self.share).expect("the parameters were checked");
        tell_apart(&mut map.labels, dice);
        Sketch {
            marks: map.rock.marks(cell),
            notes: map.notes,
            refusal: map.refusal,
            remarks: map
                .vaults
                .iter()
                .flat_map(|room| room.shape.remarks(|at| room.corner + at, cell))
                .collect(),
            ..Sketch::from_tiles(&map.tiles, &map.labels, 0, cell)
        }
    }

    fn tile_map(&self, seed: Seed, dice: Dice) -> Option<TileMap> {
        let map = self.vaults.map(seed, dice, self.share).ok()?;
        let rect =
            |Extent { min, max }: &Extent| Rect::new(min.x, min.y, max.x - min.x + 1, max.y - min.y + 1);
        Some(TileMap::from_tiles(&map.tiles, &map.rooms.iter().map(rect).collect::<Vec<_>>()))
    }
}
