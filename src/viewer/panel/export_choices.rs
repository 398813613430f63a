//! The formats, targets and options of an export, in plain words.

use bevy_egui::egui::{self, DragValue, RichText, Ui};

use super::Panel;
use crate::export::{ExportOptions, Target};

/// The cap on lights when it is first switched on.
const USUAL_CAP: usize = 64;

/// Each extension with its name and its use.
pub(super) const FORMAT_NAMES: [(&str, &str, &str); 9] = [
    ("glb", "3D model", "for a game engine or Blender"),
    ("gltf", "3D model as text", "the same, but larger"),
    ("dd2vtt", "Battle map", "for a virtual tabletop"),
    ("png", "Paper map", "to print or share"),
    ("svg", "Paper map to edit", "as vector art"),
    ("html", "Booklet", "maps, and every room described"),
    ("json", "Data", "rooms, doors and keys, for your code"),
    ("txt", "Text map", "a letter for each tile"),
    ("toml", "Recipe", "to open here again"),
];

const SWITCH_NAMES: [(&str, &str, &str); 10] = [
    ("ceilings", "Ceilings", "Without them, the model is cut open for a view from above."),
    ("props", "Furniture", "Furniture, clutter and torches."),
    ("lights", "Lights", "The light of torches and fires."),
    ("textures", "Textures", "Without them, each material has a flat colour."),
    ("merge_meshes", "Merge meshes", "One mesh for each level and material, in place of one for each room."),
    ("lightmap_uvs", "Lightmap UVs", "A second UV set, to bake light into."),
    (
        "bake_light",
        "Baked light",
        "The light that you see here, in the model itself. It needs no lights, and makes the file larger.",
    ),
    (
        "compress",
        "Compress",
        "Smaller meshes, for the web or Unity. Blender, Godot and Unreal cannot read them.",
    ),
    ("walk_graph", "Pathfinding graph", "The points and links for finding paths."),
    ("room_numbers", "Room numbers", "Numbers on the rooms of the map."),
];

/// Those that a format can be made for, with their names.
pub(super) fn targets(extension: &str) -> &'static [(Target, &'static str)] {
    match extension {
        "glb" | "gltf" => &[
            (Target::Godot, "Godot"),
            (Target::Unity, "Unity"),
            (Target::Unreal, "Unreal"),
            (Target::Blender, "Blender"),
            (Target::Generic, "Any other"),
        ],
        "dd2vtt" => &[(Target::Generic, "Foundry and others"), (Target::MapTool, "MapTool")],
        _ => &[],
    }
}

fn what_it_gets(extension: &str, target: Target) -> String {
    let own = match target {
        _ if extension == "dd2vtt" => {
            return "A picture of each level, with its walls, doors and lights.".to_owned();
        }
        Target::Godot => "With collision, occluders, an add-on and a scene to walk in.",
        Target::Unity => "Each solid is named for the collider that it needs.",
        Target::Unreal => "With collision.",
        Target::Blender => "With lights of the right strength.",
        _ => "Without collision.",
    };
    format!("{own} Doors, keys and monsters are nodes, and a locked door names its key.")
}

/// Whether a format heeds what `change` does to the usual options.
fn heeds(extension: &str, change: impl FnOnce(&mut ExportOptions)) -> bool {
    let mut options = ExportOptions::default();
    change(&mut options);
    options.flags().iter().any(|(_, formats)| formats.contains(&extension))
}

impl Panel<'_, '_> {
    /// Only those that the format heeds.
    pub(super) fn export_choices(&mut self, ui: &mut Ui, extension: &str) {
        let (count, options) =
            (self.draft.0.levels().count(), &mut self.documents.current_mut().export.options);
        options.levels.retain(|&number| number <= count);
        if !targets(extension).is_empty() {
            ui.strong("Made for");
            // A target of another format is the usual one here.
            let is_own = targets(extension).iter().any(|known| known.0 == options.target);
            let current = if is_own { options.target } else { Target::Generic };
            ui.horizontal_wrapped(|ui| {
                for &(target, name) in targets(extension) {
                    if self
                        .probe
                        .see(target.name(), ui.add(egui::Button::new(name).selected(target == current)))
                        .clicked()
                    {
                        options.target = target;
                    }
                }
            });
            ui.label(RichText::new(what_it_gets(extension, current)).small().weak());
        }
        let heeded = Vec::from_iter(
            (0..SWITCH_NAMES.len())
                .filter(|&index| heeds(extension, |usual| *usual.switches()[index].1 ^= true)),
        );
        if !heeded.is_empty() {
            ui.strong("With");
        }
        egui::Grid::new("export switches").show(ui, |ui| {
            for (place, index) in heeded.into_iter().enumerate() {
                let (_, name, tip) = SWITCH_NAMES[index];
                self.probe
                    .see(&format!("export {name}"), ui.checkbox(options.switches()[index].1, name))
                    .on_hover_text(tip);
                if place % 3 == 2 {
                    ui.end_row();
                }
            }
        });
        if options.lights && heeds(extension, |usual| usual.max_lights = Some(1)) {
            ui.horizontal_wrapped(|ui| light_cap(ui, options, extension));
        }
        if count > 1 && heeds(extension, |usual| usual.levels = vec![1]) {
            ui.horizontal_wrapped(|ui| self.level_switches(ui, count));
        }
    }

    /// The last level that is on cannot be switched off.
    fn level_switches(&mut self, ui: &mut Ui, count: usize) {
        let options = &mut self.documents.current_mut().export.options;
        let mut chosen: Vec<usize> = (1..=count).filter(|number| options.has_level(number - 1)).collect();
        ui.label("Levels");
        for number in 1..=count {
            let place = chosen.binary_search(&number);
            let switch = ui.checkbox(&mut place.is_ok(), number.to_string());
            match (self.probe.see(&format!("export level {number}"), switch).clicked(), place) {
                (true, Ok(index)) if chosen.len() > 1 => _ = chosen.remove(index),
                (true, Err(index)) => chosen.insert(index, number),
                _ => {}
            }
        }
        options.levels = if chosen.len() == count { Vec::new() } else { chosen };
    }
}

fn light_cap(ui: &mut Ui, options: &mut ExportOptions, extension: &str) {
    let (mut is_capped, mut cap) = (options.max_lights.is_some(), options.max_lights.unwrap_or(USUAL_CAP));
    ui.checkbox(&mut is_capped, "Choose how many lights");
    if is_capped {
        ui.add(DragValue::new(&mut cap).range(0..=100_000));
    } else if let Some(usual) = options.target.usual_lights().filter(|_| extension != "dd2vtt") {
        ui.weak(format!("Now {usual}, which any viewer can show"));
    }
    options.max_lights = is_capped.then_some(cap);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::export::FORMATS;

    #[test]
    fn every_format_target_and_switch_has_its_words() {
        assert!(FORMATS.iter().all(|format| FORMAT_NAMES.iter().any(|named| named.0 == format.0)));
        let named = [targets("glb"), targets("dd2vtt")].concat();
        assert!(Target::ALL.iter().all(|target| named.iter().any(|named| named.0 == *target)));
        assert_eq!(
            ExportOptions::default().switches().map(|switch| switch.0),
            SWITCH_NAMES.map(|switch| switch.0)
        );
    }
}
