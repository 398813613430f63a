//! The layout `wards`: a rebuild of its default, and how its time grows with its rooms.

use crate::cases::recipe;
use crate::report::Report;
use crate::{Result, median, meshed, timed};

/// Each is four times the one before.
const ROOMS: [u32; 4] = [60, 240, 960, 3840];
const SEEDS: u32 = 9;

pub fn measure(report: &mut Report) -> Result {
    report.table("`wards` by its rooms (ms)", "Rooms | lay out | In all");
    let mut rows: Vec<[f64; 2]> = Vec::new();
    for rooms in ROOMS {
        let (mut recipe, mut times) = (recipe("wards", &format!("wards.rooms={rooms}"))?, Vec::new());
        for seed in 0..SEEDS {
            let (dungeon, ms) = timed(|| meshed(recipe.set_seed(seed).generate()));
            times.push([dungeon?.timings()[0].1.as_secs_f64() * 1e3, ms]);
        }
        let row = [0, 1].map(|column| median(times.iter().map(|time| time[column])));
        report.row(format_args!("{rooms} | {:.2} | {:.2}", row[0], row[1]));
        rows.push(row);
    }
    let [alone, whole] = [0, 1]
        .map(|column| rows.windows(2).map(|pair| pair[1][column] / pair[0][column]).fold(0.0, f64::max));
    report.target(
        "Four times the rooms of `wards`",
        format_args!("{whole:.1} times the time at worst, and {alone:.1} times for the layout alone"),
        "6 times",
        whole.max(alone) <= 6.0,
    );
    Ok(())
}
