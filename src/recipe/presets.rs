//! The shipped recipes.

use super::Recipe;
use crate::base::error::{Error, Result, nearest};

macro_rules! presets {
    ($($name:literal),+ $(,)?) => {
        /// Each preset's name and text.
        pub(crate) const PRESETS: &[(&str, &str)] =
            &[$(($name, include_str!(concat!("../../assets/presets/", $name, ".toml")))),+];
        /// The view from each one's entrance as a JPEG, which `docs/make-images` makes.
        #[cfg(feature = "viewer")]
        pub(crate) const PRESET_PICTURES: &[&[u8]] = &[$(include_bytes!(concat!("../../assets/pictures/", $name, ".jpg"))),+];
    };
}

presets!(
    "keep",
    "wards-temple",
    "wards-tomb",
    "wards-keep",
    "wards-prison",
    "citadel",
    "descent",
    "ossuary",
    "lode",
    "caverns",
    "warren",
    "catacombs",
    "labyrinth",
    "drains",
    "barracks",
    "tomb",
    "manor",
    "arena"
);

impl Recipe {
    /// One of the shipped recipes, which are the files in `assets/presets`.
    pub fn preset(name: &str) -> Result<Self> {
        if let Some((_, text)) = PRESETS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name.trim())) {
            // Its values are not the user's, so flags may leave them idle without a warning.
            return Self::from_toml(text).map(|preset| Self { origin: Default::default(), ..preset });
        }
        let names: Vec<&str> = PRESETS.iter().map(|(name, _)| *name).collect();
        let guess = nearest(name, names.iter().copied()).unwrap_or_default();
        Err(Error::input(format_args!(
            "there is no preset {name:?}; the nearest is {guess}, of {}",
            names.join(", ")
        )))
    }
}
