//! The bake of the light: against a rebuild, by the size of the floor, and on one thread and two.

use rayon::ThreadPoolBuilder;

use crate::cases::scaled;
use crate::report::Report;
use crate::sliders::default_rebuild;
use crate::{Result, median, timed};

pub fn measure(report: &mut Report) -> Result {
    let (small, large) = (scaled("spine", 1.0)?.generate()?, scaled("spine", 10.0)?.generate()?);
    let [usual, tenfold] =
        [&small, &large].map(|dungeon| median((0..7).map(|_| timed(|| dungeon.baked_light()).1)));
    let rebuilds = usual / default_rebuild()?;
    report.target(
        "The bake of the default",
        format_args!("{usual:.0} ms, or {rebuilds:.0} rebuilds"),
        "50 rebuilds",
        rebuilds <= 50.0,
    );
    let growth = tenfold / usual / (large.rooms().count() as f64 / small.rooms().count() as f64);
    let is_same = ThreadPoolBuilder::new().num_threads(1).build()?.install(|| large.baked_light())
        == large.baked_light();
    report.target(
        "The bake for each room, at 10 times the size",
        format_args!(
            "{growth:.2} times the usual, {} bytes on one thread",
            if is_same { "the same" } else { "other" }
        ),
        "1.5 times, the same bytes",
        growth <= 1.5 && is_same,
    );
    Ok(())
}
