//! Opens a recipe or a map, or else a preset, and exports it three ways into the working folder:
//! `cargo run --no-default-features --example engines [-- FILE]`.

use std::process::ExitCode;

use undercroft::{Error, ErrorKind, ExportOptions, Recipe, Target};

fn export() -> Result<(), Error> {
    let recipe = std::env::args().nth(1).map_or_else(|| Recipe::preset("keep"), Recipe::load)?;
    let (dungeon, usual) = (recipe.generate()?, ExportOptions::default);
    let game =
        usual().target(Target::Godot).merge_meshes(true).lightmap_uvs(true).max_lights(32).walk_graph(true);
    let blockout = usual().levels([1]).ceilings(false).props(false).lights(false).textures(false);
    let handout = usual().room_numbers(false);
    for (name, options) in [("game.glb", game), ("blockout.glb", blockout), ("handout.svg", handout)] {
        dungeon.export(name, &options)?.iter().for_each(|file| println!("wrote {}", file.display()));
    }
    Ok(())
}

fn main() -> ExitCode {
    let Err(error) = export() else { return ExitCode::SUCCESS };
    eprintln!("{error}");
    ExitCode::from(if error.kind() == ErrorKind::Input { 2 } else { 1 })
}
