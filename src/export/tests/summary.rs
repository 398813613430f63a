//! What is told of an export before it is written.

use std::path::Path;

use serde_json::Value;

use crate::export::{ExportOptions, FORMATS, Target};
use crate::tests::recipe;

#[test]
fn the_summary_has_the_size_and_the_counts_of_the_file() {
    let dungeon = recipe("spine", &["spine.columns=2", "spine.rows=2", "levels.count=2"]).generate().unwrap();
    let usual = ExportOptions::default;
    for options in [usual().max_lights(5), usual().target(Target::Godot).levels([2]).props(false)] {
        for (extension, _) in FORMATS {
            let name = format!("a.{extension}");
            let summary = dungeon.summary(Path::new(&name), &options).unwrap();
            let files = dungeon.export_files(&name, &options).unwrap();
            let ratio = summary.bytes as f64 / files.iter().map(|file| file.1.len() as f64).sum::<f64>();
            assert!(ratio == 1.0 || summary.is_guess && (0.6..1.6).contains(&ratio), "{name}: {ratio}");
            if *extension == "gltf" && options.target == Target::Generic {
                let file: Value = serde_json::from_slice(&files[0].1).unwrap();
                let nodes = file["nodes"].as_array().unwrap();
                let meshes =
                    nodes.iter().filter_map(|node| Some(&file["meshes"][node["mesh"].as_u64()? as usize]));
                let indices = meshes
                    .flat_map(|mesh| mesh["primitives"].as_array().unwrap())
                    .map(|part| &file["accessors"][part["indices"].as_u64().unwrap() as usize]["count"]);
                let triangles = indices.map(|count| count.as_u64().unwrap() as usize / 3).sum();
                assert_eq!(summary.counts, [(triangles, "triangle"), (nodes.len(), "node"), (5, "light")]);
            }
        }
    }
}
