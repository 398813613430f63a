//! The largest dungeons, from a recipe to a `.glb` with flat ceilings and no props.

use undercroft::Recipe;

use crate::report::Report;
use crate::{Result, cases, child};

const MB: f64 = 1e6;
const MOST_BYTES_A_POINT: f64 = 20e3;
const SIDE: i32 = 1000;
pub const POINTS: &str = "spine.columns=400 spine.rows=250";
pub const BARE: &str = "shell.ceilings=flat shell.trim=false look.props=0";

pub fn measure(report: &mut Report) -> Result {
    let spine = cases::recipe("spine", POINTS)?;
    export(report, "A `spine` of 100,000 points", spine, (400 * 250, "point"))?;
    for layout in ["cave", "maze", "rooms", "vaults"] {
        let work = format!("`{layout}` at {SIDE} × {SIDE}");
        export(report, &work, cases::tiled(layout, [SIDE; 2])?, (SIDE * SIDE, "tile"))?;
    }
    Ok(())
}

fn export(report: &mut Report, work: &str, mut recipe: Recipe, (count, unit): (i32, &str)) -> Result {
    cases::set_all(&mut recipe, BARE)?;
    let (work, most_each) =
        (format!("{work}, to `.glb`"), format!("{} kB a {unit}", MOST_BYTES_A_POINT / 1e3));
    let cost = match child::cost(&recipe, true) {
        Ok(cost) => cost,
        Err(error) => {
            report.target(work, error, "completes", false);
            return Ok(());
        }
    };
    let (each, allowed) = (cost.file / f64::from(count), 3.0 * cost.file + 200.0 * MB);
    report.target(
        work,
        format_args!(
            "{:.1} s, {:.0} MB, {:.2} kB a {unit}, peak memory {:.0} MB",
            cost.ms / 1e3,
            cost.file / MB,
            each / 1e3,
            cost.peak / MB
        ),
        format_args!("{most_each}, peak {:.0} MB", allowed / MB),
        each <= MOST_BYTES_A_POINT && cost.peak <= allowed,
    );
    Ok(())
}
