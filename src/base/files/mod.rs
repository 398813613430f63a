//! Reading files as people save them, and writing files whole or not at all.

pub(crate) mod images;
pub(crate) mod kinds;
pub(crate) mod model;
pub(crate) mod paths;
pub(crate) mod store;
pub(crate) mod typed;
pub(crate) mod write;

use std::io;
use std::path::Path;

use toml::de::DeTable;

pub(crate) use self::store::{Home, Store};
pub(crate) use self::write::write_whole;
use crate::base::error::{Error, Result};

/// In lower case.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub(crate) fn is_gltf(path: &Path) -> bool {
    ["glb", "gltf"].contains(&&*extension(path))
}

/// `what` is what the file is to hold, such as `"a theme"`.
pub(crate) fn check_toml_name(path: &Path, what: &str) -> Result<()> {
    let refusal = || Error::input(format_args!("{what}'s name must end in .toml")).in_file(path);
    (extension(path) == "toml").then_some(()).ok_or_else(refusal)
}

pub(crate) fn cannot_read(path: &Path, cause: &io::Error) -> Error {
    Error::input(format_args!("cannot be read: {cause}")).in_file(path)
}

/// A file on the disk.
pub(crate) fn read_text(path: &Path, most_bytes: u64) -> Result<String> {
    Store::Disk.open(path)?.text(most_bytes)
}

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark.
fn decode(bytes: Vec<u8>) -> Result<String> {
    if let Some(kind) = kinds::of_bytes(&bytes) {
        return Err(Error::input(format_args!("is {kind}, not text")));
    }
    let wide = |unit: fn([u8; 2]) -> u16| {
        let (pairs, rest) = bytes.as_chunks();
        let units: Vec<u16> = pairs.iter().copied().map(unit).collect();
        if rest.is_empty() { Ok(String::from_utf16(&units).ok()) } else { Err(()) }
    };
    let text = match bytes[..] {
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => wide(u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => wide(u16::from_be_bytes),
        _ => match String::from_utf8(bytes) {
            Err(broken) if broken.utf8_error().error_len().is_none() => Err(()),
            text => Ok(text.ok()),
        },
    };
    let text = text.map_err(|()| Error::input("was cut short in the middle of a character"))?;
    let text = plain(text.ok_or_else(|| Error::input("is not text in UTF-8 or UTF-16; save it as UTF-8"))?);
    match text.find('\0').map(|offset| line_at(&text, offset)) {
        Some(line) => Err(Error::input(format_args!(
            "is not text, as line {line} has a zero byte; remove that, and save it as UTF-8"
        ))),
        None => Ok(text),
    }
}

/// Without a byte-order mark, and with a line feed for every line end.
pub(crate) fn plain(text: String) -> String {
    if !text.starts_with('\u{FEFF}') && !text.contains('\r') {
        return text;
    }
    text.trim_start_matches('\u{FEFF}').replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}

/// TOML in which `True` and `FALSE` are in lower case, as it wants them.
pub(crate) fn lower_switches(text: &str) -> String {
    let mut lowered = text.to_owned();
    for span in DeTable::parse_recoverable(text).1.iter().filter_map(|broken| broken.span()) {
        let is_switch =
            |word: &&mut str| ["true", "false"].iter().any(|known| word.eq_ignore_ascii_case(known));
        lowered.get_mut(span).filter(is_switch).into_iter().for_each(str::make_ascii_lowercase);
    }
    lowered
}

pub(crate) fn broken_toml(text: &str, broken: &toml::de::Error) -> Error {
    let is_at_end = broken.span().is_some_and(|span| span.end >= text.len()) && !text.ends_with('\n');
    let line = broken.span().and_then(|span| text.lines().nth(line_at(text, span.start) - 1));
    let hint = match line {
        Some(line) if line.contains(['\u{A0}', '“', '”']) => {
            "; the line has a no-break space or curly quotes"
        }
        Some(line) if has_decimal_comma(line) => "; a number takes a point, not a comma",
        _ if is_at_end => "; it may have been cut short",
        _ => "",
    };
    Error::input(format_args!("this is not valid TOML: {}{hint}", broken.message()))
}

fn has_decimal_comma(line: &str) -> bool {
    let value = line.split_once('=').and_then(|(_, value)| value.split('#').next()?.split_once(','));
    value.is_some_and(|(whole, rest)| [whole, rest].iter().all(|part| part.trim().parse::<i64>().is_ok()))
}

pub(crate) fn broken_json(broken: &serde_json::Error) -> Error {
    let what = if broken.is_eof() { "is JSON that was cut short" } else { "is not valid JSON" };
    Error::input(format_args!("{what}: {broken}"))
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
            assert_eq!(decode(bytes.to_vec()).unwrap(), "seed = \"Å\"\n");
        }
        assert!(decode(b"seed = \"\xC5\"".to_vec()).is_err());
        assert!(decode(b"###\n#\0#".to_vec()).unwrap_err().to_string().contains("line 2 has a zero byte"));
    }
}
