//! What an export would hold, before it is written.

use std::io::{self, Write};
use std::path::Path;

use super::{ExportOptions, Summary, extension, gltf, vtt};
use crate::base::error::{Error, Result};
use crate::base::files::write::cannot_write;
use crate::dungeon::Dungeon;

struct Meter(u64);

impl Write for Meter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Dungeon {
    /// It fails where the export would, for any cause but the disk.
    pub(crate) fn summary(&self, name: &Path, options: &ExportOptions) -> Result<Summary> {
        options.check_levels(self.plan.levels.len())?;
        match &*extension(name) {
            format @ ("glb" | "gltf") => {
                gltf::summary(&self.for_export(name, options), options, format).map_err(Error::input)
            }
            "dd2vtt" => vtt::summary(self, options),
            _ => {
                let sizes = self.write_each(name, options, |name, fill| {
                    let mut meter = Meter(0);
                    fill(&mut meter).map(|()| meter.0).map_err(|cause| cannot_write(name, &cause))
                })?;
                Ok(Summary { bytes: sizes.iter().sum(), ..Summary::default() })
            }
        }
    }
}
