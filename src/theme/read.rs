//! Reads a theme file and checks all of it, so that nothing can fail when it is painted.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Finish, SURFACES, Theme};
use crate::base::error::{Error, Result};
use crate::base::files::typed::TomlFile;
use crate::base::files::{images, kinds, lower_switches};
use crate::base::params::{Bundle, ImageFile};

pub(super) const MAPS: [&str; 3] = ["colour_map", "normal_map", "roughness_map"];
/// What a finish needs unless it has a colour map.
pub(super) const PAINT: [&str; 4] = ["pattern", "size", "colours", "joint"];
const LARGEST: usize = 1 << 20;
const MOST_PIXELS: u64 = 8192 * 8192;

pub(super) fn theme(file: &mut Bundle) -> Result<Theme> {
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
                name.as_ref().map(|name| file.image(name, |image| decode(image).map(drop))).transpose();
            *image = fetched
                .map_err(|error| source.at(&[surface, key], error.at(format_args!("{surface}.{key}"))))?;
        }
    }
    Ok(theme)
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
            if !MAPS.iter().any(|path| path.eq_ignore_ascii_case(key.get_ref())) {
                lower(value, text);
            }
        }
    }
    let valid = lower_switches(text);
    let mut text = valid.clone();
    DeTable::parse(&valid).iter().for_each(|table| lower_table(table.get_ref(), &mut text));
    text
}

/// The picture the way up that a viewer shows it. Its content tells the format, not its name.
pub(crate) fn decode(file: &ImageFile) -> Result<DynamicImage> {
    let format = match image::guess_format(&file.bytes) {
        Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)) => format,
        _ => return Err(Error::input("is not a PNG or JPEG image")),
    };
    if format == ImageFormat::Jpeg && !images::is_whole_jpeg(&file.bytes) {
        return Err(Error::input("is a JPEG image that was cut short"));
    }
    let damaged = |cause| Error::input(format_args!("is a damaged image: {cause}"));
    let mut decoder =
        ImageReader::with_format(Cursor::new(&**file.bytes), format).into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    if !(1..=MOST_PIXELS).contains(&(u64::from(width) * u64::from(height))) {
        return Err(Error::input(format_args!(
            "has {width} × {height} pixels, but the most is 8192 × 8192 in all"
        )));
    }
    let orientation = decoder.orientation();
    let upright = |orientation| -> ImageResult<DynamicImage> {
        let mut image = DynamicImage::from_decoder(decoder)?;
        image.apply_orientation(orientation);
        Ok(image)
    };
    orientation.and_then(upright).map_err(damaged)
}
