//! Two threads against one, on large dungeons.

use rayon::ThreadPoolBuilder;
use undercroft::{ExportOptions, Recipe};

use crate::cases::scaled;
use crate::report::Report;
use crate::{Result, median, timed};

const RUNS: usize = 7;
const LEAST_GAIN: f64 = 1.6;

pub fn measure(report: &mut Report) -> Result {
    for layout in ["spine", "cave", "maze"] {
        let ([one, two], is_same) = compare(&scaled(layout, 100.0)?)?;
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

/// The median times on one thread and on two, and whether they write the same `.glb`.
fn compare(recipe: &Recipe) -> Result<([f64; 2], bool)> {
    let pool = |threads| ThreadPoolBuilder::new().num_threads(threads).build();
    let (pools, folder) = ([pool(1)?, pool(2)?], tempfile::tempdir()?);
    let (mut times, mut files) = ([Vec::new(), Vec::new()], Vec::new());
    // In turns, so that a change in the machine's load falls on both.
    for run in 0..RUNS {
        for (pool, times) in pools.iter().zip(&mut times) {
            let (dungeon, ms) = timed(|| pool.install(|| recipe.generate()));
            let (dungeon, path) = (dungeon?, folder.path().join("dungeon.glb"));
            times.push(ms);
            if run == 0 {
                pool.install(|| dungeon.export(&path, &ExportOptions::default()))?;
                files.push(std::fs::read(path)?);
            }
        }
    }
    Ok((times.map(median), files[0] == files[1]))
}
