//! The tables of a theme file that name the user's models.

use glam::{Affine3A, Mat3, Vec3};
use serde::{Deserialize, Deserializer};

use crate::base::files::typed::checked;
use crate::theme::furnishing::{PURPOSES, count};
use crate::theme::{Colour, allowed};

/// The key whose values are paths.
pub(in crate::theme) const MODEL: &str = "model";
const MOST_VARIANTS: usize = 32;

/// A table of `[props]`.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::theme) struct PropKeys {
    #[serde(deserialize_with = "paths")]
    pub model: Vec<String>,
    #[serde(default, deserialize_with = "scale")]
    pub scale: Option<f32>,
    pub facing: Option<Facing>,
    pub place: Option<Perch>,
    #[serde(default, deserialize_with = "purposes")]
    pub purposes: Option<Vec<String>>,
    #[serde(default, deserialize_with = "times")]
    pub times: Option<f64>,
    #[serde(default, deserialize_with = "chance")]
    pub chance: Option<f64>,
    pub light: Option<LightKeys>,
    pub flame: Option<bool>,
}

impl PropKeys {
    pub fn piece(&self) -> PieceKeys {
        PieceKeys { model: self.model.clone(), scale: self.scale, facing: self.facing }
    }

    /// The first that it has of the keys which say where it goes.
    pub fn rule(&self) -> Option<&'static str> {
        let given =
            [self.place.is_some(), self.purposes.is_some(), self.times.is_some(), self.chance.is_some()];
        ["place", "purposes", "times", "chance"]
            .into_iter()
            .zip(given)
            .find_map(|(key, is)| is.then_some(key))
    }
}

/// A table of `[kit]`.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::theme) struct PieceKeys {
    #[serde(deserialize_with = "paths")]
    pub model: Vec<String>,
    #[serde(default, deserialize_with = "scale")]
    pub scale: Option<f32>,
    pub facing: Option<Facing>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::theme) struct KitKeys {
    pub wall: Option<PieceKeys>,
    pub corner: Option<PieceKeys>,
    pub doorway: Option<PieceKeys>,
    pub floor: Option<PieceKeys>,
    pub stairs: Option<PieceKeys>,
}

/// The way that a model's front faces in its file.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
pub(in crate::theme) enum Facing {
    #[default]
    #[serde(rename = "+z")]
    South,
    #[serde(rename = "+x")]
    East,
    #[serde(rename = "-z")]
    North,
    #[serde(rename = "-x")]
    West,
}

impl Facing {
    pub const ALL: [Self; 4] = [Self::South, Self::East, Self::North, Self::West];

    pub fn name(self) -> &'static str {
        ["+z", "+x", "-z", "-x"][self as usize]
    }

    /// Turns the front towards +z.
    pub fn turn(self) -> Affine3A {
        let front = [Vec3::Z, Vec3::X, Vec3::NEG_Z, Vec3::NEG_X][self as usize];
        Affine3A::from_mat3(Mat3::from_cols(Vec3::Y.cross(front), Vec3::Y, front).transpose())
    }
}

/// Where a prop goes.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(in crate::theme) enum Perch {
    Wall,
    Corner,
    Middle,
    Strewn,
    /// On a wall.
    Hung,
    Ceiling,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LightKeys {
    pub colour: Option<Colour>,
    /// In candela.
    #[serde(default, deserialize_with = "strength")]
    pub strength: Option<f64>,
    /// Over the model's foot, in metres.
    #[serde(default, deserialize_with = "times")]
    pub height: Option<f64>,
}

fn paths<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Paths {
        One(String),
        Several(Vec<String>),
    }
    let allowed =
        format!("the path of a .glb or .gltf file in quotes, or a list of 1 to {MOST_VARIANTS} such");
    checked(from, allowed, |paths| match paths {
        Paths::One(path) => Some(vec![path]),
        Paths::Several(paths) => Some(paths).filter(|paths| (1..=MOST_VARIANTS).contains(&paths.len())),
    })
}

pub(super) const SCALES: [f32; 2] = [0.000_001, 10_000.0];

fn scale<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f32>, D::Error> {
    allowed::numbers(from, "a number", SCALES, |&scale| vec![scale]).map(Some)
}

fn times<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f64>, D::Error> {
    count(from).map(Some)
}

fn chance<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f64>, D::Error> {
    allowed::share(from).map(Some)
}

fn strength<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f64>, D::Error> {
    allowed::numbers(from, "a number of candela", [0.0, 100.0], |&it: &f64| vec![it as f32]).map(Some)
}

fn purposes<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Vec<String>>, D::Error> {
    allowed::names(from, &Vec::from_iter(PURPOSES.iter().map(String::as_str))).map(Some)
}
