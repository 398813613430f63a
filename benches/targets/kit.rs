//! What a kit adds to a slider's rebuild.

use undercroft::Recipe;

use crate::report::Report;
use crate::sliders::rebuild;
use crate::{Result, median};

/// Names a theme file with a kit. Without it, a kit of boxes is measured.
const THEME: &str = "UNDERCROFT_KIT";
const MOST: f64 = 1.5;

pub fn measure(report: &mut Report) -> Result {
    let theme = std::env::var(THEME).ok();
    report.table("A slider's rebuild with a kit (ms)", "Layout | Without | With");
    let mut worst = 0.0_f64;
    for layout in ["spine", "wards", "rooms"] {
        let (plain, mut clad) = (Recipe::new(layout)?, Recipe::new(layout)?);
        match &theme {
            Some(theme) => clad.set("look.theme_file", theme)?,
            None => clad.set_files("look.theme_file", undercroft::kit_of_boxes())?,
        };
        let pairs = (0..3)
            .map(|_| Ok([rebuild(plain.clone())?, rebuild(clad.clone())?]))
            .collect::<Result<Vec<_>>>()?;
        let [without, with] = [0, 1].map(|side| median(pairs.iter().map(|pair| pair[side])));
        report.row(format_args!("`{layout}` | {without:.2} | {with:.2}"));
        worst = worst.max(with / without);
    }
    report.target(
        "A slider's rebuild with a kit, against one without",
        format_args!("{worst:.2} times"),
        MOST,
        worst <= MOST,
    );
    Ok(())
}
