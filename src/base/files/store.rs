//! Where named bytes come from: the disk, or files that were handed over, as a browser does.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::{cannot_read, decode};
use crate::base::error::{Error, Result};

/// How much of a file is looked at to tell what it is.
const HEAD: u64 = 4096;

#[derive(Clone, Debug, Default)]
pub(crate) enum Store {
    #[default]
    Disk,
    Given(Arc<[(PathBuf, Vec<u8>)]>),
}

/// The folder that paths are relative to, and the store that it is in.
#[derive(Clone, Debug, Default)]
pub(crate) struct Home {
    pub store: Store,
    pub folder: PathBuf,
}

/// A file of which only the start has been read.
pub(crate) struct OpenFile<'a> {
    pub path: &'a Path,
    /// A pipe does not tell.
    pub length: Option<u64>,
    pub start: Vec<u8>,
    rest: Box<dyn Read + 'a>,
}

/// Without `.` and `..`, and with either slash between its parts.
fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in Path::new(&path.to_string_lossy().replace('\\', "/")).components() {
        match part {
            Component::Normal(name) => tidy.push(name),
            Component::ParentDir => _ = tidy.pop(),
            _ => {}
        }
    }
    tidy
}

/// The file at a path, or else the only one of that name, since a picker tells no folders.
fn find<'a>(files: &'a [(PathBuf, Vec<u8>)], path: &Path) -> io::Result<&'a [u8]> {
    let path = tidy(path);
    let mut found: Vec<_> = files.iter().filter(|file| file.0.file_name() == path.file_name()).collect();
    if found.iter().any(|file| file.0 == path) {
        found.retain(|file| file.0 == path);
    }
    match found[..] {
        [(_, bytes)] => Ok(bytes),
        [] => Err(io::Error::other("it is not among the files that were given")),
        _ => Err(io::Error::other("several of the files that were given have that name")),
    }
}

impl Store {
    /// With the path of the first file, which is the one that is meant.
    pub fn given(
        files: impl IntoIterator<Item = (impl Into<PathBuf>, impl Into<Vec<u8>>)>,
    ) -> Result<(Self, PathBuf)> {
        let files: Vec<_> =
            files.into_iter().map(|(name, bytes)| (tidy(&name.into()), bytes.into())).collect();
        let (first, _) = files
            .first()
            .filter(|file| file.0.file_name().is_some())
            .ok_or_else(|| Error::input("no file with a name was given"))?;
        let first = first.clone();
        Ok((Self::Given(files.into()), first))
    }

    pub fn open<'a>(&'a self, path: &'a Path) -> Result<OpenFile<'a>> {
        let attempt = || {
            let (length, mut rest): (_, Box<dyn Read>) = match self {
                Self::Disk => {
                    let about = path.metadata()?;
                    (about.is_file().then_some(about.len()), Box::new(File::open(path)?))
                }
                Self::Given(files) => {
                    let bytes = find(files, path)?;
                    (Some(bytes.len() as u64), Box::new(bytes))
                }
            };
            let mut start = Vec::new();
            rest.by_ref().take(HEAD).read_to_end(&mut start)?;
            Ok(OpenFile { path, length, start, rest })
        };
        attempt().map_err(|cause| cannot_read(path, &cause))
    }

    /// Opens it unless it is a folder or a pipe, which would wait for its other end.
    pub fn open_plain<'a>(&'a self, path: &'a Path) -> Result<OpenFile<'a>> {
        match self {
            Self::Disk if path.metadata().is_ok_and(|about| !about.is_file()) => {
                Err(cannot_read(path, &io::Error::other("it is not a plain file")))
            }
            _ => self.open(path),
        }
    }

    /// The files in a folder. If none was given in it, those that were given without one.
    pub fn list(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let Self::Given(files) = self else {
            let all = fs::read_dir(folder).and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
            let all: Vec<PathBuf> = all.map_err(|cause| cannot_read(folder, &cause))?;
            return Ok(all.into_iter().filter(|path| path.is_file()).collect());
        };
        let within = |folder: &Path| {
            Vec::from_iter(
                files.iter().map(|file| &file.0).filter(|path| path.parent() == Some(folder)).cloned(),
            )
        };
        Ok(Some(within(&tidy(folder)))
            .filter(|found| !found.is_empty())
            .unwrap_or_else(|| within(Path::new(""))))
    }
}

impl OpenFile<'_> {
    /// Its start in lower case, of which the ASCII is right in any encoding.
    pub fn head(&self) -> String {
        // Zeros are UTF-16's.
        let bytes: Vec<u8> = self.start.iter().copied().filter(|&byte| byte != 0).collect();
        String::from_utf8_lossy(&bytes).to_lowercase()
    }

    /// Its first `count` bytes, or all if it has fewer.
    pub fn first(self, count: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let read = self.start.chain(self.rest).take(count).read_to_end(&mut bytes);
        read.map(|_| bytes).map_err(|cause| cannot_read(self.path, &cause))
    }

    /// All its bytes, unless there are more than `most`.
    pub fn whole(self, most: u64) -> Result<Option<Vec<u8>>> {
        if self.length.is_some_and(|length| length > most) {
            return Ok(None);
        }
        Ok(Some(self.first(most + 1)?).filter(|bytes| bytes.len() as u64 <= most))
    }

    pub fn text(self, most: u64) -> Result<String> {
        let (path, limit) = (self.path, most >> 20);
        let bytes = self
            .whole(most)?
            .ok_or_else(|| Error::input(format_args!("is larger than the limit of {limit} MiB")));
        bytes.and_then(decode).map_err(|error| error.in_file(path))
    }
}
