//! From a slider's change to meshes ready, on a generator that lives on, as the viewer's does.

use std::path::Path;

use undercroft::{Generator, Recipe};

use crate::cases::number;
use crate::report::Report;
use crate::{Result, median, meshed, timed};

const FRAME_MS: f64 = 1000.0 / 60.0;
const WARM_UP: usize = 10;
const STEPS: usize = 101;

/// Medians in milliseconds.
struct Drag {
    total: f64,
    /// Each stage that ran in any step.
    stages: Vec<(&'static str, f64)>,
}

impl Drag {
    /// Moves a slider to and fro, by up to nine `notch`es from where the recipe has it.
    fn of(mut recipe: Recipe, [group, name]: [&str; 2], notch: f64) -> Result<Self> {
        let (start, mut generator) = (number(&recipe, group, name).ok_or(name)?, Generator::default());
        generator.generate(&recipe)?;
        let mut totals = Vec::new();
        let mut stages: Vec<(&str, Vec<f64>)> = Vec::new();
        for step in 1..=WARM_UP + STEPS {
            let (parameter, value) = (format!("{group}.{name}"), start + notch * (step % 10) as f64);
            // Only the generator still holds the dungeon before it, so freeing that is part of the time.
            let (dungeon, ms) = timed(|| meshed(generator.generate(recipe.set(&parameter, value)?)));
            totals.push(ms);
            for &(stage, time) in dungeon?.timings() {
                match stages.iter_mut().find(|known| known.0 == stage) {
                    Some((_, times)) => times.push(time.as_secs_f64() * 1e3),
                    None => stages.push((stage, vec![time.as_secs_f64() * 1e3])),
                }
            }
        }
        let stages = stages.into_iter().map(|(stage, times)| (stage, median(times))).collect();
        Ok(Self { total: median(totals.split_off(WARM_UP)), stages })
    }

    /// With a slider that moves every wall.
    fn of_every_stage(recipe: Recipe) -> Result<Self> {
        let sliders = [["spine", "corridor_width"], ["rows", "corridor_width"]];
        let own = sliders.into_iter().find(|[group, name]| number(&recipe, group, name).is_some());
        Self::of(recipe, own.unwrap_or(["shell", "cell_size"]), 0.01)
    }

    fn names(&self) -> Vec<&'static str> {
        self.stages.iter().map(|stage| stage.0).collect()
    }
}

/// The time of a rebuild of the default dungeon, in milliseconds.
pub fn default_rebuild() -> Result<f64> {
    rebuild(Recipe::default())
}

pub fn rebuild(recipe: Recipe) -> Result<f64> {
    Ok(Drag::of_every_stage(recipe)?.total)
}

pub fn all_stages() -> Result<Vec<&'static str>> {
    Ok(Recipe::default().generate()?.timings().iter().map(|stage| stage.0).collect())
}

fn presets() -> Result<Vec<String>> {
    let mut names = Vec::new();
    for file in Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/presets").read_dir()? {
        names.extend(file?.path().file_stem().and_then(|name| name.to_str()).map(str::to_owned));
    }
    names.sort();
    Ok(names)
}

pub fn every_stage(report: &mut Report) -> Result {
    let stages = all_stages()?;
    report
        .table("A slider that reruns every stage (ms)", &format!("Preset | {} | In all", stages.join(" | ")));
    let mut measure = |name: &str, recipe: Recipe| -> Result<f64> {
        let drag = Drag::of_every_stage(recipe)?;
        if drag.names() != stages {
            return Err(format!("the slider of {name} reran only {:?}", drag.names()).into());
        }
        let cells: Vec<String> = drag.stages.iter().map(|(_, ms)| format!("{ms:.2}")).collect();
        report.row(format_args!("{name} | {} | {:.2}", cells.join(" | "), drag.total));
        Ok(drag.total)
    };
    let (default, mut slowest) = (measure("the default", Recipe::default())?, (0.0, String::new()));
    let wards = measure("the default `wards`", Recipe::new("wards")?)?;
    let (presets, mut quick) = (presets()?, 0);
    for name in presets.iter().cloned() {
        let ms = measure(&name, Recipe::preset(&name)?)?;
        quick += usize::from(ms <= FRAME_MS / 4.0);
        if ms > slowest.0 {
            slowest = (ms, name);
        }
    }
    for (work, ms, most) in [
        ("The default".to_owned(), default, FRAME_MS / 4.0),
        ("The default `wards`".to_owned(), wards, FRAME_MS / 2.0),
        (format!("The slowest preset, `{}`", slowest.1), slowest.0, FRAME_MS),
    ] {
        let work = format!("{work}, from a slider's change to meshes");
        report.target(work, format!("{ms:.2} ms"), format!("{most:.2} ms"), ms <= most);
    }
    let count = presets.len();
    report.target(
        "Presets within a quarter of a frame",
        format!("{quick} of {count}"),
        "half",
        quick * 2 >= count,
    );
    Ok(())
}

pub fn late_stages(report: &mut Report) -> Result {
    let stages = all_stages()?;
    for (slider, first) in [(["look", "props"], "furnish"), (["shell", "wall_height"], "extrude")] {
        let drag = Drag::of(Recipe::default(), slider, 0.02)?;
        let earlier: Vec<_> = stages.iter().take_while(|&&stage| stage != first).collect();
        report.target(
            format_args!("A change of `{}`", slider.join(".")),
            format_args!("runs {}, in {:.2} ms", drag.names().join(" and "), drag.total),
            format_args!("no stage before {first}"),
            !drag.names().iter().any(|stage| earlier.contains(&stage)),
        );
    }
    Ok(())
}
