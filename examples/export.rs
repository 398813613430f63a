//! Generates a dungeon, lists what is in it, and exports it. Needs no GPU:
//! `cargo run --no-default-features --example export -- barrow.glb`.

use undercroft::{Error, ExportOptions, Recipe, Target};

fn main() -> Result<(), Error> {
    let mut recipe = Recipe::new("spine")?;
    recipe.set_seed("barrow").set("spine.columns", 5)?.set("spine.rows", 4)?;
    let dungeon = recipe.generate()?;
    for warning in dungeon.warnings() {
        eprintln!("note: {warning}");
    }
    for room in dungeon.rooms() {
        println!(
            "{}: {} ({}, danger {}), at {:.1?}, with {} corners",
            room.id(),
            room.name(),
            room.purpose(),
            room.danger(),
            room.centre(),
            room.outline().len()
        );
    }
    for door in dungeon.doors() {
        println!(
            "{}: {}, key {:?}, across {:?}, between {:?}",
            door.id(),
            door.kind().name(),
            door.key(),
            door.span(),
            door.between()
        );
    }
    for marker in dungeon.markers() {
        let (kind, rank, key) = (marker.kind().name(), marker.rank(), marker.key());
        println!("{kind}: rank {rank:?}, key {key:?}, at {:.1?}", marker.position());
    }
    // This text makes the same dungeon again.
    let saved = dungeon.recipe().to_toml();
    assert_eq!(Recipe::from_toml(&saved)?.seed(), "barrow");
    let path = std::env::args().nth(1).unwrap_or_else(|| "barrow.glb".to_owned());
    dungeon.export(path, &ExportOptions::default().target(Target::Blender))?;
    Ok(())
}
