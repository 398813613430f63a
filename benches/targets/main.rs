//! Measures Undercroft against its speed targets, and prints Markdown. `docs/performance.md` has the method.
//!
//! ```text
//! cargo bench --no-default-features --bench targets [-- [SECTION]... [PEERS]]
//! ```
//!
//! `PEERS` is a file of other generators' times on the same machine, with a JSON object on each
//! line: `{"peer", "generator", "width", "height", "ms", "floor_cells"}`.

mod bake;
mod baseline;
mod cases;
mod child;
mod edits;
mod find;
mod flights;
mod grids;
mod growth;
mod huge;
mod kit;
mod report;
mod routes;
mod sizes;
mod sliders;
mod threads;
mod wards;
mod web;

use std::process::ExitCode;
use std::time::Instant;

use undercroft::Dungeon;

use self::report::Report;

/// The same as the program's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;
type Built = std::result::Result<Dungeon, undercroft::Error>;

/// The sections that need more than this build, and so run only if they are named.
const NEEDY: [&str; 3] = ["baseline", "flights", "web"];

fn main() -> ExitCode {
    // Cargo passes `--bench`.
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let result = match arguments.as_slice() {
        [flag, job] if flag == child::FLAG => child::serve(job),
        _ => run(&arguments),
    };
    result.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run(arguments: &[String]) -> Result {
    let names = [
        "sliders", "baseline", "late", "growth", "sizes", "huge", "threads", "grids", "routes", "wards",
        "find", "bake", "edits", "kit", "flights", "web",
    ];
    let (chosen, files): (Vec<&str>, Vec<&str>) =
        arguments.iter().map(String::as_str).partition(|argument| names.contains(argument));
    let mut peers = Vec::new();
    for file in files {
        peers.extend(grids::read_peers(file).map_err(|error| {
            format!("{file} is no file of timings ({error}), and none of {}", names.join(", "))
        })?);
    }
    let sections: [&dyn Fn(&mut Report) -> Result; 16] = [
        &sliders::every_stage,
        &baseline::measure,
        &sliders::late_stages,
        &growth::measure,
        &sizes::measure,
        &huge::measure,
        &threads::measure,
        &|report| grids::measure(report, &peers),
        &routes::measure,
        &wards::measure,
        &find::measure,
        &bake::measure,
        &edits::measure,
        &kit::measure,
        &flights::measure,
        &web::measure,
    ];
    let mut report = Report::default();
    for (name, section) in names.into_iter().zip(sections) {
        if chosen.is_empty() && !NEEDY.contains(&name) || chosen.contains(&name) {
            eprintln!("measuring {name}");
            section(&mut report)?;
        }
    }
    print!("{report}");
    Ok(())
}

/// A dungeon with all its meshes, which a large one would leave until they are needed.
fn meshed(dungeon: Built) -> Built {
    dungeon.inspect(Dungeon::make_meshes)
}

/// The result of some work, and its time in milliseconds.
fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let began = Instant::now();
    let result = std::hint::black_box(work());
    (result, began.elapsed().as_secs_f64() * 1e3)
}

fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
