//! glTF 2.0, as one binary file or as one text file with its data inside.

mod buffer;
mod choose;
mod document;
mod engines;
mod json;
mod levels;
mod lightmap;
mod lights;
mod materials;
mod names;
mod nodes;
mod primitive;
mod scene;
#[cfg(test)]
mod tests;

use std::io::{self, Write};

use base64::prelude::BASE64_STANDARD;
use base64::write::EncoderWriter;
use rayon::prelude::*;

use self::buffer::Buffer;
pub(super) use self::engines::notes;
use self::primitive::Primitive;
use super::ExportOptions;
use crate::dungeon::Dungeon;
use crate::limits::LARGEST_OUTPUT;

#[derive(Clone, Copy)]
enum Container {
    Binary,
    Text,
}

pub(super) fn write_glb(dungeon: &Dungeon, options: &ExportOptions, out: &mut dyn Write) -> io::Result<()> {
    write(dungeon, options, Container::Binary, LARGEST_OUTPUT, out)
}

pub(super) fn write_gltf(dungeon: &Dungeon, options: &ExportOptions, out: &mut dyn Write) -> io::Result<()> {
    write(dungeon, options, Container::Text, LARGEST_OUTPUT, out)
}

/// A file of more than `limit` bytes is refused before its first byte, and before each costly step.
fn write(
    dungeon: &Dungeon,
    options: &ExportOptions,
    container: Container,
    limit: u64,
    out: &mut dyn Write,
) -> io::Result<()> {
    let scene = choose::scene(dungeon, options);
    let mut buffer = Buffer::new(scene.shapes.par_iter().map(Primitive::all_of).collect(), options);
    fit(container.stored(buffer.len()), limit)?;
    let mut lightmaps = Vec::new();
    if options.lightmap_uvs {
        lightmaps = buffer.meshes.par_iter_mut().map(|primitives| lightmap::unwrap(primitives)).collect();
    }
    let (mut json, data) = (document::pieces(dungeon, options, &scene, &buffer, &lightmaps), buffer.len());
    json.push(format!(r#","buffers":[{{"byteLength":{data}"#).into_bytes());
    let length = |json: &[Vec<u8>]| json.iter().map(Vec::len).sum::<usize>();
    match container {
        Container::Binary => {
            json.push(b"}]}".to_vec());
            json.push(vec![b' '; length(&json).next_multiple_of(4) - length(&json)]);
            let word = |number: usize| (number as u32).to_le_bytes();
            let whole = fit(28 + length(&json) + data, limit)?;
            out.write_all([*b"glTF", word(2), word(whole), word(length(&json)), *b"JSON"].as_flattened())?;
            json.into_iter().try_for_each(|piece| out.write_all(&piece))?;
            out.write_all([word(data), *b"BIN\0"].as_flattened())?;
            buffer.write(out)
        }
        Container::Text => {
            const END: &[u8] = b"\"}]}\n";
            json.push(br#","uri":"data:application/octet-stream;base64,"#.to_vec());
            fit(length(&json) + container.stored(data) + END.len(), limit)?;
            json.into_iter().try_for_each(|piece| out.write_all(&piece))?;
            let mut encoder = EncoderWriter::new(out, &BASE64_STANDARD);
            buffer.write(&mut encoder)?;
            encoder.finish()?.write_all(END)
        }
    }
}

impl Container {
    /// How many bytes of the file this much data takes.
    fn stored(self, data: usize) -> usize {
        match self {
            Self::Binary => data,
            Self::Text => data.div_ceil(3) * 4,
        }
    }
}

fn fit(bytes: usize, limit: u64) -> io::Result<usize> {
    if bytes as u64 <= limit {
        return Ok(bytes);
    }
    let gib = |bytes: u64| bytes as f64 / f64::from(1 << 30);
    let problem = format!(
        "it would take at least {:.2} GiB, and the limit for glTF is {:.0} GiB; export fewer levels, leave out \
         props, or make the dungeon smaller",
        (gib(bytes as u64) * 100.0).ceil() / 100.0,
        gib(limit),
    );
    Err(io::Error::new(io::ErrorKind::FileTooLarge, problem))
}
