//! Writes files whole or not at all: first as a draft beside the file, which is then renamed.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::base::error::{Error, Result};

/// The drafts that are on the disk. They are made, renamed and removed only under this lock.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A file that does not have its name yet. Dropping it removes it.
pub(crate) struct PendingFile {
    own: PathBuf,
    /// As the user gave it.
    named: PathBuf,
    /// The file that it replaces, which differs where that name is a link.
    target: PathBuf,
}

impl PendingFile {
    pub fn write(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Self> {
        let attempt = || -> io::Result<Self> {
            let (draft, file) = Self::begin(path)?;
            let mut out = BufWriter::with_capacity(1 << 16, &file);
            write(&mut out)?;
            out.flush()?;
            sync(&file)?;
            Ok(draft)
        };
        attempt().map_err(|cause| cannot_write(path, &cause))
    }

    fn begin(path: &Path) -> io::Result<(Self, File)> {
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let folder =
            target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        if !folder.is_dir() {
            return Err(io::Error::other(format!("the folder {} does not exist", folder.display())));
        }
        let old = fs::metadata(&target).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Err(io::Error::other("it is not a plain file"));
        }
        if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
            return Err(io::Error::other("it is read-only"));
        }
        let mut listed = drafts();
        let made =
            tempfile::Builder::new().prefix(".undercroft-").make_in(folder, |own| File::create_new(own));
        let (file, own) = made?.keep()?;
        listed.push(own.clone());
        drop(listed);
        let draft = Self { own, named: path.to_owned(), target };
        if let Some(old) = old {
            file.set_permissions(old.permissions())?;
        }
        Ok((draft, file))
    }

    /// Gives each draft its name. An interruption comes before all of them or after all.
    pub fn keep(all: &[Self]) -> Result<()> {
        let mut listed = drafts();
        for draft in all {
            fs::rename(&draft.own, &draft.target).map_err(|cause| cannot_write(&draft.named, &cause))?;
            listed.retain(|own| *own != draft.own);
        }
        Ok(())
    }
}

#[cfg(not(target_os = "macos"))]
fn sync(file: &File) -> io::Result<()> {
    file.sync_all()
}

/// There `sync_all` also empties the drive's cache, which a network share may refuse to do.
#[cfg(target_os = "macos")]
fn sync(file: &File) -> io::Result<()> {
    file.sync_all().or_else(|_| Ok(nix::unistd::fsync(file)?))
}

impl Drop for PendingFile {
    fn drop(&mut self) {
        let mut listed = drafts();
        if let Some(index) = listed.iter().position(|own| *own == self.own) {
            let _ = fs::remove_file(listed.swap_remove(index));
        }
    }
}

pub(crate) fn cannot_write(path: &Path, cause: &io::Error) -> Error {
    Error::failed(format_args!("cannot be written: {cause}")).in_file(path)
}

/// A failure leaves any old file as it was.
pub(crate) fn write_whole(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    PendingFile::keep(&[PendingFile::write(path, write)?])
}

/// Removes every draft, for a process that is about to end. Any thread that goes on writing will
/// wait for ever.
pub(crate) fn abandon_drafts() {
    let listed = drafts();
    for own in listed.iter() {
        let _ = fs::remove_file(own);
    }
    std::mem::forget(listed);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_that_fails_half_way_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("kept.glb");
        fs::write(&path, "old").unwrap();
        let error = write_whole(&path, |out| {
            out.write_all(&[0; 200_000])?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert!(error.unwrap_err().to_string().contains("kept.glb: cannot be written"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
