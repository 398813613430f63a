//! Tells from small samples, before a dungeon is built, that its file would be too large.

use super::buffer::Buffer;
use super::file::{Container, GltfFile, TooLarge};
use super::{choose, refusal};
use crate::base::error::{Error, Result};
use crate::base::limits::LARGEST_OUTPUT;
use crate::export::ExportOptions;
use crate::recipe::Recipe;

/// The bytes of memory that a sample is expected to take, which is 430 points of a default spine.
const SAMPLE: f64 = 40e6;
/// A dungeon of fewer samples than this is just built.
const FEWEST: f64 = 10.0;
/// A forecast may be too high, so it counts only if it is this many times the limit.
const MARGIN: f64 = 1.25;

/// What passes may still be refused once it is built.
pub(super) fn check(recipe: &Recipe, options: &ExportOptions, container: Container) -> Result<()> {
    if recipe.levels().map(|level| recipe.expected_memory(level)).sum::<f64>() < SAMPLE * FEWEST {
        return Ok(());
    }
    let most = LARGEST_OUTPUT as f64 * MARGIN;
    match forecast(recipe, options, container, SAMPLE, most)? {
        bytes if bytes > most => Err(Error::input(refusal((bytes / MARGIN) as u64))),
        _ => Ok(()),
    }
}

/// The bytes of the file, without its images. A sample that stands for more than `enough` is not
/// measured to its end.
pub(super) fn forecast(
    recipe: &Recipe,
    options: &ExportOptions,
    container: Container,
    memory: f64,
    enough: f64,
) -> Result<f64> {
    let levels = recipe.levels().enumerate().filter(|&(index, _)| options.has_level(index));
    let (samples, mut bytes) = (recipe.samples(levels.map(|(_, level)| level), memory), 0.0);
    for sample in samples {
        let (dungeon, options) = (sample.recipe.generate()?, options.clone().levels([]));
        let scene = choose::scene(&dungeon, &options);
        let (buffer, limit) =
            (Buffer::new(&scene, dungeon.library(), &options), ((enough - bytes) / sample.times) as u64);
        // The whole dungeon has no more kinds of prop than its sample.
        let shared = if options.compress { 0 } else { container.stored(buffer.shared_length()) as u64 };
        let file = GltfFile::new(&dungeon, &options, &scene, buffer, container, limit.saturating_add(shared));
        let length = file.map_or_else(|TooLarge(least)| least, |file| file.length);
        bytes += (length - shared) as f64 * sample.times + shared as f64;
    }
    Ok(bytes)
}
