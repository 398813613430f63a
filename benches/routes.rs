//! Times routes across about 10,000 rooms with loops, over the parts of the walk graph and by A*
//! over the same nodes in one flat graph: `cargo bench --no-default-features --bench routes`.

use std::error::Error;
use std::time::Instant;

use glam::DVec3;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use undercroft::Recipe;

const DUNGEONS: [(&str, &str); 3] = [
    ("spine", "spine.columns=141 spine.rows=141 spine.loops=0.15"),
    (
        "rooms",
        "rooms.width=1000 rooms.height=1000 rooms.max_rooms=10500 rooms.room_min_size=3 rooms.room_max_size=4",
    ),
    ("spine", "spine.columns=63 spine.rows=63 spine.loops=0.15 levels.count=5 levels.stairs=4"),
];
const PAIRS: usize = 100;
/// Each search is run this often, and the fastest counts.
const RUNS: usize = 3;

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The time of a search in milliseconds, and the length of its route in metres.
fn measure(search: impl Fn() -> Option<Vec<[f64; 3]>>) -> Result<[f64; 2], &'static str> {
    let (mut fastest, mut length) = (f64::MAX, 0.0);
    for _ in 0..RUNS {
        let began = Instant::now();
        let route = search().ok_or("two rooms have no route between them")?;
        fastest = fastest.min(began.elapsed().as_secs_f64() * 1e3);
        length = route.windows(2).map(|leg| DVec3::from(leg[0]).distance(leg[1].into())).sum();
    }
    Ok([fastest, length])
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("Medians over {PAIRS} random pairs of rooms.\n");
    println!(
        "| Layout | Rooms | Building the graph (ms) | Route (m) | Flat (ms) | In parts (ms) | Times as fast \
         | Longer at worst |\n|---|{}",
        "--:|".repeat(7)
    );
    for (layout, settings) in DUNGEONS {
        let mut recipe = Recipe::new(layout)?;
        // Going around props costs the same after either search.
        recipe.set("look.props", 0)?;
        for (name, value) in settings.split(' ').filter_map(|setting| setting.split_once('=')) {
            recipe.set(name, value)?;
        }
        let dungeon = recipe.generate()?;
        let rooms: Vec<[f64; 3]> = dungeon.rooms().map(|room| room.centre()).collect();
        let began = Instant::now();
        dungeon.route(rooms[0], rooms[0]);
        let building = began.elapsed().as_secs_f64() * 1e3;

        let (mut random, mut runs) = (Xoshiro256PlusPlus::seed_from_u64(1), Vec::new());
        for _ in 0..PAIRS {
            let [from, to] = [(); 2].map(|()| rooms[random.next_u32() as usize % rooms.len()]);
            runs.push([measure(|| dungeon.route_flat(from, to))?, measure(|| dungeon.route(from, to))?]);
        }
        let [flat, quick] = [0, 1].map(|search| median(runs.iter().map(|run| run[search][0])));
        let length = median(runs.iter().map(|[_, quick]| quick[1]));
        let excess = runs.iter().map(|[flat, quick]| quick[1] / flat[1] - 1.0).fold(0.0, f64::max) * 100.0;
        let levels = settings.split_once("levels.count=").and_then(|(_, rest)| rest.split(' ').next());
        let name = levels.map_or_else(|| layout.to_owned(), |count| format!("{layout}, {count} levels"));
        println!(
            "| {name} | {} | {building:.0} | {length:.0} | {flat:.2} | {quick:.3} | {:.1} | {excess:.2}% |",
            rooms.len(),
            flat / quick
        );
    }
    Ok(())
}
