//! Keeps `docs/parameters.md` the same as the declarations. `UNDERCROFT_PIN=1` rewrites it.

use std::fmt::Write;

use serde_json::Value;

use crate::program::Folder;

#[test]
fn the_reference_page_lists_the_parameters_as_they_are() {
    let params: Vec<Value> = serde_json::from_str(&Folder::new().succeeds("params --json")).unwrap();
    let mut page = "# Parameters\n\nA parameter's full name is `group.name`. `undercroft params` prints the same list.\n".to_owned();
    let mut groups: Vec<&str> =
        params.iter().map(|param| param["name"].as_str().unwrap().split('.').next().unwrap()).collect();
    groups.dedup();
    for group in groups {
        writeln!(page, "\n## {group}\n\n| Name | Default | Allowed | Meaning |\n|---|---|---|---|").unwrap();
        for param in &params {
            let text = |key: &str| param[key].as_str().unwrap();
            let Some(name) = text("name").strip_prefix(&format!("{group}.")) else { continue };
            let allowed = match (param["min"].as_f64(), param["max"].as_f64(), param["choices"].as_array()) {
                (Some(min), Some(max), _) => format!("{min} to {max} {}", text("unit")),
                (.., Some(choices)) => {
                    choices.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(", ")
                }
                _ => String::new(),
            };
            writeln!(page, "| `{name}` | `{}` | {allowed} | {} |", param["default"], text("help")).unwrap();
        }
    }
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/parameters.md");
    if std::env::var_os("UNDERCROFT_PIN").is_some() {
        std::fs::write(file, &page).unwrap();
    }
    assert!(
        std::fs::read_to_string(file).unwrap().lines().eq(page.lines()),
        "run the tests with UNDERCROFT_PIN=1"
    );
}
