//! A text file of the user's and the images that it names, read once so that a recipe can carry them.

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
use crate::base::files::{self, Home, Store, images, paths};
use crate::base::limits::LARGEST_INPUT;

/// The most bytes that the images of one file have together.
const LARGEST_IMAGES: u64 = 64 << 20;

/// Checks a bundle's text, and asks it for each image that the text names.
pub(crate) type Reader = fn(&mut Bundle) -> Result<()>;

/// The bytes of an image file, without its metadata.
#[derive(Clone)]
pub(crate) struct ImageFile {
    pub digest: u64,
    pub bytes: Arc<Vec<u8>>,
    /// Whether it has been decoded, which saves doing so after each edit of the file that names it.
    is_sound: bool,
}

impl ImageFile {
    fn new(bytes: Vec<u8>) -> Self {
        let bytes = images::bare(bytes);
        Self { digest: digest(&bytes), bytes: Arc::new(bytes), is_sound: false }
    }

    /// Reads it as a recipe holds it.
    pub fn from_uri(uri: &str) -> Option<Self> {
        let (_, letters) = uri.strip_prefix("data:image/")?.split_once(";base64,")?;
        BASE64_STANDARD.decode(letters).ok().map(Self::new)
    }
}

impl Serialize for ImageFile {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let format = if self.bytes.starts_with(b"\x89PNG") { "png" } else { "jpeg" };
        format!("data:image/{format};base64,{}", BASE64_STANDARD.encode(&*self.bytes)).serialize(to)
    }
}

impl PartialEq for ImageFile {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

impl fmt::Debug for ImageFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the image {:016x}", self.digest)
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
        (self.name(), &self.text, &self.images) == (other.name(), &other.text, &other.images)
    }
}

impl Bundle {
    pub fn name(&self) -> &str {
        paths::bare_name(&self.path)
    }

    /// The files on the disk that are not as it holds them.
    pub fn edited(&self) -> Vec<PathBuf> {
        let mut disk = Self { place: self.place.clone(), supply: Some(Supply::default()), ..Self::default() };
        let text = || files::read_text(&self.place.0, LARGEST_INPUT).ok();
        let own = self.place.0.is_file() && text().as_ref() != Some(&self.text);
        let images = self.images.iter().filter(|(name, image)| {
            self.place_of(name).is_file() && disk.image(name, |_| Ok(())).ok().as_ref() != Some(image)
        });
        own.then(|| self.place.0.clone())
            .into_iter()
            .chain(images.map(|(name, _)| self.place_of(name)))
            .collect()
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
        let supply = Some(Supply { store: store.clone(), earlier: self.images.values().cloned().collect() });
        let mut fresh = Self { text, images: BTreeMap::new(), supply, ..self.clone() };
        reader(&mut fresh)?;
        Ok(Self { supply: None, ..fresh })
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

    /// Where an image lies: its name is relative to the text's folder.
    pub fn place_of(&self, image: &str) -> PathBuf {
        self.place.0.parent().unwrap_or(Path::new("")).join(image.replace('\\', "/"))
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
