//! The flags that say what goes into an export.

use std::ops::RangeInclusive;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::recipe::export_options::{ExportOptions, Target, level_range};

#[derive(Args)]
pub(super) struct Options {
    /// The program that glTF or a battle map is meant for [default: generic]
    #[arg(long, ignore_case = true, value_parser = target_parser())]
    target: Option<Target>,
    /// Write only these levels, such as 2 or 1,3-5, or all. The top one is 1
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = level_choice)]
    levels: Vec<Option<RangeInclusive<u8>>>,
    /// Cut glTF open for a view from above
    #[arg(long)]
    no_ceilings: bool,
    /// Leave furniture, clutter and torches out of glTF and battle maps
    #[arg(long)]
    no_props: bool,
    /// Leave the lights out of glTF and battle maps
    #[arg(long)]
    no_lights: bool,
    /// Give glTF flat colours in place of textures
    #[arg(long)]
    no_textures: bool,
    /// Keep at most this many lights in a glTF file or a battle map, well spread. Generic glTF keeps 32
    /// by default
    #[arg(long, value_name = "COUNT", conflicts_with = "no_lights")]
    max_lights: Option<usize>,
    /// Merge the meshes of each level of glTF by material
    #[arg(long)]
    merge_meshes: bool,
    /// Give glTF a second UV set, to bake light into
    #[arg(long)]
    lightmap_uvs: bool,
    /// Write the viewer's light into glTF, so that it needs no lights
    #[arg(long)]
    bake_light: bool,
    /// Make the meshes of glTF smaller, for three.js or Unity. Blender, Godot and Unreal cannot read them
    #[arg(long)]
    compress: bool,
    /// Put the walk graph in JSON and glTF
    #[arg(long)]
    walk_graph: bool,
    /// Leave the room numbers off the paper map
    #[arg(long)]
    no_room_numbers: bool,
    /// Replace even a source of the dungeon, or a file that Undercroft did not write
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    undo: Undo,
}

// The opposite of each switch, for a recipe whose `[export]` has that switch.
#[derive(Args)]
struct Undo {
    #[arg(long, hide = true, conflicts_with = "no_ceilings")]
    ceilings: bool,
    #[arg(long, hide = true, conflicts_with = "no_props")]
    props: bool,
    #[arg(long, hide = true, conflicts_with = "no_lights")]
    lights: bool,
    #[arg(long, hide = true, conflicts_with = "no_textures")]
    textures: bool,
    #[arg(long, hide = true, conflicts_with = "merge_meshes")]
    no_merge_meshes: bool,
    #[arg(long, hide = true, conflicts_with = "lightmap_uvs")]
    no_lightmap_uvs: bool,
    #[arg(long, hide = true, conflicts_with = "bake_light")]
    no_bake_light: bool,
    #[arg(long, hide = true, conflicts_with = "compress")]
    no_compress: bool,
    #[arg(long, hide = true, conflicts_with = "walk_graph")]
    no_walk_graph: bool,
    #[arg(long, hide = true, conflicts_with = "no_room_numbers")]
    room_numbers: bool,
}

impl Options {
    /// `saved` as the flags change it.
    pub fn over(&self, saved: ExportOptions) -> ExportOptions {
        let (undo, switch) = (&self.undo, |on: bool, off: bool, saved: bool| on || (saved && !off));
        let levels: Option<Vec<_>> = self.levels.iter().cloned().collect();
        let levels = levels.into_iter().flatten().flatten().map(usize::from).collect();
        ExportOptions {
            target: self.target.unwrap_or(saved.target),
            walk_graph: switch(self.walk_graph, undo.no_walk_graph, saved.walk_graph),
            room_numbers: switch(undo.room_numbers, self.no_room_numbers, saved.room_numbers),
            ceilings: switch(undo.ceilings, self.no_ceilings, saved.ceilings),
            props: switch(undo.props, self.no_props, saved.props),
            lights: switch(undo.lights || self.max_lights.is_some(), self.no_lights, saved.lights),
            textures: switch(undo.textures, self.no_textures, saved.textures),
            merge_meshes: switch(self.merge_meshes, undo.no_merge_meshes, saved.merge_meshes),
            levels: if self.levels.is_empty() { saved.levels } else { levels },
            max_lights: self.max_lights.or(saved.max_lights.filter(|_| !undo.lights)),
            lightmap_uvs: switch(self.lightmap_uvs, undo.no_lightmap_uvs, saved.lightmap_uvs),
            bake_light: switch(self.bake_light, undo.no_bake_light, saved.bake_light),
            compress: switch(self.compress, undo.no_compress, saved.compress),
            force: self.force,
        }
    }
}

fn target_parser() -> impl TypedValueParser<Value = Target> {
    PossibleValuesParser::new(Target::ALL.map(Target::name))
        .map(|name| Target::named(&name).unwrap_or_default())
}

/// None stands for all.
fn level_choice(text: &str) -> Result<Option<RangeInclusive<u8>>, &'static str> {
    if text.eq_ignore_ascii_case("all") { Ok(None) } else { level_range(text).map(Some) }
}
