//! One more room among a thousand, on a generator that keeps its meshes.

use undercroft::Generator;

use crate::cases::{number, recipe};
use crate::report::Report;
use crate::{Result, median, meshed, timed};

/// How many times a room is added.
const ADDITIONS: usize = 11;

/// A layout with about 1,000 rooms, the slider that adds one, and its notch.
const CASES: [(&str, &str, &str, f64); 5] = [
    ("spine", "spine.columns=48 spine.rows=48", "dead_end_rooms", 0.0002),
    ("rows", "rows.rooms=1000 rows.per_row=32 rows.connections=12", "rooms", 1.0),
    ("rooms", "rooms.width=730 rooms.height=456 rooms.max_rooms=1000", "max_rooms", 1.0),
    ("vaults", "vaults.width=700 vaults.height=440 vaults.rooms=1000", "rooms", 1.0),
    ("cave", "cave.width=640 cave.height=400", "grottos", 1.0),
];

pub fn measure(report: &mut Report) -> Result {
    for (layout, settings, slider, notch) in CASES {
        let (mut recipe, mut generator) = (recipe(layout, settings)?, Generator::default());
        let (first, whole) = timed(|| meshed(generator.generate(&recipe)));
        let (first, mut value) = (first?.rooms().count(), number(&recipe, layout, slider).ok_or(slider)?);
        let (mut rooms, mut shares, mut times) = (first, Vec::new(), Vec::new());
        while shares.len() < ADDITIONS {
            value += notch;
            let (dungeon, ms) =
                timed(|| meshed(generator.generate(recipe.set(&format!("{layout}.{slider}"), value)?)));
            if std::mem::replace(&mut rooms, dungeon?.rooms().count()) != rooms {
                let [extruded, all] = generator.extruded();
                shares.push(100.0 * extruded as f64 / all as f64);
                times.push(ms / whole);
            }
        }
        let (mean, most) =
            (shares.iter().sum::<f64>() / ADDITIONS as f64, shares.iter().copied().fold(0.0, f64::max));
        report.target(
            format_args!("One more room among {first} of `{layout}`"),
            format_args!(
                "extrudes {mean:.1}% of the spaces, at most {most:.1}%, in {:.2} of a first build's time",
                median(times)
            ),
            "5%",
            most <= 5.0,
        );
    }
    Ok(())
}
