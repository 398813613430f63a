//! Prints a tile layout's bare grid and its report, without building any meshes.
//!
//! ```text
//! cargo run --no-default-features --example grid [-- LAYOUT]
//! ```

use undercroft::{Error, Recipe, Side};

fn main() -> Result<(), Error> {
    let layout = std::env::args().nth(1).unwrap_or_else(|| "maze".to_owned());
    // A game would take this from its own random generator.
    let seed: u64 = 7;
    let map = Recipe::new(&layout)?.set_seed(seed).tile_map()?;

    print!("{map}");
    println!("{} of {} × {} tiles are floor.", map.floor_count(), map.width(), map.height());
    println!("Can the middle be walked on? {}", map.is_floor([map.width() / 2, map.height() / 2]));
    for room in map.rooms() {
        let [width, height] = room.size();
        println!("A room of {width} × {height} at {:?}", room.corner());
        for side in Side::ALL {
            room.doors(side).for_each(|door| println!("    {side:?} door at {door:?}"));
        }
    }
    for area in map.areas() {
        let first = area.tiles().next().unwrap_or_default();
        println!("An area of {} tiles, starting at {first:?}", area.tile_count());
    }
    Ok(())
}
