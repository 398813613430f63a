//! A text file of the user's and the images and models that it names, read once so that a recipe can carry them.

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Serialize, Serializer};

use super::Place;
use crate::base::digest::digest;
use crate::base::error::{Error, Result};
use crate::base::files::images::ImageFile;
use crate::base::files::model::{self, Sculpt};
use crate::base::files::{self, Home, Store, paths};
use crate::base::limits::LARGEST_INPUT;

/// The most bytes that the images of one file have together.
const LARGEST_IMAGES: u64 = 64 << 20;
/// The same for its models with their textures. A saved recipe has room for both.
const LARGEST_MODELS: u64 = 96 << 20;

/// Checks a bundle's text, and asks it for each image and model that the text names.
pub(crate) type Reader = fn(&mut Bundle) -> Result<()>;

/// A model with all that it needs but its images, which models share.
#[derive(Clone)]
pub(crate) struct ModelFile {
    digest: u64,
    /// A [bare](model::glb) `.glb`.
    bytes: Arc<Vec<u8>>,
    /// One that a recipe embeds has none until it is read.
    sculpt: Option<Arc<Sculpt>>,
    /// The files beside it that it was read from.
    outside: Vec<PathBuf>,
}

impl ModelFile {
    const URI: &str = "data:model/gltf-binary;base64,";

    fn of(bytes: Vec<u8>) -> Self {
        Self { digest: digest(&bytes), bytes: Arc::new(bytes), sculpt: None, outside: Vec::new() }
    }

    pub fn new(sculpt: Sculpt) -> Self {
        let file = Self::of(model::glb(&sculpt));
        Self { sculpt: Some(Arc::new(sculpt)), ..file }
    }

    /// Reads it as a recipe holds it.
    pub fn from_uri(uri: &str) -> Option<Self> {
        BASE64_STANDARD.decode(uri.strip_prefix(Self::URI)?).ok().map(Self::of)
    }

    pub fn without_maps(&self) -> Self {
        self.sculpt.as_ref().map_or_else(|| self.clone(), |sculpt| Self::new(sculpt.without_maps()))
    }
}

impl Serialize for ModelFile {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        format!("{}{}", Self::URI, BASE64_STANDARD.encode(&*self.bytes)).serialize(to)
    }
}

impl PartialEq for ModelFile {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

impl fmt::Debug for ModelFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the model {:016x}", self.digest)
    }
}

/// What a [`Reader`] made of a text.
#[derive(Clone, Debug, Default)]
struct Kept(Option<Arc<dyn Any + Send + Sync>>);

// It is never changed, so a panic cannot leave it broken.
impl UnwindSafe for Kept {}
impl RefUnwindSafe for Kept {}

#[derive(Clone, Debug, Default)]
struct Supply {
    store: Store,
    /// Those that it had when it was last read. One that is unchanged shares their memory.
    earlier: Vec<ImageFile>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Bundle {
    /// As the user gave it. Empty for no file.
    pub path: String,
    pub text: String,
    /// By the names that the text gives them.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub images: BTreeMap<String, ImageFile>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub models: BTreeMap<String, ModelFile>,
    /// Those of the models, by their [names](ImageFile::name).
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub textures: BTreeMap<String, ImageFile>,
    #[serde(skip)]
    pub place: Place,
    /// While it is read, where its images are fetched from. One that a recipe embeds has them all.
    #[serde(skip)]
    supply: Option<Supply>,
    #[serde(skip)]
    kept: Kept,
}

/// The folder that it lies in does not matter. Its name does, since a theme is named after it.
impl PartialEq for Bundle {
    fn eq(&self, other: &Self) -> bool {
        (self.name(), &self.text, &self.images, &self.models)
            == (other.name(), &other.text, &other.images, &other.models)
    }
}

impl Bundle {
    pub fn name(&self) -> &str {
        paths::bare_name(&self.path)
    }

