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
            "{}: {}, at {:.1?}, with {} corners",
            room.id(),
            room.name(),
            room.centre(),
            room.outline().len()
        );
    }
    for door in dungeon.doors() {
        println!(
            "{}: {}, across {:?}, between {:?}",
            door.id(),
            door.kind().name(),
            door.span(),
            door.between()
        );
    }
    let path = std::env::args().nth(1).unwrap_or_else(|| "barrow.glb".to_owned());
    dungeon.export(path, &ExportOptions::default().target(Target::Blender))?;
    Ok(())
}
