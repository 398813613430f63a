//! Trying a seed against wishes, beside building its dungeon.

use undercroft::{Recipe, Wish};

use crate::cases::LAYOUTS;
use crate::report::Report;
use crate::{Result, timed};

const SEEDS: u32 = 200;
/// Each needs more stages than the one before.
const WISHES: [&str; 4] = ["rooms=20-25", "loops=3-", "rooms=20-25 locks=1 secret_doors=1-", "walk=-300"];

/// On one thread, since `find` gives each seed one.
pub fn measure(report: &mut Report) -> Result {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    report.table(
        "Seeds tried in the time of one build",
        &format!("Layout | {}", WISHES.map(|text| format!("`{text}`")).join(" | ")),
    );
    for layout in LAYOUTS {
        let mut recipe = Recipe::new(layout)?;
        let mut time = |work: &(dyn Fn(&Recipe) -> std::result::Result<(), undercroft::Error> + Sync)| {
            let (done, ms) =
                pool.install(|| timed(|| (0..SEEDS).try_for_each(|seed| work(recipe.set_seed(seed)))));
            done.map(|()| ms)
        };
        let (whole, mut ratios) = (time(&|recipe| recipe.generate().map(drop))?, Vec::new());
        for text in WISHES {
            let wishes = Wish::parse_all(text)?;
            ratios.push(whole / time(&|recipe| recipe.grants(&wishes).map(drop))?);
        }
        report.row(format_args!(
            "{layout} | {}",
            Vec::from_iter(ratios.iter().map(|ratio| format!("{ratio:.1}"))).join(" | ")
        ));
        if matches!(layout, "wards" | "spine") {
            let least = ratios.iter().copied().fold(f64::MAX, f64::min);
            report.target(
                format_args!("`find` tries a seed of `{layout}`"),
                format_args!("{least:.1} times as fast as a build, at worst"),
                "5 times",
                least >= 5.0,
            );
        }
    }
    Ok(())
}