    /// The files on the disk that are not as it holds them.
    pub fn edited(&self) -> Vec<PathBuf> {
        let mut disk = Self::supplied(&self.place.0, &Store::Disk);
        let text = || files::read_text(&self.place.0, LARGEST_INPUT).ok();
        let own = self.place.0.is_file() && text().as_ref() != Some(&self.text);
        let images = self.images.iter().filter(|(name, image)| {
            self.place_of(name).is_file() && disk.image(name, |_| Ok(())).ok().as_ref() != Some(image)
        });
        let mut names = Vec::from_iter(images.map(|(name, _)| name));
        for (name, model) in self.models.iter().filter(|(name, _)| self.place_of(name).is_file()) {
            names.extend((disk.model(name).is_err() || disk.models.get(name) != Some(model)).then_some(name));
        }
        own.then(|| self.place.0.clone())
            .into_iter()
            .chain(names.into_iter().map(|name| self.place_of(name)))
            .collect()
    }

    /// Where its images and models were read from.
    pub fn places(&self) -> impl Iterator<Item = PathBuf> {
        let named = self.images.keys().chain(self.models.keys()).map(|name| self.place_of(name));
        named.chain(self.models.values().flat_map(|model| model.outside.iter().cloned()))
    }

    /// Reads the file at `path`, which may be relative to `home`.
    pub fn read(path: &str, home: &Home, reader: Reader) -> Result<Self> {
        Self { path: path.to_owned(), place: Place(home.folder.join(path)), ..Self::default() }
            .reread(&home.store, reader)
    }

    pub fn reread(&self, store: &Store, reader: Reader) -> Result<Self> {
        if self.path.is_empty() {
            return Ok(Self::default());
        }
        let text = store.open(&self.place.0)?.text(LARGEST_INPUT)?;
        let earlier = self.images.values().chain(self.textures.values()).cloned().collect();
        let mut fresh = Self::supplied(&self.place.0, store);
        (fresh.path, fresh.text) = (self.path.clone(), text);
        fresh.supply = Some(Supply { store: store.clone(), earlier });
        fresh.finished(reader)
    }

    /// Checks one that is [supplied](Self::supplied), which then fetches no more.
    pub fn finished(mut self, reader: Reader) -> Result<Self> {
        reader(&mut self)?;
        Ok(Self { supply: None, ..self })
    }

    /// One with no text yet, which is to lie at `place`, and fetches what it is asked for from there.
    pub fn supplied(place: &Path, store: &Store) -> Self {
        let supply = Some(Supply { store: store.clone(), earlier: Vec::new() });
        Self {
            path: place.to_string_lossy().into_owned(),
            place: Place(place.to_owned()),
            supply,
            ..Self::default()
        }
    }

    /// A file without images, whose text has been read already.
    pub fn opened(path: &Path, text: String, reader: Reader) -> Result<Self> {
        Self::embedded(path.to_string_lossy().into_owned(), text, BTreeMap::new())
            .checked(Path::new(""), reader)
    }

    /// Holds on to what its text means, so that it is read only once.
    pub fn keep(&mut self, meaning: impl Any + Send + Sync) {
        self.kept = Kept(Some(Arc::new(meaning)));
    }

    pub fn kept<T: Any + Send + Sync>(&self) -> Option<Arc<T>> {
        self.kept.0.clone()?.downcast().ok()
    }

    /// One that is still to be [checked](Self::checked).
    pub fn embedded(path: String, text: String, images: BTreeMap<String, ImageFile>) -> Self {
        Self { path, text, images, ..Self::default() }
    }

    /// Checks one that a recipe in `base` embeds.
    pub fn checked(mut self, base: &Path, reader: Reader) -> Result<Self> {
        if self.path.is_empty() {
            return Ok(Self::default());
        }
        self.place.settle(base, &self.path);
        reader(&mut self)?;
        Ok(self)
    }

    /// Where an image or a model lies: its name is relative to the text's folder.
    pub fn place_of(&self, image: &str) -> PathBuf {
        self.place.0.parent().unwrap_or(Path::new("")).join(image.replace('\\', "/"))
    }

    /// What its text would call a file.
    pub fn name_of(&self, file: &Path) -> String {
        match &self.supply {
            Some(Supply { store: Store::Given(_), .. }) => file.to_string_lossy().into_owned(),
            _ => paths::relative(file, paths::folder_of(&self.place.0)),
        }
    }

