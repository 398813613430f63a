//! The layout `map`, whose parameter holds the text of a map.

use std::path::Path;
use std::sync::Arc;

use super::plot::{WAYS, places};
use super::{Map, build, read};
use crate::base::error::Result;
use crate::base::params::{Bundle, Conflict, Group, Note, Scope, Value, Values, parameters};
use crate::base::seed::Seed;
use crate::base::tiles::TileMap;
use crate::stages::layout::{Draw, Layout, Size};
use crate::stages::sketch::{Dice, Levels};
use crate::stages::sketch::{Ground, Sketch, Topic};

pub(crate) const LAYOUT: Layout = Layout {
    name: "map",
    help: "A map from Watabou or donjon, or one that is typed as text",
    theme: "castle",
    tiled: true,
    params: Imported::PARAMS,
    read: |values, scope| Arc::new(MapLevel::read(values, scope)),
};

const DRAWN: &str = "drawn";

parameters! {
    pub(crate) struct Imported in "map" {
        /// The map: Watabou's JSON, donjon's JSON or TSV, or text.
        file as "Map file": Bundle = Bundle::default(), File(read_file);
        /// `drawn` keeps each door's kind, and `rolled` leaves it to the parameters of `play`.
        doors as "Kinds of door": String = DRAWN.to_owned(), Choice(&[DRAWN, "rolled"]);
        /// `drawn` keeps the monsters and treasure of a stocked map, and `rolled` leaves them to `play`.
        contents as "Monsters and treasure": String = DRAWN.to_owned(), Choice(&[DRAWN, "rolled"]);
        /// Whether the map gets a way in, a climax, short cuts and traps, as a generated level does.
        embellish as "Add to the map": bool = false, Switch;
    }
}

fn read_file(file: &mut Bundle) -> Result<()> {
    let map = read::map(&file.text).map_err(|error| error.in_file(&file.place.0))?;
    file.keep(map);
    Ok(())
}

impl Imported {
    /// The map in a file, whose text has been read already.
    pub fn open(path: &Path, text: String) -> Result<Bundle> {
        Bundle::opened(path, text, read_file)
    }

    fn map(&self) -> Option<Arc<Map>> {
        self.file.kept()
    }

    /// It reads only `map.doors`, which saves copying the map.
    pub fn keeps_doors(values: &Values, level: Scope) -> bool {
        values.get(level, &Self::PARAMS[1]).to_string() == DRAWN
    }

    /// The same for `map.embellish`.
    pub fn is_embellished(values: &Values, level: Scope) -> bool {
        values.get(level, &Self::PARAMS[3]) == Value::Switch(true)
    }

    /// The same for `map.contents`.
    pub fn keeps_contents(values: &Values, level: Scope) -> bool {
        values.get(level, &Self::PARAMS[2]).to_string() == DRAWN
    }
}

/// One level of a dungeon that a map draws. The levels in a row that have one map take its levels in order.
struct MapLevel {
    imported: Imported,
    /// Counted from 1 in the dungeon.
    number: u32,
    setting: build::Setting,
    /// Counted from 0 in the map.
    index: usize,
}

impl MapLevel {
    fn read(values: &Values, scope: Scope) -> Self {
        let (levels, number) = (Levels::read(values, None), scope.unwrap_or(1));
        let set = |level: u32, name| values.set_for(Some(level), name);
        // One file by two paths is two maps.
        let map = |level: u32| match set(level, "map.file") {
            Some(Value::File(file)) => Some((&file.path, &file.text)),
            _ => None,
        };
        let is_same = |&level: &u32| {
            set(level, "layout") == Some(&Value::Text(LAYOUT.name.to_owned())) && map(level) == map(number)
        };
        let above = (1..number).rev().take_while(is_same).count();
        let count = above + 1 + (number + 1..=levels.count).take_while(is_same).count();
        let setting = build::Setting {
            levels: count,
            storey: levels.storey(),
            is_top: above as u32 + 1 == number,
            is_bottom: number + (count - above) as u32 > levels.count,
        };
        Self { imported: Imported::read(values, scope), number, setting, index: above }
    }
}

impl Draw for MapLevel {
    fn check(&self) -> Result<(), Conflict> {
        let Some(map) = self.imported.map() else {
            return Err(Conflict::new("the layout map needs a map; open one, or set map.file to its path"));
        };
        let (has, number) = (map.levels.len(), self.number);
        if self.index < has {
            return Ok(());
        }
        let problem = format!(
            "{} has {has} level{}, so this one needs a layout of its own, such as level.{number}.layout = cave",
            self.imported.file.path,
            if has == 1 { "" } else { "s" }
        );
        Err(Conflict::new(problem).or_set("levels.count", number - 1))
    }

    fn size(&self, cell: f64) -> Size {
        let Some(map) = self.imported.map() else { return Size::default() };
        let Some(plot) = map.levels.get(self.index) else { return Size::default() };
        let (rect, (mut floor, mut walls)) = (plot.rect, (0.0, 0.0));
        for at in places(rect).filter(|&at| plot.is_open(at)) {
            floor += cell * cell;
            walls += cell * WAYS.iter().filter(|&&way| !plot.is_open(at + way)).count() as f64;
        }
        // It keeps its own coordinates, so how far it lies from the origin counts too.
        let side = f64::from(rect.right().max(rect.bottom()).max(-rect.x).max(-rect.y)) * cell;
        let size = Size::of_map(&[], [rect.width, rect.height], cell);
        Size { side: side.max(size.side), floor, walls, rooms: plot.areas.len() as f64, ..size }
    }

    fn surroundings(&self) -> Vec<i64> {
        let build::Setting { levels, storey, is_top, is_bottom } = self.setting;
        vec![self.index as i64, levels as i64, storey.into(), is_top.into(), is_bottom.into()]
    }

    fn sketch(&self, _seed: Seed, cell: i32, _dice: Dice) -> Sketch {
        let Some(map) = self.imported.map() else { return Sketch::default() };
        let (mut sketch, mut warnings) = build::sketch(&map, self.index, self.setting, cell);
        for patch in sketch.patches.iter_mut().filter(|_| self.imported.doors != DRAWN) {
            if let Ground::Doorway(kind) = &mut patch.ground {
                *kind = None;
            }
        }
        for label in &mut sketch.spaces {
            label.keys *= usize::from(self.imported.doors == DRAWN);
            label.stock.take_if(|_| self.imported.contents != DRAWN);
        }
        // What was written about a door may be untrue of the one that is rolled.
        sketch.remarks.retain(|remark| remark.topic != Topic::Door || self.imported.doors == DRAWN);
        if self.index == 0 {
            let (shown, all) = (self.setting.levels, map.levels.len());
            warnings.splice(0..0, map.warnings.iter().cloned());
            warnings.extend(
                (shown < all).then(|| format!("{shown} of its {all} levels are built; raise levels.count")),
            );
        }
        sketch.is_as_drawn = !self.imported.embellish;
        sketch.notes = warnings.into_iter().map(|text| Note { param: "map.file", text }).collect();
        sketch
    }

    fn tile_map(&self, _seed: Seed, _dice: Dice) -> Option<TileMap> {
        Some(build::tile_map(self.imported.map()?.levels.first()?))
    }
}
