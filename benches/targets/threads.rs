//! Two threads against one, on large dungeons.

use rayon::ThreadPoolBuilder;
use undercroft::{ExportOptions, Recipe};

use crate::cases::{LAYOUTS, scaled};
use crate::report::Report;
use crate::sliders::all_stages;
use crate::{Result, median, timed};

const RUNS: usize = 5;
const LEAST_GAIN: f64 = 1.7;

pub fn measure(report: &mut Report) -> Result {
    report.table(
        "Threads (ms)",
        &format!("Layout | Threads | {} | meshes | In all", all_stages()?.join(" | ")),
    );
    for layout in LAYOUTS {
        let (times, is_same) = compare(&scaled(layout, 100.0)?)?;
        for (threads, times) in (1..).zip(&times) {
            let cells: Vec<String> = times.iter().map(|ms| format!("{ms:.0}")).collect();
            report.row(format_args!("`{layout}` | {threads} | {}", cells.join(" | ")));
        }
        let [one, two] = times.map(|times| times[times.len() - 1]);
        report.target(
            format_args!("Two threads against one, `{layout}` at 100 times its size"),
            format_args!(
                "{:.2} times as fast ({one:.0} and {two:.0} ms), {} bytes",
                one / two,
                if is_same { "the same" } else { "other" }
            ),
            format_args!("{LEAST_GAIN} times, the same bytes"),
            one / two >= LEAST_GAIN && is_same,
        );
    }
    Ok(())
}

/// For one thread and for two, the median time of each stage and of all; and whether they write
/// the same `.glb`.
fn compare(recipe: &Recipe) -> Result<([Vec<f64>; 2], bool)> {
    let pool = |threads| ThreadPoolBuilder::new().num_threads(threads).build();
    let pools = [pool(1)?, pool(2)?];
    let (mut runs, mut files) = ([Vec::new(), Vec::new()], Vec::new());
    // In turns, so that a change in the machine's load falls on both.
    for run in 0..RUNS {
        for (pool, runs) in pools.iter().zip(&mut runs) {
            let (dungeon, ms) = timed(|| pool.install(|| recipe.generate()));
            let dungeon = dungeon?;
            let ((), meshes) = timed(|| pool.install(|| dungeon.make_meshes()));
            let stages = dungeon.timings().iter().map(|(_, time)| time.as_secs_f64() * 1e3);
            runs.push(Vec::from_iter(stages.chain([meshes, ms + meshes])));
            if run == 0 {
                files.push(pool.install(|| dungeon.export_files("dungeon.glb", &ExportOptions::default()))?);
            }
        }
    }
    let medians = |runs: Vec<Vec<f64>>| {
        (0..runs[0].len()).map(|stage| median(runs.iter().map(|run| run[stage]))).collect()
    };
    Ok((runs.map(medians), files[0] == files[1]))
}
