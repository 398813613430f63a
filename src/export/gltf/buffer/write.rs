//! Writes the binary data, run by run.

use std::io::{self, Write};

use super::Buffer;
use crate::export::gltf::primitive::Primitive;
use crate::export::gltf::runs::in_hand;
use crate::stages::model::Vertex;

/// How many bytes are gathered for one write.
const BATCH: usize = 1 << 18;

impl Buffer<'_> {
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        match &self.compressed {
            Some(compressed) => compressed.write(out)?,
            None => self.write_plain(out)?,
        }
        self.images().try_for_each(|image| out.write_all(image))?;
        let images: usize = self.images().map(Vec::len).sum();
        out.write_all(&[0; 3][..images.next_multiple_of(4) - images])
    }

    fn write_plain(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut batch = Spool { out, bytes: Vec::with_capacity(BATCH + 64), result: Ok(()) };
        for run in &self.runs {
            match self.held.get(run.clone()) {
                Some(held) => self.write_run(held, &mut batch)?,
                None => {
                    let shapes = in_hand(&self.shapes[run.clone()]);
                    self.write_run(&Vec::from_iter(shapes.iter().map(Primitive::all_of)), &mut batch)?;
                }
            }
        }
        batch.out.write_all(&batch.bytes)
    }

    fn write_run(&self, meshes: &[Vec<Primitive>], batch: &mut Spool) -> io::Result<()> {
        for (index, &(material, layout)) in self.layouts.iter().enumerate() {
            let repeats = self.repeats(index);
            for primitive in meshes.iter().flatten().filter(|primitive| primitive.material == material) {
                primitive.each_vertex(|vertex, lightmap| {
                    primitive.layout(layout).encode(
                        Vertex { uv: vertex.uv * repeats, ..vertex },
                        lightmap,
                        batch.room(),
                    )
                });
                batch.check()?;
            }
        }
        for primitive in meshes.iter().flatten() {
            match primitive.index_width() {
                2 => primitive.each_index(|index| batch.room().extend((index as u16).to_le_bytes())),
                _ => primitive.each_index(|index| batch.room().extend(index.to_le_bytes())),
            }
            let padding = primitive.index_count() * primitive.index_width() % 4;
            batch.room().extend_from_slice(&[0; 2][..padding]);
            batch.check()?;
        }
        Ok(())
    }
}

/// Gathers small pieces into large writes, and keeps a failure until it is asked for.
struct Spool<'a> {
    out: &'a mut dyn Write,
    bytes: Vec<u8>,
    result: io::Result<()>,
}

impl Spool<'_> {
    fn room(&mut self) -> &mut Vec<u8> {
        if self.bytes.len() >= BATCH {
            if self.result.is_ok() {
                self.result = self.out.write_all(&self.bytes);
            }
            self.bytes.clear();
        }
        &mut self.bytes
    }

    fn check(&mut self) -> io::Result<()> {
        std::mem::replace(&mut self.result, Ok(()))
    }
}