    /// An image that the text names. It is given to `check` unless it has passed before.
    pub fn image(&mut self, name: &str, check: fn(&ImageFile) -> Result<()>) -> Result<ImageFile> {
        let place = self.place_of(name);
        let mut image = self.images.get(name).cloned().map_or_else(|| self.fetch(&place), Ok)?;
        if !image.is_sound {
            check(&image).map_err(|error| error.in_file(&place))?;
            image.is_sound = true;
        }
        self.images.insert(name.to_owned(), image.clone());
        Ok(image)
    }

    /// A model that the text names.
    pub fn model(&mut self, name: &str) -> Result<Arc<Sculpt>> {
        let (place, held) = (self.place_of(name), self.models.get(name).cloned());
        if let Some(sculpt) = held.as_ref().and_then(|held| held.sculpt.clone()) {
            return Ok(sculpt);
        }
        let mut outside = Vec::new();
        let mut sculpt = match &held {
            Some(held) => model::read(&held.bytes, &mut |name| {
                let texture = self.textures.get(name).map(|texture| texture.bytes.to_vec());
                texture.ok_or_else(|| Error::input("has a texture that the recipe does not embed"))
            }),
            None => model::read(&self.model_bytes(&place)?, &mut |name| {
                outside.push(paths::folder_of(&place).join(name));
                self.model_bytes(&outside[outside.len() - 1])
            }),
        }
        .map_err(|error| error.in_file(&place))?;
        for map in sculpt.coats.iter_mut().flat_map(|coat| coat.maps.iter_mut().flatten()) {
            let earlier =
                self.supply.iter().flat_map(|supply| &supply.earlier).find(|&known| *known == map.image);
            let image = earlier.unwrap_or(&map.image).clone();
            map.image = self.textures.entry(image.name()).or_insert(image).clone();
        }
        let file = ModelFile { outside, ..held.unwrap_or_else(|| ModelFile::of(model::glb(&sculpt))) };
        let sculpt = Arc::new(sculpt);
        self.models.insert(name.to_owned(), ModelFile { sculpt: Some(Arc::clone(&sculpt)), ..file });
        let all =
            self.models.values().map(|model| &model.bytes).chain(self.textures.values().map(|it| &it.bytes));
        if all.map(|bytes| bytes.len() as u64).sum::<u64>() > LARGEST_MODELS {
            self.forget(name);
            return Err(too_many_bytes(&place));
        }
        Ok(sculpt)
    }

    /// Lets go of a model, and of the textures that only it has.
    pub fn forget(&mut self, model: &str) {
        self.models.remove(model);
        let sculpts = Vec::from_iter(self.models.values().filter_map(|model| model.sculpt.as_ref()));
        self.textures
            .retain(|_, texture| sculpts.iter().flat_map(|it| it.images()).any(|used| used == texture));
    }

    fn model_bytes(&self, place: &Path) -> Result<Vec<u8>> {
        let Some(Supply { store, .. }) = &self.supply else {
            return Err(Error::input("is not among the models that the recipe embeds").in_file(place));
        };
        store.open_plain(place)?.whole(LARGEST_MODELS)?.ok_or_else(|| too_many_bytes(place))
    }

    fn fetch(&self, place: &Path) -> Result<ImageFile> {
        let Some(Supply { store, earlier }) = &self.supply else {
            return Err(Error::input("is not among the images that the recipe embeds").in_file(place));
        };
        let used: u64 = self.images.values().map(|image| image.bytes.len() as u64).sum();
        let Some(bytes) = store.open_plain(place)?.whole(LARGEST_IMAGES.saturating_sub(used))? else {
            let limit = LARGEST_IMAGES >> 20;
            let problem = format!("takes the images over their limit of {limit} MiB in all; scale them down");
            return Err(Error::input(problem).in_file(place));
        };
        let image = ImageFile::new(bytes);
        Ok(earlier.iter().find(|&known| *known == image).cloned().unwrap_or(image))
    }
}

fn too_many_bytes(place: &Path) -> Error {
    let limit = LARGEST_MODELS >> 20;
    Error::input(format_args!("takes the models and their textures over their limit of {limit} MiB in all"))
        .in_file(place)
}
