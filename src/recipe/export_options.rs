//! What to put in an export, and which program it is meant for.

use std::ops::RangeInclusive;

use crate::base::error::{Error, Result};

/// The formats that can hold only some levels.
pub(crate) const LEVELLED: &[&str] = &["glb", "gltf", "dd2vtt", "svg", "png", "txt"];

/// The program that a file is meant for. Each reader of glTF has its own strength of light and its
/// own way to be told of collision, and each tabletop its own idea of a door.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// glTF that shows a lit dungeon in any program, with few enough lights for three.js, and battle
    /// maps for Foundry.
    #[default]
    Generic,
    /// Blender, whose importer makes lights 683 times weaker.
    Blender,
    /// The Godot 4 editor, which makes collision and occluders from the ends of names. An add-on and a
    /// scene to walk in go with the file.
    Godot,
    /// Unity with glTFast.
    Unity,
    /// Unreal Engine 5, which takes meshes named `UCX_…` for collision.
    Unreal,
    /// MapTool, which would make walls of the doors of a battle map. Its glTF is that of `Generic`.
    MapTool,
}

impl Target {
    pub(crate) const ALL: [Self; 6] =
        [Self::Generic, Self::Blender, Self::Godot, Self::Unity, Self::Unreal, Self::MapTool];

    /// How many lights glTF keeps if no number is asked for. A browser's shader takes four vectors for
    /// each, of the 224 that it is sure to have.
    pub(crate) fn usual_lights(self) -> Option<usize> {
        matches!(self, Self::Generic | Self::MapTool).then_some(32)
    }

    /// Whether what reads the glTF may draw only a few lights.
    pub(crate) fn limits_lights(self) -> bool {
        matches!(self, Self::Generic | Self::MapTool | Self::Godot)
    }

    /// In any case.
    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|target| target.name().eq_ignore_ascii_case(name.trim()))
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Generic => "generic",
            Self::Blender => "blender",
            Self::Godot => "godot",
            Self::Unity => "unity",
            Self::Unreal => "unreal",
            Self::MapTool => "maptool",
        }
    }
}

/// How to export. Each option applies to the formats that have a use for it.
///
/// ```
/// use undercroft::{ExportOptions, Recipe, Target};
///
/// let options = ExportOptions::default().target(Target::Unity).props(false).textures(false);
/// let files = Recipe::new("chain")?.generate()?.export_files("bare.glb", &options)?;
/// assert!(files[0].1.starts_with(b"glTF"));
/// # Ok::<(), undercroft::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct ExportOptions {
    pub(crate) target: Target,
    pub(crate) walk_graph: bool,
    pub(crate) room_numbers: bool,
    pub(crate) ceilings: bool,
    pub(crate) props: bool,
    pub(crate) lights: bool,
    pub(crate) textures: bool,
    pub(crate) merge_meshes: bool,
    /// Counted from 1. None at all means every level.
    pub(crate) levels: Vec<usize>,
    pub(crate) max_lights: Option<usize>,
    pub(crate) lightmap_uvs: bool,
    pub(crate) bake_light: bool,
    pub(crate) compress: bool,
    pub(crate) force: bool,
}

impl Default for ExportOptions {
    fn default() -> Self {
        Self {
            target: Target::default(),
            walk_graph: false,
            room_numbers: true,
            ceilings: true,
            props: true,
            lights: true,
            textures: true,
            merge_meshes: false,
            levels: Vec::new(),
            max_lights: None,
            lightmap_uvs: false,
            bake_light: false,
            compress: false,
            force: false,
        }
    }
}

impl ExportOptions {
    /// Sets the program that glTF or a battle map is meant for.
    #[must_use]
    pub fn target(self, target: Target) -> Self {
        Self { target, ..self }
    }

    /// Whether JSON and glTF hold the walk graph. By default they do not.
    #[must_use]
    pub fn walk_graph(self, wanted: bool) -> Self {
        Self { walk_graph: wanted, ..self }
    }

    /// Whether the paper map numbers its rooms, which it does by default. The maps of an `.html`
    /// page always do.
    #[must_use]
    pub fn room_numbers(self, shown: bool) -> Self {
        Self { room_numbers: shown, ..self }
    }

    /// Whether glTF has ceilings, which it does by default. Without them it is cut open at head
    /// height for a view from above, and the walls get tops.
    #[must_use]
    pub fn ceilings(self, wanted: bool) -> Self {
        Self { ceilings: wanted, ..self }
    }

    /// Whether glTF and battle maps have furniture, clutter and torches, and glTF has trim, as by
    /// default. Doors, the columns of the floor plan and the light of the torches stay.
    #[must_use]
    pub fn props(self, wanted: bool) -> Self {
        Self { props: wanted, ..self }
    }

    /// Whether glTF and battle maps have lights, which they do by default.
    #[must_use]
    pub fn lights(self, wanted: bool) -> Self {
        Self { lights: wanted, ..self }
    }

    /// Whether glTF has textures, which it does by default. Without them each material has the mean
    /// colour of its texture, and the recipe in glTF and JSON has none of a theme's images.
    #[must_use]
    pub fn textures(self, wanted: bool) -> Self {
        Self { textures: wanted, ..self }
    }

    /// Whether glTF has one mesh for each level and role, with a primitive for each material, in place
    /// of one for each room and prop. Door leaves stay apart, so that they can open.
    #[must_use]
    pub fn merge_meshes(self, wanted: bool) -> Self {
        Self { merge_meshes: wanted, ..self }
    }

