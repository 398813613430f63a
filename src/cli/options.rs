//! The flags that say what goes into an export.

use std::ops::RangeInclusive;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::export::{ExportOptions, Target};

#[derive(Args)]
pub(super) struct Options {
    /// The program that glTF or a battle map is meant for
    #[arg(long, default_value = "generic", ignore_case = true, value_parser = target_parser())]
    target: Target,
    /// Write only these levels, such as 2 or 1,3-5. The top one is 1
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = level_range)]
    levels: Vec<RangeInclusive<u8>>,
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
    /// Put the walk graph in JSON and glTF
    #[arg(long)]
    walk_graph: bool,
    /// Leave the room numbers off the paper map
    #[arg(long)]
    no_room_numbers: bool,
}

impl Options {
    pub fn get(&self) -> ExportOptions {
        ExportOptions {
            target: self.target,
            walk_graph: self.walk_graph,
            room_numbers: !self.no_room_numbers,
            ceilings: !self.no_ceilings,
            props: !self.no_props,
            lights: !self.no_lights,
            textures: !self.no_textures,
            merge_meshes: self.merge_meshes,
            levels: self.levels.iter().cloned().flatten().map(usize::from).collect(),
            max_lights: self.max_lights,
            lightmap_uvs: self.lightmap_uvs,
        }
    }
}

fn target_parser() -> impl TypedValueParser<Value = Target> {
    let named =
        |name: String| Target::ALL.into_iter().find(|target| target.name().eq_ignore_ascii_case(&name));
    PossibleValuesParser::new(Target::ALL.map(Target::name)).map(move |name| named(name).unwrap_or_default())
}

fn level_range(text: &str) -> Result<RangeInclusive<u8>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    match [first, last].map(|number| number.trim().parse::<u8>()) {
        [Ok(first @ 1..), Ok(last)] if first <= last => Ok(first..=last),
        _ => Err("expected the numbers of levels, from 1 at the top, such as 2 or 1,3-5"),
    }
}
