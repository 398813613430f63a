//! Times each stage of the spine layout at three sizes: `cargo bench --no-default-features --bench stages`.

use std::time::{Duration, Instant};

use undercroft::{Error, Recipe};

/// Columns and rows.
const GRIDS: [[u32; 2]; 3] = [[10, 10], [40, 25], [100, 100]];
const QUARTER_FRAME_MS: f64 = 1000.0 / 60.0 / 4.0;

fn median_ms(times: impl Iterator<Item = Duration>) -> f64 {
    let mut times: Vec<Duration> = times.collect();
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1e3
}

fn main() -> Result<(), Error> {
    let stages: Vec<&str> = Recipe::default().generate()?.timings().iter().map(|(stage, _)| *stage).collect();
    println!("| Points | {} | Recipe to meshes | × the row above |", stages.join(" | "));
    println!("|{}", "---:|".repeat(stages.len() + 3));
    let mut totals = Vec::new();
    for [columns, rows] in GRIDS {
        let mut recipe = Recipe::default();
        recipe.set("spine.columns", columns)?.set("spine.rows", rows)?;
        let mut runs = Vec::new();
        for seed in 0..(100_000 / (columns * rows)).clamp(21, 201) {
            let began = Instant::now();
            let dungeon = recipe.set_seed(seed).generate()?;
            runs.push((began.elapsed(), dungeon.timings().to_vec()));
        }
        let stage =
            |index: usize| format!("{:.2}", median_ms(runs.iter().map(|(_, stages)| stages[index].1)));
        let (cells, total) =
            ((0..stages.len()).map(stage).collect::<Vec<_>>(), median_ms(runs.iter().map(|run| run.0)));
        let growth = totals.last().map_or_else(String::new, |before| format!("{:.1}", total / before));
        println!("| {} | {} | {total:.2} | {growth} |", columns * rows, cells.join(" | "));
        totals.push(total);
    }
    println!(
        "\nMedians in ms. The default dungeon takes {:.0}% of a quarter of a 60 Hz frame.",
        totals[0] / QUARTER_FRAME_MS * 100.0
    );
    Ok(())
}
