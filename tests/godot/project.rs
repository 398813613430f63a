//! A folder that Godot imports and plays, with no window.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::{Deserialize, Serialize};
use serde_json::json;

/// Ten minutes of play, after which a script that failed is ended.
const MOST_FRAMES: &str = "36000";

pub struct Project(pub PathBuf);

/// A walk along a route, which starts `from` the `start`, from `here`, or at the first corner of the `route`.
#[derive(Serialize)]
pub struct Leg {
    pub from: &'static str,
    pub route: Vec<[f64; 3]>,
}

/// What came of one.
#[derive(Debug, Deserialize)]
pub struct Report {
    pub arrived: bool,
    pub hint: String,
    /// The keys taken, the kinds of the doors opened, the traps sprung and the exit, in their order.
    pub events: Vec<String>,
    pub at: [f64; 3],
    pub health: u32,
    pub lights: usize,
    pub shadows: usize,
}

impl Report {
    pub fn has(&self, event: &str) -> bool {
        self.events.iter().any(|own| own == event)
    }
}

impl Project {
    /// An empty one. It stays in `target/tmp`, to be opened after a failure.
    pub fn new(name: &str) -> Self {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("godot").join(name);
        _ = fs::remove_dir_all(&folder);
        fs::create_dir_all(&folder).unwrap();
        Self(folder)
    }

    /// Gives what it printed, which has no error or warning.
    fn godot(&self, arguments: &[&str]) -> String {
        let mut command = Command::new(std::env::var_os("GODOT").unwrap_or("godot".into()));
        command.arg("--headless").arg("--path").arg(&self.0).args(arguments);
        command
            .envs(["CONFIG", "DATA", "CACHE"].map(|kind| (format!("XDG_{kind}_HOME"), self.0.join(".home"))));
        let output = command.output().expect("Godot is named by GODOT, or is on the PATH");
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(output.status.success() && !text.contains("ERROR") && !text.contains("WARNING"), "{text}");
        text
    }

    /// Without a `scene`, it plays the project's main one.
    pub fn play<const N: usize>(&self, scene: Option<&str>, legs: [Leg; N]) -> [Report; N] {
        fs::write(self.0.join("bot.gd"), include_str!("bot.gd")).unwrap();
        fs::write(self.0.join("job.json"), json!({"scene": scene, "legs": legs[..]}).to_string()).unwrap();
        self.godot(&["--import"]);
        let text = self.godot(&["--script", "bot.gd", "--fixed-fps", "60", "--quit-after", MOST_FRAMES]);
        let reports = text.lines().filter_map(|line| line.strip_prefix("REPORT "));
        Vec::from_iter(reports.map(|report| serde_json::from_str(report).unwrap())).try_into().expect(&text)
    }
}
