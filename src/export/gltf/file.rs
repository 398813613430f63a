//! A file whose length is known before its first byte is written.

use std::io::{self, Write};

use base64::prelude::BASE64_STANDARD;
use base64::write::EncoderWriter;

use super::buffer::Buffer;
use super::document;
use super::scene::Scene;
use crate::dungeon::Dungeon;
use crate::export::ExportOptions;

/// The bytes of a `.glb` before its JSON, and between that and its data.
const HEADERS: usize = 28;

#[derive(Clone, Copy)]
pub(super) enum Container {
    Binary,
    Text,
}

impl Container {
    /// How many bytes of the file this much data takes.
    pub fn stored(self, data: usize) -> usize {
        match self {
            Self::Binary => data,
            Self::Text => data.div_ceil(3) * 4,
        }
    }
}

/// With how many bytes the file would take at least.
pub(super) struct TooLarge(pub u64);

pub(super) struct GltfFile<'a> {
    container: Container,
    /// Without the accessors, and its length with them.
    json: (Vec<Vec<u8>>, usize),
    buffer: Buffer<'a>,
    /// What follows the data.
    end: Vec<u8>,
    pub length: u64,
}

impl<'a> GltfFile<'a> {
    /// One of more than `limit` bytes is refused, before the costly steps if that is plain by then.
    pub fn new(
        dungeon: &Dungeon,
        options: &ExportOptions,
        scene: &Scene,
        mut buffer: Buffer<'a>,
        container: Container,
        limit: u64,
    ) -> Result<Self, TooLarge> {
        let fit =
            |bytes: usize| if bytes as u64 <= limit { Ok(bytes as u64) } else { Err(TooLarge(bytes as u64)) };
        if !options.compress {
            fit(container.stored(buffer.len()))?;
        }
        if options.lightmap_uvs {
            buffer.unwrap();
        }
        if options.compress {
            buffer.compress();
        }
        let ((mut json, accessors), data) =
            (document::pieces(dungeon, options, scene, &buffer), buffer.len());
        let length_of = |json: &[Vec<u8>]| json.iter().map(Vec::len).sum::<usize>() + accessors;
        json.push(format!(r#","buffers":[{{"byteLength":{data}"#).into_bytes());
        let second =
            buffer.compressed.as_ref().map(|compressed| [&b","[..], &compressed.decoded_buffer()].concat());
        let closing = [&b"}"[..], &second.unwrap_or_default(), b"]}"].concat();
        let (headers, end) = match container {
            Container::Binary => {
                json.push(closing);
                json.push(vec![b' '; length_of(&json).next_multiple_of(4) - length_of(&json)]);
                (HEADERS, Vec::new())
            }
            Container::Text => {
                json.push(br#","uri":"data:application/octet-stream;base64,"#.to_vec());
                (0, [&b"\""[..], &closing, b"\n"].concat())
            }
        };
        let text = length_of(&json);
        let length = fit(text + container.stored(data) + headers + end.len())?;
        Ok(Self { container, json: (json, text), buffer, end, length })
    }

    pub fn write(self, out: &mut dyn Write) -> io::Result<()> {
        let Self { container, json: (json, text), buffer, end, length } = self;
        let write_json = |out: &mut dyn Write| {
            let mut pieces = json.into_iter();
            out.write_all(&pieces.next().unwrap_or_default())?;
            document::accessors(&buffer, out)?;
            pieces.try_for_each(|piece| out.write_all(&piece))
        };
        match container {
            Container::Binary => {
                let [version, whole, text, data] =
                    [2, length as usize, text, buffer.len()].map(|number| (number as u32).to_le_bytes());
                out.write_all([*b"glTF", version, whole, text, *b"JSON"].as_flattened())?;
                write_json(out)?;
                out.write_all([data, *b"BIN\0"].as_flattened())?;
                buffer.write(out)
            }
            Container::Text => {
                write_json(out)?;
                let mut encoder = EncoderWriter::new(out, &BASE64_STANDARD);
                buffer.write(&mut encoder)?;
                encoder.finish()?.write_all(&end)
            }
        }
    }
}
