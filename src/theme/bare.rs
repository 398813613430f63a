//! A user's theme as an export carries it.

use std::collections::BTreeMap;

use toml::{Table, Value};

use super::read::{MAPS, PAINT, lowered};
use super::{FILES, Family, SURFACES};
use crate::base::files::paths::unique_name;
use crate::base::params::Bundle;

/// The same theme without comments, and with bare names for itself and its images. Without images,
/// a surface that had nothing else gets the pattern of the shipped theme whose rooms it has.
pub(crate) fn bare_file(file: &Bundle, has_images: bool) -> Bundle {
    let parsed = |text: &str| text.parse::<Table>().unwrap_or_default();
    let mut theme = parsed(&lowered(&file.text));
    let family = theme.get("rooms").and_then(Value::as_str).and_then(Family::named).unwrap_or_default();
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
    Bundle::embedded(file.name().to_owned(), theme.to_string(), images)
}
