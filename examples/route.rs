//! Stacks rooms over a cave, and prints the way from the entrance to each key and to the exit:
//! `cargo run --no-default-features --example route`.

use undercroft::{Error, MarkerKind, Recipe};

fn main() -> Result<(), Error> {
    let mut recipe = Recipe::new("rooms")?;
    recipe.set_seed("barrow").set("levels.count", 2)?.set("level.2.layout", "cave")?;
    let dungeon = recipe.generate()?;
    for goal in dungeon.markers().filter(|marker| matches!(marker.kind(), MarkerKind::Key | MarkerKind::Exit))
    {
        println!("To the {}:", goal.kind().name());
        for corner in dungeon.route(dungeon.start(), goal.position()).unwrap_or_default() {
            println!("  {corner:.1?}");
        }
    }
    Ok(())
}
