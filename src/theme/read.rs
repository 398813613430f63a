//! Reads a theme file and checks all of it, so that nothing can fail when it is painted.

use std::sync::Arc;

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::art::keys::MODEL;
use super::art::{self, Semblance};
use super::{FILES, Family, Finish, Make, Ribs, SURFACES, Theme};
use crate::base::error::{Error, Result};
use crate::base::files::typed::TomlFile;
use crate::base::files::{kinds, lower_switches};
use crate::base::params::Bundle;

pub(super) const MAPS: [&str; 3] = ["colour_map", "normal_map", "roughness_map"];
/// What a finish needs unless it has a colour map.
pub(super) const PAINT: [&str; 4] = ["pattern", "size", "colours", "joint"];
const LARGEST: usize = 1 << 20;

/// The theme in a file. One that only brings models and furniture gives them to each of the shipped themes.
pub(super) fn themes(file: &mut Bundle) -> Result<Vec<Theme>> {
    #[derive(Deserialize)]
    struct Basis {
        based_on: Option<Family>,
    }
    let place = file.place.0.clone();
    if file.text.len() > LARGEST {
        return Err(Error::input(format_args!("is larger than a theme's limit of {} MiB", LARGEST >> 20))
            .in_file(&place));
    }
    if let Some(kind) = kinds::of_text(&file.text).filter(|&kind| kind != kinds::THEME) {
        return Err(Error::input(format_args!("is not a theme, but {kind}")).in_file(&place));
    }
    let text = lowered(&file.text);
    let source = TomlFile::parse(&text, &place, "the theme")?;
    if source.is_empty() {
        return Err(Error::input("is empty; start from a copy of a file in assets/themes").in_file(&place));
    }
    let has_look = ["rooms", "light", "architecture"].iter().chain(&SURFACES).any(|key| source.has(&[key]));
    let bases = match source.read::<Basis>()?.based_on {
        None if !has_look => Family::all().map(Some).collect(),
        basis => vec![basis],
    };
    let mut all =
        bases.into_iter().map(|basis| based(file, &source, basis)).collect::<Result<Vec<Theme>>>()?;
    let (art, likenesses) = art::read(file, &source, &all[0])?;
    let art = Arc::new(art);
    for theme in &mut all {
        theme.art = Arc::clone(&art);
        suit(theme, &source, &likenesses);
    }
    Ok(all)
}

fn based(file: &mut Bundle, own: &TomlFile, basis: Option<Family>) -> Result<Theme> {
    let mut source = own.clone();
    basis.into_iter().for_each(|basis| source.fill_from(FILES[basis.index()]));
    let mut theme: Theme = source.read()?;
    let Theme { wall, floor, ceiling, trim, hewn, .. } = &mut theme;
    for (surface, finish) in SURFACES.into_iter().zip([wall, floor, ceiling, trim, hewn]) {
        let missing = PAINT.into_iter().find(|key| !source.has(&[surface, key]));
        if let (Some(key), None) = (missing, &finish.colour_map) {
            return Err(source.lacks::<Theme>(&[surface], key));
        }
        let Finish { colour_map, normal_map, roughness_map, images, .. } = finish;
        for ((key, name), image) in MAPS.into_iter().zip([colour_map, normal_map, roughness_map]).zip(images)
        {
            let fetched =
                name.as_ref().map(|name| file.image(name, |image| image.decode().map(drop))).transpose();
            *image = fetched
                .map_err(|error| source.at(&[surface, key], error.at(format_args!("{surface}.{key}"))))?;
        }
    }
    Ok(theme)
}

/// Makes all that the file leaves to its basis go with its kit.
fn suit(theme: &mut Theme, own: &TomlFile, [walls, floors]: &[Option<Semblance>; 2]) {
    let Theme { wall, floor, ceiling, trim, hewn, architecture, .. } = theme;
    let (is_smooth, is_wild) = (architecture.roughness == 0.0, architecture.make() == Make::Natural);
    let all = [
        (wall, walls, 1.0, is_smooth),
        (floor, floors, 1.0, !is_wild),
        (ceiling, walls, 0.85, false),
        (trim, walls, 1.1, false),
        (hewn, walls, 0.8, false),
    ];
    for (surface, (finish, likeness, light, is_shown)) in SURFACES.into_iter().zip(all) {
        match likeness.as_ref().filter(|_| !own.has(&[surface])) {
            Some(likeness) if is_shown => likeness.show(finish),
            Some(likeness) => likeness.tint(finish, light),
            None => {}
        }
    }
    if walls.is_some() && is_smooth {
        architecture.skirting &= own.has(&["architecture", "skirting"]);
        if architecture.ribs == Ribs::Stone && !own.has(&["architecture", "ribs"]) {
            architecture.ribs = Ribs::None;
        }
    }
}

/// The text with its keys and choices in lower case. All stays in its place, so lines can be named.
pub(super) fn lowered(text: &str) -> String {
    fn lower(value: &Spanned<DeValue>, text: &mut str) {
        match value.get_ref() {
            DeValue::Table(table) => lower_table(table, text),
            DeValue::Array(items) => items.iter().for_each(|item| lower(item, text)),
            _ => text.get_mut(value.span()).into_iter().for_each(str::make_ascii_lowercase),
        }
    }
    fn lower_table(table: &DeTable, text: &mut str) {
        for (key, value) in table {
            text.get_mut(key.span()).into_iter().for_each(str::make_ascii_lowercase);
            if !MAPS.iter().chain(&[MODEL]).any(|path| path.eq_ignore_ascii_case(key.get_ref())) {
                lower(value, text);
            }
        }
    }
    let valid = lower_switches(text);
    let mut text = valid.clone();
    DeTable::parse(&valid).iter().for_each(|table| lower_table(table.get_ref(), &mut text));
    text
}
