//! Runs a job in a process of its own, so that the peak of its memory is the job's alone.

use std::path::Path;
use std::process::Command;

use serde::{Deserialize, Serialize};
use undercroft::{ExportOptions, Recipe};

use crate::{Result, cases, timed};

pub const FLAG: &str = "--child";

#[derive(Deserialize, Serialize)]
struct Job {
    recipe: String,
    /// Whether the dungeon is also written, as `.glb` without props.
    exports: bool,
}

/// Sizes are in bytes.
#[derive(Deserialize, Serialize)]
pub struct Cost {
    pub ms: f64,
    /// The resident memory before the job, and the most during it.
    pub before: f64,
    pub peak: f64,
    pub file: f64,
}

pub fn cost(recipe: &Recipe, exports: bool) -> Result<Cost> {
    cost_in(&std::env::current_exe()?, recipe.to_toml(), exports)
}

/// `program` is this benchmark, of any release.
pub fn cost_in(program: &Path, recipe: String, exports: bool) -> Result<Cost> {
    let (job, mut command) = (serde_json::to_string(&Job { recipe, exports })?, Command::new(program));
    if !exports {
        // Huge pages, and pages that were freed but kept, would drown what a small dungeon takes.
        command.env("MIMALLOC_ALLOW_THP", "0").env("MIMALLOC_PURGE_DELAY", "0");
    }
    Ok(serde_json::from_slice(&output_of(command.args([FLAG, &job]))?)?)
}

pub fn output_of(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output()?;
    if !output.status.success() {
        return Err(format!("{}: {}", output.status, String::from_utf8_lossy(&output.stderr).trim()).into());
    }
    Ok(output.stdout)
}

pub fn serve(job: &str) -> Result {
    let job: Job = serde_json::from_str(job)?;
    let (recipe, folder) = (Recipe::from_toml(&job.recipe)?, tempfile::tempdir()?);
    // Starts the threads and reads the shipped files, which no dungeon pays for twice.
    cases::recipe("spine", "spine.columns=2 spine.rows=2")?.generate()?;
    let (before, path) = (memory("VmRSS")?, folder.path().join("dungeon.glb"));
    let (file, ms) = timed(|| -> Result<u64> {
        let dungeon = recipe.generate()?;
        if !job.exports {
            dungeon.make_meshes();
            return Ok(0);
        }
        dungeon.export(&path, &ExportOptions::default().props(false))?;
        Ok(path.metadata()?.len())
    });
    println!("{}", serde_json::to_string(&Cost { ms, before, peak: memory("VmHWM")?, file: file? as f64 })?);
    Ok(())
}

fn memory(field: &str) -> Result<f64> {
    let status = std::fs::read_to_string("/proc/self/status").or(Err("memory is measured only on Linux"))?;
    let line =
        status.lines().find_map(|line| line.strip_prefix(field)).ok_or("the kernel tells no memory")?;
    Ok(line.trim_matches(|letter: char| !letter.is_ascii_digit()).parse::<f64>()? * 1024.0)
}
