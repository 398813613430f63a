//! One more room among a thousand, on a generator that keeps its meshes.

use undercroft::Generator;

use crate::cases::{number, recipe};
use crate::report::Report;
use crate::{Result, timed};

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
        let (first, whole) = timed(|| generator.generate(&recipe));
        let (rooms, mut value) = (first?.rooms().count(), number(&recipe, layout, slider).ok_or(slider)?);
        let again = loop {
            value += notch;
            let (dungeon, ms) =
                timed(|| generator.generate(recipe.set(&format!("{layout}.{slider}"), value)?));
            if dungeon?.rooms().count() != rooms {
                break ms;
            }
        };
        let [extruded, all] = generator.extruded();
        report.target(
            format_args!("One more room among {rooms} of `{layout}`"),
            format_args!(
                "extrudes {extruded} of {all} spaces, in {:.2} of the first build's time",
                again / whole
            ),
            "a twentieth of the spaces",
            extruded * 20 <= all,
        );
    }
    Ok(())
}
