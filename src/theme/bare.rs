//! A user's theme as an export carries it.

use std::collections::BTreeMap;

use toml::{Table, Value};

use super::art::keys::MODEL;
use super::read::{MAPS, PAINT, lowered};
use super::{FILES, Family, SURFACES};
use crate::base::files::paths::unique_name;
use crate::base::params::Bundle;

/// The same theme without comments, and with bare names for itself, its images and its models. Without images,
/// a surface that had nothing else gets the pattern of the shipped theme whose rooms it has.
pub(crate) fn bare_file(file: &Bundle, has_images: bool) -> Bundle {
    let parsed = |text: &str| text.parse::<Table>().unwrap_or_default();
    let mut theme = parsed(&lowered(&file.text));
    let family = theme
        .get("based_on")
        .or(theme.get("rooms"))
        .and_then(Value::as_str)
        .and_then(Family::named)
        .unwrap_or_default();
    let (mut images, mut named) = (BTreeMap::new(), Vec::new());
    for surface in SURFACES {
        let Some(finish) = theme.get_mut(surface).and_then(Value::as_table_mut) else { continue };
        if has_images {
            for key in MAPS {
                let Some(Value::String(name)) = finish.get_mut(key) else { continue };
                let image = file.images.get(name);
                *name = unique_name(name, &mut named);
                images.extend(image.map(|image| (name.clone(), image.clone())));
            }
        } else {
            finish.retain(|key, _| !MAPS.contains(&key) && key != "span");
            let shipped = parsed(FILES[family.index()]);
            for (key, value) in PAINT.iter().filter_map(|&key| Some((key, shipped.get(surface)?.get(key)?))) {
                finish.entry(key).or_insert_with(|| value.clone());
            }
        }
    }
    let mut bare = Bundle::embedded(file.name().to_owned(), String::new(), images);
    let groups = theme.iter_mut().filter(|(key, _)| ["props", "kit"].contains(&key.as_str()));
    let tables = groups.filter_map(|(_, group)| group.as_table_mut()).flat_map(|group| group.iter_mut());
    for paths in tables.filter_map(|(_, table)| table.get_mut(MODEL)) {
        let paths = match paths {
            Value::Array(several) => several.as_mut_slice(),
            one => std::slice::from_mut(one),
        };
        for path in paths {
            let Value::String(name) = path else { continue };
            let model = file
                .models
                .get(name)
                .map(|model| if has_images { model.clone() } else { model.without_maps() });
            *name = unique_name(name, &mut named);
            bare.models.extend(model.map(|model| (name.clone(), model)));
        }
    }
    bare.textures.extend(file.textures.clone().into_iter().filter(|_| has_images));
    bare.text = theme.to_string();
    bare
}
