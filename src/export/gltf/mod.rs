//! glTF 2.0, as one binary file or as one text file with its data inside.

mod buffer;
mod document;
mod nodes;

use std::io::{self, Write};

use base64::prelude::BASE64_STANDARD;
use base64::write::EncoderWriter;

use self::document::Document;
use super::ExportOptions;
use crate::dungeon::Dungeon;

pub(super) fn write_glb(dungeon: &Dungeon, options: &ExportOptions, out: &mut dyn Write) -> io::Result<()> {
    let Document { mut json, buffer } = Document::new(dungeon, options)?;
    write!(json, r#","buffers":[{{"byteLength":{}}}]}}"#, buffer.len())?;
    json.resize(json.len().next_multiple_of(4), b' ');
    let length = |bytes: usize| {
        u32::try_from(bytes)
            .map(u32::to_le_bytes)
            .map_err(|_| io::Error::other("a .glb holds at most 4 GiB; make the dungeon smaller"))
    };
    let header =
        [*b"glTF", length(2)?, length(28 + json.len() + buffer.len())?, length(json.len())?, *b"JSON"];
    out.write_all(header.as_flattened())?;
    out.write_all(&json)?;
    out.write_all([length(buffer.len())?, *b"BIN\0"].as_flattened())?;
    buffer.write(out)
}

pub(super) fn write_gltf(dungeon: &Dungeon, options: &ExportOptions, out: &mut dyn Write) -> io::Result<()> {
    let Document { json, buffer } = Document::new(dungeon, options)?;
    out.write_all(&json)?;
    write!(
        out,
        r#","buffers":[{{"byteLength":{},"uri":"data:application/octet-stream;base64,"#,
        buffer.len()
    )?;
    let mut encoder = EncoderWriter::new(out, &BASE64_STANDARD);
    buffer.write(&mut encoder)?;
    encoder.finish()?.write_all(b"\"}]}\n")
}
