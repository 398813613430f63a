//! Reading files as people save them, and writing files whole or not at all.

pub(crate) mod write;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub(crate) use self::write::write_whole;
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
}
