//! Universal VTT, as Foundry and MapTool import it: a battle map with its walls, doors and lights.

mod grid;
mod picture;
mod secrets;
mod things;
mod walls;

use std::io::{self, BufWriter, Write};

use base64::engine::general_purpose::STANDARD;
use base64::write::EncoderWriter;
use glam::DVec2;
use serde_json::{Value, json};

use self::grid::{Grid, MOST_USUAL, USUAL};
use self::secrets::Secrets;
use self::things::{Things, VttLamp};
use self::walls::Walls;
use super::paper::MapSheet;
use super::{ExportOptions, Target};
use crate::base::error::Result;

use crate::base::geom::angle_of;
use crate::dungeon::Dungeon;
use crate::theme::Colour;

/// Foundry's importer takes a twentieth of a light's intensity for the strength of its colour, and a light
/// that is made in Foundry has a half.
const FOUNDRYS_INTENSITY: u32 = 10;
/// Half the thickness of what hides a secret door in MapTool, in metres.
const VEIL: f64 = 0.04;

/// One level, with all that its file and its picture have to agree on.
struct BattleMap<'a> {
    sheet: MapSheet<'a>,
    grid: Grid,
    secrets: Secrets,
    things: Things,
    walls: Walls,
    is_for_maptool: bool,
}

/// Fails if its levels are too large for any picture.
pub(super) fn check(dungeon: &Dungeon, options: &ExportOptions) -> Result<()> {
    Grid::of(dungeon, options).map(drop)
}

pub(super) fn write(
    dungeon: &Dungeon,
    options: &ExportOptions,
    level: usize,
    out: &mut dyn Write,
) -> io::Result<()> {
    let grid = Grid::of(dungeon, options).map_err(io::Error::other)?;
    BattleMap::new(MapSheet::new(dungeon, level), grid, options).write(out)
}

/// It paints nothing.
#[cfg(any(test, feature = "viewer"))]
pub(super) fn summary(dungeon: &Dungeon, options: &ExportOptions) -> Result<super::Summary> {
    let grid = Grid::of(dungeon, options)?;
    let mut counts = vec![(0, "map"), (0, "door"), (0, "light")];
    let mut bytes = 0;
    for level in (0..dungeon.plan.levels.len()).filter(|&level| options.has_level(level)) {
        let map = BattleMap::new(MapSheet::new(dungeon, level), grid, options);
        let found = [1, map.walls.doors.len(), map.things.lamps.len()];
        counts.iter_mut().zip(found).for_each(|(count, more)| count.0 += more);
        bytes += grid.likely_bytes(&map.sheet);
    }
    Ok(super::Summary { counts, bytes, is_guess: true })
}

/// Tells of a map that is too large to have the grid which Foundry's importer gives it.
pub(super) fn unusual_grid(dungeon: &Dungeon, options: &ExportOptions) -> Option<String> {
    let pixels = Grid::of(dungeon, options).ok()?.pixels();
    (options.target != Target::MapTool && pixels != USUAL).then(|| {
        format!(
            "Foundry 14's importer assumes {USUAL} pixels to a square, which a picture has room for only up to \
             {MOST_USUAL} squares a side. Import this one with a padding of 0, and set the grid's size to {pixels}"
        )
    })
}

/// A thin box around a door. As an object in MapTool it stops sight, but lets tokens through.
fn veil([from, to]: [DVec2; 2]) -> Vec<DVec2> {
    let along = (to - from).normalize_or_zero() * VEIL;
    let (from, to, aside) = (from - along, to + along, along.perp());
    vec![from - aside, to - aside, to + aside, from + aside, from - aside]
}

fn rounded(number: f64) -> f64 {
    (number * 1e4).round() / 1e4 + 0.0
}

impl<'a> BattleMap<'a> {
    fn new(sheet: MapSheet<'a>, grid: Grid, options: &ExportOptions) -> Self {
        let secrets = Secrets::new(&sheet);
        let things = Things::new(&sheet, &secrets, options);
        let walls = Walls::new(&sheet, &secrets, options);
        Self { sheet, grid, secrets, things, walls, is_for_maptool: options.target == Target::MapTool }
    }

    /// The picture goes out row by row, so it is never held whole.
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let head = self.head().to_string();
        write!(out, "{},\"image\":\"", head.strip_suffix('}').unwrap_or_default())?;
        let mut base64 = EncoderWriter::new(out, &STANDARD);
        // The encoder writes a few bytes at a time.
        let mut buffered = BufWriter::new(&mut base64);
        picture::write_jpeg(self, &mut buffered)?;
        buffered.into_inner()?.finish()?.write_all(b"\"}\n")
    }

    /// All but the picture. Importers want every key, and Foundry may skip `objects_line_of_sight`.
    fn head(&self) -> Value {
        let line = |line: &Vec<DVec2>| line.iter().map(|&at| self.point(at)).collect::<Value>();
        let veils =
            self.walls.secret_doors.iter().filter(|_| self.is_for_maptool).map(|&ends| line(&veil(ends)));
        json!({
            "software": "Undercroft",
            "format": 0.3,
            "resolution": {
                "map_origin": {"x": 0, "y": 0},
                "map_size": {"x": self.grid.squares.x, "y": self.grid.squares.y},
                "pixels_per_grid": self.grid.pixels(),
            },
            "line_of_sight": self.walls.lines.iter().map(line).collect::<Value>(),
            "objects_line_of_sight": veils.collect::<Value>(),
            "portals": self.walls.doors.iter().map(|&ends| self.portal(ends)).collect::<Value>(),
            "environment": {"baked_lighting": false, "ambient_light": "ffffffff"},
            "lights": self.things.lamps.iter().map(|lamp| self.light(lamp)).collect::<Value>(),
        })
    }

    fn point(&self, world: DVec2) -> Value {
        let at = (world - self.grid.corner) / self.grid.square;
        json!({"x": rounded(at.x), "y": rounded(at.y)})
    }

    /// Foundry takes one that is not closed for a window, and MapTool one that is for a wall.
    fn portal(&self, [from, to]: [DVec2; 2]) -> Value {
        json!({
            "position": self.point(from.midpoint(to)),
            "bounds": [self.point(from), self.point(to)],
            "rotation": (angle_of(to - from) * 1e6).round() / 1e6 + 0.0,
            "closed": !self.is_for_maptool,
            "freestanding": false,
        })
    }

    fn light(&self, lamp: &VttLamp) -> Value {
        let Colour([red, green, blue]) = Colour::of_linear(lamp.light.colour.into());
        json!({
            "position": self.point(lamp.at),
            "range": rounded(f64::from(lamp.light.range) / self.grid.square),
            "intensity": if self.is_for_maptool { 1 } else { FOUNDRYS_INTENSITY },
            "color": format!("ff{red:02x}{green:02x}{blue:02x}"),
            "shadows": true,
        })
    }
}
