//! Reading files as people save them, and writing files whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use crate::error::{Error, Result};

/// The most bytes that a recipe or a room shape may have.
pub(crate) const LARGEST_TEXT: u64 = 16 << 20;

pub(crate) fn cannot_read(path: &Path, cause: &io::Error) -> Error {
    Error::input(format_args!("cannot be read: {cause}")).in_file(path)
}

pub(crate) fn read_text(path: &Path, most_bytes: u64) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(most_bytes + 1).read_to_end(&mut bytes))
        .map_err(|cause| cannot_read(path, &cause))?;
    if bytes.len() as u64 > most_bytes {
        let limit = most_bytes >> 20;
        return Err(Error::input(format_args!("is larger than the limit of {limit} MiB")).in_file(path));
    }
    decode(&bytes).map_err(|error| error.in_file(path))
}

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark, and makes every line end a line feed.
fn decode(bytes: &[u8]) -> Result<String> {
    let wide = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, rest) = bytes.as_chunks();
        let units: Vec<u16> = pairs.iter().copied().map(unit).collect();
        String::from_utf16(&units).ok().filter(|_| rest.is_empty())
    };
    let text = match bytes {
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => wide(bytes, u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => wide(bytes, u16::from_be_bytes),
        _ => String::from_utf8(bytes.to_vec()).ok(),
    };
    let text = text.ok_or_else(|| Error::input("is not text in UTF-8 or UTF-16; save it as UTF-8"))?;
    Ok(text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n"))
}

/// The line of `text`, counted from 1, that holds the byte at `offset`.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
}

/// Writes beside `path` and then renames, so a failure leaves any old file as it was.
pub(crate) fn write_whole(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let attempt = || -> io::Result<()> {
        // Through a link, replace the file and keep the link.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        if !folder.is_dir() {
            return Err(io::Error::other(format!("the folder {} does not exist", folder.display())));
        }
        let old = fs::metadata(&path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Err(io::Error::other("it is not a plain file"));
        }
        if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
            return Err(io::Error::other("it is read-only"));
        }
        let draft = tempfile::Builder::new()
            .prefix(".undercroft-")
            .make_in(folder, |draft| File::create_new(draft))?;
        if let Some(old) = old {
            draft.as_file().set_permissions(old.permissions())?;
        }
        let mut out = BufWriter::with_capacity(1 << 16, draft.as_file());
        write(&mut out)?;
        out.flush()?;
        drop(out);
        draft.as_file().sync_all()?;
        draft.persist(&path)?;
        Ok(())
    };
    attempt().map_err(|cause| Error::failed(format_args!("cannot be written: {cause}")).in_file(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let saved = "\u{FEFF}seed = \"Å\"\r\n";
        let little: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = saved.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [saved.as_bytes(), &little, &big, &little[2..], &big[2..]] {
            assert_eq!(decode(bytes).unwrap(), "seed = \"Å\"\n");
        }
        assert!(decode(b"seed = \"\xC5\"").is_err());
    }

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
