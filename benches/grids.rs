//! Times `Recipe::tile_map` for each tile layout at three sizes, and prints Markdown tables.
//!
//! ```text
//! cargo bench --no-default-features --bench grids [-- PEERS]
//! ```
//!
//! `PEERS` is a file of other generators' times on the same machine, with a JSON object on each
//! line: `{"peer", "generator", "width", "height", "ms", "floor_cells"}`.

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use serde::Deserialize;
use undercroft::Recipe;

type Counts = &'static [(&'static str, i32)];

/// Each layout, its room counts on a map of the first size, and the generator that it is set against.
const LAYOUTS: &[(&str, Counts, Option<&str>)] = &[
    ("cave", &[], Some("Cellular")),
    ("maze", &[("min_rooms", 12), ("max_rooms", 18)], Some("EllerMaze")),
    ("rooms", &[("max_rooms", 16)], Some("Digger")),
    ("vaults", &[("rooms", 13)], None),
    ("chain", &[], None),
    ("rectangle", &[], Some("Arena")),
];
const SIZES: [[i32; 2]; 3] = [[80, 50], [250, 250], [1000, 1000]];
const WARM_UP: Duration = Duration::from_millis(100);
const SEEDS: u64 = 101;

#[derive(Deserialize)]
struct Peer {
    peer: String,
    generator: String,
    width: i32,
    height: i32,
    ms: f64,
    floor_cells: usize,
}

fn main() -> Result<(), Box<dyn Error>> {
    // Cargo passes `--bench`.
    let file = std::env::args().skip(1).find(|argument| !argument.starts_with("--"));
    let read = |file: String| read_peers(&file).map_err(|error| format!("{file}: {error}"));
    let peers = file.map(read).transpose()?.unwrap_or_default();
    let mut ratios = Vec::new();
    println!("Medians over {SEEDS} seeds.\n");
    println!(
        "| Layout | Size | Time (ms) | Fastest (ms) | Per tile (ns) | Floor tiles |\n|---|---|--:|--:|--:|--:|"
    );
    for &(layout, counts, rival) in LAYOUTS {
        for [width, height] in SIZES {
            let mut recipe = Recipe::new(layout)?;
            recipe.set(&format!("{layout}.width"), width)?.set(&format!("{layout}.height"), height)?;
            for (name, count) in counts {
                recipe
                    .set(&format!("{layout}.{name}"), count * width * height / (SIZES[0][0] * SIZES[0][1]))?;
            }
            let ([fastest, ms], floor) = measure(&mut recipe)?;
            let (row, per_tile) =
                (format!("| {layout} | {width} × {height}"), ms * 1e6 / f64::from(width * height));
            println!("{row} | {ms:.4} | {fastest:.4} | {per_tile:.2} | {floor} |");
            let matches =
                |peer: &&Peer| (Some(&*peer.generator), peer.width, peer.height) == (rival, width, height);
            ratios.extend(peers.iter().filter(matches).map(
                |Peer { peer, generator, ms: theirs, floor_cells, .. }| {
                    format!("{row} | {peer} {generator} | {theirs:.3} | {floor_cells} | {:.1} |", theirs / ms)
                },
            ));
        }
    }
    if !ratios.is_empty() {
        println!("\n| Layout | Size | Against | Its time (ms) | Its floor tiles | Times as fast |");
        println!("|---|---|---|--:|--:|--:|\n{}", ratios.join("\n"));
    }
    Ok(())
}

fn read_peers(file: &str) -> Result<Vec<Peer>, Box<dyn Error>> {
    Ok(std::fs::read_to_string(file)?.lines().map(serde_json::from_str).collect::<Result<_, _>>()?)
}

/// The least and the median time in milliseconds, and the median number of floor tiles.
fn measure(recipe: &mut Recipe) -> Result<([f64; 2], usize), undercroft::Error> {
    let began = Instant::now();
    while began.elapsed() < WARM_UP {
        black_box(recipe.tile_map()?);
    }
    let (mut times, mut floors) = (Vec::new(), Vec::new());
    for seed in 0..SEEDS {
        recipe.set_seed(seed);
        let began = Instant::now();
        let map = black_box(recipe.tile_map()?);
        times.push(began.elapsed());
        floors.push(map.floor_count());
    }
    times.sort_unstable();
    floors.sort_unstable();
    Ok(([0, times.len() / 2].map(|rank| times[rank].as_secs_f64() * 1e3), floors[floors.len() / 2]))
}
