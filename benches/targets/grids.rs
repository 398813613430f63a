//! `Recipe::tile_map` for each tile layout at three sizes, and against other generators.

use std::time::{Duration, Instant};

use serde::Deserialize;
use undercroft::Recipe;

use crate::report::Report;
use crate::{Result, cases, median, timed};

/// Each layout, the generator that it is set against, and how many times as fast it has to be.
const LAYOUTS: [(&str, Option<(&str, f64)>); 6] = [
    ("cave", Some(("Cellular", 100.0))),
    ("rooms", Some(("Digger", 1000.0))),
    ("maze", Some(("EllerMaze", 2.0))),
    ("vaults", None),
    ("chain", None),
    ("rectangle", None),
];
const COMPARED: [i32; 2] = [250, 250];
/// Each size, and how many seeds are timed at it.
const SIZES: [([i32; 2], u64); 3] = [([80, 50], 101), (COMPARED, 101), ([1000, 1000], 11)];
const WARM_UP: Duration = Duration::from_millis(100);

#[derive(Deserialize)]
pub struct Peer {
    peer: String,
    generator: String,
    width: i32,
    height: i32,
    ms: f64,
    floor_cells: usize,
}

pub fn read_peers(file: &str) -> Result<Vec<Peer>> {
    std::fs::read_to_string(file)?.lines().map(|line| Ok(serde_json::from_str(line)?)).collect()
}

pub fn measure(report: &mut Report, peers: &[Peer]) -> Result {
    let sizes = SIZES.map(|([width, height], _)| format!("{width} × {height}"));
    report.table("Tile grids (ms)", &format!("Layout | {} | ns a tile", sizes.join(" | ")));
    for (layout, rival) in LAYOUTS {
        let (mut times, mut per_tile) = (Vec::new(), Vec::new());
        for (size, seeds) in SIZES {
            let mut recipe = cases::tiled(layout, size)?;
            if layout == "rooms" {
                // By default it digs less floor than its rival does.
                recipe.set("rooms.max_rooms", size[0] * size[1] / 250)?;
            }
            let [ms, floor] = time(&mut recipe, seeds)?;
            times.push(format!("{ms:.4}"));
            per_tile.push(format!("{:.2}", ms * 1e6 / f64::from(size[0] * size[1])));
            if let Some(rival) = rival.filter(|_| size == COMPARED) {
                compare(report, layout, [ms, floor], rival, peers);
            }
        }
        report.row(format_args!("`{layout}` | {} | {}", times.join(" | "), per_tile.join(", ")));
    }
    Ok(())
}

fn compare(
    report: &mut Report,
    layout: &str,
    [ms, floor]: [f64; 2],
    (rival, least): (&str, f64),
    peers: &[Peer],
) {
    let work = format!("The `{layout}` grid at {} × {}", COMPARED[0], COMPARED[1]);
    let target = format!("{least} times {rival}");
    match peers.iter().find(|peer| peer.generator == rival && [peer.width, peer.height] == COMPARED) {
        Some(Peer { peer, ms: theirs, floor_cells, .. }) => {
            let measured = format!(
                "{:.1} times as fast ({ms:.3} ms for {floor} tiles of floor; {peer} {theirs:.1} ms for {floor_cells})",
                theirs / ms
            );
            report.target(work, measured, target, theirs / ms >= least);
        }
        None => report.unmeasured(work, format_args!("{ms:.3} ms"), target),
    }
}

/// The median time in milliseconds, and the median number of floor tiles.
fn time(recipe: &mut Recipe, seeds: u64) -> Result<[f64; 2]> {
    let began = Instant::now();
    while began.elapsed() < WARM_UP {
        std::hint::black_box(recipe.tile_map()?);
    }
    let mut runs = Vec::new();
    for seed in 0..seeds {
        recipe.set_seed(seed);
        let (map, ms) = timed(|| recipe.tile_map());
        runs.push([ms, map?.floor_count() as f64]);
    }
    Ok([0, 1].map(|figure| median(runs.iter().map(|run| run[figure]))))
}
