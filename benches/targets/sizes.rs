//! What a square metre of floor costs in each layout, at 1, 10 and 100 times its usual size.

use serde::Deserialize;
use undercroft::{Dungeon, ExportOptions, Recipe};

use crate::cases::{LAYOUTS, scaled};
use crate::report::Report;
use crate::{Result, child, median, meshed, timed};

/// Each size, and how many builds are timed at it.
const SIZES: [(f64, usize); 3] = [(1.0, 101), (10.0, 21), (100.0, 5)];
const MOST_GROWTH: f64 = 1.5;

pub fn measure(report: &mut Report) -> Result {
    report.table(
        "Sizes",
        "Layout | Size | Floor (m²) | Time (ms) | ns a m² | × the usual | Bytes a m² | × the usual",
    );
    let mut worst = [(0.0, String::new()), (0.0, String::new())];
    for layout in LAYOUTS {
        let mut usual = None;
        for (times, runs) in SIZES {
            let recipe = scaled(layout, times)?;
            let (area, ms) = (floor_area(&recipe.generate()?)?, time(&recipe, runs)?);
            let cost = child::cost(&recipe, false)?;
            let [ns, bytes] = [ms * 1e6, cost.peak - cost.before].map(|cost| cost / area);
            let [usual_ns, usual_bytes] = *usual.get_or_insert([ns, bytes]);
            let growth = [ns / usual_ns, bytes / usual_bytes];
            report.row(format_args!(
                "`{layout}` | {times} | {area:.0} | {ms:.2} | {ns:.0} | {:.2} | {bytes:.0} | {:.2}",
                growth[0], growth[1]
            ));
            for (worst, growth) in worst.iter_mut().zip(growth) {
                if times > 1.0 && growth > worst.0 {
                    *worst = (growth, format!("`{layout}` at {times}"));
                }
            }
        }
    }
    for (what, (growth, case)) in ["Time", "Memory"].into_iter().zip(worst) {
        report.target(
            format_args!("{what} for a square metre, every layout at 10 and 100 times its size"),
            format_args!("{growth:.2} times the usual at worst ({case})"),
            format_args!("{MOST_GROWTH} times"),
            growth <= MOST_GROWTH,
        );
    }
    Ok(())
}

/// The median time of a fresh build, in milliseconds.
fn time(recipe: &Recipe, runs: usize) -> Result<f64> {
    let run = |_| match timed(|| meshed(recipe.generate())) {
        (Ok(_), ms) => Ok(ms),
        (Err(error), _) => Err(error),
    };
    Ok(median((0..runs).map(run).collect::<std::result::Result<Vec<_>, _>>()?))
}

#[derive(Deserialize)]
struct Exported {
    levels: Vec<Level>,
}

#[derive(Deserialize)]
struct Level {
    rooms: Vec<Space>,
    corridors: Vec<Space>,
}

#[derive(Deserialize)]
struct Space {
    outline: Vec<[f64; 2]>,
    holes: Vec<Vec<[f64; 2]>>,
}

/// Of the rooms and corridors in square metres, as the JSON export has them.
fn floor_area(dungeon: &Dungeon) -> Result<f64> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("dungeon.json");
    dungeon.export(&path, &ExportOptions::default())?;
    let exported: Exported = serde_json::from_slice(&std::fs::read(path)?)?;
    let area = |ring: &Vec<[f64; 2]>| {
        let edges = ring.iter().zip(ring.iter().cycle().skip(1));
        edges.map(|(a, b)| a[0] * b[1] - a[1] * b[0]).sum::<f64>().abs() / 2.0
    };
    let spaces = exported.levels.iter().flat_map(|level| level.rooms.iter().chain(&level.corridors));
    Ok(spaces.map(|space| area(&space.outline) - space.holes.iter().map(area).sum::<f64>()).sum())
}
