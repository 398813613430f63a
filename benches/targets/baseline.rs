//! This build against the first release, which `benches/baseline` has built, in turns.

use std::path::{Path, PathBuf};
use std::process::Command;

use undercroft::Recipe;

use crate::child::{self, output_of};
use crate::huge::{BARE, POINTS};
use crate::report::Report;
use crate::{Result, cases, median, sliders, timed};

const TURNS: usize = 5;
const MB: f64 = 1e6;

fn program(name: &str) -> Result<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/baseline").join(name);
    if path.is_file() {
        Ok(path)
    } else {
        Err(format!("there is no {}; run benches/baseline", path.display()).into())
    }
}

/// Runs `undercroft export` on one thread, and gives the time in seconds and the file.
fn export(program: &Path, name: &str, settings: &str) -> Result<(f64, Vec<u8>)> {
    let (folder, mut command) = (tempfile::tempdir()?, Command::new(program));
    command.current_dir(&folder).env("RAYON_NUM_THREADS", "1").args(["export", "-o", name]);
    command.args(settings.split_whitespace().flat_map(|setting| ["--set", setting]));
    let (output, ms) = timed(|| output_of(&mut command));
    output?;
    Ok((ms / 1e3, std::fs::read(folder.path().join(name))?))
}

/// The recipe as the baseline saves it.
fn saved(settings: &str) -> Result<String> {
    Ok(String::from_utf8(export(&program("undercroft")?, "recipe.toml", settings)?.1)?)
}

/// In milliseconds.
fn default_rebuild() -> Result<f64> {
    let report = String::from_utf8(output_of(Command::new(program("targets")?).arg("sliders"))?)?;
    let row = report.lines().find(|line| line.starts_with("| the default |"));
    Ok(row.and_then(|row| row.rsplit('|').nth(1)).ok_or("the baseline timed no default")?.trim().parse()?)
}

pub fn measure(report: &mut Report) -> Result {
    rebuilds(report)?;
    battle_map(report)?;
    memory(report)
}

fn rebuilds(report: &mut Report) -> Result {
    let old = Recipe::from_toml(&saved("")?)?;
    let turn = |_| Ok([default_rebuild()?, sliders::default_rebuild()?, sliders::rebuild(old.clone())?]);
    let turns = (0..TURNS).map(turn).collect::<Result<Vec<_>>>()?;
    let [baseline, default, old] = [0, 1, 2].map(|which| median(turns.iter().map(|turn| turn[which])));
    for (work, ms, least) in [("The default", default, 1.0), ("The baseline's default recipe", old, 1.5)] {
        report.target(
            format_args!("{work}, against the baseline's default"),
            format_args!("{:.2} times as fast ({ms:.2} and {baseline:.2} ms)", baseline / ms),
            format_args!("{least} times"),
            baseline / ms >= least,
        );
    }
    Ok(())
}

fn battle_map(report: &mut Report) -> Result {
    let programs = [program("undercroft")?, env!("CARGO_BIN_EXE_undercroft").into()];
    let (mut times, mut sizes) = ([Vec::new(), Vec::new()], [0.0; 2]);
    for which in [0, 1].repeat(3) {
        let (seconds, file) = export(&programs[which], "map.dd2vtt", "")?;
        times[which].push(seconds);
        sizes[which] = file.len() as f64 / MB;
    }
    let ([before, now], [was, size]) = (times.map(median), sizes);
    report.target(
        "The default's `.dd2vtt`, against the baseline's",
        format_args!(
            "{:.2} of the time ({now:.1} and {before:.1} s), {size:.1} MB for {was:.1} MB",
            now / before
        ),
        "a third, 10 MB",
        now <= before / 3.0 && size < 10.0,
    );
    Ok(())
}

fn memory(report: &mut Report) -> Result {
    let before = child::cost_in(&program("targets")?, saved(&format!("{POINTS} {BARE}"))?, true)?;
    let now = child::cost(&cases::recipe("spine", &format!("{POINTS} {BARE}"))?, true)?;
    let [peak, old_peak, file, old_file] =
        [now.peak, before.peak, now.file, before.file].map(|bytes| bytes / MB);
    report.target(
        "Peak memory for a `.glb` of 100,000 points, against the baseline's",
        format_args!(
            "{:.2} ({peak:.0} and {old_peak:.0} MB, for files of {file:.0} and {old_file:.0} MB)",
            peak / old_peak
        ),
        "0.5",
        peak <= old_peak / 2.0,
    );
    Ok(())
}