    /// Exports only these levels, where the top one is 1. None at all means every level, as by default.
    /// JSON, HTML and recipes always hold every level. glTF that lacks a level holds no recipe.
    #[must_use]
    pub fn levels(self, numbers: impl IntoIterator<Item = usize>) -> Self {
        Self { levels: numbers.into_iter().collect(), ..self }
    }

    /// Keeps at most this many lights in glTF, or in each battle map, spread over the dungeon.
    /// Without it, glTF for [`Target::Generic`] keeps 32, and other files all.
    #[must_use]
    pub fn max_lights(self, count: usize) -> Self {
        Self { max_lights: Some(count), ..self }
    }

    /// Whether glTF has a second UV set without overlaps, to bake light into. By default it does not.
    #[must_use]
    pub fn lightmap_uvs(self, wanted: bool) -> Self {
        Self { lightmap_uvs: wanted, ..self }
    }

    /// Whether glTF has the light of the viewer in the colours of its vertices, and unlit materials. By default it does not.
    #[must_use]
    pub fn bake_light(self, wanted: bool) -> Self {
        Self { bake_light: wanted, ..self }
    }

    /// Whether the meshes of glTF are rounded and compressed, for readers of `KHR_mesh_quantization` and
    /// `EXT_meshopt_compression`. By default they are not. An export for Blender, Godot or Unreal fails with it.
    #[must_use]
    pub fn compress(self, wanted: bool) -> Self {
        Self { compress: wanted, ..self }
    }

    /// Whether to replace even the files that [`Recipe::overwrites`](crate::Recipe::overwrites) names.
    /// By default an export fails on those.
    #[must_use]
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// The options that are on or off, by their keys in a recipe.
    pub(crate) fn switches(&mut self) -> [(&'static str, &mut bool); 10] {
        [
            ("ceilings", &mut self.ceilings),
            ("props", &mut self.props),
            ("lights", &mut self.lights),
            ("textures", &mut self.textures),
            ("merge_meshes", &mut self.merge_meshes),
            ("lightmap_uvs", &mut self.lightmap_uvs),
            ("bake_light", &mut self.bake_light),
            ("compress", &mut self.compress),
            ("walk_graph", &mut self.walk_graph),
            ("room_numbers", &mut self.room_numbers),
        ]
    }

    /// The flags of the command line that give these options, each with the formats that heed it.
    pub(crate) fn flags(&self) -> Vec<(String, &'static [&'static str])> {
        const GLTF: &[&str] = &["glb", "gltf"];
        const LIT: &[&str] = &["glb", "gltf", "dd2vtt"];
        let targeted = if self.target == Target::MapTool { &["dd2vtt"] } else { GLTF };
        let levels: Vec<String> = self.levels.iter().map(usize::to_string).collect();
        let flags: [(bool, &str, &'static [&'static str]); _] = [
            (self.target != Target::default(), &format!("target {}", self.target.name()), targeted),
            (!levels.is_empty(), &format!("levels {}", levels.join(",")), LEVELLED),
            (self.max_lights.is_some(), &format!("max-lights {}", self.max_lights.unwrap_or_default()), LIT),
            (!self.ceilings, "no-ceilings", GLTF),
            (!self.props, "no-props", LIT),
            (!self.lights, "no-lights", LIT),
            (!self.textures, "no-textures", &["glb", "gltf", "json"]),
            (self.merge_meshes, "merge-meshes", GLTF),
            (self.lightmap_uvs, "lightmap-uvs", GLTF),
            (self.bake_light, "bake-light", GLTF),
            (self.compress, "compress", GLTF),
            (self.walk_graph, "walk-graph", &["glb", "gltf", "json"]),
            (!self.room_numbers, "no-room-numbers", &["svg", "png"]),
        ];
        flags
            .into_iter()
            .filter(|(is_on, ..)| *is_on)
            .map(|(_, flag, formats)| (format!("--{flag}"), formats))
            .collect()
    }

    /// Whether the level with this index, which counts from 0, is to be written.
    pub(crate) fn has_level(&self, index: usize) -> bool {
        self.levels.is_empty() || self.levels.contains(&(index + 1))
    }

    /// Refuses a file with this extension if its target could not read it.
    pub(crate) fn check_target(&self, extension: &str) -> Result<()> {
        let is_unread = matches!(self.target, Target::Blender | Target::Godot | Target::Unreal);
        if self.compress && is_unread && matches!(extension, "glb" | "gltf") {
            return Err(Error::input(format_args!(
                "the target {} cannot read compressed glTF; turn compress off, or choose generic or unity",
                self.target.name()
            )));
        }
        Ok(())
    }

    /// Refuses a level that a dungeon of `count` levels does not have.
    pub(crate) fn check_levels(&self, count: usize) -> Result<()> {
        let Some(number) = self.levels.iter().find(|number| !(1..=count).contains(number)) else {
            return Ok(());
        };
        let known = if count == 1 { "only level 1".to_owned() } else { format!("levels 1 to {count}") };
        Err(Error::input(format_args!("there is no level {number} to export: the dungeon has {known}")))
    }
}

/// Reads one level, or a range such as `3-5`.
pub(crate) fn level_range(text: &str) -> Result<RangeInclusive<u8>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    match [first, last].map(|number| number.trim().parse::<u8>()) {
        [Ok(first @ 1..), Ok(last)] if first <= last => Ok(first..=last),
        _ => Err("expected the numbers of levels, from 1 at the top, such as 2 or 1,3-5"),
    }
}
