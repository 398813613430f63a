//! Tests of the paper map, the page and the text, which read what was written.

mod levels;
mod names;
mod paper;
mod summary;
mod tabletops;
mod text;
mod vtt;

use super::ExportOptions;
use crate::base::geom::mm;
use crate::base::tiles::{Cell, Tiles};
use crate::dungeon::Dungeon;
use crate::recipe::Recipe;
use crate::stages::furnish::{Furnishing, furnish};
use crate::stages::layout::Tiling;
use crate::stages::model::extrude;
use crate::stages::plan::Plan;
use crate::stages::sketch::{Label, Sketch, SpaceKind};
use crate::tests::plain;

/// A letter is a room's floor, `.` a corridor's and `O` a pillar in room `a`. It has doors both
/// ways, a room around a core, and two floors that touch only at a corner.
const CRYPT: &str = "\
########################
#aaaaaaa######bbbbbbb###
#aOaaaOa######bbbbbbb###
#aaaaaaa+....+bb###bb###
#aOaaaOa###.##bb###bb###
#aaaaaaa###.##bbbbbbb###
####+######.##bbbbbbb###
####.######+######.#####
####.####ccccc####...###
####....+ccccc######+###
#########ccccc#####ddd##
##########.#######.ddd##
##########........######
########################
";

fn tile_sketch(recipe: &Recipe, typed: &str, names: &[&str]) -> Sketch {
    let rows: Vec<&[u8]> = typed.lines().map(str::as_bytes).collect();
    let mut tiles = Tiles::new(rows[0].len() as i32, rows.len() as i32);
    for (x, y) in tiles.places() {
        match rows[y as usize][x as usize] {
            b'#' => {}
            b'.' => tiles.set(x, y, Cell::Floor, 0),
            b'+' => tiles.set(x, y, Cell::Door, 0),
            b'O' => tiles.set(x, y, Cell::Pillar, 1),
            room => tiles.set(x, y, Cell::Floor, usize::from(room - b'a') + 1),
        }
    }
    let room = |index: usize| Label {
        name: names.get(index).map(ToString::to_string),
        ..Label::new(SpaceKind::Room)
    };
    let labels: Vec<Label> = [Label::new(SpaceKind::Corridor)].into_iter().chain((0..26).map(room)).collect();
    Sketch::from_tiles(&tiles, &labels, 1, mm(recipe.group::<Tiling>(None).cell_size))
}

/// A dungeon with a level for each typed map, whose rooms from `a` on have `names`.
fn typed(recipe: Recipe, levels: &[&str], names: &[&str]) -> Dungeon {
    let recipe = plain(recipe);
    let sketch = |(level, depth): (&&str, i32)| Sketch {
        elevation: -6000 * depth,
        ..tile_sketch(&recipe, level, names)
    };
    let sketches: Vec<Sketch> = levels.iter().zip(0..).map(sketch).collect();
    let plan = Plan::new(&sketches);
    let looks = vec![(recipe.group(None), "crypt"); levels.len()];
    let contents = furnish(&plan, &Furnishing { terms: recipe.terms(), looks, library: Default::default() });
    let model = extrude(&plan, &contents, &vec![recipe.group(None); levels.len()], usize::MAX).into();
    Dungeon {
        recipe,
        model,
        plan: plan.into(),
        contents: contents.into(),
        walk: Default::default(),
        timings: Vec::new(),
    }
}

fn bytes(dungeon: &Dungeon, name: &str, options: &ExportOptions) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::read(&dungeon.export(folder.path().join(name), options).unwrap()[0]).unwrap()
}

fn written(dungeon: &Dungeon, name: &str) -> String {
    String::from_utf8(bytes(dungeon, name, &ExportOptions::default())).unwrap()
}
