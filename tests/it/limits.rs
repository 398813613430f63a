//! What is past a limit is refused before it takes any memory, in words that say what to do.

use crate::program::{Folder, Outcome};

const HUGE_SPINE: &str = "--set spine.columns=400 --set spine.rows=400";
const HUGE_MAZE: &str = "--layout maze --set maze.width=1000 --set maze.height=1000";

/// Where there is a shell to set it, under a cap of 1 GB.
fn capped(folder: &Folder, arguments: &str) -> Outcome {
    #[cfg(target_os = "linux")]
    return Outcome::of(&mut folder.command_after("ulimit -v 1000000", arguments));
    #[cfg(not(target_os = "linux"))]
    folder.run(arguments)
}

#[test]
fn a_product_that_is_too_large_is_refused_with_its_limit_and_its_factors() {
    let cases = [
        (
            format!("{HUGE_SPINE} --set levels.count=20"),
            "with spine.columns = 400, spine.rows = 400, levels.count = 20, the dungeon has 3200000 points, \
             but the limit is 160000 points; set spine.columns to 13 or spine.rows to 13",
        ),
        (
            format!("{HUGE_MAZE} --set levels.count=3"),
            "has 3000000 tiles, but the limit is 2000000 tiles; \
             set maze.width to 666 or maze.height to 666 or levels.count to 2",
        ),
        (
            "--set spine.columns=400 --set spine.spacing=40".to_owned(),
            "is 16000 m across, but the limit is 7800 m; set spine.columns to 195 or spine.spacing to 19.5",
        ),
        ("--layout rows --set rows.rooms=4000".to_owned(), "set rows.rooms to 2435 or rows.per_row to 9"),
        (
            format!("{HUGE_MAZE} --set shell.cell_size=6"),
            "GB of memory, but the limit is 10 GB; set maze.width to",
        ),
        (
            "--set levels.count=2 --set level.2.spine.rows=400 --set level.2.spine.spacing=20".to_owned(),
            "level 2: with spine.columns = 10, spine.rows = 400, spine.spacing = 20",
        ),
        ("--set spine.columns=300 --set spine.rows=300 --merge-meshes".to_owned(), "limit for glTF is 4 GiB"),
        ("--set levels.count=21".to_owned(), "levels.count is 21, but must be a whole number from 1 to 20"),
    ];
    let folder = Folder::new();
    for (source, message) in cases {
        capped(&folder, &format!("export {source} -o huge.glb")).assert_failure(2, message);
        assert!(!folder.path("huge.glb").exists());
    }
}

#[cfg(unix)]
#[test]
fn a_file_that_is_too_large_is_refused() {
    let folder = Folder::new();
    for (name, start, limit) in [
        ("typed.toml", "seed = ", 16),
        ("saved.toml", "format = \"undercroft-recipe\"", 256),
        ("export.json", "{\"format\": \"undercroft-dungeon\"", 2048),
        ("map.json", "{\"rects\": [", 16),
        ("map.txt", "#####\n#...#\n", 16),
    ] {
        folder.write(name, start);
        // Sparse, so it takes no disk.
        std::fs::File::options().write(true).open(folder.path(name)).unwrap().set_len(3 << 30).unwrap();
        capped(&folder, &format!("audit {name}")).assert_failure(2, &format!("limit of {limit} MiB"));
    }
}

#[test]
fn what_is_no_size_is_refused_in_a_setting_and_in_a_file() {
    let folder = Folder::new();
    for name in ["spine.spacing", "spine.columns", "shell.cell_size", "levels.count"] {
        for value in ["nan", "inf", "-inf", "-3", "1e300"] {
            folder.fails(&format!("audit --set {name}={value}"), 2, &format!("{name} is "));
            folder.write("recipe.toml", format!("{name} = {value}"));
            folder.fails("audit recipe.toml", 2, &format!("{name} is "));
        }
    }
}

#[test]
fn random_recipes_are_tallied_and_the_same_on_every_run() {
    let (folder, arguments) = (Folder::new(), "audit --random 0..40 --max-size 300");
    let summary = folder.succeeds(arguments);
    assert_eq!(summary, folder.succeeds(arguments));
    let total = summary.lines().find(|line| line.starts_with("all ")).unwrap();
    let counts: Vec<u32> = total.split_whitespace().skip(1).map(|count| count.parse().unwrap()).collect();
    assert!(counts[0] >= 36 && counts[0] + counts[1] == 40 && counts[2] == 0, "{summary}");
    assert!(summary.contains("\nmaze ") && summary.contains("\n100 to 999 "), "{summary}");
    let reasons = folder
        .succeeds("audit --random 0..9 --max-size 300 --set layout=spine --set spine.room_radius_min=6");
    assert!(reasons.contains(" refused: spine.room_radius_min"), "{reasons}");
    folder.fails("audit --random 0..9 --layout cave", 2, "cannot be used with");
    folder.fails("audit --max-size 300", 2, "--random");
    let fixed = folder.run("audit --random 0..12 --max-size 300 --set levels.count=1 --set layout=rectangle");
    assert!(
        fixed.code == 0 && fixed.data.contains("\nrectangle ") && !fixed.data.contains("\nmaze "),
        "{}",
        fixed.messages
    );
}

#[test]
#[cfg(feature = "viewer")]
fn the_benchmark_of_changes_needs_no_window_and_an_edit_lays_nothing_out() {
    let report = Folder::new().succeeds("view --bench=changes --set spine.columns=3 --set spine.rows=3");
    assert!(report.contains("| An edit |  |  | ") && !report.contains("| A slider |  |"), "{report}");
}
