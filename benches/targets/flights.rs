//! The meshes that the viewer draws on its tour, in a huge dungeon against a small one.

use std::process::Command;

use crate::Result;
use crate::child::output_of;
use crate::report::Report;

const SEEDS: usize = 4;
const MOST_GROWTH: f64 = 1.3;

/// A layout with about 100 rooms, and with about a hundred times as many.
const CASES: [(&str, [&str; 2]); 2] = [
    ("spine", ["spine.columns=15 spine.rows=15", "spine.columns=153 spine.rows=153"]),
    (
        "cave",
        [
            "cave.width=100 cave.height=100 cave.room_spacing=7",
            "cave.width=960 cave.height=960 cave.room_spacing=7",
        ],
    ),
];

/// Its rooms, and the mean number of meshes in a frame.
fn fly(layout: &str, settings: &str, seed: usize) -> Result<[f64; 2]> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_undercroft"));
    command.args(
        format!("view --bench --quality low --size 520x140 --layout {layout} --seed {seed}").split(' '),
    );
    command.args(settings.split(' ').flat_map(|setting| ["--set", setting]));
    let report = String::from_utf8(output_of(&mut command)?)?;
    let meshes = report.split_once("| Meshes drawn |").ok_or("the flight counted no meshes")?.1;
    let [rooms, meshes] =
        [&report, meshes].map(|text| text.split_whitespace().next().unwrap_or_default().parse());
    Ok([rooms?, meshes?])
}

pub fn measure(report: &mut Report) -> Result {
    for (layout, sizes) in CASES {
        let mut means = [[0.0; 2]; 2];
        for (mean, settings) in means.iter_mut().zip(sizes) {
            for seed in 1..=SEEDS {
                let flown = fly(layout, settings, seed)?;
                *mean = [0, 1].map(|figure| mean[figure] + flown[figure] / SEEDS as f64);
            }
        }
        let [[few, small], [many, large]] = means;
        report.target(
            format_args!("Meshes drawn among {many:.0} rooms of `{layout}` against {few:.0}"),
            format_args!("{:.2} times ({large:.0} and {small:.0})", large / small),
            format_args!("{MOST_GROWTH} times"),
            large <= small * MOST_GROWTH,
        );
    }
    Ok(())
}
