//! `view --bench`: works the whole viewer, panel and all, by a fixed script, and reports what it cost.

use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use bevy::ecs::entity::Entities;
use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use bevy::time::TimeUpdateStrategy;

use super::builder::Builder;
use super::camera::{Rig, Tour};
use super::intent::{Intent, Jump, Mode};
use super::light::{Quality, Torchlight};
use super::redraw::{Redraw, keep_drawing};
use super::shown::{Draft, Shown};
use crate::base::error::{Error, Result};

/// The tour goes half a metre in this time.
const STEP: Duration = Duration::from_micros(111_111);
const FLIGHT_FRAMES: usize = 600;
const REBUILDS: usize = 1000;
/// The seeds repeat after this many rebuilds, so that each row of the report is of the same dungeon.
const ROUND: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(not(target_family = "wasm"), derive(clap::ValueEnum))]
pub(crate) enum Bench {
    /// Fly the first 300 m of the tour, and report frame times, meshes drawn and lights
    Flight,
    /// Rebuild a thousand times, and report entities, assets and memory
    Rebuilds,
    /// Time an edit and a slider against a full build, with no window
    Changes,
}

#[derive(Resource)]
struct BenchRun {
    report: Sender<Result<String>>,
    frame_began: Instant,
    has_begun: bool,
}

impl BenchRun {
    fn end(&self, commands: &mut Commands, report: Result<String>) {
        _ = self.report.send(report);
        commands.write_message(AppExit::Success);
    }
}

pub(super) fn run(mut app: App, bench: Bench) -> Result<String> {
    let (report, receiver) = mpsc::channel();
    let has_begun = |run: Res<BenchRun>| run.has_begun;
    app.insert_resource(BenchRun { report, frame_began: Instant::now(), has_begun: false })
        .insert_resource(TimeUpdateStrategy::ManualDuration(STEP))
        .add_systems(First, |mut run: ResMut<BenchRun>| run.frame_began = Instant::now())
        .add_systems(Last, begin.after(keep_drawing));
    if bench == Bench::Flight {
        app.add_systems(Last, fly.run_if(has_begun).after(begin));
    } else {
        app.add_systems(Last, rebuild.run_if(has_begun).after(begin));
    }
    app.run();
    receiver.try_recv().map_err(|_| Error::failed("the window was closed before the benchmark ended"))?
}

fn begin(
    mut commands: Commands,
    mut run: ResMut<BenchRun>,
    builder: Res<Builder>,
    mut redraw: ResMut<Redraw>,
    camera: Single<&Camera, With<Rig>>,
) {
    if let Some(error) = &builder.error {
        run.end(&mut commands, Err(error.clone()));
    }
    if redraw.is_settled() && !camera.is_active {
        run.end(
            &mut commands,
            Err(Error::input("the window has no room beside the panel; give a larger --size")),
        );
    }
    run.has_begun |= redraw.is_settled();
    if run.has_begun {
        redraw.request();
        commands.write_message(bevy::window::RequestRedraw);
    }
}

const MEASURES: [&str; 4] = ["Frame (ms)", "CPU outside drawing (ms)", "Meshes drawn", "Lights"];

#[derive(Default)]
struct Flyby {
    frames: Vec<[f64; MEASURES.len()]>,
    last_began: Option<Instant>,
}

fn fly(
    mut commands: Commands,
    (run, shown, torchlight): (Res<BenchRun>, Res<Shown>, Res<Torchlight>),
    (adapter, quality, tour): (Res<RenderAdapterInfo>, Res<Quality>, Res<Tour>),
    meshes: Query<&ViewVisibility, With<Mesh3d>>,
    mut intent: ResMut<Intent>,
    mut flight: Local<Flyby>,
) {
    let busy = run.frame_began.elapsed();
    let Some(last_began) = flight.last_began.replace(run.frame_began) else {
        intent.jump = Some(Jump::Mode(Mode::Tour));
        return;
    };
    let [frame, busy] = [run.frame_began - last_began, busy].map(|time| time.as_secs_f64() * 1e3);
    let drawn = meshes.iter().filter(|visibility| visibility.get()).count();
    flight.frames.push([frame, busy, drawn as f64, torchlight.count as f64]);
    if !tour.is_paused && flight.frames.len() < FLIGHT_FRAMES {
        return;
    }
    // The first two frames hold the search for the route.
    let frames = &flight.frames[2.min(flight.frames.len() - 1)..];
    let mut lines = vec![
        format!(
            "{} rooms, {} frames, {:?} quality on {}\n",
            shown.rooms,
            frames.len(),
            *quality,
            adapter.name
        ),
        "| | Mean | Median | 95th percentile | Most |\n|---|--:|--:|--:|--:|".to_owned(),
    ];
    for (index, name) in MEASURES.into_iter().enumerate() {
        let mut values: Vec<f64> = frames.iter().map(|frame| frame[index]).collect();
        values.sort_by(f64::total_cmp);
        let [median, high, most] = [50, 95, 100].map(|percent| values[(values.len() - 1) * percent / 100]);
        let (mean, digits) =
            (values.iter().sum::<f64>() / values.len() as f64, if index < 2 { 2 } else { 0 });
        lines.push(format!(
            "| {name} | {mean:.digits$} | {median:.digits$} | {high:.digits$} | {most:.digits$} |"
        ));
    }
    run.end(&mut commands, Ok(lines.join("\n")));
}

/// In megabytes, where the system tells.
fn resident_memory() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse::<u64>().ok()? * 1024 / 1_000_000)
}

#[derive(Default)]
struct Rebuilds {
    count: usize,
    rows: String,
}

fn rebuild(
    mut commands: Commands,
    (run, builder, entities): (Res<BenchRun>, Res<Builder>, &Entities),
    (meshes, images): (Res<Assets<Mesh>>, Res<Assets<Image>>),
    lines: Res<Assets<GizmoAsset>>,
    mut draft: ResMut<Draft>,
    mut done: Local<Rebuilds>,
) {
    if builder.is_busy(&draft) {
        return;
    }
    if done.count > 0 && done.count.is_multiple_of(ROUND) {
        let memory = resident_memory().map_or_else(String::new, |megabytes| megabytes.to_string());
        let counts =
            [done.count, entities.count_spawned() as usize, meshes.len(), images.len() + lines.len()];
        done.rows += &format!("\n| {} | {memory} |", counts.map(|count| count.to_string()).join(" | "));
    }
    if done.count == REBUILDS {
        let head = "| Rebuilds | Entities | Meshes | Other assets | Memory (MB) |\n|--:|--:|--:|--:|--:|";
        run.end(&mut commands, Ok(format!("{head}{}", done.rows)));
    }
    done.count += 1;
    draft.0.set_seed(done.count % ROUND);
}
